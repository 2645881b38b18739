"""From what is wet of each hull to the loads that it puts on its fluid. docs/engine/bodies.md says why."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.physics.kernels.hull_forces import bob_damping, clamp
from tidewright.systems.physics.kernels.hull_records import (
    Floater,
    G,
    Hulls,
    Load,
    Outline,
    Wakes,
    Water,
)
from tidewright.systems.physics.kernels.placing import length, rotate
from tidewright.systems.physics.kernels.probing import ALL_LAYERS, HUGE
from tidewright.systems.physics.kernels.sum_records import Pose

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
def _displace(body: Floater, hulls: Hulls, water: Water, resting: float, share: float, load: Load) -> None:
    row, stiffness = body.row, water.density * G * body.waterplane
    load.vx, load.vy = body.vx - body.spin * body.arm_y, body.vy + body.spin * body.arm_x
    if water.side_view:
        load.climb, load.tilt_x, load.vx = load.vy, body.spin, body.vx
        load.vy = load.spin = load.tilt_y = 0.0
        top, carried = body.top, hulls.carried[row, 1]
    else:
        load.spin, load.climb = body.spin, hulls.climb[row]
        load.tilt_x, load.tilt_y = rotate(hulls.tilting[row, 0], hulls.tilting[row, 1], body.sin, body.cos)
        top, carried = hulls.elevation[row] + hulls.thickness[row], hulls.carried_heave[row]
    load.flow_x, load.flow_y = hulls.water_velocity[row, 0], hulls.water_velocity[row, 1]
    load.bulk, load.plan, load.resting = share * body.bulk, share * body.plan, share * resting
    load.fade, load.draft = FADE * resting / body.bottom, body.displaced / (water.density * body.bottom)
    damping = bob_damping(hulls.damping[row], False, body.mass + carried, stiffness, water.delta)
    load.cover, load.lead = max(body.level - top, 0.0), damping / stiffness if stiffness > 0 else 0.0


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
    entities: Array[int],
    linear: Matrix[float],
    angular: Array[float],
    hulls: Hulls,
    wakes: Wakes,
    shapes: Array[Outline],
    waters: Array[Water],
    poses: Array[Pose],
    mask: int,
    grain: float,
    starting: bool,
    loads: Array[Load],
    foam: Matrix[float],
) -> tuple[int, int]:
    """Fills `loads` and `foam`, and counts each. Hulls have the velocities that they have just moved at."""
    water, count, spots = waters[0], 0, 0
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid != water.entity or entities[row] != body.entity:
            continue
        body.vx, body.vy = rotate(linear[row, 0], linear[row, 1], body.axes_sin, body.axes_cos)
        body.spin = angular[row]
        if not (wakes.present[row] and body.mass > 0 and abs(body.vx) + abs(body.vy) + abs(body.spin) < HUGE):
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
        load, shape, count = loads[count], shapes[body.outline], count + 1
        _displace(body, hulls, water, _resting_volume(body, hulls, wakes, water), share, load)
        long, broad = shape.width * abs(body.scale_x), shape.height * abs(body.scale_y)
        small = max(long, broad) <= grain
        load.pose, load.merged, load.filled_round = body.pose, small and not water.side_view, starting
        if water.side_view:
            load.long, load.broad = float(poses[body.pose].strip) * body.unit, 0.0
        elif small:
            load.long, load.broad = long, broad
        else:
            load.long, load.broad = (
                shape.patch_width * abs(body.scale_x),
                shape.patch_height * abs(body.scale_y),
            )
        spots = _churn(body, hulls, water, long, broad, wakes.strength[row], small, foam, spots)
    return count, spots
