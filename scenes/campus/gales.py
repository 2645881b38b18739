"""Where a gale floods the shore: the map's lake is simulated under each wind."""

from __future__ import annotations

import functools
import math

import numpy as np

import tidewright as tw
from tidewright.scenes.campus.chart import Chart
from tidewright.scenes.campus.geometry import inside, ring, spaced

WINDS = {"west": (1, 0), "south": (0, 1), "east": (-1, 0), "north": (0, -1)}
"""Where each blows from, and its way, with y up."""
CELLS, DEPTH = 1000, 2.0
"""About how many cells of one metre cover the lake's bounds."""
WIND_SPEED, STEPS, TIME_STEP = 4.0, 40, 1 / 16
LAKESIDE = 14
"""How many pixels from the water a sector may be, and still be on the lake."""
FLOODED_SHARE = 1 / 3


@functools.lru_cache(maxsize=8)
def shores(chart: Chart) -> dict[int, np.ndarray]:
    """The sectors on the lake, and each one's points of the waterline."""
    line, ways = spaced(ring(chart.lake), 8, 600), LAKESIDE * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    nearby = (line + ways[:, None]).reshape(-1, 2)
    near = (inside(nearby, sector.outline).reshape(len(ways), -1).any(axis=0) for sector in chart.sectors)
    return {sector: line[own] for sector, own in enumerate(near) if own.any()}


@functools.lru_cache(maxsize=32)
def flooded(chart: Chart, wind: str) -> tuple[int, ...]:
    """The third of the lakeside where the wind heaps the water highest. Landmarks stand on high ground."""
    low, extent = chart.lake.min(axis=0), np.ptp(chart.lake, axis=0)
    cell = math.sqrt(extent[0] * extent[1] / CELLS)
    columns, rows = (np.ceil(extent / cell).astype(int) + 2).tolist()
    centres = low + cell * (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) - 0.5)
    wet = inside(centres, chart.lake).reshape(rows, columns)
    banks = {sector: line for sector, line in shores(chart).items() if sector not in chart.landmarks}
    if not (banks and wet.any()):
        return ()
    east, north = WINDS[wind]
    blowing = WIND_SPEED * east, -WIND_SPEED * north  # a map's rows run southwards
    water = tw.Water(
        np.zeros(wet.shape), DEPTH * wet, 1.0, TIME_STEP, backend="numpy", solid=~wet, wind=blowing
    )
    water.step(STEPS)
    millimetres = np.rint(1000 * (water.depth[wet] - DEPTH)).astype(int)

    def surge(sector: int) -> float:
        x, y = (banks[sector][:, None] - centres[wet]).T
        return int(millimetres[(x * x + y * y).argmin(axis=0)].sum()) / len(banks[sector])

    highest = sorted(banks, key=surge, reverse=True)
    return tuple(sorted(highest[: math.ceil(FLOODED_SHARE * len(banks))]))
