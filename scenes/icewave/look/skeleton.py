"""Poses a rider's joints and board from a `Stance`. It has no memory, so a seek cannot upset it."""

from __future__ import annotations

import math
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.surfer import Phase, Surfer

Point3 = tuple[float, float, float]
"""Plain numbers, as numpy is several times slower for so few."""
Axes = tuple[Point3, Point3, Point3]
HIP, NECK, HEAD = 0, 1, 2
ARMS, LEGS = ((3, 4, 5), (6, 7, 8)), ((0, 9, 10), (0, 11, 12))
"""From shoulder to hand and from hip to foot, the leading one first."""
LEG_BONE, ARM_BONE = 0.47, 0.3
OPENNESS = 0.95
"""How far the shoulders turn from the stance to face the nose."""
PLUNGE_TIME = 0.32
"""From losing the board to hitting the water."""
UP = (0.0, 0.0, 1.0)


class Stance(NamedTuple):
    """All that is drawn of a surfer, in the units of `Surfer`."""

    seat: int
    x: float
    y: float
    height: float
    surface: float
    heading: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    lean_x: float = 0.0
    lean_y: float = 0.0
    crouch: float = 0.0
    carve: float = 0.0
    switched: float = 0.0
    fallen: float = 0.0
    """Seconds since a fall, or 0."""
    joy: float = 0.0
    """1 with both arms in the air."""

    @classmethod
    def of(cls, one: Surfer, joy: float = 0.0) -> Stance:
        fallen = one.phase_time + 1e-3 if one.phase is Phase.FALLEN else 0.0
        (x, y), surface = one.position, one.surface
        if y < river.CREST_Y:  # kept in view, on the white water that is drawn over the hollow there
            y, surface = river.CREST_Y - 0.45 * math.tanh(river.CREST_Y - y), river.TAILWATER.level
        place = x, y, one.height - one.surface + surface, surface, one.heading, one.pitch, one.roll
        return cls(one.seat, *place, *one.lean, one.crouch, one.carve, float(one.switched), fallen, joy)

    @property
    def air(self) -> float:
        """From 0 on the water to 1 well clear of it."""
        return tw.clamp((self.height - self.surface - 0.05) * 3)

    @property
    def shown_x(self) -> float:
        """A rider who is thrown towards a wall is kept clear of it."""
        room = 1.7 * tw.smoothstep(0, 0.5, self.fallen)
        return tw.clamp(self.x, room, river.WIDTH - room)

    @property
    def falling_side(self) -> float:
        return math.copysign(1.0, self.roll)


def moved(point: Point3, way: Point3, distance: float = 1.0) -> Point3:
    return point[0] + way[0] * distance, point[1] + way[1] * distance, point[2] + way[2] * distance


def dot(one: Point3, other: Point3) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def _axes(roll: float, pitch: float, heading: float) -> Axes:
    """Right, ahead and up, after the three turns in that order."""
    sin_roll, cos_roll, sin_pitch, cos_pitch = (
        math.sin(roll),
        math.cos(roll),
        math.sin(pitch),
        math.cos(pitch),
    )
    sin, cos, right_y, up_y = (
        math.sin(heading),
        math.cos(heading),
        sin_roll * sin_pitch,
        -cos_roll * sin_pitch,
    )
    return (
        (cos_roll * cos - right_y * sin, cos_roll * sin + right_y * cos, -sin_roll * cos_pitch),
        (-cos_pitch * sin, cos_pitch * cos, sin_pitch),
        (sin_roll * cos - up_y * sin, sin_roll * sin + up_y * cos, cos_roll * cos_pitch),
    )


def _turned(points: list[Point3], axes: Axes) -> list[Point3]:
    (a, b, c), (d, e, f), (g, h, i) = axes
    return [(x * a + y * d + z * g, x * b + y * e + z * h, x * c + y * f + z * i) for x, y, z in points]


def board_frame(stance: Stance) -> tuple[Axes, Point3]:
    """The board's axes and its offset. A lost board flips through the air."""
    time, side = stance.fallen, stance.falling_side
    flown = tw.smoothstep(0, 0.6, time)
    roll = stance.roll * 1.3 * (1 - flown) + side * math.pi * flown
    pitch = stance.pitch + 1.1 * math.sin(math.pi * flown)
    axes = _axes(roll, pitch, stance.heading + side * flown)
    return axes, (-side * 0.7 * flown, 0.0, max(time * (4.6 - 7.7 * time), 0.0))


def _bend(start: Point3, end: Point3, bone: float, towards: Point3) -> Point3:
    """The knee or elbow between two joints."""
    span = moved(end, start, -1)
    squared = max(dot(span, span), 1e-6)
    out = moved(towards, span, -dot(towards, span) / squared)
    bulge = math.sqrt(max(bone**2 - squared / 4, 0.0) / max(dot(out, out), 1e-6))
    return moved(moved(start, span, 0.5), out, bulge)


def pose(stance: Stance, time: float) -> list[Point3]:
    """The joints, in metres from the middle of the board along the river's axes."""
    facing = 1.0 if bool(stance.seat) == (stance.switched > 0.5) else -1.0
    air, flail = stance.air, tw.clamp(stance.fallen * 8)
    bob = 0.05 * math.sin(time * 5.3 + stance.seat * 2)
    low = tw.clamp(0.8 * stance.crouch + 0.15 * abs(stance.carve) + 0.3 * air + bob + 0.08)
    low *= 1 - max(stance.joy, flail)
    chest = facing * math.cos(OPENNESS), math.sin(OPENNESS), 0.0
    across = -facing * math.sin(OPENNESS), math.cos(OPENNESS), 0.0
    hip = -facing * (0.02 + 0.13 * low), -0.1 + 0.14 * stance.lean_y, 0.83 - 0.4 * low
    spine = facing * (0.13 + 0.24 * low), 0.03 + 0.12 * stance.lean_y, 0.52 - 0.16 * low
    joints = [hip, moved(hip, spine), moved(moved(hip, spine, 1.2), UP, 0.1)]
    bank = tw.clamp(stance.roll * 0.6 + stance.lean_x * 0.22 + stance.carve * 0.16, -0.9, 0.9)
    bank *= 1 - 0.6 * air
    for side in (1, -1):
        shoulder = moved(moved(hip, spine, 0.88), across, 0.2 * side)
        wave = math.sin(time * (3.1 + 16 * flail) + side * 1.7 + stance.seat) * (0.12 + 0.5 * flail)
        raised = -0.45 + wave + bank * side * across[0] * 0.5 + 0.8 * air + 1.5 * max(stance.joy, flail * 0.8)
        hand = moved(moved(shoulder, across, 0.53 * side * math.cos(raised)), UP, 0.53 * math.sin(raised))
        hand = moved(hand, chest, 0.12)
        if side < 0:  # a tucked rider grabs the rail
            hand = moved(hand, moved((facing * 0.28, -0.2, 0.1), hand, -1), air * stance.crouch)
        joints += [shoulder, _bend(shoulder, hand, ARM_BONE, moved((0, 0, air - 0.5), chest, -0.6)), hand]
    joints = _turned(joints, _axes(bank, 0.0, stance.heading))
    apart = facing * 0.11 - 0.3 * math.cos(time * 13) * flail
    board = _axes(stance.roll * 1.3, stance.pitch, stance.heading)
    feet = _turned([(-apart, 0.24, 0.07), (apart, -0.45, 0.07)], board)
    knees = _turned([(-facing * 0.75, 1.0, 0.2), (facing, 0.1, 0.0)], _axes(0.0, 0.0, stance.heading))
    for foot, knee in zip(feet, knees, strict=True):
        joints += [_bend(joints[HIP], foot, LEG_BONE, knee), foot]
    return _wipe_out(joints, stance) if stance.fallen else joints


def _wipe_out(joints: list[Point3], stance: Stance) -> list[Point3]:
    """Thrown sideways and under, and then up again with only head and arms above the water."""
    time, side, hip = stance.fallen, stance.falling_side, joints[HIP]
    surfaced = tw.smoothstep(0.48, 0.78, time)
    tumble = _axes(side * min(time * 4.6, 2.1) * (1 - surfaced), 0.0, 0.0)
    drop = max(time * (2.4 - 11 * time), -1.2) + surfaced * (1.2 - hip[2] - 0.42)
    thrown = moved(hip, (side * 0.9 * tw.smoothstep(0, 0.5, time), 0.0, drop))
    return [moved(thrown, joint) for joint in _turned([moved(joint, hip, -1) for joint in joints], tumble)]
