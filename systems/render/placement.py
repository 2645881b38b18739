"""Where every entity is drawn in one frame: between its last two ticks, and composed with its parents."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import children_of, entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Appearance, Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.transform import HAS_LAST, LAST_POSITION, LAST_ROTATION, Pose, Transform
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.kernels.placing import Columns, Link, Placed, place_rows
from tidewright.systems.render.parallax import Parallax2D
from tidewright.systems.render.protocols import RenderRegistry, SometimesPainted
from tidewright.systems.render.sprites import Sprite2D
from tidewright.systems.render.y_sort import y_sorts

_FIELDS: tuple[Any, ...] = (
    *(Transform.position, Transform.rotation, Transform.scale, HAS_LAST, LAST_POSITION, LAST_ROTATION),
    *(Appearance.visible, Appearance.modulate, Appearance.z_index),
)
UNSHADED = 1
"""The layer of the world's unshaded nodes. Each `CanvasLayer` above the world makes room for it."""
LAYER_LIMIT = 2**15 - 1
"""Beyond it, the order's numbers would overflow."""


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
        has_painter: Any = functools.cache(lambda kind: issubclass(kind, with_painters))
        links: list[tuple[int, int, int, int, bool]] = []
        sorting, any_sorts = [], False
        stack: list[tuple[Node, int, int, CanvasLayer | None, int]] = [(tree.root, -1, -1, None, 0)]
        while stack:
            node, parent, above, layer, depth = stack.pop()
            row = -1
            if isinstance(node, Node2D):
                row = row_of[entity_of(node)]
                if has_painter(type(node)):
                    painted = not isinstance(node, SometimesPainted) or node._needs_painter()
                else:
                    painted = isinstance(node, Sprite2D) and node._material is not None
                holder = self.holders.setdefault(layer, len(self.holders) + 1) if layer else 0
                depth = UNSHADED if _is_on(node.unshaded) and not layer else depth
                sorting.append((row, above, sorts := _is_on(node.y_sort_enabled)))
                above, any_sorts = len(links), any_sorts or sorts
                links.append((row, parent, depth, holder, painted))
                if painted:
                    self.painted.append((row, node))
                if isinstance(node, Parallax2D):
                    self.parallax.append((node, np.array([row_of[entity_of(one)] for one in _carried(node)])))
            elif isinstance(node, CanvasLayer):
                layer, above = node, -1
                depth = max(-LAYER_LIMIT, min(node.layer + UNSHADED * (node.layer > 0), LAYER_LIMIT))
            if children := children_of(node):
                for child in reversed(children):
                    stack.append((child, row, above, layer, depth))
        self.links: Any = np.array(links, Link.dtype)
        self._entities = tables.entities.take(self.links["row"])
        self.y_sorts = y_sorts(sorting) if any_sorts else []
        self._layers = [holder.layer for holder in self.holders]

    def fits(self, tree: Tree) -> bool:
        tables = tree.world.store.tables
        if self._revision != tree.index.revision:
            return False
        if self._epoch != tables.epoch:
            if not np.array_equal(tables.entities.take(self.links["row"], mode="clip"), self._entities):
                return False
            self._epoch = tables.epoch
        return self._layers == [holder.layer for holder in self.holders]


def _is_on(flag: object) -> bool:
    """Anything but a flag is a script's own field of the same name."""
    return flag is True or flag is np.True_


def _carried(node: Node) -> list[Node]:
    carried = [node]
    for parent in carried:
        carried.extend(child for child in children_of(parent) if isinstance(child, Node2D))
    return carried


class Placement:
    """`placed` and `order` have an entry for each row that the world's tables had when it was made."""

    def __init__(self, tree: Tree, layout: Layout, blend: float, lowest_layer: float = -np.inf) -> None:
        """A `CanvasLayer` beneath `lowest_layer` is hidden."""
        tables = tree.world.store.tables
        self.layout, self.row_of, self._scrolled = layout, tables.row_of, False
        self.placed = Placed.empty(tables.count)
        self.order: NDArray[np.int64] = np.empty(tables.count, np.int64)
        present = tables.table(Transform).present, tables.table(Appearance).present
        columns = Columns._make((tables.entities, *present, *map(tables.arrays.__getitem__, _FIELDS)))
        shown = np.array([True, *[one.visible and one.layer >= lowest_layer for one in layout.holders]], bool)
        place_rows(columns, layout.links, shown, 1.0 - blend, self.placed, self.order)
        for y_sort in layout.y_sorts:
            y_sort.apply(self.placed["y"], self.order)

    def scroll(self, view: Pose, time: float) -> None:
        """Shift the parallax layers, once the camera has found its place."""
        for layer, rows in () if self._scrolled else self.layout.parallax:
            shift = layer._shift(Pose() if self.on_screen(rows[0]) else view, time)
            self.placed["x"][rows] += shift.x
            self.placed["y"][rows] += shift.y
        self._scrolled = True

    def tint(self, holder: int, color: Color) -> None:
        """All that one `CanvasLayer` holds."""
        links = self.layout.links
        for channel, share in zip(("red", "green", "blue", "alpha"), color, strict=True):
            self.placed[channel][links["row"][links["holder"] == holder]] *= share

    def on_screen(self, row: int) -> bool:
        return bool(self.placed["on_screen"][row])

    def pose(self, entity: int) -> Pose:
        x, y, rotation, scale_x, scale_y = self.placed.item(self.row_of[entity])[:5]
        return Pose(Vector2(x, y), rotation, Vector2(scale_x, scale_y))
