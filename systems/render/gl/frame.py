"""What a `Painter` gets for painting one frame."""

from __future__ import annotations

import contextlib
import math
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from arcade import ArcadeContext, gl
from pyglet import gl as raw

from tidewright import shaders
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Floats, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.gpu.context import gpu
from tidewright.systems.render.gl.atlas import Atlas


class Toolkit:
    """The GL objects that outlive a frame."""

    def __init__(self, context: ArcadeContext) -> None:
        self.context = context
        self.atlas = Atlas(context)
        # llvmpipe sees a rectangle in two separate triangles, but not in a strip.
        corners = np.array([-1, -1, 1, -1, -1, 1, -1, 1, 1, -1, 1, 1], np.float32)
        self.corners = gl.BufferDescription(context.buffer(data=corners.tobytes()), "2f", ["corner"])
        self.quad = context.geometry([self.corners], mode=context.TRIANGLES)
        self.programs: dict[Any, gl.Program] = {}
        """The key of an author's shader starts with its path, by which a reload finds it."""
        self._software, self._pictures = gpu().software, True

    def group(self, pictures: bool) -> None:
        """Say what is drawn next. llvmpipe takes its quick path only if nothing but pictures is queued."""
        if self._software and pictures != self._pictures:
            self._pictures = pictures
            raw.glFlush()

    def program(self, vertex: str, fragment: str | None, **defines: object) -> gl.Program:
        key = vertex, fragment, *defines.items()
        if key not in self.programs:
            self.programs[key] = self.context.program(
                vertex_shader=shaders.load(vertex, defines=defines),
                fragment_shader=shaders.load(fragment, defines=defines) if fragment else None,
            )
        return self.programs[key]

    def tiling_texture(self, *channels: Floats) -> gl.Texture2D:
        """From red, green, blue and alpha, each (rows, columns) from 0 to 1."""
        pixels = (np.clip(np.stack(channels, axis=-1), 0, 1) * 255).astype(np.uint8)
        return self.context.texture(pixels.shape[1::-1], data=pixels.tobytes())


_held: weakref.WeakKeyDictionary[gl.Program, dict[str, Any]] = weakref.WeakKeyDictionary()
_UNUSED = object()
_MUTABLE = frozenset((list, np.ndarray))


def set_uniforms(program: gl.Program, values: Mapping[str, Any]) -> None:
    """Arcade is slow to set one, so those that have not changed are skipped. Set them in no other way."""
    held = _held.setdefault(program, {})
    for name, value in values.items():
        if type(value) in _MUTABLE:
            value = tuple(value)
        if (old := held.get(name)) is not _UNUSED and old != value:
            try:
                program[name] = held[name] = value
            except KeyError:  # the compiler drops uniforms that a shader does not use
                held[name] = _UNUSED


def matrix(pose: Pose, viewport: Vector2 | None = None) -> tuple[float, ...]:
    """A pose as a column-major mat3; with a `viewport`, carried on from its pixels into clip space."""
    cos, sin = math.cos(pose.rotation), math.sin(pose.rotation)
    squeeze = Vector2(2 / viewport.x, -2 / viewport.y) if viewport else Vector2(1, 1)
    shift = (1, -1) if viewport else (0, 0)
    across, up = Vector2(cos, sin) * pose.scale.x * squeeze, Vector2(-sin, cos) * pose.scale.y * squeeze
    return (*across, 0.0, *up, 0.0, *(pose.position * squeeze - shift), 1.0)


@dataclass(frozen=True)
class Frame:
    kit: Toolkit
    size: Vector2
    """In pixels."""
    time: float
    """Simulated seconds, so that whatever moves with it obeys pause and replay speed."""
    quality: float
    layer_to_pixels: Pose
    pose: Pose
    """The node's, in its layer."""
    modulate: Color
    resolution: float = 1.0
    """How many pixels are shaded along each of the frame's."""

    def to_clip(self, pose: Pose) -> tuple[float, ...]:
        return matrix(self.layer_to_pixels.compose(pose), self.size)

    @property
    def pixels_per_unit(self) -> float:
        return abs(self.layer_to_pixels.scale.x * self.pose.scale.x)

    def uniforms(self) -> dict[str, Any]:
        """What any node's shader may use."""
        return {
            "to_clip": self.to_clip(self.pose),
            "TO_WORLD": matrix(self.pose),
            "TIME": self.time,
            "MODULATE": self.modulate,
            "PIXEL": 1 / max(self.pixels_per_unit * self.resolution, 1e-9),
        }

    def fill(self, program: gl.Program, area: tuple[float, ...], uniforms: Mapping[str, Any]) -> None:
        """Run a program made with render/panel.vert.glsl over (left, bottom, right, top) of the node."""
        set_uniforms(program, {**self.uniforms(), "area": area, **uniforms})
        self.kit.quad.render(program)

    def fill_with(self, texture: gl.Texture2D, area: tuple[float, ...]) -> None:
        texture.use(0)
        self.fill(self.kit.program("render/panel.vert.glsl", "render/field.frag.glsl"), area, {})

    def fill_target(self, program: gl.Program, uniforms: Mapping[str, Any]) -> None:
        """Like `fill`, over all that is being drawn into."""
        self.fill(program, (-1, -1, 1, 1), {"to_clip": matrix(Pose()), **uniforms})

    @contextlib.contextmanager
    def offscreen(self, target: gl.Framebuffer) -> Iterator[None]:
        """Draw into `target` without blending."""
        raw.glDisable(raw.GL_BLEND)
        try:
            with target.activate():
                yield
        finally:
            raw.glEnable(raw.GL_BLEND)
