"""The shapes of a `Terrain`: its bed, its blocks and its walls, in its own metres."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.systems.physics.geometry import NOTHING, Box, Geometry, Part, convex_hull, rectangle
from tidewright.systems.physics.kernels.records import RIGID
from tidewright.systems.physics.protocols import Bed, Terrain

TOLERANCE = 0.004
"""Metres by which the ground may differ from the bed, so that a smooth bed needs few pieces."""
WALL_THICKNESS, SKY = 50.0, 10_000.0


def ground_of(terrain: Terrain) -> Geometry:
    bed, blocks = terrain.bed(), terrain.blocks()
    return _ground(bed, blocks) if bed or blocks else NOTHING


def lift_buried(terrain: Terrain, bodies: Any, layer: int) -> None:
    """For a bed that has just changed: a body nearer its underside than its top would be pushed out below."""
    if (bed := terrain.bed()) is None:
        return
    heights = np.frombuffer(bed.heights, np.float32).astype(np.float64)
    x, y = bodies["pivot_x"] - terrain.origin.x, bodies["pivot_y"] - terrain.origin.y
    top = heights.take((x / bed.cell_size).astype(np.intp), mode="clip")
    base = min(float(heights.min()), -bed.thickness)
    buried = (x >= 0) & (x <= terrain.size[0]) & (y > base) & (y - base < top - y)
    buried &= (bodies["kind"] == RIGID) & (bodies["mask"] & layer != 0)
    for name in ("y", "pivot_y"):
        bodies[name] += (top - y) * buried
    bodies["changed"] |= buried


@functools.lru_cache(maxsize=16)
def profile_of(bed: Bed) -> Floats:
    """The corners of its top."""
    y = np.pad(np.frombuffer(bed.heights, np.float32).astype(np.float64), 1, mode="edge")
    x = np.clip(np.arange(len(y)) - 0.5, 0, len(y) - 2) * bed.cell_size
    return np.stack((x, y), axis=1)[_corners(x, y)]


@functools.lru_cache(maxsize=16)
def _ground(bed: Bed | None, blocks: tuple[Box, ...]) -> Geometry:
    return Geometry((*(_pieces(bed) if bed else ()), *(rectangle(*block) for block in blocks)))


def _pieces(bed: Bed) -> list[Part]:
    """Solid convex pieces, so that a bed that rises lifts what lies on it."""
    x, y = profile_of(bed).T
    slopes, base = np.diff(y) / np.diff(x), min(float(y.min()), -bed.thickness)
    ends = [0, *(np.flatnonzero(np.diff(slopes) > 0) + 1).tolist(), len(x) - 1]
    parts = []
    for first, last in itertools.pairwise(ends):
        top = zip(x[first : last + 1].tolist(), y[first : last + 1].tolist(), strict=True)
        parts.append(Part(convex_hull([(x.item(first), base), *top, (x.item(last), base)])))
    return parts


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


def limits_of(terrain: Terrain) -> tuple[float, ...]:
    """Left, bottom, right and top; far away where there is no wall."""
    (left, bottom, right, top), (width, height), far = terrain.walls(), terrain.size, np.inf
    return 0.0 if left else -far, 0.0 if bottom else -far, width if right else far, height if top else far


def walls_of(terrain: Terrain) -> Geometry:
    limits = limits_of(terrain)
    open_topped = terrain.side_view and np.isinf(limits[3])
    return _walls(limits, terrain.size[0], SKY if open_topped else terrain.size[1])


@functools.lru_cache(maxsize=16)
def _walls(limits: tuple[float, ...], width: float, height: float) -> Geometry:
    out = WALL_THICKNESS
    slabs = (
        (-out, -out, 0.0, height + out),
        (-out, -out, width + out, 0.0),
        (width, -out, width + out, height + out),
        (-out, height, width + out, height + out),
    )
    walls = (rectangle(*slab) for limit, slab in zip(limits, slabs, strict=True) if np.isfinite(limit))
    return Geometry(tuple(walls))
