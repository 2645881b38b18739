"""How `ecs/state` reads a node's bookkeeping, and puts nodes in place without their callbacks."""

from collections.abc import Iterable, Mapping
from typing import Any

from tidewright.ecs.scene import lifecycle, paths
from tidewright.ecs.scene.node import Node


def bookkeeping(node: Node) -> dict[str, Any]:
    """As a snapshot holds it. Whether `_process` is on is no part of the simulation."""
    return {
        "groups": sorted(node._groups),
        "silenced": sorted(node._silenced - {"_process"}),
        "name_serial": node._name_serial - 1,
    }


def unhook(node: Node) -> None:
    """As `lifecycle.detach`, for a node that keeps its entity. Its `_attached` must follow."""
    node._detaching()
    node._entering = False


def reset(node: Node, record: Mapping[str, Any]) -> None:
    """Give a node a saved name and `bookkeeping`."""
    node._name, node._is_ready, node._doomed = record["name"], True, False
    if (groups := set(record.get("groups", ()))) != node._groups and node._tree is not None:
        for group in node._groups - groups:
            node._tree.index.groups.discard(group, node)
        for group in groups - node._groups:
            node._tree.index.groups.add(group, node)
    node._groups = groups
    node._silenced = set(record.get("silenced", ())) | (node._silenced & {"_process"})
    node._name_serial = int(record.get("name_serial", 0)) + 1
    node._waiting_calls.clear()


def set_children(parent: Node, children: list[Node]) -> None:
    for child in children:
        child._parent = parent
    parent._by_name = {child._name: child for child in children}
    if len(parent._by_name) < len(children):  # a cosmetic one took a name while its owner was gone
        parent._by_name = {}
        for child in sorted(children, key=lambda child: child.cosmetic):
            paths.claim_name(parent, child)
    lifecycle.rank(parent, children)


def required_components(node: Node) -> Iterable[type]:
    return node._requires


def discard(node: Node) -> Node:
    """Free a node that has no entity, and not its children."""
    lifecycle.unlink(node)
    node._become_freed()
    return node
