"""Runs the filter of slopes on the GPU, from the texture `nodes` to the texture `sums`."""

import itertools
from collections.abc import Callable

import moderngl

from tidewright.systems.water.solver.gl_kernels import Kernel, TileList, kernel
from tidewright.systems.water.solver.pyramid import Level

Textures = list[moderngl.Texture]


class GlPyramid:
    """`texture` gives the one with a name, channels and size. Call this and `run` within `borrowed`."""

    def __init__(
        self,
        levels: tuple[Level, ...],
        texture: Callable[[str, int, tuple[int, int]], moderngl.Texture],
        *,
        compute: bool,
        tiled: bool = False,
    ) -> None:
        self.levels = levels
        self._passes: list[tuple[Kernel, Textures, Textures, int, dict[str, object]]] = []
        if not levels:
            return
        switches = frozenset(("PLANE",) * (levels[0].height > 1) + ("TILED",) * tiled)
        halve = kernel("halve", switches, ("nodes",), ("coarse",), compute)
        double = kernel("double", switches, ("nodes", "coarse"), ("sums",), compute)
        nodes, sums = (
            [texture(f"{name}{index or ''}", 4, level[:2]) for index, level in enumerate(levels)]
            for name in ("nodes", "sums")
        )
        down = []
        for index, (fine, coarse) in enumerate(itertools.pairwise(levels)):
            top, both = (
                index + 2 == len(levels),
                {"fine": fine[:2], "ratio": coarse.ratio, "variances": (coarse.along, coarse.across)},
            )
            made = (sums if top else nodes)[index + 1]
            self._passes.append(
                (halve, [nodes[index]], [made], index + 1, both | {"reach": coarse.reach, "top": top})
            )
            reaches = {"reach": fine.reach, "other_reach": coarse.reach * fine.begins_octave}
            down.append((double, [nodes[index], sums[index + 1]], [sums[index]], index, both | reaches))
        self._passes += reversed(down)

    def run(self, tiles: list[TileList]) -> None:
        """`tiles` has a list for each level, or none."""
        for program, inputs, outputs, level, values in self._passes:
            program.set(values)
            program.run(inputs, outputs, tiles[level] if tiles else None)
