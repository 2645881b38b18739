"""The water's fields in a window of its cells, as arrays of (rows, columns)."""

from __future__ import annotations

import functools

import numpy as np

from tidewright.systems.water.node import Water2D
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, U, V
from tidewright.systems.water.window import CellWindow


class Patch:
    """It reads each field once, and from no other cells."""

    def __init__(self, water: Water2D, window: CellWindow) -> None:
        self.window, self.level = window, water.level or 0.0
        self._grid, self._backend = water.solver._basin.grid, water.solver._basin.backend
        self._cells = self._grid.cell(np.array(window.columns), np.array(window.rows)[:, None])
        self._flow = self._backend.take("flow", self._cells)
        self.depth: F32 = self._flow[DEPTH]
        self.surface: F32 = self.depth + self._flow[BED]
        self.bed: F32 = water.solver.bed[window.slices] if water.side_view else self._flow[BED]
        """Without the bodies that stand on it in a side view."""

    @functools.cached_property
    def velocity(self) -> F32:
        """(rows, columns, 2), at the cells' centres."""
        velocity = np.zeros((*self.depth.shape, 2), np.float32)
        for axis, (channel, stride) in enumerate(zip((U, V), self._grid.strides, strict=False)):
            behind = self._backend.take("flow", self._cells - stride)[channel]
            velocity[..., axis] = (self._flow[channel] + behind) / 2
        return velocity

    @property
    def foam(self) -> F32:
        if not self._backend.has("froth"):
            return np.zeros_like(self.depth)
        return np.asarray(self._backend.take("froth", self._cells)[0])
