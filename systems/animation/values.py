"""Reads, writes and blends the properties that tweens and animations name, such as "position:x"."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from tidewright.ecs.scene.internal import check_writable
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import property_info
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.vector import Vector2

_NUMBERS, _ALREADY_RICH = (float, int, np.number), (float, Vector2, Color)


def write(holder: Any, path: str, value: Any) -> Any:
    """Set a property. Returns the holder, or a new one in place of a vector or colour."""
    name, _, rest = path.partition(":")
    holder = _rich(holder)
    if rest:
        if isinstance(holder, Node):
            check_writable(holder)  # a dictionary inside it would not object by itself
        inner = holder[name] if isinstance(holder, dict) else getattr(holder, name)
        if (value := write(inner, rest, value)) is inner:
            return holder
    if isinstance(holder, Vector2 | Color):
        return holder._replace(**{name: float(value)})
    if isinstance(holder, dict):
        holder[name] = value
    else:
        setattr(holder, name, value)
    return holder


def _part(holder: Any, name: str, node: Node, path: str) -> Any:
    if isinstance(holder, dict):
        if name in holder:
            return holder[name]
        known = [str(key) for key in holder]
    else:
        if not callable(value := getattr(holder, name, _part)):  # a missing one is refused like a method
            return value
        known = [n for n in dir(holder) if n[0] != "_" and not callable(getattr(type(holder), n, None))]
    raise InvalidValueError(f"{node!r} has no property {path!r}.{suggestion(name, known)}")


def _rich(value: Any) -> Any:
    """Pairs as vectors and "#rrggbb" as colours, which have named parts and can be blended."""
    if type(value) in _ALREADY_RICH:
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, str) and value.startswith("#"):
        try:
            return Color.of(value)
        except InvalidValueError:
            return value
    if type(value) in (tuple, list) and value and all(map(_is_number, value)):
        kind = {2: Vector2, 4: Color}.get(len(value))
        return kind(*map(float, value)) if kind else tuple(map(float, value))
    return value


def _is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, bool)


def like(current: Any, value: Any, what: object) -> Any:
    """`value` in the form of `current`, so that a file's `[1, 2]` or `3` can stand for a vector or float."""
    if isinstance(current, str) and isinstance(value, str) and not isinstance(_rich(current), Color):
        return value
    current, value = _rich(current), _rich(value)
    if isinstance(value, Color) and isinstance(current, tuple) and len(current) == 3:
        return value
    if isinstance(current, Color) and isinstance(value, str | tuple) and not isinstance(value, Vector2):
        return Color.of(value)
    if isinstance(current, tuple) and all(map(_is_number, current)):
        fits = isinstance(value, tuple) and len(value) == len(current)
    elif _is_number(current):
        fits = _is_number(value)
        value = float(value) if fits and isinstance(current, float) else value
    else:
        fits = not isinstance(current, bool | str) or isinstance(value, type(current))
    if not fits:
        raise InvalidValueError(f"{what} holds values such as {current!r}, so it cannot take {value!r}.")
    return value


def current(node: Node, path: str) -> Any:
    """A property's value; a float even where `speed: float = 0` has left an integer in it."""
    value: Any = node
    for name in path.split(":"):
        value = _rich(_part(value, name, node, path))
    kind: type = type(node)
    return float(value) if type(value) is int and _declared_float(kind, path) else value


@functools.cache
def _declared_float(kind: type, name: str) -> bool:
    declaring = (base for base in kind.__mro__ if name in vars(base).get("__annotations__", ()))
    return any(property_info(base, name).type.kind is float for base in declaring)


def blend(start: Any, end: Any, weight: float) -> Any:
    """Numbers, vectors and colours move smoothly. Anything else changes at the end."""
    if weight == 1:
        return end
    if _is_number(start) and _is_number(end):
        value = start + (end - start) * weight
        return round(value) if isinstance(start, int) and isinstance(end, int) else value
    if isinstance(start, tuple) and isinstance(end, tuple) and all(map(_is_number, (*start, *end))):
        if isinstance(start, Color) or isinstance(end, Color):
            return Color.of(start).lerp(end, weight)
        return _rich([a + (b - a) * weight for a, b in zip(start, end, strict=True)])
    return start


def plus(start: Any, change: Any) -> Any:
    if isinstance(start, tuple):
        return _rich([a + b for a, b in zip(start, change, strict=False)])
    return start + change
