"""A liquid's fields in a window of its cells, as arrays of (rows, columns), for the overlays."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.transform import Floats
from tidewright.systems.liquid.node import LIQUIDS, Liquid2D
from tidewright.systems.liquid.solver.records import WET


def all_liquids(tree: Tree) -> list[Liquid2D]:
    return list(tree.get_nodes_in_group(LIQUIDS))


class Lattice(NamedTuple):
    shape: tuple[int, int]  # rows and columns
    cell_size: float


def lattice_of(liquid: Liquid2D) -> Lattice:
    tank = liquid._finished()
    return Lattice((tank.rows - 2, tank.columns - 2), tank.cell)


def spray_of(liquid: Liquid2D) -> NDArray[np.bool_]:
    """Which of its `positions` fly freely, out of the grid's reach."""
    return np.asarray(liquid._finished().particles()["held"] == 0)


def pressed_by(liquid: Liquid2D) -> NDArray[np.int64]:
    """The entities of the rigid bodies that it touches."""
    floaters = liquid._finished().floaters
    return np.asarray(floaters["entity"][floaters["touched"] != 0], np.int64)


class LiquidPatch:
    """A cell that holds only spray has that spray's velocity, and no pressure or vorticity."""

    def __init__(self, liquid: Liquid2D, rows: slice, columns: slice) -> None:
        tank = liquid._finished()
        particles, fields = tank.particles(), tank.fields()
        column, row = (np.floor(particles[axis]).astype(np.intp) for axis in "xy")
        inside = (column >= 0) & (column < tank.columns) & (row >= 0) & (row < tank.rows)
        cells = (row * tank.columns + column)[inside]
        counts = np.bincount(cells, minlength=fields.size).reshape(fields.shape)

        def mean(name: str) -> Any:
            total = np.bincount(cells, particles[name][inside], fields.size).reshape(fields.shape)
            return total / np.maximum(counts, 1)

        def in_view(grid: Any) -> Any:
            return grid[1:-1, 1:-1][rows, columns]

        wet = fields["kind"] & WET != 0
        u, v = (np.where(wet, fields[name], mean(name)) * tank.speed_unit for name in ("vx", "vy"))
        self.shown: NDArray[np.bool_] = in_view(wet | (counts > 0))
        self.velocity: Floats = in_view(np.stack((u, v), axis=-1))
        self.vorticity: Floats = in_view(_rise(v.T, wet.T).T - _rise(u, wet)) / tank.cell
        self.pressure: Floats = in_view(fields["pressure"]) * (liquid.density * tank.speed_unit**2)
        """Pa."""
        self.foam: Floats = in_view(mean("foam"))


def _rise(values: Floats, wet: NDArray[np.bool_]) -> Any:
    """From one row to the next. It is one-sided at a surface, since air has no velocity here."""
    joined = np.pad(wet[1:] & wet[:-1], ((1, 1), (0, 0))).astype(float)
    steps = np.pad(np.diff(values, axis=0), ((1, 1), (0, 0))) * joined
    return (steps[1:] + steps[:-1]) / np.maximum(joined[1:] + joined[:-1], 1)
