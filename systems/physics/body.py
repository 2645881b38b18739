"""Mass, gravity, and the step from forces to velocities."""

from __future__ import annotations

from typing import Annotated

import numpy as np

from tidewright.ecs.scene.node2d import parent_poses
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.arrays import ONE, every, least, some
from tidewright.ecs.world.component import Component, DenseComponent, column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import MOVED_ELSEWHERE, Transform, Velocity, enabled, rotated
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.collider import Collider, in_world_axes
from tidewright.systems.physics.hull import Hull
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


class AccelerationSystem(System):
    """Turns gravity and each body's summed forces into velocity."""

    stage = Stage.ACCELERATE

    def update(self, delta: float) -> None:
        every_body = self.world.view(Transform, Velocity, Body)
        if len(bodies := enabled(every_body)):
            self._accelerate(bodies, delta)
        if len(every_body):
            every_body[Body.force] = every_body[Body.torque] = 0.0

    def _accelerate(self, bodies: View, delta: float) -> None:
        mass = bodies[Body.mass]
        if not least(mass) > 0:
            who = describe(self.tree, int(bodies.entities[np.argmin(mass > 0)]))
            raise InvalidValueError(f"The mass of {who} must be above 0 kg.")
        inertia, chosen = mass * bodies[Body._gyration_squared], bodies[Body.inertia]
        if some(chosen):
            inertia = np.where(chosen > 0, chosen, inertia)
        acceleration = bodies[Body.force] / mass.repeat(2).reshape(-1, 2)  # quicker than broadcasting
        if gravity := gravity_of(self.tree):
            acceleration[:, 0] += bodies[Body.gravity_scale] * gravity.x
            acceleration[:, 1] += bodies[Body.gravity_scale] * gravity.y
        hulls = bodies.including(Hull)
        if some(carried := hulls[Hull._carried]):
            acceleration /= ONE + carried / mass[:, None]
        inertia = inertia + hulls[Hull._carried_inertia]
        rigid = in_world_axes(bodies)
        if not every(rigid) and (parents := parent_poses(self.tree, bodies)):
            acceleration = rotated(acceleration, -parents.rotation * ~rigid)
        linear, angular = bodies[Velocity.linear], bodies[Velocity.angular]
        if some(damping := bodies[Body.linear_damp]):
            linear = linear / (ONE + damping * delta)[:, None]
        if some(damping := bodies[Body.angular_damp]):
            angular = angular / (ONE + damping * delta)
        bodies[Velocity.linear] = linear + acceleration * delta
        bodies[Body._acceleration] = acceleration
        bodies[Body._angular_acceleration] = bodies[Body.torque] / inertia
        bodies[Velocity.angular] = angular + bodies[Body._angular_acceleration] * delta
        bodies[MOVED_ELSEWHERE] = rigid | bodies.including(Collider)[Collider._character]
