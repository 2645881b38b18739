"""Splashes, drains and dye, each in a disc of cells. `edit_disc` is the twin of disc.glsl."""

from __future__ import annotations

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import ONE, TINY, TWO, ZERO, Float, bounded, flush, per
from tidewright.systems.water.solver.grid import DEPTH, Grid
from tidewright.systems.water.solver.passes import Disc
from tidewright.systems.water.solver.twins import MAX_HEIGHT, Lake, cell_at, is_liquid, is_wet

SPLASH, DRAIN, DYE = range(3)
DEEPEST_CRATER = Float(0.9)  # of the depth


def disc_at(grid: Grid, x: float, y: float, radius: float, *amounts: float) -> Disc | None:
    """In cells. None if it misses the grid."""
    y = y if grid.dimensions == 2 else 0.5
    left, right = int(max(x - radius, 0)), int(min(x + radius + 1, grid.columns))
    bottom, top = int(max(y - radius, 0)), int(min(y + radius + 1, grid.rows))
    if left >= right or bottom >= top:
        return None
    placing = (left + 0.5 - x) / radius, (bottom + 0.5 - y) / radius, 1 / radius
    a, b, c, d = (*amounts, 0.0, 0.0, 0.0)[:4]
    return Disc((left, bottom, right - left, top - bottom), placing, (a, b, c, d))


@inlined
def _nearness(placing: Array[np.float32], column: int, row: int) -> Float:
    x, y = placing[0] + Float(column) * placing[2], placing[1] + Float(row) * placing[2]
    return max(ONE - (x * x + y * y), ZERO)


@inlined
def _shape(lake: Lake, kind: int, amounts: Array[np.float32], x: int, y: int, near: Float) -> Float:
    depth = lake.flow[DEPTH, cell_at(lake, x, y)]
    if kind == SPLASH and is_wet(lake, x, y):
        wanted = amounts[0] * near * near * (amounts[1] * (ONE - near) - ONE)
        return flush(max(wanted, -DEEPEST_CRATER * depth))
    if kind == DRAIN and is_liquid(lake, x, y):
        return flush(flush(max(depth - amounts[0] * near, ZERO)) - depth)
    return ZERO


@kernel
def edit_disc(
    lake: Lake,
    dye: Matrix[np.float32],
    kind: int,
    box: Array[int],
    placing: Array[np.float32],
    amounts: Array[np.float32],
) -> float:
    """Returns the sum of the depths that its shape would take."""
    taken = room = ZERO
    for row in range(box[3]):
        row_taken = row_room = ZERO
        for column in range(box[2]):
            gain = _shape(lake, kind, amounts, box[0] + column, box[1] + row, _nearness(placing, column, row))
            row_taken, row_room = row_taken + max(-gain, ZERO), row_room + max(gain, ZERO)
        taken, room = taken + flush(row_taken), room + flush(row_room)
    volume = min(taken, TWO * room)
    for row in range(box[3]):
        for column in range(box[2]):
            x, y, near = box[0] + column, box[1] + row, _nearness(placing, column, row)
            cell, wet, gain = cell_at(lake, x, y), is_wet(lake, x, y), _shape(lake, kind, amounts, x, y, near)
            if kind == DYE:
                share = amounts[3] * min(TWO * near, ONE) if wet else ZERO
                for channel in range(4):
                    old, color = dye[channel, cell], amounts[channel] if channel < 3 else ONE
                    dye[channel, cell] = flush(bounded(old + share * (color - old), ZERO, ONE))
                continue
            if kind == SPLASH:
                gain *= volume * per(max(room if gain > 0 else taken, TINY))
                if wet and len(lake.froth):
                    foam = lake.froth[0, cell] + amounts[2] * min(TWO * near * near, ONE)
                    lake.froth[0, cell] = flush(min(foam, ONE))
            lake.flow[DEPTH, cell] = flush(bounded(lake.flow[DEPTH, cell] + gain, ZERO, MAX_HEIGHT))
    return float(taken)
