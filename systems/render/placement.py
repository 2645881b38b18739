"""Where every entity is drawn in one frame: between its last two ticks, and composed with its parents."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.node import Node
from tidewright.ecs.node2d import Appearance, Node2D
from tidewright.ecs.transform import Floats, Pose, Transform, rotated
from tidewright.ecs.tree import Tree
from tidewright.ecs.vector import Vector2
from tidewright.systems.render.camera import CanvasLayer

_Z_LIMIT = 2**15


class Layout:
    """The shape of a tree, as arrays with an item per `Node2D` in tree order."""

    def __init__(self, tree: Tree) -> None:
        self._revision = tree._layout_revision
        self.painted: list[Any] = []
        """The nodes that are drawn by a shader of their own."""
        row_of = tree.world._tables.row_of
        records: list[tuple[int, ...]] = []
        stack: list[tuple[Node, int, int, CanvasLayer | None]] = [(tree.root, 0, 0, None)]
        while stack:
            node, parent_row, depth, layer = stack.pop()
            if isinstance(node, Node2D):
                row = row_of[node._entity]
                records.append(
                    (node._entity, row, parent_row, depth, layer.layer if layer else 0, bool(layer))
                )
                if hasattr(node, "_paint") or getattr(node, "_material", None):
                    self.painted.append(node)
                inherited = (row, depth + 1, layer)
            else:
                inherited = (0, 0, node if isinstance(node, CanvasLayer) else layer)
            stack.extend((child, *inherited) for child in reversed(node._ranked))
        columns = np.array(records, np.int64).reshape(-1, 6).T
        self._entities, self.rows, parents, depths, self.layers, self.on_screen = columns
        self.generations = [
            (self.rows[depths == depth], parents[depths == depth])
            for depth in range(1, depths.max(initial=0) + 1)
        ]
        """Rows and their parents' rows, nearest the root first."""

    def fits(self, tree: Tree) -> bool:
        holders = tree.world._tables.entities.take(self.rows, mode="clip")
        return self._revision == tree._layout_revision and np.array_equal(holders, self._entities)


class Placement:
    """Arrays with an item per row of the world's tables, in the units of each row's layer."""

    def __init__(self, tree: Tree, layout: Layout, blend: float) -> None:
        tables = tree.world._tables
        whole, count = tables.column, tables.count
        self.row_of = tables.row_of
        # Cosmetic things move with the frames, so they are already where they should be.
        behind = (whole(Transform._has_last) & (tables.entities[:count] > 0)) * (1.0 - blend)
        position, rotation = whole(Transform.position), whole(Transform.rotation)
        turn = whole(Transform._last_rotation) - rotation
        turn -= np.round(turn / (2 * np.pi)) * (2 * np.pi)
        self.position: Floats = position + (whole(Transform._last_position) - position) * behind[:, None]
        self.rotation: Floats = rotation + turn * behind
        self.scale: Floats = whole(Transform.scale).copy()
        plain = ~tables.table(Appearance).present[:count]
        self.modulate: Floats = whole(Appearance.modulate).copy()
        self.modulate[plain] = 1.0
        self.visible = (whole(Appearance.visible) | plain) & tables.table(Transform).present[:count]
        z_index = whole(Appearance.z_index).copy()
        for rows, parents in layout.generations:
            self._inherit(rows, parents)
            z_index[rows] += z_index.take(parents)
        self.on_screen = np.zeros(count, bool)
        self.on_screen[layout.rows] = layout.on_screen
        # Sorting by this gives layer, then z_index, then tree order, with node-less entities last.
        self.order = np.arange(count) + count
        self.order[layout.rows] = np.arange(len(layout.rows)) + (layout.layers << 48)
        self.order += (np.clip(z_index, -_Z_LIMIT, _Z_LIMIT - 1) + _Z_LIMIT) << 32

    def _inherit(self, rows: NDArray[np.int64], parents: NDArray[np.int64]) -> None:
        scale, rotation = self.scale.take(parents, axis=0), self.rotation.take(parents)
        offset = self.position.take(rows, axis=0) * scale
        if rotation.any():
            offset = rotated(offset, rotation)
        self.position[rows] = self.position.take(parents, axis=0) + offset
        self.rotation[rows] = rotation + self.rotation.take(rows) * handedness(scale)
        self.scale[rows] = self.scale.take(rows, axis=0) * scale
        self.modulate[rows] = self.modulate.take(rows, axis=0) * self.modulate.take(parents, axis=0)
        self.visible[rows] &= self.visible.take(parents)

    def pose(self, entity: int) -> Pose:
        row = self.row_of[entity]
        position, scale = self.position[row].tolist(), self.scale[row].tolist()
        return Pose(Vector2(*position), float(self.rotation[row]), Vector2(*scale))


def handedness(scales: Floats) -> Floats:
    return np.where(scales[:, 0] * scales[:, 1] < 0, -1.0, 1.0)
