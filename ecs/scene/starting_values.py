"""Makes `z_index = 2` in a class the value that its nodes start with, where it would hide the property."""

from __future__ import annotations

import inspect
from typing import Any
from weakref import WeakKeyDictionary

from tidewright.ecs.scene.shorthands import is_shorthand
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world import registry
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.fingerprints import copied

_given: WeakKeyDictionary[type, dict[str, Any]] = WeakKeyDictionary()


def starting_values(kind: type) -> dict[str, Any]:
    """With those that it inherits."""
    values = {name: value for base in kind.__mro__[::-1] for name, value in _given.get(base, {}).items()}
    return {name: value for name, value in values.items() if _is_settable(getattr(kind, name))}


def hidden_property(kind: type, name: str) -> type | None:
    """The engine's class whose settable property of that name lies behind plain values of an author's."""
    holders = [base for base in kind.__mro__ if name in vars(base)]
    if name.startswith("_") or name == "name" or name in registry.transient_fields(kind):
        return None
    for base in holders:
        member = vars(base)[name]
        if not registry.is_authors(base):
            return base if base is not holders[0] and _is_settable(member) else None
        if hasattr(type(member), "__get__"):
            break
    return None


def take(cls: Any) -> None:
    """A value that the property refuses is left as a field of the author's own."""
    names = {name: None for base in cls.__mro__[::-1] if registry.is_authors(base) for name in vars(base)}
    for name in names:
        if (owner := hidden_property(cls, name)) and _accepts(cls, owner, name):
            _given.setdefault(cls, {})[name] = getattr(cls, name)
            if name in vars(cls):
                delattr(cls, name)
            if hidden_property(cls, name):  # by a mixin, which other classes may share
                setattr(cls, name, vars(owner)[name])
    if values := starting_values(cls):
        _set_when_made(cls, values)


def _is_settable(member: object) -> bool:
    if isinstance(member, Signal) or is_shorthand(member):
        return False
    return inspect.isdatadescriptor(member) and getattr(member, "fset", True) is not None


def _accepts(cls: Any, owner: type, name: str) -> bool:
    built_in = next(base for base in cls.__mro__ if issubclass(base, owner) and not registry.is_authors(base))
    try:
        for base in cls.__mro__[: cls.__mro__.index(owner)]:
            if name in vars(base):
                setattr(built_in.__new__(built_in), name, vars(base)[name])
    except (TidewrightError, TypeError, ValueError):
        return False
    return True


def _set_when_made(cls: Any, values: dict[str, Any]) -> None:
    """After the `__new__` of every base, and before an `__init__` that may set them otherwise."""
    own = vars(cls).get("__new__")

    def make(kind: Any, /, *args: Any, **kwargs: Any) -> Any:
        node = (own or super(cls, kind).__new__)(kind, *args, **kwargs)
        for name, value in values.items() if kind is cls else ():
            setattr(node, name, copied(value))
        return node

    cls.__new__ = staticmethod(make)
