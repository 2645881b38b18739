"""Polygons and lines. They become triangles in the same draw as the sprites, unless they have a texture."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres, Quantity, Radians
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import item
from tidewright.systems.render.item import ITEM_SIZE, Items
from tidewright.systems.render.protocols import SometimesPainted
from tidewright.systems.render.sprites import TextureFilter
from tidewright.systems.render.triangulate import triangulate

if TYPE_CHECKING:
    from tidewright.systems.render.gl.bulk import DrawInfo

IN_BULK = "_items"
MITRE_LIMIT = 3.0
SHADING_STEPS = 33
Corners = tuple[Point, ...]
_NOTHING = np.zeros((0, ITEM_SIZE), np.float32)


class BulkNode(Node2D):
    """An engine node that gives the renderer its items. A script's own `_draw` goes on top."""

    def _items(self, info: DrawInfo) -> Items:
        raise NotImplementedError

    def _attached(self) -> None:
        super()._attached()
        self.get_tree().index.callbacks.add(IN_BULK, self)

    def _detaching(self) -> None:
        self.get_tree().index.callbacks.discard(IN_BULK, self)


class Textured(BulkNode, SometimesPainted):
    _painted_for = "texture"
    texture: str = ""
    """An image's name. It repeats, and the node's colour tints it."""
    texture_filter: TextureFilter = "linear"

    def _needs_painter(self) -> bool:
        return isinstance(self.texture, str) and self.texture != ""  # any other is a script's own field


class Polygon2D(Textured):
    """A filled outline, which may be concave but must not cross itself."""

    polygon: list[Point] = []
    """Corners, in metres from the node."""
    color: ColorLike = Color()
    texture_offset: Annotated[Point, Quantity("px")] = Vector2()
    """The pixel of the image, from its top left, that lies at the node."""
    texture_scale: Point = Vector2(1.0, 1.0)
    """2 fits the image in twice as often."""
    texture_rotation: Radians[float] = 0.0
    uv: list[Point] = []
    """If given, the pixel of the image, from its top left, at each corner."""

    def _items(self, info: DrawInfo) -> Items:
        if self._needs_painter():
            return _NOTHING
        return _fill(corners_of(self, self.polygon), Color.of(self.color), pixel_size(info.pixels_per_unit))


class Line2D(Textured):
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
    texture_mode: Literal["tile", "stretch"] = "tile"
    """The image's height spans the line's width. It repeats along the line, or is stretched to its length."""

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
        if self._needs_painter():
            return _NOTHING
        return _stroke(*form_of(self), pixel_size(info.pixels_per_unit))


def form_of(line: Line2D) -> tuple[Corners, bool, Point, tuple[Color, Color]]:
    """What `spine_of` takes."""
    widths = line.width, line.width if line.end_width is None else line.end_width
    colors = Color.of(line.default_color), Color.of(line.end_color or line.default_color)
    return corners_of(line, line.points), line.closed, widths, colors


def corners_of(node: Node2D, points: list[Point]) -> Corners:
    try:
        corners = tuple((float(x), float(y)) for x, y in points)
        if math.isfinite(sum(map(sum, corners))):
            return corners
    except (TypeError, ValueError):
        pass
    raise InvalidValueError(f"The points of {node!r} must be finite (x, y) pairs, not {str(points)[:60]}.")


def pixel_size(pixels_per_unit: float) -> float:
    """About one pixel, in steps, so that a zooming camera does not rebuild every shape."""
    return math.pow(2, round(-4 * math.log2(pixels_per_unit)) / 4)


def counter_clockwise(corners: ArrayLike, columns: int = 2) -> Floats:
    """An outline's distinct corners, or none if it has no area. Columns after x and y are carried along."""
    ring = _distinct(np.array(corners, float).reshape(-1, columns), closed=True)
    following = np.roll(ring, -1, axis=0)
    area = float((ring[:, 0] * following[:, 1] - ring[:, 1] * following[:, 0]).sum())
    return ring[:0] if len(ring) < 3 or area == 0 else ring if area > 0 else ring[::-1]


@functools.lru_cache(maxsize=2048)
def _fill(corners: Corners, color: Color, pixel: float) -> Items:
    if not len(ring := counter_clockwise(corners)):
        return _NOTHING
    inside = np.array(triangulate(tuple(map(tuple, ring.tolist())))).reshape(-1, 3, 2)
    ring, left = _closed(ring), _closed(mitres_of(ring, closed=True))
    colors = np.tile(color, (len(ring), 1))
    # The soft edge lies outside, so that polygons which touch leave no seam.
    fringe = _band(ring, ring - left * pixel, colors, colors * (1, 1, 1, 0))
    return np.concatenate((_triangles(inside[:, 0], inside[:, 1], inside[:, 2], color, color), fringe))


class Spine(NamedTuple):
    """A line, with a row for each point."""

    path: Floats
    inner: Floats
    """The step to the left side of its solid core."""
    outer: Floats
    """The step to where its soft edge ends."""
    colors: Floats


def spine_of(
    corners: Corners, closed: bool, widths: Point, ends: tuple[Color, Color], pixel: float
) -> Spine | None:
    path = _distinct(np.array(corners, float).reshape(-1, 2), closed)
    if len(path) < 2:
        return None
    left = mitres_of(path, closed)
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
    return Spine(path, left * core, left * (core + pixel), colors)


@functools.lru_cache(maxsize=512)
def _stroke(corners: Corners, closed: bool, widths: Point, ends: tuple[Color, Color], pixel: float) -> Items:
    if (spine := spine_of(corners, closed, widths, ends, pixel)) is None:
        return _NOTHING
    path, inner, outer, colors = spine
    a, b, clear = path + inner, path - inner, colors * (1, 1, 1, 0)
    one_half = _triangles(a[1:], a[:-1], b[:-1], colors[1:], colors[:-1])
    other_half = _triangles(b[:-1], a[1:], b[1:], colors[:-1], colors[1:])
    edges = _band(a, path + outer, colors, clear), _band(b, path - outer, colors, clear)
    return np.concatenate((one_half, other_half, *edges))


def _distinct(points: Floats, closed: bool) -> Floats:
    kept = (points != np.roll(points, 1, axis=0))[:, :2].any(axis=1)
    kept[:1] |= not closed
    return np.compress(kept, points, axis=0)


def _closed(points: Floats) -> Floats:
    return np.concatenate((points, points[:1]))


def mitres_of(path: Floats, closed: bool) -> Floats:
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
