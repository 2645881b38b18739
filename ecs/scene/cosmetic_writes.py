"""Remembers what ticks have written to cosmetic nodes, such as a score on a label.

Snapshots carry these values outside the hash, so that after a seek or a load the screen matches the game.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from tidewright.ecs.scene import loaded_fields
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.messages import Message
from tidewright.ecs.world.vector import Vector2

_SCALARS = (bool, int, float, str, Message)


def _plain(value: object) -> bool:
    if type(value) in (tuple, Vector2, Color):
        return all(type(item) in _SCALARS for item in value)  # type: ignore[attr-defined]
    return type(value) in _SCALARS


class CosmeticWrites:
    def __init__(self) -> None:
        self._written: WeakKeyDictionary[Node, dict[str, tuple[Any, Any]]] = WeakKeyDictionary()

    def note(self, node: Node, name: str, value: object) -> None:
        """Call before the write, so that the value which it replaces can be put back."""
        private = name.startswith("_") and name not in node._kept_by_seeks
        if not _plain(value) or private or name in loaded_fields.by_node.get(node, ()):
            return
        if _plain(before := guard.call(True, getattr, node, name, None)):
            values = self._written.setdefault(node, {})
            values[name] = values.get(name, (before,))[0], value

    def latest(self) -> dict[str, dict[str, Any]]:
        """By node path and property."""
        return {
            node.get_path(): {name: value for name, (_, value) in values.items()}
            for node, values in self._written.items()
            if node._tree is not None
        }

    def return_to(self, root: Node, latest: dict[str, dict[str, Any]]) -> None:
        undone, self._written = dict(self._written), WeakKeyDictionary()
        for node, values in undone.items():
            for name, (first, _) in values.items() if node._tree is not None else ():
                setattr(node, name, first)
        for path, properties in latest.items():
            node = root.get_node_or_null(path)
            for name, value in properties.items() if node is not None and node._in_cosmetic else ():
                with suppress(TidewrightError, AttributeError):  # the game may have changed since
                    self.note(node, name, value)
                    if name in self._written.get(node, ()):
                        setattr(node, name, value)
