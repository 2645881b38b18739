"""Geometry on many points at once. A point is a complex number."""

from __future__ import annotations

import cmath
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.transform import Floats, Pose
from tidewright.ecs.world.vector import Point, Vector2

Points = NDArray[np.complex128]
CIRCLE: Points = np.exp(1j * np.linspace(0, 2 * np.pi, 65))
SQUARE: Points = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


def vector(point: complex) -> Vector2:
    return Vector2(float(point.real), float(point.imag))


def line(points: Iterable[Point], closed: bool = False) -> Points:
    """A closed one ends with its first point."""
    numbers = [complex(x, y) for x, y in points]
    return np.array(numbers + numbers[: int(closed)], complex)


def ring(rect: Rect2) -> Points:
    return line((rect.position + rect.size * share for share in ((0, 0), (1, 0), (1, 1), (0, 1))), True)


def stretched(points: Points, wide: Floats | float, tall: Floats | float) -> Points:
    return np.asarray(points.real * wide + 1j * (points.imag * tall))


def to_outer(pose: Pose, points: Points) -> Points:
    return complex(*pose.position) + cmath.rect(1, pose.rotation) * stretched(points, *pose.scale)


def bounds(points: Points) -> Rect2 | None:
    """Of those that are not NaN."""
    if not len(points := points[np.isfinite(points)]):
        return None
    low = Vector2(float(points.real.min()), float(points.imag.min()))
    return Rect2(low, Vector2(float(points.real.max()), float(points.imag.max())) - low)


def within(points: Points, rect: Rect2) -> NDArray[np.bool_]:
    (left, bottom), (right, top) = rect.position, rect.end
    return (left <= points.real) & (points.real <= right) & (bottom <= points.imag) & (points.imag <= top)


def nearest(points: Points, to: complex) -> tuple[float, int, float]:
    """How far a line is from a point, which of its edges is nearest, and the share of the way along that."""
    if len(points) < 2:
        return np.inf, 0, 0.0
    edges, away = np.diff(points), to - points[:-1]
    shares = np.clip((away * edges.conj()).real / np.maximum(np.abs(edges) ** 2, 1e-24), 0, 1)
    distances = np.abs(away - edges * shares)
    best = int(distances.argmin())
    return float(distances[best]), best, float(shares[best])


def encloses(points: Points, point: complex) -> bool:
    """Whether a line is closed, and goes round a point."""
    if len(points) < 4 or abs(points[0] - points[-1]) > 1e-6:
        return False
    away = points - point
    return bool(abs(np.angle(away[1:] * away[:-1].conj()).sum()) > np.pi)
