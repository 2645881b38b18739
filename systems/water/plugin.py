"""Adds water to a tree, and registers it with physics and render."""

from typing import Any

from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.arrays import keep_freed_memory
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.gpu.backend import FluidBackend
from tidewright.systems.physics.protocols import PhysicsRegistry
from tidewright.systems.physics.shifts import TOLERANCE, shift_with
from tidewright.systems.render.protocols import Painter, RenderRegistry, fields_of
from tidewright.systems.water.adapter import WaterAdapter
from tidewright.systems.water.gates import PartingSystem
from tidewright.systems.water.node import WATERS, Water2D, all_waters
from tidewright.systems.water.solver.rounding import ROUNDING_TICKS
from tidewright.systems.water.spill import advance_and_spill
from tidewright.systems.water.wake import WakeSystem


class WaterPlacementSystem(System):
    """Refuses a `Water2D` that has been turned or scaled, and tells physics of those that have moved."""

    stage = Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        moved: dict[Vector2, list[WaterAdapter]] = {}
        for water in self.tree.get_nodes_in_group(WATERS):
            if (origin := water._origin()) == (last := water._last_origin):
                continue
            water._last_origin = origin
            if last is not None:
                offset = origin - last
                offset = next((one for one in moved if one.distance_to(offset) < TOLERANCE), offset)
                moved.setdefault(offset, []).append(WaterAdapter(water))
        for offset, waters in moved.items():
            shift_with(self.tree, waters, offset)


class WaterSystem(System):
    """Steps the solver of every `Water2D`, and the water that falls between them."""

    stage = Stage.STEP_WATER

    def update(self, delta: float) -> None:
        for water in (waters := all_waters(self.tree)):
            if not (delta > 0 and water.can_process()):
                continue
            if water.side_view and (water.rim is not None or water.sources or water._falling is not None):
                advance_and_spill(water, waters, delta)
            else:
                water.solver.advance(delta)
                if (self.tree.tick + 1) % ROUNDING_TICKS == 0:
                    water.solver._basin.round_moving()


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
    tree.world.add_resource(FluidBackend())
    tree.add_system(WaterPlacementSystem())
    tree.add_system(PartingSystem())
    tree.add_system(WakeSystem())
    tree.add_system(WaterSystem())
