"""Newton's second law, for every body."""

from __future__ import annotations

from typing import NamedTuple

from tidewright.ecs.world.elementary import sin_cos
from tidewright.ecs.world.kernels import Array, Matrix, kernel
from tidewright.systems.physics.kernels.placing import parent_frame, rotate
from tidewright.systems.physics.kernels.records import Colliders, Dynamics, Transforms


class Forces(NamedTuple):
    force: Matrix[float]
    torque: Array[float]
    gravity_scale: Array[float]
    angular_damp: Array[float]


@kernel
def accelerate(
    transforms: Transforms,
    colliders: Colliders,
    dynamics: Dynamics,
    forces: Forces,
    start: int,
    stop: int,
    gravity_x: float,
    gravity_y: float,
    delta: float,
) -> int:
    """Spends the tick's forces. Returns 0, or before changing anything, an entity that has no mass."""
    for spending in (False, True):
        parent, angle = 0, 0.0
        for row in range(start, stop):
            whole = transforms.present[row] and dynamics.has_velocity[row] and dynamics.has_body[row]
            if not (whole and transforms.entities[row] > 0):
                continue
            mass, enabled = dynamics.mass[row], not transforms.disabled[row]
            if not spending:
                if enabled and not mass > 0:
                    return transforms.entities[row]
                continue
            x, y, torque = forces.force[row, 0] / mass, forces.force[row, 1] / mass, forces.torque[row]
            forces.force[row, 0] = forces.force[row, 1] = forces.torque[row] = 0.0
            if not enabled:
                continue
            if gravity_x or gravity_y:
                x, y = x + forces.gravity_scale[row] * gravity_x, y + forces.gravity_scale[row] * gravity_y
            x, y = x / (1 + dynamics.added_mass[row, 0] / mass), y / (1 + dynamics.added_mass[row, 1] / mass)
            inertia = dynamics.inertia[row]
            inertia = inertia if inertia > 0 else mass * dynamics.gyration_squared[row]
            turn = torque / (inertia + dynamics.added_inertia[row])

            # A rigid body's velocity is in the world's axes, and any other's in its parent's.
            rigid = colliders.present[row] and not (colliders.sensor[row] or dynamics.character[row])
            if not rigid and transforms.parent[row] != parent:
                parent, angle = transforms.parent[row], parent_frame(transforms, row).angle
            if not rigid and angle:
                x, y = rotate(x, y, *sin_cos(-angle))

            slowing = 1 + dynamics.linear_damp[row] * delta
            dynamics.linear[row, 0] = dynamics.linear[row, 0] / slowing + x * delta
            dynamics.linear[row, 1] = dynamics.linear[row, 1] / slowing + y * delta
            slowing = 1 + forces.angular_damp[row] * delta
            dynamics.angular[row] = dynamics.angular[row] / slowing + turn * delta
            dynamics.acceleration[row, 0], dynamics.acceleration[row, 1] = x, y
            dynamics.angular_acceleration[row] = turn
            dynamics.moved_elsewhere[row] = rigid or dynamics.character[row]
    return 0
