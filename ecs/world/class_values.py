"""Gives each object its own copy of a mutable class attribute, as in `inventory = []`.

The copy is made on first use, and is saved only while it differs from the class's. So a table that is never
changed adds nothing to a snapshot. Names in capitals and `ClassVar`s are constants: see changes.py.
"""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from tidewright.ecs.world import guard, registry
from tidewright.ecs.world.fingerprints import attributes, copied, fingerprint, is_mutable
from tidewright.ecs.world.handle import owner_of
from tidewright.ecs.world.views import Blocks, blocks_of, owner_of_memory

COPIES = "~copies"
"""The field that tells an object's copies, by name, from values that were assigned to it."""


class Default:
    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value
        self._fingerprint: list[Any] = []

    def __get__(self, holder: object, owner: type) -> Any:
        own = getattr(holder, "__dict__", None)
        if own is None or self.name in own or default_of(type(holder), self.name) is not self:
            return self.value  # read from the class, or through super()
        tied = _tied_defaults(owner)
        together = tied if self in tied else [self]
        arrays = dict(enumerate(part for one in together for part in one.parts if type(part) is np.ndarray))
        blocks = Blocks(blocks_of(arrays))
        copies = {id(array): blocks.copy(number, array) for number, array in arrays.items()}
        for default in together:
            if default.name not in own:
                default.give(holder, copies)
        return own[self.name]

    @functools.cached_property
    def parts(self) -> list[Any]:
        parts: list[Any] = []
        fingerprint(self.value, parts)
        return parts

    def give(self, holder: object, copies: dict[int, Any]) -> Any:
        own = vars(holder)
        own[self.name] = made = copied(self.value, copies)
        own[COPIES] = own.get(COPIES, {}) | {self.name: made}
        self._fingerprint = []  # a module may still be filling the table
        return made

    def matches(self, value: Any, parts: list[Any] | None = None) -> bool:
        self._fingerprint = self._fingerprint or fingerprint(self.value)
        return fingerprint(value, parts) == self._fingerprint


def default_of(kind: type, name: str) -> Default | None:
    found = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
    return found if isinstance(found, Default) else None


@functools.lru_cache(256)
def _tied_defaults(kind: type) -> list[Default]:
    """Those that share a list or an array's memory with another, and so are copied together."""
    defaults = [default for name in dir(kind) if (default := default_of(kind, name))]
    places = {
        one: {id(owner_of_memory(p) if type(p) is np.ndarray else p) for p in one.parts} for one in defaults
    }
    holders = Counter(place for held in places.values() for place in held)
    return [one for one in defaults if any(holders[place] > 1 for place in places[one])]


class TickCached(functools.cached_property[Any]):
    """Keeps no value outside the tick, where that would make the state depend on what was drawn."""

    def __get__(self, holder: Any, owner: type | None = None) -> Any:
        if guard.reason and holder is not None and owner_of(holder, default=1) > 0:
            return self.func(holder)
        return super().__get__(holder, owner)


def prepare(cls: type) -> None:
    """Call once a class is complete. Its mixins are prepared with it."""
    registry.note_package(cls)
    for base in cls.__mro__:
        if base is not cls and not registry.is_authors(base):
            continue
        annotations = annotations_of(base.__mro__[::-1])
        copied_at_once = vars(base).get("_mutable_defaults", ())
        for name, value in list(vars(base).items()):
            constant = name.isupper() or name.startswith("__") or "ClassVar" in str(annotations.get(name))
            if type(value) is functools.cached_property:
                value.__class__ = TickCached
            elif is_mutable(value) and name not in copied_at_once and not constant:
                setattr(base, name, Default(name, value))


def annotations_of(classes: Iterable[type]) -> dict[str, Any]:
    """Unevaluated. Where a name repeats, the last class has it."""
    return {name: hint for one in classes for name, hint in inspect.get_annotations(one).items()}


def make_dataclass(cls: type) -> None:
    """Its fields may have mutable defaults, of which each object gets a copy."""
    for name, annotation in inspect.get_annotations(cls).items():
        if is_mutable(default := vars(cls).get(name)) and "ClassVar" not in str(annotation):
            setattr(cls, name, dataclasses.field(default_factory=functools.partial(copied, default)))
    dataclasses.dataclass(cls)
    prepare(cls)


def own_fields(holder: object, unchanged: list[Any] | None = None) -> dict[str, Any]:
    """What there is to save. Copies that are left out go in `unchanged`: holder, name and mutable parts."""
    fields = attributes(holder)
    for name in registry.transient_fields(type(holder)):
        fields.pop(name, None)
    if COPIES not in fields:
        return fields
    changed = {}
    for name, value in sorted(fields.pop(COPIES).items()):
        if name in fields and fields[name] is value and (default := default_of(type(holder), name)):
            parts: list[Any] = []
            if not default.matches(value, parts):
                changed[name] = value
                continue
            del fields[name]
            if unchanged is not None:
                unchanged.append((holder, name, parts))
    if changed:
        fields[COPIES] = changed
    return fields


def drop_copies(holder: object) -> None:
    """Go back to the class's values, but for the transient ones."""
    own = getattr(holder, "__dict__", {})
    for name, value in own.pop(COPIES, {}).items():
        if own.get(name) is value and name not in registry.transient_fields(type(holder)):
            del own[name]
