"""Every shape as the engine sees it: convex outlines, each swollen by a radius."""

from __future__ import annotations

import functools
import hashlib
import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Point, Vector2

MOST_CACHED = 1 << 15
"""Parts. Remembering each one's measures spares a level of many tiles most of the work when one changes."""
THINNEST_HULL = 0.05
Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def convex_hull(points: Iterable[Point]) -> tuple[Point, ...]:
    """The corners, counter-clockwise. Points in a line give its two ends."""
    ordered = sorted(set(points))
    if len(ordered) < 3:
        return tuple(ordered)
    hull: list[Point] = []
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for x, y in sweep:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2], chain[-1]
                if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 1e-12:
                    break
                chain.pop()
            chain.append((x, y))
        hull += chain[:-1]
    return tuple(hull)


def edges_of(points: tuple[Point, ...]) -> Iterable[tuple[Point, Point]]:
    return zip(points, points[1:] + points[:1], strict=True)


class Moments(NamedTuple):
    """The integrals over an area of 1, x, y, x² and y²."""

    area: float
    x: float
    y: float
    xx: float
    yy: float


class Part(NamedTuple):
    """All that is within `radius` of a point, a segment or a counter-clockwise convex polygon."""

    points: tuple[Point, ...]
    radius: float = 0.0
    up: Point = (0.0, 0.0)
    """Unless it is zero, the part stops only what comes from this side."""

    def placed(self, pose: Pose) -> Part:
        """A round part that is stretched becomes a polygon."""
        wide, tall = pose.scale
        if self.radius and not math.isclose(abs(wide), abs(tall), rel_tol=1e-6):
            return Part(self.outline(), 0.0, self.up).placed(pose)
        points = tuple(map(pose.to_outer, self.points))
        up = (pose.scale * self.up).normalized().rotated(pose.rotation)
        return Part(points if wide > 0 < tall else convex_hull(points), self.radius * abs(wide), up)

    @functools.lru_cache(maxsize=MOST_CACHED)  # noqa: B019
    def box(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return min(xs) - self.radius, min(ys) - self.radius, max(xs) + self.radius, max(ys) + self.radius

    def outline(self, corners_per_turn: int = 32) -> tuple[Point, ...]:
        """A polygon that follows the round ends."""
        if not self.radius:
            return self.points
        radius, turns = self.radius, _directions(corners_per_turn)
        return convex_hull((x + cos * radius, y + sin * radius) for x, y in self.points for cos, sin in turns)

    @functools.lru_cache(maxsize=MOST_CACHED)  # noqa: B019
    def moments(self) -> Moments:
        area = x = y = xx = yy = 0.0
        for (ax, ay), (bx, by) in edges_of(self.outline(128)):
            cross = ax * by - ay * bx
            area = area + cross / 2
            x = x + cross * (ax + bx) / 6
            y = y + cross * (ay + by) / 6
            xx = xx + cross * (ax * ax + ax * bx + bx * bx) / 12
            yy = yy + cross * (ay * ay + ay * by + by * by) / 12
        return Moments(area, x, y, xx, yy)

    def rod_moments(self) -> Moments:
        """As `moments`, along a segment's length."""
        (ax, ay), (bx, by) = self.points[0], self.points[-1]
        rod = Vector2(ax, ay).distance_to((bx, by))
        xx, yy = (ax * ax + ax * bx + bx * bx) / 3, (ay * ay + ay * by + by * by) / 3
        return Moments(rod, rod * (ax + bx) / 2, rod * (ay + by) / 2, rod * xx, rod * yy)

    @functools.lru_cache(maxsize=MOST_CACHED)  # noqa: B019
    def circles(self) -> tuple[Vector2, float, float]:
        """A middle, and the radii of circles round it that fit inside the part and outside it."""
        xs, ys = zip(*self.points, strict=True)
        middle = Vector2(math.fsum(xs), math.fsum(ys)) / len(xs)
        inner = min(Vector2(*a).direction_to(b).cross(middle - a) for a, b in edges_of(self.points))
        return middle, max(inner, 0.0) + self.radius, max(map(middle.distance_to, self.points)) + self.radius


@functools.cache
def _directions(count: int) -> list[Vector2]:
    return [Vector2.from_angle(math.tau * index / count) for index in range(count)]


def rectangle(left: float, bottom: float, right: float, top: float) -> Part:
    return Part(((left, bottom), (right, bottom), (right, top), (left, top)))


def box_round(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


@dataclass(frozen=True, eq=False)
class Geometry:
    """The parts of one collider, round its origin."""

    parts: tuple[Part, ...]

    @functools.cached_property
    def digest(self) -> int:
        """Of its parts, and the same in every run."""
        rows = ((len(points), radius, *up, *itertools.chain(*points)) for points, radius, up in self.parts)
        numbers = np.array([*itertools.chain(*rows)], "<f8")
        return int.from_bytes(hashlib.blake2b(numbers.tobytes(), digest_size=6).digest(), "little")

    @functools.cached_property
    def reach(self) -> float:
        return max(
            (Vector2(*p).length() + part.radius for part in self.parts for p in part.points), default=0.0
        )

    @functools.cached_property
    def _moments(self) -> Moments:
        return _total(part.moments() for part in self.parts)

    @functools.cached_property
    def spread(self) -> tuple[Vector2, Vector2]:
        """The centroid, and the mean squares of x and y about it. With no area, those of its lines."""
        whole = self._moments if self._moments.area > 1e-12 else _total(map(Part.rod_moments, self.parts))
        x, y, xx, yy = (value / (whole.area or 1.0) for value in whole[1:])
        return Vector2(x, y), Vector2(max(xx - x * x, 0.0), max(yy - y * y, 0.0))

    def gyration_squared(self, center: Point) -> float:
        centroid, spread = self.spread
        return spread.x + spread.y + (centroid - center).dot(centroid - center) or 1.0

    @functools.cached_property
    def hull(self) -> tuple[Vector2, Vector2]:
        """The size and offset of a box with its proportions and area."""
        if not self.parts:
            return Vector2(1.0, 1.0), Vector2()
        left, bottom, right, top = box_round(part.box() for part in self.parts)
        size = Vector2(right - left, top - bottom)
        if self._moments.area > 1e-12:
            size *= math.sqrt(min(self._moments.area / (size.x * size.y), 1.0))
        else:
            size = Vector2(max(size.x, THINNEST_HULL), max(size.y, THINNEST_HULL))
        return size, Vector2(left + right, bottom + top) / 2


def _total(moments: Iterable[Moments]) -> Moments:
    return Moments(*map(math.fsum, zip(Moments(0, 0, 0, 0, 0), *moments, strict=True)))


NOTHING, POINT = Geometry(()), Geometry((Part(((0.0, 0.0),)),))
