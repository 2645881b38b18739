"""Paints a polygon or a line that has a texture. An image in the atlas could not repeat."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
from arcade import ArcadeContext, gl

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.protocols import Painter
from tidewright.systems.render.shapes import (
    Corners,
    Line2D,
    Polygon2D,
    corners_of,
    counter_clockwise,
    form_of,
    mitres_of,
    pixel_size,
    spine_of,
)
from tidewright.systems.render.sprites import is_nearest
from tidewright.systems.render.triangulate import clip_ears
from tidewright.systems.storage.images import open_image

COLUMNS = 8
"""Of a vertex: x, y, u, v and a colour."""
_FADE = (1, 1, 1, 1, 1, 1, 1, 0)


class TexturedPainter(Painter[Polygon2D | Line2D]):
    def __init__(self, kit: Toolkit) -> None:
        self._vertices = kit.context.buffer(reserve=4 * COLUMNS, usage="dynamic")
        layout = gl.BufferDescription(self._vertices, "2f 2f 4f", ["place", "uv", "color"])
        self._geometry = kit.context.geometry([layout], mode=kit.context.TRIANGLES)
        self._made_from: object = None
        self._count = 0

    def paint(self, node: Polygon2D | Line2D, frame: Frame) -> None:
        if not (node._needs_painter() and frame.pixels_per_unit > 0):
            return
        kit, pixel = frame.kit, pixel_size(frame.pixels_per_unit)
        image = kit.images.get(_image, kit.atlas.files.find(node.texture), kit.atlas.edition)
        if isinstance(node, Line2D):
            if node.texture_mode not in ("tile", "stretch"):
                raise InvalidValueError(f'texture_mode is "tile" or "stretch", not {node.texture_mode!r}.')
            self._load(_line, form_of(node), pixel, node.texture_mode == "stretch")
            repeats = image.height / image.width if node.texture_mode == "tile" else 1.0
            to_texture: tuple[float, ...] = repeats, 0, 0, 0, 1, 0, 0, 0, 1
        else:
            corners, uv = corners_of(node, node.polygon), corners_of(node, node.uv)
            if uv and len(uv) != len(corners):
                raise InvalidValueError(
                    f"{node!r} has {len(corners)} corners, but {len(uv)} points in its uv."
                )
            on_screen = any(isinstance(one, CanvasLayer) for one in ancestors(node))
            self._load(
                _polygon, corners, uv, 1 if on_screen else PIXELS_PER_METRE, Color.of(node.color), pixel
            )
            to_texture = _from_pixels(node, image)
        if self._count:
            sharp = is_nearest(node.texture_filter)
            image.filter = (gl.NEAREST, gl.NEAREST) if sharp else (gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR)
            # A line's two sides must not blend with each other.
            image.wrap_y = gl.CLAMP_TO_EDGE if isinstance(node, Line2D) else gl.REPEAT
            image.use(0)
            program = kit.program("render/textured.vert.glsl", "render/textured.frag.glsl")
            set_uniforms(program, {**frame.uniforms(), "to_texture": to_texture})
            self._geometry.render(program, vertices=self._count)

    def warm_up(self, node: Polygon2D | Line2D, frame: Frame) -> None:
        self.paint(node, frame)

    def _load(self, make: Any, *given: object) -> None:
        if given != self._made_from:
            vertices = make(*given).astype(np.float32)
            self._made_from, self._count = given, len(vertices)
            if self._count:
                self._vertices.orphan(vertices.nbytes)
                self._vertices.write(vertices.tobytes())


def _image(context: ArcadeContext, path: Path) -> gl.Texture2D:
    """Premultiplied, with its top row first."""
    image = open_image(path).convert("RGBa")
    texture = context.texture(image.size, data=image.tobytes())
    texture.build_mipmaps()
    return texture


def _from_pixels(node: Polygon2D, image: gl.Texture2D) -> tuple[float, ...]:
    """A column-major mat3."""
    cos, sin, (x, y) = math.cos(node.texture_rotation), math.sin(node.texture_rotation), node.texture_offset
    across, down = node.texture_scale[0] / image.width, node.texture_scale[1] / image.height
    return cos * across, sin * down, 0, -sin * across, cos * down, 0, x * across, y * down, 1


def _polygon(corners: Corners, uv: Corners, pixels_per_unit: int, color: Color, pixel: float) -> Floats:
    places = np.array(corners).reshape(-1, 2)
    pixels = uv or places * (pixels_per_unit, -pixels_per_unit)
    ring = counter_clockwise(np.hstack((places, pixels, np.tile(color, (len(places), 1)))), COLUMNS)
    if not len(ring):
        return ring
    fringe = ring * _FADE
    fringe[:, :2] -= mitres_of(ring[:, :2], closed=True) * pixel
    both = np.stack((ring, fringe), axis=1)
    return np.concatenate((ring[clip_ears(ring[:, :2]).ravel()], _strips(np.concatenate((both, both[:1])))))


def _line(form: tuple[Corners, bool, Any, tuple[Color, Color]], pixel: float, stretched: bool) -> Floats:
    """Along it, u counts its whole length, or else its widths."""
    if (spine := spine_of(*form, pixel)) is None:
        return np.zeros((0, COLUMNS))
    path, inner, outer, colors = spine
    u = np.concatenate(([0.0], np.hypot(*np.diff(path, axis=0).T).cumsum()))
    u /= u[-1] if stretched else max(*form[2], 1e-9)
    top = 0.5 - np.hypot(*inner.T) / np.maximum(np.hypot(*(inner + outer).T), 1e-12)
    sides = (outer, top * 0), (inner, top), (-inner, 1 - top), (-outer, top * 0 + 1)
    grid = np.stack([np.column_stack((path + step, u, v, colors)) for step, v in sides], axis=1)
    grid[:, ::3] *= _FADE
    return _strips(grid)


def _strips(grid: Floats) -> Floats:
    """Two triangles for each cell of a grid of vertices."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    return np.stack((a, b, c, c, b, d), axis=2).reshape(-1, COLUMNS)
