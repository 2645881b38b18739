"""Images in the world."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from tidewright.ecs.scene.internal import is_simulated
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.component import Column, DenseComponent, column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.protocols import SometimesPainted

TextureFilter = Literal["linear", "nearest"]
Rect = tuple[float, float, float, float]


class Sprite(DenseComponent):
    """Draws an image at an entity's `Transform`. All sprites are drawn in bulk, with or without nodes."""

    texture = column("")
    size = column(Vector2(), unit="m")
    offset = column(Vector2(), unit="m")
    additive = column(False)
    flip_h = column(False)
    flip_v = column(False)
    nearest = column(False)
    hframes = column(1)
    vframes = column(1)
    frame = column(0)
    region_rect: Column[Rect, Rect] = column((0.0, 0.0, 0.0, 0.0), unit="px")


@saved()
@dataclass
class ShaderMaterial:
    """An author's own GLSL for a sprite: a file that defines `vec4 fragment()`, and its uniforms.

    A shader that includes "water/fields.glsl" reads the `Water2D` at the path `water`, from the sprite.
    By default that is the one beneath the sprite, or else the first.
    """

    shader: str
    parameters: dict[str, Any] = field(default_factory=dict)
    water: str = ""
    _transient: ClassVar[frozenset[str]] = frozenset({"_simulated"})
    _simulated = False

    def set_shader_parameter(self, name: str, value: Any) -> None:
        if guard.reason and self._simulated:
            guard.refuse(f"The parameter {name!r} of {self.shader}")
        self.parameters[name] = value

    def get_shader_parameter(self, name: str) -> Any:
        return self.parameters.get(name)


def check_material(node: Node2D, material: object) -> None:
    if not isinstance(material, ShaderMaterial | None):
        raise InvalidValueError(f"The material of {node!r} must be a tw.ShaderMaterial, not {material!r}.")


def is_nearest(texture_filter: str) -> bool:
    if texture_filter not in ("linear", "nearest"):
        raise InvalidValueError(f'texture_filter is "linear" or "nearest", not {texture_filter!r}.')
    return texture_filter == "nearest"


class ShadedRect(SometimesPainted):
    """What drawing knows of a `ColorRect`, which also has a `size`."""

    _painted_for = "material"
    color: ColorLike = Color()
    material: ShaderMaterial | None = None
    """It shades the rectangle, and `color` tints what it returns."""

    def _needs_painter(self) -> bool:
        return self.material is not None


class Sprite2D(Node2D):
    """An image, centred on the node."""

    _requires = (Sprite,)

    texture = Forwarded(Sprite.texture)
    """A file name, relative to the game's folder or to the engine's art."""
    size = Forwarded(Sprite.size)
    """In metres. (0, 0) means the image's own size at 64 pixels a metre."""
    offset = Forwarded(Sprite.offset)
    additive = Forwarded(Sprite.additive)
    """Whether it adds light instead of covering what is behind."""
    flip_h = Forwarded(Sprite.flip_h)
    flip_v = Forwarded(Sprite.flip_v)
    hframes = Forwarded(Sprite.hframes)
    """The columns of a sprite sheet."""
    vframes = Forwarded(Sprite.vframes)
    frame = Forwarded(Sprite.frame)
    """The cell of the sheet that is shown, counted along the rows from the top left."""
    region_rect = Forwarded(Sprite.region_rect)
    """The part of the image to use: x, y, width and height in pixels from its top left. Zeros mean all."""
    _material: ShaderMaterial | None = None

    @property
    def texture_filter(self) -> TextureFilter:
        """Use "nearest" to keep pixel art sharp."""
        return "nearest" if self.get_component(Sprite).nearest else "linear"

    @texture_filter.setter
    def texture_filter(self, texture_filter: TextureFilter) -> None:
        self.get_component(Sprite).nearest = is_nearest(texture_filter)

    @property
    def material(self) -> ShaderMaterial | None:
        return self._material

    @material.setter
    def material(self, material: ShaderMaterial | None) -> None:
        check_material(self, material)
        self._material = material
        if self._tree is not None:
            self._tree.index.revision += 1
            self._claim_material()

    def _attached(self) -> None:
        super()._attached()
        self._claim_material()

    def _claim_material(self) -> None:
        if self._material is not None and is_simulated(self):
            self._material._simulated = True
