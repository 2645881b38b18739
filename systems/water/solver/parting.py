"""Lets bodies part the water: keeps `CpuState.barriers` in line with their outlines, and moves the water.

All that is done follows from the saved barriers and the new outlines, so a restored water does the same.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.world.arrays import some
from tidewright.systems.physics.kernels.records import Box
from tidewright.systems.physics.standing import Outlines
from tidewright.systems.water.solver import footprints, sills, sluices
from tidewright.systems.water.solver.basin import Basin
from tidewright.systems.water.solver.disturbances import stored
from tidewright.systems.water.solver.footprints import AWAY_X, AWAY_Y, COVERED, LOST
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, F64, GHOSTS, Cells
from tidewright.systems.water.solver.sampling import WET
from tidewright.systems.water.solver.sills import (
    DUE,
    GROUND,
    HELD,
    IMMERSED,
    LEFT_TOP,
    RIGHT_SHARE,
    RIGHT_TOP,
    SEAL,
    SILL,
    SUNK,
    THROAT,
    Slice,
)

SWELL, WIDEST = 0.15, 32
"""A sudden change is spread so as to add about this share of the depth, but over at most so many cells."""


class Footprints:
    """From above. A body squeezes water out of each closed cell as it covers more, so waves are smooth."""

    def __init__(self, basin: Basin) -> None:
        self._basin, self._grid = basin, basin.grid
        barriers = basin.cpu.barriers
        self._new = np.zeros((3, self._grid.size), np.float32) if barriers is None else barriers.copy()
        self._marks, self._queue = (
            np.zeros(self._grid.size, np.int64),
            np.empty(2 * self._grid.size, np.int64),
        )

    def place(self, outlines: Outlines) -> None:
        cpu, grid, new, side = self._basin.cpu, self._grid, self._new, self._grid.cell_size
        old = np.zeros_like(new) if cpu.barriers is None else cpu.barriers
        boxes = outlines.changed
        if boxes is None:
            boxes = np.array([(0, 0, grid.columns * side, grid.rows * side)], Box.dtype)
        parts = outlines.proxies, outlines.corners
        count = footprints.rasterise(
            *parts, boxes, side, grid.columns, grid.rows, old, new, self._marks, self._queue
        )
        if not count:
            return
        cells = np.sort(self._queue[:count])
        wettable = cells[self._basin.clear[cells]]
        if (backend := self._basin.backend).has("displaced"):  # that is not water, to be pushed aside
            held = backend.take("displaced", wettable)
            hulls = np.clip(held[0], 0, self._depths(wettable)) * (new[COVERED, wettable] > 0)
            self._basin.put("displaced", wettable, stored(held - hulls))
            self._add(wettable, -hulls)
        if cpu.parted:
            self._move_water(old, wettable)
        elif cpu.time == 0:  # it was filled round them; a kept start, round some of them already
            had, has = old[COVERED, wettable], new[COVERED, wettable]
            self._add(
                wettable, -self._depths(wettable) * (np.maximum(has - had, 0) / np.maximum(1 - had, 1e-6))
            )
        flipped = cells[(old[COVERED, cells] > 0) != (new[COVERED, cells] > 0)]
        old[:, cells], cpu.barriers = new[:, cells], old
        if flipped.size:
            self._basin.flip(flipped)
        if not (new[:, cells].any() or old.any()):  # as a restore would have it
            cpu.barriers = None

    def _move_water(self, old: F32, cells: Cells) -> None:
        before, after = old[:, cells].astype(np.float64), self._new[:, cells].astype(np.float64)
        had, has = 1 - before[COVERED], 1 - after[COVERED]
        # A thin wall that has crossed a cell's centre has swept it out, and left it to the other side.
        crossed = before[AWAY_X] * after[AWAY_X] + before[AWAY_Y] * after[AWAY_Y] < -0.5
        kept = np.minimum(had, has) * ~crossed
        if (giving := kept < had).any():
            self._squeeze(old, cells[giving], had[giving], kept[giving])
        if (taking := kept < has).any():
            self._refill(old, cells[taking], has[taking], kept[taking])

    def _squeeze(self, old: F32, cells: Cells, had: F64, kept: F64) -> None:
        """Water with no way out stays in its closed cell, until that opens."""
        found, outlets, which = self._outlets(old, self._new, cells)
        if outlets.size:
            cells, swept = cells[found], (had - kept)[found]
            given = self._depths(cells) * (swept / had[found])
            fan, owners, weights = self._fans(old, outlets, np.bincount(which, swept))
            weights[np.searchsorted(owners, np.arange(len(outlets)))] += WET  # in case all are dry
            growth = np.bincount(which, given) / np.bincount(owners, weights)
            self._add(np.concatenate((cells, fan)), np.concatenate((-given, weights * growth[owners])))

    def _refill(self, old: F32, cells: Cells, has: F64, kept: F64) -> None:
        found, outlets, which = self._outlets(self._new, old, cells)
        if not outlets.size:
            return
        cells, has, swept = cells[found], has[found], (has - kept)[found]
        own, outer = np.split(
            self._basin.backend.take("flow", np.concatenate((cells, outlets[which]))), 2, axis=1
        )
        full = np.maximum(outer[DEPTH] + (outer[BED].astype(np.float64) - own[BED]), 0) * (outer[DEPTH] > WET)
        wanted = np.clip(has * full - own[DEPTH], 0, swept * full)
        fan, owners, weights = self._fans(old, outlets, np.bincount(which, swept))
        asked = np.bincount(which, wanted)
        taken = weights * (asked / np.maximum(np.bincount(owners, weights), 1e-30))[owners]
        # No cell gives more than half of what it has, to all who ask.
        givers, slots = np.unique(fan, return_inverse=True)
        taken *= np.minimum(self._depths(givers) / np.maximum(2 * np.bincount(slots, taken), 1e-30), 1)[slots]
        wanted *= (np.bincount(owners, taken) / np.maximum(asked, 1e-30))[which]
        self._add(np.concatenate((cells, fan)), np.concatenate((wanted, -taken)))

    def _outlets(self, barriers: F32, other: F32, cells: Cells) -> tuple[Any, Cells, Cells]:
        """Which of the cells have an outlet, the different outlets, and which of those each has."""
        outlets, room = np.empty(len(cells), np.int64), (self._marks, self._queue)
        footprints.find_outlets(barriers, other, self._basin.clear, self._grid.width, cells, *room, outlets)
        return outlets != LOST, *np.unique(outlets[outlets != LOST], return_inverse=True)

    def _fans(self, old: F32, outlets: Cells, swept: Any) -> tuple[Cells, Cells, F64]:
        """The cells that share each outlet's change: each one's number, outlet and weight."""
        radii = np.minimum(1 + (swept / SWELL).astype(np.int64), WIDEST)
        found = np.empty((3, int((2 * radii * (radii + 1) + 1).sum())), np.int64)

        def within(clear: Any) -> Any:
            count = footprints.fan_out(
                old, self._new, clear, self._grid.width, outlets, radii, self._marks, found
            )
            return found[:, :count]

        cells, owners, spare = within(self._basin.clear)
        if radii.max() > 1:  # again, so as not to reach over dry land to other water
            wet = np.zeros(self._grid.size, bool)
            wet[cells] = self._depths(cells) > WET
            cells, owners, spare = within(wet)
        return cells, owners, self._depths(cells) * (spare + 1)

    def _depths(self, cells: Cells) -> F64:
        return np.asarray(self._basin.backend.take("flow", cells)[DEPTH], np.float64)

    def _add(self, cells: Cells, depths: F64) -> None:
        cells, slots = np.unique(cells, return_inverse=True)
        flow = self._basin.backend.take("flow", cells)
        flow[DEPTH] = stored(np.maximum(flow[DEPTH] + np.bincount(slots, depths), 0))
        self._basin.put("flow", cells, flow)


class Sills:
    """From the side. What stands on the bed raises it. What hangs displaces water, and may be a sluice."""

    def __init__(self, basin: Basin, level: float) -> None:
        self._basin, self._grid, self._level = basin, basin.grid, level
        self._gates = self._hanging = Slice.zeros(0)
        self._starts = np.zeros(self._grid.size + 1, np.int64)

    def place(self, outlines: Outlines) -> None:
        basin, grid, proxies = self._basin, self._grid, outlines.proxies
        old = _bare(basin.ground()) if basin.cpu.barriers is None else basin.cpu.barriers
        _fill_ghosts(old)
        widths = np.minimum((proxies["right"] - proxies["left"]) / grid.cell_size + 4, grid.columns)
        slices = Slice.empty(int(widths.astype(np.int64).sum()))
        slices = slices[: sills.slice_parts(proxies, outlines.corners, grid.cell_size, grid.columns, slices)]
        new = _bare(old[GROUND])
        by_cell = np.argsort(slices["cell"], kind="stable")
        sills.stack_slices(slices, by_cell, self._level, new)
        self._gates = _tightest(slices, new[SILL])
        self._hanging = slices[by_cell[(slices["standing"] < slices["share"])[by_cell]]]
        self._starts = np.searchsorted(self._hanging["cell"], np.arange(grid.size + 1))
        cells = np.flatnonzero((new[SILL:] != old[SILL:]).any(axis=0) & basin.clear)
        if cells.size:
            old[SILL:, cells] = new[SILL:, cells]
            _fill_ghosts(old)
            self._move_water(old, cells)
            self._keep(old)

    def _move_water(self, barriers: F32, cells: Cells) -> None:
        basin, flow = self._basin, self._basin.backend.read("flow").copy()
        was, had = flow[BED].astype(np.float64), flow[DEPTH].astype(np.float64)
        bed, depth, owed = was.copy(), had.copy(), np.empty(len(cells))
        sills.move_bed(barriers, cells, basin.clear, was, had, bed, depth, owed)
        if basin.cpu.parted:
            bodies, kept = (barriers, self._hanging, self._starts), np.empty(len(cells))
            sills.settle_debts(*bodies, cells, basin.clear, was, had, bed, depth, owed, kept)
        elif basin.cpu.time > 0:  # at the start, it was filled round them
            barriers[HELD, cells] = stored(owed)
        flow[DEPTH] = stored(np.maximum(depth, 0))
        flow[BED] = bed
        _fill_ghosts(flow[BED])
        basin.backend.write("flow", flow)

    def _keep(self, barriers: F32) -> None:
        self._basin.cpu.barriers = (
            barriers if self._grid.inner(barriers != _bare(barriers[GROUND])).any() else None
        )

    def step(self, seconds: float) -> None:
        """Do what the solver cannot, ahead of its own step."""
        barriers = self._basin.cpu.barriers
        if len(self._hanging) or (barriers is not None and barriers[THROAT : DUE + 1].any()):
            barriers = _bare(self._basin.ground()) if barriers is None else barriers
            self._make_way(barriers, seconds)
            self._run_sluices(barriers, seconds)
            self._keep(barriers)

    def _make_way(self, barriers: F32, seconds: float) -> None:
        basin, flow = self._basin, self._basin.backend.read("flow").copy()
        bodies, depth = (barriers, self._hanging, self._starts), flow[DEPTH].astype(np.float64)
        stirred = sills.make_way(*bodies, basin.clear, flow[BED], depth, np.empty(len(depth)), seconds)
        if not basin.cpu.parted:  # at the start, it was filled round them
            barriers[SUNK], barriers[DUE] = barriers[IMMERSED] * (basin.cpu.time == 0), 0
        elif stirred:
            flow[DEPTH] = stored(depth)
            basin.backend.write("flow", flow)

    def _run_sluices(self, barriers: F32, seconds: float) -> None:
        basin, backend, side = self._basin, self._basin.backend, self._grid.cell_size
        gaps, flow = np.zeros(self._grid.size), backend.read("flow").copy()
        sluices.find_throats(self._gates, flow, basin.clear, gaps)
        if some(flipped := (closed := gaps != 0) != basin.closed):
            barriers[THROAT] = closed
            self._keep(barriers)
            basin.flip(np.flatnonzero(flipped))
            flow = backend.read("flow").copy()
        dye = backend.read("dye").copy() if backend.has("dye") else flow[:0]
        if sluices.discharge(gaps, basin.liquid, side, seconds, flow, dye):
            backend.write("flow", flow)
            if len(dye):
                backend.write("dye", dye)


def _tightest(slices: Any, sill: F32) -> Any:
    """For each part that stands nowhere, the slice with least room beneath it; of equals, the middle one."""
    part = slices["part"]
    hanging = slices[(np.bincount(part, slices["standing"] == 1)[part] == 0) & (slices["share"] == 1)]
    part, cell = hanging["part"], hanging["cell"]
    off_middle = np.abs(cell + 0.25 - np.bincount(part, cell)[part] / np.bincount(part)[part])
    hanging = hanging[np.lexsort((off_middle, np.rint((hanging["low"] - sill[cell]) / SEAL), part))]
    hanging = hanging[np.unique(hanging["part"], return_index=True)[1]]
    return hanging[np.argsort(hanging["cell"], kind="stable")]


def _fill_ghosts(rows: F32) -> None:
    rows[..., :GHOSTS], rows[..., -GHOSTS:] = rows[..., GHOSTS, None], rows[..., -GHOSTS - 1, None]


def _bare(ground: F32) -> F32:
    """The barriers of a side view in which nothing stands."""
    barriers = np.zeros((RIGHT_SHARE + 1, len(ground)), np.float32)
    barriers[GROUND] = barriers[SILL] = barriers[LEFT_TOP] = barriers[RIGHT_TOP] = ground
    return barriers
