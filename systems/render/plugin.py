"""The settings of drawing, none of which reaches the simulation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.arcade_node import Arcade2D
from tidewright.systems.render.camera import DEFAULT_VIEW, SCREEN
from tidewright.systems.render.height_field import HeightField2D
from tidewright.systems.render.particles import GPUParticles2D
from tidewright.systems.render.placement import Layout
from tidewright.systems.render.protocols import Painter, RenderRegistry
from tidewright.systems.render.shapes import Textured
from tidewright.systems.render.sprites import ShadedRect
from tidewright.systems.storage.files import Files


@dataclass
class Display:
    background: Color = Color(0.078, 0.137, 0.235)
    sky_givers: set[Node2D] = field(default_factory=set)
    """The nodes that have made the background their sky, so that no fluid draws its own over it."""
    view: Pose = DEFAULT_VIEW
    """Where the screen lay in the world in the latest frame."""
    pointer: Vector2 | None = None
    """The mouse, in screen units."""
    layout: Layout | None = None
    wants_warm_up: bool = False
    """Whether the next frame should first load what hidden and idle nodes will need."""
    expands: bool = False
    """Whether a window that is not 16:9 shows more, instead of bars."""
    screen: Rect2 = Rect2(Vector2(), SCREEN)
    """What the latest frame showed, in screen units. The usual 1280x720 are in its middle."""
    drawn: Rect2 = Rect2(Vector2(), SCREEN)
    """The same, unless the editor looks at more or less than the screen."""
    on_resize: list[Callable[[], None]] = field(default_factory=list)

    def fit(self, width: int, height: int) -> None:
        """To a frame of so many pixels."""
        size = SCREEN
        if self.expands:
            size = Vector2(max(SCREEN.y * width / height, SCREEN.x), max(SCREEN.x * height / width, SCREEN.y))
        if size != self.screen.size:
            self.screen = Rect2((SCREEN - size) / 2, size)
            for resized in self.on_resize:
                resized()
        self.drawn = self.screen

    def nearest(self, point: Vector2, margin: float = 0.0) -> Vector2:
        """The nearest point that is at least `margin` inside `screen`."""
        low, high = self.screen.position + (margin, margin), self.screen.end - (margin, margin)
        return Vector2(clamp(point.x, low.x, high.x), clamp(point.y, low.y, high.y))

    def corners(self) -> list[Vector2]:
        """Of what is drawn."""
        return [self.drawn.position + self.drawn.size * (x, y) for x in (0, 1) for y in (0, 1)]


def _painter(node: Node2D, kit: Any) -> Painter[Any]:
    # These load graphics.
    from tidewright.systems.render.gl import arcade_painter, height_mesh, material, particle_pool, textured

    match node:
        case HeightField2D():
            return height_mesh.HeightMesh(kit)
        case Textured():
            return textured.TexturedPainter(kit)
        case ShadedRect():
            return material.RectPainter()
        case Arcade2D():
            return arcade_painter.ArcadePainter()
    return particle_pool.ParticlePool(kit)


def render_plugin(tree: Tree) -> None:
    """It needs no other plugin. A `SceneTree` replaces the `Files` with those of its game."""
    tree.world.add_resource(Display())
    tree.world.add_resource(Files())
    tree.world.add_resource(registry := RenderRegistry())
    registry.painters |= dict.fromkeys(
        (GPUParticles2D, HeightField2D, Textured, ShadedRect, Arcade2D), _painter
    )
