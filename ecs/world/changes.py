"""Notices changes to what a game reaches through `self` outside its entities, such as its classes."""

from __future__ import annotations

import inspect
import operator
import sys
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

from tidewright.ecs.world import registry
from tidewright.ecs.world.class_values import Default, drop_copies, own_fields
from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.fingerprints import (
    copied,
    fingerprint,
    is_cached,
    is_fixed,
    is_mutable,
    own_fingerprint,
)
from tidewright.ecs.world.handle import Handle

_SET_BY_THE_TREE = ("tree", "world", "seconds", "priority")
_OF_THE_ENGINE = frozenset({"_callbacks", "_columns", "_mutable_defaults", "_requires", "_transient"})
Fingerprints = dict[str, list[Any]]


def _fingerprints(values: dict[str, Any]) -> Fingerprints:
    return {name: fingerprint(value) for name, value in values.items()}


def _changed(before: Fingerprints, values: dict[str, Any]) -> list[str]:
    now = _fingerprints(values)
    return [] if now == before else [name for name in before | now if before.get(name) != now.get(name)]


def _class_values(kind: type) -> dict[str, Any]:
    if issubclass(kind, Enum):
        return {
            f"{member.name}.{name}": value
            for member in kind
            for name, value in vars(member).items()
            if not (name.startswith("_") or is_cached(member, name))
        }
    skipped = registry.transient_fields(kind)
    return {
        name: value.value if isinstance(value, Default) else value
        for name, value in vars(kind).items()
        if (isinstance(value, Default) or not hasattr(value, "__get__"))
        and not (name.startswith("__") or name in skipped or name in _OF_THE_ENGINE)
    }


class _Class:
    def __init__(self, kind: type) -> None:
        values = _class_values(kind)
        self._kind, self._fingerprints, self._members = kind, _fingerprints(values), list(vars(kind).values())
        self._changeable = [(name, value) for name, value in values.items() if not is_fixed(value)]

    def changed(self) -> list[str]:
        members = vars(self._kind).values()
        same = len(members) == len(self._members) and all(map(operator.is_, members, self._members))
        if same and not issubclass(self._kind, Enum):
            return [name for name, one in self._changeable if fingerprint(one) != self._fingerprints[name]]
        return _changed(self._fingerprints, _class_values(self._kind))


def system_fields(system: object, unchanged: list[Any] | None = None) -> dict[str, Any]:
    fields = own_fields(system, unchanged)
    return {name: value for name, value in fields.items() if name not in _SET_BY_THE_TREE}


class Attributes:
    """Those of a system or of the rules, and how they were when play began."""

    def __init__(self, holder: object) -> None:
        self.holder = holder
        self._first = copied(self.now())
        self._fingerprints = _fingerprints(self._first)

    def now(self, unchanged: list[Any] | None = None) -> dict[str, Any]:
        return system_fields(self.holder, unchanged)

    def changed(self) -> list[str]:
        return _changed(self._fingerprints, self.now())

    def restore(self, saved: dict[str, Any], keep: Callable[[object], bool]) -> None:
        """Those that were not saved were as they began, but for the values to `keep`."""
        drop_copies(self.holder)
        copies: dict[int, Any] = {}
        for name in self.changed():
            if keep(vars(self.holder).get(name)):
                continue
            if name in self._first:
                object.__setattr__(self.holder, name, copied(self._first[name], copies))
            else:
                object.__delattr__(self.holder, name)
        for name, value in saved.items():
            if name.startswith("__") or name in _SET_BY_THE_TREE:
                raise StateError(f"{type(self.holder).__name__} cannot have a saved field {name!r}.")
            object.__setattr__(self.holder, name, value)


class ChangeDetector:
    """One for each world. A class is watched from when its first object joins the simulation."""

    def __init__(self) -> None:
        self.kinds: set[type] = set()
        self._classes: dict[type, _Class] = {}
        self._systems: dict[str, Attributes] = {}
        self._new_systems: list[object] = []
        self._rules: Attributes | None = None
        self._modules: set[str] = set()
        self._globals: dict[int, tuple[str, object, list[Any]]] = {}  # by id: name, value and fingerprint
        self._tree_extras: Fingerprints | None = None

    def add_class(self, kind: type) -> None:
        self.kinds.add(kind)
        for base in kind.__mro__:
            if base not in self._classes and registry.is_authors(base):
                self._classes[base] = _Class(base)
                self._add_surroundings(base)

    def _add_surroundings(self, kind: type) -> None:
        """What else outlives a match, and an object of this class may come to hold."""
        for value in _class_values(kind).values():
            inner = type(value) if isinstance(value, Enum) else value
            if isinstance(inner, type) and not issubclass(inner, Handle):
                self.add_class(inner)
        for method in filter(inspect.isfunction, vars(kind).values()):
            defaults = (*(method.__defaults__ or ()), *(method.__kwdefaults__ or {}).values())
            self._add_global(f"a default argument of {method.__qualname__}", defaults)
        self._add_module(kind.__module__)

    def _add_module(self, module: str) -> None:
        if module in self._modules or module not in sys.modules:
            return
        self._modules.add(module)
        for name, value in list(vars(sys.modules[module]).items()):
            if inspect.ismodule(value) and registry.is_authors_module(value.__name__):
                self._add_module(value.__name__)
            elif not name.startswith("__"):
                self._add_global(f"the global {name}", value)

    def _add_global(self, name: str, value: object) -> None:
        if is_mutable(value) and id(value) not in self._globals:
            parts: list[Any] = []
            fingerprint(value, parts)
            self._globals |= {id(part): (name, part, own_fingerprint(part)) for part in parts}

    def add_system(self, system: object) -> None:
        registry.note_package(type(system))
        if registry.is_authors(type(system)):
            self.add_class(type(system))
            self._new_systems.append(system)

    def remove_system(self, kind: type) -> None:
        self.systems().pop(kind.__name__, None)

    def put_back_system(self, attributes: Attributes) -> None:
        self._systems = dict(
            sorted((self.systems() | {type(attributes.holder).__name__: attributes}).items())
        )

    def systems(self) -> dict[str, Attributes]:
        """By name. Each is as it began when this is first called, so it can be set up after being added."""
        if self._new_systems:
            self._systems |= {type(one).__name__: Attributes(one) for one in self._new_systems}
            self._systems, self._new_systems = dict(sorted(self._systems.items())), []
        return self._systems

    def add_rules(self, rules: object) -> None:
        self.add_class(type(rules))
        self._rules = Attributes(rules)

    def check(self, saved: Iterable[int], tree_extras: dict[str, Any]) -> None:
        """Takes the ids of the values in a snapshot, and the attributes that a game has put on its tree."""
        if self._tree_extras is None:
            self._tree_extras = _fingerprints(tree_extras)
        for name in _changed(self._tree_extras, tree_extras):
            raise StateError(f"Cannot save the tree's {name!r}. Keep it on a node or in a resource.")
        for name, value, before in filter(None, map(self._globals.get, saved)):
            if own_fingerprint(value) != before:
                raise StateError(
                    f"Cannot save a field that holds {name}, or a part of it: it changes, and every match "
                    "shares it. Give the field a copy, as `copy.deepcopy` makes."
                )
        for kind, watched in self._classes.items():
            for name in watched.changed():
                field = name.rpartition(".")[2].lower()
                raise StateError(
                    f"Cannot save {kind.__name__}.{name}: it changes, but belongs to the class, which every "
                    f"match shares. Keep it in a field of one object, such as `self.{field}`, or "
                    "declare it as tw.transient(...) if it cannot affect the game."
                )
        if self._rules is not None:
            for name in sorted(self._rules.changed()):
                if is_cached(self._rules.holder, name):
                    continue
                raise StateError(
                    f"Cannot save {type(self._rules.holder).__name__}.{name}: it has changed, and rules must "
                    f"not. Keep it in the state, or if it is a cache, declare `{name} = tw.transient(...)`."
                )
