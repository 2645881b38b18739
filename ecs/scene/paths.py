"""Node names and paths."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.world.errors import InvalidValueError, suggestion

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node


def rename(node: Node, name: str) -> None:
    if not isinstance(name, str) or name in ("", ".", "..") or "/" in name or name.startswith("%"):
        raise InvalidValueError(f"{name!r} cannot name a node: a name is text with no '/' or leading '%'.")
    if node._parent is None:
        node._name = name
    else:
        del node._parent._by_name[node._name]
        node._name = name
        claim_name(node._parent, node)


def claim_name(parent: Node, child: Node) -> None:
    """Enter `child` among its siblings' names, numbering it if its own is taken."""
    base, cosmetic_serial = child._name, parent._next_rank
    while child._name in parent._by_name:
        if child.cosmetic:  # these come and go with frames, and must not shift the simulation's names
            cosmetic_serial += 1
            child._name = f"{base}@{cosmetic_serial}"
        else:
            parent._name_serial += 1
            child._name = f"{base}{parent._name_serial}"
    parent._by_name[child._name] = child


def find(start: Node, path: str) -> Node:
    node = start
    for step in path.split("/"):
        if step not in node._by_name:
            return _follow(start, path)
        node = node._by_name[step]
    return node


def _follow(start: Node, path: str) -> Node:
    """Any path, and not only one of children's names."""

    def missing(cause: str) -> InvalidValueError:
        return InvalidValueError(f"{start!r} cannot reach {path!r}: {cause}")

    node, steps = start, [step for step in path.split("/") if step not in ("", ".")]
    if not path:
        raise missing("the path is empty.")
    if path.startswith("/"):
        if start._tree is None or steps[:1] != ["root"]:
            raise missing("an absolute path starts with /root, and works only inside a tree.")
        node, steps = start._tree.root, steps[1:]
    for step in steps:
        if step == "..":
            if node._parent is None:
                raise missing(f"{node!r} has no parent.")
            node = node._parent
        elif step.startswith("%"):
            unique = _unique_names(node, step[1:])
            if step[1:] not in unique:
                raise missing(f"no node of its scene has that unique name.{suggestion(step[1:], unique)}")
            node = unique[step[1:]]
        elif step in node._by_name:
            node = node._by_name[step]
        elif step.startswith("$"):
            raise missing("leave out the '$'.")
        else:
            raise missing(f"{node!r} has no child {step!r}.{suggestion(step, node._by_name)}")
    return node


def _unique_names(start: Node, wanted: str) -> dict[str, Node]:
    """Unique names seen from `start`: nearest first, and never inside another scene file's instance."""
    found: dict[str, Node] = {}
    searched = None
    for scope in (start, *ancestors(start)):
        stack = [child for child in scope._ranked if child is not searched]
        if scope.unique_name_in_owner:
            found.setdefault(scope._name, scope)
        for node in stack:
            if node.unique_name_in_owner:
                found.setdefault(node._name, node)
                if wanted in found:
                    return found
            if not node.scene_file_path:
                stack.extend(node._ranked)
        if wanted in found or (scope.scene_file_path and scope is not start):
            break
        searched = scope
    return found
