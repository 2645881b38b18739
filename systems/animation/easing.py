"""Godot's transitions, which are Robert Penner's easing curves."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection

from tidewright.ecs.world import maths
from tidewright.ecs.world.errors import InvalidValueError, suggestion


def _square(t: float) -> float:
    return t * t


def _bounce(t: float) -> float:
    left = 1 - t
    for end, middle, height in ((1, 0, 1), (2, 1.5, 1 / 4), (2.5, 2.25, 1 / 16)):
        if left * 2.75 < end:
            return height - _square(left * 2.75 - middle)
    return 1 / 64 - _square(left * 2.75 - 2.625)


def _spring(t: float) -> float:
    left = 1 - t
    wobble = maths.sin(left * math.pi * (0.2 + 2.5 * left * left * left)) * maths.pow(t, 2.2)
    return 1 - (wobble + left) * (1 + 1.2 * t)


# Each is the curve that eases in; the other eases are made from it.
TRANSITIONS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "sine": lambda t: 1 - maths.cos(t * math.pi / 2),
    "quad": _square,
    "cubic": lambda t: t * t * t,
    "quart": lambda t: t * t * t * t,
    "quint": lambda t: t * t * t * t * t,
    "expo": lambda t: maths.pow(2, 10 * (t - 1)),
    "circ": lambda t: 1 - math.sqrt(1 - t * t),
    "back": lambda t: t * t * (2.70158 * t - 1.70158),
    "elastic": lambda t: maths.pow(2, 10 * (t - 1)) * maths.cos((t - 1) * 2 * math.pi / 0.3),
    "bounce": _bounce,
    "spring": _spring,
}
EASES = ("in", "out", "in_out", "out_in")


def eased(t: float, transition: str, ease: str) -> float:
    """How far along a value is when `t`, from 0 to 1, of the time has passed."""
    if not 0 < t < 1:
        return min(max(t, 0.0), 1.0)
    if ease == "in" or transition == "linear":
        return TRANSITIONS[transition](t)
    if ease == "out":
        return 1 - TRANSITIONS[transition](1 - t)
    first, second = ease.split("_")
    if t < 0.5:
        return eased(2 * t, transition, first) / 2
    return 0.5 + eased(2 * t - 1, transition, second) / 2


def one_of(name: str, valid: Collection[str], what: str) -> str:
    if not isinstance(name, str) or name not in valid:
        raise InvalidValueError(f"There is no {what} {name!r}.{suggestion(str(name), valid)}")
    return name
