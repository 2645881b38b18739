"""What a fluid does to the wet part of a hull, in either view."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Matrix, inlined
from tidewright.systems.physics.kernels.hull_records import Fittings, Floater, G, Hulls, Probe, Samples, Water
from tidewright.systems.physics.kernels.placing import length, rotate

PLANING_DEPTH = 0.1  # m, at which a bottom is wholly wetted
STEEPEST_ATTACK = 0.5  # rad
MOST_LIFT = 6.0
"""In weights: of planing, and of the upthrust on a character, whose script sets its velocity."""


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
def push(body: Floater, total: Matrix[float], probe: Probe, x: float, y: float) -> None:
    total[body.row, 0] += x
    total[body.row, 1] += y
    body.torque += probe.x * y - probe.y * x


@inlined
def _drag(
    body: Floater, hulls: Hulls, fittings: Fittings, probe: Probe, slip: tuple[float, float], water: Water
) -> None:
    """The quadratic part acts on all that it displaces, and the rest on no more than its own mass."""
    row, displaced = body.row, water.density * probe.volume
    share = displaced / body.displaced
    own = share * min(body.mass, body.displaced)
    most = share * (body.mass + min(hulls.carried[row, 0], hulls.carried[row, 1])) * 0.5 / water.delta
    along, across = rotate(slip[0], slip[1], -body.sin, body.cos)
    quadratic = displaced * fittings.drag_quadratic[row] * length(along, across)
    resist_along = min(own * fittings.drag_along[row] + quadratic, most)
    resist_across = min(own * fittings.drag_across[row] + quadratic, most)
    x, y = rotate(-resist_along * along, -resist_across * across, body.sin, body.cos)
    push(body, hulls.drag, probe, x, y)
    turning = resist_across * probe.spread_x + resist_along * probe.spread_y
    body.torque -= turning * body.spin
    body.spin_damping += turning + max(resist_along, resist_across) * (probe.x * probe.x + probe.y * probe.y)


@inlined
def _plane(
    body: Floater,
    hulls: Hulls,
    fittings: Fittings,
    probe: Probe,
    slip: tuple[float, float],
    slope: tuple[float, float],
    water: Water,
) -> None:
    """Lift, in proportion to the wetted area and the angle of attack, and the drag that it induces."""
    if water.side_view:
        speed, way_x, way_y = abs(slip[0]), math.copysign(1.0, slip[0]), 0.0
        attack = (body.sin * math.copysign(1.0, body.cos) - slope[0]) * way_x
    else:
        forward = slip[0] * body.cos + slip[1] * body.sin
        way = math.copysign(1.0, forward)
        speed, way_x, way_y = abs(forward), way * body.cos, way * body.sin
        attack = slope[0] * way_x + slope[1] * way_y
    attack = clamp(fittings.trim[body.row] + attack, 0.0, STEEPEST_ATTACK)
    wetted = probe.bottom * clamp(probe.immersion / PLANING_DEPTH, 0.0, 1.0)
    lift = 0.5 * water.density * speed * speed * wetted * fittings.lift_slope[body.row] * attack
    lift = min(lift, MOST_LIFT * G * body.mass / (body.last - body.first))
    push(body, hulls.lift, probe, -lift * attack * way_x, lift if water.side_view else -lift * attack * way_y)
    body.support += lift


@inlined
def sum_forces(
    body: Floater, hulls: Hulls, fittings: Fittings, probes: Array[Probe], samples: Samples, water: Water
) -> None:
    """Buoyancy, drag, wave drift and planing lift, over a hull's probes."""
    row, floating = body.row, min(body.mass / body.displaced, 1.0)
    weight = water.density * G * (min(MOST_LIFT * body.mass / body.displaced, 1.0) if body.character else 1.0)
    more_x, more_y = body.displacing * hulls.told_slope[row, 0], body.displacing * hulls.told_slope[row, 1]
    for at in range(body.first, body.last):
        probe = probes[at]
        if probe.volume <= 0:
            continue
        flow_x, flow_y = samples.flow[at, 0], samples.flow[at, 1]
        slope = samples.slope[at, 0] + more_x, samples.slope[at, 1] + more_y
        # Pressure acts along the surface's normal, so a hull slides down the face of a wave.
        upthrust = weight * probe.volume
        push(
            body,
            hulls.buoyancy,
            probe,
            -upthrust * slope[0],
            upthrust * (1.0 if water.side_view else -slope[1]),
        )
        body.support += upthrust
        slip_x = body.vx - body.spin * probe.y - flow_x
        slip_y = body.vy + body.spin * probe.x - (body.rise if water.side_view else flow_y)
        _drag(body, hulls, fittings, probe, (slip_x, slip_y), water)
        crest = samples.level[at] - water.rest_level
        drift = fittings.drift_gain[row] * crest * floating * water.density * probe.volume
        push(body, hulls.drift, probe, drift * flow_x, drift * flow_y)
        if fittings.lift_slope[row]:
            _plane(body, hulls, fittings, probe, (slip_x, slip_y), slope, water)
