"""Storms, and the small simulated sea that decides how rough they make each hex."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import Season, Storm

STORMS = 4
LIFETIMES = (3, 4, 5, 6, 7)
DRIFTS = ((90, 0), (75, -45), (75, 45), (40, -75), (-70, -35), (-70, 35))

COARSENESS = 3
CELL = COARSENESS * board.BED_CELL
DEPTH, TIME_STEP = 1.0, 0.1
GUSTS = ((0.0, 0.0), (0.7, 0.4), (-0.6, -0.5))
"""Where a storm strikes the water in a round, in metres from its eye."""
STEPS_A_GUST = 2
ENERGIES = (60, 200, 500)
"""The least energy of a moderate, a rough and a very rough sea, in tenths of a joule a square metre."""


@functools.cache
def _wet() -> NDArray[np.bool_]:
    rows, columns = (side // COARSENESS for side in board.SOUNDINGS.shape)
    blocks = (board.SOUNDINGS > 0).reshape(rows, COARSENESS, columns, COARSENESS)
    return np.asarray(blocks.sum(axis=(1, 3)) >= 5)


@functools.cache
def _gauges() -> NDArray[np.intp]:
    """The three wet cells nearest to each hex's berth."""
    cells = np.flatnonzero(_wet())
    places = (np.stack(np.divmod(cells, _wet().shape[1])[::-1], axis=1) + 0.5) * CELL + board.BED_CORNER
    offsets = np.rint((np.array(list(board.BERTHS.values()))[:, None] - places) * 1000).astype(np.int64)
    return cells[np.argsort((offsets * offsets).sum(axis=2), axis=1, kind="stable")[:, :3]]


def still_water() -> tw.Water:
    bed = np.full(_wet().shape, -DEPTH)
    return tw.Water(bed, -bed, CELL, TIME_STEP, friction=4.0, backend="numpy", solid=~_wet(), damping=0.14)


@functools.cache
def _calm_sea() -> dict[str, Any]:
    return dict(still_water().get_state())


def flow_at_hexes(water: tw.Water) -> NDArray[np.int64]:
    """In whole mm/s, east and north."""
    flow = np.rint(water.velocity * 1000).astype(np.int64).reshape(-1, 2)
    return np.asarray(flow[_gauges()].sum(axis=1) // _gauges().shape[1])


def _new_storm(dice: turns.Dice) -> Storm:
    x, y = board.BERTHS[dice.roll(len(board.BERTHS))]
    return Storm(round(x * 100), round(y * 100), *dice.pick(DRIFTS), dice.pick(LIFETIMES))


def blow(season: Season, dice: turns.Dice, backend: str = "numpy") -> NDArray[np.int64]:
    """One round of weather: the storms drift, and beat the sea. Returns the flow that they leave."""
    for storm in season.storms:
        storm.x, storm.y = storm.x + storm.drift_x, storm.y + storm.drift_y
        storm.rounds_left -= 1
    season.storms = [
        storm for storm in season.storms if storm.rounds_left and board.hex_at((storm.x / 100, storm.y / 100))
    ]
    season.storms += [_new_storm(dice) for _ in range(STORMS - len(season.storms))]
    return beat(season, backend)


def beat(season: Season, backend: str = "numpy") -> NDArray[np.int64]:
    water = tw.Water.from_state(season.sea or _calm_sea(), backend)
    (left, bottom), energy = board.BED_CORNER, np.zeros(water.shape, np.int64)
    for x, y in GUSTS:
        for storm in season.storms:
            water.splash((storm.x / 100 + x - left, storm.y / 100 + y - bottom), 1.0, 0.3)
        water.step(STEPS_A_GUST)
        energy += _energy(water)
    at_hexes = energy.ravel()[_gauges()].sum(axis=1) // (_gauges().shape[1] * len(GUSTS))
    season.roughness = tuple(np.searchsorted(ENERGIES, at_hexes, side="right").tolist())
    season.sea = dict(water.get_state())
    flow = flow_at_hexes(water)
    water.release()
    return flow


def _energy(water: tw.Water) -> NDArray[np.int64]:
    """Of the waves in each cell. It is worked out in whole millimetres, so that every machine agrees."""
    height = np.rint(water.surface * 1000).astype(np.int64)
    flow = np.rint(water.velocity * 1000).astype(np.int64)
    return np.asarray((981 * height * height + round(100 * DEPTH) * (flow * flow).sum(axis=2)) // 20_000)
