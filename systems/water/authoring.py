"""What the editor does to a `Water2D` that no game does."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver.disturbances import stored
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, F64, Mask
from tidewright.systems.water.starts import PUDDLE, begin_from, move_bed, start_of

Window = tuple[slice, slice]


def carry_over(old: Water2D, new: Water2D) -> None:
    """`new` goes on with the water that `old` has, and with its clock."""
    was, state = old.solver._basin.cpu, new.solver.get_state()
    for (side, edge), boundary in zip(new.edges.items(), was.boundaries, strict=True):
        state["edges"][side]["since"] = boundary.since if edge == boundary.edge else was.time
    alike = (old.solver.shape, old.cell_size) == (new.solver.shape, new.cell_size)
    begin_from(new.solver, start_of(old.solver), state | {"time": was.time, "parted": was.parted and alike})
    new._falling = old._falling


def settle(water: Water2D) -> None:
    """Give a water that was made `unsettled` the flow that its game starts with."""
    settled = water._build()
    begin_from(water.solver, start_of(settled))
    settled.release()


def reshape_bed(water: Water2D, window: Window, heights: F64, *, stirred: bool, running: bool) -> None:
    """Water that has not been `stirred` is left as the scene would start it."""
    basin, (rows, columns) = water.solver._basin, window
    cells = basin.grid.cell(np.r_[columns], np.r_[rows][:, None]).ravel()
    bed = stored(heights).ravel()
    if stirred or water.start_file or water.start_flowing:
        move_bed(water.solver, cells, bed, pouring=running)
        return
    basin.set_ground(cells, bed)
    if water.initial_depth is None:
        depth = np.maximum((water.level or 0.0) - basin.backend.take("flow", cells)[BED], 0)
        basin.put("flow", cells, stored(depth * basin.liquid[cells])[None])


def heights_of(water: Water2D) -> tuple[float, float]:
    """A side view's underside, and the highest of its level and its ground."""
    return water._bottom, max(
        water.level or 0.0, float(water.solver._basin.ground().max()), water._bottom + 1
    )


def cell_at(water: Water2D, x: float, y: float) -> tuple[int, int]:
    """The nearest row and column to a point in its own metres."""
    row, column = (
        min(max(math.floor(along / water.cell_size), 0), count - 1)
        for along, count in zip((y, x), water.solver.shape, strict=True)
    )
    return row, column


def bed_and_depth(water: Water2D, row: int, column: int) -> tuple[float, float]:
    basin = water.solver._basin
    cell = basin.grid.cell(np.array([column]), row)
    return basin.ground()[cell].item(), basin.backend.take("flow", cell)[DEPTH].item()


def basin_at(water: Water2D, row: int, column: int, level: float) -> Mask:
    """The cells that filling or emptying this one to `level` would reach. Bodies and ice hold it back."""
    basin = water.solver._basin
    depth, _, _, floor = basin.grid.inner(basin.backend.read("flow"))
    if depth[row, column] > PUDDLE:
        level = max(level, float(depth[row, column] + floor[row, column]))
    return _connected((floor < level) & basin.grid.inner(basin.liquid), row, column)


def fill(water: Water2D, mask: Mask, level: float) -> None:
    """With still water."""
    basin = water.solver._basin
    cells = np.flatnonzero(basin.grid.padded(mask))
    basin.block(cells, empty=True)
    floor: F32 = basin.backend.take("flow", cells)[BED]
    basin.put("flow", cells, stored(np.maximum(level - floor.astype(np.float64), 0))[None])


def _connected(free: Mask, row: int, column: int) -> Mask:
    """It spreads along whole runs of free cells, across and then up, until it finds no more."""
    found = np.zeros_like(free)
    if not free[row, column]:
        return found
    across, up = _runs(free)[free], _runs(free.T).T[free]
    found[row, column] = True
    reached, count = found[free], 0
    while count != (count := int(reached.sum())):
        for runs in (across, up):
            taken = np.zeros(runs.max() + 1, bool)
            taken[runs[reached]] = True
            reached = taken[runs]
    found[:] = False
    found[free] = reached
    return found


def _runs(free: Mask) -> NDArray[np.intp]:
    begins = free & ~np.pad(free, ((0, 0), (1, 0)))[:, :-1]
    return np.cumsum(begins, dtype=np.intp).reshape(free.shape)
