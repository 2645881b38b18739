"""The methods of `Node` that add, move and find its relatives."""

# Each method's `self` is a Node, which mypy allows only of a protocol.
# mypy: disable-error-code="misc"

from __future__ import annotations

import fnmatch
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from tidewright.ecs.scene import lifecycle, paths
from tidewright.ecs.scene.internal import ancestors, walk
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.world.errors import InvalidValueError

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node

N = TypeVar("N", bound="Node")


class Family:
    __slots__ = ()

    def add_child(self: Node, child: N) -> N:
        """Append `child`, and return it."""
        lifecycle.add_child(self, child)
        return child

    @shorthand
    def add_sibling(self: Node, sibling: N) -> N:
        """Put `sibling` just after this node, and return it."""
        if (parent := self._parent) is None:
            raise InvalidValueError(f"{self!r} has no parent, so it cannot have a sibling.")
        parent.add_child(sibling)
        if sibling._parent is self._parent is parent:
            parent.move_child(sibling, self.get_index() + 1)
        return sibling

    def remove_child(self: Node, child: Node) -> None:
        """Take `child` out without freeing it."""
        lifecycle.remove_child(self, child)

    def move_child(self: Node, child: Node, index: int) -> None:
        lifecycle.move_child(self, child, index)

    def reparent(self: Node, new_parent: Node, keep_global_transform: bool = True) -> None:
        lifecycle.reparent(self, new_parent)

    def get_parent(self: Node) -> Node | None:
        return self._parent

    def get_children(self: Node) -> list[Node]:
        return list(self._ranked)

    @shorthand
    def get_child(self: Node, index: int) -> Any:
        """A negative index counts from the last."""
        if not -len(self._ranked) <= index < len(self._ranked):
            raise InvalidValueError(
                f"{self!r} has {len(self._ranked)} children, so there is no child {index}."
            )
        return self.get_children()[index]

    @shorthand
    def get_child_count(self: Node) -> int:
        return len(self._ranked)

    def get_index(self: Node) -> int:
        return self._parent.get_children().index(self) if self._parent else -1

    def is_ancestor_of(self: Node, node: Node) -> bool:
        return any(ancestor is self for ancestor in ancestors(node))

    @overload
    def get_node(self: Node, path: str) -> Any: ...
    @overload
    def get_node(self: Node, path: str, kind: type[N]) -> N: ...
    def get_node(self: Node, path: str, kind: type[Node] | None = None) -> Any:
        """The node at `A/B`, `..`, `/root/X` or `%Unique`. Give `kind` to have its type checked."""
        node = paths.find(self, path)
        if kind is not None and not isinstance(node, kind):
            raise InvalidValueError(f"{node!r} is not a {kind.__name__}.")
        return node

    def get_node_or_null(self: Node, path: str) -> Any:
        try:
            return paths.find(self, path)
        except InvalidValueError:
            return None

    def has_node(self: Node, path: str) -> bool:
        return self.get_node_or_null(path) is not None

    def get_path(self: Node) -> str:
        names = [self._name, *(ancestor._name for ancestor in ancestors(self))]
        return ("/" if self._tree else "") + "/".join(reversed(names))

    def find_children(self: Node, kind: type[N] | str) -> list[N]:
        """All descendants of a type, or whose names fit a pattern such as "Coin*", in tree order."""
        _, *beneath = walk(self)
        if isinstance(kind, str):
            return [cast(N, node) for node in beneath if fnmatch.fnmatchcase(node._name, kind)]
        return [node for node in beneath if isinstance(node, kind)]

    @shorthand
    def find_child(self: Node, pattern: str, recursive: bool = True) -> Any:
        """The first descendant whose name fits a pattern such as "Coin*", or None."""
        beneath = (node for node in (walk(self) if recursive else self._ranked) if node is not self)
        return next((node for node in beneath if fnmatch.fnmatchcase(node._name, pattern)), None)

    @shorthand
    def find_parent(self: Node, pattern: str) -> Any:
        return next((node for node in ancestors(self) if fnmatch.fnmatchcase(node._name, pattern)), None)
