"""A hull seen from above: a prism on its footprint, which keeps its own elevation, pitch and roll.

Its mass is spread evenly and ballasted low, so it floats level and never capsizes.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, inlined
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
    Outlines,
    Probe,
    Samples,
    Water,
)
from tidewright.systems.physics.kernels.placing import length, rotate
from tidewright.systems.physics.kernels.probing import arm_to
from tidewright.systems.physics.kernels.records import Dynamics

GROUND_FRICTION = 0.4
STEEPEST_TILT, STEEPEST_GROUND = 0.6, 2.0
SETTLING = 12.0
"""Per second: how soon it lies as the ground does, or comes level when it is under or in the air."""


@inlined
def launch(body: Floater, hulls: Hulls, water: Water) -> None:
    """A hull that is new to a fluid starts afloat, or at its `drop_height`."""
    row = body.row
    drop, draft = hulls.drop_height[row], min(body.mass / (water.density * body.area), hulls.thickness[row])
    hulls.elevation[row] = max(body.level if drop > 0 else body.level - draft, body.floor) + drop


@inlined
def from_middle(body: Floater, probe: Probe) -> tuple[float, float]:
    """How far a probe is towards the bow, and to port."""
    return rotate(probe.x - body.arm_x, probe.y - body.arm_y, -body.sin, body.cos)


@inlined
def immerse(
    body: Floater, hulls: Hulls, outlines: Outlines, probes: Array[Probe], samples: Samples, water: Water
) -> bool:
    """Returns whether all of it is under."""
    row, shape, whole = body.row, outlines.shapes[body.outline], True
    for at in range(body.first, body.last):
        probe, patch = probes[at], outlines.patches[shape.first_patch + at - body.first]
        probe.x, probe.y = arm_to(body, shape, patch.x, patch.y)
        probe.spread_x = patch.spread_x * body.scale_x * body.scale_x
        probe.spread_y = patch.spread_y * body.scale_y * body.scale_y
        ahead, aside = from_middle(body, probe)
        probe.immersion = (
            samples.level[at] - hulls.elevation[row] - hulls.pitch[row] * ahead - hulls.roll[row] * aside
        )
        under = probe.immersion >= hulls.thickness[row]
        whole = whole and under and samples.wet[at]
        if samples.wet[at]:
            body.immersion = max(body.immersion, probe.immersion)
        if samples.wet[at] and probe.immersion > 0:
            probe.bottom = body.area * patch.area / shape.area
            probe.volume = probe.bottom * min(probe.immersion, hulls.thickness[row])
            probe.waterplane = 0.0 if under else probe.bottom
            body.displaced += water.density * probe.volume
    return whole


@inlined
def heave(
    body: Floater, hulls: Hulls, outlines: Outlines, probes: Array[Probe], known: bool, water: Water
) -> None:
    """It carries what a plate would, or half of that at the surface, and shares its momentum on landing."""
    row, delta, shape, bottom = body.row, water.delta, outlines.shapes[body.outline], 0.0
    for at in range(body.first, body.last):
        bottom += probes[at].bottom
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
    if known:
        climb -= max(carried - hulls.carried_heave[row], 0.0) * (climb - hulls.rise[row]) / mass
    damping = bob_damping(hulls.damping[row], body.displacing, mass, stiffness, delta)
    damping *= min(body.displaced / body.mass, 1.0)
    climb += (force + damping * (body.rise - climb)) / mass * delta
    elevation = hulls.elevation[row] + climb * delta
    hulls.aground[row] = elevation < body.floor
    hulls.elevation[row], hulls.climb[row] = max(elevation, body.floor), 0.0 if hulls.aground[row] else climb
    hulls.carried_heave[row] = carried


@inlined
def ground_slope(body: Floater, probes: Array[Probe], samples: Samples) -> tuple[float, float]:
    """Towards the bow and to port, by least squares."""
    rise_ahead = rise_aside = spread_ahead = spread_aside = 0.0
    for at in range(body.first, body.last):
        (ahead, aside), height = from_middle(body, probes[at]), samples.floor[at] - body.floor
        rise_ahead, spread_ahead = rise_ahead + ahead * height, spread_ahead + ahead * ahead
        rise_aside, spread_aside = rise_aside + aside * height, spread_aside + aside * aside
    ahead, aside = rise_ahead / max(spread_ahead, 1e-9), rise_aside / max(spread_aside, 1e-9)
    return clamp(ahead, -STEEPEST_GROUND, STEEPEST_GROUND), clamp(aside, -STEEPEST_GROUND, STEEPEST_GROUND)


@inlined
def _swing(
    angle: float, rate: float, acceleration: float, damping: float, delta: float
) -> tuple[float, float]:
    rate = (rate + acceleration * delta) / (1 + damping * delta)
    angle += rate * delta
    return clamp(angle, -STEEPEST_TILT, STEEPEST_TILT), rate if abs(angle) < STEEPEST_TILT else 0.0


@inlined
def tilt(
    body: Floater,
    hulls: Hulls,
    fittings: Fittings,
    outlines: Outlines,
    probes: Array[Probe],
    samples: Samples,
    water: Water,
) -> None:
    """Pitch and roll, by the moments of its upthrust. A keel grips low down, so it heels out of a turn."""
    row, shape, weight = body.row, outlines.shapes[body.outline], water.density * G
    pitch, roll, pitching, rolling, waterplane = hulls.pitch[row], hulls.roll[row], 0.0, 0.0, 0.0
    for at in range(body.first, body.last):
        probe = probes[at]
        ahead, aside = from_middle(body, probe)
        slope = rotate(samples.slope[at, 0], samples.slope[at, 1], -body.sin, body.cos)
        pitching += weight * (probe.volume * ahead + probe.waterplane * probe.spread_x * (slope[0] - pitch))
        rolling += weight * (probe.volume * aside + probe.waterplane * probe.spread_y * (slope[1] - roll))
        waterplane += probe.waterplane
    if fittings.drag_across[row] > max(fittings.drag_along[row], 0.0):
        _, grip = rotate(hulls.drag[row, 0], hulls.drag[row, 1], -body.sin, body.cos)
        keel = 1 - fittings.drag_along[row] / fittings.drag_across[row]
        rolling += keel * grip * body.displaced / (water.density * body.area) / 2
    mass = body.mass + hulls.carried_heave[row] / 2
    pitching /= mass * max(shape.spread_x * body.scale_x * body.scale_x, 1e-12)
    rolling /= mass * max(shape.spread_y * body.scale_y * body.scale_y, 1e-12)
    damping = bob_damping(hulls.damping[row], body.displacing, mass, weight * waterplane, water.delta) / mass
    if hulls.aground[row] or not waterplane:
        ahead, aside = ground_slope(body, probes, samples) if hulls.aground[row] else (0.0, 0.0)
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
    body: Floater, fittings: Fittings, dynamics: Dynamics, slope: tuple[float, float], delta: float
) -> None:
    """It slides downhill. Friction is whatever would stop it in this tick, up to Coulomb's limit."""
    row, load = body.row, max(body.mass * G - body.support, 0.0)
    uphill_x, uphill_y = rotate(slope[0], slope[1], body.sin, body.cos)
    x, y = fittings.force[row, 0] - load * uphill_x, fittings.force[row, 1] - load * uphill_y
    stop_x, stop_y = x + body.vx * body.mass / delta, y + body.vy * body.mass / delta
    grip = min(GROUND_FRICTION * load / max(length(stop_x, stop_y), 1e-9), 1.0)
    fittings.force[row, 0], fittings.force[row, 1] = x - stop_x * grip, y - stop_y * grip
    dynamics.angular[row] /= 1 + 4 * delta * load / (body.mass * G)
