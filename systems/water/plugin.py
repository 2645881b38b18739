"""Adds water to a tree, and registers it with physics and render."""

from typing import Any

from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.arrays import keep_freed_memory
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.physics.protocols import PhysicsRegistry
from tidewright.systems.render.protocols import Painter, RenderRegistry, fields_of
from tidewright.systems.water.adapter import WaterAdapter
from tidewright.systems.water.node import WATERS, Water2D, WaterBackend, all_waters
from tidewright.systems.water.wake import WakeSystem


class WaterSystem(System):
    """Steps the solver of every `Water2D`."""

    stage = Stage.STEP_WATER

    def update(self, delta: float) -> None:
        for water in all_waters(self.tree):
            if delta > 0 and water.can_process():
                water.solver.advance(delta)


def _simulated(tree: Tree) -> list[WaterAdapter]:
    return [WaterAdapter(water) for water in tree.get_nodes_in_group(WATERS)]


def _painter(water: Water2D, kit: Any) -> Painter[Water2D]:
    from tidewright.systems.water.painter import SidePainter, TopPainter  # it loads graphics

    return SidePainter(kit) if water.side_view else TopPainter()


def water_plugin(tree: Tree) -> None:
    """It needs the physics and render plugins."""
    keep_freed_memory()
    physics, render = tree.world.resource(PhysicsRegistry), tree.world.resource(RenderRegistry)
    physics.fluids.append(_simulated)
    physics.terrains.append(_simulated)
    render.fluids.append(all_waters)
    fields_of.register(Water2D, WaterAdapter)
    render.painters[Water2D] = _painter
    tree.world.add_resource(WaterBackend())
    tree.add_system(WakeSystem())
    tree.add_system(WaterSystem())
