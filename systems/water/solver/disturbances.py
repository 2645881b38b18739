"""Queues what is done to the water, and applies it before the next step.

The arithmetic is numpy's on every back end, on only the cells that are touched, so all get the same bits.
"""

import functools

import numpy as np

from tidewright.ecs.world.arrays import HALF, ONE, ZERO, clipped, every, greatest, least
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.checks import MAX_HEIGHT, MAX_SPEED
from tidewright.systems.water.solver.grid import DEPTH, F32, F64, Cells, Grid, Mask, U
from tidewright.systems.water.solver.sampling import WET
from tidewright.systems.water.solver.scalars import TINY

# The columns of each kind's rows, in the order that the kinds are applied. Lengths are in cells.
KINDS = {
    "splash": ("x", "y", "radius", "depth", "foam"),
    "displace": ("x", "y", "volume"),
    "push": ("x", "y", "impulse_x", "impulse_y"),
    "foam": ("x", "y", "amount"),
    "dye": ("x", "y", "radius", "red", "green", "blue", "concentration"),
}
_AROUND = np.array([[-1], [0], [1]])


def snap(values: F64, bits: int) -> F64:
    """Round to a multiple of 2^-bits, so that the last bits of a platform's sine cannot reach the water."""
    scale = _power_of_two(bits)
    snapped: F64 = np.rint(values * scale) / scale + ZERO
    return snapped


@functools.cache
def _power_of_two(bits: int) -> F64:
    return np.array(float(1 << bits))


def stored(values: F64) -> F32:
    narrow = values.astype(np.float32)
    return np.where(np.abs(narrow) < TINY, np.float32(0), narrow)


class _Stencil:
    """The `cells` round some points. `slots` and `weights` say which of them each point reaches, and how."""

    def __init__(self, grid: Grid, x: F64, y: F64) -> None:
        self.kept: Mask | slice = slice(None)
        """Which of the points are over the grid."""
        if not (least(x) >= 0 and greatest(x) < grid.columns and least(y) >= 0 and greatest(y) < grid.rows):
            self.kept = (x >= 0) & (x < grid.columns) & (y >= 0) & (y < grid.rows)
            x, y = x[self.kept], y[self.kept]
        column, weights = _spline(x)
        weights *= _power_of_two(24)
        if grid.dimensions == 1:
            around = grid.cell(_AROUND, 0) + column
        else:
            row, across = _spline(y)
            around = _square(grid.width) + grid.cell(column, row)
            weights = (weights * across[:, None]).reshape(9, -1)
        self.cells, self.slots = _distinct(around, grid.size)
        self.weights = np.rint(weights, out=weights)
        """Whole numbers, which add up exactly in whatever order numpy takes them."""
        self.shares = _shares(self.weights)
        """Where every cell is wet."""


@functools.lru_cache(maxsize=16)
def _square(width: int) -> Cells:
    """The distances in memory to the nine cells round one."""
    return np.asarray(_AROUND + (_AROUND * width)[:, None]).reshape(9, 1)


def _spline(places: F64) -> tuple[Cells, F64]:
    """Each point's cell, and a quadratic B-spline round it, so that nothing jumps as the point moves on."""
    whole = np.floor(places)
    part = places - whole
    rest = ONE - part
    return whole.astype(np.intp), np.array([HALF * rest * rest, HALF + part * rest, HALF * part * part])


def _shares(weights: F64) -> F64:
    return np.asarray(weights / np.maximum(np.add.reduce(weights), ONE))


class Disturbances:
    """Applies queued rows to a back end. `liquid` flags cells that are neither ghost, ice nor obstacle."""

    def __init__(self, grid: Grid, backend: Backend, liquid: Mask) -> None:
        self._grid, self._backend, self._liquid = grid, backend, liquid

    def apply(self, kind: str, rows: F64) -> None:
        if kind in ("splash", "dye"):
            for row in rows.tolist():
                (self._splash if kind == "splash" else self._pour)(*row)
        else:
            {"displace": self._displace, "push": self._push, "foam": self._foam}[kind](rows)

    def _wet(self, cells: Cells, depth: F32) -> Mask:
        return (depth > WET) & self._liquid.take(cells)

    def _splash(self, x: float, y: float, radius: float, depth: float, foam: float) -> None:
        # (1 - s)² (ks - 1), s being the distance squared over the rim's, encloses no volume for this k.
        k, reach = (7, 2.6458) if self._grid.dimensions == 1 else (4, 2)
        radius = max(radius, 1.5)
        cells, s = self._grid.disc(x, y, radius * reach)
        if not cells.size:
            return
        flow = self._backend.take("flow", cells)
        water, wet = flow[DEPTH].astype(np.float64), self._wet(cells, flow[DEPTH])
        # Whole multiples of 2^-24 add up exactly, in whatever order numpy takes them.
        shape = snap(np.maximum(depth * (1 - s) * (1 - s) * (k * s - 1), -0.9 * water) * wet, 24)
        hollow, rim = np.maximum(-shape, 0), np.maximum(shape, 0)
        taken, room = float(hollow.sum()), float(rim.sum())
        if taken > 0 and room > 0:
            # Where land or an edge cuts off the rim, the rest of it grows, but at most to twice its height.
            volume = min(taken, 2 * room)
            change = rim * (volume / room) - hollow * (volume / taken)
            flow[DEPTH] = stored(np.clip(water + change, 0, MAX_HEIGHT))
            self._backend.put("flow", cells, flow)
        if foam > 0:
            self._add_foam(cells, foam * np.minimum(2 * (1 - s) * (1 - s), 1) * wet)

    def _pour(self, x: float, y: float, radius: float, *color: float) -> None:
        cells, s = self._grid.disc(x, y, max(radius, 1.0))
        if not cells.size:
            return
        wet = self._wet(cells, self._backend.take("flow", cells)[DEPTH])
        share = color[3] * np.minimum(2 * (1 - s), 1) * wet
        dye = self._backend.take("dye", cells)
        self._backend.put("dye", cells, stored(dye + share * (np.array([*color[:3], 1])[:, None] - dye)))

    def _spread(self, rows: F64) -> tuple[Cells, F32, list[F64]]:
        """Share each row's amounts among the wet cells round it: those cells, their flow and their totals."""
        columns = rows.T.copy()
        stencil = _Stencil(self._grid, columns[0], columns[1])
        cells, slots = stencil.cells, stencil.slots
        flow = self._backend.take("flow", cells)
        wet = self._wet(cells, flow[DEPTH])
        shares = stencil.shares if every(wet) else _shares(stencil.weights * wet.take(slots))
        totals = [
            np.bincount(slots.ravel(), (shares * columns[column, stencil.kept]).ravel(), len(cells))
            for column in range(2, len(columns))
        ]
        return cells, flow, [np.asarray(total, np.float64) for total in totals]

    def _displace(self, rows: F64) -> None:
        cells, flow, (volume,) = self._spread(rows)
        flow[DEPTH] = stored(clipped(flow[DEPTH] + volume / self._grid.cell_area, ZERO, MAX_HEIGHT))
        self._backend.put("flow", cells, flow)

    def _push(self, rows: F64) -> None:
        grid = self._grid
        pushed, _, impulses = self._spread(rows)
        # Each cell's impulse goes to its two faces along that axis. The face behind belongs to a neighbour.
        strides = np.array([0, *grid.strides])[:, None]
        cells, slots = _distinct(pushed - strides, grid.size)
        around = cells + strides
        flows = self._backend.take("flow", around)
        flow, wet = flows[:, 0], self._wet(around, flows[DEPTH])
        for axis in range(grid.dimensions):
            impulse = np.zeros(len(cells))
            impulse[slots[0]] = impulses[axis]
            impulse[slots[axis + 1]] += impulses[axis]
            # Counting very shallow water as 5 cm keeps a hull from firing it off.
            double_depth = np.maximum(np.add(flow[DEPTH], flows[DEPTH, axis + 1], dtype=np.float64), 0.1)
            speed = flow[U + axis] + impulse * (wet[0] & wet[axis + 1]) / (double_depth * grid.cell_area)
            flow[U + axis] = stored(clipped(speed, -MAX_SPEED, MAX_SPEED))
        self._backend.put("flow", cells, flow)

    def _foam(self, rows: F64) -> None:
        cells, _, (area,) = self._spread(rows)
        self._add_foam(cells, area / self._grid.cell_area)

    def _add_foam(self, cells: Cells, amounts: F64) -> None:
        if self._backend.has("froth"):
            froth = self._backend.take("froth", cells)
            froth[0] = stored(clipped(froth[0] + amounts, ZERO, ONE))
            self._backend.put("froth", cells, froth)


def _distinct(cells: Cells, size: int) -> tuple[Cells, Cells]:
    """The different cells in order, and where each of `cells` is among them."""
    if size > 64 * cells.size + 4096:
        found, slots = np.unique(cells, return_inverse=True)
        return found, slots.reshape(cells.shape)
    seen = np.zeros(size, bool)  # quicker than sorting, unless the grid is far bigger than the list
    seen[cells] = True
    found, slots = seen.nonzero()[0], np.empty(size, np.intp)
    slots[found] = np.arange(len(found))
    return found, slots.take(cells)
