"""Polygons and lines. They become triangles in the same draw as the sprites."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import item
from tidewright.systems.render.item import ITEM_SIZE, Items
from tidewright.systems.render.triangulate import triangulate

if TYPE_CHECKING:
    from tidewright.systems.render.gl.bulk import DrawInfo

IN_BULK = "_items"
MITRE_LIMIT = 3.0
SHADING_STEPS = 33
Corners = tuple[Point, ...]


class BulkNode(Node2D):
    """An engine node that gives the renderer its items. A script's own `_draw` goes on top."""

    def _items(self, info: DrawInfo) -> Items:
        raise NotImplementedError

    def _attached(self) -> None:
        super()._attached()
        self.get_tree().index.callbacks.add(IN_BULK, self)

    def _detaching(self) -> None:
        self.get_tree().index.callbacks.discard(IN_BULK, self)


class Polygon2D(BulkNode):
    """A filled outline, which may be concave but must not cross itself."""

    polygon: list[Point] = []
    """Corners, in metres from the node."""
    color: ColorLike = Color()

    def _items(self, info: DrawInfo) -> Items:
        return _fill(_corners(self, self.polygon), Color.of(self.color), _pixel(info))


class Line2D(BulkNode):
    """A line through points, with mitred joints and square ends. It can taper and fade, as a trail does."""

    points: list[Point] = []
    """In metres from the node."""
    width: Metres[float] = 0.1
    """In metres."""
    default_color: ColorLike = Color()
    closed: bool = False
    end_width: Metres[float | None] = None
    """The width at the last point, if it differs from that at the first."""
    end_color: ColorLike | None = None

    def add_point(self, position: Point, index: int = -1) -> None:
        """Add a point at the end, or before `index`."""
        points = list(self.points)
        points.insert(len(points) if index == -1 else index, Vector2(*map(float, position)))
        self.points = points

    def remove_point(self, index: int) -> None:
        points = list(self.points)
        if not -len(points) <= index < len(points):
            raise InvalidValueError(f"{self!r} has {len(points)} points, so there is no point {index}.")
        del points[index]
        self.points = points

    def clear_points(self) -> None:
        self.points = []

    def get_point_count(self) -> int:
        return len(self.points)

    def _items(self, info: DrawInfo) -> Items:
        widths = self.width, self.width if self.end_width is None else self.end_width
        colors = Color.of(self.default_color), Color.of(self.end_color or self.default_color)
        return _stroke(_corners(self, self.points), self.closed, widths, colors, _pixel(info))


def _corners(node: Node2D, points: list[Point]) -> Corners:
    try:
        corners = tuple((float(x), float(y)) for x, y in points)
        if math.isfinite(sum(map(sum, corners))):
            return corners
    except (TypeError, ValueError):
        pass
    raise InvalidValueError(f"The points of {node!r} must be finite (x, y) pairs, not {str(points)[:60]}.")


def _pixel(info: DrawInfo) -> float:
    """About one pixel, in steps, so that a zooming camera does not rebuild every shape."""
    return math.pow(2, round(-4 * math.log2(info.pixels_per_unit)) / 4)


@functools.lru_cache(maxsize=2048)
def _fill(corners: Corners, color: Color, pixel: float) -> Items:
    ring = _distinct(corners, closed=True)
    following = np.roll(ring, -1, axis=0)
    area = float((ring[:, 0] * following[:, 1] - ring[:, 1] * following[:, 0]).sum())
    if len(ring) < 3 or area == 0:
        return np.zeros((0, ITEM_SIZE), np.float32)
    ring = ring if area > 0 else ring[::-1]
    inside = np.array(triangulate(tuple(map(tuple, ring.tolist())))).reshape(-1, 3, 2)
    ring, left = _closed(ring), _closed(_mitres(ring, closed=True))
    colors = np.tile(color, (len(ring), 1))
    # The soft edge lies outside, so that polygons which touch leave no seam.
    fringe = _band(ring, ring - left * pixel, colors, colors * (1, 1, 1, 0))
    return np.concatenate((_triangles(inside[:, 0], inside[:, 1], inside[:, 2], color, color), fringe))


@functools.lru_cache(maxsize=512)
def _stroke(corners: Corners, closed: bool, widths: Point, ends: tuple[Color, Color], pixel: float) -> Items:
    path = _distinct(corners, closed)
    if len(path) < 2:
        return np.zeros((0, ITEM_SIZE), np.float32)
    left = _mitres(path, closed)
    if closed:
        path, left = _closed(path), _closed(left)
    along = np.concatenate(([0.0], np.hypot(*np.diff(path, axis=0).T).cumsum()))[:, None]
    along /= along[-1]
    if widths[0] != widths[1] or ends[0] != ends[1]:  # a long triangle would shade unevenly
        finer = np.union1d(along, np.linspace(0, 1, SHADING_STEPS))
        both = np.array([np.interp(finer, along[:, 0], column) for column in (*path.T, *left.T)]).T
        along, path, left = finer[:, None], both[:, :2], both[:, 2:]
    width = np.maximum(widths[0] + (widths[1] - widths[0]) * along, 0.0)
    colors = np.array(ends[0]) * (1 - along) + np.array(ends[1]) * along
    colors[:, 3:] *= np.minimum(width / pixel, 1.0)  # what is thinner than a pixel fades instead
    core = np.maximum(width - pixel, 0.0) / 2
    inner, outer, clear = left * core, left * (core + pixel), colors * (1, 1, 1, 0)
    a, b = path + inner, path - inner
    one_half = _triangles(a[1:], a[:-1], b[:-1], colors[1:], colors[:-1])
    other_half = _triangles(b[:-1], a[1:], b[1:], colors[:-1], colors[1:])
    edges = _band(a, path + outer, colors, clear), _band(b, path - outer, colors, clear)
    return np.concatenate((one_half, other_half, *edges))


def _distinct(corners: Corners, closed: bool) -> Floats:
    points = np.array(corners, float).reshape(-1, 2)
    kept = (points != np.roll(points, 1, axis=0)).any(axis=1)
    kept[:1] |= not closed
    return np.compress(kept, points, axis=0)


def _closed(points: Floats) -> Floats:
    return np.concatenate((points, points[:1]))


def _mitres(path: Floats, closed: bool) -> Floats:
    """At each point, the step that moves both of its edges one unit to their left."""
    edges = np.diff(_closed(path) if closed else path, axis=0)
    normals = edges[:, ::-1] * (-1, 1) / np.hypot(*edges.T)[:, None]
    before = np.roll(normals, 1, axis=0) if closed else np.concatenate((normals[:1], normals))
    after = normals if closed else np.concatenate((normals, normals[-1:]))
    middle = (before + after) / 2
    length = np.hypot(*middle.T)[:, None]
    mitres = middle / np.maximum(length, 1e-6) / np.maximum(length, 1 / MITRE_LIMIT)
    return np.where(length > 1e-6, mitres, after)


def _band(inner: Floats, outer: Floats, solid: Floats, clear: Floats) -> Items:
    """A strip that fades from one path to another: it smooths an edge without multisampling."""
    outward = _triangles(inner[:-1], outer[:-1], outer[1:], solid[:-1], clear[:-1])
    inward = _triangles(outer[1:], inner[:-1], inner[1:], clear[1:], (solid[:-1] + solid[1:]) / 2)
    return np.concatenate((outward, inward))


def _triangles(apex: Floats, b: Floats, c: Floats, apex_color: ArrayLike, base_color: ArrayLike) -> Items:
    items = np.zeros((len(apex), ITEM_SIZE), np.float32)
    items[:, item.HALF_X] = items[:, item.HALF_Y] = 1.0
    items[:, item.KIND] = item.TRIANGLE
    items[:, 6:8], items[:, 8:10], items[:, 10:12] = apex, b, c
    items[:, item.TOP], items[:, item.BOTTOM] = apex_color, base_color
    return items
