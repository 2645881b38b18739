"""Every shape as the engine sees it: convex outlines, each swollen by a radius."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Point, Vector2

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


class Part(NamedTuple):
    """All that is within `radius` of a point, a segment or a counter-clockwise convex polygon."""

    points: tuple[Point, ...]
    radius: float = 0.0

    def placed(self, pose: Pose) -> Part:
        """Round ends stay round, and take the larger scale."""
        (left, bottom), (wide, tall) = pose.position, pose.scale
        cos, sin = math.cos(pose.rotation), math.sin(pose.rotation)
        points = tuple(
            (left + x * wide * cos - y * tall * sin, bottom + x * wide * sin + y * tall * cos)
            for x, y in self.points
        )
        radius = self.radius * max(abs(wide), abs(tall))
        return Part(points if wide > 0 < tall else convex_hull(points), radius)

    def box(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return min(xs) - self.radius, min(ys) - self.radius, max(xs) + self.radius, max(ys) + self.radius

    def outline(self, corners_per_turn: int = 32) -> tuple[Point, ...]:
        """A polygon that follows the round ends."""
        if not self.radius:
            return self.points
        turns = [Vector2.from_angle(math.tau * k / corners_per_turn) for k in range(corners_per_turn)]
        return convex_hull(turn * self.radius + point for point in self.points for turn in turns)

    def area_and_moment(self) -> tuple[float, float]:
        """In m², and the polar moment about the origin in m⁴."""
        area = moment = 0.0
        for (ax, ay), (bx, by) in edges_of(self.outline(128)):
            cross = ax * by - ay * bx
            area += cross / 2
            moment += cross * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 12
        return area, moment


def rectangle(left: float, bottom: float, right: float, top: float) -> Part:
    return Part(((left, bottom), (right, bottom), (right, top), (left, top)))


def box_round(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


@dataclass(frozen=True)
class Geometry:
    """The parts of one collider, round its origin."""

    parts: tuple[Part, ...]

    @functools.cached_property
    def boxes(self) -> list[Box]:
        return [part.box() for part in self.parts]

    @functools.cached_property
    def reach(self) -> float:
        return max((math.hypot(*p) + part.radius for part in self.parts for p in part.points), default=0.0)

    @functools.cached_property
    def area(self) -> float:
        return sum(part.area_and_moment()[0] for part in self.parts)

    @functools.cached_property
    def gyration_squared(self) -> float:
        if self.area > 1e-12:
            return sum(part.area_and_moment()[1] for part in self.parts) / self.area
        return self.reach**2 / 3 or 1.0  # a rod
