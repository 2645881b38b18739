"""Water in the air: what pours over a side view's rim or out of its drains, until it lands."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tidewright.ecs.scene.internal import is_simulated
from tidewright.ecs.world.transform import Floats
from tidewright.systems.water.node import RIM_WIDTH, Water2D
from tidewright.systems.water.solver import GRAVITY, transfers

# A parcel is what left one outlet in one tick: a row of these, in metres from the water that it left.
VOLUME, X, Y, VX, VY, DURATION, OUTLET, AGE = range(8)
LEFT, RIGHT = -1, -2  # outlets; a drain's is its place in `sources`
LOST_BELOW = 30.0
"""Metres beneath the lowest water, where a parcel that has missed them all is let go."""
LEAST_SPEED = 0.5
"""In m/s, so that a trickle clears the wall."""


def advance_and_spill(water: Water2D, waters: Sequence[Water2D], delta: float) -> None:
    """Step a side view, and all that has left it."""
    solver, before = water.solver, water.solver.drained
    solver.advance(delta)
    parcels = _overflow(water, delta)
    for index, (source, was, now) in enumerate(zip(solver.sources, before, solver.drained, strict=True)):
        if now > was and water.drains_fall:
            x = min(max(source.position[0], 0.0), water.size[0])
            # Torricelli's law.
            speed = math.sqrt(2 * GRAVITY * solver.sample([(x, 0.0)]).depth.item())
            parcels.append((now - was, x, water._bottom, 0.0, -max(speed, LEAST_SPEED), delta, index, 0.0))
    falling = [] if water._falling is None else [_fall(water, water._falling.copy(), waters, delta)]
    if falling or parcels:
        rows = np.concatenate((*falling, np.array(parcels, np.float64).reshape(-1, 8)))
        water._falling = rows if len(rows) else None


def _overflow(water: Water2D, delta: float) -> list[tuple[float, ...]]:
    parcels: list[tuple[float, ...]] = []
    for outlet, rim in zip((LEFT, RIGHT), water._rims(), strict=True):
        if rim is None:
            continue
        volume, crest, depth = transfers.overflow(water.solver._basin, outlet == RIGHT, rim, delta)
        if volume > 0:
            speed = max(math.sqrt(GRAVITY * depth), LEAST_SPEED)
            x, vx = (water.size[0] + RIM_WIDTH, speed) if outlet == RIGHT else (-RIM_WIDTH, -speed)
            parcels.append((volume, x, crest + depth / 2, vx, 0.0, delta, outlet, 0.0))
    return parcels


def _fall(water: Water2D, parcels: Floats, waters: Sequence[Water2D], delta: float) -> Floats:
    """Returns those that are still in the air."""
    start = parcels[:, Y] - parcels[:, VY] * delta  # so that none skips a shallow pool
    others = [one for one in waters if one.side_view and is_simulated(one) == is_simulated(water)]
    lowest, aloft = 0.0, np.ones(len(parcels), bool)
    for other in sorted(others, key=lambda one: -one.global_position.y):
        offset = other.global_position - water.global_position
        lowest = min(lowest, offset.y + other._bottom)
        x = parcels[:, X] - offset.x
        near = aloft & (x >= 0) & (x <= other.size[0]) & (start - offset.y >= other._bottom)
        if other is water or not near.any() or other.solver.solid.all():
            continue
        landed = near & (parcels[:, Y] - offset.y <= other.solver._sample(x[None]).surface)
        for place, parcel in zip(x[landed].tolist(), parcels[landed].tolist(), strict=True):
            _land(other, place, parcel)
        aloft &= ~landed
    if (lost := aloft & (parcels[:, Y] < lowest - LOST_BELOW)).any():
        water._lost += math.fsum(parcels[lost, VOLUME].tolist())
    parcels = parcels[aloft & ~lost]
    parcels[:, X] += parcels[:, VX] * delta
    parcels[:, Y] += (parcels[:, VY] - GRAVITY * delta / 2) * delta
    parcels[:, VY] -= GRAVITY * delta
    parcels[:, AGE] += delta
    return parcels


def _land(water: Water2D, x: float, parcel: list[float]) -> None:
    volume, solver = parcel[VOLUME], water.solver
    transfers.pour(solver._basin, x, volume, radius=math.sqrt(volume / parcel[DURATION]))
    solver.push([(x, 0.0)], (volume * parcel[VX], 0.0))
    if solver.foaming:
        solver.add_foam([(x, 0.0)], min(3 * volume * abs(parcel[VY]), 4 * parcel[DURATION]))
