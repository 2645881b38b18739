"""Rows of points that can be dragged, added and removed: polygons, lines and curves."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.editor.viewport import plane
from tidewright.editor.viewport.change import Values
from tidewright.editor.viewport.handles import Handle, shape_of
from tidewright.editor.viewport.snapping import rounded
from tidewright.systems.navigation.curve import Curve2D
from tidewright.systems.navigation.path import Path2D
from tidewright.systems.physics import shapes
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.physics.shape_nodes import CollisionPolygon2D
from tidewright.systems.render.lights import LightOccluder2D, OccluderPolygon2D
from tidewright.systems.render.shapes import Line2D, Polygon2D
from tidewright.systems.tiles.tile_map import TileMapLayer

PIECES = 16
"""Of a bend, for finding the pointer on it."""
IN, OUT = 1, 2
_SHAPED = Polygon2D, Line2D, CollisionObject2D, TileMapLayer
"""An occluder takes the shape of such a parent."""
Row = tuple[Vector2, ...]
"""A point, and what goes with it: its `uv`, or a curve's handles in and out."""


@dataclass
class Chain:
    rows: list[Row]
    closed: bool
    values: Callable[[list[Row]], Values]
    curved: bool = False

    @property
    def least(self) -> int:
        return 3 if self.closed else 2

    def row_at(self, point: Vector2) -> Row:
        return (point, Vector2(), Vector2()) if self.curved else (point,)

    def handles(self, step: float) -> Iterator[Handle]:
        """Those that add to an open end lie one `step` beyond it."""
        rows = self.rows
        for index, row in enumerate(rows):
            moved, removed = functools.partial(self._moved, index), functools.partial(self._removed, index)
            yield Handle(f"Point {index}", row[0], moved, removed=removed)
        if self.curved:
            for index in range(len(rows) - 1):
                yield from (self._control(index, OUT, index + 1), self._control(index + 1, IN, index))
        if not self.closed:
            for end, inner, index in ((0, 1, 0), (-1, -2, len(rows))):
                place = rows[end][0] + rows[inner][0].direction_to(rows[end][0]) * step
                yield Handle(
                    "Add a point", place, functools.partial(self._added, index), "add", stem=rows[end][0]
                )

    @functools.cached_property
    def line(self) -> plane.Points:
        """A curve has `PIECES` edges between each two points."""
        points = plane.line((row[0] for row in self.rows), self.closed)
        if not self.curved:
            return points
        ins, outs = (points + plane.line(row[part] for row in self.rows) for part in (IN, OUT))
        t = np.arange(PIECES)[:, None] / PIECES
        s = 1 - t
        bends = s**3 * points[:-1] + 3 * s * s * t * outs[:-1] + 3 * s * t * t * ins[1:] + t**3 * points[1:]
        return np.append(bends.T, points[-1])

    def splitter(self, edge: int, share: float) -> Handle:
        """A new point, so far along an edge of `line`."""
        place = plane.vector(self.line[edge] + (self.line[edge + 1] - self.line[edge]) * share)
        index, share = (edge // PIECES, (edge % PIECES + share) / PIECES) if self.curved else (edge, share)
        before, after = self.rows[index], self.rows[(index + 1) % len(self.rows)]

        def split(to: Vector2) -> Values:
            rows = list(self.rows)
            extras = tuple(
                rounded(one.lerp(other, share), 3) for one, other in zip(before[1:], after[1:], strict=True)
            )
            if self.curved and (before[OUT] or after[IN]):  # de Casteljau's rule keeps the bend as it is
                a, b, c, d = before[0], before[0] + before[OUT], after[0] + after[IN], after[0]
                middle = b.lerp(c, share)
                tangent = middle.lerp(c.lerp(d, share), share) - a.lerp(b, share).lerp(middle, share)
                rows[index] = *before[:OUT], rounded(before[OUT] * share, 3)
                rows[index + 1] = after[0], rounded(after[IN] * (1 - share), 3), after[OUT]
                extras = rounded(tangent * -share, 3), rounded(tangent * (1 - share), 3)
            elif self.curved:
                extras = Vector2(), Vector2()
            rows.insert(index + 1, (to, *extras))
            return self.values(rows)

        return Handle("Add a point", place, split, "add")

    def _with(self, index: int, row: Row) -> Values:
        return self.values([*self.rows[:index], row, *self.rows[index + 1 :]])

    def _moved(self, index: int, to: Vector2) -> Values:
        return self._with(index, (to, *self.rows[index][1:]))

    def _added(self, index: int, to: Vector2) -> Values:
        return self.values([*self.rows[:index], self.row_at(to), *self.rows[index:]])

    def _removed(self, index: int) -> Values:
        if len(self.rows) <= self.least:
            raise InvalidValueError(f"A {'polygon' if self.closed else 'line'} needs {self.least} points.")
        return self.values(self.rows[:index] + self.rows[index + 1 :])

    def _control(self, index: int, part: int, neighbour: int) -> Handle:
        """One that is zero lies a little way towards the `neighbour`, where it can be taken."""
        row, other = self.rows[index], IN + OUT - part
        smooth = row[IN] and row[OUT] and row[IN].normalized().dot(row[OUT].normalized()) < -0.999

        def bent(handle: Vector2) -> Values:
            parts = {part: rounded(handle), other: row[other]}
            if smooth and handle:
                parts[other] = rounded(handle.normalized() * -row[other].length(), 3)
            return self._with(index, (row[0], parts[IN], parts[OUT]))

        place = row[0] + (row[part] or (self.rows[neighbour][0] - row[0]) / 4)
        name, straightened = (
            f"Bend {'into' if part == IN else 'out of'} point {index}",
            functools.partial(bent, Vector2()),
        )
        if not row[part]:
            return Handle(name, place, lambda to: bent(to - row[0]), "bend")
        return Handle(name, place, lambda to: bent(to - row[0]), "bend", straightened, row[0])


def _rows(*columns: Iterable[Point]) -> list[Row]:
    return [tuple(Vector2(float(x), float(y)) for x, y in row) for row in zip(*columns, strict=True)]


def _column(rows: list[Row], part: int = 0) -> list[Point]:
    return [row[part] for row in rows]


def _bends(rows: list[Row], part: int) -> tuple[Point, ...]:
    """Without the zeros at the end, which a curve takes for granted."""
    count = max((index + 1 for index, row in enumerate(rows) if row[part]), default=0)
    return tuple(_column(rows[:count], part))


def chain_of(node: Node2D) -> Chain | None:
    shape = shape_of(node)
    if isinstance(shape, shapes.ConvexPolygonShape2D | shapes.ConcavePolygonShape2D | shapes.ChainShape2D):
        closed = getattr(shape, "closed", True)
        return Chain(
            _rows(shape.points), closed, lambda rows: {"shape": replace(shape, points=tuple(_column(rows)))}
        )
    match node:
        case Polygon2D() if len(node.uv) == len(node.polygon) > 2:
            return Chain(
                _rows(node.polygon, node.uv),
                True,
                lambda rows: {"polygon": _column(rows), "uv": _column(rows, 1)},
            )
        case Polygon2D() | CollisionPolygon2D():
            return Chain(_rows(node.polygon), True, lambda rows: {"polygon": _column(rows)})
        case Line2D():
            return Chain(_rows(node.points), node.closed, lambda rows: {"points": _column(rows)})
        case LightOccluder2D() if node.occluder or not isinstance(node.get_parent(), _SHAPED):
            outline = node.occluder or OccluderPolygon2D()
            return Chain(
                _rows(outline.polygon),
                outline.closed,
                lambda rows: {"occluder": replace(outline, polygon=_column(rows))},
            )
        case Path2D(curve=curve):
            count = len(curve.points)
            padded = (
                [*bends, *[Vector2()] * count][:count] for bends in (curve.handles_in, curve.handles_out)
            )

            def values(rows: list[Row]) -> Values:
                return {
                    "curve": Curve2D(
                        tuple(_column(rows)), _bends(rows, IN), _bends(rows, OUT), curve.bake_interval
                    )
                }

            return Chain(_rows(curve.points, *padded), False, values, curved=True)
    return None
