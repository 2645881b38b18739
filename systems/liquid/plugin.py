"""Adds liquid to a tree, and registers it with physics and render."""

from typing import Any

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.liquid.adapter import LiquidAdapter
from tidewright.systems.liquid.node import LIQUIDS, Liquid2D
from tidewright.systems.liquid.stepping import LiquidForceSystem, LiquidSystem
from tidewright.systems.physics.protocols import PhysicsRegistry
from tidewright.systems.render.protocols import Painter, RenderRegistry


def _simulated(tree: Tree) -> list[LiquidAdapter]:
    return [LiquidAdapter(liquid) for liquid in tree.get_nodes_in_group(LIQUIDS)]


def _painter(liquid: Liquid2D, kit: Any) -> Painter[Liquid2D]:
    from tidewright.systems.liquid.painter import LiquidPainter  # it loads graphics

    return LiquidPainter(kit)


def liquid_plugin(tree: Tree) -> None:
    """It needs the physics and render plugins."""
    physics = tree.world.resource(PhysicsRegistry)
    physics.fluids.append(_simulated)
    physics.terrains.append(_simulated)
    tree.world.resource(RenderRegistry).painters[Liquid2D] = _painter
    tree.world.add_resource(FluidBackend())
    tree.add_system(LiquidForceSystem())
    tree.add_system(LiquidSystem())
