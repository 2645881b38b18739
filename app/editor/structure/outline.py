"""Which nodes a scene has, so that a path can be followed before an edit and after it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tidewright.ecs.files import builder
from tidewright.ecs.files.document import Document
from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.internal import ancestors, name_of, walk
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.editor.files.scene_text import NodePath, parse_path, path_text
from tidewright.editor.stage import Stage

Where = Callable[[NodePath], NodePath | None]
"""Where an edit leaves the node at a path. None is nowhere."""


def is_within(path: NodePath, top: NodePath) -> bool:
    return path[: len(top)] == top


def relative_path(start: NodePath, end: NodePath) -> str:
    shared = next(count for count in range(len(start), -1, -1) if is_within(end, start[:count]))
    return path_text(("..",) * (len(start) - shared) + end[shared:])


def following(moves: Mapping[NodePath, NodePath | None]) -> Where:
    """Each branch goes with its top, and the rest stays."""

    def where(path: NodePath) -> NodePath | None:
        for count in range(len(path), -1, -1):
            if path[:count] in moves:
                top = moves[path[:count]]
                return None if top is None else (*top, *path[count:])
        return path

    return where


class Member(NamedTuple):
    kind: type[Node] | None = Node
    """None if its class is unknown."""
    is_unique: bool = False
    is_instance: bool = False

    @classmethod
    def of(cls, node: Node, kind: type[Node] | None) -> Member:
        if not is_instance_valid(node):
            return cls(kind)
        return cls(kind, node.unique_name_in_owner, bool(node.scene_file_path))


@dataclass
class Outline:
    """A path that leads out of the scene starts with ".."."""

    root_name: str
    members: dict[NodePath, Member]
    """Siblings are in their order."""

    @classmethod
    def of(cls, stage: Stage) -> Outline:
        members = {path: Member.of(node, stage.kinds.get(path)) for path, node in stage.nodes.items()}
        return cls(name_of(stage.nodes[()]), members)

    @classmethod
    def built(cls, document: Document) -> Outline:
        leniency = builder.Leniency()
        root = builder.build(document, leniency)
        members = {_path(node): Member.of(node, leniency.meant.get(node, type(node))) for node in walk(root)}
        return cls(name_of(root), members)

    def moved(self, where: Where) -> Outline:
        places = ((where(path), member) for path, member in self.members.items())
        return Outline(self.root_name, {path: member for path, member in places if path is not None})

    def ordered(self, orders: Mapping[NodePath, Sequence[str]]) -> Outline:
        named = ((*parent, name) for parent, names in orders.items() for name in names)
        return Outline(self.root_name, {path: self.members[path] for path in named} | self.members)

    def kind_of(self, path: NodePath) -> type[Node] | None:
        return self.members[path].kind if path in self.members else None

    def follow(self, start: NodePath, text: str) -> NodePath | None:
        """Where `get_node` would look. A script may make a node there, so there need be none yet."""
        path, steps = start, parse_path(text)
        if text.startswith("/"):
            if steps[:2] != ("root", self.root_name):
                return None
            path, steps = (), steps[2:]
        for step in steps:
            if step.startswith("%"):
                if path not in self._nodes or (node := self._nodes[path].get_node_or_null(step)) is None:
                    return None
                path = _path(node)
            else:
                path = path[:-1] if step == ".." and path and path[-1] != ".." else (*path, step)
        return path

    def spell(self, start: NodePath, end: NodePath, like: str) -> str:
        """A path from `start` to `end`, written as `like` is if that can be done."""
        spellings = [like]
        if like.startswith("/"):
            spellings.append("/".join(("/root", self.root_name, *end)))
        if "%" in like:
            unique = (count for count in range(len(end), 0, -1) if end[:count] in self.members)
            spellings += [f"%{path_text(end[count - 1 :])}" for count in unique]
        return next(
            (text for text in spellings if self.follow(start, text) == end), relative_path(start, end)
        )

    @functools.cached_property
    def _nodes(self) -> dict[NodePath, Node]:
        """Bare ones, so that the engine's own rule finds a unique name."""
        nodes: dict[NodePath, Node] = {(): Node()}
        for path in sorted(self.members, key=len):
            for count in range(1, len(path) + 1):
                if path[:count] not in nodes:
                    nodes[path[:count]] = Node(path[count - 1])
                    lifecycle.link(nodes[path[: count - 1]], nodes[path[:count]])
            nodes[path].unique_name_in_owner = self.members[path].is_unique
            nodes[path].scene_file_path = "instance" * self.members[path].is_instance
        return nodes


def _path(node: Node) -> NodePath:
    return tuple(name_of(one) for one in (node, *ancestors(node)))[-2::-1]
