"""Where every entity is drawn in one frame: between its last two ticks, and composed with its parents."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import children_of, entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Appearance, Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import transform
from tidewright.ecs.world.tables import Rows
from tidewright.ecs.world.transform import Floats, Pose, Transform, handedness, rotated
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.parallax import Parallax2D
from tidewright.systems.render.protocols import RenderRegistry
from tidewright.systems.render.sprites import Sprite2D

_Z_LIMIT = 2**15


class Layout:
    """The shape of a tree, as arrays with an item per `Node2D` in tree order."""

    def __init__(self, tree: Tree) -> None:
        self._revision = tree.index.revision
        self.painted: list[Node2D] = []
        """The nodes that are drawn by a `Painter`."""
        self.parallax: list[tuple[Parallax2D, NDArray[np.intp]]] = []
        """Each such layer, with its own row and those that move with it."""
        self.layered: dict[CanvasLayer, list[int]] = {}
        """The topmost rows of each layer, from which the rest inherit whether they show."""
        row_of = tree.world.store.tables.row_of
        with_painters = tuple(tree.world.resource(RenderRegistry).painters)
        records: list[tuple[int, ...]] = []
        stack: list[tuple[Node, int, int, CanvasLayer | None]] = [(tree.root, 0, 0, None)]
        while stack:
            node, parent_row, depth, layer = stack.pop()
            if isinstance(node, Node2D):
                row = row_of[entity := entity_of(node)]
                records.append((entity, row, parent_row, depth, layer.layer if layer else 0, bool(layer)))
                if layer is not None and depth == 0:
                    self.layered.setdefault(layer, []).append(row)
                if isinstance(node, with_painters) or (isinstance(node, Sprite2D) and node._material):
                    self.painted.append(node)
                if isinstance(node, Parallax2D):
                    self.parallax.append((node, np.array([row_of[entity_of(one)] for one in _carried(node)])))
                inherited = (row, depth + 1, layer)
            else:
                inherited = (0, 0, node if isinstance(node, CanvasLayer) else layer)
            stack.extend((child, *inherited) for child in reversed(children_of(node)))
        columns = np.array(records, np.int64).reshape(-1, 6).T
        self._entities, self.rows, parents, depths, self.layers, self.on_screen = columns
        masks = [depths == depth for depth in range(1, depths.max(initial=0) + 1)]
        self.generations = [(_compact(self.rows[at]), parents[at], np.unique(parents[at])) for at in masks]
        """Rows, each one's parent, and those parents once each; nearest the root first."""

    def fits(self, tree: Tree) -> bool:
        holders = tree.world.store.tables.entities.take(self.rows, mode="clip")
        return self._revision == tree.index.revision and np.array_equal(holders, self._entities)


def _carried(node: Node) -> list[Node]:
    carried = [node]
    for parent in carried:
        carried.extend(child for child in children_of(parent) if isinstance(child, Node2D))
    return carried


def _compact(rows: NDArray[np.intp]) -> Rows:
    return slice(int(rows[0]), int(rows[-1]) + 1) if (np.diff(rows) == 1).all() else rows


def pick(array: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """Some rows, to read. `take` is several times as fast as indexing with an array."""
    return array[rows] if isinstance(rows, slice) else array.take(rows, axis=0)


class Placement:
    """Arrays with an item per row of the world's tables, in the units of each row's layer."""

    def __init__(self, tree: Tree, layout: Layout, blend: float) -> None:
        tables = tree.world.store.tables
        whole, count = tables.column, tables.count
        self.layout, self.row_of, self._scrolled = layout, tables.row_of, False
        self.position: Floats = whole(Transform.position).copy()
        self.rotation: Floats = whole(Transform.rotation).copy()
        if blend != 1:
            # Cosmetic things move with the frames, so they are already where they should be.
            behind = (whole(transform.HAS_LAST) & (tables.entities[:count] > 0)) * (1.0 - blend)
            back = whole(transform.LAST_POSITION) - self.position
            back[:, 0] *= behind
            back[:, 1] *= behind
            self.position += back
            if (turn := whole(transform.LAST_ROTATION) - self.rotation).any():
                self.rotation += (turn - np.rint(turn / (2 * np.pi)) * (2 * np.pi)) * behind
        self.scale: Floats = whole(Transform.scale).copy()
        styled = tables.table(Appearance).present[:count]
        self.modulate: Floats = np.ones((count, 4))
        if styled.any():  # a row of four as one element, which numpy copies far faster
            chosen = whole(Appearance.modulate).view("V32")
            np.copyto(self.modulate.view("V32"), chosen, where=styled[:, None])
        self.visible = (whole(Appearance.visible) | ~styled) & tables.table(Transform).present[:count]
        for layer, topmost in layout.layered.items():
            if not layer.visible:
                self.visible[topmost] = False
        z_index = whole(Appearance.z_index).copy()
        for rows, parents, distinct in layout.generations:
            self._inherit(rows, parents, distinct)
            if z_index.take(distinct).any():
                z_index[rows] += z_index.take(parents)
        self.on_screen = np.zeros(count, bool)
        self.on_screen[layout.rows] = layout.on_screen
        # Sorting by this gives layer, then z_index, then tree order, with node-less entities last.
        self.order = np.arange(count, 2 * count)
        self.order[layout.rows] = np.arange(len(layout.rows)) + (layout.layers << 48)
        self.order += (np.clip(z_index, -_Z_LIMIT, _Z_LIMIT - 1) + _Z_LIMIT) << 32

    def _inherit(self, rows: Rows, parents: NDArray[np.intp], distinct: NDArray[np.intp]) -> None:
        """Most parents only group their children, so each part is skipped if it would change nothing."""
        if (self.scale.take(distinct, axis=0) != 1).any():
            scale = self.scale.take(parents, axis=0)
            self.position[rows] = pick(self.position, rows) * scale
            self.scale[rows] = pick(self.scale, rows) * scale
            self.rotation[rows] *= handedness(scale)
        if self.rotation.take(distinct).any():
            rotation = self.rotation.take(parents)
            self.position[rows] = rotated(pick(self.position, rows), rotation)
            self.rotation[rows] += rotation
        if self.position.take(distinct, axis=0).any():
            self.position[rows] = pick(self.position, rows) + self.position.take(parents, axis=0)
        if (self.modulate.take(distinct, axis=0) != 1).any():
            self.modulate[rows] = pick(self.modulate, rows) * self.modulate.take(parents, axis=0)
        if not self.visible.take(distinct).all():
            self.visible[rows] &= self.visible.take(parents)

    def scroll(self, view: Pose, time: float) -> None:
        """Shift the parallax layers, once the camera has found its place."""
        for layer, rows in () if self._scrolled else self.layout.parallax:
            self.position[rows] += layer._shift(Pose() if self.on_screen[rows[0]] else view, time)
        self._scrolled = True

    def pose(self, entity: int) -> Pose:
        row = self.row_of[entity]
        position, scale = self.position[row].tolist(), self.scale[row].tolist()
        return Pose(Vector2(*position), float(self.rotation[row]), Vector2(*scale))
