"""The inspector's list of nodes and of entities that have none."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import ancestors, entity_of, name_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.tree import Tree
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided
from tidewright.tools.inspector.fields import TREE
from tidewright.tools.inspector.rows import INDENT, Rows, draw_chevron

NODELESS = 2**62
"""Stands for the heading of the entities without nodes."""
DEEPEST_INDENT = 10


def describe(tree: Tree, entity: int) -> tuple[str, str]:
    """A name, and what it is."""
    if entity == TREE:
        return "Tree", f"tick {tree.tick}"
    if node := tree.node_of(entity):
        return node.name, type(node).__name__
    if not tree.world.exists(entity):
        return f"Entity {entity}", "freed"
    components = tree.world.store.records()[entity]
    kinds = sorted(components, key=lambda kind: kind.__module__.startswith("tidewright.ecs"))
    return f"Entity {entity}", ", ".join(kind.__name__ for kind in kinds)


class Outline(Rows):
    """Rows are entity numbers, which outlast the rebuilding of nodes when a replay seeks."""

    selected = Signal[int]()

    def __init__(self, hidden: Node) -> None:
        super().__init__()
        self.subject = TREE
        self._hidden, self._search = hidden, ""
        self._open: set[int] = set()
        self._rows: list[tuple[int, int]] = []  # entity and depth
        self._nodeless: NDArray[np.int64] = np.zeros(0, np.int64)
        self._nodeless_count = 0
        self._listed: object = None

    def search(self, text: str) -> None:
        """List only what has `text` in its name, its class or a component's."""
        self._search, self._scroll = text.strip().lower(), 0.0
        self._relist()

    def select(self, entity: int) -> None:
        """Open whatever hides it, and scroll to it."""
        if node := self.get_tree().node_of(entity):
            self._open.update(entity_of(ancestor) for ancestor in ancestors(node))
        elif entity != TREE:
            self._open.add(NODELESS)
        self.subject = entity
        self._relist()
        if self._cursor is not None:
            super().move_cursor(self._cursor)
        self.selected.emit(entity)

    def move_cursor(self, index: int) -> None:
        super().move_cursor(index)
        if self._cursor is not None and (entity := self._row(self._cursor)[0]) != self.subject:
            self.subject = entity
            self.selected.emit(entity)

    def _ready(self) -> None:
        tree = self.get_tree()
        self._open = {entity_of(node) for node in (tree.root, tree.current_scene) if node is not None}

    def _relist(self) -> None:
        self._listed = None
        self.refresh()

    def _count(self) -> int:
        return len(self._rows) + len(self._nodeless)

    def _row(self, index: int) -> tuple[int, int]:
        beyond = index - len(self._rows)
        return self._rows[index] if beyond < 0 else (int(self._nodeless[beyond]), 1)

    def _list_rows(self) -> None:
        tree = self.get_tree()
        tables = tree.world.store.tables
        if self._listed == (shape := (tree.index.revision, tables.revision)):
            return
        self._listed, self._nodeless_count = shape, len(tables.row_of) - len(tree.index.nodes)
        holders: set[int] = set()
        for kind, having in tree.world.store.holders().items():
            if self._search and kind is not Node and self._search in kind.__name__.lower():
                holders.update(having)
        heading = [(NODELESS, 0)] if self._nodeless_count else []
        self._rows = [(TREE, 0), *self._node_rows(tree, holders), *heading]
        entities = tables.entities[: tables.count if self._search or NODELESS in self._open else 0]
        wanted = (entities != 0) & ~np.isin(entities, list(tree.index.nodes) if len(entities) else [])
        self._nodeless = entities[wanted & np.isin(entities, list(holders)) if self._search else wanted]
        if self._search and self._nodeless_count and not len(self._nodeless):
            self._rows.pop()
        among_nodes = (index for index, row in enumerate(self._rows) if row[0] == self.subject)
        among_nodeless = (np.flatnonzero(self._nodeless == self.subject) + len(self._rows)).tolist()
        self._cursor = next(among_nodes, among_nodeless[0] if among_nodeless else None)

    def _node_rows(self, tree: Tree, holders: set[int]) -> list[tuple[int, int]]:
        rows, stack, search = [], [(tree.root, 0)], self._search
        while stack:
            node, depth = stack.pop()
            if node is self._hidden:
                continue
            entity, names = entity_of(node), (name_of(node), type(node).__name__)
            if not search:
                rows.append((entity, depth))
            elif entity in holders or any(search in name.lower() for name in names):
                rows.append((entity, 0))
            if node.get_children() and (search or entity in self._open):
                stack += [(child, depth + 1) for child in reversed(node.get_children())]
        return rows

    def _children(self, entity: int) -> int:
        if self._search:
            return 0
        if node := self.get_tree().node_of(entity):
            return len(node.get_children()) - (node is self._hidden.get_parent())
        return self._nodeless_count if entity == NODELESS else 0

    def _fold(self, entity: int) -> None:
        self._open ^= {entity}
        self._relist()

    def _choose(self, index: int, x: float | None) -> None:
        entity, depth = self._row(index)
        if self._children(entity) and (x is None or entity == NODELESS or x < _left(depth)):
            self._fold(entity)

    def _command(self, name: str) -> bool:
        if name not in ("left", "right") or self._cursor is None:
            return super()._command(name)
        entity, depth = self._row(self._cursor)
        if self._children(entity) and (entity in self._open) == (name == "left"):
            self._fold(entity)
        elif name == "left" and depth:
            above = range(min(self._cursor, len(self._rows)) - 1, -1, -1)
            self.move_cursor(next(index for index in above if self._rows[index][1] < depth))
        else:
            return False
        return True

    def _draw_row(self, canvas: Canvas, index: int, y: float) -> None:
        (entity, depth), palette, tree = self._row(index), self._palette, self.get_tree()
        name, kind = ("Entities without nodes", "") if entity == NODELESS else describe(tree, entity)
        left, size, heading = _left(depth), palette.font_size, entity in (TREE, NODELESS)
        notes = [kind] if kind not in ("", name) else []
        if children := self._children(entity):
            draw_chevron(canvas, (left - 9, y), entity in self._open, palette.dim)
            notes += [] if entity in self._open else [f"({children:,})"]
        name = elided(name, size, self._width - left - 4, heading)
        color = theme.SHALLOWS if entity < 0 else palette.text
        canvas.draw_string(name, (left, y), size, color, bold=heading)
        left += canvas.get_string_width(name, size, heading) + 7
        if self._width - left > 24:
            note = elided(" ".join(notes), size - 2, self._width - left - 4)
            canvas.draw_string(note, (left, y), size - 2, palette.dim)


def _left(depth: int) -> float:
    return 20 + INDENT * min(depth, DEEPEST_INDENT)
