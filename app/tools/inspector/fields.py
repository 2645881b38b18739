"""What the inspector lists for a node, an entity or the tree, and how each value is read and written."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
import itertools
import math
import operator
import textwrap
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from pathlib import PurePath
from typing import Any, Literal

import numpy as np

from tidewright.ecs.scene import properties
from tidewright.ecs.scene.internal import groups_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import PropertyInfo, is_named_tuple, property_info
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import range_text
from tidewright.ecs.scene.value_types import ANY, ValueType
from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.audio.player import SOUND_SUFFIXES
from tidewright.systems.storage.files import Files
from tidewright.tools.inspector import values

TREE = 0
"""Stands for the tree itself among entity numbers."""
MOST_ITEMS = 200
LONGEST_HELP = 135
"""Characters, which fill three lines."""
_FIXED = ("cosmetic", "scene_file_path")
_FILE_FIELDS = ("texture", "stream", "shader", "icon")
_FILE_SUFFIXES = (".png", ".jpg", ".glsl", ".tmx", ".tmj", *SOUND_SUFFIXES)
_BLANKS = {float: 0.0, int: 0, str: "", Vector2: Vector2(), Color: Color()}


@dataclasses.dataclass
class Field:
    name: str
    get: Callable[[], Any]
    set: Callable[[Any], None] | None = None
    info: PropertyInfo | None = None
    """An item of a collection has none."""

    @property
    def _type(self) -> ValueType:
        return self.info.type.single if self.info else ANY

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
        return list(self._type.arguments) if self._type.kind is Literal else []

    def example(self) -> Any:
        """A value of the kind that may be typed in, or None."""
        value = self.read()
        if value is None or (self._type.kind in (float, Vector2) and values.is_typable(value)):
            return _BLANKS.get(self._type.kind)
        return value if values.is_typable(value) else None

    def text(self, value: Any) -> str:
        """A value as its row shows it, with its unit."""
        numeric = values.is_typable(value) and not isinstance(value, str)
        unit = self.info.quantity.unit if self.info and numeric else ""
        return f"{values.show(value)} {unit}" if unit else values.show(value)

    def help(self) -> str:
        """Its range, and the first paragraph of its docstring."""
        if self.info is None:
            return ""
        limits = f"It must be {text}. " if (text := range_text(self.info.quantity)) else ""
        return textwrap.shorten(limits + self.info.help.partition("\n\n")[0], LONGEST_HELP, placeholder="...")

    def parse(self, text: str, files: Files) -> Any:
        if self.info and self.info.type.optional and text.strip().lower() == "none":
            return None
        old, default = self.read(), self.info and self.info.default
        unbounded = any(isinstance(one, float) and math.isinf(one) for one in (old, default))
        value = values.parse(text, self.example(), unbounded)
        if self.info and (fault := self.info.range_fault(value)):
            raise InvalidValueError(fault)
        # These would be accepted as text, and then fail in the middle of a frame.
        if isinstance(value, str):
            if self._type.kind is Color or values.as_color(old):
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
                kind = "" if isinstance(error, TidewrightError) else f"{type(error).__name__}: "
                raise InvalidValueError(f"{kind}{error}") from error

    def parts(self) -> list[Field]:
        """The items of a collection, or the fields of a record."""
        value = self.read()
        keys: Iterable[Any]
        get: Callable[[Any, Any], Any]
        if isinstance(value, Mapping):
            keys, get = value, operator.getitem
        elif dataclasses.is_dataclass(value) and not isinstance(value, type):
            keys, get = (one.name for one in dataclasses.fields(value)), getattr
        elif is_named_tuple(type(value)) and not values.is_typable(value):
            keys, get = value._fields, getattr
        elif isinstance(value, list | tuple) and not values.is_typable(value):
            keys, get = range(len(value)), operator.getitem
        else:
            return []
        return [self._part(key, get, type(value)) for key in itertools.islice(keys, MOST_ITEMS)]

    def _part(self, key: Any, get: Callable[[Any, Any], Any], kind: type) -> Field:
        def put(item: Any) -> None:
            assert self.set is not None
            whole = self.get()
            if isinstance(whole, list | dict):
                whole[key] = item
            elif is_named_tuple(kind):
                whole = whole._replace(**{key: item})
            elif isinstance(whole, tuple):
                whole = (*whole[:key], item, *whole[key + 1 :])
            elif isinstance(whole, Mapping):
                whole = {**whole, key: item}
            elif whole.__dataclass_params__.frozen:
                whole = dataclasses.replace(whole, **{key: item})
            else:
                setattr(whole, key, item)
            self.set(whole)

        info = property_info(kind, key) if get is getattr else None
        return Field(values.show(key), lambda: get(self.get(), key), put if self.set else None, info)


def sections(tree: Tree, entity: int) -> dict[str, list[Field]]:
    """Fields under headings: a node's by the class that declares them, then each component's."""
    if entity == TREE:
        own = [_field(tree, name) for name in ("paused", "time_scale")]
        own += [_field(tree, name, False) for name in ("tick", "seed", "finished", "winner")]
        resources = [one for one in tree.world.store.resources.values() if isinstance(one, Component)]
        return {"Tree": own} | {f"{type(one).__name__} resource": _fields(one) for one in resources}
    if not tree.world.exists(entity):
        return {}
    found = _node_sections(node) if (node := tree.node_of(entity)) else {}
    for kind, component in tree.world.store.records()[entity].items():
        if kind is not Node:
            found[f"{kind.__name__} component"] = _fields(component)
    return found


def _node_sections(node: Node) -> dict[str, list[Field]]:
    kind: type = type(node)
    found: dict[str, list[Field]] = {}
    for name in dict.fromkeys([*properties.node_properties(kind), *vars(node)]):
        if name[:1].isalpha() and _is_readable(node, name):
            section = property_info(kind, name).owner.__name__.lstrip("_")
            found.setdefault(section, []).append(_field(node, name))
    found["Node"].append(Field("groups", lambda: ", ".join(sorted(groups_of(node))) or None))
    return dict(reversed(found.items()))


def _is_readable(node: Node, name: str) -> bool:
    # Reading a cached property would store it on the node, and so change the hash.
    cached = isinstance(inspect.getattr_static(type(node), name, None), functools.cached_property)
    return name in vars(node) or (hasattr(type(node), name) and not cached)


def _fields(component: object) -> list[Field]:
    kind: type = type(component)
    names = properties.record_fields(kind) or getattr(component, "__dict__", {})
    return [_field(component, name) for name in names if name[:1].isalpha()]


def _field(owner: object, name: str, writable: bool = True) -> Field:
    kind: type = type(owner)
    info = property_info(kind, name)
    settable = writable and info.editable and name not in _FIXED
    put = functools.partial(setattr, owner, name) if settable else None
    return Field(name, functools.partial(getattr, owner, name), put, info)
