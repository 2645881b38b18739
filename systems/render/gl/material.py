"""Paints a sprite with its author's shader."""

from __future__ import annotations

import functools
import operator
import re
import weakref
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from arcade import ArcadeContext, gl
from pyglet import gl as raw

from tidewright import shaders
from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import authored
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.gl.atlas import check_pixels
from tidewright.systems.render.gl.bitmaps import Size
from tidewright.systems.render.gl.frame import FIRST_FREE_UNIT, Frame, Toolkit
from tidewright.systems.render.gl.sprite_items import lone_sprite
from tidewright.systems.render.gl.surface import Surface
from tidewright.systems.render.protocols import ANYWHERE, FIELDS_GLSL, Bounds, Painter
from tidewright.systems.render.sprites import ShaderMaterial, Sprite, Sprite2D
from tidewright.systems.storage.images import open_image

FRAGMENT = re.compile(r"\bvec4\s+fragment\s*\(")
WARM_UP_SHRINK = 64
"""A material is warmed up this many times smaller, as only its compiling matters."""


class Interface(NamedTuple):
    uniforms: dict[str, authored.Uniform]
    reads_fluid: bool
    reads_screen: bool = False


interfaces: weakref.WeakKeyDictionary[gl.Program, Interface] = weakref.WeakKeyDictionary()


class MaterialPainter(Painter[Sprite2D]):
    def __init__(self, kit: Toolkit) -> None:
        self._kit = kit

    def paint(self, sprite: Sprite2D, frame: Frame) -> None:
        material, atlas = sprite.material, frame.kit.atlas
        assert material is not None
        program, uniforms = _bind(sprite, material, frame)
        own = sprite.get_component(Sprite)
        if own.texture:
            on_screen = any(isinstance(node, CanvasLayer) for node in ancestors(sprite))
            size, source = lone_sprite(atlas, own, frame.pixels_per_unit, on_screen, may_be_large=False)
            uniforms["region"] = source[1:]
        else:
            size = own.size or Vector2(1.0, 1.0)
        (x, y), half_x, half_y = own.offset, size.x * (0.5 - own.flip_h), size.y * (0.5 - own.flip_v)
        uniforms["light_only_"] = float(own.additive)
        if sharp := own.nearest:
            atlas.texture.filter = gl.NEAREST, gl.NEAREST
        atlas.texture.use(0)
        try:
            frame.fill(program, (x - half_x, y - half_y, x + half_x, y + half_y), uniforms)
        finally:
            if sharp:
                atlas.texture.filter = gl.LINEAR, gl.LINEAR

    def warm_up(self, sprite: Sprite2D, frame: Frame) -> None:
        self.paint(sprite, frame._replace(size=frame.size * WARM_UP_SHRINK))

    def coarse_bounds(self, sprite: Sprite2D) -> Bounds | None:
        assert sprite.material is not None
        interface = interfaces[_program(self._kit, sprite.material)]
        if interface.reads_screen or not interface.reads_fluid:
            return None
        half = sprite.size / 2
        return (*(sprite.offset - half), *(sprite.offset + half)) if half.x else ANYWHERE


class RectPainter(Painter[Any]):
    """Of a `ShadedRect`."""

    def paint(self, rect: Any, frame: Frame) -> None:
        program, uniforms = _bind(rect, rect.material, frame)
        tint = tuple(map(operator.mul, frame.modulate, Color.of(rect.color)))
        frame.fill(program, (0, 0, *rect.size), {**uniforms, "MODULATE": tint, "light_only_": 0.0})

    def warm_up(self, rect: Any, frame: Frame) -> None:
        self.paint(rect, frame._replace(size=frame.size * WARM_UP_SHRINK))


def _bind(node: Node2D, material: ShaderMaterial, frame: Frame) -> tuple[gl.Program, dict[str, Any]]:
    """A material's program, and the uniforms for its parameters and for what it includes."""
    program, uniforms = _program(frame.kit, material), {}
    if reads_screen := interfaces[program].reads_screen:
        screen = _copy_of_screen(frame.kit)
        screen.texture.use(FIRST_FREE_UNIT)
        uniforms = {"screen_": FIRST_FREE_UNIT, "SCREEN_PIXEL_SIZE": (1 / screen.size[0], 1 / screen.size[1])}
    uniforms |= bind_parameters(node, material, program, frame.kit, FIRST_FREE_UNIT + reads_screen)
    if interfaces[program].reads_fluid:
        if (fluid := frame.fluids.find(node, material.water)) is None:
            raise InvalidValueError(f"{node!r}: {material.shader} reads water, but there is no Water2D.")
        uniforms |= {"water_origin": fluid.origin, **frame.fluids.bind(fluid)}
    return program, uniforms


def _copy_of_screen(kit: Toolkit) -> Surface:
    """What has been drawn so far, since a shader cannot read its own target."""
    target: Any = kit.context.active_framebuffer
    width, height = target.viewport[2:]
    copy = _spare_surface(kit, (width, height))
    copy.texture.swizzle = "RGBA" if kit.see_through else "RGB1"
    with copy.framebuffer.activate():
        raw.glBindFramebuffer(raw.GL_READ_FRAMEBUFFER, target.glo)
        raw.glBlitFramebuffer(
            0, 0, width, height, 0, 0, width, height, raw.GL_COLOR_BUFFER_BIT, raw.GL_NEAREST
        )
    return copy


@functools.lru_cache(maxsize=1)
def _spare_surface(kit: Toolkit, size: Size) -> Surface:
    return Surface(kit.context, size)


def bind_parameters(
    node: Node, material: ShaderMaterial, program: gl.Program, kit: Toolkit, first_unit: int
) -> dict[str, Any]:
    interface = interfaces[program]
    values: dict[str, Any] = {}
    images: list[gl.Texture2D] = []
    for name, value in material.parameters.items():
        if name not in interface.uniforms:
            hint = suggestion(name, interface.uniforms)
            raise InvalidValueError(f"{node!r}: {material.shader} has no uniform {name!r}.{hint}")
        uniform = interface.uniforms[name]
        if uniform == ("sampler2D", None):
            values[name] = first_unit + len(images)
            images.append(_texture(kit, value) or _upload(kit, value, _where(node, material, name)))
        elif authored.is_ready(value, uniform):
            values[name] = value
        else:
            values[name] = authored.converted(value, uniform, _where(node, material, name))
    for unit, image in enumerate(images, first_unit):
        image.use(unit)
    return values


_uploaded: dict[int, gl.Texture2D] = {}


def _where(node: Node, material: ShaderMaterial, name: str) -> str:
    return f"{node.get_path()}: {name!r} of {material.shader}"


def _texture(kit: Toolkit, value: object) -> gl.Texture2D | None:
    if isinstance(value, str):
        return kit.images.get(_image, kit.atlas.files.find(value), kit.atlas.edition)
    return _uploaded.get(id(value))


def _upload(kit: Toolkit, value: object, where: str) -> gl.Texture2D:
    """An array is uploaded once, and kept for as long as it lives."""
    if not isinstance(value, np.ndarray):
        raise InvalidValueError(
            f"{where} is a sampler2D, so it takes an image's name or an array, not {value!r}."
        )
    check_pixels(value, where)
    _uploaded[id(value)] = kit.context.texture(value.shape[1::-1], data=value[::-1].tobytes())
    weakref.finalize(value, _uploaded.pop, id(value))
    return _uploaded[id(value)]


def _image(context: ArcadeContext, path: Path) -> gl.Texture2D:
    image = open_image(path)
    return context.texture(image.size, data=np.asarray(image)[::-1].tobytes())


def own_source(path: Path) -> str:
    try:
        own = shaders.load(path).split("\n", 1)[1]
    except (OSError, UnicodeError) as error:
        raise InvalidValueError(f"{path} cannot be read: {error}") from None
    if not FRAGMENT.search(authored.without_comments(own)):
        raise InvalidValueError(f"{path} must define `vec4 fragment()`, which returns the pixel's colour.")
    return own


def link(kit: Toolkit, vertex: str, fragment: str, path: Path, lines_before: int) -> gl.Program:
    """A mistake is reported at its line in the author's file."""
    try:
        return kit.context.program(vertex_shader=vertex, fragment_shader=fragment)
    except gl.ShaderException as error:
        raise InvalidValueError(authored.explain(str(error), path, lines_before)) from None


def _program(kit: Toolkit, material: ShaderMaterial) -> gl.Program:
    path, given = kit.atlas.files.find(material.shader), frozenset(material.parameters)
    # Only sprites that set the same parameters share a program, so none inherits another's values.
    if (key := (path, given)) not in kit.programs:
        surround, own = shaders.load("render/material.frag.glsl"), own_source(path)
        vertex = shaders.load("render/panel.vert.glsl")
        program = link(kit, vertex, surround + own, path, surround.count("\n"))
        uniforms = authored.declared_uniforms(own)
        if wet := "water_flow_map" in uniforms:
            for name in authored.declared_uniforms(shaders.load(FIELDS_GLSL)):
                uniforms.pop(name, None)
        if reads_screen := "screen_" in uniforms:
            del uniforms["screen_"], uniforms["SCREEN_PIXEL_SIZE"]
        interfaces[program] = Interface(uniforms, wet, reads_screen)
        kit.programs[key] = program
    return kit.programs[key]
