"""How much room there is at each point of a grid, and which straight lines have enough. Units are cells."""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, jitable, kernel
from tidewright.systems.navigation.search import Field, pace
from tidewright.systems.physics.kernels.records import Corner, Proxy

SLACK = 0.02
"""The share of its radius by which a line may come too near."""
RECOVERY = 0.3
"""A line whose end is too near to something must draw away from it at this slope."""


@kernel
def draw_parts(
    proxies: Array[Proxy],
    corners: Array[Corner],
    per_metre: float,
    reach: float,
    first_x: int,
    first_y: int,
    columns: int,
    window: Array[int],
    room: Array[np.float32],
) -> None:
    """Lowers `room` to the distance from each part within `reach`, in a window's left, bottom, right, top."""
    for index in range(len(proxies)):
        part = proxies[index]
        left = int(max(part.left * per_metre - reach - first_x, float(window[0])))
        right = int(min(part.right * per_metre + reach - first_x + 1, float(window[2])))
        bottom = int(max(part.bottom * per_metre - reach - first_y, float(window[1])))
        top = int(min(part.top * per_metre + reach - first_y + 1, float(window[3])))
        for row in range(bottom, top):
            for column in range(left, right):
                x, y = (first_x + column) / per_metre, (first_y + row) / per_metre
                inside, least, a = part.count > 2, math.inf, corners[part.first + part.count - 1]
                for number in range(part.first, part.first + part.count):
                    b = corners[number]
                    edge_x, edge_y, off_x, off_y = b.x - a.x, b.y - a.y, x - a.x, y - a.y
                    share = (off_x * edge_x + off_y * edge_y) / max(edge_x * edge_x + edge_y * edge_y, 1e-30)
                    share = min(max(share, 0.0), 1.0)
                    inside = inside and off_x * a.nx + off_y * a.ny <= 0
                    off_x, off_y, a = off_x - share * edge_x, off_y - share * edge_y, b
                    least = min(least, off_x * off_x + off_y * off_y)
                gap = 0.0 if inside else max(math.sqrt(least) - part.radius, 0.0) * per_metre
                room[row * columns + column] = min(room[row * columns + column], np.float32(gap))


@jitable
def room_at(field: Field, x: float, y: float) -> float:
    """Off the grid, it is as at the edge."""
    x, y = min(max(x, 0.0), field.columns - 1.001), min(max(y, 0.0), field.rows - 1.001)
    cell, right, up, room = int(y) * field.columns + int(x), x - int(x), y - int(y), field.room
    low = float(room[cell]) * (1 - right) + float(room[cell + 1]) * right
    high = float(room[cell + field.columns]) * (1 - right) + float(room[cell + field.columns + 1]) * right
    return low * (1 - up) + high * up


@jitable
def _leg(field: Field, points: Matrix[float], start: int, end: int, strict: bool) -> float:
    """The cost of going straight from one point to another. If `strict`, it is infinite without room."""
    x, y = points[start, 0], points[start, 1]
    way_x, way_y = points[end, 0] - x, points[end, 1] - y
    length = math.sqrt(way_x * way_x + way_y * way_y)
    if length == 0:
        return 0.0
    at_start, at_end = room_at(field, x, y), room_at(field, x + way_x, y + way_y)
    way_x, way_y, gone, cost = way_x / length, way_y / length, 0.0, 0.0
    while gone < length:
        here_x, here_y = x + way_x * gone, y + way_y * gone
        outside = max(-here_x, -here_y, here_x - field.columns, here_y - field.rows)
        step = min(max(outside, 0.5), length - gone)
        needed = min(field.least, at_start + RECOVERY * gone, at_end + RECOVERY * (length - gone))
        if strict and room_at(field, here_x, here_y) < needed - SLACK * field.least:
            return math.inf
        share = 1.0
        if len(field.flow) and outside < -1:
            cell = int(here_y + 0.5) * field.columns + int(here_x + 0.5)
            share = pace(float(field.flow[cell, 0]), float(field.flow[cell, 1]), field.speed, way_x, way_y)
        cost, gone = cost + step * (share if strict else min(share, 100.0)), gone + max(step, 1e-3)
    return cost


@kernel
def cost_of(field: Field, points: Matrix[float]) -> float:
    """Of following a path, which is infinite if it is blocked."""
    cost = 0.0
    for index in range(len(points) - 1):
        cost += _leg(field, points, index, index + 1, True)
    return cost


@kernel
def pull_string(
    field: Field, points: Matrix[float], way: int, costs: Array[float], kept: Array[bool]
) -> None:
    """Keeps the points that no straight line can skip at no more cost, from the start or (-1) the end."""
    last = len(points) - 1
    costs[0] = 0.0
    for index in range(last):
        costs[index + 1] = costs[index] + _leg(field, points, index, index + 1, False)
    anchor, left = 0 if way > 0 else last, last
    kept[anchor] = True
    while left:
        good, bad = 1, left + 1
        while good + 1 < bad:  # doubling, and then halving
            trial = min(2 * good, left) if bad > left else (good + bad) >> 1
            start, end = min(anchor, anchor + way * trial), max(anchor, anchor + way * trial)
            if _leg(field, points, start, end, True) <= (costs[end] - costs[start]) * 1.002:
                good = trial
            else:
                bad = trial
        anchor, left = anchor + way * good, left - good
        kept[anchor] = True
