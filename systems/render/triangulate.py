"""Cuts polygons into triangles."""

import functools
import itertools
from array import array

from tidewright.ecs.world.vector import Point


def triangulate(corners: tuple[Point, ...]) -> list[tuple[Point, Point, Point]]:
    order = _order(array("d", itertools.chain.from_iterable(corners)).tobytes())
    points = [corners[index] for index in order]
    return list(zip(points[::3], points[1::3], points[2::3], strict=True))


@functools.lru_cache(maxsize=512)
def _order(packed: bytes) -> tuple[int, ...]:
    """The corners' numbers, in threes. Moving shapes fill the cache, so what it holds is kept compact."""
    numbers = array("d", packed)
    corners = list(zip(numbers[::2], numbers[1::2], strict=True))
    if len(corners) < 3:
        return ()
    # A fan is right whenever its triangles all wind one way, as a convex outline's do, and is far quicker.
    x, y = corners[0]
    spokes = [(corner_x - x, corner_y - y) for corner_x, corner_y in corners[1:]]
    areas = [ax * by - ay * bx for (ax, ay), (bx, by) in itertools.pairwise(spokes)]
    if min(areas) >= 0 or max(areas) <= 0:
        return tuple(index for second in range(1, len(corners) - 1) for index in (0, second, second + 1))
    from arcade.earclip import earclip

    number_of = {corner: index for index, corner in enumerate(corners)}
    return tuple(number_of[corner] for triangle in earclip(corners) for corner in triangle)
