"""How `ecs/state` reads a node's bookkeeping, and puts nodes in place without their callbacks."""

from collections.abc import Iterable, Mapping
from typing import Any

from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.node import Node


def bookkeeping(node: Node) -> dict[str, Any]:
    """As a snapshot holds it. Whether `_process` is on is no part of the simulation."""
    return {
        "groups": sorted(node._groups),
        "silenced": sorted(node._silenced - {"_process"}),
        "name_serial": node._name_serial - 1,
    }


def reset(node: Node, record: Mapping[str, Any]) -> dict[type, Any]:
    """Give a node that is outside the tree a saved name and `bookkeeping`. Take and return its components."""
    node._name, node._is_ready, node._doomed = record["name"], True, False
    node._groups = set(record.get("groups", ()))
    node._silenced = set(record.get("silenced", ())) | (node._silenced & {"_process"})
    node._name_serial = int(record.get("name_serial", 0)) + 1
    node._waiting_calls.clear()
    components, node._components = node._components, {}
    return components


def set_children(parent: Node, children: list[Node]) -> None:
    for child in children:
        child._parent = parent
    parent._by_name = {child._name: child for child in children}
    lifecycle.rank(parent, children)


def required_components(node: Node) -> Iterable[type]:
    return node._requires


def discard(node: Node) -> Node:
    """Free a node that has no entity, and not its children."""
    lifecycle.unlink(node)
    node._become_freed()
    return node
