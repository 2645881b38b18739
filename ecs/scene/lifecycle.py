"""How nodes enter, leave and are freed, in Godot's order.

Any callback may edit the tree, so each step checks that its node is still where it was.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING
from weakref import WeakSet

from tidewright.ecs.scene import handlers, paths
from tidewright.ecs.scene.internal import check_writable, is_simulated, walk
from tidewright.ecs.scene.review import review
from tidewright.ecs.scene.signal import Connection, Receiver, emit
from tidewright.ecs.world import guard, missing_fields
from tidewright.ecs.world.errors import FreedError, InvalidValueError

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node
    from tidewright.ecs.scene.tree import Tree

scripted: WeakSet[Node | Connection] = WeakSet()
"""Made by `_enter_tree`, `_ready` or `_decorate`, and so left out when a scene is saved."""


def add_child(parent: Node, child: Node) -> None:
    _check_adoptable(parent, child)
    if child._parent is not None or child._tree is not None:
        raise InvalidValueError(f"{child!r} already has a place; use reparent, or remove it first.")
    if guard.reason and is_simulated(parent) and not child.cosmetic:
        guard.refuse(f"The list of children of {parent!r}")
    link(parent, child)
    if parent._tree is None:
        return
    before = set(_parts(child))
    try:
        enter(child, parent._tree)
    except Exception:
        _withdraw(child)
        raise
    if not parent._entering:
        try:
            make_ready(child)
        except AttributeError as error:
            missing_fields.explain(error)
            raise
    scripted.update(part for part in _parts(child) if part not in before)


def _parts(root: Node) -> Iterator[Node | Connection]:
    for node in walk(root):
        yield node
        for connections in node._connections.values():
            yield from connections


def _withdraw(node: Node) -> None:
    """Undo an entry that failed, so that no half-made node is left for the systems to trip on."""
    if not node._freed:
        for part in reversed(list(walk(node))):
            if part._tree is not None and not part._exiting:
                detach(part)
        unlink(node)


def _check_adoptable(parent: Node, child: Node) -> None:
    if not isinstance(child, Receiver):
        if inspect.isclass(child):
            raise InvalidValueError(f"A child must be a node, not a class: write {child.__name__}().")
        fix = " Call its instantiate()." * hasattr(child, "instantiate")
        raise InvalidValueError(f"A child must be a node, not {child!r}.{fix}")
    if child._freed or parent._freed:
        raise FreedError(f"{child if child._freed else parent!r} cannot be part of a tree.")
    if child is parent or child.is_ancestor_of(parent):
        raise InvalidValueError(f"{child!r} cannot go beneath itself.")


def link(parent: Node, child: Node) -> None:
    paths.claim_name(parent, child)
    parent._next_rank += 1
    child._parent, child._rank = parent, parent._next_rank
    parent._ranked[child] = None


def unlink(child: Node) -> None:
    if (parent := child._parent) is not None:
        del parent._ranked[child], parent._by_name[child._name]
        child._parent = None


def remove_child(parent: Node, child: Node) -> None:
    _check_child(parent, child)
    leave(child)
    if child._parent is parent and (child._tree is None or child._exiting):
        unlink(child)


def _check_child(parent: Node, child: Node) -> None:
    if child._parent is not parent:
        raise InvalidValueError(f"{child!r} is not a child of {parent!r}.")
    check_writable(child)


def move_child(parent: Node, child: Node, index: int) -> None:
    _check_child(parent, child)
    count = len(parent._ranked)
    if not -count <= index < count:
        raise InvalidValueError(f"{parent!r} has {count} children, so there is no place {index}.")
    children = [other for other in parent._ranked if other is not child]
    children.insert(index % count, child)
    rank(parent, children)


def rank(parent: Node, children: list[Node]) -> None:
    parent._ranked = dict.fromkeys(children)
    for number, child in enumerate(children, start=1):
        child._rank = number
    parent._next_rank = max(parent._next_rank, len(children))
    if parent._tree is not None:
        parent._tree.index.reorder()


def reparent(node: Node, new_parent: Node) -> None:
    _check_adoptable(new_parent, node)
    if node._exiting:
        raise InvalidValueError(f"{node!r} is leaving the tree; reparent it with call_deferred.")
    if node._parent is new_parent:
        return
    stays = node._tree is new_parent._tree and is_simulated(new_parent) and not node.cosmetic
    moving = node._tree.index.moving if node._tree and stays else []
    moving.append(node)
    try:
        if node._parent is not None:
            remove_child(node._parent, node)
        add_child(new_parent, node)
    finally:
        moving.remove(node)


def enter(node: Node, tree: Tree) -> None:
    node._entering = True
    node._in_cosmetic = node.cosmetic or (node._parent is not None and node._parent._in_cosmetic)
    (entity,) = tree.world.store.create(1, node._in_cosmetic)
    attach(node, tree, entity)
    if (use := (type(node), node._in_cosmetic)) not in tree.index.reviewed:
        tree.index.reviewed.add(use)
        review(type(node), simulated=not (node._in_cosmetic or tree.world.store.name in guard.for_show))
    if handlers.doubts:
        handlers.settle_doubts(node)
    guard.call(node._in_cosmetic, node._attached)
    guard.call(node._in_cosmetic, node._enter_tree)
    if node._entity == entity:
        emit(node, "tree_entered")
    for child in list(node._ranked):
        if node._entity == entity and child._parent is node and child._tree is None:
            enter(child, tree)


def attach(node: Node, tree: Tree, entity: int) -> None:
    """Make `node` the handle of a new entity, with no callbacks."""
    node._tree, node._entity = tree, entity
    for component in node._components.values():
        tree.world.store.attach(entity, component)
    node._components = tree.world.store.records()[entity]
    tree.index.add(node)
    while node._waiting_calls:
        tree.deferred.add(node._waiting_calls.pop(0), cosmetic=node._in_cosmetic)


def make_ready(node: Node) -> None:
    if node._tree is None or not node._entering:
        return
    node._entering = False
    for child in list(node._ranked):
        make_ready(child)
    if node._tree is not None and not node._is_ready:
        node._is_ready = True
        guard.call(node._in_cosmetic, node._ready)
        if not node._freed:
            guard.call(node._in_cosmetic, node._decorate)
            emit(node, "ready")


def leave(node: Node) -> None:
    if node._tree is None or node._exiting:
        return
    node._exiting = True
    try:
        _leave_children(node)
        guard.call(node._in_cosmetic, node._exit_tree)
        emit(node, "tree_exiting")
        _leave_children(node)
    finally:
        node._exiting = False
    detach(node)


def _leave_children(node: Node) -> None:
    while inside := [child for child in node._ranked if child._tree is not None and not child._exiting]:
        for child in reversed(inside):
            if child._parent is node:
                leave(child)


def detach(node: Node) -> None:
    """Delete a node's entity and keep its components, with no callbacks."""
    tree, entity = node._tree, node._entity
    assert tree is not None
    node._detaching()
    components = {kind: part for kind, part in node._components.items() if part is not node}
    for component in components.values():
        tree.world.store.release(component)
    tree.index.remove(node)
    if node is tree.current_scene:
        tree.current_scene = None
    tree.world.store.delete([entity])
    node._components = components
    node._tree, node._entity, node._entering = None, 0, False


def check_removable(node: Node) -> None:
    check_writable(node)
    if node._tree is not None and node is node._tree.root:
        raise InvalidValueError("The root cannot be freed; call tree.close().")


def free(node: Node) -> None:
    check_removable(node)
    if any(part._exiting for part in walk(node)):
        raise InvalidValueError(f"{node!r} is leaving the tree; free it with queue_free.")
    while not node._freed and node._tree is not None:
        leave(node)
    if not node._freed:
        unlink(node)
        for part in list(walk(node)):
            part._become_freed()
