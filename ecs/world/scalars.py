"""Godot's global functions on numbers, with its results at the edges. Angles are in radians."""

import math
from numbers import Integral
from typing import TypeVar

Number = TypeVar("Number", int, float)
EPSILON = 1e-5


def clamp(value: Number, low: Number = 0, high: Number = 1) -> Number:
    """The nearest number from `low` to `high`. If they cross, `high` wins."""
    value = low if value < low else value
    return high if value > high else value


def sign(value: Number) -> Number:
    """-1, 0 or 1. It is 0 for NaN."""
    return type(value)(1 if value > 0 else -1 if value < 0 else 0)


def lerp(start: float, end: float, weight: float) -> float:
    """`start` at a weight of 0 and `end` at 1. Other weights extrapolate."""
    return start + (end - start) * weight


def inverse_lerp(start: float, end: float, value: float) -> float:
    """The weight at which `lerp` gives `value`. Between equal ends it is infinite or NaN."""
    return (value - start) / (end - start) if end != start else (value - start) * math.inf


def remap(value: float, in_start: float, in_end: float, out_start: float, out_end: float) -> float:
    """Carry a value from one range to another, without clamping it."""
    return lerp(out_start, out_end, inverse_lerp(in_start, in_end, value))


def smoothstep(start: float, end: float, value: float) -> float:
    """An S-curve from 0 at `start` to 1 at `end`, and level beyond them. Equal ends make a step."""
    if is_equal_approx(start, end):
        return float(value > start if start <= end else value <= end)
    weight = clamp(inverse_lerp(start, end, value), 0.0, 1.0)
    return weight * weight * (3 - 2 * weight)


def move_toward(start: float, end: float, delta: float) -> float:
    """Step by `delta` towards `end`, and never past it. A negative step moves away."""
    return end if abs(end - start) <= delta else start + sign(end - start) * delta


def angle_difference(start: float, end: float) -> float:
    """The shorter turn, from -pi to pi. Between opposites it is -pi if `start` is the smaller."""
    turn = math.fmod(end - start, math.tau)
    return math.fmod(2 * turn, math.tau) - turn


def lerp_angle(start: float, end: float, weight: float) -> float:
    """`lerp` the shorter way round."""
    return start + angle_difference(start, end) * weight


def rotate_toward(start: float, end: float, delta: float) -> float:
    """`move_toward` the shorter way round. A negative step turns away, as far as the opposite angle."""
    turn = angle_difference(start, end)
    step = clamp(delta, abs(turn) - math.pi, abs(turn))
    return start + step if turn >= 0 else start - step


def wrap(value: Number, low: Number, high: Number) -> Number:
    """`wrapf`, but exact and whole if all three are integers."""
    if all(isinstance(number, Integral) for number in (value, low, high)):
        return low if high == low else low + (value - low) % (high - low)
    return wrapf(value, low, high)  # type: ignore[return-value]


def wrapf(value: float, low: float, high: float) -> float:
    """Bring a value round into the range from `low` up to `high`, which itself becomes `low`."""
    if is_zero_approx(span := high - low):
        return float(low)
    wrapped = value - span * ((value - low) / span // 1)
    return float(low) if is_equal_approx(wrapped, high) else wrapped


def pingpong(value: float, length: float) -> float:
    """Rises from 0 to `length` and falls back, again and again, as `value` grows."""
    return abs((value - length) / (2 * length) % 1 * 2 * length - length) if length else 0.0


def snapped(value: float, step: float) -> float:
    """The nearest multiple of `step`, with halves rounded up. A step of 0 changes nothing."""
    return math.floor(value / step + 0.5) * step if step and math.isfinite(value) else value


def is_equal_approx(a: float, b: float) -> bool:
    """Whether they differ by under 0.00001, or by under that share of `a`."""
    return a == b or abs(a - b) < EPSILON * max(abs(a), 1.0)


def is_zero_approx(value: float) -> bool:
    """Whether it is within 0.00001 of zero."""
    return abs(value) < EPSILON


def deg_to_rad(degrees: float) -> float:
    """As `math.radians`."""
    return math.radians(degrees)


def rad_to_deg(radians: float) -> float:
    """As `math.degrees`."""
    return math.degrees(radians)
