"""Values as the inspector shows them, and as they are typed back in."""

from __future__ import annotations

import dataclasses
import math
import numbers
import re
import reprlib
from collections.abc import Mapping
from enum import Enum
from typing import Any

import numpy as np

from tidewright.ecs.scene.internal import name_of
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Vector2

LARGEST = 1e15
"""Beyond this, whole numbers are no longer exact as floats, and soon overflow their columns."""


def as_color(value: object) -> Color | None:
    if isinstance(value, Color):
        return value
    if isinstance(value, str) and re.fullmatch(r"#([0-9a-fA-F]{6}|[0-9a-fA-F]{8})", value):
        return Color.of(value)
    return None


def is_numbers(value: object) -> bool:
    """A vector, or a short plain tuple that serves as one."""
    return (
        isinstance(value, tuple)
        and type(value) in (tuple, Vector2)
        and 0 < len(value) <= 4
        and all(isinstance(one, numbers.Real) and not isinstance(one, bool) for one in value)
    )


def is_typable(value: object) -> bool:
    return isinstance(value, str | numbers.Real | Color) or is_numbers(value)


def show(value: Any, exact: bool = False) -> str:
    """One short line. With `exact`, `parse` gives the value back."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, str):
        return value if exact or value else '""'
    if isinstance(value, float | np.floating):
        value = float(value)
        rough = f"{value:.3f}".rstrip("0").rstrip(".") if 1e-3 <= abs(value) < 1e7 else f"{value + 0.0:.3g}"
        return repr(value) if exact else rough
    if isinstance(value, Color) and all(0 <= channel <= 1 for channel in value):
        return "#" + bytes(round(channel * 255) for channel in value).hex()[: 6 if value.a == 1 else 8]
    if isinstance(value, Color) or is_numbers(value):
        return ", ".join(show(one, exact) for one in value)
    if value is None or isinstance(value, np.integer):
        return str(value).lower()
    if isinstance(value, Node):
        return f"{name_of(value)} (freed)" if not is_instance_valid(value) else value.get_path()
    if isinstance(value, np.ndarray):
        return f"{' x '.join(map(str, value.shape))} {value.dtype}"
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        return f"{len(value):,} item{'s' * (len(value) != 1)}"
    own_repr = any("__repr__" in vars(base) for base in type(value).__mro__[:-1])
    return reprlib.repr(value) if own_repr and not dataclasses.is_dataclass(value) else type(value).__name__


def parse(text: str, like: Any, unbounded: bool = False) -> Any:
    """`text` as a value of the same kind as `like`. `unbounded` allows infinity."""
    if isinstance(like, str):
        return text
    parts = text.strip().strip("()[]").replace(",", " ").split()
    if isinstance(like, Color):
        return Color.of(text.strip() if len(parts) < 2 else tuple(_number(part, 0.0) for part in parts))
    if not isinstance(like, tuple):
        return _number(text.strip(), like, unbounded)
    if len(parts) != len(like):
        raise InvalidValueError(f"It takes {len(like)} numbers, such as {show(like)}.")
    whole = type(like) is tuple and all(isinstance(one, int) for one in like)
    items = [_number(part, 0 if whole else 0.0, unbounded) for part in parts]
    return Vector2(*items) if isinstance(like, Vector2) else tuple(items)


def _number(text: str, like: Any, unbounded: bool = False) -> Any:
    whole = isinstance(like, numbers.Integral)
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        raise InvalidValueError(f"{text[:40]!r} is not a {'whole ' * whole}number.") from None
    if not (abs(number) <= LARGEST or (unbounded and abs(number) == math.inf)):
        raise InvalidValueError(f"It takes a finite number no larger than {LARGEST:g}, not {text[:40]}.")
    return type(like)(number) if isinstance(like, np.generic) else number
