"""Runs the filter of slopes on the CPU."""

from typing import Any

import numpy as np

from tidewright.systems.water.solver.cpu_levels import double, halve
from tidewright.systems.water.solver.cpu_pyramid import Rung
from tidewright.systems.water.solver.cpu_threads import LEAST_SHARE, Shares, cells_in
from tidewright.systems.water.solver.grid import Grid
from tidewright.systems.water.solver.pyramid import Level
from tidewright.systems.water.solver.strips import Modes, coarser_modes, is_upright, strips_of


class CpuDispersion:
    """Its levels lie end to end in `nodes` and `sums`. The first is laid out as the grid is."""

    def __init__(self, grid: Grid, levels: tuple[Level, ...]) -> None:
        self.levels, self._grid = levels, grid
        rungs, end = [(grid.first, 1, grid.up, *levels[0])], grid.size
        for index, level in enumerate(levels[1:], 1):
            strides = (level.height, 1) if is_upright(grid, index) else (1, level.width * (grid.up > 0))
            rungs.append((end, *strides, *level))
            end += level.width * level.height
        self._rungs = np.array(rungs, Rung.dtype)
        self.nodes: Any = np.zeros((4, end), np.float32)
        self.sums: Any = np.zeros((3, end), np.float32)
        self._stages: list[Shares] = []

    def schedule(self, modes: Modes) -> None:
        self._stages = []
        small: list[Any] = []
        for index, found in enumerate(coarser_modes(self._grid, self.levels, modes)[1:], 1):
            size = self.levels[index][:2]
            strips = strips_of(found, index, *(size[::-1] if is_upright(self._grid, index) else size))
            if small or cells_in(strips).sum() < 2 * LEAST_SHARE:
                small.append(strips)
            else:
                self._stages.append(Shares(strips))
        if small:
            self._stages.append(Shares(np.concatenate(small, dtype=small[0].dtype), split=False))

    def run(self) -> None:
        """From the first level's nodes to its sums."""
        for stage in self._stages:
            stage.run(halve, self._rungs, self.nodes, self.sums)
        for stage in reversed(self._stages):
            stage.run(double, self._rungs, self.nodes, self.sums)
