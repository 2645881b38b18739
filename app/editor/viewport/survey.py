"""Where everything on the stage lies, in arrays, so that no frame has to visit every node."""

from __future__ import annotations

import functools
from collections.abc import Container
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of, parent_of, walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import IDENTITY, Floats, Pose
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.stage import Stage
from tidewright.editor.viewport import plane
from tidewright.editor.viewport.figures import Figure, figure_of, would_cover_parent
from tidewright.editor.viewport.plane import SQUARE, Points, stretched
from tidewright.editor.viewport.viewport import Viewport
from tidewright.systems.render import item
from tidewright.systems.render.gl.bulk import drawn_by_nodes
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.gl.sprite_items import SpriteItems
from tidewright.systems.render.placement import Layout, Placement
from tidewright.systems.render.plugin import Display
from tidewright.systems.storage.files import Files
from tidewright.systems.ui.control import Control

Rows = NDArray[np.int64]
Made = dict[Node, tuple[Figure, Points] | None]
"""Each node's figure, with the corners of the box round it."""


class Drawn(NamedTuple):
    """The renderer's items, each in the units of its row. The first so many are `sprites`."""

    items: Floats
    rows: Rows
    sprites: int


class Figures:
    """Those of one tree, by row. Only what a file has `laid_out` can be selected, and so has an icon."""

    def __init__(self, tree: Tree, layout: Layout, laid_out: Container[Node], made: Made) -> None:
        """It adds to those that are `made` already."""
        self.tree, self.layout, self._laid_out, self.made = tree, layout, laid_out, made
        self.families: dict[Node2D, Rows] = {}
        """The rows beneath each node that has been asked for."""
        self.by_row: dict[int, tuple[Node2D, Figure]] = {}
        corners: list[Points] = []
        rows, entities = layout.links["row"], tree.world.store.tables.entities
        for row, node in zip(rows.tolist(), map(tree.node_of, entities.take(rows).tolist()), strict=True):
            if isinstance(node, Node2D):
                if node not in self.made or isinstance(node, Control):  # its neighbours may resize it
                    self.made[node] = self._figure(node)
                if found := self.made[node]:
                    self.by_row[row] = node, found[0]
                    corners.append(found[1])
        figures = [figure for _, figure in self.by_row.values()]
        self.rows: Rows = np.array(list(self.by_row), np.int64)
        self.shown = np.array([figure.color is not None for figure in figures], bool)
        self.corners: Points = np.array(corners, complex).reshape(-1, 4)

    def _figure(self, node: Node2D) -> tuple[Figure, Points] | None:
        figure = figure_of(node)
        if figure is None or (figure.icon and node not in self._laid_out) or would_cover_parent(node):
            return None
        box = plane.bounds(np.concatenate(figure.lines)) if figure.lines else None
        return figure, plane.ring(box)[:4] if box else np.zeros(4, complex)


class TreeSurvey:
    """A tree as it was last drawn. What is on the screen's layers lies where the camera looks."""

    def __init__(self, figures: Figures, sprites: SpriteItems, zoom: float, lowest_layer: float) -> None:
        self.tree, self.figures, self._sprites, self.zoom = figures.tree, figures, sprites, zoom
        self.screen: Pose = self.tree.world.resource(Display).view
        self.placement = Placement(self.tree, figures.layout, 1.0, lowest_layer)
        self._time = self.tree.tick / TICK_RATE
        self.placement.scroll(self.screen, self._time)
        self.placed: Any = self.placement.placed

    def row(self, node: Node2D) -> int:
        return self.placement.row_of[entity_of(node)]

    def on_screen(self, node: Node2D) -> bool:
        return self.placement.on_screen(self.row(node))

    def layer(self, node: Node2D) -> Pose:
        return self.screen if self.on_screen(node) else IDENTITY

    def pose(self, node: Node2D) -> Pose:
        return self.layer(node).compose(self.placement.pose(entity_of(node)))

    def outer(self, node: Node2D) -> Pose:
        """What its position is measured in."""
        return self.pose(parent) if isinstance(parent := parent_of(node), Node2D) else self.layer(node)

    def to_world(self, rows: Rows, points: Points) -> Points:
        """Each row has a row of points."""
        placed = self.placed[rows][:, None]
        turned = np.exp(1j * placed["rotation"]) * stretched(points, placed["scale_x"], placed["scale_y"])
        in_layer = placed["x"] + 1j * placed["y"] + turned
        return np.where(placed["on_screen"], plane.to_outer(self.screen, in_layer), in_layer)

    @functools.cached_property
    def drawn(self) -> Drawn:
        atlas, zooms = renderer().kit.atlas, (self.zoom, self.zoom * self.screen.scale.x)
        self.tree.world.activate()
        atlas.begin_frame(self.tree.world.resource(Files))
        try:
            with guard.read_only(guard.FRAME):
                sprites, sprite_rows = self._sprites.gather(self.tree.world.store.tables, self.placed, *zooms)
                others, other_rows = drawn_by_nodes(self.tree, self.placement, atlas, zooms, self._time)
        except Exception:  # the viewport reports what cannot be drawn
            return Drawn(np.zeros((0, item.ITEM_SIZE)), np.zeros(0, np.int64), 0)
        items = np.concatenate((sprites, others), dtype=float)
        return Drawn(items, np.concatenate((sprite_rows, other_rows)), len(sprites))

    def item_corners(self, which: NDArray[np.bool_]) -> Points:
        """Four for each of those items, in the world. A triangle repeats one."""
        items = self.drawn.items[which]
        x, y, half_x, half_y, rotation, kind = items[:, : item.KIND + 1].T[:, :, None]
        triangles = items[:, [6, 8, 10, 10]] + 1j * items[:, [7, 9, 11, 11]]
        unit = np.where(kind == item.TRIANGLE, triangles, SQUARE)
        own = x + 1j * y + np.exp(1j * rotation) * stretched(unit, half_x, half_y)
        return self.to_world(self.drawn.rows[which], own)

    @functools.cached_property
    def figure_corners(self) -> Points:
        return self.to_world(self.figures.rows, self.figures.corners)

    def extents(self, among: NDArray[np.bool_] | bool = True) -> tuple[Rows, Points]:
        """The row and the corners of each item and figure that is seen, `among` the rows."""
        wanted = self.placed["visible"] & among
        items, figures = wanted[self.drawn.rows], wanted[self.figures.rows]
        rows = np.concatenate((self.drawn.rows[items], self.figures.rows[figures]))
        return rows, np.concatenate((self.item_corners(items), self.figure_corners[figures]))

    def family(self, node: Node2D) -> NDArray[np.bool_]:
        """The rows of it and its descendants, less any that are on the screen while it is not."""
        families, among = self.figures.families, np.zeros(len(self.placed), bool)
        if node not in families:
            families[node] = np.array([self.row(one) for one in walk(node) if isinstance(one, Node2D)])
        among[families[node]] = True
        return np.asarray(among & (self.placed["on_screen"] == self.on_screen(node)))

    def own_bounds(self, node: Node2D) -> Rect2 | None:
        """Round it and its descendants, in its own units."""
        pose, points = self.pose(node), self.extents(self.family(node))[1]
        upright = (points - complex(*pose.position)) * np.exp(-1j * pose.rotation)
        return plane.bounds(stretched(upright, 1 / (pose.scale.x or 1.0), 1 / (pose.scale.y or 1.0)))


class Survey(TreeSurvey):
    """Of the stage."""

    def __init__(self, viewport: Viewport, figures: Figures, sprites: SpriteItems) -> None:
        super().__init__(figures, sprites, viewport.view.zoom, viewport.lowest_layer)
        self.stage, self.text = viewport.editor.stage, viewport.editor.text

    def nodes(self, paths: list[NodePath]) -> dict[NodePath, Node2D]:
        """Those that have a place."""
        return {path: node for path in paths if isinstance(node := self.stage.live(path), Node2D)}


class Surveyor:
    """Keeps the survey up to date."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport, self._sprites = viewport, SpriteItems(renderer().kit.atlas)
        self._survey: Survey | None = None
        self._surveyed: object = None

    @property
    def survey(self) -> Survey:
        stage, last = self._viewport.editor.stage, self._survey
        wanted = stage, stage.text, stage.revision, self._viewport.pictures
        if last is None or wanted != self._surveyed or not last.figures.layout.fits(stage.tree):
            last = Survey(self._viewport, _figures_of(stage, last), self._sprites)
            self._survey, self._surveyed = last, wanted
        return last


def _figures_of(stage: Stage, last: Survey | None) -> Figures:
    """A node's is made again only when its text changes."""
    display = stage.tree.world.resource(Display)
    if display.layout is None or not display.layout.fits(stage.tree):
        display.layout = Layout(stage.tree)
    if last is None or last.stage is not stage:
        return Figures(stage.tree, display.layout, stage.paths, {})
    if (last.figures.layout, last.text) == (display.layout, stage.text):
        return last.figures
    made, before = last.figures.made, last.text.nodes
    for path, block in stage.text.nodes.items():
        if (path not in before or before[path].text != block.text) and path in stage.nodes:
            made.pop(stage.nodes[path], None)
    return Figures(stage.tree, display.layout, stage.paths, made)
