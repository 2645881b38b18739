"""From what is wet of each hull to the loads that it puts on its fluid. docs/engine/bodies.md says why."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.physics.kernels.from_above import from_middle
from tidewright.systems.physics.kernels.hull_forces import bob_damping, clamp
from tidewright.systems.physics.kernels.hull_records import (
    Floater,
    G,
    Hulls,
    Load,
    Outlines,
    Probe,
    Samples,
    Wakes,
    Water,
)
from tidewright.systems.physics.kernels.placing import length, rotate
from tidewright.systems.physics.kernels.probing import ALL_LAYERS, HUGE
from tidewright.systems.physics.kernels.records import Dynamics

FULL_STRENGTH = 0.5
EASING, QUICKEST_EASING, SLOWEST_EASING = 0.15, 3.0, 30.0
"""A hull that appears in a fluid displaces this many m²/s of its section, within these many seconds."""
FADE = 4.0
"""Resting drafts of clearance, at which a probe has no load. With fewer, a flared hull feeds waves."""
MEMORY = 6.0
"""Seconds for which a hull remembers the least and the most that it has displaced."""
LONGEST_STRIDE = 1.0
"""Metres in a tick, beyond its own size and speed. A hull that goes further has been put there."""
FOAMING_SPEED = 1.0  # m/s
SPLASH_SPEED, SINKING_SPEED = 1.0, 0.02  # m/s downwards
FOAM_POINTS = 4


@kernel
def catch_up(bodies: Array[Floater], entities: Array[int], dynamics: Dynamics, fluid: int) -> None:
    """Gives a fluid's hulls the velocities that they have just moved at, and drops any that are gone."""
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid != fluid:
            continue
        if entities[row] != body.entity:
            body.fluid = 0
        body.vx, body.vy = rotate(
            dynamics.linear[row, 0], dynamics.linear[row, 1], body.axes_sin, body.axes_cos
        )
        body.spin = dynamics.angular[row]
        if not abs(body.vx) + abs(body.vy) + abs(body.spin) < HUGE:
            body.fluid = 0


@inlined
def _arrive(body: Floater, wakes: Wakes, water: Water, starting: bool) -> None:
    """Starts afresh with a hull that has just been put there. A `starting` fluid is filled round it."""
    row, x, y = body.row, body.x - water.x, body.y - water.y
    stride = LONGEST_STRIDE + math.sqrt(body.area) + 2 * length(body.vx, body.vy) * water.delta
    leapt = length(x - wakes.place[row, 0], y - wakes.place[row, 1]) > stride
    wakes.place[row, 0], wakes.place[row, 1] = x, y
    if starting or leapt or not (body.known or body.orphan):
        wakes.eased[row] = 0.0
    if body.fall <= SPLASH_SPEED or not wakes.eased[row]:
        wakes.plunging[row] = False
    if not (wakes.eased[row] and body.displaced):  # it expects to float its own weight, or to stay as it is
        mass = body.displaced if starting and body.displaced else body.mass
        wakes.resting[row] = wakes.least[row] = wakes.most[row] = min(mass / water.density, body.volume)
    if starting or not body.displaced:
        wakes.eased[row] = 1.0


@inlined
def _ease(body: Floater, hulls: Hulls, wakes: Wakes, water: Water) -> float:
    """The share of its displacement that has been let in."""
    breadth = max(hulls.thickness[body.row], 1.0) if water.side_view else math.sqrt(body.area)
    seconds = clamp(body.displaced / (water.density * breadth * EASING), QUICKEST_EASING, SLOWEST_EASING)
    eased = wakes.eased[body.row] = min(wakes.eased[body.row] + water.delta / seconds, 1.0)
    return eased * eased * (3 - 2 * eased)


@inlined
def _resting_volume(body: Floater, hulls: Hulls, wakes: Wakes, water: Water) -> float:
    """It changes only once the hull has stopped passing through it: to follow a swing late would feed it."""
    row, volume, kept = body.row, body.displaced / water.density, MEMORY / (MEMORY + water.delta)
    wakes.least[row] = volume + min(wakes.least[row] - volume, 0.0) * kept
    wakes.most[row] = volume + max(wakes.most[row] - volume, 0.0) * kept
    if (body.vy if water.side_view else hulls.climb[row]) > -SINKING_SPEED:
        # Something holds it up. A limit that rose again with the fluid would raise the fluid.
        wakes.most[row] = min(wakes.most[row], 2 * volume)
    wakes.resting[row] = clamp(wakes.resting[row], wakes.least[row], wakes.most[row])
    return min(wakes.resting[row], 2 * volume)


@inlined
def _plan_area(body: Floater, hulls: Hulls, outlines: Outlines, water: Water, at: int) -> float:
    """Of a probe, wet or not."""
    if water.side_view:
        return body.strip * hulls.thickness[body.row]
    shape = outlines.shapes[body.outline]
    return body.area * outlines.patches[shape.first_patch + at - body.first].area / shape.area


@inlined
def _footing(probe: Probe, wet: bool, fade: float) -> float:
    """A probe's weight in the resting volume: even, but fading as the fluid falls away beneath it.

    To fade while it is still wet would add more than the rise that caused it, and so make waves.
    """
    return clamp(1 + probe.immersion / fade, 0.0, 1.0) if wet else 0.0


@inlined
def _displace(
    body: Floater,
    hulls: Hulls,
    outlines: Outlines,
    probes: Array[Probe],
    samples: Samples,
    water: Water,
    resting: float,
    share: float,
    loads: Array[Load],
    count: int,
) -> int:
    """A load for each probe that is wet or nearly so, where it will be when the tick ends."""
    row, delta = body.row, water.delta
    bottom = waterplane = footing = spread_x = spread_y = 0.0
    for at in range(body.first, body.last):
        bottom, waterplane = bottom + probes[at].bottom, waterplane + probes[at].waterplane
        spread_x, spread_y = max(spread_x, probes[at].spread_x), max(spread_y, probes[at].spread_y)
    draft, stiffness = body.displaced / (water.density * bottom), water.density * G * waterplane
    fade = FADE * resting / bottom
    for at in range(body.first, body.last):
        area = _plan_area(body, hulls, outlines, water, at)
        footing += area * _footing(probes[at], samples.wet[at], fade)
    mass = body.mass + (hulls.carried[row, 1] if water.side_view else hulls.carried_heave[row])
    lead = (
        bob_damping(hulls.damping[row], False, mass, stiffness, delta) / stiffness if stiffness > 0 else 0.0
    )
    top = body.pivot_y + body.top if water.side_view else hulls.elevation[row] + hulls.thickness[row]
    for at in range(body.first, body.last):
        probe = probes[at]
        weight = _footing(probe, samples.wet[at], fade)
        if weight <= 0:
            continue
        part = resting * _plan_area(body, hulls, outlines, water, at) / footing
        load, count = loads[count], count + 1
        if water.side_view:
            x = body.left + (at - body.first + 0.5) * body.strip  # where the fluid was sampled
            load.vx, load.climb = body.vx, body.vy + body.spin * (probe.x if probe.volume else x)
            load.long, load.cos = body.strip, 1.0
            load.y = load.vy = load.broad = load.sin = 0.0
        else:
            x = probe.x
            load.vx, load.vy = body.vx - body.spin * probe.y, body.vy + body.spin * probe.x
            ahead, aside = from_middle(body, probe)
            load.climb = hulls.climb[row] + hulls.tilting[row, 0] * ahead + hulls.tilting[row, 1] * aside
            load.long, load.broad = math.sqrt(12 * spread_x), math.sqrt(12 * spread_y)
            load.y, load.sin, load.cos = body.pivot_y - water.y + probe.y, body.sin, body.cos
        load.entity, load.x = body.entity, body.pivot_x - water.x + x
        load.flow_x, load.flow_y = hulls.water_velocity[row, 0], hulls.water_velocity[row, 1]
        load.volume, load.resting = share * probe.volume, share * part * weight
        load.waterplane = share * (
            probe.waterplane if probe.volume else part / fade
        )  # so a fade is damped too
        load.level, load.floor = samples.level[at], samples.floor[at]
        load.draft, load.cover = draft, max(body.level - top, 0.0)
        load.lead = lead if probe.volume else 0.0  # a damper that the hull did not feel could do work
    return count


@inlined
def _merge(
    body: Floater, water: Water, long: float, broad: float, loads: Array[Load], first: int, last: int
) -> None:
    """Makes one load of a whole footprint's."""
    load = loads[first]
    level, climb = load.waterplane * load.level, load.waterplane * load.climb
    for at in range(first + 1, last):
        other = loads[at]
        level, climb = level + other.waterplane * other.level, climb + other.waterplane * other.climb
        load.volume, load.resting = load.volume + other.volume, load.resting + other.resting
        load.waterplane += other.waterplane
    if load.waterplane > 0:
        load.level, load.climb = level / load.waterplane, climb / load.waterplane
    load.x, load.y = body.pivot_x - water.x + body.arm_x, body.pivot_y - water.y + body.arm_y
    load.vx, load.vy = body.vx - body.spin * body.arm_y, body.vy + body.spin * body.arm_x
    load.long, load.broad = long, broad


@inlined
def _churn(
    body: Floater,
    hulls: Hulls,
    water: Water,
    long: float,
    broad: float,
    strength: float,
    small: bool,
    foam: Matrix[float],
    count: int,
) -> int:
    """Foam on both sides of the bow, and twice as much at the stern. A `small` hull's is all in one spot."""
    row = body.row
    slip_x = body.vx - hulls.water_velocity[row, 0]
    slip_y = 0.0 if water.side_view else body.vy - hulls.water_velocity[row, 1]
    speed = length(slip_x, slip_y)
    if speed <= FOAMING_SPEED or (water.side_view and hulls.submerged[row] >= 1):
        return count
    way_x, way_y = slip_x / speed, slip_y / speed
    along, across = rotate(way_x, way_y, -body.sin, body.cos)
    half_length = (abs(along) * long + abs(across) * broad) / 2
    quarter_beam = (abs(across) * long + abs(along) * broad) / 4
    churn = strength * (speed - FOAMING_SPEED) * 2.5 * water.delta
    middle_x, middle_y = body.pivot_x + body.arm_x - water.x, body.pivot_y + body.arm_y - water.y
    if small:
        foam[count, 0], foam[count, 1] = (
            middle_x - way_x * half_length / 3,
            middle_y - way_y * half_length / 3,
        )
        foam[count, 2] = 3 * churn
        return count + 1
    for point in range(FOAM_POINTS):
        at, bow = count + point, point < 2
        ahead, aside = half_length if bow else -half_length, quarter_beam if point % 2 else -quarter_beam
        x, y = rotate(ahead, aside, way_y, way_x)
        foam[at, 0], foam[at, 1], foam[at, 2] = middle_x + x, middle_y + y, churn / 2 if bow else churn
    return count + FOAM_POINTS


@kernel
def find_loads(
    bodies: Array[Floater],
    hulls: Hulls,
    wakes: Wakes,
    outlines: Outlines,
    waters: Array[Water],
    samples: Samples,
    probes: Array[Probe],
    mask: int,
    grain: float,
    starting: bool,
    loads: Array[Load],
    foam: Matrix[float],
) -> tuple[int, int]:
    """Fills `loads` and `foam`, and counts each."""
    water, count, spots = waters[0], 0, 0
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid != water.entity or not (wakes.present[row] and body.mass > 0):
            continue
        if not (wakes.strength[row] > 0 and (body.layer & mask or mask == ALL_LAYERS)):
            wakes.eased[row] = 0.0
            continue
        _arrive(body, wakes, water, starting)
        if not body.displaced > 0:
            continue
        share = _ease(body, hulls, wakes, water) * min(wakes.strength[row] / FULL_STRENGTH, 1.0)
        if water.side_view:  # its fluid is 1 m broad, or as broad as a hull that would not fit
            share /= max(hulls.thickness[row], 1.0)
        resting, first, shape = (
            _resting_volume(body, hulls, wakes, water),
            count,
            outlines.shapes[body.outline],
        )
        count = _displace(body, hulls, outlines, probes, samples, water, resting, share, loads, count)
        long, broad = shape.width * abs(body.scale_x), shape.height * abs(body.scale_y)
        small = max(long, broad) <= grain
        if small and count > first and not water.side_view:
            _merge(body, water, long, broad, loads, first, count)
            count = first + 1
        for at in range(first, count):
            loads[at].filled_round = starting
        spots = _churn(body, hulls, water, long, broad, wakes.strength[row], small, foam, spots)
    return count, spots


@kernel
def pass_on_answers(bodies: Array[Floater], answers: Matrix[float], hulls: Hulls) -> None:
    """Both are in the order of their entities."""
    at = 0
    for index in range(len(bodies)):
        entity, row = bodies[index].entity, bodies[index].row
        while at < len(answers) and answers[at, 0] < entity:
            at += 1
        if at < len(answers) and answers[at, 0] == entity:
            hulls.told[row], hulls.told_rise[row] = True, answers[at, 1]
            hulls.told_slope[row, 0], hulls.told_slope[row, 1] = answers[at, 2], answers[at, 3]
