"""A tree's nodes by entity, by group and by callback."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

from tidewright.ecs.scene.internal import tree_order
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world import guard

if TYPE_CHECKING:
    from tidewright.ecs.scene.tree import Tree


class NodeSets:
    """Sets of nodes by key. They are read in tree order, and sorted only after a change."""

    def __init__(self, **priorities: str) -> None:
        """`priorities` names, for some keys, a property that counts before tree order."""
        self._members: dict[str, dict[Node, None]] = {}
        self._sorted: dict[str, list[Node]] = {}
        self._priorities = priorities

    def add(self, key: str, node: Node) -> None:
        self._members.setdefault(key, {})[node] = None
        self._sorted.pop(key, None)

    def discard(self, key: str, node: Node) -> None:
        members = self._members.get(key, {})
        members.pop(node, None)
        if not members:
            self._members.pop(key, None)
        self._sorted.pop(key, None)

    def reorder(self) -> None:
        self._sorted.clear()

    def __getitem__(self, key: str) -> list[Node]:
        """A list that later changes leave alone, so it is safe to walk while editing the tree."""
        if key not in self._members:
            return []
        if key not in self._sorted:
            nodes = sorted(self._members[key], key=tree_order)
            if key in self._priorities:
                nodes.sort(key=attrgetter(self._priorities[key]))
            self._sorted[key] = nodes
        return self._sorted[key]


class NodeIndex:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.nodes: dict[int, Node] = {}
        self.groups = NodeSets()
        self.callbacks = NodeSets(_process="process_priority", _physics_process="process_physics_priority")
        """By the callbacks that they define. A system may list its own nodes here, under a key of its own."""
        self.revision = 0
        """Changes whenever the drawing order may have."""
        self.input_handled = False
        self.moving: list[Node] = []
        """Those that `reparent` is taking from one place in the simulation to another."""
        self.reviewed: set[tuple[type, bool]] = set()
        """The classes that have been read for slips, and whether as cosmetic."""

    def add(self, node: Node) -> None:
        self._tree.world.store.attach(node._entity, node, alias=Node)
        self.nodes[node._entity] = node
        for callback in node._callbacks:
            self.callbacks.add(callback, node)
        for group in node._groups:
            self.groups.add(group, node)
        self.revision += 1

    def remove(self, node: Node) -> None:
        del self.nodes[node._entity]
        for callback in node._callbacks:
            self.callbacks.discard(callback, node)
        for group in node._groups:
            self.groups.discard(group, node)

    def reorder(self) -> None:
        self.groups.reorder()
        self.callbacks.reorder()
        self.revision += 1

    def running(self, callback: str, reverse: bool = False) -> Iterator[Node]:
        """Those that are due a callback, each checked as its turn comes."""
        tree, nodes = self._tree, self.callbacks[callback]
        for node in reversed(nodes) if reverse else nodes:
            if node._tree is tree and callback not in node._silenced and node.can_process():
                yield node

    def send_input(self, event: object) -> None:
        handled = False
        for callback in ("_input", "_unhandled_input"):
            for node in self.running(callback, reverse=True):
                if handled:
                    return
                self.input_handled, simulated = False, node._entity > 0
                guard.call(node._in_cosmetic, getattr(node, callback), event)
                handled = self.input_handled and simulated  # what is for show cannot steer the simulation
