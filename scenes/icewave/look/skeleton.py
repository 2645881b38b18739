"""Poses a rider's joints and board from a `Stance`. It has no memory, so a seek cannot upset it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.surfer import Phase, Surfer

Points = NDArray[np.float64]
HIP, NECK, HEAD = 0, 1, 2
ARMS, LEGS = ((3, 4, 5), (6, 7, 8)), ((0, 9, 10), (0, 11, 12))
"""From shoulder to hand and from hip to foot, the leading one first."""
LEG_BONE, ARM_BONE = 0.47, 0.3
OPENNESS = 0.95
"""How far the shoulders turn from the stance to face the nose."""
PLUNGE_TIME = 0.32
"""From losing the board to hitting the water."""
UP = np.array([0.0, 0.0, 1.0])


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


def _turn(angle: float, first: int, second: int) -> Points:
    """A matrix for rows of points, which turns the first axis towards the second."""
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = math.cos(angle)
    matrix[first, second], matrix[second, first] = math.sin(angle), -math.sin(angle)
    return matrix


def board_frame(stance: Stance) -> tuple[Points, Points]:
    """The board's right, ahead and up as rows, and its offset. A lost board flips through the air."""
    time, side = stance.fallen, stance.falling_side
    flown = tw.smoothstep(0, 0.6, time)
    roll = stance.roll * 1.3 * (1 - flown) + side * math.pi * flown
    pitch = stance.pitch + 1.1 * math.sin(math.pi * flown)
    axes = _turn(roll, 2, 0) @ _turn(pitch, 1, 2) @ _turn(stance.heading + side * flown, 0, 1)
    return axes, np.array([-side * 0.7 * flown, 0.0, max(time * (4.6 - 7.7 * time), 0.0)])


def _bend(start: Points, end: Points, bone: float, towards: Points) -> Points:
    """The knee or elbow between two joints."""
    span = end - start
    squared = max(float(span @ span), 1e-6)
    out = towards - span * (float(towards @ span) / squared)
    return (start + end) / 2 + out * math.sqrt(max(bone**2 - squared / 4, 0.0) / max(float(out @ out), 1e-6))


def pose(stance: Stance, time: float) -> Points:
    """The joints, in metres from the middle of the board along the river's axes."""
    facing = 1.0 if bool(stance.seat) == (stance.switched > 0.5) else -1.0
    air, flail = stance.air, tw.clamp(stance.fallen * 8)
    bob = 0.05 * math.sin(time * 5.3 + stance.seat * 2)
    low = tw.clamp(0.8 * stance.crouch + 0.15 * abs(stance.carve) + 0.3 * air + bob + 0.08)
    low *= 1 - max(stance.joy, flail)
    chest = np.array([facing * math.cos(OPENNESS), math.sin(OPENNESS), 0.0])
    across = np.array([-facing * math.sin(OPENNESS), math.cos(OPENNESS), 0.0])
    hip = np.array([-facing * (0.02 + 0.13 * low), -0.1 + 0.14 * stance.lean_y, 0.83 - 0.4 * low])
    spine = np.array([facing * (0.13 + 0.24 * low), 0.03 + 0.12 * stance.lean_y, 0.52 - 0.16 * low])
    joints = [hip, hip + spine, hip + spine * 1.2 + UP * 0.1]
    bank = tw.clamp(stance.roll * 0.6 + stance.lean_x * 0.22 + stance.carve * 0.16, -0.9, 0.9)
    bank *= 1 - 0.6 * air
    for side in (1, -1):
        shoulder = hip + spine * 0.88 + across * (0.2 * side)
        wave = math.sin(time * (3.1 + 16 * flail) + side * 1.7 + stance.seat) * (0.12 + 0.5 * flail)
        raised = -0.45 + wave + bank * side * across[0] * 0.5 + 0.8 * air + 1.5 * max(stance.joy, flail * 0.8)
        hand = shoulder + (across * (side * math.cos(raised)) + UP * math.sin(raised)) * 0.53 + chest * 0.12
        if side < 0:  # a tucked rider grabs the rail
            hand += (np.array([facing * 0.28, -0.2, 0.1]) - hand) * air * stance.crouch
        joints += [shoulder, _bend(shoulder, hand, ARM_BONE, -chest * 0.6 - UP * (0.5 - air)), hand]
    heading = _turn(stance.heading, 0, 1)
    body = np.array(joints) @ _turn(bank, 2, 0) @ heading
    feet = np.array([[-facing * 0.11, 0.24, 0.07], [facing * 0.11, -0.45, 0.07]])
    if stance.fallen:
        feet[:, 0] += np.array([0.3, -0.3]) * math.cos(time * 13) * flail
    feet = feet @ board_frame(stance._replace(fallen=0.0))[0]
    knees = np.array([[-facing * 0.75, 1.0, 0.2], [facing, 0.1, 0.0]]) @ heading
    legs = [(_bend(body[HIP], foot, LEG_BONE, knee), foot) for foot, knee in zip(feet, knees, strict=True)]
    whole = np.concatenate([body, *legs])
    return _wipe_out(whole, stance) if stance.fallen else whole


def _wipe_out(joints: Points, stance: Stance) -> Points:
    """Thrown sideways and under, and then up again with only head and arms above the water."""
    time, side, hip = stance.fallen, stance.falling_side, joints[HIP]
    surfaced = tw.smoothstep(0.48, 0.78, time)
    tumble = side * min(time * 4.6, 2.1) * (1 - surfaced)
    drop = max(time * (2.4 - 11 * time), -1.2) + surfaced * (1.2 - hip[2] - 0.42)
    thrown = side * 0.9 * tw.smoothstep(0, 0.5, time)
    return np.asarray((joints - hip) @ _turn(tumble, 2, 0) + hip + (thrown, 0.0, drop))
