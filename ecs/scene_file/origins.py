"""Where nodes and connections came from, so that saving a scene leaves out what its scripts make anew."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from tidewright.ecs.signal import Connection

if TYPE_CHECKING:
    from tidewright.ecs.node import Node
    from tidewright.ecs.scene_file.document import Document

documents: WeakKeyDictionary[Node, Document] = WeakKeyDictionary()
"""For the root of each instance."""
laid_out: WeakKeyDictionary[Node, set[str]] = WeakKeyDictionary()
"""The transient properties that a scene file set."""
scripted: WeakSet[Node | Connection] = WeakSet()
"""Made by `_enter_tree`, `_ready` or `_decorate`."""


def _parts(root: Node) -> Iterator[Node | Connection]:
    for node in root._walk():
        yield node
        for connections in node._connections.values():
            yield from connections


@contextmanager
def noting_additions(root: Node) -> Iterator[None]:
    """Note what callbacks add beneath `root` as it enters a tree."""
    before = set(_parts(root))
    yield
    scripted.update(part for part in _parts(root) if part not in before)
