"""A hull seen from above: a prism on its footprint, which keeps its own elevation, pitch and roll.

Its mass is spread evenly and ballasted low, so it floats level and never capsizes.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from tidewright.ecs.world.kernels import inlined
from tidewright.systems.physics.kernels.hull_forces import (
    bob_damping,
    clamp,
    follow_surface,
    plate_volume,
    steadying,
)
from tidewright.systems.physics.kernels.hull_records import (
    Fittings,
    Floater,
    G,
    Hulls,
    Outline,
    Water,
)
from tidewright.systems.physics.kernels.placing import length, rotate
from tidewright.systems.physics.kernels.records import Dynamics
from tidewright.systems.physics.kernels.sum_records import Sums

GROUND_FRICTION = 0.4
STEEPEST_TILT, STEEPEST_GROUND = 0.6, 2.0
SETTLING = 12.0
"""Per second: how soon it lies as the ground does, or comes level when it is under or in the air."""


class Footprint(NamedTuple):
    push_y: float  # of buoyancy, as in `Sums`
    elevation: float  # at which it was wetted
    pitching: float  # the moments of its upthrust, in m⁴
    rolling: float
    ground_ahead: float  # the ground's slope towards the bow, and to port
    ground_aside: float


@inlined
def footprint_of(sums: Sums, body: Floater) -> Footprint:
    moments = float(sums.c) * body.bulk * body.unit, float(sums.d) * body.bulk * body.unit
    ahead = clamp(float(sums.e) / body.unit, -STEEPEST_GROUND, STEEPEST_GROUND)
    aside = clamp(float(sums.f) / body.unit, -STEEPEST_GROUND, STEEPEST_GROUND)
    return Footprint(float(sums.a), float(sums.b), *moments, ahead, aside)


@inlined
def heave(body: Floater, hulls: Hulls, shape: Outline, water: Water) -> None:
    """It carries what a plate would, or half of that at the surface, and shares its momentum on landing."""
    row, delta, bottom = body.row, water.delta, body.bottom
    long, stiffness = math.sqrt(12 * shape.spread_x) * abs(body.scale_x), water.density * G * bottom
    cover = (body.level - hulls.elevation[row] - hulls.thickness[row]) / math.sqrt(body.area)
    density = water.density * hulls.added_mass[row] * (1 + clamp(cover, 0.0, 1.0)) / 2
    carried = density * plate_volume(long, body.area / long) * bottom / body.area if long > 0 else 0.0
    carried = max(carried, steadying(body.mass, 2 * stiffness, 0.0, delta))
    mass, climb = body.mass + carried, hulls.climb[row]
    force = (
        body.support
        - body.mass * G
        + carried * follow_surface(hulls, row, body.rise + body.quickening, delta)
    )
    if body.known:
        climb -= max(carried - hulls.carried_heave[row], 0.0) * (climb - hulls.rise[row]) / mass
    damping = bob_damping(hulls.damping[row], body.displacing, mass, stiffness, delta)
    damping *= min(body.displaced / body.mass, 1.0)
    climb += (force + damping * (body.rise - climb)) / mass * delta
    elevation = hulls.elevation[row] + climb * delta
    hulls.aground[row] = elevation < body.floor
    hulls.elevation[row], hulls.climb[row] = max(elevation, body.floor), 0.0 if hulls.aground[row] else climb
    hulls.carried_heave[row] = carried


@inlined
def _swing(
    angle: float, rate: float, acceleration: float, damping: float, delta: float
) -> tuple[float, float]:
    rate = (rate + acceleration * delta) / (1 + damping * delta)
    angle += rate * delta
    return clamp(angle, -STEEPEST_TILT, STEEPEST_TILT), rate if abs(angle) < STEEPEST_TILT else 0.0


@inlined
def tilt(
    body: Floater, hulls: Hulls, fittings: Fittings, shape: Outline, footprint: Footprint, water: Water
) -> None:
    """Pitch and roll, by the moments of its upthrust. A keel grips low down, so it heels out of a turn."""
    row, weight, waterplane = body.row, water.density * G, body.waterplane
    pitch, roll = hulls.pitch[row], hulls.roll[row]
    pitching, rolling = weight * footprint.pitching, weight * footprint.rolling
    if fittings.drag_across[row] > max(fittings.drag_along[row], 0.0):
        _, grip = rotate(hulls.drag[row, 0], hulls.drag[row, 1], -body.sin, body.cos)
        keel = 1 - fittings.drag_along[row] / fittings.drag_across[row]
        rolling += keel * grip * body.displaced / (water.density * body.area) / 2
    mass = body.mass + hulls.carried_heave[row] / 2
    pitching /= mass * max(shape.spread_x * body.scale_x * body.scale_x, 1e-12)
    rolling /= mass * max(shape.spread_y * body.scale_y * body.scale_y, 1e-12)
    damping = bob_damping(hulls.damping[row], body.displacing, mass, weight * waterplane, water.delta) / mass
    if hulls.aground[row] or not waterplane:
        ahead, aside = (footprint.ground_ahead, footprint.ground_aside) if hulls.aground[row] else (0.0, 0.0)
        pitching, rolling = SETTLING * SETTLING * (ahead - pitch), SETTLING * SETTLING * (aside - roll)
        damping = 2 * SETTLING
    hulls.pitch[row], hulls.tilting[row, 0] = _swing(
        pitch, hulls.tilting[row, 0], pitching, damping, water.delta
    )
    hulls.roll[row], hulls.tilting[row, 1] = _swing(
        roll, hulls.tilting[row, 1], rolling, damping, water.delta
    )


@inlined
def rest_on_ground(
    body: Floater, fittings: Fittings, dynamics: Dynamics, footprint: Footprint, delta: float
) -> None:
    """It slides downhill. Friction is whatever would stop it in this tick, up to Coulomb's limit."""
    row, load = body.row, max(body.mass * G - body.support, 0.0)
    uphill_x, uphill_y = rotate(footprint.ground_ahead, footprint.ground_aside, body.sin, body.cos)
    x, y = fittings.force[row, 0] - load * uphill_x, fittings.force[row, 1] - load * uphill_y
    stop_x, stop_y = x + body.vx * body.mass / delta, y + body.vy * body.mass / delta
    grip = min(GROUND_FRICTION * load / max(length(stop_x, stop_y), 1e-9), 1.0)
    fittings.force[row, 0], fittings.force[row, 1] = x - stop_x * grip, y - stop_y * grip
    dynamics.angular[row] /= 1 + 4 * delta * load / (body.mass * G)
