"""Adds water, and the forces between it and hulls, to a tree."""

from tidewright.ecs.arrays import keep_freed_memory
from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.tree import Tree
from tidewright.systems.water.forces import BuoyancySystem
from tidewright.systems.water.node import WaterBackend, all_waters
from tidewright.systems.water.probes import ProbeSystem, Readings
from tidewright.systems.water.wake import WakeSystem


class WaterSystem(System):
    """Steps the solver of every `Water2D`."""

    stage = Stage.STEP_WATER

    def update(self, delta: float) -> None:
        for water in all_waters(self.tree):
            if delta > 0 and water.can_process():
                water.solver.advance(delta)


def water_plugin(tree: Tree) -> None:
    keep_freed_memory()
    tree.world.add_resource(Readings())
    tree.world.add_resource(WaterBackend())
    for system in (WakeSystem(), WaterSystem(), ProbeSystem(), BuoyancySystem()):
        tree.add_system(system)
