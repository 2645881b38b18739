"""What type a property or field has, from its annotation, descriptor or default."""

from __future__ import annotations

import builtins
import functools
import inspect
import sys
import types
import typing
from typing import Any, ClassVar, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs import registry
from tidewright.ecs.aliases import unaliased
from tidewright.ecs.color import Color, ColorLike
from tidewright.ecs.component import Column
from tidewright.ecs.properties import Forwarded, property_names
from tidewright.ecs.vector import Point, Vector2

_NOT_LAID_OUT = ("name", "scene_file_path")
_ALIASES = (
    ([part for part in get_args(unaliased(ArrayLike)) if part is not str], np.ndarray),
    (get_args(ColorLike), Color),
)
_USUAL = {"ArrayLike": np.ndarray, "NDArray": NDArray, "Point": Point, "ColorLike": Color, "np": np}


@functools.cache
def property_hints(kind: type) -> dict[str, Any]:
    """The properties that a scene file may set on a node, base classes' first."""
    names = property_names(kind)
    ordered = (
        name for base in reversed(kind.__mro__) for name in (*inspect.get_annotations(base), *vars(base))
    )
    hints = {name: hint_of(kind, name) for name in ordered if name in names and name not in _NOT_LAID_OUT}
    return {name: hint for name, hint in hints.items() if ClassVar not in (hint, get_origin(hint))}


@functools.cache
def hint_of(kind: type, name: str) -> Any:
    for base in kind.__mro__:
        member = vars(base).get(name)
        if isinstance(member, Forwarded | Column):
            column = member.field if isinstance(member, Forwarded) else member
            return _of_default(column.default) if column.kind is tuple else column.kind
        if isinstance(member, property):
            taken = getattr(member.fset, "__annotations__", {})
            given = [hint for key, hint in taken.items() if key not in ("self", "return")]
            hint = given[-1] if given else getattr(member.fget, "__annotations__", {}).get("return", Any)
            return _evaluated(hint, base)
        if hasattr(member, "__set__") and not (
            isinstance(member, types.MemberDescriptorType) or issubclass(base, tuple)
        ):
            if arguments := get_args(getattr(member, "__orig_class__", None)):
                return _evaluated(arguments[-1], base)
            return _of_default(getattr(member, "default", None))
        if name in (annotations := inspect.get_annotations(base)):
            return _evaluated(annotations[name], base)
    return _of_default(getattr(kind, name, None))


def _of_default(value: object) -> Any:
    if type(value) is tuple and value and all(type(item) is float for item in value):
        return types.GenericAlias(tuple, (float,) * len(value))
    return Any if value is None else type(value)


class _Scope(dict[str, Any]):
    """Also finds names that a module imports only for type checking."""

    def __missing__(self, name: str) -> Any:
        known = registry.registered()
        found = getattr(builtins, name, None) or _USUAL.get(name) or getattr(typing, name, None)
        return found or known.get(name) or known.get(registry.ENGINE_PREFIX + name) or Any


def _evaluated(hint: Any, owner: type) -> Any:
    if hint is None:
        return type(None)
    module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    holder = types.SimpleNamespace(__annotations__={"value": hint})
    try:
        return typing.get_type_hints(holder, {}, _Scope(module))["value"]
    except (AttributeError, NameError, SyntaxError, TypeError):
        return ClassVar if "ClassVar" in str(hint) else Any


@functools.lru_cache(maxsize=4096)
def choices(hint: Any) -> tuple[Any, ...]:
    """The members of a union, with the engine's aliases each as the one type that it stands for."""
    hint = unaliased(hint)
    if hasattr(hint, "__supertype__"):
        return choices(hint.__supertype__)
    members = list(get_args(hint)) if get_origin(hint) in (typing.Union, types.UnionType) else [hint]
    for parts, meaning in _ALIASES:
        if parts and all(part in members for part in parts):
            members = [meaning, *(one for one in members if one not in parts)]
    if len(members) > 1:
        return tuple(inner for one in members for inner in choices(one))
    return (Vector2 if members[0] == Point else members[0],)
