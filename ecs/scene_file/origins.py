"""Where nodes and connections came from, so that saving a scene leaves out what its scripts make anew."""

from __future__ import annotations

from collections.abc import Iterator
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


def watch_entry(root: Node, enters_by_script: bool) -> None:
    """Note what callbacks add beneath `root` when it first enters a tree."""
    # The root's own _enter_tree runs before its signal, so then the list is made now.
    before = set(_parts(root)) if enters_by_script else set()

    def entered() -> None:
        if not enters_by_script:
            before.update(_parts(root))

    def ready() -> None:
        scripted.update(part for part in _parts(root) if part not in before)
        before.clear()

    root.tree_entered.connect(entered, one_shot=True, transient=True)
    root.ready.connect(ready, one_shot=True, transient=True)
