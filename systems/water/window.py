"""The part of a water's grid that is in view. Drawing works on that alone, however large the water is."""

from __future__ import annotations

import math
from typing import NamedTuple

from tidewright.systems.render.protocols import Bounds
from tidewright.systems.water.solver import Water

BLOCK = 32
"""A window's sides are multiples of this many cells, so that its textures last while the view moves."""
MARGIN = 1.0
"""Metres beyond the view, and two cells more. Refraction and filtering reach that far."""


class CellWindow(NamedTuple):
    """Where several cells share a pixel, the ranges step over some."""

    columns: range
    rows: range
    cell_size: float

    @property
    def size(self) -> tuple[int, int]:
        return len(self.columns), len(self.rows)

    @property
    def spacing(self) -> float:
        """Metres from one of its cells to the next."""
        return self.columns.step * self.cell_size

    @property
    def area(self) -> Bounds:
        """In the water's own metres."""
        columns, rows, side = self
        return columns.start * side, rows.start * side, columns.stop * side, rows.stop * side

    @property
    def slices(self) -> tuple[slice, slice]:
        """For an array of (rows, columns)."""
        rows, columns = (slice(one.start, one.stop, one.step) for one in (self.rows, self.columns))
        return rows, columns


def whole_grid(water: Water) -> CellWindow:
    return CellWindow(range(water.shape[1]), range(water.shape[0]), water.cell_size)


def cells_in_view(water: Water, seen: Bounds, pixels_per_metre: float) -> CellWindow | None:
    """`seen` is in the water's own metres. None if it has no part of the water."""
    (rows, columns), side, (left, bottom, right, top) = water.shape, water.cell_size, seen
    if not (pixels_per_metre > 0 and math.isfinite(sum(seen))):
        return None
    step = min(max(int(1 / (pixels_per_metre * side)), 1), columns if rows == 1 else min(rows, columns))
    across = _span((left - MARGIN) / side, (right + MARGIN) / side, columns, step)
    up = range(1) if rows == 1 else _span((bottom - MARGIN) / side, (top + MARGIN) / side, rows, step)
    return CellWindow(across, up, side) if across and up else None


def _span(low: float, high: float, cells: int, step: int) -> range:
    if high < 0 or low > cells:
        return range(0)
    whole = math.ceil(cells / step)
    count = min(BLOCK * math.ceil(((high - low) / step + 5) / BLOCK), whole)
    first = min(max(round(((low + high) / step - count) / 2), 0), whole - count)
    return range(first * step, min((first + count) * step, cells), step)
