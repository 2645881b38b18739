"""Compiles and runs one shader of shaders/water/coupling, whose pass.glsl is the other side of this."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import moderngl

from tidewright import shaders
from tidewright.systems.gpu.context import gpu
from tidewright.systems.physics.kernels import sum_records, summing, wetting
from tidewright.systems.water.solver import (
    bins,
    blots,
    discs,
    gl_kernels,
    laying,
    points,
    rounding,
    twins,
    unrest,
)
from tidewright.systems.water.solver.gl_kernels import LIST_WIDTH, UNIFORM_BLOCK, set_uniform, spare_unit
from tidewright.systems.water.solver.grid import Names
from tidewright.systems.water.solver.strips import TILE
from tidewright.systems.water.solver.uniforms import DEFINES

GROUP = 64
Span = tuple[int, int, int, int]
_FLOATS = {
    twins: "WET MAX_HEIGHT MAX_SPEED LEAST_SHARE",
    unrest: "STILL LEVEL ROUNDING MOST_ROUNDING",
    rounding: "GRAIN PER_GRAIN",
    discs: "DEEPEST_CRATER",
    points: "SHALLOWEST_PUSHED",
    laying: "FEEDBACK STIFFEST PER_MOST_LIDS DEEPEST_HEAP PER_HEAP_MARGIN HEAP_LAG FRINGE SPOT",
    blots: "LARGEST_TERM SMALLEST",
    sum_records: "LARGEST STRANDED ORPHAN KNOWN",
    wetting: "WET_DEPTH LEAST_VOLUME HEADROOM THIRD TWELFTH",
    summing: "ONE_G FASTEST_RISE PER_PLANING_DEPTH STEEPEST_ATTACK MOST_LIFT MOST_PLANING",
}


def _defines(switches: Names) -> dict[str, object]:
    """A switch is a name, or a name and its value."""
    floats = DEFINES | {
        name: getattr(module, name) for module, names in _FLOATS.items() for name in names.split()
    }
    defines: dict[str, object] = {name: f"{float(value):.9e}" for name, value in floats.items()}
    defines |= gl_kernels.LAYOUT | {"BIN_CELLS": bins.BIN_CELLS, "MOST_BINS": bins.MOST_BINS}
    return defines | {name: value or 1 for name, _, value in (one.partition(" ") for one in switches)}


class Pass:
    """`reads` and `writes` name its textures. One that it edits is in both."""

    def __init__(self, name: str, switches: Names, reads: Names, writes: Names, compute: bool) -> None:
        context, defines, path = gpu().gl, _defines(switches), f"water/coupling/{name}.glsl"
        self._over_bins, self._over_box = "OVER_BINS" in switches, "OVER_BOX" in switches
        self._paged = "PAGED" in switches
        self._runner: moderngl.ComputeShader | moderngl.VertexArray
        program: moderngl.ComputeShader | moderngl.Program
        if compute:
            defines |= {"COMPUTE": 1, "GROUP_WIDTH": GROUP, "GROUP_HEIGHT": 1}
            program = self._runner = context.compute_shader(shaders.load(path, version=430, defines=defines))
        else:
            version = 400 if context.version_code >= 400 else 330
            if "GL_ARB_gpu_shader5" in context.extensions:
                defines["HAS_PRECISE"] = 1
            program = context.program(
                vertex_shader=shaders.load(
                    "water/coupling/rectangles.glsl", version=version, defines=defines
                ),
                fragment_shader=shaders.load(path, version=version, defines=defines),
            )
            self._runner = context.vertex_array(program, [])
        self._uniforms: dict[str, Any] = {key: program[key] for key in program}
        set_uniform(program, "StepUniforms", UNIFORM_BLOCK)
        set_uniform(program, "pages", gl_kernels.pages_unit())
        names = tuple(dict.fromkeys(reads + writes * compute))
        assert len(names) <= 8, "OpenGL promises only eight images, and many GPUs have no more"
        self._units = [
            (name, unit, name in reads, name in writes)
            for unit, name in enumerate(names)
            if name in self._uniforms
        ]
        for name, unit, _, _ in self._units:
            set_uniform(program, name, unit if compute else spare_unit(unit))

    def run(
        self,
        textures: Mapping[str, moderngl.Texture],
        targets: Sequence[moderngl.Texture],
        span: Span,
        values: Mapping[str, object],
        parts: int = 1,
    ) -> None:
        """A fragment shader draws on the `targets`. Call within `borrowed`."""
        self._set({"span": span, **values})
        if isinstance(self._runner, moderngl.VertexArray):
            for name, unit, _, _ in self._units:
                textures[name].use(spare_unit(unit))
            first, last = span[0] // LIST_WIDTH, (span[0] + span[1] * parts - 1) // LIST_WIDTH
            rectangle = span if self._over_box else (0, first, LIST_WIDTH, last + 1 - first)
            self._set({"rectangle": rectangle, "target_size": targets[0].size})
            count = span[1] if self._over_bins else 1
            if self._over_box and self._paged:
                count = (span[2] // TILE + 2) * (span[3] // TILE + 2)  # at most
            gl_kernels.draw(self._runner, targets, triangles=2 * count)
            return
        for name, unit, read, write in self._units:
            textures[name].bind_to_image(unit, read=read, write=write)
        count = span[2] * span[3] if self._over_box else span[1] * (bins.BIN_CELLS if self._over_bins else 1)
        groups = -(-count // GROUP)
        lines = -(-groups // gl_kernels.MAX_GROUPS)
        self._runner.run(-(-groups // lines), lines)
        gpu().gl.memory_barrier()

    def _set(self, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            if name in self._uniforms:
                self._uniforms[name].value = value


compiled = functools.cache(Pass)
