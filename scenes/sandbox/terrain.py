"""The shape of the bay, in metres above the sea at rest."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

import tidewright as tw

Heights = NDArray[np.float64]

WIDTH, HEIGHT = 64.0, 36.0
CELL_SIZE = 0.5
ISLAND = (19.0, 23.0)
SANDBANK = (27.0, 9.5)
LAKE, LAKE_LEVEL = (58.5, 26.5), 1.75
DAM = (52.2, 26.4)
DAM_HALF_SIZE = (0.7, 3.4)

_Y, _X = (np.mgrid[: round(HEIGHT / CELL_SIZE), : round(WIDTH / CELL_SIZE)] + 0.5) * CELL_SIZE


def _ease(low: float, high: float, value: Heights) -> Heights:
    share = np.clip((value - low) / (high - low), 0.0, 1.0)
    return share * share * (3 - 2 * share)


def _distance(center: tuple[float, float], stretch: float = 1.0) -> Heights:
    return np.asarray(tw.hypot((_X - center[0]) / stretch, _Y - center[1]))


def _wobble(length: float, phase: float) -> Heights:
    x, y = _X / length, _Y / length
    return np.asarray(tw.sin(x + 1.3 * tw.sin(0.8 * y + phase)) * tw.cos(y * 1.1 + tw.sin(0.7 * x) + phase))


def natural_bed() -> Heights:
    """The bay without its dam."""
    coast = 49.0 - 0.022 * (_Y - 13) ** 2 + 1.2 * _wobble(4.0, 0.0)
    inland = _X - coast
    bed = tw.interp(inland, (-34, -16, -6, 0, 5, 9, 22), (-2.7, -1.7, -0.6, 0, 0.55, 1.5, 3.0))
    bed += 0.16 * _wobble(2.1, 1.0) * (_ease(-2, -9, inland) + 1.4 * _ease(5, 10, inland))
    island = _distance(ISLAND, 1.3) + 0.7 * _wobble(2.2, 2.0)
    bed = np.maximum(bed, tw.interp(island, (0, 2.4, 3.6, 5, 7.5, 12), (2.0, 1.4, 0.5, 0, -0.8, -3)))
    sandbank = _distance(SANDBANK, 2.0) + 0.5 * _wobble(1.8, 4.0)
    bed = np.maximum(bed, tw.interp(sandbank, (0, 1.2, 3.5, 8), (0.1, 0.0, -0.7, -3)))
    # Hills hold the lake, and a river winds from it to the sea.
    hills = tw.interp(_distance(LAKE, 1.15), (7.0, 13.0), (2.7, 0.0)) + 0.12 * _wobble(1.7, 3.0)
    bed = np.where(hills > 0.15, np.maximum(bed, hills), bed)
    course = DAM[1] - 1.5 * _ease(51, 42, _X) + 0.9 * tw.sin((_X - DAM[0]) * 0.55) * _ease(52, 48, _X)
    channel = tw.interp(_X, (36, 44, 51, 54), (-1.0, -0.3, 0.3, 0.4))
    half_width = tw.interp(_X, (38, 47, 53), (3.4, 1.3, 2.0))
    carved = _ease(1.9, 0.0, np.abs(_Y - course) - half_width * 0.7) * _ease(60, 57, _X) * _ease(33, 38, _X)
    lake = _ease(6.4, 3.2, _distance(LAKE) + 0.4 * _wobble(1.9, 5.0))
    bed += (np.minimum(bed, channel) - bed) * np.maximum(carved, lake)
    return np.asarray(np.round(bed * 2048) / 2048)  # to half a millimetre, as saves hold it


def dam_cells() -> NDArray[np.bool_]:
    return np.asarray((np.abs(_X - DAM[0]) < DAM_HALF_SIZE[0]) & (np.abs(_Y - DAM[1]) < DAM_HALF_SIZE[1] + 1))


def dam_crest() -> Heights:
    """With a spillway in the middle, which keeps the river running."""
    return np.where(np.abs(_Y - DAM[1]) < 1.0, LAKE_LEVEL - 0.5, LAKE_LEVEL + 0.8)


def starting_level() -> Heights:
    return np.where((DAM[0] < _X) & (_distance(LAKE) < 7.5), LAKE_LEVEL, 0.0)
