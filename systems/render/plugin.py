"""The settings of drawing, none of which reaches the simulation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.camera import DEFAULT_VIEW
from tidewright.systems.render.height_field import HeightField2D
from tidewright.systems.render.particles import GPUParticles2D
from tidewright.systems.render.placement import Layout
from tidewright.systems.render.protocols import Painter, RenderRegistry
from tidewright.systems.storage.files import Files


@dataclass
class Display:
    background: Color = Color(0.078, 0.137, 0.235)
    view: Pose = DEFAULT_VIEW
    """Where the screen lay in the world in the latest frame."""
    pointer: Vector2 | None = None
    """The mouse, in screen units."""
    layout: Layout | None = None
    wants_warm_up: bool = False
    """Whether the next frame should first load what hidden and idle nodes will need."""


def _painter(node: GPUParticles2D | HeightField2D, kit: Any) -> Painter[Any]:
    from tidewright.systems.render.gl import height_mesh, particle_pool  # they load graphics

    return height_mesh.HeightMesh(kit) if isinstance(node, HeightField2D) else particle_pool.ParticlePool(kit)


def render_plugin(tree: Tree) -> None:
    """It needs no other plugin. A `SceneTree` replaces the `Files` with those of its game."""
    tree.world.add_resource(Display())
    tree.world.add_resource(Files())
    tree.world.add_resource(registry := RenderRegistry())
    registry.painters |= {GPUParticles2D: _painter, HeightField2D: _painter}
