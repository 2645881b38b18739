"""The parts of a grid that are stepped, as rectangles, and the parts of the pyramid that lie over them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import Record
from tidewright.systems.water.solver.grid import GHOSTS, Cells, Grid, Mask
from tidewright.systems.water.solver.pyramid import Level

TILE_BITS = 4
TILE = 1 << TILE_BITS  # cells or nodes a side
ASLEEP, CLOSING, AWAKE = range(3)
Modes = NDArray[np.uint8]
"""One of those three for each tile, as (rows, columns). tiles.py explains them."""


class Strip(Record):
    """Tiles that lie side by side. It is measured in cells, or nodes, and ends before `right` and `top`."""

    level: int
    left: int
    right: int
    bottom: int
    top: int
    closing: bool


def tile_counts(rows: int, columns: int) -> tuple[int, int]:
    return -(-rows // TILE), -(-columns // TILE)


def tiles_over(grid: Grid, cells: Cells) -> tuple[Cells, Cells]:
    """Their rows and columns. A ghost belongs to the nearest."""
    rows, columns = np.divmod(cells, grid.width)
    rows, columns = np.clip(rows - GHOSTS, 0, grid.rows - 1), np.clip(columns - GHOSTS, 0, grid.columns - 1)
    return rows // TILE, columns // TILE


def cells_of(grid: Grid, tiles: Mask) -> Cells:
    """With their ghosts, which may come more than once."""
    corners, within = np.argwhere(np.pad(tiles, 1, "edge")) * TILE + GHOSTS - TILE, np.arange(TILE)
    rows = np.clip(corners[:, :1, None] + within[:, None], 0, grid.height - 1)
    columns = np.clip(corners[:, 1:, None] + within, 0, grid.width - 1)
    return np.ravel(rows * grid.width + columns)


def tiles_with(flags: Mask) -> Mask:
    """Those that have any of these real cells."""
    for axis in range(2):
        flags = np.logical_or.reduceat(flags, np.arange(0, flags.shape[axis], TILE), axis)
    return flags


def spread(flags: Mask, reach: int) -> Mask:
    """Each flag, and those within `reach` along both axes."""
    flags = flags.copy()
    for lines in (flags, flags.T):
        done = 0
        while done < reach:
            shift = min(done + 1, reach - done)
            lines[shift:] |= lines[:-shift]
            lines[:-shift] |= lines[shift:]
            done += shift
    return flags


def strips_of(modes: Modes, level: int, columns: int, rows: int) -> Any:
    padded = np.zeros((len(modes), modes.shape[1] + 2), np.uint8)
    padded[:, 1:-1] = modes
    flat = padded.ravel()
    changes = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    stepped = flat[changes[:-1]] != ASLEEP
    starts, ends = changes[:-1][stepped], changes[1:][stepped]
    row, column = np.divmod(starts, padded.shape[1])
    strips = Strip.zeros(len(starts))
    strips["level"], strips["closing"] = level, flat[starts] == CLOSING
    strips["left"], strips["right"] = (
        (column - 1) * TILE,
        np.minimum((column - 1 + ends - starts) * TILE, columns),
    )
    strips["bottom"], strips["top"] = row * TILE, np.minimum((row + 1) * TILE, rows)
    return strips


def is_upright(grid: Grid, level: int) -> bool:
    """Whether the level's width runs along y."""
    return grid.dimensions == 2 and level % 2 == 1


def coarser_modes(grid: Grid, levels: tuple[Level, ...], modes: Modes) -> list[Modes]:
    """For each level, with x along its rows. A node is dry if those that it is made from are."""
    found = [modes]
    for index, level in enumerate(levels[:-1]):
        fine = found[-1] if is_upright(grid, index) else found[-1].T
        halved = np.maximum.reduceat(fine, np.arange(0, len(fine), 2))
        if level.width % 2:  # beyond the single node, the pairs begin one sooner
            seams = np.arange(1, len(halved))
            seams = seams[seams * TILE > (level.width + 1) >> 2]
            halved[seams] = np.maximum(halved[seams], fine[2 * seams - 1])
        halved = (halved != ASLEEP) * np.uint8(AWAKE)
        found.append(halved if is_upright(grid, index) else halved.T)
    return found
