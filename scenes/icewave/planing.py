"""The water's forces on a board, from what its probes find. Tilts are small, so angles stand for slopes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave.surfer import Surfer

GRAVITY, DENSITY = 9.81, 1000.0
MASS = 80.0
WEIGHT = MASS * GRAVITY
PROBES = tuple((right, ahead) for ahead in (0.65, 0.22, -0.22, -0.65) for right in (-0.16, 0.16))
"""The nose's pair comes first."""
PATCH = 0.75 / len(PROBES)
"""The m² of board that a probe stands for."""
THICKNESS = 0.04
"""So it displaces 30 litres, and carries a rider only by planing."""
WETTING_DEPTH = 0.2
"""A patch's lift grows with its depth, and is the full value at this one."""
LIFT_SLOPE, SKIN_FRICTION = 0.45, 0.002
SCOOP = 0.12
"""The angle by which the nose is turned up."""
HEAVE_DAMPING = 850.0
"""N s/m, for the waves that a bobbing board makes. Without it, a board porpoises."""
FIN, FIN_ARM = 0.05, 0.6
"""Area times lift slope in m², and metres behind the middle."""
RAIL_BITES, RAIL_BURIED, RAIL_SHIFT = 0.15, 0.85, 0.66
"""Between these rolls the low rail digs in, and moves the lift outwards by so many metres a radian."""
RAIL_CURVE = 0.22
"""A rail's curve turns the nose into the carve: metres of lever a radian of roll."""
TOPPLING = 0.38
"""A rider is an upturned pendulum. This is what the legs leave of that, in metres a radian of tilt."""
CROUCHED_TOPPLING = 0.28


class Probe(NamedTuple):
    surface: float
    flow: Sequence[float]
    slope: Sequence[float]


class Load(NamedTuple):
    """Forces in newtons and moments in newton metres."""

    force: tw.Vector2
    support: float
    """Upwards: buoyancy and lift."""
    lift: float
    pressure: tw.Vector2
    """The point of the board through which the support acts."""
    yawing: float
    sideways: float
    """The part of `force` across the board, to its right."""
    nose_depth: float


def probe_points(surfer: Surfer) -> list[tuple[float, float]]:
    (x, y), (sin, cos) = surfer.position, tw.sin_cos(surfer.heading)
    return [(x + right * cos - ahead * sin, y + right * sin + ahead * cos) for right, ahead in PROBES]


def water_load(surfer: Surfer, probes: Sequence[Probe]) -> Load:
    """Every force but buoyancy comes from the water's velocity relative to the board."""
    (sin, cos), pitch, roll = tw.sin_cos(surfer.heading), surfer.pitch, surfer.roll
    velocity_x, velocity_y = surfer.velocity
    support = lift = moment_right = moment_ahead = force_right = force_ahead = yawing = 0.0
    depths = []
    for (right, ahead), (surface, (flow_x, flow_y), (slope_x, slope_y)) in zip(PROBES, probes, strict=True):
        depth = surface - (surfer.height + ahead * pitch - right * roll)
        depths.append(depth)
        if depth <= 0:
            continue
        x, y = flow_x - velocity_x, flow_y - velocity_y
        across, along = x * cos + y * sin + ahead * surfer.turning, y * cos - x * sin
        speed = tw.hypot(across, along)
        # Half the density, the wet area and the speed: what turns a speed of inflow into a force.
        grip = 0.5 * DENSITY * PATCH * min(depth / WETTING_DEPTH, 1.6) * speed
        rising = surfer.climb + ahead * surfer.pitching - right * surfer.rolling
        scoop = SCOOP if ahead == PROBES[0][1] else 0.0
        inflow = flow_x * slope_x + flow_y * slope_y - rising - along * (pitch + scoop) + across * roll
        # Water cannot pull the bottom down, but it can press on a buried deck.
        planing = LIFT_SLOPE * grip * inflow * (1.0 if inflow > 0 else min(depth / WETTING_DEPTH, 1.0) * 0.3)
        up = planing + DENSITY * GRAVITY * PATCH * min(depth, THICKNESS)
        sinking = velocity_x * slope_x + velocity_y * slope_y - surfer.climb
        up += HEAVE_DAMPING / len(PROBES) * sinking * min(depth / THICKNESS, 1.0)
        support, lift = support + up, lift + planing
        moment_right, moment_ahead = moment_right + up * right, moment_ahead + up * ahead
        force_right += SKIN_FRICTION * grip * across
        force_ahead += SKIN_FRICTION * grip * along - planing * scoop
        if ahead == PROBES[-1][1]:
            fin = 0.25 * DENSITY * FIN * min(depth / THICKNESS, 1.0) * speed * across
            force_right, yawing = force_right + fin, yawing + fin * FIN_ARM

    # Pressure acts square to the bottom. Tilted down the face, that is gravity's pull; banked, the turn.
    support = max(support, 0.0)
    force_right, force_ahead = force_right + support * roll, force_ahead - support * pitch
    bearing = max(support, 0.2 * WEIGHT)
    rail = RAIL_SHIFT * (tw.clamp(roll, -RAIL_BURIED, RAIL_BURIED) - tw.clamp(roll, -RAIL_BITES, RAIL_BITES))
    toppling = tw.lerp(TOPPLING, CROUCHED_TOPPLING, surfer.crouch)
    return Load(
        tw.Vector2(force_right * cos - force_ahead * sin, force_right * sin + force_ahead * cos),
        support,
        lift,
        tw.Vector2(moment_right / bearing + rail - toppling * roll, moment_ahead / bearing),
        yawing - support * RAIL_CURVE * roll,
        force_right,
        (depths[0] + depths[1]) / 2,
    )
