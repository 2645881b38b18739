"""The current that carries a boat: the sea's steady circulation, and what the storms add to it."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from tidewright.scenes.seawatch.rules import board, weather

SHORE = (87, 70, 71, 72, 73, 74, 75, 76, 88, 99, 113, 125, 126, 136, 137, 138, 130, 131, 132, 133, 134)
"""The hexes along Africa, where the water is driven east. It finds its own way back."""
DRIVE, GUSTS, STEPS_A_GUST = 0.02, 60, 4
SLACK = 40
"""In mm/s. Slower water leaves a boat in its hex."""


@functools.cache
def _circulation() -> NDArray[np.int64]:
    water = weather.still_water()
    water.friction = 0.4
    points = np.array([board.BERTHS[number] for number in SHORE]) - board.BED_CORNER
    for _ in range(GUSTS):
        water.push(points, [(DRIVE, 0.0)] * len(points))
        water.step(STEPS_A_GUST)
    flow = weather.flow_at_hexes(water)
    water.release()
    return flow


@functools.cache
def _ways_out() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each hex, itself and six that a boat may drift to; and the way to each, in hundredths of a hex."""
    hexes = np.array(
        [
            [here, *(to for to in near if to not in board.PORTS), *[here] * 6][:7]
            for here, near in board.NEIGHBOURS.items()
        ]
    )
    centres = np.array(list(board.CENTRES.values()))
    return hexes, np.rint((centres[hexes - 1] - centres[:, None]) * (100 / board.ACROSS)).astype(np.int64)


def drifts(storms: NDArray[np.int64] | int = 0) -> tuple[int, ...]:
    """The hex that a boat in each hex is carried to in a round. `storms` is their flow there."""
    hexes, ways = _ways_out()
    # Most of a storm's flow is waves, which rock a boat without carrying it.
    speeds = (ways * (_circulation() + storms // 3)[:, None]).sum(axis=2) // 100
    speeds[:, 0] = SLACK
    return tuple(hexes[np.arange(len(hexes)), speeds.argmax(axis=1)].tolist())
