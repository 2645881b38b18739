"""What the scene dock lists: the open scene's nodes, or a run's."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING
from typing import Generic, NamedTuple, TypeVar

from tidewright.ecs.scene.internal import children_of, entity_of, name_of, parent_of
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.editor.classes import script_of
from tidewright.editor.docks.inspector_dock.script_dialogs import open_script
from tidewright.editor.docks.inspector_dock.scripting import class_line
from tidewright.editor.docks.scene_dock.icons import class_icon
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import style
from tidewright.editor.problems import Problem
from tidewright.editor.structure.restructuring import maker_of, name_at
from tidewright.editor.workbench import Workbench
from tidewright.projects.scene_tree import SceneTree
from tidewright.tools.inspector.fields import TREE
from tidewright.tools.inspector.outline import NODELESS, describe

K = TypeVar("K")
RELIST_SHARE = 0.05
"""Of a run's time, the most that listing its nodes may take."""


class Mark(NamedTuple):
    """A small icon at the right of a row."""

    icon: str
    label: str
    help: str
    run: Callable[[], object] | None = None
    color: Color = style.DIM


class Look(NamedTuple):
    name: str
    icon: tuple[str, Color]
    help: str
    is_dim: bool = False
    note: str = ""
    marks: Sequence[Mark] = ()


class Rows(ABC, Generic[K]):
    """They are listed again only when the tree, the folds or the search change."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.rows: list[tuple[K, int]] = []
        """With their depths."""
        self.index: dict[K, int] = {}
        self.search = ""
        self.folds: dict[K, bool] = {}
        """Whether each is open, where the author has chosen."""
        self._listed: object = None

    @abstractmethod
    def shape(self) -> object:
        """It differs whenever the tree does."""

    @abstractmethod
    def tops(self) -> Sequence[K]: ...
    @abstractmethod
    def children(self, key: K) -> Sequence[K]: ...
    @abstractmethod
    def has_children(self, key: K) -> bool: ...
    @abstractmethod
    def parent(self, key: K) -> K | None: ...
    @abstractmethod
    def starts_open(self, key: K) -> bool: ...
    @abstractmethod
    def words(self, key: K) -> str:
        """What the search looks in."""

    @abstractmethod
    def look(self, key: K) -> Look: ...
    @abstractmethod
    def selection(self) -> list[K]: ...
    @abstractmethod
    def select(self, keys: list[K]) -> None: ...

    def is_open(self, key: K) -> bool:
        return bool(self.search) or (self.folds[key] if key in self.folds else self.starts_open(key))

    def fold(self, key: K, is_open: bool, deep: bool = False) -> None:
        for one, _ in self._beneath([key], lambda _: deep):
            self.folds[one] = is_open
        self._listed = None

    def reveal(self, key: K) -> None:
        for ancestor in self._above(key):
            if not self.folds.get(ancestor):
                self.fold(ancestor, True)

    def matches(self, key: K) -> bool:
        words = self.words(key).lower()
        return all(word in words for word in self.search.lower().split())

    def refresh(self) -> None:
        """A search lists its matches, with the nodes above them."""
        if self._listed != (wanted := (self.shape(), self.search)):
            self._listed, self.rows = wanted, list(self._beneath(self.tops(), self.is_open))
            if self.search:
                found = [key for key, _ in self.rows if self.matches(key)]
                shown = {one for key in found for one in (key, *self._above(key))}
                self.rows = [row for row in self.rows if row[0] in shown]
            self.index = {key: number for number, (key, _) in enumerate(self.rows)}

    def _above(self, key: K) -> Iterator[K]:
        while (parent := self.parent(key)) is not None:
            yield (key := parent)

    def _beneath(self, tops: Sequence[K], enters: Callable[[K], bool]) -> Iterator[tuple[K, int]]:
        stack = [(key, 0) for key in reversed(tops)]
        while stack:
            yield (row := stack.pop())
            if self.has_children(row[0]) and enters(row[0]):
                stack += [(child, row[1] + 1) for child in reversed(self.children(row[0]))]


class SceneRows(Rows[NodePath]):
    def __init__(self, bench: Workbench, show_problems: Callable[[], None]) -> None:
        super().__init__(bench.editor)
        self._bench, self._show_problems = bench, show_problems
        self._problems: dict[NodePath | None, list[Problem]] = {}
        self._holders: set[NodePath] = set()
        self._surveyed: object = None

    def shape(self) -> object:
        return self.editor.stage, len(self.editor.stage.problems)

    def refresh(self) -> None:
        if self._surveyed != self.shape():
            self._surveyed, self._problems, stage = self.shape(), {}, self.editor.stage
            own = filter(stage.is_own, stage.text.nodes)
            self._holders = {path[:count] for path in own for count in range(len(path))}
            for problem in stage.problems:
                self._problems.setdefault(problem.node, []).append(problem)
        super().refresh()

    def tops(self) -> Sequence[NodePath]:
        return [()] if self.editor.readable else []

    def children(self, key: NodePath) -> Sequence[NodePath]:
        return self.editor.stage.children[key]

    def has_children(self, key: NodePath) -> bool:
        return bool(self.children(key))

    def parent(self, key: NodePath) -> NodePath | None:
        return key[:-1] if key else None

    def starts_open(self, key: NodePath) -> bool:
        """What an instance holds is folded away, unless this scene adds to it."""
        return not key or key in self._holders

    def words(self, key: NodePath) -> str:
        return f"{name_at(self.editor.stage, key)} {self._class_name(key)}"

    def selection(self) -> list[NodePath]:
        return self.editor.selection

    def select(self, keys: list[NodePath]) -> None:
        self.editor.select(keys)

    def look(self, key: NodePath) -> Look:
        stage = self.editor.stage
        name, is_own, help = name_at(stage, key), stage.is_own(key), f"Type: {self._class_name(key)}"
        if not is_own:
            help += f"\nIt comes from {maker_of(stage, key)}. What you change is kept in this scene."
        return Look(name, class_icon(stage.kinds.get(key)), help, not is_own, marks=[*self._marks(key, name)])

    def _class_name(self, key: NodePath) -> str:
        kind, keys = self.editor.stage.kinds.get(key), self.editor.text.keys(key)
        return kind.__name__ if kind else f"{keys.get('type') or keys.get('instance', 'Node')} (unknown)"

    def _marks(self, key: NodePath, name: str) -> Iterator[Mark]:
        editor, stage = self.editor, self.editor.stage
        node, kind = stage.live(key), stage.kinds.get(key)
        if problems := self._problems.get(key):
            told = "\n".join(problem.message for problem in problems)
            color = style.ACCENT if all(problem.is_warning for problem in problems) else style.ERROR
            yield Mark("triangle-exclamation", f"Problems of {name}", told, self._show_problems, color)
        if node and node.unique_name_in_owner:
            yield Mark(
                "percent", f"{name} is unique", f'get_node("%{name}") finds it from anywhere in its scene.'
            )
        if isinstance(instance := stage.text.keys(key).get("instance"), str):

            def open_instance() -> None:
                editor.open_scene((editor.scene.parent / instance.replace("\\", "/")).resolve())

            yield Mark("clapperboard", f"Open the scene of {name}", instance, open_instance)
        if kind and (script := script_of(editor, kind)):
            help = f"{kind.__name__}, in {script.name}"
            yield Mark(
                "code",
                f"Open the script of {name}",
                help,
                lambda: open_script(self._bench, script, class_line(editor, kind)),
            )
        if isinstance(node, Node2D) and kind and issubclass(kind, Node2D):
            icon, verb = ("eye", "Hide") if node.visible else ("eye-slash", "Show")
            color = style.DIM.with_alpha(1.0 if node.is_visible_in_tree() else 0.5)
            yield Mark(icon, f"{verb} {name}", "", lambda: self._set_visible(key, verb), color)
        else:
            yield Mark("", "", "")  # so that the columns line up

    def _set_visible(self, key: NodePath, verb: str) -> None:
        """For the whole selection, if it is part of that."""
        stage, visible = self.editor.stage, verb == "Show"
        paths = self.editor.selection if key in self.editor.selection else [key]
        values = (
            (
                path,
                ("visible",),
                MISSING if getattr(stage.inherited(path), "visible", None) == visible else visible,
            )
            for path in paths
            if issubclass(stage.kinds.get(path, object), Node2D)
        )
        self.editor.set_values(f"{verb} {name_at(stage, key)}", values)


class RunRows(Rows[int]):
    """Rows are entity numbers, which outlast the rebuilding of nodes when a run is scrubbed."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._shape: object = None
        self._due = 0.0

    @property
    def tree(self) -> SceneTree:
        assert self.editor.run_tree is not None
        return self.editor.run_tree

    def shape(self) -> object:
        if time.monotonic() >= self._due:
            self._shape = self.tree.index.revision, self.tree.world.store.tables.revision
        return id(self.tree), self._shape

    def refresh(self) -> None:
        listed, start = self._listed, time.monotonic()
        super().refresh()
        if listed is not self._listed:
            self._due = start + (time.monotonic() - start) / RELIST_SHARE

    def tops(self) -> Sequence[int]:
        return [TREE, entity_of(self.tree.root), *[NODELESS] * bool(self._nodeless_count())]

    def children(self, key: int) -> Sequence[int]:
        if node := self.tree.node_of(key):
            return [entity_of(child) for child in children_of(node)]
        tables, nodes = self.tree.world.store.tables, self.tree.index.nodes
        entities = tables.entities[: tables.count if key == NODELESS else 0].tolist()
        return [entity for entity in entities if entity and entity not in nodes]

    def has_children(self, key: int) -> bool:
        return bool(children_of(node)) if (node := self.tree.node_of(key)) else key == NODELESS

    def parent(self, key: int) -> int | None:
        if node := self.tree.node_of(key):
            return entity_of(parent) if (parent := parent_of(node)) else None
        return None if key in (TREE, NODELESS) else NODELESS

    def starts_open(self, key: int) -> bool:
        node = self.tree.node_of(key)
        return node is not None and node in (self.tree.root, self.tree.current_scene)

    def words(self, key: int) -> str:
        return "" if key == NODELESS else " ".join(describe(self.tree, key))

    def selection(self) -> list[int]:
        return [self.editor.run_entity]

    def select(self, keys: list[int]) -> None:
        if keys[-1:] != [NODELESS]:
            self.editor.run_entity = keys[-1] if keys else TREE

    def look(self, key: int) -> Look:
        if node := self.tree.node_of(key):
            help = f"Type: {type(node).__name__}" + "\nIt is cosmetic." * (key < 0)
            return Look(name_of(node), class_icon(type(node)), help, is_dim=key < 0)
        if key == NODELESS:
            icon = style.icon("shapes"), style.DIM
            return Look("Entities", icon, "Those that have no node.", note=f"{self._nodeless_count():,}")
        name, note = describe(self.tree, key)
        icon = (style.icon("sitemap"), style.ACCENT) if key == TREE else (style.icon("diamond"), style.DIM)
        return Look(name, icon, note, key < 0, note)

    def _nodeless_count(self) -> int:
        return len(self.tree.world.store.tables.row_of) - len(self.tree.index.nodes)
