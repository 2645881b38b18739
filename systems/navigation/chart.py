"""Grids of how much room there is. They are caches: each follows from its obstacles and soundings alone."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.navigation.clearance import draw_parts
from tidewright.systems.navigation.obstacles import Obstacles
from tidewright.systems.navigation.soundings import CENTIMETRE, Soundings
from tidewright.systems.physics.kernels.records import Corner, Proxy

FINE_CELLS, MOST_CELLS, MOST_WATER_CELLS = 1 << 16, 1 << 22, 1 << 19
LEAST_RADIUS = 0.8
"""In cells. Anything smaller could slip through a thin wall."""
BLOCK = 8
"""Cells to which the edges are rounded, so that a body that moves seldom makes a new grid."""
MOST_PATCHES = 16
Sea = tuple[tuple[Vector2, Soundings], ...]
"""Each water's place, and its soundings. The last is on top."""


class Layout(NamedTuple):
    """Points at whole multiples of `cell`, a power of two, so that they lie along a corridor of tiles."""

    cell: float
    x: int
    y: int
    columns: int
    rows: int
    reach: int  # the most room that it records, in cells


def lay_out(bounds: tuple[float, ...], trip: tuple[Point, Point], radius: float, most: int) -> Layout:
    """Over the whole level; or, if that would be too coarse, over the part of it round the trip."""
    coarsest = max(2 * radius, 0.5)
    if (whole := _cover(bounds, radius, most)).cell <= coarsest:
        return whole
    block = math.isqrt(most) * coarsest / 16
    low, high = np.floor(np.min(trip, 0) / block) - 1, np.floor(np.max(trip, 0) / block) + 2
    near = np.clip(np.array((low, high)) * block, bounds[:2], bounds[2:])
    return _cover(tuple(near.ravel().tolist()), radius, most)


def _cover(bounds: tuple[float, ...], radius: float, most: int) -> Layout:
    """With a margin that is wide enough to go round by."""
    cell = math.ldexp(1.0, math.frexp(max(radius, 0.125))[1] - 2)
    limit = FINE_CELLS
    while True:
        reach = math.ceil(max(radius / cell, LEAST_RADIUS)) + 2
        x, y = (math.floor((low / cell - reach - 2) / BLOCK) * BLOCK for low in bounds[:2])
        right, top = (math.ceil((high / cell + reach + 2) / BLOCK) * BLOCK for high in bounds[2:])
        if (right - x) * (top - y) <= limit:
            return Layout(cell, x, y, right - x, top - y, reach)
        cell, limit = 2 * cell, most


def _draw(layout: Layout, proxies: Any, corners: Any, room: Any, window: Any = None) -> None:
    cell, x, y, columns, rows, reach = layout
    window = np.array((0, 0, columns, rows)) if window is None else window
    draw_parts(proxies, corners, 1 / cell, float(reach), x, y, columns, window, room.reshape(-1))


class Chart:
    """The room among the obstacles."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.room: Any = np.empty((layout.rows, layout.columns), np.float32)
        self.obstacles: Obstacles | None = None

    def show(self, obstacles: Obstacles) -> None:
        """It draws again only round what has changed."""
        if obstacles is self.obstacles:
            return
        cell, x, y, columns, rows, reach = self.layout
        windows = np.array([(0, 0, columns, rows)])
        if self.obstacles and len(boxes := obstacles.changes_since(self.obstacles)) <= MOST_PATCHES:
            edges = boxes / cell - (x, y, x, y) + np.array((-1, -1, 1, 1)) * (reach + 2)
            windows = np.clip(edges, 0, (columns, rows) * 2).astype(np.int64)
        for window in windows:
            self.room[window[1] : window[3], window[0] : window[2]] = reach
            _draw(self.layout, obstacles.proxies, obstacles.corners, self.room, window)
        self.obstacles = obstacles


class SeaChart:
    """The room in water that is deep enough, and the current there."""

    def __init__(self, chart: Chart, sea: Sea, draft: float) -> None:
        self.obstacles, self.sea, layout = chart.obstacles, sea, chart.layout
        values = _look_up(sea, *(axis * layout.cell for axis in _axes(layout)))
        least = max(round(draft / CENTIMETRE), 1)
        self.room: Any = chart.room * (values[..., 0] >= least)
        for origin, soundings in sea:
            _draw(layout, *_shore(sea, origin, soundings, least), self.room)
        self.flow: Any = values[..., 1:].reshape(-1, 2).astype(np.float32) * np.float32(CENTIMETRE)
        open_flow = self.flow[self.room.reshape(-1) >= LEAST_RADIUS]
        x, y = open_flow.T
        self.fastest = math.sqrt((x * x + y * y).max(initial=0.0))


def _axes(layout: Layout) -> tuple[Any, Any]:
    return layout.x + np.arange(layout.columns), layout.y + np.arange(layout.rows)


def _look_up(sea: Sea, xs: Any, ys: Any) -> Any:
    """The nearest sounding to each point of a grid; zeros where there is no water."""
    found = np.zeros((len(ys), len(xs), 3), np.int16)
    for origin, soundings in sea:
        columns = np.floor((xs - origin.x) / soundings.spacing.x).astype(np.int64)
        rows = np.floor((ys - origin.y) / soundings.spacing.y).astype(np.int64)
        across = slice(*np.searchsorted(columns, (0, soundings.values.shape[1])))
        up = slice(*np.searchsorted(rows, (0, soundings.values.shape[0])))
        found[up, across] = soundings.values.take(rows[up], 0).take(columns[across], 1)
    return found


def _shore(sea: Sea, origin: Vector2, soundings: Soundings, least: int) -> tuple[Any, Any]:
    """A disc at each shallow sounding that is next to a deep one. Another water may lie past the edge."""
    (rows, columns, _), spacing = soundings.values.shape, soundings.spacing
    xs = origin.x + (np.arange(-1, columns + 1) + 0.5) * spacing.x
    ys = origin.y + (np.arange(-1, rows + 1) + 0.5) * spacing.y
    deep = _look_up(sea, xs, ys)[..., 0] >= least
    near = np.pad(deep, 1)
    row, column = (~deep & (near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:])).nonzero()
    proxies, corners, radius = Proxy.zeros(len(row)), Corner.zeros(len(row)), max(spacing) / 2
    corners["x"], corners["y"] = x, y = xs[column], ys[row]
    proxies["left"], proxies["right"] = x - radius, x + radius
    proxies["bottom"], proxies["top"] = y - radius, y + radius
    proxies["first"], proxies["count"], proxies["radius"] = np.arange(len(row)), 1, radius
    return proxies, corners
