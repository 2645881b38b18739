"""Colliders' shapes as the liquid needs them: convex polygons, and the outline round them all."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tidewright.ecs.world.kernels import Matrix, lasting
from tidewright.ecs.world.maths import sin
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.geometry import MOST_CACHED, Geometry, Part, convex_hull, edges_of
from tidewright.systems.physics.outline import outline_of

HAIR, RIGID_HAIR = 0.003, 0.009
"""Metres. Half the thickness of a line. A bucket's floor must stand proud of a line that it rests on."""


class Shapes(NamedTuple):
    """In their own axes. A row of `spans` has the first and last pieces, then edges, of one solid."""

    spans: Matrix[int]
    pieces: Matrix[int]  # its first and last sides
    sides: Matrix[float]  # a corner, and the outward normal from there
    edges: Matrix[float]  # from x and y to x and y, with the inside on the left


def shapes_of(geometries: Sequence[Geometry], rigid: int) -> Any:
    """The first `rigid` of them get edges."""
    counts, sides, edges, spans = [], [np.zeros((0, 4))], [np.zeros((0, 4))], []
    places: dict[tuple[Geometry, bool], tuple[int, ...]] = {}
    piece = edge = 0
    for index, geometry in enumerate(geometries):
        if (key := (geometry, index < rigid)) not in places:
            lengths, rows = _sides(geometry, RIGID_HAIR if index < rigid else HAIR)
            outline = _edges(geometry) if index < rigid else edges[0]
            places[key] = piece, piece + len(lengths), edge, edge + len(outline)
            piece, edge = piece + len(lengths), edge + len(outline)
            counts.append(lengths)
            sides.append(rows)
            edges.append(outline)
        spans.append(places[key])
    ends = np.concatenate([[0], *counts]).astype(np.int64).cumsum()
    pieces = np.stack((ends[:-1], ends[1:]), axis=1)
    return lasting(Shapes(np.array(spans, np.int64), pieces, np.concatenate(sides), np.concatenate(edges)))


@functools.lru_cache(maxsize=MOST_CACHED)
def _polygon(part: Part, hair: float) -> tuple[Point, ...]:
    if part.radius:
        count = 8 if part.radius < 0.15 else 16 if part.radius < 0.6 else 48
        swelling = math.sqrt(math.tau / count / sin(math.tau / count))  # to keep a circle's area
        return part._replace(radius=part.radius * swelling).outline(count)
    if len(part.points) > 2:
        return part.points
    a, b = Vector2(*part.points[0]), Vector2(*part.points[-1])
    along = (a.direction_to(b) or Vector2(1, 0)) * hair
    aside = Vector2(-along.y, along.x)
    return convex_hull((a - along - aside, a - along + aside, b + along - aside, b + along + aside))


def _polygons(geometry: Geometry, hair: float) -> list[tuple[Point, ...]]:
    """Liquid runs through a one-way platform."""
    return [_polygon(part, hair) for part in geometry.parts if not any(part.up)]


@functools.lru_cache(maxsize=MOST_CACHED)
def _sides_of(polygon: tuple[Point, ...]) -> list[tuple[float, ...]]:
    """The longest come first, since they turn most rays away. A sharp corner gets one across its tip."""
    edges = [(Vector2(*a), Vector2(*b) - a) for a, b in edges_of(polygon)]
    rows = []
    for (_, before), (corner, edge) in zip(edges[-1:] + edges, edges, strict=False):
        behind, ahead = before.normalized(), edge.normalized()
        rows.append((edge.length(), *corner, ahead.y, -ahead.x))
        if behind.dot(ahead) < -0.1:
            rows.append((0.0, *corner, *(behind - ahead).normalized()))
    return [row[1:] for row in sorted(rows, reverse=True)]


_known_sides: WeakKeyDictionary[Geometry, dict[float, tuple[Any, Any]]] = WeakKeyDictionary()
"""Weak, or it would keep each mesh of tiles that digging has replaced."""


def _sides(geometry: Geometry, hair: float) -> tuple[Any, Any]:
    known = _known_sides.setdefault(geometry, {})
    if hair not in known:
        each = [_sides_of(polygon) for polygon in _polygons(geometry, hair)]
        sides = np.reshape([row for rows in each for row in rows], (-1, 4))
        known[hair] = np.array([len(rows) for rows in each]), sides
    return known[hair]


@functools.lru_cache(maxsize=4096)
def _edges(geometry: Geometry) -> Any:
    parts = tuple(map(Part, _polygons(geometry, RIGID_HAIR)))
    return np.reshape(outline_of(Geometry(parts)) if parts else (), (-1, 4))
