"""Cuts polygons into triangles."""

import itertools

import mapbox_earcut
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.world.vector import Point


def triangulate(corners: tuple[Point, ...]) -> list[tuple[Point, Point, Point]]:
    if len(corners) < 3:
        return []
    # A fan is right whenever its triangles all wind one way, as a convex outline's do.
    (x, y), edges = corners[0], list(itertools.pairwise(corners[1:]))
    areas = [(ax - x) * (by - y) - (ay - y) * (bx - x) for (ax, ay), (bx, by) in edges]
    if min(areas) >= 0 or max(areas) <= 0:
        return [(corners[0], a, b) for a, b in edges]
    return [(corners[a], corners[b], corners[c]) for a, b, c in clip_ears(corners).tolist()]


def clip_ears(corners: ArrayLike) -> NDArray[np.uint32]:
    """The corners' numbers, in rows of three."""
    points = np.array(corners, np.float64)
    return mapbox_earcut.triangulate_float64(points, np.array([len(points)], np.uint32)).reshape(-1, 3)
