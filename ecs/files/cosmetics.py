"""Gives nodes that a restore has rebuilt what their scene files declare and no snapshot holds.

That is their cosmetic children, their transient properties, and the references and connections between
simulated and cosmetic nodes. All of it is taken from a fresh instance of the scene, the template.
"""

from __future__ import annotations

import dataclasses
import functools
import types
from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from tidewright.ecs.files import builder, folders
from tidewright.ecs.files.document import Document
from tidewright.ecs.files.packed import document_named
from tidewright.ecs.files.text import MAX_VALUE_NESTING, SceneError
from tidewright.ecs.files.writer import path_between
from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.internal import (
    ancestors,
    children_by_name,
    components_of,
    connections_by_signal,
    tree_of,
    tree_order,
    walk,
)
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.rebuilding import discard
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.registry import transient_fields

_declared: WeakKeyDictionary[Document, frozenset[str]] = WeakKeyDictionary()


def restore_cosmetic_nodes(tree: Tree, rebuilt: list[Node]) -> None:
    """The new children are linked to their parents, and have yet to enter the tree."""
    beneath: dict[Node, list[Node]] = {}
    for node in rebuilt:
        for owner in (node, *ancestors(node)):
            if owner.scene_file_path:
                beneath.setdefault(owner, []).append(node)
    waiting = set(rebuilt)

    @functools.cache
    def named(name: str) -> Document | None:
        try:
            return document_named(name, folders.folder_of(tree))
        except SceneError:  # a later version of the game has no such file, and the replay plays on without
            return None

    # Outermost first, since an outer file may override what an inner one declares.
    for owner in sorted(beneath, key=tree_order):
        document = builder.documents.get(owner) or named(owner.scene_file_path)
        if document is None:
            continue
        builder.documents[owner] = document
        paths = {path_between(owner, node) for node in beneath[owner] if node in waiting}
        if paths and not paths.isdisjoint(_declared.get(document, paths)):
            template = builder.build(document)
            if document not in _declared:
                _declared[document] = frozenset(path_between(template, node) for node in walk(template))
            _Transfer(template, owner, waiting).run()


def graft(template: Node, owner: Node, gained: list[Node]) -> None:
    """Move nodes from `template` to `owner`, which has been rebuilt, with all that ties them to the rest."""
    _Transfer(template, owner, set(walk(owner)), gained).run()


def under_cosmetic(node: Node) -> bool:
    """Whether it or an ancestor is cosmetic. Unlike `in_cosmetic`, it works outside a tree."""
    return any(one.cosmetic for one in (node, *ancestors(node)))


class _Transfer:
    def __init__(self, template: Node, owner: Node, waiting: set[Node], gained: Sequence[Node] = ()) -> None:
        self.template, self.waiting = template, waiting
        self.real: dict[Node, Node] = {template: owner}
        """For each node of the template, the one in the tree that it stands for."""
        self.fresh: set[Node] = set()
        self.cosmetic = {node for node in walk(template) if under_cosmetic(node)}
        # No snapshot holds the gained nodes either.
        self.cosmetic.update(part for node in gained for part in walk(node))
        self.members = set(walk(template))

    def run(self) -> None:
        stack = [self.template]
        while stack:
            twin = stack.pop()
            stack += self._match_children(twin, self.real[twin])
        for twin, node in self.real.items():
            self._copy_fields(twin, node)
            self._copy_connections(twin, node)

    def _match_children(self, twin: Node, node: Node) -> list[Node]:
        rebuilt, matched = node in self.waiting, []
        if rebuilt:
            self.waiting.remove(node)
            self.fresh.add(twin)
        children = twin.get_children()
        for child in children:
            other = children_by_name(node).get(child.name)
            if rebuilt and child in self.cosmetic:
                if other is not None and tree_of(other) is None:
                    other.free()  # from __init__; the template's has the file's overrides
                lifecycle.unlink(child)
                lifecycle.link(node, child)
                self.real.update((part, part) for part in walk(child))
                self.fresh.update(walk(child))
            elif other and (type(other), other.scene_file_path) == (type(child), child.scene_file_path):
                self.real[child] = other
                matched.append(child)
        declared = [self.real[child] for child in children if child in self.real]
        if rebuilt or not self.waiting.isdisjoint(declared):
            placed = set(declared)
            others = [child for child in node.get_children() if not (child.cosmetic and child in placed)]
            lifecycle.rank(node, with_cosmetic_followers(others, declared))
        return matched

    def _copy_fields(self, twin: Node, node: Node) -> None:
        laid_out = builder.laid_out.get(twin, set())
        if twin is not node and twin in self.fresh and laid_out:
            builder.laid_out[node] = laid_out
        for name, value in list(vars(twin).items()):
            held: set[Node] = set()
            mapped = self._mapped(value, held)
            unsaved = twin in self.cosmetic or name in transient_fields(type(node))
            if isinstance(value, Node) and value in self.cosmetic:
                unsaved = True
            new = not self.fresh.isdisjoint(held) or (twin in self.fresh and (held or name in laid_out))
            if unsaved and new:
                vars(node)[name] = mapped
        for component in components_of(twin).values() if twin is node else ():
            for name, value in list(getattr(component, "__dict__", {}).items()):
                vars(component)[name] = self._mapped(value)

    def _copy_connections(self, twin: Node, node: Node) -> None:
        for signal, connections in list(connections_by_signal(twin).items()):
            existing = () if twin is node else connections_by_signal(node).get(signal, ())
            kept = [one for one in existing if one.alive]
            present = [one.function for one in kept]
            for one in connections:
                ends = {twin, one.receiver}
                if twin is node or (one.receiver in self.real and ends & self.fresh and ends & self.cosmetic):
                    copy = dataclasses.replace(one, callback=self._mapped(one.callback))
                    if one.alive and copy.function not in present:
                        kept.append(copy)
            connections_by_signal(node)[signal] = kept

    def _mapped(self, value: Any, found: set[Node] | None = None, depth: int = 0) -> Any:
        """`value` with the template's nodes exchanged for the tree's; itself if it holds none."""
        if isinstance(value, Node):
            if value not in self.members:
                return value
            if found is not None:
                found.add(value)
            return self.real[value] if value in self.real else discard(Node(value.name))
        parts = _parts(value) if depth < MAX_VALUE_NESTING else []
        mapped = [self._mapped(part, found, depth + 1) for part in parts]
        if all(new is old for new, old in zip(mapped, parts, strict=True)):
            return value
        if isinstance(value, types.MethodType):
            return types.MethodType(value.__func__, mapped[0])
        if isinstance(value, functools.partial):
            return functools.partial(mapped[0], *mapped[1], **mapped[2])
        if isinstance(value, dict):
            return dict(zip(mapped[: len(value)], mapped[len(value) :], strict=True))
        if isinstance(value, list | tuple | set):
            return getattr(value, "_make", type(value))(mapped)
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return dataclasses.replace(value, **dict(zip(names, mapped, strict=True)))


def _parts(value: Any) -> list[Any]:
    if isinstance(value, types.MethodType):
        return [value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set):
        return list(value)
    if dataclasses.is_dataclass(type(value)):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.init]
    return []


def with_cosmetic_followers(leaders: Iterable[Node], siblings: Iterable[Node]) -> list[Node]:
    """`leaders`, each with the cosmetic nodes that follow it among `siblings`. Any that follow none lead."""
    followers: dict[Node | None, list[Node]] = {}
    leader = None
    for child in siblings:
        if child.cosmetic:
            followers.setdefault(leader, []).append(child)
        else:
            leader = child
    order = followers.get(None, [])
    for child in leaders:
        order += [child, *followers.get(child, ())]
    return order
