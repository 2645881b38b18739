"""Turns TOML values into the types that properties have."""

from __future__ import annotations

import collections
import dataclasses
import functools
import inspect
import math
from collections import abc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path, PurePath
from types import GenericAlias
from typing import Any, Literal

import numpy as np

from tidewright.ecs.files.folders import TypeNames
from tidewright.ecs.files.packed import PackedScene, load_scene
from tidewright.ecs.scene import paths
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import PropertyInfo, is_named_tuple, record_fields
from tidewright.ecs.scene.value_types import ANY, ValueType, value_type
from tidewright.ecs.world import slips
from tidewright.ecs.world.color import Color, scale_fault
from tidewright.ecs.world.component import DenseComponent
from tidewright.ecs.world.errors import TidewrightError, suggestion
from tidewright.ecs.world.vector import Vector2

TAGS: dict[str, Any] = {
    "None": type(None), "Vector2": Vector2, "Color": Color, "tuple": tuple, "set": set,
    "frozenset": frozenset, "deque": collections.deque, "dict": dict, "array": np.ndarray, "Path": Path,
    "Node": Node, "PackedScene": PackedScene,
}  # fmt: skip
"""What `{ type = TAG, value = ... }` makes, where no annotation says."""
SEQUENCES: dict[Any, Any] = {
    list: list, tuple: tuple, set: set, frozenset: frozenset, collections.deque: collections.deque,
    abc.Sequence: list, abc.MutableSequence: list, abc.Iterable: list, abc.Collection: list, abc.Set: set,
}  # fmt: skip
MAPPINGS = (dict, abc.Mapping, abc.MutableMapping)
ARGUMENTS, KEYWORDS = value_type(list), value_type(dict[str, Any])
"""What a connection binds to its method."""
_NUMBERS = value_type(list[float])
_WORDS = {
    bool: "true or false", int: "a whole number", float: "a number", str: "text", Vector2: "[x, y]",
    Color: 'a colour such as "#rrggbb"', np.ndarray: "rows of numbers", type(None): '{ type = "None" }',
}  # fmt: skip


class BadValueError(Exception):
    """Caught by whoever knows the file and node. `place` leads from the key to the fault."""

    place = ""


class NotYetError(Exception):
    """The value names a node, so it must wait until all are built."""


class _MismatchError(Exception):
    """The value has another shape than this member of a union."""


@contextmanager
def within(step: str) -> Iterator[None]:
    try:
        yield
    except BadValueError as error:
        error.place = step + error.place
        raise
    except TidewrightError as error:
        wrapped = BadValueError(str(error))
        wrapped.place = step
        raise wrapped from None


@contextmanager
def blaming(key: str, explain: Callable[[str, Exception], Exception]) -> Iterator[None]:
    """Raises what `explain` makes of a bad value's whole place and its cause."""
    try:
        with within(key):
            yield
    except BadValueError as error:
        raise explain(error.place, error) from None


def is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (
        (dataclasses.is_dataclass(kind) and kind is not PackedScene)
        or issubclass(kind, DenseComponent)
        or (is_named_tuple(kind) and kind not in (Vector2, Color))
    )


@functools.cache
def settable_fields(kind: Any) -> dict[str, PropertyInfo]:
    """The fields that a scene file may give a record: those that its constructor takes."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    derived = [field.name for field in fields if not field.init]
    return {name: info for name, info in record_fields(kind).items() if name not in derived}


@functools.cache
def required_arguments(kind: Any) -> tuple[str, ...]:
    parameters = inspect.signature(kind.__init__ if issubclass(kind, Node) else kind).parameters.values()
    needed = (
        p for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    )
    return tuple(parameter.name for parameter in needed)[issubclass(kind, Node) :]


def _words(option: ValueType) -> str:
    kind = option.kind
    if kind is Literal:
        return " or ".join(map(repr, option.arguments))
    if kind in SEQUENCES:
        count = len(option.items(0))
        return f"a list of {count}" if count else "a list"
    if kind in _WORDS or kind in MAPPINGS:
        return _WORDS.get(kind, "a table")
    name = getattr(kind, "__name__", str(kind))
    if is_record(kind):
        return f'{{ type = "{name}", ... }}'
    return f"the path of a {name}" if isinstance(kind, type) and issubclass(kind, Node) else f"a {name}"


class Reader:
    """Reads the values of one file. Paths of nodes start from `holder`, once there is one."""

    def __init__(self, file: Path) -> None:
        self.file, self.types = file, TypeNames(file)
        self.holder: Node | None = None

    def read(self, raw: Any, wanted: ValueType) -> Any:
        if isinstance(raw, dict) and isinstance(raw.get("type"), str):
            return self._tagged(raw, wanted)
        ambiguous = sum(map(is_record, wanted.kinds)) > 1
        faults = []
        # A value that a member takes as it stands is not converted for an earlier one.
        for option in sorted(wanted.options, key=lambda option: option.annotation is not type(raw)):
            if option.kind is not Any and not (ambiguous and is_record(option.kind)):
                try:
                    return self._read_as(raw, option)
                except _MismatchError:
                    pass
                except BadValueError as fault:
                    faults.append(fault)
        if Any in wanted.kinds:
            return self._untyped(raw)
        if faults:
            raise faults[0]
        words = " or ".join(_words(option) for option in wanted.options if option.kind is not type(None))
        raise BadValueError(f"needs {words}, not {raw!r:.60}.")

    def read_property(self, raw: Any, info: PropertyInfo) -> Any:
        value = self.read(raw, info.type)
        if fault := info.range_fault(value):
            raise BadValueError(fault)
        return value

    def _untyped(self, raw: Any) -> Any:
        if not isinstance(raw, bool | int | float | str | list | dict):
            raise BadValueError(f"cannot be a date or time; put {raw} in quotes.")
        return self._read_as(raw, value_type(type(raw)))

    def _tagged(self, raw: dict[str, Any], wanted: ValueType) -> Any:
        options, open_ended = wanted.options, Any in wanted.kinds
        name, rest = raw["type"], {key: item for key, item in raw.items() if key != "type"}
        named = {kind.__name__: kind for kind in wanted.kinds if is_record(kind)}
        with within(".type"):
            if named and not open_ended and name not in (*named, *TAGS) and not self.types.get(name):
                raise BadValueError(f"there is no type {name!r}.{suggestion(name, named)}")
            kind = named.get(name) or TAGS.get(name) or self.types.find(name)
        related = [option for option in options if _related(kind, option.kind)]
        if not (related or open_ended):
            raise BadValueError(f"needs {' or '.join(map(_words, options))}, not a {name}.")
        if is_record(kind):
            return self.record(kind, rest)
        if name not in TAGS and not issubclass(kind, Enum):
            raise BadValueError(f"a {name} cannot be a value.")
        allowed = [] if name == "None" else ["value", "dtype"] if name == "array" else ["value"]
        for key in rest:
            if key not in allowed:
                raise BadValueError(f"a {name} has no key {key!r}.{suggestion(key, allowed)}")
        if name == "None":
            return None
        if "value" not in rest:
            raise BadValueError(f"a {name} needs a 'value'.")
        if name == "array":
            return _array(rest["value"], rest.get("dtype", "float64"))
        if name == "dict":
            pair = GenericAlias(tuple, (related[0] if related else ANY).key_and_item)
            return _collect(dict, self.read(rest["value"], value_type(GenericAlias(list, pair))))
        if related and kind in SEQUENCES:
            return _collect(kind, self.read(rest["value"], related[0]))
        return self.read(rest["value"], related[0] if related and kind is Node else value_type(kind))

    def _read_as(self, raw: Any, option: ValueType) -> Any:
        kind = option.kind
        number = isinstance(raw, int | float) and not isinstance(raw, bool)
        if number and not (abs(raw) < 2**64 if isinstance(raw, int) else raw == raw):
            raise BadValueError(f"cannot be {raw!r:.30}.")
        if kind in (bool, str) and type(raw) is kind:
            return raw
        if kind is float and number:
            return float(raw)
        if kind is int and number and abs(raw) < 2**63 and raw == int(raw):
            return int(raw)
        if kind is Literal and isinstance(raw, str | int):
            if raw in option.arguments:
                return raw
            raise BadValueError(f"cannot be {raw!r}.{suggestion(str(raw), map(str, option.arguments))}")
        if not isinstance(kind, type):
            raise _MismatchError
        if issubclass(kind, Enum) and isinstance(raw, str | int):
            return _member(kind, raw)
        if isinstance(raw, str):
            return self._from_text(raw, kind)
        if isinstance(raw, list):
            return self._from_list(raw, option)
        if isinstance(raw, dict) and is_record(kind):
            return self.record(kind, raw)
        if isinstance(raw, dict) and kind in MAPPINGS:
            key_type, item_type = option.key_and_item
            result = {}
            for key, item in raw.items():
                with within(f".{key}"):
                    whole = key_type.kind is int and key.removeprefix("-").isdecimal()
                    result[self.read(int(key) if whole else key, key_type)] = self.read(item, item_type)
            return result
        if kind is np.ndarray and number:
            return float(raw)
        raise _MismatchError

    def _from_text(self, raw: str, kind: type) -> Any:
        with within(""):
            if kind is Color:
                return Color.of(raw)
            if kind is PackedScene:
                return load_scene(self.file.parent / raw)
            if issubclass(kind, PurePath):
                return Path(raw)
            if issubclass(kind, Node):
                if self.holder is None:
                    raise NotYetError
                node = paths.find(self.holder, raw)
                if not isinstance(node, kind):
                    raise BadValueError(f"needs a {kind.__name__}, but {raw!r} is a {type(node).__name__}.")
                return node
        raise _MismatchError

    def _from_list(self, raw: list[Any], option: ValueType) -> Any:
        kind = option.kind
        if kind is np.ndarray:
            return _array(raw, option.dtype)
        if (kind is Vector2 and len(raw) == 2) or (kind is Color and len(raw) in (3, 4)):
            numbers = self._from_list(raw, _NUMBERS)
            if not all(map(math.isfinite, numbers)):
                raise BadValueError(f"needs finite numbers, not {raw!r}.")
            if kind is Color and (fault := scale_fault(tuple(numbers))):
                slips.warn(
                    fault, slips.place_in(self.file, rf"\[\s*{numbers[0]:g}(\.0)?\s*,\s*{numbers[1]:g}\b")
                )
            return kind._make((*numbers, 1.0)[: len(kind._fields)])
        if kind not in SEQUENCES or len(item_types := option.items(len(raw))) != len(raw):
            raise _MismatchError
        items = []
        for index, (item, item_type) in enumerate(zip(raw, item_types, strict=True)):
            with within(f"[{index}]"):
                items.append(self.read(item, item_type))
        return _collect(SEQUENCES[kind], items)

    def fields(self, kind: type, raw: Any) -> dict[str, Any]:
        if not isinstance(raw, dict):
            raise BadValueError(f"needs a table of fields, not {raw!r:.60}.")
        known, values = settable_fields(kind), {}
        for key, item in raw.items():
            with within(f".{key}"):
                if key not in known:
                    raise BadValueError(f"{kind.__name__} has no such field.{suggestion(key, known)}")
                values[key] = self.read_property(item, known[key])
        return values

    def record(self, kind: type, raw: Any) -> Any:
        values = self.fields(kind, raw)
        for name in required_arguments(kind):
            if name not in values:
                raise BadValueError(f"{kind.__name__} needs a {name!r}.")
        with within(""):
            return kind(**values)


def _related(kind: type, wanted: Any) -> bool:
    if not isinstance(wanted, type) or (getattr(wanted, "_is_protocol", False) and wanted not in SEQUENCES):
        return False
    return issubclass(kind, wanted) or (kind is Node and issubclass(wanted, Node))


def _collect(container: Callable[[Any], Any], items: Any) -> Any:
    try:
        return container(items)
    except TypeError:
        raise BadValueError("a list or table cannot be a key, or the member of a set.") from None


def _member(kind: type[Enum], raw: str | int) -> Enum:
    by_name = {name.lower(): member for name, member in kind.__members__.items()}
    if isinstance(raw, str) and (raw in kind.__members__ or raw.lower() in by_name):
        return kind.__members__.get(raw, by_name[raw.lower()])
    try:
        return kind(raw)
    except ValueError:
        raise BadValueError(f"{raw!r} is not a {kind.__name__}.{suggestion(str(raw), by_name)}") from None


def _array(raw: Any, dtype: Any) -> Any:
    try:
        found = np.array(raw)
        if found.dtype.kind in "biuf" and isinstance(dtype, str) and np.dtype(dtype).kind in "biuf":
            with np.errstate(all="ignore"):
                made = found.astype(dtype)
            if np.array_equal(made, found) or (made.dtype.kind == "f" and not np.isnan(made).any()):
                return made
    except (TypeError, ValueError, SyntaxError):
        pass
    raise BadValueError(f"needs numbers that fit {dtype}, in rows of equal length.")
