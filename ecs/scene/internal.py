"""What the engine's other folders may know of a node, beyond the manual.

These are functions, since any attribute of `Node` could clash with an author's. They work on a freed node.
An engine subclass may also read its own slots, as in `self._tree`, and override the hooks in `Node`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Reversible
from typing import TYPE_CHECKING, Any

from tidewright.ecs.world import guard

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node
    from tidewright.ecs.scene.signal import Connection
    from tidewright.ecs.scene.tree import Tree


def entity_of(node: Node) -> int:
    """0 outside a tree, and negative if it is cosmetic."""
    return node._entity


def tree_of(node: Node) -> Tree | None:
    return node._tree


def parent_of(node: Node) -> Node | None:
    return node._parent


def children_of(node: Node) -> Reversible[Node]:
    """Not a copy."""
    return node._ranked


def name_of(node: Node) -> str:
    """Its name in paths, even if its class has a `name` of its own."""
    return node._name


def is_simulated(node: Node) -> bool:
    return node._entity > 0


def in_cosmetic(node: Node) -> bool:
    """Whether it or an ancestor was cosmetic when it last entered a tree."""
    return node._in_cosmetic


def is_exiting(node: Node) -> bool:
    return node._exiting


def is_leaving(node: Node) -> bool:
    """Whether it or an ancestor is on its way out of the tree."""
    return node._exiting or any(ancestor._exiting for ancestor in ancestors(node))


def is_moving(node: Node) -> bool:
    """Whether it is only leaving or entering the tree because it or an ancestor is being reparented."""
    moving = node._tree.index.moving if node._tree else ()
    return any(one is node or one.is_ancestor_of(node) for one in moving)


def check_writable(node: Node) -> None:
    if guard.reason and node._entity > 0:
        guard.refuse(repr(node))


def children_by_name(node: Node) -> Mapping[str, Node]:
    return node._by_name


def groups_of(node: Node) -> set[str]:
    return node._groups


def components_of(node: Node) -> dict[type, Any]:
    return node._components


def connections_by_signal(node: Node) -> dict[str, list[Connection]]:
    """Some may have ended."""
    return node._connections


def ancestors(node: Node) -> Iterator[Node]:
    """Nearest first."""
    while node._parent is not None:
        node = node._parent
        yield node


def walk(root: Node) -> Iterator[Node]:
    """`root` and its descendants, in tree order."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node._ranked))


def tree_order(node: Node) -> list[int]:
    """A key to sort by."""
    return [node._rank, *(ancestor._rank for ancestor in ancestors(node))][::-1]
