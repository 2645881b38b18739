"""A hull seen from the side: the fluid that it carries with it, and the damping of its bobbing."""

from __future__ import annotations

from typing import NamedTuple

from tidewright.ecs.world.kernels import inlined
from tidewright.systems.physics.kernels.hull_forces import (
    bob_damping,
    clamp,
    follow_surface,
    plate_volume,
    steadying,
)
from tidewright.systems.physics.kernels.hull_records import Floater, G, Hulls, Water
from tidewright.systems.physics.kernels.sum_records import Sums

TURNING_SHARE = 3 / 8
"""A plate that turns carries this much of what its parts would, were each to move as the whole does."""


class Wetted(NamedTuple):
    """Measures of the wet part of an outline, in metres."""

    slope: float  # the mean of the surface's
    height: float  # of what faces one side
    leverage: float  # the mean along its edge of the square of its normal's lever
    by_x: float  # the sums along the waterline of each strip's arm, the square of that, and its spread
    by_xx: float
    spread: float


@inlined
def wetted_of(sums: Sums, unit: float) -> Wetted:
    square = unit * unit
    moments = float(sums.d) * square, float(sums.e) * square * unit, float(sums.f) * square * unit
    return Wetted(float(sums.a), float(sums.b) * unit, float(sums.c) * square, *moments)


@inlined
def _take_up(before: float, now: float, slip: float, delta: float) -> float:
    """The force that brings newly carried fluid up to speed (von Kármán, 1929). What is shed gives none."""
    return -max(now - before, 0.0) * slip / delta


@inlined
def carry(body: Floater, hulls: Hulls, wetted: Wetted, water: Water) -> None:
    """Finds the added mass along and up, and the forces that come with it. The surface halves it."""
    row, delta, thickness = body.row, water.delta, hulls.thickness[body.row]
    cover, breadth = body.level - body.top, body.bottom / thickness
    density = water.density * hulls.added_mass[row] * (1 + clamp(cover / breadth, 0.0, 1.0)) / 2
    along = density * plate_volume(wetted.height, thickness)
    up = density * plate_volume(breadth, thickness)
    up = max(up, steadying(body.mass, water.density * G * body.waterplane, 0.0, delta))
    upward = follow_surface(hulls, row, body.rise + body.quickening, delta)
    hulls.buoyancy[row, 0] -= along * G * wetted.slope  # the fluid accelerates what is carried
    hulls.buoyancy[row, 1] += up * upward
    if body.known:
        hulls.drag[row, 0] += _take_up(
            hulls.carried[row, 0], along, body.vx - hulls.water_velocity[row, 0], delta
        )
        hulls.drag[row, 1] += _take_up(hulls.carried[row, 1], up, body.vy - hulls.rise[row], delta)
    hulls.carried[row, 0], hulls.carried[row, 1] = along, up


@inlined
def damp_bobbing(body: Floater, hulls: Hulls, wetted: Wetted, water: Water) -> float:
    """Along the waterline, as the waves that it makes would. Returns the stiffness of turning, in N m."""
    row, waterplane, thickness = body.row, body.waterplane, hulls.thickness[body.row]
    if waterplane <= 0:
        return 0.0
    mass = body.mass + hulls.carried[row, 1]
    damping = bob_damping(
        hulls.damping[row], body.displacing, mass, water.density * G * waterplane, water.delta
    )
    damping *= min(body.displaced / body.mass, 1.0)
    slip, each_metre = body.vy - body.rise, damping * thickness / waterplane
    hulls.drag[row, 1] -= damping * slip + each_metre * body.spin * wetted.by_x
    body.torque -= each_metre * (slip * wetted.by_x + body.spin * wetted.by_xx)
    body.spin_damping += each_metre * wetted.by_xx
    return water.density * G * thickness * (wetted.by_xx + wetted.spread)


@inlined
def carry_round(body: Floater, hulls: Hulls, wetted: Wetted, stiffness: float, delta: float) -> None:
    """The added inertia: what it carries is spread along its wet sides, and moves as they push it."""
    row = body.row
    inertia = TURNING_SHARE * (hulls.carried[row, 0] + hulls.carried[row, 1]) * wetted.leverage
    inertia = max(inertia, steadying(body.inertia, stiffness, body.spin_damping / 2, delta))
    if body.known:
        body.torque += _take_up(hulls.carried_inertia[row], inertia, body.spin, delta)
    hulls.carried_inertia[row] = inertia
