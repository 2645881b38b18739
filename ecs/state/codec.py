"""Turns values into JSON data and a list of arrays, and back. It never pickles.

Null, booleans, integers, finite floats and text stand for themselves. Everything else is a list whose
first item says what it is; docs/reference/replay-format.md has the table.
"""

from __future__ import annotations

import collections
import dataclasses
import functools
import json
import math
import types
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of, is_simulated, name_of, tree_of
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.properties import property_info
from tidewright.ecs.scene.rebuilding import discard
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import registry
from tidewright.ecs.world.class_values import drop_copies
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import Component, DenseComponent, fields_of
from tidewright.ecs.world.declared import as_declared
from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.fingerprints import is_frozen
from tidewright.ecs.world.handle import owner_of
from tidewright.ecs.world.random import RandomNumberGenerator, Stream
from tidewright.ecs.world.vector import Vector2
from tidewright.ecs.world.views import Blocks, owner_of_memory

NUMERIC_KINDS = "biuf"
_TUPLES: dict[str, Any] = {"vector": Vector2, "color": Color}
_PLAIN, _COMMON = frozenset({type(None), bool, int, str}), frozenset({list, dict, set, np.ndarray})
_REMEDY = "Mark it tw.transient(...), or give its class @tw.saved()."
_CONTAINERS = (dict, list, set, frozenset, collections.deque, bytearray, np.ndarray)


class UnsavableError(Exception):
    """Caught by whoever knows the node and field."""


class DataEncoder:
    """For values that belong to no tree, such as a message."""

    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []
        self.types: dict[str, type] = {}
        self.met: dict[int, tuple[int, object]] = {}  # holds each object, so that its id is not reused
        self._memory: set[int] = set()
        self.unchanged: list[tuple[object, str, list[Any]]] = []
        """The copies of class attributes that were left out: see class_values.py."""
        self.cosmetic: list[tuple[Node, str, Node]] = []
        """The fields that were left out because they hold a cosmetic node."""
        self.columns: dict[int, Any] = {}
        """The tree's columns, by the id of their arrays."""
        self.adopting = False
        """Whether the arrays that it meets are copies already, which nothing else holds."""

    def number(self, value: object) -> int:
        return self.met.setdefault(id(value), (len(self.met), value))[0]

    def shares(self, value: object) -> bool:
        """Whether a mutable value, or some of an array's memory, has been encoded."""
        return id(value) in self.met or (
            type(value) is np.ndarray and id(owner_of_memory(value)) in self._memory
        )

    def type_of(self, kind: type) -> list[Any]:
        """`[name, version]`."""
        entry = registry.registration(kind)
        if entry is None:
            raise UnsavableError(f"it holds a {kind.__qualname__}. {_remedy(kind)}")
        if self.types.setdefault(entry.name, kind) is not kind:
            raise UnsavableError(f'two classes are named {entry.name}. Give one saved_as="another name".')
        return [entry.name, entry.version]

    def fields(self, fields: Mapping[str, Any], *owners: object) -> dict[str, Any]:
        """Values by name. A failure is reported as that of the `owners`, if any, innermost first."""
        result = {}
        for name in sorted(fields):
            try:
                result[name] = self.value(fields[name])
            except UnsavableError as cause:
                if not owners:
                    raise
                owner = " of ".join(map(str, owners))
                raise StateError(f"Cannot save {name!r} of {owner}: {cause}") from None
        return result

    def record(self, record: object, *owners: object) -> dict[str, Any]:
        """The fields of a component or dataclass."""
        return self.fields(fields_of(record, self.unchanged), *owners)

    def array(self, array: NDArray[Any]) -> list[Any]:
        if array.dtype.kind not in NUMERIC_KINDS:
            raise UnsavableError(f"it holds an array of {array.dtype}, not of numbers. {_REMEDY}")
        if array.dtype.isnative and np.little_endian:
            self.arrays.append(array if self.adopting and array.flags.c_contiguous else array.copy())
        else:
            self.arrays.append(np.array(array, dtype=array.dtype.newbyteorder("<"), order="C"))
        return ["array", len(self.arrays) - 1]

    def value(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind is float:
            return value if math.isfinite(value) else ["float", str(value)]
        if kind in _COMMON:
            return self._mutable(value)
        if kind is tuple:
            return ["tuple", *map(self.value, value)]
        if kind in (Vector2, Color):
            return ["vector" if kind is Vector2 else "color", *map(self.value, value)]
        if isinstance(value, np.generic) and value.dtype.kind in NUMERIC_KINDS:
            return ["scalar", value.dtype.name, self.value(value.item())]
        if kind is bytes:
            return ["bytes", value.hex()]
        if kind is frozenset:
            return ["frozenset", *sorted(map(self.value, value), key=json.dumps)]
        if isinstance(value, Enum):
            return ["enum", self.type_of(kind)[0], self.value(value.value)]
        if isinstance(value, tuple):
            if extras := getattr(value, "__dict__", None):
                raise UnsavableError(f"it holds a tuple with the attribute {min(extras)!r}. Use a dataclass.")
            return ["object", *self.type_of(kind), self.fields(getattr(value, "_asdict", dict)())]
        if reference := self.reference(value):
            return reference
        if is_frozen(kind):
            return ["object", *self.type_of(kind), self.record(value)]
        return self._mutable(value)

    def _mutable(self, value: Any) -> list[Any]:
        """Mutable values are numbered, so that two fields which share one still do after a restore."""
        kind = type(value)
        if id(value) in self.met:
            return ["same", self.met[id(value)][0]]
        number = self.number(value)
        body: list[Any]
        if kind is list:
            body = ["list", *map(self.value, value)]
        elif kind in (dict, collections.Counter):
            body = [kind.__name__, *[[self.value(key), self.value(item)] for key, item in value.items()]]
        elif kind is set:
            body = ["set", *sorted(map(self.value, value), key=json.dumps)]
        elif kind is collections.deque:
            body = ["deque", value.maxlen, *map(self.value, value)]
        elif kind is np.ndarray:
            self._memory.add(memory := id(owner_of_memory(value)))
            if column := self.columns.get(memory):
                raise UnsavableError(
                    f"it holds a view of the column {column.owner.__name__}.{column.name}, whose rows move. "
                    "Keep a `.copy()`, or ask world.view for it each tick."
                )
            body = self.array(value)
        elif kind is RandomNumberGenerator:
            body = ["random", value.state]
        elif isinstance(value, _CONTAINERS):
            raise UnsavableError(f"it holds a {kind.__qualname__}. {_remedy(kind)}")
        else:
            body = ["object", *self.type_of(kind), self.record(value) if _is_record(kind) else {}]
        return ["new", number, body]

    def reference(self, value: Any) -> list[Any] | None:
        if isinstance(value, Node | Stream):
            raise UnsavableError(f"it holds {value!r}, which is part of a tree.")
        return None


class Encoder(DataEncoder):
    """For a tree's values, which may refer to its nodes, components and random streams."""

    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self.tree = tree

    def type_of(self, kind: type) -> list[Any]:
        name, version = super().type_of(kind)
        self.tree.saved_types[name] = kind
        return [name, version]

    def reference(self, value: Any) -> list[Any] | None:
        if isinstance(value, Node):
            if not is_instance_valid(value):
                return ["freed", name_of(value)]
            if tree_of(value) is not self.tree or not is_simulated(value):
                raise UnsavableError(f"it holds {value!r}, which is cosmetic or outside the tree. {_REMEDY}")
            return ["node", entity_of(value)]
        if isinstance(value, types.MethodType) and isinstance(value.__self__, Node):
            owner, name = value.__self__, value.__name__
            if is_instance_valid(owner) and (name.startswith("__") or getattr(owner, name, None) != value):
                raise UnsavableError(
                    f"it holds {value.__qualname__}, which a restore could not find as `self.{name}`. "
                    "Use a plain method whose name starts with one underscore at most."
                )
            return ["method", self.value(owner), name]
        if isinstance(value, functools.partial):
            return ["partial", self.value(value.func), self.value(value.args), self.fields(value.keywords)]
        if isinstance(value, Stream):
            return ["stream", value.name]
        if (entity := owner_of(value)) > 0 and self.tree.world.exists(entity):
            return ["component", entity, self.type_of(type(value))[0]]
        if isinstance(value, types.FunctionType | types.MethodType | types.BuiltinFunctionType):
            raise UnsavableError(
                f"it holds the function {value.__qualname__}. Use a node's method. If it is only for "
                "show, pass transient=True to connect, or make the field tw.transient(None)."
            )
        return None


def _remedy(kind: type) -> str:
    if plain := next((base for base in _CONTAINERS if issubclass(kind, base)), None):
        name = "list" if plain is bytearray else plain.__name__
        return f"Use a plain {name}{' or a Counter' * (plain is dict)}, or mark it tw.transient(...)."
    if issubclass(kind, Iterator):
        return "Keep a list and a position in it instead, or mark it tw.transient(...)."
    return _REMEDY


def _is_record(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or issubclass(kind, DenseComponent)


class DataDecoder:
    """Decodes in the order of encoding, so that a shared value is met before its repeats.

    A migrated snapshot is no longer in that order, and gives each `shared` value by its number.
    """

    def __init__(
        self,
        known: Mapping[str, type],
        arrays: list[NDArray[Any]],
        shared: Mapping[int, Any] | None = None,
        blocks: Iterable[list[Any]] = (),
    ) -> None:
        self._known, self.arrays, self._shared = known, arrays, shared or {}
        self.met: dict[int, Any] = {}
        self.blocks = Blocks(blocks)
        self.held: dict[int, Any] = {}
        """The values that the tree has already, as resources or components."""

    def type_named(self, name: str) -> Any:
        return registry.resolve(name, self._known)

    def fields(self, data: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.value(data[name]) for name in sorted(data)}

    def array(self, data: Any) -> NDArray[Any]:
        """One that is no mutable value, such as a column. It is the snapshot's own, and not a copy."""
        match data:
            case ["array", int(index)]:
                return self.arrays[index]
        return cast(NDArray[Any], self.value(data))

    def value(self, data: Any, number: int | None = None) -> Any:
        """A mutable value is noted under its `number` before it is filled, as its items may refer to it."""
        if not isinstance(data, list):
            return data
        match data:  # the commonest come first
            case ["new", int(number), body]:
                if number in self.met:
                    return self.met[number]
                return self._hold(number, body) if number in self.held else self.value(body, number)
            case ["array", int(index)]:
                return self._keep(self.blocks.copy(number, self.arrays[index]), number)
            case ["dict" | "Counter" as tag, *pairs]:
                made = self._keep({} if tag == "dict" else collections.Counter(), number)
                for key, item in pairs:
                    key = self.value(key) if isinstance(key, list) else key
                    made[key] = self.value(item) if isinstance(item, list) else item
                return made
            case ["list", *items]:
                made = self._keep([], number)
                made.extend(map(self.value, items))
                return made
            case ["same", int(number)] if number in self.met:
                return self.met[number]
            case ["same", int(number)] if number in self.held:
                return self.held[number]
            case ["same", int(number)]:
                return self.value(self._shared[number])
            case ["float", str(text)]:
                return float(text)
            case ["tuple", *items]:
                return tuple(map(self.value, items))
            case ["frozenset", *items]:
                return frozenset(map(self.value, items))
            case ["vector" | "color" as tag, *items]:
                return _TUPLES[tag](*map(self.value, items))
            case ["scalar", str(dtype), item] if np.dtype(dtype).kind in NUMERIC_KINDS:
                return np.dtype(dtype).type(self.value(item))
            case ["bytes", str(text)]:
                return bytes.fromhex(text)
            case ["deque", limit, *items]:
                made = self._keep(collections.deque(maxlen=limit), number)
                made.extend(map(self.value, items))
                return made
            case ["set", *items]:
                return self._keep(set(map(self.value, items)), number)
            case ["random", int(state)]:
                made = self._keep(RandomNumberGenerator(), number)
                made.state = state
                return made
            case ["enum", str(name), item] if issubclass(self.type_named(name), Enum):
                return self.type_named(name)(self.value(item))
            case ["object", str(name), int(version), dict(fields)]:
                return self._object(self.type_named(name), version, fields, number)
        return self._reference(data)

    def _keep(self, made: Any, number: int | None) -> Any:
        return made if number is None else self.met.setdefault(number, made)

    def _hold(self, number: int, body: Any) -> Any:
        match body:
            case ["object", _, _, dict(fields)]:
                self.met[number] = self.held[number]
                self.fields(fields)  # it is filled from its own record, which shares these
                return self.held[number]
        return self.value(body, number)

    def _object(self, kind: Any, version: int, data: dict[str, Any], number: int | None) -> Any:
        if issubclass(kind, tuple):
            fields = registry.upgrade(kind, self.fields(data), version)
            return kind(**{name: fields[name] for name in kind._fields if name in fields})
        if not _is_record(kind):
            raise StateError(f"{kind.__name__} cannot be a saved value.")
        made = self._keep(kind() if issubclass(kind, DenseComponent) else kind.__new__(kind), number)
        self.fill(made, version, data)
        return made

    def fill(self, record: Any, version: int, data: dict[str, Any]) -> None:
        """Overwrite a component or dataclass. Fields that were not saved take their defaults."""
        kind = type(record)
        fields = registry.upgrade(kind, self.fields(data), version)
        if not isinstance(record, DenseComponent):
            drop_copies(record)
            for name in fields_of(record).keys() - fields.keys():
                object.__delattr__(record, name)
            for field in dataclasses.fields(record):
                if field.name not in fields and field.name not in getattr(record, "__dict__", ()):
                    fields[field.name] = _default(kind, field.name)
        for name, value in fields.items():
            if name.startswith("__"):
                raise StateError(f"{kind.__name__} cannot have a saved field {name!r}.")
            if hasattr(record, "__dict__") or hasattr(kind, name):  # a class with slots may have lost it
                object.__setattr__(
                    record, name, as_declared(kind, name, value) if isinstance(record, Component) else value
                )

    def _reference(self, data: list[Any]) -> Any:
        raise StateError(f"The saved value {str(data)[:60]} is not one that Tidewright writes.")


class Decoder(DataDecoder):
    """Also follows references into a tree."""

    def __init__(
        self, tree: Tree, arrays: list[NDArray[Any]], shared: Mapping[int, Any], blocks: Iterable[list[Any]]
    ) -> None:
        super().__init__(tree.saved_types, arrays, shared, blocks)
        self.tree = tree

    def _reference(self, data: list[Any]) -> Any:
        match data:
            case ["node", int(entity)]:
                return self.tree.index.nodes[entity]
            case ["freed", str(name)]:
                return discard(Node(name))
            case ["method", ["freed", _] as owner, str()]:
                return types.MethodType(Node.queue_free, self.value(owner))
            case ["method", ["node", _] as owner, str(name)] if not name.startswith("__"):
                method = getattr(self.value(owner), name, None)
                if not isinstance(method, types.MethodType):
                    raise StateError(f"{self.value(owner)!r} has no method {name!r}.")
                return method
            case ["partial", function, args, dict(keywords)]:
                return functools.partial(self.value(function), *self.value(args), **self.fields(keywords))
            case ["stream", str(name)]:
                return self.tree.get_rng(name)
            case ["component", int(entity), str(name)]:
                return self.tree.world.get(entity, self.type_named(name))
        return super()._reference(data)


def _default(kind: type, name: str) -> Any:
    if (default := property_info(kind, name).default) is dataclasses.MISSING:
        raise StateError(f"{kind.__name__}.{name} was not saved, and has no default.")
    return default
