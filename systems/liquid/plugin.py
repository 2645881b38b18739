"""Adds liquid to a tree, and registers it with physics and render."""

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.liquid.adapter import LiquidAdapter
from tidewright.systems.liquid.node import LIQUIDS
from tidewright.systems.liquid.stepping import LiquidForceSystem, LiquidSystem
from tidewright.systems.physics.protocols import PhysicsRegistry


def _simulated(tree: Tree) -> list[LiquidAdapter]:
    return [LiquidAdapter(liquid) for liquid in tree.get_nodes_in_group(LIQUIDS)]


def liquid_plugin(tree: Tree) -> None:
    """It needs the physics and render plugins."""
    physics = tree.world.resource(PhysicsRegistry)
    physics.fluids.append(_simulated)
    physics.terrains.append(_simulated)
    tree.world.add_resource(FluidBackend())
    tree.add_system(LiquidForceSystem())
    tree.add_system(LiquidSystem())
