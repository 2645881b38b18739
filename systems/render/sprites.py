"""Images in the world."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from tidewright.ecs.component import DenseComponent, column
from tidewright.ecs.node import Forwarded
from tidewright.ecs.node2d import Node2D
from tidewright.ecs.registry import saved
from tidewright.ecs.vector import Vector2

PIXELS_PER_METRE = 64


class Sprite(DenseComponent):
    """Draws an image at an entity's `Transform`. All sprites are drawn in bulk, with or without nodes."""

    texture = column("")
    size = column(Vector2())
    offset = column(Vector2())
    additive = column(False)


@saved()
@dataclass
class ShaderMaterial:
    """An author's own GLSL for a sprite: a file that defines `vec4 fragment()`, and its uniforms."""

    shader: str
    parameters: dict[str, Any] = field(default_factory=dict)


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
    _material: ShaderMaterial | None = None

    @property
    def material(self) -> ShaderMaterial | None:
        return self._material

    @material.setter
    def material(self, material: ShaderMaterial | None) -> None:
        self._material = material
        if self._tree is not None:
            self._tree._layout_revision += 1
