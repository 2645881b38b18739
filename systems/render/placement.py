"""Where every entity is drawn in one frame: between its last two ticks, and composed with its parents."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import children_of, entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Appearance, Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.transform import HAS_LAST, LAST_POSITION, LAST_ROTATION, Pose, Transform
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.kernels.placing import Columns, Link, Placed, place_rows
from tidewright.systems.render.parallax import Parallax2D
from tidewright.systems.render.protocols import RenderRegistry
from tidewright.systems.render.sprites import Sprite2D

_FIELDS: tuple[Any, ...] = (
    *(Transform.position, Transform.rotation, Transform.scale, HAS_LAST, LAST_POSITION, LAST_ROTATION),
    *(Appearance.visible, Appearance.modulate, Appearance.z_index),
)


class Layout:
    """The shape of a tree, with a `Link` for each `Node2D` in tree order."""

    def __init__(self, tree: Tree) -> None:
        tables = tree.world.store.tables
        self._revision, self._epoch = tree.index.revision, tables.epoch
        self.painted: list[tuple[int, Node2D]] = []
        """The nodes that are drawn by a `Painter`, with their rows."""
        self.parallax: list[tuple[Parallax2D, NDArray[np.intp]]] = []
        """Each such layer, with its own row and those that move with it."""
        self.holders: dict[CanvasLayer, int] = {}
        """Only those that hold a `Node2D`, since `fits` would not notice another being freed."""
        row_of, with_painters = tables.row_of, tuple(tree.world.resource(RenderRegistry).painters)
        links = []
        stack: list[tuple[Node, int, CanvasLayer | None]] = [(tree.root, -1, None)]
        while stack:
            node, parent, layer = stack.pop()
            row = -1
            if isinstance(node, Node2D):
                row = row_of[entity_of(node)]
                painted = isinstance(node, with_painters) or (isinstance(node, Sprite2D) and node._material)
                holder = self.holders.setdefault(layer, len(self.holders) + 1) if layer else 0
                links.append((row, parent, layer.layer if layer else 0, holder, bool(painted)))
                if painted:
                    self.painted.append((row, node))
                if isinstance(node, Parallax2D):
                    self.parallax.append((node, np.array([row_of[entity_of(one)] for one in _carried(node)])))
            elif isinstance(node, CanvasLayer):
                layer = node
            for child in reversed(children_of(node)):
                stack.append((child, row, layer))
        self.links: Any = np.array(links, Link.dtype)
        self._entities = tables.entities.take(self.links["row"])

    def fits(self, tree: Tree) -> bool:
        tables = tree.world.store.tables
        if self._revision != tree.index.revision:
            return False
        if self._epoch != tables.epoch:
            if not np.array_equal(tables.entities.take(self.links["row"], mode="clip"), self._entities):
                return False
            self._epoch = tables.epoch
        return True


def _carried(node: Node) -> list[Node]:
    carried = [node]
    for parent in carried:
        carried.extend(child for child in children_of(parent) if isinstance(child, Node2D))
    return carried


class Placement:
    """`placed` and `order` have an entry for each row that the world's tables had when it was made."""

    def __init__(self, tree: Tree, layout: Layout, blend: float) -> None:
        tables = tree.world.store.tables
        self.layout, self.row_of, self._scrolled = layout, tables.row_of, False
        self.placed = Placed.empty(tables.count)
        self.order: NDArray[np.int64] = np.empty(tables.count, np.int64)
        present = tables.table(Transform).present, tables.table(Appearance).present
        columns = Columns._make((tables.entities, *present, *map(tables.arrays.__getitem__, _FIELDS)))
        shown = np.array([True, *[holder.visible for holder in layout.holders]], bool)
        place_rows(columns, layout.links, shown, 1.0 - blend, self.placed, self.order)

    def scroll(self, view: Pose, time: float) -> None:
        """Shift the parallax layers, once the camera has found its place."""
        for layer, rows in () if self._scrolled else self.layout.parallax:
            shift = layer._shift(Pose() if self.on_screen(rows[0]) else view, time)
            self.placed["x"][rows] += shift.x
            self.placed["y"][rows] += shift.y
        self._scrolled = True

    def on_screen(self, row: int) -> bool:
        return bool(self.placed["on_screen"][row])

    def pose(self, entity: int) -> Pose:
        x, y, rotation, scale_x, scale_y = self.placed.item(self.row_of[entity])[:5]
        return Pose(Vector2(x, y), rotation, Vector2(scale_x, scale_y))
