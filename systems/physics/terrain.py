"""What a `Water2D` has that is solid: a side view's bed and ice, and the edges that are walls."""

from __future__ import annotations

import functools
import itertools
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.transform import Floats
from tidewright.ecs.vector import Point
from tidewright.systems.physics.geometry import Geometry, Part, convex_hull
from tidewright.systems.water.solver.edges import Wall

if TYPE_CHECKING:
    from tidewright.systems.water.node import Water2D

TERRAIN_LAYER = 1
TOLERANCE = 0.004
"""Metres by which the ground may differ from the bed, so that a smooth bed needs few pieces."""
WALL_THICKNESS, SKY = 50.0, 10_000.0
TUCK = 4
"""How many corners a piece of ground may run on beneath its neighbours."""
NOTHING = Geometry(())


def _heights(water: Water2D) -> bytes:
    solver = water.solver
    heights, frozen = solver.bed[0], solver.frozen[0]
    return np.asarray(np.where(frozen, solver.surface[0], heights) if frozen.any() else heights).tobytes()


def profile_of(water: Water2D) -> Floats:
    """The corners of the top of a side view's bed and ice, in the water's own metres."""
    return _profile(_heights(water), water.cell_size)


def ground_of(water: Water2D) -> Geometry:
    return (
        _ground(_heights(water), water.cell_size, max(water.draw_below, 1.0)) if water.side_view else NOTHING
    )


@functools.lru_cache(maxsize=16)
def _profile(heights: bytes, cell_size: float) -> Floats:
    y = np.pad(np.frombuffer(heights, np.float32).astype(np.float64), 1, mode="edge")
    x = np.clip(np.arange(len(y)) - 0.5, 0, len(y) - 2) * cell_size
    return np.stack((x, y), axis=1)[_corners(x, y)]


@functools.lru_cache(maxsize=16)
def _ground(heights: bytes, cell_size: float, depth: float) -> Geometry:
    """Solid convex pieces, which a fast body cannot pass through as it could a line."""
    x, y = _profile(heights, cell_size).T
    slopes, base = np.diff(y) / np.diff(x), min(float(y.min()), 0.0) - depth
    ends = [0, *(np.flatnonzero(np.diff(slopes) > 0) + 1).tolist(), len(x) - 1]

    def tucked(corner: int, way: int, slope: float) -> Point:
        # A piece that stopped at the joint would have an upright side there, for sliding bodies to catch on.
        end = x[corner], y[corner]
        for other in range(corner + way, min(max(corner + way * (TUCK + 1), -1), len(x)), way):
            height = y[corner] + slope * (x[other] - x[corner])
            if not base < height <= y[other]:
                break
            end = x[other], height
        return float(end[0]), float(end[1])

    parts = []
    for first, last in itertools.pairwise(ends):
        left, right = tucked(first, -1, slopes[first]), tucked(last, 1, slopes[last - 1])
        top = zip(x[first : last + 1].tolist(), y[first : last + 1].tolist(), strict=True)
        parts.append(Part(convex_hull([(left[0], base), left, *top, right, (right[0], base)])))
    return Geometry(tuple(parts))


def _corners(x: Floats, y: Floats) -> list[int]:
    """Douglas and Peucker's choice of the points that matter."""
    kept, spans = {0, len(x) - 1}, [(0, len(x) - 1)]
    while spans:
        a, b = spans.pop()
        error = np.abs(y[a:b] - y[a] - (y[b] - y[a]) / (x[b] - x[a]) * (x[a:b] - x[a]))
        if error.max() > TOLERANCE:
            kept.add(worst := a + int(error.argmax()))
            spans += [(a, worst), (worst, b)]
    return sorted(kept)


def limits_of(water: Water2D) -> tuple[float, float, float, float]:
    """Left, bottom, right and top, in the water's own metres; far away where there is no wall."""
    edges, (width, height), from_above = water.edges, water.size, not water.side_view
    return (
        0.0 if isinstance(edges["left"], Wall) else -np.inf,
        0.0 if from_above and isinstance(edges["bottom"], Wall) else -np.inf,
        width if isinstance(edges["right"], Wall) else np.inf,
        height if from_above and isinstance(edges["top"], Wall) else np.inf,
    )


def walls_of(water: Water2D, limits: tuple[float, ...]) -> Geometry:
    width, height = water.size
    return _walls(limits, width, SKY if water.side_view else height)


@functools.lru_cache(maxsize=16)
def _walls(limits: tuple[float, ...], width: float, height: float) -> Geometry:
    out = WALL_THICKNESS
    slabs = (
        (-out, -out, 0.0, height + out),
        (-out, -out, width + out, 0.0),
        (width, -out, width + out, height + out),
        (-out, height, width + out, height + out),
    )
    return Geometry(
        tuple(
            Part(((left, bottom), (right, bottom), (right, top), (left, top)))
            for limit, (left, bottom, right, top) in zip(limits, slabs, strict=True)
            if np.isfinite(limit)
        )
    )


def basins_of(waters: list[Water2D], positions: Floats) -> NDArray[np.int64]:
    """The entity of the water that each point is over, or 0."""
    basins = np.zeros(len(positions), np.int64)
    for water in reversed(waters):
        basins[water._covers(positions)] = water._entity
    return basins
