"""Runs the filter of slopes on the GPU, from the texture `nodes` to the texture `sums`."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import moderngl

from tidewright.systems.water.solver.gl_kernels import Kernel, TileList, kernel
from tidewright.systems.water.solver.grid import Names
from tidewright.systems.water.solver.pyramid import Level


class _Pass(NamedTuple):
    program: Kernel
    inputs: Names
    output: str
    fine: int  # the level that it halves or doubles,
    written: int  # and that which it writes
    values: dict[str, object]


class GlPyramid:
    """A coarser level's textures have its number after their names. Call this and `run` within `borrowed`."""

    def __init__(self, levels: tuple[Level, ...], switches: Names, *, compute: bool) -> None:
        self.levels = levels
        self._passes: list[_Pass] = []
        if not levels:
            return
        switched = frozenset(switches + ("PLANE",) * (levels[0].height > 1))
        halve = kernel("halve", switched, ("nodes",), ("coarse",), compute)
        double = kernel("double", switched, ("nodes", "coarse"), ("sums",), compute)
        nodes, sums = ([f"{name}{index or ''}" for index in range(len(levels))] for name in ("nodes", "sums"))
        down = []
        for index, (fine, coarse) in enumerate(itertools.pairwise(levels)):
            both = {"fine": fine[:2], "ratio": coarse.ratio, "variances": (coarse.along, coarse.across)}
            top = index + 2 == len(levels)
            made, values = (sums if top else nodes)[index + 1], both | {"reach": coarse.reach, "top": top}
            self._passes.append(_Pass(halve, (nodes[index],), made, index, index + 1, values))
            values = both | {"reach": fine.reach, "other_reach": coarse.reach * fine.begins_octave}
            down.append(_Pass(double, (nodes[index], sums[index + 1]), sums[index], index, index, values))
        self._passes += reversed(down)

    def run(self, textures: Mapping[str, moderngl.Texture], tiles: list[TileList]) -> None:
        """`tiles` has a list for each level, or none."""
        for program, inputs, output, fine, written, values in self._passes:
            program.set(values)
            if tiles:
                program.set({"fine_table": tiles[fine].table, "coarse_table": tiles[fine + 1].table})
            program.run(
                [textures[name] for name in inputs], [textures[output]], tiles[written] if tiles else None
            )
