"""Adds physics to a tree."""

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.physics.acceleration import AccelerationSystem
from tidewright.systems.physics.body import Gravity
from tidewright.systems.physics.buoyancy import BuoyancySystem
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import Contacts, ContactSignalSystem
from tidewright.systems.physics.motions import Motions
from tidewright.systems.physics.probes import ProbeSystem, Readings
from tidewright.systems.physics.protocols import PhysicsRegistry
from tidewright.systems.physics.shape_nodes import ShapeSystem
from tidewright.systems.physics.solver import ContactSystem


def physics_plugin(tree: Tree) -> None:
    """It needs no other plugin. Fluids and terrain join through `PhysicsRegistry`."""
    for resource in (Gravity(), Contacts(), Readings(), Motions(), PhysicsRegistry(), Columns(tree)):
        tree.world.add_resource(resource)
    floating = ProbeSystem(), BuoyancySystem()
    moving = ShapeSystem(), AccelerationSystem(), ContactSystem()
    for system in (*floating, *moving, ContactSignalSystem()):
        tree.add_system(system)
