"""The node that holds a player's progress, and its fields as JSON."""

from __future__ import annotations

import copy
import functools
import json
from collections.abc import Mapping
from typing import Any, Literal, Union

import numpy as np

from tidewright.ecs.scene import review
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import node_properties, property_info
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.value_types import ValueType
from tidewright.ecs.state.codec import DataDecoder, DataEncoder, UnsavableError
from tidewright.ecs.world import registry
from tidewright.ecs.world.class_values import annotations_of, default_of
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError, StateError, suggestion
from tidewright.ecs.world.vector import Vector2

TAG = "$"
"""The only key of an object that stands for a value which JSON lacks, such as a set."""
MAX_BYTES = 1_000_000
Values = dict[str, Any]


class Progress(Node):
    """An autoload whose fields outlive the match. Any script may read them, and change them in a tick.

    ```python
    class Save(tw.Progress):
        coins: int = 0
        unlocked: set[str] = set()
    ```
    """

    loaded = Signal[()]()
    """Its fields have taken newer values: on continuing a save, or from a second window."""

    def __setattr__(self, name: str, value: object) -> None:
        kind: type = type(self)
        if not (name.startswith("_") or hasattr(kind, name)):
            hint = suggestion(name, fields_of(kind))
            advice = (
                " Declare it in the class with a default, or begin its name with _ if it is not to be kept."
            )
            raise InvalidValueError(f"{kind.__name__} has no field {name!r}.{hint or advice}")
        super().__setattr__(name, value)

    def _attached(self) -> None:
        super()._attached()
        world = self.get_tree().world
        if self._entering and world.has_resource(Admitted) and world.resource(Admitted).node is not self:
            raise InvalidValueError(
                f"{type(self).__name__} is a tw.Progress, so list it in `autoloads`. A game has one."
            )
        if self._in_cosmetic:
            raise InvalidValueError(f"{type(self).__name__} is a tw.Progress, so it cannot be cosmetic.")


review.singletons.append(Progress)


class Admitted:
    """A resource of a game's tree. Any other `Progress` would lose its fields without a word."""

    node: Progress | None = None


@functools.cache
def fields_of(kind: type) -> tuple[str, ...]:
    """The names of those that are kept."""
    annotations, names = annotations_of(kind.__mro__), []
    for name in node_properties(kind):
        member = getattr(kind, name, None)
        constant = name.isupper() or "ClassVar" in str(annotations.get(name))
        computed = isinstance(member, property | functools.cached_property)
        setting = name != "name" and name in node_properties(Progress)  # such as `process_mode`
        if constant or computed or setting or name in registry.transient_fields(kind):
            continue
        if hasattr(Progress, name):
            raise InvalidValueError(f"In {kind.__name__}, `{name}` is the node's own. Rename the field.")
        if not hasattr(kind, name):
            raise InvalidValueError(f"Give {kind.__name__}.{name} a default, for a new player.")
        names.append(name)
    return tuple(names)


def version_of(kind: type) -> int:
    entry = registry.registration(kind)
    assert entry is not None
    return entry.version


def values_of(node: Progress) -> Values:
    """Without giving it its own copy of a class's list, which would show in the hash."""
    kind: type = type(node)
    own = vars(node)
    return {
        name: getattr(kind if name not in own and default_of(kind, name) else node, name)
        for name in fields_of(kind)
    }


def assign(node: Progress, values: Values) -> None:
    """A list, dict or set is refilled, since a script may hold it in a field of its own."""
    for name, value in copy.deepcopy(values).items():
        held: Any = vars(node).get(name)
        if type(held) is not type(value) or not isinstance(held, list | dict | set):
            setattr(node, name, value)
        elif isinstance(held, list):
            held[:] = value
        else:
            held.clear()
            held.update(value)


def encode(kind: type, values: Mapping[str, Any]) -> Values:
    """Raises for a value that `decode` would not give back."""
    data = {}
    for name, value in values.items():
        if name not in fields_of(kind):
            raise InvalidValueError(
                f"{kind.__name__} has no field {name!r}.{suggestion(name, fields_of(kind))}"
            )
        try:
            data[name] = _encoded(value)
        except (UnsavableError, RecursionError) as cause:
            raise StateError(f"Cannot keep {kind.__name__}.{name}: {cause}") from None
        if not _suits(kind, name, value):
            wanted = property_info(kind, name).type
            raise StateError(
                f"Cannot keep {kind.__name__}.{name}: its type is {wanted}, but it is {value!r:.60}."
            )
    if len(json.dumps(data)) > MAX_BYTES:
        raise StateError(f"Cannot keep {kind.__name__}: its fields take more than {MAX_BYTES:,} bytes.")
    return data


def decode(kind: type, data: Mapping[str, Any], version: int) -> tuple[Values, list[str]]:
    """The fields that `data` has, and the names of those whose values cannot be used."""
    values, unfit, known = {}, [], registry.neighbours(kind)
    for name, item in data.items():
        try:
            values[name] = _decoded(item, known)
        except Exception:  # the file's values reach the game's own types, which may raise anything
            unfit.append(name)
    registry.upgrade(kind, values, version)
    unfit += [name for name in values if name in fields_of(kind) and not _suits(kind, name, values[name])]
    usable = {name: values[name] for name in fields_of(kind) if name in values and name not in unfit}
    return usable, [name for name in fields_of(kind) if name in unfit]


def _encoded(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is list:
        return [_encoded(item) for item in value]
    if type(value) is dict and TAG not in value and all(type(key) is str for key in value):
        return {key: _encoded(item) for key, item in value.items()}
    encoder = DataEncoder()
    data = encoder.value(value)
    if encoder.arrays:
        raise UnsavableError("it holds an array. Keep its `.tolist()`.")
    if not isinstance(data, list):
        return data
    return {TAG: data[2] if data[0] == "new" else data}


def _decoded(data: Any, known: Mapping[str, type]) -> Any:
    if isinstance(data, list):
        return [_decoded(item, known) for item in data]
    if isinstance(data, dict) and TAG in data:
        return DataDecoder(known, []).value(data[TAG])
    return {key: _decoded(item, known) for key, item in data.items()} if isinstance(data, dict) else data


def _suits(kind: type, name: str, value: Any) -> bool:
    info = property_info(kind, name)
    if type(info.default) is int and name not in annotations_of(kind.__mro__):  # `seconds = 0`
        return isinstance(value, int | float | np.number)
    return (value is None and info.default is None) or _fits(value, info.type)


def _fits(value: Any, wanted: ValueType) -> bool:
    kind = wanted.kind
    if isinstance(value, np.generic):
        value = value.item()
    if kind is Union:
        return any(_fits(value, member) for member in wanted.members)
    if kind is Literal:
        return value in wanted.arguments
    if kind is float:
        return isinstance(value, int | float)
    if kind in (Vector2, Color):
        return isinstance(value, tuple if kind is Vector2 else tuple | str)
    if kind is Any or not isinstance(kind, type):
        return True
    if dict in kind.__mro__ and isinstance(value, dict):  # a TypedDict refuses `isinstance`
        key, item = wanted.key_and_item if kind is dict else (None, None)
        return not (key and item) or all(_fits(k, key) and _fits(v, item) for k, v in value.items())
    if kind in (list, set, frozenset, tuple) and isinstance(value, kind):
        items = wanted.items(len(value))
        return len(items) == len(value) and all(map(_fits, value, items))
    return dict not in kind.__mro__ and isinstance(value, kind)
