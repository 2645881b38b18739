"""Adds physics to a tree."""

from tidewright.ecs.tree import Tree
from tidewright.systems.physics.body import AccelerationSystem, Gravity
from tidewright.systems.physics.contacts import Contacts, ContactSignalSystem
from tidewright.systems.physics.objects import ShapeSystem
from tidewright.systems.physics.solver import ContactSystem


def physics_plugin(tree: Tree) -> None:
    tree.world.add_resource(Gravity())
    tree.world.add_resource(Contacts())
    for system in (ShapeSystem(), AccelerationSystem(), ContactSystem(), ContactSignalSystem()):
        tree.add_system(system)
