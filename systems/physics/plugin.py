"""Adds physics to a tree."""

from tidewright.ecs.tree import Tree
from tidewright.systems.physics.body import AccelerationSystem, Gravity


def physics_plugin(tree: Tree) -> None:
    tree.world.add_resource(Gravity())
    tree.add_system(AccelerationSystem())
