"""Checks a control's properties as they are set, not when next drawn."""

from __future__ import annotations

import functools
import math
import numbers
from typing import Any, Literal

from tidewright.ecs.scene.properties import node_properties, property_info
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.vector import Vector2

_WANTED = {
    float: "a finite number", int: "a whole number", bool: "True or False", str: "text",
    Color: 'a colour such as "#rrggbb"', Vector2: "two finite numbers",
}  # fmt: skip


@functools.cache
def checked_properties(kind: type) -> dict[str, type]:
    """The plain properties of the engine's own controls, each with its class. A setter checks for itself."""
    bases = [base for base in reversed(kind.__mro__) if base.__module__.startswith(f"{__package__}.")]
    return {
        name: base
        for base in bases
        for name, info in node_properties(base).items()
        if info.editable and not info.computed and info.owner in bases
    }


def checked(holder: object, kind: type, name: str, value: Any) -> Any:
    """`value` in the form that a property of `kind` asks for."""
    info = property_info(kind, name)
    what, wanted = f"{type(holder).__name__}.{name}", info.type.single
    if wanted.kind is Any or (value is None and info.type.optional):
        return value
    if wanted.kind is Literal:
        if value not in wanted.arguments:
            raise InvalidValueError(f"{what} cannot be {value!r}.{suggestion(str(value), wanted.arguments)}")
        return value
    try:
        converted = _converted(value, wanted.kind)
    except (TypeError, ValueError, OverflowError):
        expected = _WANTED.get(wanted.kind, f"a {wanted}")
        raise InvalidValueError(f"{what} takes {expected}, not {value!r}.") from None
    if fault := info.range_fault(converted):
        raise InvalidValueError(fault)
    return converted


def _converted(value: Any, kind: type) -> Any:
    if kind is Color:
        return Color(*map(_finite, Color.of(value)))
    if kind is Vector2:
        x, y = map(_finite, value)
        return Vector2(x, y)
    if kind is float:
        return _finite(value)
    if (kind is int and isinstance(value, numbers.Integral)) or (kind is bool and value in (True, False)):
        return kind(value)
    if not isinstance(value, kind):
        raise TypeError
    return value


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError
    return float(value)
