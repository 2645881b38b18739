"""The edge of all that a collider's parts cover, so that where they overlap nothing counts twice."""

from __future__ import annotations

import functools
import math

import numpy as np

from tidewright.ecs.world.maths import sin
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.geometry import MOST_CACHED, Geometry, edges_of, rectangle

ROUND_CORNERS = 48
SWELLING = math.sqrt(math.tau / ROUND_CORNERS / sin(math.tau / ROUND_CORNERS))
"""Of a circle's radius, so that its polygon has the same area."""
FLUSH = 1e-9  # m
Segment = tuple[Point, Point]


@functools.lru_cache(maxsize=MOST_CACHED)
def outline_of(geometry: Geometry) -> tuple[Segment, ...]:
    """In no order, each with the inside on its left. Shapes that have no area give the box round them."""
    rounded = (part._replace(radius=part.radius * SWELLING).outline(ROUND_CORNERS) for part in geometry.parts)
    polygons = [points for points in rounded if len(points) > 2]
    if not polygons:
        size, offset = geometry.hull
        return tuple(edges_of(rectangle(*(offset - size / 2), *(offset + size / 2)).points))
    lows, highs = (np.array([extreme(points, axis=0) for points in polygons]) for extreme in (np.min, np.max))
    outline: list[Segment] = []
    for index, points in enumerate(polygons):
        near = ((lows <= highs[index] + FLUSH) & (highs >= lows[index] - FLUSH)).all(axis=1).nonzero()[0]
        edges = list(edges_of(points))
        for other in near[near != index].tolist():
            edges = [piece for edge in edges for piece in _outside(edge, polygons[other], other < index)]
        outline += edges
    return tuple(outline)


def area_of(geometry: Geometry) -> float:
    """In m²."""
    return math.fsum(ax * by - ay * bx for (ax, ay), (bx, by) in outline_of(geometry)) / 2


def _outside(edge: Segment, polygon: tuple[Point, ...], earlier: bool) -> list[Segment]:
    """What a convex polygon leaves of an edge (Cyrus and Beck, 1978). The earlier keeps a side they share."""
    (ax, ay), (bx, by) = edge
    enters, leaves = 0.0, 1.0
    for (px, py), (qx, qy) in edges_of(polygon):
        x, y = qx - px, qy - py
        start, end = x * (ay - py) - y * (ax - px), x * (by - py) - y * (bx - px)
        if abs(start) + abs(end) <= FLUSH * (abs(x) + abs(y)):
            if x * (bx - ax) + y * (by - ay) > 0 and not earlier:
                return [edge]
        elif start <= 0 and end <= 0:
            return [edge]
        elif start < 0:
            enters = max(enters, start / (start - end))
        elif end < 0:
            leaves = min(leaves, start / (start - end))
    if enters >= leaves:
        return [edge]
    a, b = Vector2(ax, ay), Vector2(bx, by)
    pieces = (a, a.lerp(b, enters)), (a.lerp(b, leaves), b)
    return [(start, end) for start, end in pieces if start.distance_to(end) > FLUSH]
