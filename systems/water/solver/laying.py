"""Lays hulls' loads on the cells beneath them: the twins of claim, feel, lay, answer and held.glsl.

Where a shader's cell gathers from its loads, a load here scatters to its cells. The sums have the same order.
"""

from __future__ import annotations

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, kernel
from tidewright.systems.gpu.scalars import (
    ONE,
    TWO,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    lesser,
    per,
    unsigned,
)
from tidewright.systems.water.solver import blots as blotting
from tidewright.systems.water.solver.bins import (
    BOTTOM,
    LEFT,
    NAME,
    RIGHT,
    TOP,
    Layout,
    box_of_bin,
)
from tidewright.systems.water.solver.blots import LEAST_REACH, SMALLEST, Blot, Stamp
from tidewright.systems.water.solver.cpu_kernel import LANES, as_float
from tidewright.systems.water.solver.grid import BED, CLOSED, DEPTH, SOLID, U
from tidewright.systems.water.solver.twins import (
    MAX_HEIGHT,
    WET,
    Lake,
    cell_at,
    is_clear,
    is_liquid,
)

FEEDBACK = Float(blotting.FEEDBACK)
STIFFEST = Float(0.25)
"""The most that one tick's feedback may change the rise that caused it, as a share."""
PER_MOST_LIDS, DEEPEST_HEAP = Float(1 / 1.2), Float(0.75)
"""Hulls, even aground or one within another, displace at most 1.2 waterplanes and 0.75 depths."""
PER_HEAP_MARGIN = Float(1 / 0.2)
"""Within a fifth of the deepest heap, the damper comes to act on the water alone."""
HEAP_LAG = Float(1 / (1 - 0.75))  # ticks
FRINGE = Float(1 / 256)
SPOT = Float(1 / (LEAST_REACH * LEAST_REACH))  # both terms of a spot of foam's ellipse
OPEN = -1
LIDS, HEAPS, FOAM = range(3)  # the rows of what is summed for each cell before it is claimed
BATCH = 64
"""Blots are felt so many at a time, and then weighed in one vectorised loop."""
TOTAL, UPSTREAM, HIGHER, PASSED, LID, HEAP, RISING, PULL_X, PULL_Y, PULLED_X, PULLED_Y = range(
    0, 11 * BATCH, BATCH
)
LAID, CARRIED, RISE, SLOPE_X, SLOPE_Y, NOTES = range(11 * BATCH, 17 * BATCH, BATCH)
"""Where each row of a batch's notes begins: what is felt, and what follows from it. `NOTES` is the end."""


class Cell(Record):
    """A texel of the flow, the claims and the tilts, and the sums of lay.glsl."""

    depth: Float
    bed: Float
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


class Share(Record):
    """A cell's weights under one blot: where that is laid, and where it is felt."""

    upstream: Float
    here: Float


@inlined
def _inside(xx: Float, xy: Float, yy: Float, x: Float, y: Float) -> Float:
    found = ONE - x * (xx * x + xy * y) - yy * y * y
    return found if found > FRINGE else ZERO


@inlined
def _padded(left: int, right: int) -> int:
    """The end of a row of whole vectors, which takes less time than one with odd cells left over."""
    return left + (right - left + LANES - 1 & -LANES)


@inlined
def _beside(x: int, y: int, side: int) -> tuple[int, int]:
    way = 1 if side & 1 else -1
    return (x + way, y) if side < 2 else (x, y + way)


@inlined
def _downhill(lake: Lake, x: int, y: int) -> int:
    """The side, from 1, on which the bed is lowest, or 0 if it is lowest here."""
    lowest, found = lake.flow[BED, cell_at(lake, x, y)], 0
    for side in range(4 if lake.rows > 1 else 2):
        column, row = _beside(x, y, side)
        bed = lake.flow[BED, cell_at(lake, column, row)]
        if bed < lowest and is_liquid(lake, column, row):
            lowest, found = bed, side + 1
    return found


@inlined
def _claim(
    lake: Lake,
    displaced: Array[Float],
    sums: Matrix[Float],
    cells: Array[Cell],
    x: int,
    y: int,
    half_per_cell: Float,
) -> None:
    flow, here, clear = lake.flow, cell_at(lake, x, y), is_clear(lake, x, y)
    cell, held, depth, bed = cells[here], displaced[here], flow[DEPTH, here], flow[BED, here]
    rise = slope_x = slope_y = load_slope_x = load_slope_y = ZERO
    for side in range(4):  # a fixed count, so that it is unrolled
        if side > 1 and lake.rows == 1:
            continue
        column, row = _beside(x, y, side)
        there, way = cell_at(lake, column, row), half_per_cell if side & 1 else -half_per_cell
        speed = flow[U + side // 2, here if side & 1 else there]
        rise -= speed * (depth + flow[DEPTH, there]) * way
        if flow[DEPTH, there] > Float(WET) and (clear or is_liquid(lake, column, row)):
            slope = ((flow[DEPTH, there] - depth) + (flow[BED, there] - bed)) * way
            if side < 2:
                slope_x, load_slope_x = slope_x + slope, load_slope_x + (displaced[there] - held) * way
            else:
                slope_y, load_slope_y = slope_y + slope, load_slope_y + (displaced[there] - held) * way
    cell.depth, cell.bed, liquid = depth, bed, clear or is_liquid(lake, x, y)
    cell.lid = cell.heap = cell.rise = cell.laid = cell.carried = ZERO
    lid, heap, cell.foam = sums[LIDS, here], sums[HEAPS, here], sums[FOAM, here]
    sums[LIDS, here] = sums[HEAPS, here] = sums[FOAM, here] = ZERO
    if liquid and depth > Float(WET):
        cell.lid, cell.heap, cell.rise, cell.way = flush(lid), flush(heap), flush(rise), np.int32(OPEN)
    elif liquid and held != 0:
        cell.lid, cell.way = held, np.int32(_downhill(lake, x, y))
    else:
        cell.way = np.int32(0)
    cell.slope_x, cell.slope_y = flush(slope_x), flush(slope_y)
    cell.load_slope_x, cell.load_slope_y = flush(load_slope_x), flush(load_slope_y)


@inlined
def _pressed(blot: Blot, least: Float, higher: Float, depth: Float, sinking: Float) -> Float:
    longest = STIFFEST * per(greater(blot.stiffness * lesser(depth, blot.deepest), SMALLEST))
    lead = lesser(least + blot.lead, greater(longest, least))
    share = FEEDBACK * lesser(longest * per(least), ONE)
    change, limit = blot.waterplane * (higher + lead * sinking), blot.volume + blot.resting
    return greater(blot.resting + share * (blot.volume - blot.resting + bounded(change, -limit, limit)), ZERO)


@inlined
def _feel(
    lake: Lake,
    blot: Blot,
    cells: Array[Cell],
    notes: Array[Float],
    slot: int,
    shares: Array[Share],
    used: int,
) -> int:
    """Notes its sums, and adds a share for each cell of its box. Returns how many shares there then are."""
    xx, xy, yy, level, per_draft = blot.xx, blot.xy, blot.yy, blot.level, blot.per_draft
    middle_x, middle_y, source_x, source_y = blot.x, blot.y, blot.upstream_x, blot.upstream_y
    vx, vy, slip_x, slip_y = blot.vx, blot.vy, blot.vx - blot.flow_x, blot.vy - blot.flow_y
    total = upstream = higher = passed = lid = heap = rising = pull_x = pull_y = pulled_x = pulled_y = ZERO
    left, right = int(blot.left), int(blot.right)
    for row in range(int(blot.bottom), int(blot.top)):
        y = Float(row) - middle_y
        for column in range(left, right):
            cell, x = cells[cell_at(lake, column, row)], Float(column) - middle_x
            room = bounded((level - cell.bed) * per_draft, ZERO, ONE) if cell.way == OPEN else ZERO
            near = _inside(xx, xy, yy, x, y)
            source = _inside(xx, xy, yy, Float(column) - source_x, Float(row) - source_y)
            square, part, early = (
                room * near * near,
                room * (near * near * near),
                room * (source * source * source),
            )
            total, upstream = total + part, upstream + early
            higher += part * (cell.depth + (cell.bed - level))
            passing = vx * cell.slope_x - slip_x * cell.load_slope_x
            passed += part * (passing + (vy * cell.slope_y - slip_y * cell.load_slope_y))
            lid, heap, rising = lid + part * cell.lid, heap + part * cell.heap, rising + part * cell.rise
            lean_x, lean_y = square * (TWO * xx * x + xy * y), square * (TWO * yy * y + xy * x)
            pull_x, pulled_x = pull_x + lean_x, pulled_x + lean_x * cell.rise
            pull_y, pulled_y = pull_y + lean_y, pulled_y + lean_y * cell.rise
            share, used = shares[unsigned(used)], used + 1
            share.upstream, share.here = early, part
    notes[TOTAL + slot], notes[UPSTREAM + slot] = total, upstream
    notes[HIGHER + slot], notes[PASSED + slot] = higher, passed
    notes[LID + slot], notes[HEAP + slot], notes[RISING + slot] = lid, heap, rising
    notes[PULL_X + slot], notes[PULLED_X + slot] = pull_x, pulled_x
    notes[PULL_Y + slot], notes[PULLED_Y + slot] = pull_y, pulled_y
    return used


@inlined
def _weigh(blot: Blot, notes: Array[Float], slot: int, delta: Float, least: Float, overrun: Float) -> None:
    """Notes the depths to lay at its centre, and its part of its hull's answer."""
    total, upstream, rising = notes[TOTAL + slot], notes[UPSTREAM + slot], notes[RISING + slot]
    per_total = per(greater(total, SMALLEST))
    rise, mean = (rising + notes[PASSED + slot]) * per_total, notes[HIGHER + slot] * per_total
    depth, scale = blot.depth + mean, Float(3) * overrun * per(greater(total, blot.area))
    slope_x = (notes[PULL_X + slot] * (rising * per_total) - notes[PULLED_X + slot]) * scale
    slope_y = (notes[PULL_Y + slot] * (rising * per_total) - notes[PULLED_Y + slot]) * scale

    deepest = DEEPEST_HEAP * (depth + rise * delta * HEAP_LAG)
    heaping = notes[HEAP + slot] * per(greater(deepest, SMALLEST)) * per_total
    sinking = rise - blot.climb * bounded((ONE - heaping) * PER_HEAP_MARGIN, ZERO, ONE)
    crowding = greater(greater(notes[LID + slot] * PER_MOST_LIDS * per_total, heaping), ONE)
    fade = lesser(Float(4) * lesser(total, upstream) * per(blot.area), ONE)
    volume = _pressed(blot, least, mean, depth, sinking) * per(crowding) * fade
    notes[LAID + slot] = flush(lesser(volume * per(greater(upstream, SMALLEST)), MAX_HEIGHT) * blot.adds)
    notes[CARRIED + slot] = flush(lesser(volume * per_total, MAX_HEIGHT))
    notes[RISE + slot] = flush(rise * blot.share)
    notes[SLOPE_X + slot], notes[SLOPE_Y + slot] = flush(slope_x * blot.share), flush(slope_y * blot.share)


@inlined
def _scatter(
    lake: Lake, blot: Blot, cells: Array[Cell], laid: Float, carried: Float, shares: Array[Share], used: int
) -> None:
    left, right = int(blot.left), int(blot.right)
    for row in range(int(blot.bottom), int(blot.top)):
        for column in range(left, right):
            cell, share, used = cells[cell_at(lake, column, row)], shares[unsigned(used)], used + 1
            cell.laid, cell.carried = cell.laid + share.upstream * laid, cell.carried + share.here * carried


@inlined
def _area(blot: Blot) -> int:
    return int(blot.right - blot.left) * int(blot.top - blot.bottom)


@inlined
def _lay(lake: Lake, displaced: Array[Float], cells: Array[Cell], x: int, y: int) -> None:
    here = cell_at(lake, x, y)
    cell, before = cells[here], lake.flow[DEPTH, here]
    if cell.way != OPEN and not is_liquid(lake, x, y):
        if lake.cover[SOLID, here] > lake.cover[CLOSED, here]:
            displaced[here] = ZERO
        return
    held, carried = ZERO if cell.way > 0 else displaced[here], flush(cell.carried)
    for side in range(4):
        if side < 2 or lake.rows > 1:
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
    sums: Matrix[Float],
    cells: Array[Cell],
    layout: Layout,
    bins: Matrix[Float],
    blots: Array[Blot],
    spots: Matrix[Float],
    boxes: Matrix[np.int32],
    half_per_cell: Float,
) -> None:
    """It spreads the foam too. `sums` are zero between calls, and have `LANES` to spare at the end."""
    for item in range(len(blots)):
        blot = blots[item]
        xx, xy, yy, middle_x, middle_y = blot.xx, blot.xy, blot.yy, blot.x, blot.y
        left, right, lid, heap = int(blot.left), int(blot.right), blot.lid, blot.heap
        for y in range(int(blot.bottom), int(blot.top)):
            for x in range(left, _padded(left, right)):
                near = _inside(xx, xy, yy, as_float(x) - middle_x, Float(y) - middle_y)
                cell, weight = (
                    cell_at(lake, x, y),
                    near * near * near if np.int32(x) < np.int32(right) else ZERO,
                )
                sums[LIDS, cell] += weight * lid
                sums[HEAPS, cell] += weight * heap
    for spot in range(len(spots) if len(lake.froth) else 0):
        item, middle_x, middle_y, amount = len(blots) + spot, spots[spot, 0], spots[spot, 1], spots[spot, 2]
        left, right = int(boxes[item, LEFT]), int(boxes[item, RIGHT])
        for y in range(boxes[item, BOTTOM], boxes[item, TOP]):
            for x in range(left, _padded(left, right)):
                near = _inside(SPOT, ZERO, SPOT, as_float(x) - middle_x, Float(y) - middle_y)
                weight = near * near * near if np.int32(x) < np.int32(right) else ZERO
                sums[FOAM, cell_at(lake, x, y)] += weight * amount
    for at in range(len(bins)):
        left, right, bottom, top = box_of_bin(layout, bins[at, NAME])
        for y in range(bottom, top):
            for x in range(left, right):
                _claim(lake, displaced, sums, cells, x, y, half_per_cell)


@kernel
def lay_loads(
    lake: Lake,
    displaced: Array[Float],
    cells: Array[Cell],
    layout: Layout,
    bins: Matrix[Float],
    blots: Array[Blot],
    stamps: Array[Stamp],
    tick: Array[Float],
    notes: Array[Float],
    shares: Array[Share],
    answers: Matrix[Float],
    held: Array[Float],
) -> None:
    """`answers` start as zeros. There must be as many `shares` as cells."""
    hull = first = 0
    delta, least, overrun = tick[0], tick[1], tick[2]
    while first < len(blots):
        count = used = 0
        for slot in range(min(BATCH, len(blots) - first)):
            if used + _area(blots[first + slot]) > len(shares):
                break
            count, used = count + 1, _feel(lake, blots[first + slot], cells, notes, slot, shares, used)
        for slot in range(count):
            _weigh(blots[unsigned(first + slot)], notes, slot, delta, least, overrun)
        used = 0
        for slot in range(count):
            item = first + slot
            afloat = min(notes[TOTAL + slot], notes[UPSTREAM + slot]) > SMALLEST
            if afloat:
                _scatter(lake, blots[item], cells, notes[LAID + slot], notes[CARRIED + slot], shares, used)
            used += _area(blots[item])
            for part in range(3 if afloat else 0):
                answers[hull, part] += notes[RISE + part * BATCH + slot]
            if item + 1 == int(stamps[hull].last_blot):
                for part in range(3):
                    answers[hull, part] = flush(answers[hull, part])
                hull += 1
        first += count
    for at in range(len(bins)):
        (left, right, bottom, top), flags = box_of_bin(layout, bins[at, NAME]), 0
        for y in range(bottom, top):
            for x in range(left, right):
                _lay(lake, displaced, cells, x, y)
                here, number = cell_at(lake, x, y), (y - bottom << layout.wide) + x - left
                flags |= int(displaced[here] != 0 or cells[here].way > 0) << number
        held[at] = Float(flags)
