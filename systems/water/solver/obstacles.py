"""The cells that nothing afloat can enter, as boxes: obstacles, and cliffs seen from above."""

import numpy as np

from tidewright.systems.water.solver.grid import F32, Grid, Mask
from tidewright.systems.water.solver.passes import Later, Passes
from tidewright.systems.water.solver.uniforms import CLIFF_SLOPE

AWASH = 0.05  # m: under more water than this, a cliff is a weir or a reef
Boxes = tuple[tuple[float, float, float, float], ...]


class Obstacles:
    """Good until the bed, the ice or the solid cells change."""

    def __init__(self, grid: Grid, passes: Passes, solid: Mask, closed: Mask, ground: F32) -> None:
        self._grid, self._passes, self._solid, self._closed = grid, passes, solid, closed
        steep = np.zeros((grid.rows, grid.columns), bool)
        bed = grid.inner(ground)
        self.lowest = float(bed.min())
        """The height of the bed's lowest cell."""
        if grid.dimensions == 2:
            for heights, flags in ((bed, steep), (bed.T, steep.T)):
                rise = heights[1:] - heights[:-1]
                flags[1:] |= rise > CLIFF_SLOPE * grid.cell_size
                flags[:-1] |= rise < -CLIFF_SLOPE * grid.cell_size
        self._steep = np.flatnonzero(grid.padded(steep))
        self._dry = np.zeros(len(self._steep), bool)
        self._boxes = self._merge()
        self.floor: bytes | None = None
        """For whoever works it out: a side view's bed with the ice on top."""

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
        blocked, side = self._solid.copy(), self._grid.cell_size
        blocked[self._steep[self._dry]] = True
        rows, columns = np.diff(self._grid.inner(blocked), axis=1, prepend=False, append=False).nonzero()
        bottoms: dict[tuple[int, int, int], int] = {}  # by left, right and top
        for row, (left, right) in zip(rows[::2].tolist(), columns.reshape(-1, 2).tolist(), strict=True):
            bottoms[left, right, row + 1] = bottoms.pop((left, right, row), row)
        return tuple(
            (left * side, bottom * side, right * side, top * side)
            for (left, right, top), bottom in bottoms.items()
        )
