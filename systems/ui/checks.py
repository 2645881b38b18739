"""Checks a control's properties against their annotations as they are set, not when next drawn."""

from __future__ import annotations

import functools
import math
import numbers
import sys
import types
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from tidewright.ecs.color import Color, ColorLike
from tidewright.ecs.errors import InvalidValueError, suggestion
from tidewright.ecs.vector import Point, Vector2

_WANTED = {float: "a finite number", int: "a whole number", bool: "True or False", str: "text"}


@functools.cache
def hints_of(kind: type) -> dict[str, Any]:
    """The annotations of the public properties that the engine's own controls declare."""
    hints: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith(f"{__package__}."):
            declared = vars(base).get("__annotations__", {})
            public = {name: hint for name, hint in declared.items() if not name.startswith("_")}
            holder = types.SimpleNamespace(__annotations__=public)
            hints |= get_type_hints(holder, vars(sys.modules[base.__module__]))
    return hints


def checked(what: str, hint: Any, value: Any) -> Any:
    """`value` in the form that `hint` asks for."""
    options = get_args(hint)
    if get_origin(hint) is Literal:
        if value not in options:
            raise InvalidValueError(f"{what} cannot be {value!r}.{suggestion(str(value), options)}")
        return value
    if get_origin(hint) in (Union, types.UnionType) and type(None) in options:
        rest = functools.reduce(lambda a, b: a | b, (one for one in options if one is not type(None)))
        return None if value is None else checked(what, rest, value)
    try:
        if hint == ColorLike:
            return Color(*map(_finite, Color.of(value)))
        if hint == Point:
            x, y = map(_finite, value)
            return Vector2(x, y)
        if hint is float:
            return _finite(value)
        if hint is int and isinstance(value, numbers.Integral):
            return int(value)
        if hint is bool and value in (True, False):
            return bool(value)
        if not isinstance(hint, type) or isinstance(value, hint):
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = (_WANTED | {ColorLike: 'a colour such as "#rrggbb"', Point: "two finite numbers"}).get(hint)
    raise InvalidValueError(f"{what} takes {wanted or f'a {hint.__name__}'}, not {value!r}.")


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError
    return float(value)
