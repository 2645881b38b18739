"""Outlines in metres, y up: a thin typed layer over Skia's paths."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import skia  # type: ignore[import-not-found]

Point = tuple[float, float]

# Skia's path operations have tolerances meant for pixels, so paths are kept in millimetres.
UNITS = 1000.0


class Shape:
    """An outline. Combine shapes with `|`, `&` and `-`."""

    def __init__(self, path: Any = None) -> None:
        self.path = skia.Path() if path is None else path

    def __or__(self, other: Shape) -> Shape:
        return Shape(skia.Op(self.path, other.path, skia.kUnion_PathOp))

    def __and__(self, other: Shape) -> Shape:
        return Shape(skia.Op(self.path, other.path, skia.kIntersect_PathOp))

    def __sub__(self, other: Shape) -> Shape:
        return Shape(skia.Op(self.path, other.path, skia.kDifference_PathOp))

    def moved(self, x: float, y: float) -> Shape:
        """A copy shifted by (x, y)."""
        path = skia.Path(self.path)
        path.offset(x * UNITS, y * UNITS)
        return Shape(path)

    def stroked(self, width: float) -> Shape:
        """The area a round pen of this width covers along the outline."""
        pen = skia.Paint(Style=skia.Paint.kStroke_Style, StrokeWidth=width * UNITS)
        pen.setStrokeCap(skia.Paint.kRound_Cap)
        pen.setStrokeJoin(skia.Paint.kRound_Join)
        path = skia.Path()
        pen.getFillPath(self.path, path)
        return Shape(path)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top."""
        rect = self.path.computeTightBounds()
        return rect.left() / UNITS, rect.top() / UNITS, rect.right() / UNITS, rect.bottom() / UNITS


def outline(*commands: str) -> Shape:
    """A shape from SVG's absolute path commands M, L, Q, C and Z."""
    path = skia.Path()
    verbs = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo, "Z": path.close}
    for verb, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", " ".join(commands)):
        verbs[verb](*(float(number) * UNITS for number in numbers.split()))
    return Shape(path)


def polygon(points: Iterable[Point], closed: bool = True) -> Shape:
    """Straight edges through the points."""
    return Shape(skia.Path().addPoly([skia.Point(x * UNITS, y * UNITS) for x, y in points], closed))


def line(*points: Point) -> Shape:
    """An open run of straight edges, for stroking."""
    return polygon(points, closed=False)


def blob(points: Sequence[Point]) -> Shape:
    """A smooth closed curve that rounds off the polygon's corners."""
    middles = [between(a, b, 0.5) for a, b in zip(points, [*points[1:], points[0]], strict=True)]
    curves = (f"Q {x} {y} {mx} {my}" for (x, y), (mx, my) in zip(points, middles, strict=True))
    return outline(f"M {middles[-1][0]} {middles[-1][1]} {' '.join(curves)} Z")


def oval(x: float, y: float, radius: float, radius_y: float | None = None) -> Shape:
    """A circle, or an ellipse when given two radii."""
    tall = radius if radius_y is None else radius_y
    edges = (x - radius, y - tall, x + radius, y + tall)
    return Shape(skia.Path().addOval(skia.Rect(*(edge * UNITS for edge in edges))))


def box(left: float, bottom: float, right: float, top: float, corner: float = 0.0) -> Shape:
    """A rectangle with corners rounded to the radius `corner`."""
    rect = skia.Rect(left * UNITS, bottom * UNITS, right * UNITS, top * UNITS)
    return Shape(skia.Path().addRoundRect(rect, corner * UNITS, corner * UNITS))


def arch(x: float, bottom: float, width: float, height: float) -> Shape:
    """A round-headed opening centred on x."""
    radius = width / 2
    spring = bottom + height - radius
    head = [polar(radius, math.pi * step / 16, (x, spring)) for step in range(17)]
    return polygon([(x - radius, bottom), (x + radius, bottom), *head])


def blade(root: Point, tip: Point, width: float, bend: float = 0.0) -> Shape:
    """A leaf pointed at both ends, bowed `bend` metres to its left."""
    x, y = between(root, tip, 0.45)
    side = math.atan2(tip[1] - root[1], tip[0] - root[0]) + math.pi / 2
    (lx, ly), (rx, ry) = polar(2 * bend + width, side, (x, y)), polar(2 * bend - width, side, (x, y))
    return outline(f"M {root[0]} {root[1]} Q {lx} {ly} {tip[0]} {tip[1]} Q {rx} {ry} {root[0]} {root[1]} Z")


def union(shapes: Iterable[Shape]) -> Shape:
    """All the shapes as one."""
    whole = Shape()
    for shape in shapes:
        whole |= shape
    return whole


def polar(radius: float, angle: float, centre: Point = (0.0, 0.0)) -> Point:
    """The point at this distance and angle from `centre`."""
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


def between(start: Point, end: Point, amount: float) -> Point:
    """The point `amount` (0 to 1) of the way from `start` to `end`."""
    return start[0] + (end[0] - start[0]) * amount, start[1] + (end[1] - start[1]) * amount


def spread(start: float, end: float, count: int) -> list[float]:
    """`count` evenly spaced numbers, both ends included."""
    return [start + (end - start) * step / (count - 1) for step in range(count)]


def jitter(rng: Random, points: Iterable[Point], amount: float) -> list[Point]:
    """The points, each nudged at random by up to `amount`."""
    return [(x + rng.uniform(-amount, amount), y + rng.uniform(-amount, amount)) for x, y in points]


def lump(rng: Random, x: float, y: float, radius: float, radius_y: float, corners: int = 7) -> list[Point]:
    """The corners, counter-clockwise, of an irregular polygon inside an ellipse."""
    start = rng.uniform(0, math.tau)
    points = []
    for corner in range(corners):
        dx, dy = polar(rng.uniform(0.84, 1), start + (corner + rng.uniform(-0.28, 0.28)) * math.tau / corners)
        points.append((x + dx * radius, y + dy * radius_y))
    return points
