"""Which nodes are under the pointer, or within a box."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import ancestors, entity_of, parent_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.stage import Stage
from tidewright.editor.viewport import ink, plane
from tidewright.editor.viewport.survey import Figures, Survey, TreeSurvey
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.render import item
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.render.gl.sprite_items import SpriteItems, shown_part
from tidewright.systems.render.placement import Layout
from tidewright.systems.render.sprites import Sprite
from tidewright.systems.storage.images import open_image

EDGE_REACH, PICTURE_REACH = 4.0, 1.5
"""In the window's points."""
FAINTEST = 40
"""The alpha, of 255, below which a picture lets a click through, as its shadow should."""
ICON, EDGE, PICTURE, SHAPE, WATER = range(5)
"""From the front."""


class Hit(NamedTuple):
    path: NodePath
    """What a click selects."""
    part: NodePath
    """What is really there, which may be beneath that."""
    kind: int


def owners(stage: Stage, node: Node | None) -> tuple[list[NodePath], NodePath]:
    """What a click on a node may select, best first, and the nearest node to it that a file lays out.

    An instance stands for its parts, and a node for what its script has made. A body precedes its picture.
    """
    if (
        node is None
        or (found := next((one for one in (node, *ancestors(node)) if one in stage.paths), None)) is None
    ):
        return [], ()
    part = path = stage.paths[found]
    if not part and found is not node:
        return [], ()
    while not stage.is_own(path):
        path = path[:-1]
    if not path:  # the scene is inherited, or its root's constructor made this
        steps = (part[:count] for count in range(1, len(part)))
        path = next((one for one in steps if stage.nodes[one].scene_file_path), part)
    node = stage.nodes[path]
    in_body = len(path) > 1 and isinstance(parent_of(node), CollisionObject2D)
    return [path[:-1]] * (in_body and not isinstance(node, CollisionObject2D)) + [path], part


def hits_at(survey: Survey, point: Vector2, outlines: bool = True) -> list[Hit]:
    """From the front. Without `outlines`, only what the game draws is found."""
    found: dict[NodePath, Hit] = {}
    place = complex(*point)
    for kind, _, row in sorted([*_pictures(survey, place), *_figures(survey, place, outlines)]):
        paths, part = owners(survey.stage, _node(survey, row))
        for path in paths:
            found.setdefault(path, Hit(path, part, kind))
    return list(found.values())


def entity_at(tree: Tree, point: Vector2, zoom: float) -> int | None:
    """In a run: the foremost thing that is drawn there, other than water. A body precedes its picture."""
    figures, place = Figures(tree, Layout(tree), (), {}), complex(*point)
    survey = TreeSurvey(figures, SpriteItems(renderer().kit.atlas), zoom, -np.inf)
    for kind, _, row in sorted([*_pictures(survey, place), *_figures(survey, place, outlines=False)]):
        if (node := _node(survey, row)) is None:
            return _entity(survey, row)
        if kind == PICTURE and not any(isinstance(one, Overlays) for one in ancestors(node)):
            body = parent_of(node)
            in_body = isinstance(body, CollisionObject2D) and not isinstance(node, CollisionObject2D)
            return entity_of(body if body and in_body else node)
    return None


def within_box(survey: Survey, box: Rect2) -> list[NodePath]:
    """Those that lie wholly within it, in tree order."""
    rows, corners = survey.extents()
    inside = plane.within(corners, box).all(axis=1)

    def first_owners(rows: NDArray[np.int64]) -> set[NodePath]:
        return {
            path
            for row in np.unique(rows).tolist()
            for path in owners(survey.stage, _node(survey, row))[0][:1]
        }

    paths = first_owners(rows[inside]) - first_owners(rows[~inside])
    return [path for path in survey.stage.nodes if path in paths]


def _entity(survey: TreeSurvey, row: int) -> int:
    return int(survey.tree.world.store.tables.entities[row])


def _node(survey: TreeSurvey, row: int) -> Node | None:
    return survey.tree.node_of(_entity(survey, row))


def _near(corners: plane.Points, point: complex, reach: float) -> NDArray[np.bool_]:
    """Whether it is within reach of the upright box round each row of corners."""
    away = corners.T - point
    gaps = away.real.min(axis=0), -away.real.max(axis=0), away.imag.min(axis=0), -away.imag.max(axis=0)
    return np.asarray(np.max(gaps, axis=0) <= reach)


def _figures(survey: TreeSurvey, point: complex, outlines: bool) -> Iterator[tuple[int, float, int]]:
    """The kind of each hit, what orders those of a kind, and its row."""
    rows, placed = survey.figures.rows, survey.placed
    origins = survey.to_world(rows, np.zeros((len(rows), 1), complex))
    near = _near(np.hstack((survey.figure_corners, origins)), point, ink.ICON_RADIUS / survey.zoom)
    for row in rows[near & placed["visible"][rows]].tolist():
        (node, figure), order = survey.figures.by_row[row], -survey.placement.order.item(row)
        if figure.color and not outlines:
            continue
        pose = survey.pose(node)
        lines = [plane.to_outer(pose, points) for points in figure.lines]
        on_edge = any(plane.nearest(points, point)[0] * survey.zoom <= EDGE_REACH for points in lines)
        if figure.icon and abs(complex(*pose.position) - point) * survey.zoom <= ink.ICON_RADIUS:
            yield ICON, order, row
        elif on_edge and figure.color:
            yield EDGE, order, row
        elif figure.inside and any(plane.encloses(points, point) for points in lines):
            box = plane.bounds(lines[0])
            if figure.inside == "shape":  # the smallest first, or it could never be had
                yield SHAPE, box.get_area() if box else 0.0, row
            else:
                yield PICTURE if figure.inside == "picture" else WATER, order, row
        elif on_edge and not figure.inside and not plane.encloses(lines[0], point):
            yield PICTURE, order, row


def _pictures(survey: TreeSurvey, point: complex) -> Iterator[tuple[int, float, int]]:
    (items, rows, sprites), reach = survey.drawn, PICTURE_REACH / survey.zoom
    opacity = np.maximum(items[:, item.FIRST_TOP + 3], items[:, item.FIRST_BOTTOM + 3])
    seen = opacity * survey.placed["alpha"][rows] > 0
    corners = survey.item_corners(seen)
    near = _near(corners, point, reach)
    for index, quad in zip(np.flatnonzero(seen)[near].tolist(), corners[near], strict=True):
        row, outline = rows.item(index), np.append(quad, quad[0])
        if not (plane.encloses(outline, point) or plane.nearest(outline, point)[0] <= reach):
            continue
        if items[index, item.KIND] != item.TRIANGLE:
            across, up = (quad[1] - quad[0]) / 2, (quad[3] - quad[0]) / 2
            if not (across and up):
                continue
            away = point - quad.mean()
            share = Vector2((away / across).real, (away / up).real)  # from -1 to 1
            slack = Vector2(reach / abs(across), reach / abs(up))
            if index < sprites and not _is_opaque(
                survey.tree.world.get(_entity(survey, row), Sprite), share, slack
            ):
                continue
            if items[index, item.KIND] in (item.BOX, item.ARC) and not _is_inked(items[index], share, slack):
                continue
        yield PICTURE, -survey.placement.order.item(row), row


def _is_inked(shape: NDArray[np.float64], share: Vector2, slack: Vector2) -> bool:
    """A box may have round corners, and be only a stroke."""
    half = Vector2(*np.abs(shape[item.HALF_X : item.HALF_Y + 1]).tolist())
    radius, reach = min(float(shape[item.RADIUS]), *half), max(slack * half)
    beyond = (share * half).abs() - half + (radius, radius)
    outside = beyond.max((0, 0)).length() + min(max(beyond), 0) - radius
    return bool(outside <= reach and not (shape[item.STROKE] > 0 and -outside > shape[item.STROKE] + reach))


def _is_opaque(sprite: Sprite, share: Vector2, slack: Vector2) -> bool:
    atlas = renderer().kit.atlas
    alpha = _alpha(atlas.files.find(sprite.texture), atlas.edition)
    region = [round(side) for side in sprite.region_rect]
    if part := shown_part(atlas, sprite.texture, sprite.hframes, sprite.vframes, sprite.frame, region):
        x, y, width, height = part
        alpha = alpha[y : y + height, x : x + width]
    half = Vector2(*alpha.shape[::-1]) / 2
    left, top = (half + half * (share * (1, -1) - slack)).max((0, 0))
    right, bottom = (half + half * (share * (1, -1) + slack)).max((0, 0))
    return bool((alpha[int(top) : int(bottom) + 1, int(left) : int(right) + 1] >= FAINTEST).any())


@functools.lru_cache(maxsize=32)
def _alpha(file: Path, edition: int) -> NDArray[np.uint8]:
    return np.asarray(open_image(file).getchannel("A"))
