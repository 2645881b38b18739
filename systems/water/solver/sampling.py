"""Reads the water at many points at once. `sample_places` is the twin of sample.glsl."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import HALF, ONE, ZERO, Float, flush, per
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, F64, ICE, Grid, Mask, U
from tidewright.systems.water.solver.passes import Passes
from tidewright.systems.water.solver.twins import LEAST_SHARE, Lake, cell_at, is_clear, is_liquid
from tidewright.systems.water.solver.twins import WET as WET

MOST_POINTS = 1 << 18  # in one pass, so that its lists fit in textures


@dataclass(frozen=True, eq=False)
class WaterSample:
    """The water at n points. Off the grid, a point gets the values at the nearest edge."""

    surface: F64
    """(n,) height in metres. Beside dry land it is the water's own level; on dry land, the bed's."""
    depth: F64
    """(n,) in metres."""
    bed: F64
    """(n,) height in metres."""
    velocity: F64
    """(n, 2) in m/s, averaged over the depth."""
    slope: F64
    """(n, 2) rise of the surface per metre. Banks, ice and obstacles add nothing to it."""
    frozen: F64
    """(n,) from 0 in open water to 1 on ice."""
    inside: Mask
    """(n,) whether the point is over the grid."""


def sample(grid: Grid, passes: Passes, metres: F64) -> WaterSample:
    """`metres` is a row of x and, unless in a side view, a row of y."""
    places, inside = locate(grid, metres)
    starts = range(0, len(places), MOST_POINTS)
    parts = [passes.sample(places[start : start + MOST_POINTS]).get() for start in starts]
    found: Any = parts[0] if len(parts) == 1 else np.concatenate((places[:0], *parts))
    columns: Any = np.empty((4, len(places))), np.empty((len(places), 2)), np.empty((len(places), 2))
    unpack(found, *columns)
    (surface, depth, bed, frozen), velocity, slope = columns
    return WaterSample(surface, depth, bed, velocity, slope, frozen, inside)


@kernel
def unpack(
    found: Matrix[np.float32], centres: Matrix[float], velocity: Matrix[float], slope: Matrix[float]
) -> None:
    for item in range(len(velocity)):
        for part in range(4):
            centres[part, item] = float(found[2 * item, part])
        for axis in range(2):
            velocity[item, axis], slope[item, axis] = (
                float(found[2 * item + 1, axis]),
                float(found[2 * item + 1, 2 + axis]),
            )


def locate(grid: Grid, metres: F64) -> tuple[F32, Mask]:
    """Each point's column, row, and way through that cell along x and y; and whether it is over the grid."""
    points: Any = np.ascontiguousarray(metres, np.float64)
    found: Any = np.empty((points.shape[1], 4), np.float32), np.empty(points.shape[1], bool)
    locate_points(points, grid.cell_size, grid.columns, grid.rows, *found)
    return found[0], found[1]


@kernel
def locate_points(
    metres: Matrix[float],
    side: float,
    columns: int,
    rows: int,
    places: Matrix[np.float32],
    inside: Array[bool],
) -> None:
    for index in range(len(inside)):
        inside[index] = True
        for axis in range(2):
            count = rows if axis else columns
            given = 0.5 if axis and rows == 1 else metres[axis, index] / side
            place = min(given, float(count)) if given > 0 else 0.0
            whole = min(int(place), count - 1)
            places[index, axis], places[index, 2 + axis] = Float(whole), flush(Float(place - whole))
            inside[index] = inside[index] and place == given


@inlined
def _between_faces(lake: Lake, x: int, y: int, axis: int, part: Float, clear: bool) -> tuple[Float, Float]:
    flow, right, up = lake.flow, 1 - axis, axis
    low, here, high = cell_at(lake, x - right, y - up), cell_at(lake, x, y), cell_at(lake, x + right, y + up)
    behind = ahead = ZERO
    if flow[DEPTH, here] > Float(WET) and (clear or is_liquid(lake, x, y)):
        if flow[DEPTH, low] > Float(WET) and (clear or is_liquid(lake, x - right, y - up)):
            behind = (flow[DEPTH, here] - flow[DEPTH, low]) + (flow[BED, here] - flow[BED, low])
        if flow[DEPTH, high] > Float(WET) and (clear or is_liquid(lake, x + right, y + up)):
            ahead = (flow[DEPTH, high] - flow[DEPTH, here]) + (flow[BED, high] - flow[BED, here])
    before, after = flow[U + axis, low], flow[U + axis, here]
    return before + part * (after - before), behind + part * (ahead - behind)


@inlined
def _blended(near: tuple[Float, Float], far: tuple[Float, Float], blend: Float) -> tuple[Float, Float]:
    return near[0] + blend * (far[0] - near[0]), near[1] + blend * (far[1] - near[1])


@inlined
def _toward(own: int, offset: Float, count: int) -> int:
    return min(max(own + int(offset > 0) - int(offset < 0), 0), count - 1)


@kernel
def sample_places(lake: Lake, places: Matrix[np.float32], per_cell: Float, found: Matrix[np.float32]) -> None:
    flow, plane = lake.flow, lake.rows > 1
    for item in range(len(places)):
        x, y, part_x, part_y = int(places[item, 0]), int(places[item, 1]), places[item, 2], places[item, 3]
        other_x, other_y = _toward(x, part_x - HALF, lake.columns), _toward(y, part_y - HALF, lake.rows)
        blend_x, blend_y, own = abs(part_x - HALF), abs(part_y - HALF), cell_at(lake, x, y)

        depth = bed = ice = wet_share = wet_base = wet_change = ZERO
        for corner in range(4):  # a fixed count, so that it is unrolled
            beside, above = corner & 1, corner > 1
            if above and not plane:
                continue
            cell = cell_at(lake, other_x if beside else x, other_y if above else y)
            weight = (blend_x if beside else ONE - blend_x) * (blend_y if above else ONE - blend_y)
            depth += weight * (flow[DEPTH, cell] - flow[DEPTH, own])
            bed += weight * (flow[BED, cell] - flow[BED, own])
            if len(lake.cover):
                ice += weight * (lake.cover[ICE, cell] - lake.cover[ICE, own])
            surface = flow[DEPTH, cell] + flow[BED, cell]
            if flow[DEPTH, cell] > Float(WET):
                wet_base = wet_base if wet_share > 0 else surface
                wet_change += weight * (surface - wet_base)
                wet_share += weight
        depth, bed = flow[DEPTH, own] + depth, flow[BED, own] + bed
        ice = lake.cover[ICE, own] + ice if len(lake.cover) else ZERO
        level = wet_base + wet_change * per(wet_share) if wet_share > LEAST_SHARE else depth + bed

        clear, along_y = is_clear(lake, x, y), (ZERO, ZERO)
        near = _between_faces(lake, x, y, 0, part_x, clear)
        along_x = _blended(
            near, _between_faces(lake, x, other_y, 0, part_x, clear) if plane else near, blend_y
        )
        if plane:
            near = _between_faces(lake, x, y, 1, part_y, clear)
            along_y = _blended(near, _between_faces(lake, other_x, y, 1, part_y, clear), blend_x)
        found[item, 0], found[item, 1], found[item, 2], found[item, 3] = (
            flush(level),
            flush(depth),
            flush(bed),
            flush(ice),
        )
        found[item, 4], found[item, 5] = flush(along_x[0]), flush(along_y[0])
        found[item, 6], found[item, 7] = flush(along_x[1] * per_cell), flush(along_y[1] * per_cell)
