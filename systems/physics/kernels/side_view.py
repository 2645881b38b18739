"""A hull seen from the side: the part of its outline that is wet, and the fluid that it carries with it."""

from __future__ import annotations

import math
from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, inlined
from tidewright.systems.physics.kernels.clipping import beneath, between, moments_over
from tidewright.systems.physics.kernels.hull_forces import (
    bob_damping,
    clamp,
    follow_surface,
    plate_volume,
    push,
    steadying,
)
from tidewright.systems.physics.kernels.hull_records import Floater, G, Hulls, Outlines, Probe, Samples, Water
from tidewright.systems.physics.kernels.placing import length
from tidewright.systems.physics.kernels.probing import placed

TURNING_SHARE = 3 / 8
"""A plate that turns carries this much of what its parts would, were each to move as the whole does."""


class Wetted(NamedTuple):
    """Measures of the wet part of an outline."""

    breadth: float  # of what faces down
    height: float  # of what faces one side
    waterline: float
    perimeter: float
    leverage: float  # the integral along it of the square of its normal's lever
    whole: bool


@inlined
def immerse(
    body: Floater, thickness: float, outlines: Outlines, probes: Array[Probe], samples: Samples, water: Water
) -> Wetted:
    """Clips the outline in each strip to the surface there, a line. Until the end, probes hold sums."""
    shape, strips, whole = outlines.shapes[body.outline], body.last - body.first, True
    breadth = height = waterline = perimeter = leverage = 0.0
    for at in range(body.first, body.last):
        probes[at].immersion = -math.inf
    for number in range(shape.first_edge, shape.last_edge):
        edge = placed(body, shape, outlines.edges[number])
        first = min(int((min(edge[0], edge[2]) - body.left) / body.strip), strips - 1)
        last = min(int((max(edge[0], edge[2]) - body.left) / body.strip), strips - 1)
        for strip in range(first, last + 1):
            at, left = body.first + strip, body.left + strip * body.strip
            if not samples.wet[at]:
                whole = False
                continue
            probe, slope = probes[at], samples.slope[at, 0]
            level = samples.level[at] + water.y - body.pivot_y - slope * (left + body.strip / 2)
            ax, ay, bx, by = piece = between(edge, left, left + body.strip)
            depth_a, depth_b = level + slope * ax - ay, level + slope * bx - by
            probe.immersion = max(probe.immersion, depth_a, depth_b)
            body.immersion = max(body.immersion, probe.immersion)
            whole = whole and min(depth_a, depth_b) >= 0
            ax, ay, bx, by = piece = beneath(piece, level, slope)
            side = length(bx - ax, by - ay)
            if side == 0:
                continue
            area, x, y, xx, yy = moments_over(piece, level, slope)
            probe.volume += area
            probe.x, probe.y = probe.x + x, probe.y + y
            probe.spread_x, probe.spread_y = probe.spread_x + xx, probe.spread_y + yy
            probe.bottom += max(bx - ax, 0.0)
            probe.waterplane += bx - ax
            lever = ((ax + bx) * (bx - ax) + (ay + by) * (by - ay)) / (2 * side)
            leverage += side * (lever * lever + side * side / 12)
            height, perimeter = height + abs(by - ay) / 2, perimeter + side
    for at in range(body.first, body.last):
        probe, area = probes[at], probes[at].volume
        if area <= 1e-12 * body.area or probe.bottom <= 0:
            probe.volume = probe.waterplane = 0.0
            continue
        probe.x, probe.y, probe.immersion = probe.x / area, probe.y / area, area / probe.bottom
        probe.spread_x = max(probe.spread_x / area - probe.x * probe.x, 0.0)
        probe.spread_y = max(probe.spread_y / area - probe.y * probe.y, 0.0)
        cut = 0.0 if whole else max(probe.waterplane, 0.0)
        breadth, waterline = breadth + probe.bottom, waterline + cut
        probe.volume, probe.bottom, probe.waterplane = (
            area * thickness,
            probe.bottom * thickness,
            cut * thickness,
        )
        body.displaced += water.density * probe.volume
    return Wetted(breadth, height, waterline, perimeter, leverage, whole)


@inlined
def _take_up(before: float, now: float, slip: float, delta: float) -> float:
    """The force that brings newly carried fluid up to speed (von Kármán, 1929). What is shed gives none."""
    return -max(now - before, 0.0) * slip / delta


@inlined
def carry(body: Floater, hulls: Hulls, wetted: Wetted, slope: float, known: bool, water: Water) -> None:
    """Finds the added mass along and up, and the forces that come with it. The surface halves it."""
    row, delta, thickness = body.row, water.delta, hulls.thickness[body.row]
    cover = body.level - body.pivot_y - body.top
    density = water.density * hulls.added_mass[row] * (1 + clamp(cover / wetted.breadth, 0.0, 1.0)) / 2
    along = density * plate_volume(wetted.height, thickness)
    up = density * plate_volume(wetted.breadth, thickness)
    up = max(up, steadying(body.mass, water.density * G * wetted.waterline * thickness, 0.0, delta))
    upward = follow_surface(hulls, row, body.rise + body.quickening, delta)
    hulls.buoyancy[row, 0] -= along * G * slope  # the fluid's own acceleration takes what is carried with it
    hulls.buoyancy[row, 1] += up * upward
    if known:
        hulls.drag[row, 0] += _take_up(
            hulls.carried[row, 0], along, body.vx - hulls.water_velocity[row, 0], delta
        )
        hulls.drag[row, 1] += _take_up(hulls.carried[row, 1], up, body.vy - hulls.rise[row], delta)
    hulls.carried[row, 0], hulls.carried[row, 1] = along, up


@inlined
def damp_bobbing(body: Floater, hulls: Hulls, probes: Array[Probe], wetted: Wetted, water: Water) -> float:
    """Along the waterline, as the waves that it makes would. Returns the stiffness of turning, in N m."""
    row, waterplane, stiffness = body.row, wetted.waterline * hulls.thickness[body.row], 0.0
    if waterplane <= 0:
        return 0.0
    mass = body.mass + hulls.carried[row, 1]
    damping = bob_damping(
        hulls.damping[row], body.displacing, mass, water.density * G * waterplane, water.delta
    )
    damping *= min(body.displaced / body.mass, 1.0) / waterplane
    for at in range(body.first, body.last):
        probe = probes[at]
        slip = body.vy + body.spin * probe.x - body.rise
        push(body, hulls.drag, probe, 0.0, -damping * probe.waterplane * slip)
        body.spin_damping += damping * probe.waterplane * probe.x * probe.x
        stiffness += water.density * G * probe.waterplane * (probe.x * probe.x + probe.spread_x)
    return stiffness


@inlined
def carry_round(
    body: Floater, hulls: Hulls, wetted: Wetted, stiffness: float, known: bool, delta: float
) -> None:
    """The added inertia: what it carries is spread along its wet sides, and moves as they push it."""
    row = body.row
    inertia = (
        TURNING_SHARE * (hulls.carried[row, 0] + hulls.carried[row, 1]) * wetted.leverage / wetted.perimeter
    )
    inertia = max(inertia, steadying(body.inertia, stiffness, body.spin_damping / 2, delta))
    if known:
        body.torque += _take_up(hulls.carried_inertia[row], inertia, body.spin, delta)
    hulls.carried_inertia[row] = inertia
