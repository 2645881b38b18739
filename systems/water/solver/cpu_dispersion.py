"""Runs the filter of slopes on the CPU."""

import numpy as np

from tidewright.systems.water.solver.cpu_pyramid import Node, Rung, filter_slopes
from tidewright.systems.water.solver.cpu_slopes import add_rising_heads, find_relief, find_slopes
from tidewright.systems.water.solver.grid import F32, Grid
from tidewright.systems.water.solver.pyramid import Level
from tidewright.systems.water.solver.uniforms import Constants


class CpuDispersion:
    """Its levels lie end to end in one array."""

    def __init__(self, grid: Grid, levels: tuple[Level, ...]) -> None:
        self.levels = levels
        self.relief = np.zeros((2, grid.size), np.float32)
        *firsts, count = np.cumsum([0, *(level.width * level.height for level in levels)]).tolist()
        self._rungs = np.array(
            [(first, *level) for first, level in zip(firsts, levels, strict=True)], Rung.dtype
        )
        self._nodes, self._sums = Node.zeros(count), Node.zeros(count)

    def run(self, flow: F32, moved: F32, constants: Constants) -> None:
        dx, per_dx = np.float32(constants.dx.item()), np.float32(constants.per_dx.item())
        add_rising_heads(flow, moved, self._rungs, dx, per_dx)
        find_slopes(flow, moved, self._rungs, dx, per_dx, self._nodes)
        filter_slopes(self._rungs, self._nodes, self._sums)
        find_relief(flow, moved, self._rungs, self._sums, self.relief)
