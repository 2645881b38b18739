"""Mass and gravity."""

from __future__ import annotations

from typing import Annotated

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.component import Component, DenseComponent, column
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.kernels import hull_records
from tidewright.systems.physics.shapes import pair

G = hull_records.G
SEEN_FROM_ABOVE = "_seen_from_above"
"""The group of nodes whose presence turns automatic gravity off. A top-down fluid joins it."""


class Body(DenseComponent):
    """Lets forces move an entity that has a `Transform` and a `Velocity`.

    `mass` is in kg. `inertia` is in kg m², and 0 means that of its shape. The dampings are per second.
    `force` (N, in the world's axes) and `torque` (N m) add up during a tick, and are then cleared.
    """

    mass = column(1.0, unit="kg")
    inertia = column(0.0, unit="kg m²")
    gravity_scale = column(1.0)
    linear_damp = column(0.0, unit="/s")
    angular_damp = column(0.0, unit="/s")
    force = column(Vector2(), unit="N")
    torque = column(0.0, unit="N m")
    _gyration_squared = column(1.0)  # m², kept up by whichever system knows the shape
    _shape_mass = column(0.0)  # kg. While `mass` is the product of these two, it follows the scale
    _mass_scale = column(1.0)
    _fits_hull = column(False)  # its node keeps `Hull.size` to that of its shape, until an author sets it
    _acceleration = column(Vector2(), transient=True)  # this tick's, which the solver spreads over substeps
    _angular_acceleration = column(0.0, transient=True)


class Gravity(Component):
    """A resource. None means 9.81 m/s² down the screen, or none in a scene with top-down water."""

    vector: Annotated[Point | None, Quantity("m/s²")] = None


def gravity_of(tree: Tree) -> Vector2:
    if (chosen := tree.world.resource(Gravity).vector) is not None:
        return pair("Gravity.vector", chosen)
    return Vector2() if tree.index.groups[SEEN_FROM_ABOVE] else Vector2(0.0, -G)


def describe(tree: Tree, entity: int) -> str:
    """For an error's message."""
    return repr(node) if (node := tree.node_of(entity)) else f"entity {entity}"
