"""A node class's properties: which it has, and those that live in its components."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, Generic, Self, overload

from tidewright.ecs.component import Column, Get, Set
from tidewright.ecs.signal import Signal

if TYPE_CHECKING:
    from tidewright.ecs.node import Node


def property_names(kind: type) -> frozenset[str]:
    """What a constructor or scene file may set: a class's public attributes that are not methods."""
    return _find_property_names(kind)


@functools.cache
def _find_property_names(kind: type) -> frozenset[str]:
    names = {name for base in kind.__mro__ for name in vars(base).get("__annotations__", ())}
    for name in dir(kind):
        value = getattr(kind, name)
        read_only = isinstance(value, property) and value.fset is None
        if not (callable(value) or read_only or isinstance(value, Signal)):
            names.add(name)
    return frozenset(name for name in names if not name.startswith("_"))


class Forwarded(Generic[Get, Set]):
    """A node property that lives in one of the node's dense components."""

    def __init__(self, field: Column[Get, Set]) -> None:
        self.field = field

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: Node, owner: type) -> Get: ...
    def __get__(self, node: Node | None, owner: type) -> Any:
        return self if node is None else self.field.__get__(node._components[self.field.owner], owner)

    def __set__(self, node: Node, value: Set) -> None:
        self.field.__set__(node._components[self.field.owner], value)
