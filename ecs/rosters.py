"""Sets of nodes that are read in tree order, and sorted only after a change."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tidewright.ecs.node import Node


class Rosters:
    """Nodes by key: a group's name, or the name of a callback that they define."""

    def __init__(self, priorities: dict[str, str] | None = None) -> None:
        self._members: dict[str, dict[Node, None]] = {}
        self._sorted: dict[str, list[Node]] = {}
        self._priorities = priorities or {}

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
            priority = self._priorities.get(key, "")
            self._sorted[key] = sorted(
                self._members[key], key=lambda node: (getattr(node, priority, 0), node._tree_order())
            )
        return self._sorted[key]
