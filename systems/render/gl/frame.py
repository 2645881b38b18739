"""What a `Painter` gets for painting one frame."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from arcade import ArcadeContext, gl
from pyglet import gl as raw

from tidewright import shaders
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import IDENTITY, Floats, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.gpu.context import gpu
from tidewright.systems.render.gl.atlas import Atlas
from tidewright.systems.render.gl.image_textures import ImageTextures
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.protocols import Bounds, FluidFields, fields_for, fields_of

FIRST_FLUID_UNIT, FIRST_FREE_UNIT = 1, 5
"""Texture units. A painter may use 0 and the free ones, but only `Fluids` may use those between."""
GLINT_UNIT = 14


class Toolkit:
    """The GL objects that outlive a frame."""

    def __init__(self, context: ArcadeContext) -> None:
        self.context = context
        self.atlas, self.images = Atlas(context), ImageTextures(context)
        # llvmpipe sees a rectangle in two separate triangles, but not in a strip.
        corners = np.array([-1, -1, 1, -1, -1, 1, -1, 1, 1, -1, 1, 1], np.float32)
        self.corners = gl.BufferDescription(context.buffer(data=corners.tobytes()), "2f", ["corner"])
        self.quad = context.geometry([self.corners], mode=context.TRIANGLES)
        self.programs: dict[Any, gl.Program] = {}
        """The key of an author's shader starts with its path, by which a reload finds it."""
        self._software = gpu().software
        self.queued: bool | None = None
        """Whether pictures or other things wait to be filled. None if nothing does."""
        self.see_through = False
        """Whether the target's alpha counts, as it will be laid over what was drawn before."""

    def group(self, pictures: bool) -> None:
        """Say what is drawn next. llvmpipe takes its quick path only if nothing but pictures is queued."""
        if self._software and self.queued is (not pictures):
            raw.glFlush()
        self.queued = pictures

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


def matrix(pose: Pose) -> tuple[float, ...]:
    """A pose as a column-major mat3."""
    (x, y), rotation, (wide, tall) = pose
    cos, sin = math.cos(rotation), math.sin(rotation)
    return cos * wide, sin * wide, 0.0, -sin * tall, cos * tall, 0.0, x, y, 1.0


_UNCHANGED = matrix(IDENTITY)


class Fluids:
    """Finds and binds fluids for one frame, in which many painters ask for the same."""

    def __init__(self) -> None:
        self._known: dict[Node, FluidFields] = {}
        self._bound: Node | None = None
        self._uniforms: dict[str, Any] = {}
        self.has_sky = False

    def find(self, node: Node2D, path: str = "") -> FluidFields | None:
        return fields_for(node, path, self.of)

    def bind(self, fluid: FluidFields) -> Mapping[str, Any]:
        """Returns the uniforms of `FIELDS_GLSL`."""
        if fluid.node is not self._bound:
            self._bound, self._uniforms = fluid.node, fluid.bind(FIRST_FLUID_UNIT)
        return self._uniforms

    def forget_binding(self) -> None:
        """Code that knows nothing of the units has drawn."""
        self._bound = None

    def of(self, node: Node) -> FluidFields:
        return self._known.get(node) or self._known.setdefault(node, fields_of(node))


class Frame(NamedTuple):
    kit: Toolkit
    fluids: Fluids
    size: Vector2
    """In pixels."""
    time: float
    """Simulated seconds, so that whatever moves with it obeys pause and replay speed."""
    quality: float
    layer_to_pixels: Pose
    pose: Pose
    """The node's, in its layer."""
    modulate: Color
    blend: float
    """How far it is from the tick before to the latest."""
    placed: Any
    """A `Placed` for each row of the world's tables: where this frame draws that entity."""
    bearings: gl.Texture2D | None = None
    """Where the light comes from, in a scene with lights."""
    resolution: float = 1.0
    """How many pixels are shaded along each of the frame's."""

    def to_clip(self, pose: Pose) -> tuple[float, ...]:
        """The matrix from the units of a pose in the node's layer."""
        (left, bottom), turn, (zoom, _) = self.layer_to_pixels
        (x, y), rotation, (wide, tall) = pose
        cos, sin = math.cos(turn) * zoom, math.sin(turn) * zoom
        x, y = left + x * cos - y * sin, bottom + x * sin + y * cos
        cos, sin = math.cos(turn + rotation) * zoom, math.sin(turn + rotation) * zoom
        across, up = 2 / self.size.x, -2 / self.size.y
        first, second = (cos * wide * across, sin * wide * up), (-sin * tall * across, cos * tall * up)
        return *first, 0.0, *second, 0.0, x * across - 1, y * up + 1, 1.0

    def seen(self) -> Bounds:
        """Encloses all that the screen shows, in the node's own units."""
        a, b, _, c, d, _, x, y, _ = self.to_clip(self.pose)
        if not (area := a * d - b * c):
            return 0.0, 0.0, 0.0, 0.0
        middle_x, middle_y = (c * y - d * x) / area, (b * x - a * y) / area
        half_x, half_y = (abs(c) + abs(d)) / abs(area), (abs(a) + abs(b)) / abs(area)
        return middle_x - half_x, middle_y - half_y, middle_x + half_x, middle_y + half_y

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

    def glints(self) -> dict[str, Any]:
        """The uniforms of render/light/glint.glsl. With no lights there are none: leave it out."""
        if self.bearings is None:
            return {}
        self.bearings.use(GLINT_UNIT)
        a, b, _, c, d, *_ = self.to_clip(self.pose)
        across, up = (Vector2(*axis) * self.size for axis in ((a, b), (c, d)))
        per_pixel = 1 / (self.size.x * self.resolution), 1 / (self.size.y * self.resolution)
        return {
            "bearings": GLINT_UNIT,
            "per_pixel": per_pixel,
            "axes": (*across.normalized(), *up.normalized()),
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
        self.fill(program, (-1, -1, 1, 1), {"to_clip": _UNCHANGED, **uniforms})

    def fill_sky(self) -> None:
        """Once a frame, so that one fluid's does not hide another's backdrop."""
        if not self.fluids.has_sky:
            self.fluids.has_sky = True
            self.fill_target(self.kit.program("render/panel.vert.glsl", "water/draw/sky.frag.glsl"), {})

    @contextlib.contextmanager
    def offscreen(self, target: gl.Framebuffer) -> Iterator[None]:
        """Draw into `target` without blending."""
        raw.glDisable(raw.GL_BLEND)
        try:
            with target.activate():
                yield
        finally:
            raw.glEnable(raw.GL_BLEND)
