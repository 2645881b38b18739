"""Lays hulls' loads on the cells beneath them: the twins of claim.glsl, feel.glsl, lay.glsl and answer.glsl.

Where a shader's cell gathers from its loads, a load here scatters to its cells. The sums have the same order.
"""

from __future__ import annotations

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, jitable, kernel
from tidewright.systems.water.solver import blots as blotting
from tidewright.systems.water.solver.bins import (
    BIN_CELLS,
    BOTTOM,
    LEFT,
    NAME,
    RIGHT,
    TOP,
    Layout,
    cell_of_bin,
)
from tidewright.systems.water.solver.blots import LEAST_REACH, Blot
from tidewright.systems.water.solver.grid import BED, DEPTH, U
from tidewright.systems.water.solver.scalars import ONE, TWO, ZERO, Float, bounded, flush
from tidewright.systems.water.solver.twins import (
    CLOSED,
    MAX_HEIGHT,
    SOLID,
    Lake,
    cell_at,
    is_liquid,
    is_wet,
    per,
)

FEEDBACK = Float(blotting.FEEDBACK)
STIFFEST = Float(0.25)
"""The most that one tick's feedback may change the rise that caused it, as a share."""
PER_MOST_LIDS, DEEPEST_HEAP = Float(1 / 1.2), Float(0.75)
"""Hulls, even aground or one within another, displace at most 1.2 waterplanes and 0.75 depths."""
PER_HEAP_MARGIN = Float(1 / 0.2)
"""Within a fifth of the deepest heap, the damper comes to act on the water alone."""
HEAP_LAG = Float(1 / (1 - 0.75))  # ticks
SMALLEST = Float(1e-9)  # m
FRINGE = Float(1 / 256)
SPOT = Float(1 / (LEAST_REACH * LEAST_REACH))  # both terms of a spot of foam's ellipse
OPEN = -1


class Cell(Record):
    """A texel of the claims and of the tilts, and the sums of lay.glsl."""

    lid: Float  # or its debt
    heap: Float
    rise: Float
    way: np.int32
    slope_x: Float
    slope_y: Float
    load_slope_x: Float
    load_slope_y: Float
    laid: Float
    carried: Float
    foam: Float


@inlined
def _inside(xx: Float, xy: Float, yy: Float, x: Float, y: Float) -> Float:
    found = ONE - x * (xx * x + xy * y) - yy * y * y
    return found if found > FRINGE else ZERO


@inlined
def _weight(blot: Blot, x: Float, y: Float) -> Float:
    near = _inside(blot.xx, blot.xy, blot.yy, x, y)
    return near * near * near


@inlined
def _room(lake: Lake, blot: Blot, cells: Array[Cell], cell: int) -> Float:
    share = bounded((blot.level - lake.flow[BED, cell]) * blot.per_draft, ZERO, ONE)
    return share if cells[cell].way == OPEN else ZERO


@inlined
def _beside(x: int, y: int, side: int) -> tuple[int, int]:
    way = 1 if side & 1 else -1
    return (x + way, y) if side < 2 else (x, y + way)


@inlined
def _claim(
    lake: Lake, displaced: Array[Float], cells: Array[Cell], x: int, y: int, half_per_cell: Float
) -> None:
    flow, here = lake.flow, cell_at(lake, x, y)
    cell, held, lowest, downhill = cells[here], displaced[here], flow[BED, here], 0
    rise = slope_x = slope_y = load_slope_x = load_slope_y = ZERO
    for side in range(4 if lake.rows > 1 else 2):
        column, row = _beside(x, y, side)
        there, way = cell_at(lake, column, row), half_per_cell if side & 1 else -half_per_cell
        speed = flow[U + side // 2, here if side & 1 else there]
        rise -= speed * (flow[DEPTH, here] + flow[DEPTH, there]) * way
        if is_wet(lake, column, row):
            slope = ((flow[DEPTH, there] - flow[DEPTH, here]) + (flow[BED, there] - flow[BED, here])) * way
            if side < 2:
                slope_x, load_slope_x = slope_x + slope, load_slope_x + (displaced[there] - held) * way
            else:
                slope_y, load_slope_y = slope_y + slope, load_slope_y + (displaced[there] - held) * way
        if flow[BED, there] < lowest and is_liquid(lake, column, row):
            lowest, downhill = flow[BED, there], side + 1
    if is_wet(lake, x, y):
        cell.lid, cell.heap, cell.rise, cell.way = (
            flush(cell.lid),
            flush(cell.heap),
            flush(rise),
            np.int32(OPEN),
        )
    else:
        owes = is_liquid(lake, x, y) and held != 0
        cell.lid, cell.heap, cell.rise, cell.way = (
            held if owes else ZERO,
            ZERO,
            ZERO,
            np.int32(downhill * owes),
        )
    cell.slope_x, cell.slope_y = flush(slope_x), flush(slope_y)
    cell.load_slope_x, cell.load_slope_y = flush(load_slope_x), flush(load_slope_y)


@inlined
def _pressed(blot: Blot, least: Float, higher: Float, depth: Float, sinking: Float) -> Float:
    longest = STIFFEST * per(max(blot.stiffness * min(depth, blot.deepest), SMALLEST))
    lead = min(least + blot.lead, max(longest, least))
    share = FEEDBACK * min(longest * per(least), ONE)
    change, limit = blot.waterplane * (higher + lead * sinking), blot.volume + blot.resting
    return max(blot.resting + share * (blot.volume - blot.resting + bounded(change, -limit, limit)), ZERO)


@jitable
def _feel(lake: Lake, blot: Blot, cells: Array[Cell], tick: Array[Float]) -> tuple[Float, Float, Float]:
    """Adds to what is laid, and returns its part of its hull's answer."""
    slip_x, slip_y = blot.vx - blot.flow_x, blot.vy - blot.flow_y
    total = upstream = higher = passed = lid = heap = rising = pull_x = pull_y = pulled_x = pulled_y = ZERO
    for row in range(int(blot.bottom), int(blot.top)):
        for column in range(int(blot.left), int(blot.right)):
            at, x, y = cell_at(lake, column, row), Float(column) - blot.x, Float(row) - blot.y
            cell, share, near = (
                cells[at],
                _room(lake, blot, cells, at),
                _inside(blot.xx, blot.xy, blot.yy, x, y),
            )
            square, part = share * near * near, share * (near * near * near)
            total += part
            upstream += share * _weight(blot, Float(column) - blot.upstream_x, Float(row) - blot.upstream_y)
            higher += part * (lake.flow[DEPTH, at] + (lake.flow[BED, at] - blot.level))
            passing = blot.vx * cell.slope_x - slip_x * cell.load_slope_x
            passed += part * (passing + (blot.vy * cell.slope_y - slip_y * cell.load_slope_y))
            lid, heap, rising = lid + part * cell.lid, heap + part * cell.heap, rising + part * cell.rise
            lean_x = square * (TWO * blot.xx * x + blot.xy * y)
            lean_y = square * (TWO * blot.yy * y + blot.xy * x)
            pull_x, pulled_x = pull_x + lean_x, pulled_x + lean_x * cell.rise
            pull_y, pulled_y = pull_y + lean_y, pulled_y + lean_y * cell.rise
    if not min(total, upstream) > SMALLEST:
        return ZERO, ZERO, ZERO
    per_total = per(total)
    rise, mean = (rising + passed) * per_total, higher * per_total
    depth, scale = blot.depth + mean, Float(3) * tick[2] * per(max(total, blot.area))
    slope_x = (pull_x * (rising * per_total) - pulled_x) * scale
    slope_y = (pull_y * (rising * per_total) - pulled_y) * scale

    deepest = DEEPEST_HEAP * (depth + rise * tick[0] * HEAP_LAG)
    heaping = heap * per(max(deepest, SMALLEST)) * per_total
    sinking = rise - blot.climb * bounded((ONE - heaping) * PER_HEAP_MARGIN, ZERO, ONE)
    crowding = max(max(lid * PER_MOST_LIDS * per_total, heaping), ONE)
    fade = min(Float(4) * min(total, upstream) * per(blot.area), ONE)
    volume = _pressed(blot, tick[1], mean, depth, sinking) * per(crowding) * fade
    laid = flush(min(volume * per(upstream), MAX_HEIGHT) * blot.adds)
    carried = flush(min(volume * per_total, MAX_HEIGHT))
    for row in range(int(blot.bottom), int(blot.top)):
        for column in range(int(blot.left), int(blot.right)):
            at, x, y = cell_at(lake, column, row), Float(column), Float(row)
            share = _room(lake, blot, cells, at)
            cells[at].laid += share * _weight(blot, x - blot.upstream_x, y - blot.upstream_y) * laid
            cells[at].carried += share * _weight(blot, x - blot.x, y - blot.y) * carried
    return flush(rise * blot.share), flush(slope_x * blot.share), flush(slope_y * blot.share)


@inlined
def _lay(lake: Lake, displaced: Array[Float], cells: Array[Cell], x: int, y: int) -> None:
    here = cell_at(lake, x, y)
    cell, before = cells[here], lake.flow[DEPTH, here]
    if not is_liquid(lake, x, y):
        if lake.cover[SOLID, here] > lake.cover[CLOSED, here]:
            displaced[here] = ZERO
        return
    held, carried = ZERO if cell.way > 0 else displaced[here], flush(cell.carried)
    for side in range(4 if lake.rows > 1 else 2):
        column, row = _beside(x, y, side)
        beside = cells[cell_at(lake, column, row)]
        held += beside.lid if beside.way == (side ^ 1) + 1 else ZERO
    change = flush(cell.laid) - held
    wanted = before + change
    depth = before if change == 0 else min(wanted, MAX_HEIGHT) if wanted > SMALLEST else ZERO
    owed = (depth - before) - change if carried != 0 or wanted < -SMALLEST else ZERO
    lake.flow[DEPTH, here], displaced[here] = depth, flush(bounded(carried + owed, -ONE, MAX_HEIGHT))
    if len(lake.froth) and cell.way == OPEN:
        lake.froth[0, here] = min(lake.froth[0, here] + flush(cell.foam), ONE)


@kernel
def claim_cells(
    lake: Lake,
    displaced: Array[Float],
    cells: Array[Cell],
    layout: Layout,
    bins: Matrix[Float],
    blots: Array[Blot],
    spots: Matrix[Float],
    boxes: Matrix[np.int32],
    half_per_cell: Float,
) -> None:
    """It spreads the foam too."""
    for number in range(len(bins) * BIN_CELLS):
        x, y = cell_of_bin(layout, bins[number // BIN_CELLS, NAME], number % BIN_CELLS)
        if x < lake.columns and y < lake.rows:
            cell = cells[cell_at(lake, x, y)]
            cell.lid = cell.heap = cell.laid = cell.carried = cell.foam = ZERO
    for item in range(len(blots) + len(spots)):
        for y in range(boxes[item, BOTTOM], boxes[item, TOP]):
            for x in range(boxes[item, LEFT], boxes[item, RIGHT]):
                cell, spot = cells[cell_at(lake, x, y)], item - len(blots)
                if spot < 0:
                    blot = blots[item]
                    weight = _weight(blot, Float(x) - blot.x, Float(y) - blot.y)
                    cell.lid, cell.heap = cell.lid + weight * blot.lid, cell.heap + weight * blot.heap
                else:
                    near = _inside(SPOT, ZERO, SPOT, Float(x) - spots[spot, 0], Float(y) - spots[spot, 1])
                    cell.foam += near * near * near * spots[spot, 2]
    for number in range(len(bins) * BIN_CELLS):
        x, y = cell_of_bin(layout, bins[number // BIN_CELLS, NAME], number % BIN_CELLS)
        if x < lake.columns and y < lake.rows:
            _claim(lake, displaced, cells, x, y, half_per_cell)


@kernel
def lay_loads(
    lake: Lake,
    displaced: Array[Float],
    cells: Array[Cell],
    layout: Layout,
    bins: Matrix[Float],
    blots: Array[Blot],
    hulls: Matrix[Float],
    tick: Array[Float],
    answers: Matrix[Float],
) -> None:
    """`answers` start as zeros."""
    hull = 0
    for item in range(len(blots)):
        rise, slope_x, slope_y = _feel(lake, blots[item], cells, tick)
        if hull < len(hulls) and item >= hulls[hull, 0]:
            answers[hull, 0] += rise
            answers[hull, 1] += slope_x
            answers[hull, 2] += slope_y
            if item + 1 == hulls[hull, 1]:
                for part in range(3):
                    answers[hull, part] = flush(answers[hull, part])
                hull += 1
    for at in range(len(bins)):
        flags = 0
        for number in range(BIN_CELLS):
            x, y = cell_of_bin(layout, bins[at, NAME], number)
            if x < lake.columns and y < lake.rows:
                _lay(lake, displaced, cells, x, y)
                here = cell_at(lake, x, y)
                flags |= int(displaced[here] != 0 or cells[here].way > 0) << number
        answers[len(hulls) + at // 4, at % 4] = Float(flags)
