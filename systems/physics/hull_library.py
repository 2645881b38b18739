"""The hulls' outlines as the arrays that kernels read. It is a cache, so nothing may depend on its order."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from tidewright.ecs.world.component import NAMES
from tidewright.systems.gpu.scalars import TINY
from tidewright.systems.physics.clipping import Line, beneath, between, moments_over
from tidewright.systems.physics.collider import geometry_of
from tidewright.systems.physics.geometry import NOTHING, Geometry, Moments
from tidewright.systems.physics.kernels.hull_records import PATCH_SIZE, Outline, Outlines
from tidewright.systems.physics.outline import outline_of

FEWEST_PATCHES, MOST_PATCHES = 2, 8
"""Along each side."""
BOX_PATCHES = (4, 2), (2, 2)
"""Of the unit box, and of the small one."""
ROOM = 50_000
"""Texels. Past this the library forgets what is not in use, as it must when a shape is animated."""
Rows = list[tuple[float, ...]]
Survey = tuple[Rows, Rows, tuple[float, ...]]


class HullLibrary:
    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.arrays: Any = Outlines(np.zeros(0, np.int64), Outline.zeros(0), np.zeros((0, 4), np.float32))
        self._add(_survey(NOTHING, counts) for counts in BOX_PATCHES)  # its outline is the unit box

    def learn(self, numbers: list[int]) -> None:
        """Takes the text numbers of all the hulls' shapes."""
        if len(self.arrays.texels) > ROOM:
            self._clear()
        slots = np.full(len(NAMES.texts), -1, np.int64)
        slots[: len(self.arrays.slots)] = self.arrays.slots
        new = [number for number in numbers if slots[number] < 0]
        slots[new] = len(self.arrays.shapes) + np.arange(len(new))
        self._add(_survey(geometry_of(number)) for number in new)
        self.arrays = self.arrays._replace(slots=slots)

    def _add(self, surveys: Iterable[Survey]) -> None:
        old = self.arrays
        shapes: Rows = []
        texels: Rows = []
        for edges, patches, measures in surveys:
            first = len(old.texels) + len(texels)
            middle = first + len(edges)
            shapes.append((first, middle, middle, middle + len(patches), *measures))
            texels += edges + patches
        added = np.array(texels, np.float32).reshape(-1, 4)
        added[abs(added) < TINY] = 0
        grown = np.append(old.shapes, np.array(shapes, Outline.dtype)).view(Outline.dtype)
        self.arrays = Outlines(old.slots, grown, np.concatenate((old.texels, added)))


@functools.lru_cache(maxsize=1024)
def _survey(geometry: Geometry, as_a_box: tuple[int, int] = BOX_PATCHES[0]) -> Survey:
    """The texels of its edges and of its patches, and the rest of its `Outline`."""
    lines = [(ax, ay, bx, by) for (ax, ay), (bx, by) in outline_of(geometry)]
    xs, ys = [line[0] for line in lines], [line[1] for line in lines]
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    counts = [
        min(max(math.ceil(side / PATCH_SIZE), FEWEST_PATCHES), MOST_PATCHES) for side in (width, height)
    ]
    columns, rows = counts if geometry.parts else as_a_box
    cells = []
    for left, right in itertools.pairwise(min(xs) + width * index / columns for index in range(columns + 1)):
        strip = [between(e, left, right) for e in lines if min(e[0], e[2]) < right and max(e[0], e[2]) > left]
        below = [_below(strip, min(ys) + height * index / rows) for index in range(rows + 1)]
        cells += [Moments(*(upper - lower).tolist()) for lower, upper in itertools.pairwise(below)]
    whole = Moments(*map(math.fsum, zip(*cells, strict=True)))
    patches = [_patch(cell) for cell in cells if cell.area > 1e-6 * whole.area]
    disc = len(geometry.parts) == 1 and len(geometry.parts[0].points) == 1
    size, offset = geometry.hull
    area, x, y, *spreads = _patch(whole)
    across, up = 1 / (width or 1.0), 1 / (height or 1.0)
    edges: Rows = [
        ((ax - x) * across, (ay - y) * up, (bx - x) * across, (by - y) * up) for ax, ay, bx, by in lines
    ]
    texels: Rows = []
    for part, middle_x, middle_y, spread_x, spread_y in patches:
        place = (middle_x - x) * across, (middle_y - y) * up
        texels += (*place, spread_x * across * across, spread_y * up * up), (part / area, 0.0, 0.0, 0.0)
    sides = (math.sqrt(12 * max((patch[axis] for patch in patches), default=0.0)) for axis in (3, 4))
    return edges, texels, (disc, width, height, *size, *offset, area, x, y, *spreads, *sides)


def _below(lines: list[Line], level: float) -> Any:
    each = (moments_over(beneath(line, level, 0.0), level, 0.0) for line in lines)
    return np.array([math.fsum(values) for values in zip((0.0,) * 5, *each, strict=True)])


def _patch(moments: Moments) -> tuple[float, ...]:
    x, y, xx, yy = (value / (moments.area or 1.0) for value in moments[1:])
    return moments.area, x, y, max(xx - x * x, 0.0), max(yy - y * y, 0.0)
