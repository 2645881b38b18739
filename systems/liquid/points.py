"""A tank's particles as points for a vertex shader, whose inputs are named as the fields of `Particle`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from arcade import ArcadeContext
from pyglet import gl as raw

from tidewright.systems.gpu.devices import GlDevice
from tidewright.systems.liquid.solver.records import Particle
from tidewright.systems.liquid.solver.tank import Tank
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import ANYWHERE, Bounds


class Points:
    def __init__(self, context: ArcadeContext) -> None:
        self._copy: Any = context.buffer(reserve=Particle.dtype.itemsize, usage="stream")
        self._buffer = self._count = 0

    def load(self, tank: Tank) -> tuple[Bounds, bool]:
        """Never waits for the GPU. Returns where they may be, in metres, and whether any may be dyed."""
        self._count = tank.count
        if isinstance(tank.device, GlDevice):
            self._buffer = tank.device.buffers["particles"].glo
            return ANYWHERE, True
        particles = tank.device.peek("particles")[: max(tank.count, 1)]
        self._copy.orphan(particles.nbytes)
        self._copy.write(particles.view(np.uint8).data)
        self._buffer = self._copy.glo.value
        axes = [(particles[axis], particles[f"from_{axis}"]) for axis in "xy"]
        box = [min(one.min() for one in axis) for axis in axes] + [
            max(one.max() for one in axis) for axis in axes
        ]
        return tuple(tank.to_metres(box).tolist()), bool(particles["dye"].any())

    def draw(self, program: Any, uniforms: Mapping[str, Any]) -> None:
        """Arcade cannot describe a buffer that it did not make, so the inputs are pointed at it here."""
        set_uniforms(program, uniforms)
        program.use()
        array, stride = raw.GLuint(), Particle.dtype.itemsize
        raw.glGenVertexArrays(1, array)
        raw.glBindVertexArray(array)
        raw.glBindBuffer(raw.GL_ARRAY_BUFFER, self._buffer)
        for name, (kind, offset, *_) in (Particle.dtype.fields or {}).items():
            if (place := raw.glGetAttribLocation(program.glo, name.encode())) < 0:
                continue
            raw.glEnableVertexAttribArray(place)
            if kind.kind == "f":
                raw.glVertexAttribPointer(place, 1, raw.GL_FLOAT, False, stride, offset)
            else:
                raw.glVertexAttribIPointer(place, 1, raw.GL_INT, stride, offset)
        raw.glEnable(raw.GL_PROGRAM_POINT_SIZE)
        raw.glDrawArrays(raw.GL_POINTS, 0, self._count)
        raw.glDeleteVertexArrays(1, array)
