"""Plane geometry for maps. Outlines and routes are (n, 2) arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

import tidewright as tw

Points = NDArray[np.float64]


def inside(points: ArrayLike, outline: Points) -> NDArray[np.bool_]:
    """Which points an outline encloses, by the even-odd rule."""
    x, y = np.reshape(points, (-1, 2)).T[:, :, None]
    (x0, y0), (x1, y1) = outline.T, np.roll(outline, -1, axis=0).T
    spans = (y0 > y) != (y1 > y)
    crossings = spans & (x < x0 + (y - y0) * (x1 - x0) / np.where(y0 == y1, 1, y1 - y0))
    return np.asarray(crossings.sum(axis=1) % 2 == 1)


def crosses_itself(outline: Points) -> bool:
    span = np.roll(outline, -1, axis=0) - outline
    offset = outline[None] - outline[:, None]
    side = span[:, None, 0] * offset[..., 1] - span[:, None, 1] * offset[..., 0]
    straddles = side * np.roll(side, -1, axis=1) < -1e-9
    return bool((straddles & straddles.T).any())


def rounded(points: Points, closed: bool) -> Points:
    """The same line with its corners cut three times, which makes it a curve."""
    for _ in range(3):
        start, end = (points, np.roll(points, -1, axis=0)) if closed else (points[:-1], points[1:])
        cut = np.stack([0.75 * start + 0.25 * end, 0.25 * start + 0.75 * end], axis=1).reshape(-1, 2)
        points = cut if closed else np.vstack([points[:1], cut, points[-1:]])
    return points


def lengths(route: Points) -> NDArray[np.float64]:
    """How far along a route each of its points is."""
    steps = np.diff(route, axis=0)
    return np.concatenate([[0.0], tw.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def along(route: Points, shares: ArrayLike) -> Points:
    """The points at these shares, from 0 to 1, of a route's length."""
    far = lengths(route)
    return np.stack([tw.interp(np.asarray(shares) * far[-1], far, axis) for axis in route.T], axis=-1)


def spaced(route: Points, gap: float, most: int = 2000) -> Points:
    """Points about `gap` apart along a route."""
    return along(route, np.linspace(0, 1, min(int(lengths(route)[-1] / gap) + 2, most)))


def ring(outline: Points) -> Points:
    """An outline as a route that returns to its start."""
    return np.vstack([outline, outline[:1]])
