"""What the inspector lists for a node, an entity or the tree, and how each value is read and written."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
import itertools
import math
import operator
import sys
import types
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from pathlib import PurePath
from typing import Any, ClassVar, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from tidewright.ecs import guard
from tidewright.ecs.aliases import unaliased
from tidewright.ecs.color import Color, ColorLike
from tidewright.ecs.component import Component, DenseComponent
from tidewright.ecs.errors import InvalidValueError, TidewrightError
from tidewright.ecs.node import Node
from tidewright.ecs.properties import property_names
from tidewright.ecs.tree import Tree
from tidewright.ecs.vector import Point, Vector2
from tidewright.systems.audio.player import SOUND_SUFFIXES
from tidewright.systems.debug.inspector import values
from tidewright.systems.files import Files

TREE = 0
"""Stands for the tree itself among entity numbers."""
MOST_ITEMS = 200
_FIXED = ("cosmetic", "scene_file_path")
_FILE_FIELDS = ("texture", "stream", "shader", "icon")
_FILE_SUFFIXES = (".png", ".jpg", ".glsl", ".tmx", ".tmj", *SOUND_SUFFIXES)
_BLANKS = {
    float: 0.0,
    int: 0,
    str: "",
    Point: Vector2(),
    Vector2: Vector2(),
    Color: Color(),
    ColorLike: Color(),
}


@dataclasses.dataclass
class Field:
    name: str
    get: Callable[[], Any]
    set: Callable[[Any], None] | None = None
    hint: Any = None
    """Its annotation, less any `| None`."""
    optional: bool = False
    unbounded: bool = False

    def read(self) -> Any:
        """The value, or the error that reading it raised. A getter that writes is refused."""
        try:
            with guard.read_only("by a property that the inspector reads"):
                return self.get()
        except Exception as error:
            return error

    def choices(self) -> list[Any]:
        """The values of a switch or an enum, and none for any other field."""
        value = self.read()
        if isinstance(value, bool | np.bool_):
            return [False, True]
        if isinstance(value, Enum):
            return list(type(value))
        return list(get_args(self.hint)) if get_origin(self.hint) is Literal else []

    def example(self) -> Any:
        """A value of the kind that may be typed in, or None."""
        value = self.read()
        if value is None or (self.hint in (float, Point) and values.is_typable(value)):
            return _BLANKS.get(self.hint)
        return value if values.is_typable(value) else None

    def parse(self, text: str, files: Files) -> Any:
        if self.optional and text.strip().lower() == "none":
            return None
        old = self.read()
        value = values.parse(text, self.example(), self.unbounded or old in (math.inf, -math.inf))
        # These would be accepted as text, and then fail in the middle of a frame.
        if isinstance(value, str):
            if self.hint == ColorLike or values.as_color(old):
                Color.of(value)
            elif value and (self.name in _FILE_FIELDS or PurePath(old or "").suffix in _FILE_SUFFIXES):
                files.find(value)
                suffix, given = PurePath(old or value).suffix.lower(), PurePath(value).suffix.lower()
                if given not in (SOUND_SUFFIXES if suffix in SOUND_SUFFIXES else [suffix]):
                    raise InvalidValueError(f"It takes a {suffix} file.")
        return value

    def write(self, value: Any) -> None:
        """If the setter fails, the old value is put back."""
        assert self.set is not None
        old = self.read()
        with guard.read_only(""):
            try:
                self.set(value)
            except Exception as error:
                if self.read() != old:
                    with contextlib.suppress(Exception):
                        self.set(old)
                known = isinstance(error, TidewrightError)
                raise InvalidValueError(
                    str(error) if known else f"{type(error).__name__}: {error}"
                ) from error

    def parts(self) -> list[Field]:
        """The items of a collection, or the fields of a record."""
        value = self.read()
        keys: Iterable[Any]
        get: Callable[[Any, Any], Any]
        if isinstance(value, Mapping):
            keys, get = value, operator.getitem
        elif dataclasses.is_dataclass(value) and not isinstance(value, type):
            keys, get = (one.name for one in dataclasses.fields(value)), getattr
        elif isinstance(value, list | tuple) and not values.is_typable(value):
            keys, get = (
                (value._fields, getattr)
                if hasattr(value, "_fields")
                else (range(len(value)), operator.getitem)
            )
        else:
            return []
        return [self._part(key, get, type(value)) for key in itertools.islice(keys, MOST_ITEMS)]

    def _part(self, key: Any, get: Callable[[Any, Any], Any], kind: type) -> Field:
        def put(item: Any) -> None:
            assert self.set is not None
            whole = self.get()
            if isinstance(whole, list | dict):
                whole[key] = item
            elif isinstance(whole, tuple):
                named = getattr(whole, "_replace", None)
                whole = named(**{key: item}) if named else (*whole[:key], item, *whole[key + 1 :])
            elif isinstance(whole, Mapping):
                whole = {**whole, key: item}
            elif whole.__dataclass_params__.frozen:
                whole = dataclasses.replace(whole, **{key: item})
            else:
                setattr(whole, key, item)
            self.set(whole)

        hint = _hint(kind, key) if get is getattr else (None, False)
        return Field(values.show(key), lambda: get(self.get(), key), put if self.set else None, *hint)


def sections(tree: Tree, entity: int) -> dict[str, list[Field]]:
    """Fields under headings: a node's by the class that declares them, then each component's."""
    if entity == TREE:
        own = [_field(tree, name) for name in ("paused", "time_scale")]
        own += [_field(tree, name, False) for name in ("tick", "seed", "finished", "winner")]
        resources = [one for one in tree.world._resources.values() if isinstance(one, Component)]
        return {"Tree": own} | {f"{type(one).__name__} resource": _fields(one) for one in resources}
    if not tree.world.exists(entity):
        return {}
    found: dict[str, list[Field]] = {}
    if node := tree.node_of(entity):
        found = _node_sections(node)
    for kind, component in tree.world._components_of(entity).items():
        if kind is not Node:
            found[f"{kind.__name__} component"] = _fields(component)
    return found


def _node_sections(node: Node) -> dict[str, list[Field]]:
    kind = type(node)
    getters = {name for base in kind.__mro__ for name, one in vars(base).items() if isinstance(one, property)}
    left = {name for name in (*property_names(kind), *getters, *vars(node)) if name[:1].isalpha()}
    found: dict[str, list[Field]] = {}
    for base in reversed(kind.__mro__):
        declared = [
            *vars(base).get("__annotations__", ()),
            *vars(base),
            *(vars(node) if base is kind else ()),
        ]
        names = [name for name in dict.fromkeys(declared) if name in left]
        left.difference_update(names)
        if fields := [_field(node, name) for name in names if _is_readable(node, name)]:
            found[base.__name__.lstrip("_")] = fields
    found["Node"].append(Field("groups", lambda: ", ".join(sorted(node._groups)) or None))
    return dict(reversed(found.items()))


def _is_readable(node: Node, name: str) -> bool:
    # Reading a cached property would store it on the node, and so change the hash.
    declared = inspect.getattr_static(type(node), name, None)
    return name in vars(node) or (
        hasattr(type(node), name) and not isinstance(declared, functools.cached_property)
    )


def _fields(component: object) -> list[Field]:
    names: Iterable[str]
    if isinstance(component, DenseComponent):
        names = component._columns
    elif dataclasses.is_dataclass(component):
        names = [one.name for one in dataclasses.fields(component)]
    else:
        names = getattr(component, "__dict__", ())
    return [_field(component, name) for name in names if not name.startswith("_")]


def _field(owner: object, name: str, writable: bool = True) -> Field:
    kind: type = type(owner)
    declared, (hint, optional) = inspect.getattr_static(kind, name, None), _hint(kind, name)
    if (
        name in _FIXED
        or get_origin(hint) is ClassVar
        or (isinstance(declared, property) and not declared.fset)
    ):
        writable = False
    put = functools.partial(setattr, owner, name) if writable else None
    unbounded = isinstance(declared, float) and math.isinf(declared)
    return Field(name, functools.partial(getattr, owner, name), put, hint, optional, unbounded)


@functools.cache
def _hint(kind: type, name: str) -> tuple[Any, bool]:
    """An attribute's annotation without `| None`, and whether it had that."""
    for base in kind.__mro__:
        declared = vars(base).get(name)
        getter = getattr(declared.fget, "__annotations__", {}) if isinstance(declared, property) else {}
        if written := vars(base).get("__annotations__", {}).get(name) or getter.get("return"):
            try:
                holder = types.SimpleNamespace(__annotations__={name: written})
                hint = unaliased(get_type_hints(holder, vars(sys.modules[base.__module__]))[name])
            except (NameError, TypeError, KeyError, AttributeError, SyntaxError):
                return (ClassVar[Any] if "ClassVar" in str(written) else None), False
            options = get_args(hint) if get_origin(hint) in (Union, types.UnionType) else ()
            if type(None) in options:
                return functools.reduce(operator.or_, (one for one in options if one is not type(None))), True
            return hint, False
    return None, False
