"""One tick of a surfer's motion in each phase. These know nothing of the tree."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.icewave import assist
from tidewright.scenes.icewave.planing import GRAVITY, MASS, PROBES, WEIGHT, Load, Probe, water_load
from tidewright.scenes.icewave.surfer import BACK_REACH, FORWARD_REACH, SIDE_REACH, STANCE, Phase, Surfer

ROLL_INERTIA, PITCH_INERTIA, YAW_INERTIA = 4.0, 10.0, 7.0
ROLL_DAMPING, PITCH_DAMPING, YAW_DAMPING = 44.0, 110.0, 25.0
"""The rider's legs, in N m s."""
HARDEST_CARVE = 0.8 * WEIGHT
CROUCH_COST = 0.2
"""The share of sideways reach that a crouch gives up."""
FRONT_FOOT = 0.62
"""A rider who leans sideways also leans this much forward, without which every carve would stall."""
TRIM, DRAFT = 0.2, 0.07
"""A board's usual angle to the water, and its depth in it."""
JUMP_SPEED, CROUCHED_JUMP_SPEED = 3.1, 4.4
SPIN_RATE, TUCKED_SPIN_RATE = 10.5, 13.5
SPINNING_LEAN, SLOPPY = 0.35, 0.6
"""A rider who lands a spin while still leaning into it staggers by so much."""
SPOTTING_TIME = 0.2
"""The assist ends a spin this many seconds before the landing."""


def feel_water(surfer: Surfer, probes: Sequence[Probe]) -> tw.Vector2:
    """Note the water's mean height and flow, and return its mean slope."""
    height = flow_x = flow_y = slope_x = slope_y = 0.0
    for surface, flow, slope in probes:
        height, flow_x, flow_y = height + surface, flow_x + flow[0], flow_y + flow[1]
        slope_x, slope_y = slope_x + slope[0], slope_y + slope[1]
    count = len(PROBES)
    surfer.surface = height / count
    surfer.flow = tw.Vector2(flow_x / count - surfer.velocity.x, flow_y / count - surfer.velocity.y)
    return tw.Vector2(slope_x / count, slope_y / count)


def shift_weight(surfer: Surfer, helped: float) -> None:
    reach = SIDE_REACH * (1 - CROUCH_COST * surfer.crouch)
    across = tw.clamp(surfer.lean.x * reach + helped * assist.counter_lean(surfer), -SIDE_REACH, SIDE_REACH)
    ahead = min(surfer.lean.y + FRONT_FOOT * abs(surfer.lean.x), 1 - helped * assist.nose_guard(surfer))
    surfer.weight = STANCE + (across, ahead * (FORWARD_REACH if ahead > 0 else BACK_REACH))


def ride(surfer: Surfer, probes: Sequence[Probe], helped: float, delta: float) -> Load:
    """The gap between the weight and the water's centre of force pitches and rolls the board."""
    load = water_load(surfer, probes)
    gap, bearing = surfer.weight - load.pressure, min(load.support, 2 * WEIGHT)
    surfer.rolling = _spun(surfer.rolling, bearing * gap.x, ROLL_INERTIA, ROLL_DAMPING, delta)
    surfer.pitching = _spun(surfer.pitching, -bearing * gap.y, PITCH_INERTIA, PITCH_DAMPING, delta)
    surfer.turning = _spun(surfer.turning, load.yawing, YAW_INERTIA, YAW_DAMPING, delta)
    force = load.force + assist.steadying_force(surfer) * helped if helped else load.force
    surfer.velocity += force * (delta / MASS)
    surfer.climb += (load.support / MASS - GRAVITY) * delta
    surfer.roll += surfer.rolling * delta
    surfer.pitch += surfer.pitching * delta
    _move(surfer, delta)

    surfer.pressure, surfer.force, surfer.lift = load.pressure, load.force, load.lift / WEIGHT
    carve = tw.clamp(load.sideways / HARDEST_CARVE, -1.0, 1.0)
    surfer.carve = tw.lerp(surfer.carve, carve, min(20 * delta, 1.0))
    surfer.spray = abs(surfer.carve)
    return load


def jump(surfer: Surfer) -> None:
    """A board that a surge is already lifting goes higher."""
    lifted = tw.clamp(surfer.climb, -1.2, 1.2)
    surfer.climb = lifted + JUMP_SPEED + (CROUCHED_JUMP_SPEED - JUMP_SPEED) * surfer.crouch
    surfer.jump_wanted, surfer.leapt = 0.0, True
    surfer.enter(Phase.AIRBORNE)


def crookedness(surfer: Surfer) -> float:
    """The angle by which the nearer end of the board misses the course."""
    return math.remainder(surfer.heading - surfer.course, math.pi)


def seconds_to_land(surfer: Surfer) -> float:
    drop = max(surfer.height - surfer.surface, 0.0)
    return (surfer.climb + math.sqrt(surfer.climb * surfer.climb + 2 * GRAVITY * drop)) / GRAVITY


def fly(surfer: Surfer, slope: tw.Vector2, helped: float, delta: float) -> None:
    """Leaning sideways spins the board. Otherwise the rider brings its nearer end round to the course."""
    spin = surfer.lean.x if surfer.leapt and seconds_to_land(surfer) > SPOTTING_TIME * helped else 0.0
    if abs(spin) > SPINNING_LEAN:
        wanted = -spin * tw.lerp(SPIN_RATE, TUCKED_SPIN_RATE, surfer.crouch)
    else:
        coming = math.remainder(crookedness(surfer) + 0.05 * surfer.turning, math.pi)
        wanted = tw.clamp(-11 * coming, -SPIN_RATE, SPIN_RATE)
    surfer.turning = tw.lerp(surfer.turning, wanted, min(22 * delta, 1.0))
    surfer.climb -= GRAVITY * delta
    tilt = _tilt(surfer).lerp(slope - surfer.flow.normalized() * TRIM, min(9 * delta, 1.0))
    _move(surfer, delta)
    surfer.pitch, surfer.roll = tilt.dot(surfer.ahead), -tilt.dot(surfer.right)
    _leave_water(surfer)


def touch_down(surfer: Surfer) -> int:
    """Make the end that leads the nose, and return the half turns that were made."""
    halves = round((surfer.heading - surfer.course) / math.pi)
    surfer.heading -= halves * math.pi
    if halves % 2:
        surfer.pitch, surfer.roll, surfer.switched = -surfer.pitch, -surfer.roll, not surfer.switched
    if halves and abs(surfer.lean.x) > SPINNING_LEAN:
        surfer.stagger = max(surfer.stagger, SLOPPY)
    surfer.turning *= 0.3
    surfer.climb *= 0.45  # the knees take the rest
    surfer.enter(Phase.RIDING)
    return abs(halves)


def hold(surfer: Surfer, slope: tw.Vector2, delta: float) -> None:
    """Glide to a stand, whatever the water does."""
    ease = min(8 * delta, 1.0)
    surfer.velocity *= 1 - ease
    surfer.position += surfer.velocity * delta
    surfer.height = tw.lerp(surfer.height, surfer.surface - DRAFT, min(20 * delta, 1.0))
    surfer.pitch = tw.lerp(surfer.pitch, slope.dot(surfer.ahead) + TRIM, ease)
    surfer.heading = math.remainder(surfer.heading, math.tau) * (1 - ease)
    surfer.roll = tw.lerp(surfer.roll, tw.clamp(surfer.roll, -0.05, 0.05), ease)
    surfer.climb = surfer.turning = 0.0
    _leave_water(surfer)


def drift(surfer: Surfer, delta: float) -> None:
    """The river carries off whoever has fallen."""
    surfer.velocity += surfer.flow * min(2.5 * delta, 1.0)
    surfer.climb = (surfer.surface - 0.1 - surfer.height) * 8
    surfer.turning *= 1 - min(2 * delta, 1.0)
    _move(surfer, delta)
    _leave_water(surfer)


def _tilt(surfer: Surfer) -> tw.Vector2:
    """The board's rise per metre, in the world's axes."""
    return surfer.ahead * surfer.pitch - surfer.right * surfer.roll


def _spun(rate: float, moment: float, inertia: float, damping: float, delta: float) -> float:
    return (rate + moment / inertia * delta) / (1 + damping / inertia * delta)


def _move(surfer: Surfer, delta: float) -> None:
    surfer.position += surfer.velocity * delta
    surfer.height += surfer.climb * delta
    surfer.heading += surfer.turning * delta


def _leave_water(surfer: Surfer) -> None:
    surfer.pitching = surfer.rolling = surfer.lift = surfer.carve = surfer.spray = 0.0
    surfer.force, surfer.pressure = tw.Vector2(), surfer.weight
