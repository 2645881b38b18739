"""Paints a sprite with its author's shader."""

from __future__ import annotations

from pathlib import Path

from arcade import gl

from tidewright import shaders
from tidewright.ecs.color import Color
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.vector import Vector2
from tidewright.systems.render.gl.frame import Frame, Toolkit
from tidewright.systems.render.sprites import PIXELS_PER_METRE, Sprite2D


def paint_material(sprite: Sprite2D, frame: Frame) -> None:
    material, atlas = sprite.material, frame.kit.atlas
    assert material is not None
    size = sprite.size or Vector2(1.0, 1.0)
    uniforms = {
        name: Color.of(value) if isinstance(value, str) else value
        for name, value in material.parameters.items()
    }
    if sprite.texture:
        size = sprite.size or Vector2(*atlas.size_of(sprite.texture)) / PIXELS_PER_METRE
        uniforms["region"] = atlas.image(sprite.texture, abs(size.x) * frame.pixels_per_unit)
        atlas.texture.use(0)
    area = (*(sprite.offset - size / 2), *(sprite.offset + size / 2))
    frame.fill(_program(frame.kit, atlas.files.find(material.shader)), area, uniforms)


def _program(kit: Toolkit, path: Path) -> gl.Program:
    if path not in kit.programs:
        try:
            own = shaders.load(path).split("\n", 1)[1]
            kit.programs[path] = kit.context.program(
                vertex_shader=shaders.load("render/panel.vert.glsl"),
                fragment_shader=f"{shaders.load('render/material.frag.glsl')}#line 1\n{own}",
            )
        except (gl.ShaderException, OSError, UnicodeError) as error:
            raise InvalidValueError(
                f"{path} does not compile: {str(error).split('----')[0].strip()}"
            ) from None
    return kit.programs[path]
