"""The twin of points.glsl, which shares volumes, impulses or foam among the wet cells round some points."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.world.kernels import Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import HALF, ONE, ZERO, Float, bounded, flush, per
from tidewright.systems.water.solver.bins import BOTTOM, LEFT, RIGHT, TOP
from tidewright.systems.water.solver.grid import DEPTH, U
from tidewright.systems.water.solver.twins import (
    LEAST_SHARE,
    MAX_HEIGHT,
    MAX_SPEED,
    Lake,
    cell_at,
    is_wet,
)

DISPLACE, PUSH, FOAM = range(3)
SHALLOWEST_PUSHED = Float(0.1)  # m, of two cells together


@inlined
def _spline(offset: int, part: Float) -> Float:
    rest = ONE - part
    if offset == 0:
        return HALF + part * rest
    return HALF * rest * rest if offset == -1 else HALF * part * part if offset == 1 else ZERO


@inlined
def _weight(points: Matrix[np.float32], item: int, x: int, y: int) -> Float:
    across = _spline(x - int(points[item, 0]), points[item, 2])
    return across * _spline(y - int(points[item, 1]), points[item, 3])


@kernel
def spread(
    lake: Lake, kind: int, points: Matrix[np.float32], boxes: Matrix[np.int32], sums: Matrix[np.float32]
) -> None:
    """`sums` has two for each cell, which are zero between calls."""
    flow, axes = lake.flow, 2 if kind == PUSH and lake.rows > 1 else 1
    for item in range(len(points)):
        total = ZERO
        for y in range(boxes[item, BOTTOM], boxes[item, TOP]):
            for x in range(boxes[item, LEFT], boxes[item, RIGHT]):
                total += _weight(points, item, x, y) if is_wet(lake, x, y) else ZERO
        scale = per(total) if total > LEAST_SHARE else ZERO
        for y in range(boxes[item, BOTTOM], boxes[item, TOP]):
            for x in range(boxes[item, LEFT], boxes[item, RIGHT]):
                for axis in range(axes):
                    beyond = _weight(points, item, x + 1 - axis, y + axis) if kind == PUSH else ZERO
                    weight = _weight(points, item, x, y) + beyond
                    sums[cell_at(lake, x, y), axis] += weight * (points[item, 4 + axis] * scale)
    for item in range(len(points)):
        for y in range(boxes[item, BOTTOM], boxes[item, TOP]):
            for x in range(boxes[item, LEFT], boxes[item, RIGHT]):
                for axis in range(axes):
                    cell = cell_at(lake, x, y)
                    gain, sums[cell, axis] = flush(sums[cell, axis]), ZERO
                    if gain == 0 or not is_wet(lake, x, y):
                        continue
                    if kind == DISPLACE:
                        flow[DEPTH, cell] = flush(bounded(flow[DEPTH, cell] + gain, ZERO, MAX_HEIGHT))
                    elif kind == FOAM:
                        lake.froth[0, cell] = flush(bounded(lake.froth[0, cell] + gain, ZERO, ONE))
                    elif is_wet(lake, x + 1 - axis, y + axis):
                        both = flow[DEPTH, cell] + flow[DEPTH, cell_at(lake, x + 1 - axis, y + axis)]
                        faster = flow[U + axis, cell] + gain * per(max(both, SHALLOWEST_PUSHED))
                        flow[U + axis, cell] = flush(bounded(faster, -MAX_SPEED, MAX_SPEED))
