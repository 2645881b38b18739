"""The puddle: a bucket of simulated water, whose flow says which way each nearby toy is shoved."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.playtime.rules.grid import Tile, apart, minus, plus

REACH = 2
SPAN = 2 * REACH + 3
"""Tiles across the simulated patch, which has a spare ring for the water to run out into."""
CELLS_A_TILE = 3
STEPS, TIME_STEP = 32, 1 / 32
POURED_RADIUS, POURED_DEPTH = 0.8, 0.6
"""A tile is one metre across."""
FRICTION = 0.02
ENOUGH = 11
"""The litres that must cross each metre of a tile to shove a toy."""


def bucket(cells_a_tile: int, blocks: Iterable[Tile]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The depth as the water lands, and which cells are solid. `blocks` are counted from the middle."""
    centres = (np.arange(SPAN * cells_a_tile) - (SPAN * cells_a_tile - 1) / 2) / cells_a_tile
    x, y = np.meshgrid(centres, centres)
    solid = np.zeros(x.shape, bool)
    for across, up in blocks:
        solid |= (abs(x - across) < 0.5) & (abs(y - up) < 0.5)
    return POURED_DEPTH * np.maximum(1 - (x * x + y * y) / tw.pow(POURED_RADIUS, 2), 0) * ~solid, solid


@functools.lru_cache(1024)
def _currents(blocks: frozenset[Tile]) -> dict[Tile, Tile]:
    depth, solid = bucket(CELLS_A_TILE, blocks)
    bed, cell_size = np.zeros_like(depth), 1 / CELLS_A_TILE
    water = tw.Water(bed, depth, cell_size, TIME_STEP, backend="numpy", friction=FRICTION, solid=solid)
    carried = np.zeros((*depth.shape, 2))
    for _ in range(STEPS // 2):
        water.step(2)
        carried += water.depth[..., None] * water.velocity
    by_tile = carried.reshape(SPAN, CELLS_A_TILE, SPAN, CELLS_A_TILE, 2).mean(axis=(1, 3))
    litres = np.rint(by_tile * 2 * TIME_STEP * 1000).astype(int).tolist()
    currents = {}
    for x in range(-REACH, REACH + 1):
        for y in range(-REACH, REACH + 1):
            east, north = litres[y + SPAN // 2][x + SPAN // 2]
            if (x or y) and east * east + north * north >= ENOUGH * ENOUGH:
                currents[x, y] = _leaning(east, north), _leaning(north, east)
    return currents


def _leaning(part: int, other: int) -> int:
    """Rounds a flow to one of eight ways, as 5/12 is about the tangent of 22.5 degrees."""
    return int(math.copysign(1, part)) if 12 * abs(part) > 5 * abs(other) else 0


def flow(seat: int, tile: Tile, blocks: Iterable[Tile]) -> dict[Tile, Tile]:
    """Where the water would carry a toy from each tile. It is simulated as the pourer sees the rug."""

    def turned(step: Tile) -> Tile:
        return (-step[0], -step[1]) if seat else step

    near = frozenset(turned(minus(block, tile)) for block in blocks if apart(block, tile) <= REACH)
    return {
        plus(tile, turned(offset)): plus(tile, turned(plus(offset, way)))
        for offset, way in _currents(near).items()
    }
