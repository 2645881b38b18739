"""The structure of a scene file or a node class: the children and components that each instance starts with.

A replay notes this for the nodes that are spawned in play. A later version can then tell a part that it has
added from one that was freed in the match.
"""

from __future__ import annotations

from typing import cast

from tidewright.ecs.files import folders
from tidewright.ecs.files.builder import build
from tidewright.ecs.files.cosmetics import under_cosmetic
from tidewright.ecs.files.packed import document_named
from tidewright.ecs.files.values import required_arguments
from tidewright.ecs.files.writer import path_between
from tidewright.ecs.scene.internal import components_of, walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.migrations.encoded import Record
from tidewright.ecs.world import guard, registry
from tidewright.ecs.world.errors import StateError

Structure = dict[str, list[str]]
"""By the path of each simulated node from the root, the types of its components."""
FILE, CLASS = "file ", "class "


def origin_of(record: Record) -> str | None:
    """The scene file or the author's class that a saved node was made from."""
    if file := record.get("fields", {}).get("scene_file_path"):
        return f"{FILE}{file}"
    name = record["type"][0]
    return None if name.startswith(registry.ENGINE_PREFIX) else f"{CLASS}{name}"


def new_node(kind: type) -> Node:
    if not issubclass(kind, Node):
        raise StateError(f"{kind.__name__} is not a node type.")
    return kind.__new__(kind) if required_arguments(cast(type, kind)) else kind()


def instantiate(origin: str, tree: Tree) -> Node:
    with guard.read_only("while a node is made to see what it holds"):
        if origin.startswith(FILE):
            return build(document_named(origin.removeprefix(FILE), folders.folder_of(tree)))
        return new_node(registry.resolve(origin.removeprefix(CLASS), tree.saved_types))


def structure_of(origin: str, tree: Tree) -> Structure | None:
    try:
        root = instantiate(origin, tree)
    except Exception:  # it is gone, or cannot be made alone
        return None
    return {
        path_between(root, node): sorted(
            entry.name for kind in components_of(node) if (entry := registry.registration(kind))
        )
        for node in walk(root)
        if not under_cosmetic(node)
    }
