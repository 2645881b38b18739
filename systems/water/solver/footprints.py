"""Kernels for bodies seen from above: which cells they close, and where the water of those can go.

`barriers` has three rows: the share of each cell that is COVERED, and the way from the body to the cell's
centre. A cell is closed as soon as any of it is covered, and keeps water in the rest.
"""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, jitable, kernel
from tidewright.systems.physics.kernels.records import Box, Corner, Proxy
from tidewright.systems.water.solver.grid import GHOSTS

COVERED, AWAY_X, AWAY_Y = range(3)
SLACK = 1e-4  # cells
UNSEEN, LOST = 0, -1  # in `marks`, which is all UNSEEN between calls. No real cell is number 0.


@jitable
def _distance(proxy: Proxy, corners: Array[Corner], x: float, y: float) -> tuple[float, float, float]:
    """From a part's outline, negative within it, and the way out."""
    deepest, out_x, out_y = -math.inf, 0.0, 1.0
    nearest, off_x, off_y = math.inf, 0.0, 0.0
    for index in range(proxy.count):
        a = corners[proxy.first + index]
        b = corners[proxy.first + (index + 1 if index + 1 < proxy.count else 0)]
        dx, dy, along_x, along_y = x - a.x, y - a.y, b.x - a.x, b.y - a.y
        if dx * a.nx + dy * a.ny > deepest:
            deepest, out_x, out_y = dx * a.nx + dy * a.ny, a.nx, a.ny
        share = (dx * along_x + dy * along_y) / max(along_x * along_x + along_y * along_y, 1e-30)
        share = min(max(share, 0.0), 1.0)
        dx, dy = dx - share * along_x, dy - share * along_y
        if dx * dx + dy * dy < nearest:
            nearest, off_x, off_y = dx * dx + dy * dy, dx, dy
    nearest = math.sqrt(nearest)
    if nearest < 1e-9 or (proxy.count > 2 and deepest <= 0):
        return min(deepest, 0.0) - proxy.radius, out_x, out_y
    return nearest - proxy.radius, off_x / nearest, off_y / nearest


@inlined
def _span(low: float, high: float, side: float, count: int) -> tuple[int, int]:
    """The cells that something between two places could close."""
    return int(min(max(low / side - 0.01, 0.0), count)), int(min(max(high / side + 1.01, 0.0), count))


@inlined
def _cover(barriers: Matrix[np.float32], cell: int, share: float, away_x: float, away_y: float) -> None:
    had = float(barriers[COVERED, cell])
    facing = away_x * barriers[AWAY_X, cell] + away_y * barriers[AWAY_Y, cell] < -0.5
    total = had + share if facing else max(had, share)  # so that a seam between flush shapes is full
    if total > 0.999:
        total, away_x, away_y = 1.0, 0.0, 0.0
    if share > had or total == 1.0:
        barriers[AWAY_X, cell], barriers[AWAY_Y, cell] = np.float32(away_x + 0.0), np.float32(away_y + 0.0)
    barriers[COVERED, cell] = np.float32(total)


@kernel
def rasterise(
    proxies: Array[Proxy],
    corners: Array[Corner],
    boxes: Array[Box],
    side: float,
    columns: int,
    rows: int,
    old: Matrix[np.float32],
    new: Matrix[np.float32],
    marks: Array[int],
    changed: Array[int],
) -> int:
    """Work out `new` within the boxes, and list the cells in which it differs from `old`.

    A cell closes when its centre is within half a cell of a part, so no line can pass between two open ones.
    """
    count, width = 0, columns + 2 * GHOSTS
    for number in range(len(boxes)):
        left, right = _span(boxes[number].left, boxes[number].right, side, columns)
        bottom, top = _span(boxes[number].bottom, boxes[number].top, side, rows)
        for row in range(bottom, top):
            for cell in range(
                (row + GHOSTS) * width + GHOSTS + left, (row + GHOSTS) * width + GHOSTS + right
            ):
                new[COVERED, cell] = new[AWAY_X, cell] = new[AWAY_Y, cell] = np.float32(0)
        for index in range(len(proxies)):
            proxy = proxies[index]
            inward = min(proxy.right, proxy.top, columns * side - proxy.left, rows * side - proxy.bottom)
            if inward < SLACK * side:
                continue
            first, end = _span(proxy.left, proxy.right, side, columns)
            low, high = _span(proxy.bottom, proxy.top, side, rows)
            core = min(proxy.inner / side, 0.5)
            # On a face between cells, a box's side closes only the inner one, but a bare line must close one.
            reach = 0.5 - SLACK if core > 0.01 else 0.5 + SLACK
            for row in range(max(low, bottom), min(high, top)):
                for column in range(max(first, left), min(end, right)):
                    gap, away_x, away_y = _distance(proxy, corners, (column + 0.5) * side, (row + 0.5) * side)
                    share = (reach - gap / side) / (reach + core)
                    if share > 1e-9:
                        _cover(new, (row + GHOSTS) * width + GHOSTS + column, share, away_x, away_y)
        for row in range(bottom, top):
            for cell in range(
                (row + GHOSTS) * width + GHOSTS + left, (row + GHOSTS) * width + GHOSTS + right
            ):
                turned = new[AWAY_X, cell] != old[AWAY_X, cell] or new[AWAY_Y, cell] != old[AWAY_Y, cell]
                if (turned or new[COVERED, cell] != old[COVERED, cell]) and marks[cell] == UNSEEN:
                    marks[cell], changed[count], count = LOST, cell, count + 1
    for index in range(count):
        marks[changed[index]] = UNSEEN
    return count


@inlined
def _step(way: int) -> tuple[int, int]:
    return int(way == 0) - int(way == 1), int(way == 2) - int(way == 3)


@jitable
def _joined(barriers: Matrix[np.float32], a: int, b: int, x: int, y: int) -> bool:
    """Whether no body lies between a cell and the one that is (x, y) from it."""
    if max(barriers[COVERED, a], barriers[COVERED, b]) == 1:
        return False
    ax, ay, bx, by = barriers[AWAY_X, a], barriers[AWAY_Y, a], barriers[AWAY_X, b], barriers[AWAY_Y, b]
    if barriers[COVERED, a] > 0 and barriers[COVERED, b] > 0:
        return bool(ax * bx + ay * by > -0.5)
    return bool((ax - bx) * x + (ay - by) * y > -0.45)


@kernel
def find_outlets(
    barriers: Matrix[np.float32],
    other: Matrix[np.float32],
    clear: Array[bool],
    width: int,
    cells: Array[int],
    marks: Array[int],
    queue: Array[int],
    outlets: Array[int],
) -> None:
    """For each cell, the nearest on its own side of `barriers` that is open in `other` too, or LOST."""
    seen, done = len(cells), 0
    for index in range(seen):
        queue[index], marks[cells[index]] = cells[index], LOST
    found = last = len(queue) // 2  # the second half lists those whose outlet is known
    while done < seen:
        cell, best, done = queue[done], -math.inf, done + 1
        for way in range(4):
            x, y = _step(way)
            beside = cell + x + y * width
            if clear[beside] and barriers[COVERED, beside] + other[COVERED, beside] == 0:
                away = (barriers[AWAY_X, cell] + other[AWAY_X, cell]) * x
                away += (barriers[AWAY_Y, cell] + other[AWAY_Y, cell]) * y
                if away > best and _joined(barriers, cell, beside, x, y):
                    marks[cell], best = beside, float(away)
        if marks[cell] != LOST:
            queue[last], last = cell, last + 1
            continue
        for way in range(4):
            x, y = _step(way)
            beside = cell + x + y * width
            if clear[beside] and marks[beside] == UNSEEN and _joined(barriers, cell, beside, x, y):
                queue[seen], marks[beside], seen = beside, LOST, seen + 1
    while found < last:
        cell, found = queue[found], found + 1
        for way in range(4):
            x, y = _step(way)
            beside = cell + x + y * width
            if marks[beside] == LOST and _joined(barriers, cell, beside, x, y):
                queue[last], marks[beside], last = beside, marks[cell], last + 1
    for index in range(len(cells)):
        outlets[index] = marks[cells[index]]
    for index in range(seen):
        marks[queue[index]] = UNSEEN


@kernel
def fan_out(
    old: Matrix[np.float32],
    new: Matrix[np.float32],
    clear: Array[bool],
    width: int,
    outlets: Array[int],
    radii: Array[int],
    marks: Array[int],
    found: Matrix[int],
) -> int:
    """Columns of (cell, which outlet, steps to spare), for the open cells within so many steps of each."""
    count = 0
    for index in range(len(outlets)):
        first = done = count
        found[0, count], found[1, count], found[2, count] = outlets[index], index, radii[index]
        marks[outlets[index]], count = LOST, count + 1
        while done < count and found[2, done] > 0:
            for way in range(4):
                x, y = _step(way)
                cell = found[0, done] + x + y * width
                if clear[cell] and marks[cell] == UNSEEN and old[COVERED, cell] + new[COVERED, cell] == 0:
                    found[0, count], found[1, count], found[2, count] = cell, index, found[2, done] - 1
                    marks[cell], count = LOST, count + 1
            done += 1
        for at in range(first, count):
            marks[found[0, at]] = UNSEEN
    return count


@kernel
def step_aside(
    closed: Array[bool], side: float, columns: int, rows: int, xs: Array[float], ys: Array[float]
) -> None:
    """Move points so that what is read at them comes from open cells alone."""
    width, ring = columns + 2 * GHOSTS, 1 if rows > 1 else 0
    origin = ring * GHOSTS * width + GHOSTS
    for index in range(len(xs)):
        x, y = xs[index] / side, ys[index] / side if ring else 0.5
        if not (0 <= x <= columns and 0 <= y <= rows):
            continue
        column, row = min(int(x), columns - 1), min(int(y), rows - 1)
        cell = origin + row * width + column
        across, up = 1 if x > column + 0.5 else -1, ring * (width if y > row + 0.5 else -width)
        if closed[cell]:
            nearest = math.inf
            for j in range(max(row - ring, 0), min(row + ring + 1, rows)):
                for i in range(max(column - 1, 0), min(column + 2, columns)):
                    far = (i + 0.5 - x) * (i + 0.5 - x) + (j + 0.5 - y) * (j + 0.5 - y)
                    if far < nearest and not closed[origin + j * width + i]:
                        nearest, xs[index], ys[index] = far, (i + 0.5) * side, (j + 0.5) * side
            continue
        if closed[cell + up]:
            ys[index] = (row + 0.5) * side
        if closed[cell + across] or (closed[cell + across + up] and not closed[cell + up]):
            xs[index] = (column + 0.5) * side
