"""Copies any value that a game may keep, and tells whether it has changed, even if it cannot be saved."""

from __future__ import annotations

import array
import copy
import functools
import marshal
import random
import types
from collections import deque
from collections.abc import Iterator
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from tidewright.ecs.world import registry
from tidewright.ecs.world.handle import Handle, owner_of
from tidewright.ecs.world.random import RandomNumberGenerator, Stream

ATOMS = frozenset({type(None), bool, int, float, str, bytes})
_CONTAINERS = (list, dict, set, deque, bytearray, RandomNumberGenerator)


def is_mutable(value: Any) -> bool:
    """Whether it is data that can change in place, or a tuple that holds some."""
    if isinstance(value, tuple):
        return not ATOMS.issuperset(map(type, value)) and any(map(is_mutable, value))
    if isinstance(value, np.ndarray):
        return value.flags.writeable
    if registry.registration(type(value)) and is_dataclass(value):
        return not (is_frozen(type(value)) or owner_of(value))
    return isinstance(value, _CONTAINERS)


def is_fixed(value: Any) -> bool:
    """Whether it is certain never to change."""
    if isinstance(value, tuple):
        return all(map(is_fixed, value))
    return type(value) in ATOMS or isinstance(value, type | Enum | frozenset)


def copied(value: Any, copies: dict[int, Any] | None = None) -> Any:
    """Unlike `deepcopy`, it shares all but mutable data, so `is` still finds the objects in a table."""
    copies = {} if copies is None else copies
    if id(value) in copies:
        return copies[id(value)]
    if not is_mutable(value):
        return value
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [copied(item, copies) for item in value])
    made = copies[id(value)] = copy.copy(value)
    if isinstance(value, list | deque | dict):
        if not ATOMS.issuperset(map(type, value.values() if isinstance(value, dict) else value)):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                made[key] = copied(item, copies)
    elif is_dataclass(value):
        for name, item in attributes(value).items():
            object.__setattr__(made, name, copied(item, copies))
    return made


def fingerprint(value: Any, parts: list[Any] | None = None) -> list[Any]:
    """Equal for a value and its copy until either changes. Its mutable parts are added to `parts`."""
    marks: list[Any] = []
    stack, seen = [value], dict[int, int]()
    while stack:
        marks.append(kind := type(one := stack.pop()))
        if kind in ATOMS:
            marks.append(marshal.dumps(one, 2))  # tells 1 from 1.0, and NaN equals itself
            continue
        if not (isinstance(one, tuple | frozenset | np.generic) or is_frozen(kind)):
            if id(one) in seen:
                marks.append(seen[id(one)])
                continue
            seen[id(one)] = len(seen)
            if parts is not None and is_mutable(one):
                parts.append(one)
        if (items := _items(one)) is None:
            marks.append(_mark(one))
        elif ATOMS.issuperset(map(type, items)):
            marks.append(marshal.dumps(items, 2))
        else:
            marks.append(len(items))
            stack += items
    return marks


def own_fingerprint(value: Any) -> list[Any]:
    """Of a mutable value alone, whatever becomes of the mutable values within it."""
    items = _items(value)
    return fingerprint(value if items is None else [id(one) if is_mutable(one) else one for one in items])


def atoms_of(value: Any) -> Iterator[Any]:
    """The numbers, flags and texts within it."""
    stack, seen = [value], set()
    while stack:
        if type(one := stack.pop()) in ATOMS:
            yield one
        elif id(one) not in seen:
            seen.add(id(one))
            stack += _items(one) or ()


def is_frozen(kind: type) -> bool:
    return is_dataclass(kind) and kind.__dataclass_params__.frozen  # type: ignore[attr-defined]


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, dict | types.MappingProxyType):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | deque):
        return list(value)
    kind: type = type(value)
    if not _is_open(kind) or owner_of(value):
        return None
    pairs = sorted(attributes(value).items())
    return [part for pair in pairs if not is_cached(value, pair[0]) for part in pair]


def is_cached(holder: object, name: str) -> bool:
    """Whether it is a cached property, which can be worked out again."""
    return isinstance(getattr(type(holder), name, None), functools.cached_property)


@functools.cache
def _is_open(kind: type) -> bool:
    """Whether to look inside: a library's objects change for reasons of their own, and nodes are saved."""
    if issubclass(kind, Enum | type | Handle):
        return False
    return kind is types.SimpleNamespace or bool(registry.registration(kind)) or registry.is_authors(kind)


def _mark(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, bytearray | array.array):
        return bytes(value)
    if isinstance(value, RandomNumberGenerator) and not isinstance(value, Stream):
        return value.state
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return value.getstate()
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, Iterator):
        return object()  # there is no telling how far it has gone
    return id(value), value


@functools.cache
def slots_of(kind: type) -> tuple[str, ...]:
    """Those that a game's classes declare with `__slots__`."""
    return tuple(
        name
        for base in kind.__mro__
        if "__slots__" in vars(base) and not base.__module__.startswith("tidewright.ecs.")
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType)
    )


def attributes(holder: object) -> dict[str, Any]:
    """A copy of `vars`, with the slots."""
    found = dict(getattr(holder, "__dict__", ()))
    kind: type = type(holder)
    for name in slots_of(kind):
        if hasattr(holder, name):
            found[name] = getattr(holder, name)
    return found
