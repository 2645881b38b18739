"""The open scene as nodes in a tree, as its game would have it at tick 0. No tick of the game's runs here."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import MISSING
from pathlib import Path
from typing import Any

from tidewright.ecs.files import builder, folders
from tidewright.ecs.files.document import Document, Entry, read_document, read_scene_bytes
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.values import BadValueError, Reader
from tidewright.ecs.scene.internal import children_by_name, name_of, tree_of, walk
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.node2d import Node2D
from tidewright.editor.files.scene_text import NodePath, SceneText
from tidewright.editor.files.toml_patch import is_same
from tidewright.editor.problems import Problem, noting_slips, problem_of
from tidewright.matches.match import DEFAULT_BOT
from tidewright.projects.game import Game
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import build_tree, display_tree_for
from tidewright.systems.gpu.context import WINDOW_SIZE
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.ui.control import Control
from tidewright.systems.water.node import Water2D

IN_PLACE = frozenset({"position", "rotation", "scale", "z_index", "modulate", "visible"})
"""A change to one of these is made to the node as it stands. Any other builds the stage again."""
SCRIPTED, PLAIN, PIECEMEAL, EMPTY = WAYS = range(4)
"""Each is tried if the last fails: with no scripts, then without the nodes that fail, then with none."""


class Stage:
    def __init__(
        self,
        file: Path,
        text: SceneText,
        games: Sequence[Game],
        folder: Path,
        backend: str = "auto",
        ways: Sequence[int] = WAYS,
    ) -> None:
        """It is built in the first of the `games`, which are modes, that can hold it."""
        self.file, self.text, self.folder, self.backend = file, text, folder, backend
        self.reader = Reader(file)
        self.problems: list[Problem] = []
        self.failures: list[Problem] = []
        """Those of the problems that arose in the tree, and are not mistakes in a file."""
        self.nodes: dict[NodePath, Node] = {}
        """Those that files and constructors lay out, in tree order. A script may since have freed one."""
        self.kinds: dict[NodePath, type[Node]] = {}
        """The class that each was meant to have. A node whose class is unknown has none."""
        self.revision = 0
        """Changes whenever it may look different."""
        self.is_behind = False
        """Whether a file has changed in a way that it shows, but that its scripts have not seen."""
        self.document = self._document()
        self._trees: list[SceneTree] = []
        self._inherited: dict[object, Node] = {}
        self.game, self.way = games[0], ways[0]
        unreadable, failure = list(self.problems), None
        for self.way, self.game in ((way, game) for way in ways for game in (games[:1] if way else games)):
            noted = list(self.problems)
            if self.way == SCRIPTED:  # what was wrong in another mode may not be in this one
                self.problems = list(unreadable)
            try:
                with noting_slips(self.problems):
                    self._build()
                break
            except (Exception, SystemExit) as error:
                self.close()
                if failure and self.way == SCRIPTED:
                    self.problems = noted
                failure = failure or problem_of(error, folder)
        told = {one.message for one in (*self.problems, *self.failures)}
        if failure and self.way != SCRIPTED and failure.message not in told:
            self.failures.insert(0, failure)
        self.problems = list(dict.fromkeys([*self.failures, *self.problems]))
        self.paths = {node: path for path, node in self.nodes.items()}
        self.children: dict[NodePath, list[NodePath]] = {path: [] for path in self.nodes}
        for path in list(self.nodes)[1:]:
            self.children[path[:-1]].append(path)

    @property
    def tree(self) -> SceneTree:
        return self._trees[-1]

    def live(self, path: NodePath) -> Node | None:
        """The node, if it is in the tree."""
        node = self.nodes.get(path)
        return node if is_instance_valid(node) and tree_of(node) is self.tree else None

    def is_own(self, path: NodePath) -> bool:
        """Whether this file makes the node, and not an instance or a constructor."""
        return not path or not self.text.keys(path).keys().isdisjoint(("type", "instance"))

    def inherited(self, path: NodePath, fresh: bool = False) -> Node | None:
        """A node outside any tree, as this one would be if the file set nothing on it.

        It is shared, so change only a `fresh` one.
        """
        count = next(count for count in range(len(path), -1, -1) if self.is_own(path[:count]))
        keys, kind = self.text.keys(path[:count]), self.kinds.get(path[:count])
        if kind is None:
            return None
        made = {} if fresh else self._inherited
        if (origin := keys.get("instance", kind)) not in made:
            try:
                if isinstance(origin, str):
                    document = read_document((self.file.parent / origin.replace("\\", "/")).resolve())
                    made[origin] = builder.build(document, builder.Leniency())
                else:
                    made[origin] = builder.new_node(kind)
            except (Exception, SystemExit):  # it is among the problems already
                return None
        node: Node | None = made[origin]
        for step in path[count:]:
            node = node and children_by_name(node).get(step)
        return node

    def preview(self, path: NodePath, name: str, raw: Any) -> None:
        """Show a property's value during a drag, if the node can take it. The file is not changed."""
        with suppress(Exception):
            self._set(path, name, raw)

    def follow(self, text: SceneText) -> bool:
        """Change the nodes to match `text`. False if that takes a new stage."""
        before, after = self.text, text
        if self.problems or list(before.nodes) != list(after.nodes):
            return False
        if [one.text for one in before.connections] != [one.text for one in after.connections]:
            return False
        for path, block in after.nodes.items():
            if block.text == (old := before.nodes[path]).text:
                continue
            for name in old.keys.keys() | block.keys.keys():
                raw = block.keys.get(name, MISSING)
                if is_same(old.keys.get(name, MISSING), raw):
                    continue
                if name not in IN_PLACE or raw is MISSING or self._holds_fluid(path):
                    return False
                try:
                    self._set(path, name, raw)
                except Exception:  # the new stage will say why
                    return False
        self.text = text
        return True

    def close(self) -> None:
        while self._trees:
            with suppress(Exception, SystemExit):  # a script's `_exit_tree`
                self._trees.pop().close()

    def _holds_fluid(self, path: NodePath) -> bool:
        """A fluid checks its place only as it enters."""
        return path in self.nodes and any(
            isinstance(one, Water2D | Liquid2D) for one in walk(self.nodes[path])
        )

    def _set(self, path: NodePath, name: str, raw: Any) -> None:
        if (node := self.live(path)) is None:
            raise BadValueError("it is not in the tree.")
        self.tree.world.activate()
        self.reader.holder = node
        self.revision += 1
        builder.set_property(self.reader, node, name, raw)

    def _document(self) -> Document:
        """Without the instances that cannot be read."""
        document = Document(self.text.source(self.file))
        faults: dict[Path, SceneError] = {}
        for entry in document.source.nodes:
            if entry.instance and entry.instance not in document.instances:
                try:
                    if entry.instance in faults:
                        raise faults[entry.instance]
                    document.instances[entry.instance] = read_document(
                        entry.instance, read_scene_bytes(entry.instance)
                    )
                except SceneError as error:
                    faults[entry.instance] = error
                    self._note(entry, entry.error("instance", error))
        return document

    def _note(self, entry: Entry, error: BaseException) -> None:
        here = entry.source.path == self.file and entry.section == "node"
        self.problems.append(problem_of(error, self.folder, entry.path if here else None))

    def _build(self) -> None:
        if self.way == SCRIPTED:
            game = dataclasses.replace(self.game, scene=self._lay_out)
            self._trees.append(build_tree(game, 0, self.backend))
            if game.rules:
                self._trees.append(display_tree_for(game, self.tree, [DEFAULT_BOT] * self.tree.seats))
            if self.live(()) is None:
                raise SceneError("A script left this scene as it opened, so it is shown without scripts.")
        else:
            game = self.game
            self._trees.append(SceneTree(backend=self.backend, actions=game.actions, folder=game.folder))
            if self.way == PLAIN:
                self.tree.change_scene(self._lay_out())
            elif self.way == PIECEMEAL:
                self._enter_piecemeal(self._lay_out())
            else:
                self.nodes, self.kinds = {(): self.tree.root.add_child(Node2D())}, {}
        if self.way < PIECEMEAL:
            renderer().capture(self.tree, (32, 18))  # a script's drawing may fail too

    def _lay_out(self) -> Node:
        leniency = builder.Leniency(plain=self.way != SCRIPTED)
        with folders.importing(self.game.folder or self.folder):
            root = builder.build(self.document, leniency)
        for entry, error in leniency.faults:
            self._note(entry, error)
        paths: dict[Node, NodePath] = {root: ()}
        for node in walk(root):
            paths.update((child, (*paths[node], name_of(child))) for child in node.get_children())
        self.nodes = {paths[node]: node for node in walk(root)}
        meant = ((path, leniency.meant.get(node, type(node))) for path, node in self.nodes.items())
        self.kinds = {path: kind for path, kind in meant if kind is not None}
        # A scene of controls is meant to be instanced beneath a layer.
        return CanvasLayer(children=[root]) if isinstance(root, Control) else root

    def _enter_piecemeal(self, root: Node) -> None:
        """A node that cannot enter the tree or be drawn gives way to an empty one."""
        for path, node in list(self.nodes.items())[1:]:
            self.nodes[path[:-1]].remove_child(node)
        top = self.tree.root
        if root is not self.nodes[()]:
            root.remove_child(self.nodes[()])
            top = top.add_child(root)
        for path, node in self.nodes.items():
            parent = self.nodes[path[:-1]] if path else top
            try:
                parent.add_child(node)
                if type(node) not in (Node, Node2D):
                    # Only at full size is a control found to be outside any layer.
                    renderer().capture(self.tree, WINDOW_SIZE if isinstance(node, Control) else (32, 18))
            except Exception as error:
                self.failures.append(problem_of(error, self.folder, path))
                if node.get_parent() is parent:
                    parent.remove_child(node)
                self.nodes[path] = parent.add_child(
                    Node2D(name_of(node), position=getattr(node, "position", (0, 0)))
                )
