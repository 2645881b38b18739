"""What a fluid does to a hull as a whole, in either view."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import inlined
from tidewright.systems.physics.kernels.hull_records import Floater, G, Hulls, Water
from tidewright.systems.physics.kernels.sum_records import Sums


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def plate_volume(long: float, broad: float) -> float:
    """The fluid that a sunken rectangular plate carries as it moves face on (Pabst, 1930)."""
    area, squares = long * broad, long * long + broad * broad
    if not area > 0:
        return 0.0
    return math.pi / 4 * area * area / math.sqrt(squares) * (1 - 0.425 * area / squares)


@inlined
def steadying(mass: float, stiffness: float, damping: float, delta: float) -> float:
    """The least added mass with which a tick cannot overshoot, on a spring with a damper."""
    return max(2 * (stiffness * delta + damping) * delta - mass, 0.0)


@inlined
def bob_damping(ratio: float, displacing: bool, mass: float, stiffness: float, delta: float) -> float:
    """In N s/m. A fluid that it is `displacing` answers a tick late, and a little more makes up for that."""
    return min(2 * ratio * math.sqrt(stiffness * mass) + displacing * stiffness * delta, 0.5 * mass / delta)


@inlined
def follow_surface(hulls: Hulls, row: int, rise: float, delta: float) -> float:
    """The fluid's upward acceleration. It is at most g, since a splash moves the surface in no time."""
    change = clamp(rise - hulls.rise[row], -G * delta, G * delta)
    hulls.rise[row] += change
    return change / delta


@inlined
def take_forces(body: Floater, hulls: Hulls, sums: Sums, push_y: float, water: Water) -> None:
    """Drag was held to what last tick's added mass could bear, so it is cut if that has fallen."""
    row, mass = body.row, water.density * body.bulk
    most = (body.mass + min(hulls.carried[row, 0], hulls.carried[row, 1])) * 0.5 / water.delta
    dragged = mass if mass * float(sums.resistance) <= most else most / float(sums.resistance)
    hulls.buoyancy[row, 0] += mass * float(sums.push_x)
    hulls.buoyancy[row, 1] += mass * push_y
    hulls.drag[row, 0] += dragged * float(sums.drag_x)
    hulls.drag[row, 1] += dragged * float(sums.drag_y)
    hulls.drift[row, 0], hulls.drift[row, 1] = mass * float(sums.drift_x), mass * float(sums.drift_y)
    hulls.lift[row, 0], hulls.lift[row, 1] = mass * float(sums.lift_x), mass * float(sums.lift_y)
    body.support = mass * float(sums.support)
    body.torque = (mass * float(sums.torque) + dragged * float(sums.drag_torque)) * body.unit
    body.spin_damping = dragged * float(sums.spin_damping) * body.unit * body.unit
