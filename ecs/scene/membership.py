"""The methods of `Node` for what it is found by: its groups, and its entity's components."""

# Each method's `self` is a Node, which mypy allows only of a protocol.
# mypy: disable-error-code="misc"

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from tidewright.ecs.scene.internal import check_writable
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.handle import owner_of

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node

C = TypeVar("C")


class Membership:
    __slots__ = ()

    @shorthand
    def get_groups(self: Node) -> list[str]:
        """In alphabetical order."""
        return sorted(group for group in self._groups if not group.startswith("_"))

    def add_to_group(self: Node, group: str) -> None:
        check_writable(self)
        self._groups.add(group)
        if self._tree:
            self._tree.index.groups.add(group, self)

    def remove_from_group(self: Node, group: str) -> None:
        check_writable(self)
        self._groups.discard(group)
        if self._tree:
            self._tree.index.groups.discard(group, self)

    def is_in_group(self: Node, group: str) -> bool:
        return group in self._groups

    def add_component(self: Node, component: C) -> C:
        """Add a component, in place of any of the same type, and return it."""
        if self._tree is not None:
            return self._tree.world.add(self._entity, component)
        if isinstance(component, type) or owner_of(component):
            raise InvalidValueError(f"{self!r} needs a new component of its own, not {component!r}.")
        self._components[type(component)] = component
        return component

    def remove_component(self: Node, kind: type[C]) -> C:
        component = self.get_component(kind)
        if kind in self._requires:
            raise InvalidValueError(f"{self!r} cannot work without its {kind.__name__}.")
        if self._tree is not None:
            return self._tree.world.remove(self._entity, kind)
        del self._components[kind]
        return component

    def has_component(self: Node, kind: type) -> bool:
        return kind in self._components

    def get_component(self: Node, kind: type[C]) -> C:
        if kind not in self._components:
            raise InvalidValueError(f"{self!r} has no {kind.__name__} component.")
        component: C = self._components[kind]
        return component
