"""Keeps a field that is declared a `Vector2` or a `Color` one, whatever stands for it."""

from __future__ import annotations

import functools
import inspect
import sys
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import numpy as np

from tidewright.ecs.world import registry
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2

STAND_INS = frozenset({tuple, list, np.ndarray, str})
_NUMBERS = frozenset({int, float})


@functools.cache
def declared_fields(kind: type) -> dict[str, type]:
    """A game's own fields of those two types: by their annotation, or with none, a default `Vector2`."""
    found: dict[str, Any] = {}
    for base in filter(registry.is_authors, reversed(kind.__mro__)):
        found = {name: Vector2 for name, value in vars(base).items() if type(value) is Vector2} | found
        found |= {name: _class_in(hint, base) for name, hint in inspect.get_annotations(base).items()}
    stored = (name for name in found if not inspect.isdatadescriptor(getattr(kind, name, None)))
    return {name: found[name] for name in stored if found[name] in (Vector2, Color)}


def _class_in(hint: Any, owner: type) -> Any:
    if isinstance(hint, str):
        if "Vector2" not in hint and "Color" not in hint:
            return None
        try:
            hint = eval(hint, dict(getattr(sys.modules.get(owner.__module__), "__dict__", {})))
        except (AttributeError, NameError, SyntaxError, TypeError):
            return None
    if get_origin(hint) is Annotated:
        return _class_in(get_args(hint)[0], owner)
    if get_origin(hint) in (Union, UnionType):
        others = [one for one in get_args(hint) if one is not NoneType]
        return _class_in(others[0], owner) if len(others) == 1 else None
    return hint


def as_declared(kind: type, name: str, value: Any) -> Any:
    """A value that cannot stand for the field's type is left as it is."""
    if type(value) not in STAND_INS or (wanted := declared_fields(kind).get(name)) is None:
        return value
    if wanted is Vector2 and type(value) is tuple and len(value) == 2 and {*map(type, value)} <= _NUMBERS:
        return Vector2._make(value)  # the usual case, sooner
    if type(value) is str:
        return Color.of(value) if wanted is Color and value.startswith("#") else value
    items = value.tolist() if type(value) is np.ndarray and value.ndim else value
    if type(items) is np.ndarray or not all(isinstance(one, Real) for one in items):
        return value
    if wanted is Vector2:
        return Vector2(*items) if len(items) == 2 else value
    return Color.of(items) if len(items) in (3, 4) else value


def convert_defaults(kind: type) -> None:
    for name in declared_fields(kind):
        default = getattr(kind, name, None)
        if (value := as_declared(kind, name, default)) is not default:
            setattr(kind, name, value)
