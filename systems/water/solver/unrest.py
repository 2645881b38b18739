"""The twin of shaders/water/coupling/unrest.glsl, which surveys tiles for tiles.py."""

import numpy as np

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.scalars import ONE, ZERO, Float, greater, lesser
from tidewright.systems.water.solver.cpu_kernel import Layer, load
from tidewright.systems.water.solver.grid import BED, DEPTH, FOAM, WETNESS, U, V
from tidewright.systems.water.solver.strips import TILE
from tidewright.systems.water.solver.twins import Lake, cell_at, is_liquid
from tidewright.systems.water.solver.uniforms import DRY, FILM

STILL = Float(2e-4) * FILM
"""Water is still below 0.2 mm a second. A film that is thinner than `FILM` may creep faster."""
LEVEL, ROUNDING, MOST_ROUNDING = map(Float, (2e-5, 1e-7, 5e-5))
"""It is level if cells differ by less than these metres, plus this share of their beds and depths.

The share has a limit, so that water which float32 cannot resolve stays awake.
"""
SIDE = TILE // 2


@inlined
def _is_tilted(flow: Layer, cell: int, other: int, level: Float, film: Float) -> bool:
    depth, bed = load(flow, DEPTH, cell), load(flow, BED, cell)
    other_depth, other_bed = load(flow, DEPTH, other), load(flow, BED, other)
    drop = (depth - other_depth) + (bed - other_bed)
    most = level + lesser(ROUNDING * ((abs(bed) + depth) + (abs(other_bed) + other_depth)), MOST_ROUNDING)
    return bool(abs(drop) > most and (depth if drop > 0 else other_depth) > film)


@inlined
def _is_line_tilted(lake: Lake, x: int, y: int, axis: int, level: Float, film: Float) -> bool:
    base, open_before = 0, False
    for along in range(-1, SIDE + 1):
        column, row = x + along * (1 - axis), y + along * axis
        liquid = is_liquid(lake, column, row)
        cell = cell_at(lake, column, row)
        if liquid and open_before and _is_tilted(lake.flow, base, cell, level, film):
            return True
        if liquid and not (
            open_before and lesser(load(lake.flow, DEPTH, base), load(lake.flow, DEPTH, cell)) > FILM
        ):
            base = cell
        open_before = liquid
    return False


@inlined
def _is_moving(lake: Lake, cell: int) -> bool:
    flow, depth = lake.flow, load(lake.flow, DEPTH, cell)
    across = greater(abs(load(flow, U, cell)), abs(load(flow, U, cell - 1)))
    along = greater(abs(load(flow, V, cell)), abs(load(flow, V, cell - lake.width)))
    if greater(across, along) * lesser(depth, FILM) > STILL:
        return True
    wetness = ONE if depth > FILM else ZERO
    return bool(len(lake.froth) and (lake.froth[FOAM, cell] > 0 or lake.froth[WETNESS, cell] != wetness))


@kernel
def find_unrest(lake: Lake, tiles: Array[int], level: Float, film: Float, found: Array[np.float32]) -> None:
    """`level` is how far cells may differ, and `film` how deep one must be for that to count."""
    across = (lake.columns + TILE - 1) // TILE
    for at in range(len(tiles)):
        wet, restless = 0, False
        for quarter in range(4):
            left, bottom = (
                tiles[at] % across * TILE + quarter % 2 * SIDE,
                tiles[at] // across * TILE + quarter // 2 * SIDE,
            )
            for y in range(bottom, min(bottom + SIDE, lake.rows)):
                for x in range(left, min(left + SIDE, lake.columns)):
                    wet |= 1 << quarter if load(lake.flow, DEPTH, cell_at(lake, x, y)) > DRY else 0
                    restless = restless or _is_moving(lake, cell_at(lake, x, y))
            for line in range(2 * SIDE if wet >> quarter & 1 else 0):
                axis, aside = line // SIDE, line % SIDE
                restless = restless or _is_line_tilted(
                    lake, left + aside * axis, bottom + aside * (1 - axis), axis, level, film
                )
        found[at] = Float(wet + 16 * restless)
