"""Sorts boxes of cells into bins, so that a pass visits only the cells that something touches.

Each cell then adds up its bin's items in their own order, which gives the same bits everywhere.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import unsigned
from tidewright.systems.water.solver.grid import F32, Grid

BIN_CELLS = 8
MOST_BINS = 4096  # along a side. A bin's name is its column, plus its row times this.
LEFT, RIGHT, BOTTOM, TOP = range(4)  # of a box, in real cells. The right and the top are one beyond it.
NAME, FIRST, MIDDLE, END = range(4)  # of a bin. The last three are places among the entries.


class Layout(NamedTuple):
    columns: int  # of the grid
    rows: int
    across: int  # bins in a row of them
    wide: int  # a bin has 2 to these powers of columns and rows
    high: int


def layout_of(grid: Grid) -> Layout:
    wide, high = (2, 1) if grid.dimensions == 2 else (3, 0)
    return Layout(grid.columns, grid.rows, (grid.columns >> wide) + 1, wide, high)


class Bins:
    def __init__(self, grid: Grid) -> None:
        self.layout = layout_of(grid)
        count = self.layout.across * ((grid.rows >> self.layout.high) + 1)
        self._slots: Any = np.zeros(count, np.int32)
        self._bins: Any = np.empty((count, 4), np.float32)
        self._entries: Any = np.zeros(1024, np.float32)

    def sort(self, boxes: Any, middle: int, end: int) -> tuple[F32, F32]:
        """The bins that boxes touch, and their entries in rows of four. Boxes from `end` on get none."""
        while True:
            count, used = sort_boxes(self.layout, boxes, middle, end, self._slots, self._bins, self._entries)
            if used <= len(self._entries):
                return self._bins[:count].copy(), self._entries.reshape(-1, 4)[: (used + 3) // 4]
            self._entries = np.zeros(4 * used, np.float32)


@inlined
def _reach(layout: Layout, boxes: Matrix[np.int32], index: int) -> tuple[int, int, int, int]:
    """A box, in bins."""
    left, right = int(boxes[index, LEFT]), int(boxes[index, RIGHT])
    bottom, top = int(boxes[index, BOTTOM]), int(boxes[index, TOP])
    if left >= right or bottom >= top:
        return 0, 0, 0, 0
    wide, high = layout.wide, layout.high
    return left >> wide, (right - 1 >> wide) + 1, bottom >> high, (top - 1 >> high) + 1


@kernel
def sort_boxes(
    layout: Layout,
    boxes: Matrix[np.int32],
    middle: int,
    end: int,
    slots: Array[np.int32],
    bins: Matrix[np.float32],
    entries: Array[np.float32],
) -> tuple[int, int]:
    """Counts the bins and the entries, and fills in the entries if they fit. `slots` are 0 between calls."""
    count = used = 0
    for index in range(len(boxes)):
        left, right, bottom, top = _reach(layout, boxes, index)
        for y in range(bottom, top):
            for x in range(left, right):
                slot = unsigned(y * layout.across + x)
                if not slots[slot]:
                    bins[count, NAME] = np.float32(x + y * MOST_BINS)
                    bins[count, MIDDLE] = bins[count, END] = np.float32(0)
                    count += 1
                    slots[slot] = np.int32(count)
                if index < end:
                    bins[unsigned(int(slots[slot]) - 1), MIDDLE if index < middle else END] += np.float32(1)
    for at in range(count):  # the middle and the end count on from where each part begins
        early, late = int(bins[at, MIDDLE]), int(bins[at, END])
        bins[at, FIRST] = bins[at, MIDDLE] = np.float32(used)
        bins[at, END] = np.float32(used + early)
        used += early + late
    for index in range(end if used <= len(entries) else 0):
        left, right, bottom, top = _reach(layout, boxes, index)
        for y in range(bottom, top):
            for x in range(left, right):
                own, part = (
                    unsigned(int(slots[unsigned(y * layout.across + x)]) - 1),
                    MIDDLE if index < middle else END,
                )
                entries[unsigned(int(bins[own, part]))] = np.float32(index)
                bins[own, part] += np.float32(1)
    for at in range(count):
        name = int(bins[at, NAME])
        slots[name // MOST_BINS * layout.across + name % MOST_BINS] = np.int32(0)
    return count, used


@inlined
def box_of_bin(layout: Layout, name: np.float32) -> tuple[int, int, int, int]:
    """Those of its cells that are over the grid."""
    x, y = (int(name) & MOST_BINS - 1) << layout.wide, int(name) // MOST_BINS << layout.high
    return x, min(x + (1 << layout.wide), layout.columns), y, min(y + (1 << layout.high), layout.rows)


@kernel
def box_flagged(
    layout: Layout, bins: Matrix[np.float32], flags: Array[np.float32], boxes: Matrix[np.int32]
) -> int:
    """A box round the flagged cells of each bin and their neighbours. Returns how many there are."""
    count = 0
    for at in range(len(bins)):
        bits, width = np.int64(flags[at]), 1 << layout.wide
        if not bits:
            continue
        low, high = bits & (1 << width) - 1, bits >> width  # a bin has one row or two
        left, right = width, 0
        for column in range(width):
            if (low | high) >> column & 1:
                left, right = min(left, column), column + 1
        x, _, y, _ = box_of_bin(layout, bins[at, NAME])
        put_box(layout, boxes, count, x + left - 1, x + right + 1, y - int(low > 0), y + 2 + int(high > 0))
        count += 1
    return count


@inlined
def put_box(
    layout: Layout, boxes: Matrix[np.int32], at: int, left: int, right: int, bottom: int, top: int
) -> None:
    """The part that is over the grid."""
    boxes[at, LEFT], boxes[at, RIGHT] = np.int32(max(left, 0)), np.int32(min(right, layout.columns))
    boxes[at, BOTTOM], boxes[at, TOP] = np.int32(max(bottom, 0)), np.int32(min(top, layout.rows))


def boxes_round(grid: Grid, places: Any, behind: int = 1) -> Any:
    """For rows that begin with a column and a row: the cells next to each, and so many `behind`."""
    given: Any = np.ascontiguousarray(places, np.float32)
    boxes: Any = np.empty((len(places), 4), np.int32)
    box_places(layout_of(grid), given, behind, boxes)
    return boxes


@kernel
def box_places(layout: Layout, places: Matrix[np.float32], behind: int, boxes: Matrix[np.int32]) -> None:
    for at in range(len(places)):
        x, y = int(places[at, 0]), int(places[at, 1])
        put_box(layout, boxes, at, x - behind, x + 2, y - behind, y + 2)
