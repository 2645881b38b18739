"""Checks an outline that has dents, and cuts it into convex pieces."""

from __future__ import annotations

import mapbox_earcut
import numpy as np

from tidewright.ecs.world.vector import Point
from tidewright.systems.physics.geometry import convex_hull, edges_of

MOST_CORNERS = 12
"""Of a piece. The test between two costs the product of their corners."""


def first_crossing(points: tuple[Point, ...]) -> tuple[Point, Point] | None:
    """An edge that passes through another. Edges may touch, as where a slit leads to a hole."""
    starts = np.array(points, np.float64)
    ways = np.roll(starts, -1, axis=0) - starts
    lefts, rights = np.minimum(starts, starts + ways)[:, 0], np.maximum(starts, starts + ways)[:, 0]
    order = lefts.argsort(kind="stable")
    for place, stop in enumerate(lefts[order].searchsorted(rights[order], "right").tolist()):
        edge, others = order[place], order[place + 1 : stop]
        x, y = ways[edge]
        to_x, to_y = (starts[others] - starts[edge]).T
        along_x, along_y = ways[others].T
        turn = x * along_y - y * along_x
        theirs = x * to_y - y * to_x
        ours = to_x * along_y - to_y * along_x
        if ((theirs * (theirs + turn) < -1e-18) & (ours * (ours - turn) < -1e-18)).any():
            return points[edge], points[(edge + 1) % len(points)]
    return None


def convex_pieces(points: tuple[Point, ...]) -> list[tuple[Point, ...]]:
    """Triangles, joined wherever that leaves no dent (Hertel and Mehlhorn, 1983)."""
    order = mapbox_earcut.triangulate_float64(
        np.array(points, np.float64), np.array([len(points)], np.uint32)
    )
    triangles = (convex_hull(points[index] for index in three) for three in order.reshape(-1, 3).tolist())
    pieces: dict[int, tuple[Point, ...]] = dict(enumerate(sorted(one for one in triangles if len(one) == 3)))
    owners = {edge: number for number, piece in pieces.items() for edge in edges_of(piece)}
    for start, end in sorted(owners):
        if start > end or (end, start) not in owners:
            continue
        ours, theirs = pieces[kept := owners[start, end]], pieces[lost := owners[end, start]]
        joined = _from(ours, end)[:-1] + _from(theirs, start)[:-1]
        turns = zip(edges_of(joined), joined[2:] + joined[:2], strict=True)
        if len(joined) <= MOST_CORNERS and all(_turn(a, b, c) >= 0 for (a, b), c in turns):
            pieces[kept] = joined
            del pieces[lost]
            owners |= dict.fromkeys(edges_of(joined), kept)
    return [convex_hull(piece) for piece in pieces.values()]


def _from(piece: tuple[Point, ...], corner: Point) -> tuple[Point, ...]:
    index = piece.index(corner)
    return piece[index:] + piece[:index]


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
