"""The area of an outline beneath a line, edge by edge.

Each edge adds the columns that stand on it and reach up to the line. Those on the outline's upper side run
backwards, and so take away what lies above it (Green's theorem). The edges may come in any order.
"""

from __future__ import annotations

Line = tuple[float, float, float, float]
"""The x and y of an edge's start, and of its end."""


def between(edge: Line, left: float, right: float) -> Line:
    """The part of an edge that is in a strip, which it must reach."""
    ax, ay, bx, by = edge
    if ax == bx:
        return edge
    start, end, gradient = min(max(ax, left), right), min(max(bx, left), right), (by - ay) / (bx - ax)
    return start, ay + (start - ax) * gradient, end, by + (end - bx) * gradient


def beneath(edge: Line, level: float, slope: float) -> Line:
    """The part of an edge that is under y = level + slope x. With none, it has no length."""
    ax, ay, bx, by = edge
    depth_a, depth_b = level + slope * ax - ay, level + slope * bx - by
    if depth_a <= 0 and depth_b <= 0:
        return ax, ay, ax, ay
    if depth_a >= 0 and depth_b >= 0:
        return edge
    share = depth_a / (depth_a - depth_b)
    x, y = ax + (bx - ax) * share, ay + (by - ay) * share
    return (ax, ay, x, y) if depth_a > 0 else (x, y, bx, by)


def moments_over(edge: Line, level: float, slope: float) -> tuple[float, float, float, float, float]:
    """The integrals of 1, x, y, x² and y² from an edge up to the line. Simpson's rule is exact for them."""
    ax, ay, bx, by = edge
    area = first_x = first_y = second_x = second_y = 0.0
    for x, low, weight in ((ax, ay, 1.0), ((ax + bx) / 2, (ay + by) / 2, 4.0), (bx, by, 1.0)):
        high = level + slope * x
        column = (high - low) * (bx - ax) * weight / 6
        area += column
        first_x += column * x
        first_y += column * (high + low) / 2
        second_x += column * x * x
        second_y += column * (high * high + high * low + low * low) / 3
    return area, first_x, first_y, second_x, second_y
