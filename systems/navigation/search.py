"""A* over a grid with eight neighbours, for agents and for `AStarGrid2D`."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import Array, Matrix, Record, jitable, kernel

EUCLIDEAN, MANHATTAN, OCTILE, CHEBYSHEV = range(4)
ROOT_2 = math.sqrt(2.0)
LEAST_HEADWAY = 0.05
"""The share of its speed that a boat must make good, or the current has stopped it."""
NO_WEIGHTS, NO_FLOW = np.zeros(0, np.float32), np.zeros((0, 2), np.float32)


class Field(NamedTuple):
    """Cells, row by row. One is open if its `room` is `least` or more, and a goal too if that is infinite."""

    columns: int
    rows: int
    room: Array[np.float32]
    least: float
    weights: Array[np.float32]  # each multiplies the cost of entering its cell; or none
    flow: Matrix[np.float32]  # the current; or none
    speed: float


class Query(Record):
    start: int
    goal: int
    aim_x: float  # if the goal is out of reach, the search ends at the cell that is nearest to this
    aim_y: float
    sides: int  # how many of the two cells beside a diagonal step must be open
    metric: int
    heuristic: int
    haste: float  # multiplies the heuristic
    limit: int


class Visit(Record):
    cost: float
    parent: np.int32
    stamp: np.int32  # the search's while the cell is in the heap, and one more once it has left


class Entry(Record):
    estimate: float
    cell: int


@jitable
def distance(metric: int, x: float, y: float) -> float:
    long, short = max(abs(x), abs(y)), min(abs(x), abs(y))
    if metric == EUCLIDEAN:
        return math.sqrt(x * x + y * y)
    return long + short * (1.0 if metric == MANHATTAN else ROOT_2 - 1.0 if metric == OCTILE else 0.0)


@jitable
def pace(flow_x: float, flow_y: float, speed: float, x: float, y: float) -> float:
    """The time to go along a unit vector, steering against the current, as a share of that in still water."""
    along, across = flow_x * x + flow_y * y, flow_x * y - flow_y * x
    spare = speed * speed - across * across
    headway = along + math.sqrt(spare) if spare > 0 else 0.0
    return speed / headway if headway > LEAST_HEADWAY * speed else math.inf


@jitable
def _push(heap: Array[Entry], at: int, estimate: float, cell: int) -> None:
    while at and heap[(at - 1) >> 1].estimate > estimate:
        above = (at - 1) >> 1
        heap[at].estimate, heap[at].cell, at = heap[above].estimate, heap[above].cell, above
    heap[at].estimate, heap[at].cell = estimate, cell


@jitable
def _pop(heap: Array[Entry], left: int) -> int:
    cell, at = heap[0].cell, 0
    while 2 * at + 1 < left:
        below = 2 * at + 1 + int(heap[2 * at + 2].estimate < heap[2 * at + 1].estimate)
        heap[at].estimate, heap[at].cell, at = heap[below].estimate, heap[below].cell, below
    _push(heap, at, heap[left].estimate, heap[left].cell)
    return cell


@kernel
def a_star(
    field: Field, query: Query, stamp: int, visits: Array[Visit], heap: Array[Entry], path: Array[int]
) -> int:
    """Fills `path` from its end to the start, and then -1. Returns how many cells it looked at."""
    columns, room, least = field.columns, field.room, field.least
    goal_x, goal_y = query.goal % columns, query.goal // columns
    first = visits[query.start]
    first.cost, first.parent, first.stamp = 0.0, np.int32(-1), np.int32(stamp)
    heap[0].estimate, heap[0].cell = 0.0, query.start
    count, work, best, nearest = 1, 0, query.start, math.inf
    while count and work < query.limit:
        count -= 1
        cell = _pop(heap, count)
        here = visits[cell]
        if here.stamp != stamp:
            continue
        here.stamp, work, x, y = np.int32(stamp + 1), work + 1, cell % columns, cell // columns
        away = distance(query.metric, x - query.aim_x, y - query.aim_y)
        if cell == query.goal or room[cell] == math.inf:
            best = cell
            break
        if away < nearest or (away == nearest and here.cost < visits[best].cost):
            best, nearest = cell, away
        for up in range(max(-1, -y), min(2, field.rows - y)):
            for right in range(max(-1, -x), min(2, columns - x)):
                other = cell + up * columns + right
                there = visits[other]
                if there.stamp == stamp + 1 or room[other] < least:
                    continue
                step = 1.0
                if right and up:
                    if int(room[cell + right] >= least) + int(room[other - right] >= least) < query.sides:
                        continue
                    step = distance(query.metric, 1.0, 1.0)
                if len(field.flow):
                    flow_x, flow_y = float(field.flow[other, 0]), float(field.flow[other, 1])
                    step *= pace(flow_x, flow_y, field.speed, right / step, up / step)
                cost = here.cost + step * (float(field.weights[other]) if len(field.weights) else 1.0)
                if cost < (there.cost if there.stamp == stamp else math.inf):
                    there.cost, there.parent, there.stamp = cost, np.int32(cell), np.int32(stamp)
                    rest = distance(query.heuristic, float(goal_x - x - right), float(goal_y - y - up))
                    _push(heap, count, cost + query.haste * rest, other)
                    count += 1
    count = 0
    while best >= 0:
        path[count], best, count = best, int(visits[best].parent), count + 1
    path[count] = -1
    return work


class _Scratch:
    """Shared by all searches. Its stamps save clearing it, so a search costs only what it looks at."""

    def __init__(self, cells: int) -> None:
        self.cells, self.stamp = cells, 0
        self.visits, self.heap = Visit.zeros(cells), Entry.empty(8 * cells + 1)


_scratch = _Scratch(0)


def search(field: Field, **query: Any) -> tuple[NDArray[np.int64], int]:
    """The column and row of each cell on the way, and how many cells were looked at. It takes a `Query`."""
    global _scratch
    cells = field.columns * field.rows
    if _scratch.cells < cells or _scratch.stamp > 1 << 30:
        _scratch = _Scratch(cells)
    _scratch.stamp += 2
    query["haste"] *= 1 + 1e-9  # of equal ways, follow one to its end instead of trying them all
    path: Any = np.empty(min(cells, query["limit"]) + 2, np.int64)
    work = a_star(field, Query.one(**query), _scratch.stamp, _scratch.visits, _scratch.heap, path)
    path = path[: (path[: work + 2] < 0).argmax()][::-1]
    return np.stack((path % field.columns, path // field.columns), axis=1), work
