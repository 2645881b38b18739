"""The cells that nothing afloat can enter, as boxes: obstacles, and cliffs seen from above."""

import functools

import numpy as np

from tidewright.systems.water.solver.grid import F32, GHOSTS, Cells, Grid, Mask
from tidewright.systems.water.solver.passes import Later, Passes
from tidewright.systems.water.solver.uniforms import CLIFF_SLOPE

AWASH = 0.05  # m: under more water than this, a cliff is a weir or a reef
Boxes = tuple[tuple[float, float, float, float], ...]


class Obstacles:
    """Good until the solid cells change, or in a side view the bed or the ice."""

    def __init__(self, grid: Grid, passes: Passes, solid: Mask, closed: Mask, ground: F32) -> None:
        self._grid, self._passes, self._closed, self._bed = grid, passes, closed, grid.inner(ground)
        self._solid = np.flatnonzero(solid)
        self._steep = (
            self._find_steep(0, grid.rows, 0, grid.columns) if grid.dimensions == 2 else self._solid[:0]
        )
        self._dry = np.zeros(len(self._steep), bool)
        self._boxes = self._merge()
        self.floor: bytes | None = None
        """For whoever works it out: a side view's bed with the ice on top."""

    @functools.cached_property
    def lowest(self) -> float:
        """The height of the bed's lowest cell."""
        return float(self._bed.min())

    def _find_steep(self, bottom: int, top: int, left: int, right: int) -> Cells:
        """Among these real cells."""
        first_row, first_column = max(bottom - 1, 0), max(left - 1, 0)
        bed = self._bed[first_row : top + 1, first_column : right + 1]
        steep = np.zeros(bed.shape, bool)
        for heights, flags in ((bed, steep), (bed.T, steep.T)):
            rise = heights[1:] - heights[:-1]
            flags[1:] |= rise > CLIFF_SLOPE * self._grid.cell_size
            flags[:-1] |= rise < -CLIFF_SLOPE * self._grid.cell_size
        rows, columns = steep[
            bottom - first_row : top - first_row, left - first_column : right - first_column
        ].nonzero()
        return self._grid.cell(columns + left, rows + bottom)

    def reshape(self, cells: Cells) -> None:
        """Call when the bed of a view from above has changed in these cells."""
        rows, columns = (part - GHOSTS for part in np.divmod(cells, self._grid.width))
        bottom, top, left, right = (
            max(rows.min() - 1, 0),
            rows.max() + 2,
            max(columns.min() - 1, 0),
            columns.max() + 2,
        )
        rows, columns = (part - GHOSTS for part in np.divmod(self._steep, self._grid.width))
        elsewhere = (rows < bottom) | (rows >= top) | (columns < left) | (columns >= right)
        steep = np.union1d(self._steep[elsewhere], self._find_steep(bottom, top, left, right))
        vars(self).pop("lowest", None)
        if not np.array_equal(steep, self._steep):
            self._steep, self._dry = steep, np.zeros(len(steep), bool)
            self._boxes = self._merge()

    def look(self) -> Later | None:
        """Start finding which cliffs are awash. That is done once, until the water changes."""
        return self._passes.awash(self._steep, AWASH) if len(self._steep) else None

    def boxes(self) -> Boxes:
        """Left, bottom, right and top, in metres."""
        if found := self.look():
            awash = np.unpackbits(found.get().astype("<u2").view(np.uint8), bitorder="little")
            dry = (awash[: len(self._steep)] == 0) & ~self._closed[self._steep]
            if not np.array_equal(dry, self._dry):
                self._dry = dry
                self._boxes = self._merge()
        return self._boxes

    def _merge(self) -> Boxes:
        """Runs of cells along each row, joined to the same run in the row beneath."""
        blocked, grid, side = (
            np.union1d(self._solid, self._steep[self._dry]),
            self._grid,
            self._grid.cell_size,
        )
        starts, ends = (
            blocked[np.diff(blocked, prepend=-2) > 1],
            blocked[np.diff(blocked, append=grid.size + 2) > 1],
        )
        rows, lefts = np.divmod(starts - grid.first, grid.width)
        bottoms: dict[tuple[int, int, int], int] = {}  # by left, right and top
        for row, left, right in np.array((rows, lefts, lefts + ends - starts + 1)).T.tolist():
            bottoms[left, right, row + 1] = bottoms.pop((left, right, row), row)
        return tuple(
            (left * side, bottom * side, right * side, top * side)
            for (left, right, top), bottom in bottoms.items()
        )
