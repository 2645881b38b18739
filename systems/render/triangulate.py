"""Cuts polygons into triangles."""

import functools
import itertools
from array import array

from tidewright.ecs.world.vector import Point


def triangulate(corners: tuple[Point, ...]) -> list[tuple[Point, Point, Point]]:
    if len(corners) < 3:
        return []
    # A fan is right whenever its triangles all wind one way, as a convex outline's do, and is far quicker.
    (x, y), edges = corners[0], list(itertools.pairwise(corners[1:]))
    areas = [(ax - x) * (by - y) - (ay - y) * (bx - x) for (ax, ay), (bx, by) in edges]
    if min(areas) >= 0 or max(areas) <= 0:
        return [(corners[0], a, b) for a, b in edges]
    order = _clip_ears(array("d", itertools.chain.from_iterable(corners)).tobytes())
    points = [corners[index] for index in order]
    return list(zip(points[::3], points[1::3], points[2::3], strict=True))


@functools.lru_cache(maxsize=512)
def _clip_ears(packed: bytes) -> tuple[int, ...]:
    """The corners' numbers, in threes. Moving shapes fill the cache, so what it holds is kept compact."""
    from arcade.earclip import earclip

    numbers = array("d", packed)
    corners = list(zip(numbers[::2], numbers[1::2], strict=True))
    number_of = {corner: index for index, corner in enumerate(corners)}
    return tuple(number_of[corner] for triangle in earclip(corners) for corner in triangle)
