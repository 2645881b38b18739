"""The GPU side of a `HeightField2D`. Cells are drawn from far to near, so it needs no depth buffer."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from arcade import gl
from numpy.typing import NDArray
from pyglet import gl as raw

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.scalars import clamp
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Frame, Toolkit
from tidewright.systems.render.gl.height_material import private, surface_program
from tidewright.systems.render.gl.material import bind_parameters
from tidewright.systems.render.gl.uniforms import set_uniforms
from tidewright.systems.render.height_field import NEAREST, HeightField2D
from tidewright.systems.render.protocols import ANYWHERE, Bounds, Painter, RenderRegistry
from tidewright.systems.render.sprites import check_material

MAX_QUADS = 20_000
GRAIN_SIZE = 256
HEIGHTS_UNIT, GRAIN_UNIT, FIRST_IMAGE_UNIT = 0, FIRST_FREE_UNIT, FIRST_FREE_UNIT + 1
COLORS = ("shallow_color", "deep_color", "sand_color", "grass_color")


class HeightMesh(Painter[HeightField2D]):
    def __init__(self, kit: Toolkit) -> None:
        self._kit = kit
        self._sides = kit.context.geometry(mode=kit.context.TRIANGLE_STRIP)
        self._surface: tuple[object, gl.Geometry] | None = None
        self._uploaded: tuple[NDArray[np.float32], float | None, gl.Texture2D] | None = None
        self._lowest: tuple[object, float] = (None, 0.0)

    def coarse_bounds(self, node: HeightField2D) -> Bounds:
        return ANYWHERE  # a material may move the surface

    def paint(self, node: HeightField2D, frame: Frame) -> None:
        projection, fluid = node._projection(), node._fluid()
        if fluid is None:
            fields: Mapping[str, Any] = self._bind_heights(node)
        else:
            fields = frame.fluids.bind(fluid)
            if self._lowest[0] is not fluid.node:
                self._lowest = fluid.node, fluid.lowest_bed()
        (columns, rows), side = fields["water_cells"], fields["water_cell_size"]
        # A vertex at the middle of each cell, or of each few, and a ring of them along the edges.
        stride = math.ceil(math.sqrt(columns * rows / (MAX_QUADS * frame.quality)))
        counts, size = (max(columns // stride, 1), max(rows // stride, 1)), (columns * side, rows * side)
        spacing = size[0] / counts[0], size[1] / counts[1]
        focus, (right, up, towards) = projection.focus.tolist(), projection.axes.tolist()
        eye = [focus[axis] + towards[axis] / max(projection.nearness, 1e-6) for axis in (0, 1)]
        brightness = max(math.hypot(*node.sun_direction), 1e-9)
        uniforms = {
            **fields,
            **{name: Color.of(getattr(node, name))[:3] for name in COLORS},
            "to_clip": frame.to_clip(frame.pose),
            "TIME": frame.time,
            "MODULATE": frame.modulate,
            "grain": GRAIN_UNIT,
            "spacing": spacing,
            "columns": counts[0] + 2,
            "focus": focus,
            "axes": [number for column in zip(right, up, towards, strict=True) for number in column],
            "nearness": projection.nearness,
            "nearest": NEAREST,
            "height_scale": node.height_scale,
            "sun": [part / brightness for part in node.sun_direction],
            "grass_height": min(max(node.grass_height, -1e4), 1e4),
            "base": self._lowest[1] - min(size) / 16 if node.base is None else node.base,
        }
        _grain(self._kit).use(GRAIN_UNIT)
        program = self._surface_program(node, uniforms, foam=fluid is not None)
        context = self._kit.context
        nearest = [clamp(math.floor(eye[axis] / spacing[axis] + 0.5), 0, counts[axis]) for axis in (0, 1)]
        mesh = self._ordered((counts[0] + 2, counts[1] + 2, *nearest))
        if frame.modulate.a >= 1:  # blending costs software GL
            raw.glDisable(raw.GL_BLEND)
        mesh.render(program)
        raw.glEnable(raw.GL_BLEND)
        overlay = node.get_tree().world.resource(RenderRegistry).overlays.get(fluid.node) if fluid else None
        if overlay and (sheet := overlay(context)):
            self._paint_drape(sheet[0], mesh, uniforms)

        program = self._kit.program("render/height/side.vert.glsl", "render/height/side.frag.glsl")
        set_uniforms(program, uniforms)
        for axis, outward in ((0, -1), (0, 1), (1, -1), (1, 1)):
            if eye[axis] < 0 if outward < 0 else eye[axis] > size[axis]:
                set_uniforms(program, {"outward": (outward, 0) if axis == 0 else (0, outward)})
                self._sides.render(program, vertices=2 * (counts[1 - axis] + 2))

    def _surface_program(self, node: HeightField2D, uniforms: dict[str, Any], foam: bool) -> gl.Program:
        kit, material = self._kit, node.material
        if material is None:
            names = "render/height/surface.vert.glsl", "render/height/surface.frag.glsl"
            set_uniforms(program := kit.program(*names, FOAM=int(foam)), uniforms)
            return program
        check_material(node, material)
        program = surface_program(kit, kit.atlas.files.find(material.shader), frozenset(material.parameters))
        set_uniforms(program, {private(name): value for name, value in uniforms.items()})
        set_uniforms(program, bind_parameters(node, material, program, kit, FIRST_IMAGE_UNIT))
        return program

    def _paint_drape(self, texture: gl.Texture2D, mesh: gl.Geometry, uniforms: dict[str, Any]) -> None:
        program = self._kit.program("render/height/drape.vert.glsl", "render/field.frag.glsl")
        set_uniforms(program, {**uniforms, "colors": FIRST_IMAGE_UNIT})
        texture.use(FIRST_IMAGE_UNIT)
        mesh.render(program)

    def _ordered(self, key: tuple[int, ...]) -> gl.Geometry:
        """The grid's triangles, with the rows and columns that are furthest from the eye first.

        `key` has how many vertices there are across and up, and then the one that is beneath the eye.
        """
        if self._surface is None or self._surface[0] != key:
            across, up = (np.argsort(-np.abs(np.arange(key[axis] - 1) - key[2 + axis])) for axis in (0, 1))
            corners = (up[:, None] * key[0] + across)[..., None] + (0, 1, key[0], key[0], 1, key[0] + 1)
            context = self._kit.context
            indices = context.buffer(data=corners.astype(np.uint32).tobytes())
            numbers = context.buffer(data=np.arange(key[0] * key[1], dtype=np.float32).tobytes())
            content = [gl.BufferDescription(numbers, "1f", ["number"])]
            self._surface = key, context.geometry(content, index_buffer=indices, mode=context.TRIANGLES)
        return self._surface[1]

    def _bind_heights(self, node: HeightField2D) -> dict[str, Any]:
        """Lay an array out as a fluid's flow map, so that one shader serves both."""
        heights, last = node._heights(), self._uploaded
        rows, columns = heights.shape
        if last is None or last[1] != node.level or not np.array_equal(last[0], heights):
            if not np.isfinite(heights).all():
                raise InvalidValueError(f"The heights of {node!r} must all be finite.")
            flow = np.zeros((rows, columns, 4), np.float32)
            flow[..., 0] = 0.0 if node.level is None else np.maximum(node.level - heights, 0.0)
            flow[..., 3] = heights
            texture = self._kit.context.texture((columns, rows), dtype="f4", data=flow.tobytes())
            last = self._uploaded = heights.copy(), node.level, texture
            self._lowest = None, float(heights.min())
        last[2].use(HEIGHTS_UNIT)
        return {
            "water_flow_map": HEIGHTS_UNIT,
            "water_cells": (columns, rows),
            "water_cell_size": node.cell_size,
            "water_layout": (0.0, 0.0, 1 / columns, 1 / rows),
        }


@functools.cache
def _grain(kit: Toolkit) -> gl.Texture2D:
    """Tiling detail: the slope of ripples in red and green, foam's lace in blue, mottling in alpha."""
    random = np.random.default_rng(3)
    across, up = np.meshgrid(*[np.fft.fftfreq(GRAIN_SIZE, 1 / GRAIN_SIZE)] * 2)

    def noise(bumps: float, *filters: Any) -> list[NDArray[np.float64]]:
        spectrum = np.fft.fft2(random.standard_normal(up.shape))
        spectrum *= np.exp(-((np.hypot(across, up) / bumps - 1) ** 2) * 3)
        fields = [np.fft.ifft2(spectrum * one).real for one in filters or (1,)]
        return [field / field.std() for field in fields]

    slopes = noise(11, 1j * across, 1j * up)
    lace = np.abs(noise(12)[0]) * 0.36 + np.abs(noise(34)[0]) * 0.14
    mottling = 0.5 + noise(5)[0] * 0.1 + noise(18)[0] * 0.06 + noise(60)[0] * 0.04
    return kit.tiling_texture(0.5 + slopes[0] * 0.15, 0.5 + slopes[1] * 0.15, lace, mottling)
