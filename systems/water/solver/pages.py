"""Keeps little more than the wet part of a grid that is mostly land in memory.

On a GPU, a layer is then an atlas of pages, each a tile, which a table finds. Slot 0 is a page of zeros.
On the CPU the system does the same: it gives an array no memory where nothing has been written.
"""

import math
import mmap
from typing import Any

import numpy as np

from tidewright.systems.water.solver.grid import DEPTH, F32, GHOSTS, Cells, Grid, Mask
from tidewright.systems.water.solver.strips import TILE, spread, tile_counts
from tidewright.systems.water.solver.tiles import is_tiled

COLUMN_BITS = 8
COLUMN = 1 << COLUMN_BITS
"""Slots in each column of an atlas."""
SHIFT = TILE - GHOSTS
"""From a layer's own rows and columns to those of the table, which has a ring of pages for the ghosts."""


def is_sparse(grid: Grid, flow: F32) -> bool:
    """With more water than this, looking pages up would cost more than it saves."""
    return is_tiled(grid) and 3 * int(np.count_nonzero(flow[DEPTH])) < grid.size


def untouched_zeros(shape: tuple[int, ...], dtype: Any = np.float32) -> Any:
    """As `np.zeros`, which asks for pages so large that a few cells would fill them all."""
    memory = mmap.mmap(-1, math.prod(shape) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.ndarray(shape, dtype, memory)


def copy_unless_zero(target: F32, values: F32) -> None:
    np.copyto(target, values, where=values.view(np.uint32) != 0)


def sparse_copy(values: F32) -> F32:
    """It takes no memory where there are only zeros."""
    copy: F32 = untouched_zeros(values.shape)
    copy_unless_zero(copy, values)
    return copy


def atlas_size(slots: int) -> tuple[int, int]:
    """With room to grow."""
    return (slots * 5 // 4 // COLUMN + 1) * TILE, COLUMN * TILE


def as_pages(values: F32) -> F32:
    """A view of (channels, height, width) as (rows of pages, columns of pages, TILE, TILE, channels)."""
    channels, height, width = values.shape
    return values.reshape(channels, height // TILE, TILE, width // TILE, TILE).transpose(1, 3, 2, 4, 0)


class Pages:
    """A tile keeps its slot until the water is next restored."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        rows, columns = tile_counts(grid.rows, grid.columns)
        self.table = np.zeros((rows + 2, columns + 2), np.int32)
        self.pages: Cells = np.zeros(1, np.intp)
        """The place in the table of each slot."""
        self._claimed: Mask = np.zeros((rows, columns), bool)

    @property
    def resident(self) -> Mask:
        return self.table[1:-1, 1:-1] > 0

    def claim(self, tiles: Mask) -> bool:
        """Give slots to these, and to their neighbours, which stencils read. Returns whether any was new."""
        if not (tiles > self._claimed).any():
            return False
        self._claimed |= tiles
        new = np.flatnonzero(np.pad(spread(self._claimed, 1), 1, "edge") & (self.table == 0))
        self.table.reshape(-1)[new] = np.arange(len(new)) + len(self.pages)
        self.pages = np.concatenate((self.pages, new))
        return bool(len(new))

    def locate(self, cells: Cells, atlas_width: int) -> tuple[Cells, Mask]:
        """Their places in an atlas, and which of them have one."""
        rows, columns = (part + SHIFT for part in np.divmod(cells, self._grid.width))
        slots = self.table[rows // TILE, columns // TILE].astype(np.intp)
        x, y = slots // COLUMN * TILE + columns % TILE, slots % COLUMN * TILE + rows % TILE
        return y * atlas_width + x, slots > 0
