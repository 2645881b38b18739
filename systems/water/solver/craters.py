"""Splashes in water that is neither dispersive nor foaming, in float64 on the CPU.

Turn-based rules simulate such water, and their stored replays hold these very bits, which no shader can give.
Any other water uses disc.glsl, which explains the shape.
"""

import numpy as np

from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.disturbances import crater, snap, stored
from tidewright.systems.water.solver.grid import DEPTH, F64, Grid, Mask
from tidewright.systems.water.solver.sampling import WET
from tidewright.systems.water.solver.tiles import Tiles


def dig_crater(grid: Grid, backend: Backend, tiles: Tiles, liquid: Mask, row: F64) -> None:
    x, y, radius, depth, _ = row.tolist()
    rim_radius, k = crater(grid, radius)
    cells, s = grid.disc(x, y, rim_radius)
    depths = backend.take("flow", cells)[DEPTH]
    water, wet = depths.astype(np.float64), (depths > WET) & liquid[cells]
    # Whole multiples of 2^-24 add up exactly, in whatever order numpy takes them.
    shape = snap(np.maximum(depth * (1 - s) * (1 - s) * (k * s - 1), -0.9 * water) * wet, 24)
    hollow, rim = np.maximum(-shape, 0), np.maximum(shape, 0)
    taken, room = float(hollow.sum()), float(rim.sum())
    if taken > 0 and room > 0:
        volume = min(taken, 2 * room)
        change = rim * (volume / room) - hollow * (volume / taken)
        tiles.touch_cells(cells)
        backend.put("flow", cells, stored(np.clip(water + change, 0, MAX_HEIGHT))[None])
