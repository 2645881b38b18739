"""The twin of shaders/water/coupling/unrest.glsl, which surveys tiles for tiles.py."""

import numpy as np

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.water.solver.cpu_kernel import load
from tidewright.systems.water.solver.grid import BED, DEPTH, FOAM, WETNESS, U, V
from tidewright.systems.water.solver.scalars import ONE, ZERO, Float, greater, lesser
from tidewright.systems.water.solver.strips import TILE
from tidewright.systems.water.solver.twins import Lake, cell_at, is_liquid
from tidewright.systems.water.solver.uniforms import DRY, FILM

STILL = Float(2e-4) * FILM
"""Water is still below 0.2 mm a second. A film that is thinner than `FILM` may creep faster."""
LEVEL, ROUNDING = Float(2e-5), Float(3e-7)
"""It is level if neighbours differ by less than these metres, plus this share of the bed and the depth."""


@inlined
def _is_tilted(lake: Lake, cell: int, beside: int, level: Float) -> bool:
    depth, bed = load(lake.flow, DEPTH, cell), load(lake.flow, BED, cell)
    other = load(lake.flow, DEPTH, beside)
    drop = (depth - other) + (bed - load(lake.flow, BED, beside))
    return bool(abs(drop) > level + ROUNDING * (abs(bed) + depth) and (depth if drop > 0 else other) > FILM)


@inlined
def _is_restless(lake: Lake, x: int, y: int, level: Float) -> bool:
    flow, cell = lake.flow, cell_at(lake, x, y)
    depth = load(flow, DEPTH, cell)
    across = greater(abs(load(flow, U, cell)), abs(load(flow, U, cell - 1)))
    along = greater(abs(load(flow, V, cell)), abs(load(flow, V, cell - lake.width)))
    if greater(across, along) * lesser(depth, FILM) > STILL:
        return True
    if len(lake.froth) and (
        lake.froth[FOAM, cell] > 0 or lake.froth[WETNESS, cell] != (ONE if depth > FILM else ZERO)
    ):
        return True
    for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        if (
            _is_tilted(lake, cell, cell + dx + dy * lake.width, level)
            and is_liquid(lake, x, y)
            and is_liquid(lake, x + dx, y + dy)
        ):
            return True
    return False


@kernel
def find_unrest(lake: Lake, tiles: Array[int], level: Float, found: Array[np.float32]) -> None:
    across = (lake.columns + TILE - 1) // TILE
    for at in range(len(tiles)):
        left, bottom, wet, restless = tiles[at] % across * TILE, tiles[at] // across * TILE, 0, False
        for y in range(bottom, min(bottom + TILE, lake.rows)):
            for x in range(left, min(left + TILE, lake.columns)):
                quarter = (2 * (y - bottom) >= TILE) * 2 + (2 * (x - left) >= TILE)
                wet |= 1 << quarter if load(lake.flow, DEPTH, cell_at(lake, x, y)) > DRY else 0
                restless = restless or _is_restless(lake, x, y, level)
        found[at] = Float(wet + 16 * restless)
