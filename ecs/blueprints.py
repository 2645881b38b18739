"""What a scene file, or a class's `__init__`, gives each node that is made from it.

A replay notes this for the nodes that are spawned in play. A later version can then tell a part that it has
added from one that was freed in the match.
"""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING

from tidewright.ecs import guard, registry
from tidewright.ecs.encoded import Record
from tidewright.ecs.errors import StateError
from tidewright.ecs.node import Node
from tidewright.ecs.scene_file import folders
from tidewright.ecs.scene_file.builder import build
from tidewright.ecs.scene_file.document import read_document
from tidewright.ecs.scene_file.packed import file_named
from tidewright.ecs.scene_file.writer import path_between

if TYPE_CHECKING:
    from tidewright.ecs.tree import Tree

Blueprint = dict[str, list[str]]
"""By the path of each simulated node from the root, the types of its components."""
FILE, CLASS = "file ", "class "


def origin_of(record: Record) -> str | None:
    """The name of a saved node's blueprint. The engine's own classes need none."""
    if file := record.get("fields", {}).get("scene_file_path"):
        return f"{FILE}{file}"
    name = record["type"][0]
    return None if name.startswith(registry.ENGINE_PREFIX) else f"{CLASS}{name}"


def new_node(kind: type) -> Node:
    if not issubclass(kind, Node):
        raise StateError(f"{kind.__name__} is not a node type.")
    try:
        inspect.signature(kind.__init__).bind(None)
    except TypeError:
        return kind.__new__(kind)
    return kind()


def make_from(origin: str, tree: Tree) -> Node:
    with guard.read_only("while a node is made to see what it holds"):
        if origin.startswith(FILE):
            return build(read_document(file_named(origin.removeprefix(FILE), folders.folder_of(tree))))
        return new_node(registry.resolve(origin.removeprefix(CLASS), tree._types))


def blueprint_of(origin: str, tree: Tree) -> Blueprint | None:
    try:
        root = make_from(origin, tree)
    except Exception:  # it is gone, or cannot be made alone
        return None
    return {
        path_between(root, node): sorted(
            entry.name for kind in node._components if (entry := registry.registration(kind))
        )
        for node in root._walk()
        if not any(one.cosmetic for one in (node, *node._ancestors()))
    }
