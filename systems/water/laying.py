"""Lays hulls' loads on the cells beneath them. docs/engine/bodies.md explains the method.

Whatever several loads add to is a whole number, so their order does not matter.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, jitable, kernel
from tidewright.systems.physics.kernels.hull_forces import clamp
from tidewright.systems.physics.kernels.hull_records import G, Load
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.grid import BED, DEPTH, U, V
from tidewright.systems.water.solver.sampling import WET

FEEDBACK = 0.5
"""The share of a change in immersion that the water feels at once. All of it would be a rigid lid."""
LONGEST_LEAD = 0.5  # s, of the damper between hull and water
STIFFEST = 0.25
"""The most that one tick's feedback may change the rise that caused it, as a share."""
REACH, LEAST_REACH = 1.6, 2.0
"""A load's radius, in its own sides and in cells."""
MOST_BLUR, MOST_BLUR_SIDEWAYS = 4.0, 32.0
"""Cells by which a sunken hull's loads spread further."""
MOST_LIDS, DEEPEST_HEAP = 1.2, 0.75
"""Hulls, even aground or one within another, displace at most this many waterplanes, and depths."""
HEAP_MARGIN = 0.2
"""Within this share of the deepest heap, the damper comes to act on the water alone."""
UNIT = 2.0**32  # whole numbers to a metre
SMALLEST = 1e-9  # m


class Patchwork(NamedTuple):
    """The cells that are at work in one tick."""

    slots: Array[np.int32]  # for each cell of the grid, its place in `cells`, or -1
    cells: Array[int]
    liquid: Array[bool]
    displaced: Array[np.float32]


class Pond(Record):
    """A water during one tick."""

    columns: int
    rows: int
    width: int  # with the ghosts
    first: int  # the cell at its lower left
    cell_size: float
    cell_area: float
    dispersive: bool
    delta: float
    overrun: float  # s by which the end of its substeps is later than their mean


class Cell(Record):
    """A cell at work. The whole numbers are in `UNIT`s."""

    lid: int  # the share of it that hulls' waterplanes cover
    heap: int  # the depth that they would displace
    laid: int  # the depth to lay before the step,
    carried: int  # and where the current will then have taken it
    replaced: int  # the part of `laid` that takes the place of water, and so adds no depth
    foam: int
    inherited: int  # from dry cells above it
    open: bool
    level: float
    bed: float
    rise: float  # m/s
    slope_x: float
    slope_y: float
    load_slope_x: float
    load_slope_y: float


class Blot(NamedTuple):
    """The ellipse over which a load is spread and the water is felt, in cells, and the box round it."""

    x: float
    y: float
    xx: float  # the terms of its equation
    xy: float
    yy: float
    area: float  # the sum of its weights in open water
    left: int
    right: int
    bottom: int
    top: int


@inlined
def _span(middle: float, reach: float, count: int) -> tuple[int, int]:
    low, high = middle - reach + 1, middle + reach + 1
    return int(clamp(low, 0.0, float(count))), int(clamp(high, 0.0, float(count)))


@inlined
def _blot(load: Load, pond: Pond) -> Blot:
    per_cell, step = 1 / pond.cell_size, pond.delta / pond.cell_size
    blur = min(load.cover * per_cell, MOST_BLUR if pond.rows > 1 else MOST_BLUR_SIDEWAYS)
    long = max(REACH * load.long * per_cell, LEAST_REACH) + blur
    x, shift_x = load.x * per_cell + load.vx * step - 0.5, load.flow_x * step
    if pond.rows == 1:
        left, right = _span(x - shift_x / 2, long + abs(shift_x) / 2, pond.columns)
        return Blot(x, 0.0, 1 / (long * long), 0.0, 0.0, long * 32 / 35, left, right, 0, 1)
    broad = max(REACH * load.broad * per_cell, LEAST_REACH) + blur
    y, shift_y = load.y * per_cell + load.vy * step - 0.5, load.flow_y * step
    along, across, area = 1 / (long * long), 1 / (broad * broad), long * broad
    xx = load.cos * load.cos * along + load.sin * load.sin * across
    yy, xy = along + across - xx, 2 * load.sin * load.cos * (along - across)
    left, right = _span(x - shift_x / 2, area * math.sqrt(abs(yy)) + abs(shift_x) / 2, pond.columns)
    bottom, top = _span(y - shift_y / 2, area * math.sqrt(abs(xx)) + abs(shift_y) / 2, pond.rows)
    return Blot(x, y, xx, xy, yy, area * math.pi / 4, left, right, bottom, top)


@inlined
def _inside(blot: Blot, x: float, y: float) -> float:
    x, y = x - blot.x, y - blot.y
    return max(1 - x * (blot.xx * x + blot.xy * y) - blot.yy * y * y, 0.0)


@inlined
def _weight(blot: Blot, x: float, y: float) -> float:
    inside = _inside(blot, x, y)
    return inside * inside * inside


@inlined
def _whole(metres: float) -> float:
    """In units, and small enough that thousands can be added."""
    return min(metres, MAX_HEIGHT) * UNIT


@inlined
def _neighbour(pond: Pond, cell: int, side: int) -> int:
    """Of four sides. A side view's top and bottom are the cell itself."""
    stride = 1 if side < 2 else pond.width * (pond.rows > 1)
    return cell + stride if side % 2 else cell - stride


@inlined
def _list(work: Patchwork, cell: int, count: int) -> int:
    if work.slots[cell] >= 0:
        return count
    work.slots[cell], work.cells[count] = np.int32(count), cell
    return count + 1


@kernel
def list_cells(loads: Array[Load], ponds: Array[Pond], work: Patchwork, count: int) -> int:
    """Adds the cells under the loads to the `count` that are listed, and the neighbours of both."""
    pond = ponds[0]
    margin = int(pond.rows > 1)
    for at in range(count):
        for side in range(4):
            count = _list(work, _neighbour(pond, work.cells[at], side), count)
    for index in range(len(loads)):
        blot = _blot(loads[index], pond)
        for row in range(blot.bottom - margin, blot.top + margin):
            for column in range(blot.left - 1, blot.right + 1):
                count = _list(work, pond.first + row * pond.width + column, count)
    return count


@inlined
def _cross(
    work: Patchwork, cells: Array[Cell], flow: Matrix[np.float32], at: int, pond: Pond, speed: int
) -> None:
    """What the face on a cell's right or top adds to the rise and the slopes on both its sides."""
    here = work.cells[at]
    there = here + (1 if speed == U else pond.width)
    beyond = int(work.slots[there])
    if beyond < 0:
        return
    near, far, half = cells[at], cells[beyond], 0.5 / pond.cell_size
    flux = float(flow[speed, at]) * (float(flow[DEPTH, at]) + float(flow[DEPTH, beyond])) * half
    slope = load_slope = 0.0
    if near.open and far.open:
        slope = (far.level - near.level) * half
        load_slope = (float(work.displaced[there]) - float(work.displaced[here])) * half
    # On a grid of whole units, these sums are exact, and so the same in any order.
    flux, slope, load_slope = _snapped(flux), _snapped(slope), _snapped(load_slope)
    near.rise, far.rise = near.rise - flux, far.rise + flux
    if speed == U:
        near.slope_x, far.slope_x = near.slope_x + slope, far.slope_x + slope
        near.load_slope_x, far.load_slope_x = near.load_slope_x + load_slope, far.load_slope_x + load_slope
    else:
        near.slope_y, far.slope_y = near.slope_y + slope, far.slope_y + slope
        near.load_slope_y, far.load_slope_y = near.load_slope_y + load_slope, far.load_slope_y + load_slope


@inlined
def _snapped(value: float) -> float:
    return float(np.rint(value * UNIT)) / UNIT


@jitable
def _claim(load: Load, pond: Pond, work: Patchwork, cells: Array[Cell]) -> None:
    """Lets the other loads know of this one, and spreads its foam."""
    blot = _blot(load, pond)
    spread = 1 / (blot.area * pond.cell_area)
    lid, heap = _whole(load.waterplane * spread), _whole((load.volume + load.resting) / 2 * spread)
    foam = _whole(load.foam * spread)
    for row in range(blot.bottom, blot.top):
        for column in range(blot.left, blot.right):
            cell = cells[int(work.slots[pond.first + row * pond.width + column])]
            weight = _weight(blot, column, row)
            cell.lid, cell.heap = cell.lid + int(weight * lid), cell.heap + int(weight * heap)
            cell.foam += int(weight * foam)


@inlined
def _room(load: Load, cell: Cell) -> float:
    """Shoals take less of a load, and land takes none."""
    return clamp((load.level - cell.bed) * (1 / load.draft), 0.0, 1.0) if cell.open else 0.0


@inlined
def _pressed(load: Load, pond: Pond, blot: Blot, level: float, climb: float) -> float:
    """The volume that a load displaces: its resting volume, a spring, and a damper."""
    delta, sharpness = pond.delta, 3.5 * (blot.xx + blot.yy) / (pond.cell_size * pond.cell_size)
    depth = min(level - load.floor, 1 / math.sqrt(sharpness) if pond.dispersive else math.inf)
    # The longest that the damper can look ahead, given the quickest waves that the blot feels.
    longest = STIFFEST / max(FEEDBACK * G * depth * sharpness * delta, SMALLEST)
    least = delta * (1 + FEEDBACK / (1 - FEEDBACK))  # which makes up for the loop's lag
    lead = clamp(least + min(load.lead, LONGEST_LEAD), least, max(longest, least))
    share = FEEDBACK * min(longest / least, 1.0)
    change = load.waterplane * (level - load.level + lead * (load.rise - climb))
    limit = load.volume + load.resting
    return max(load.resting + share * (load.volume - load.resting + clamp(change, -limit, limit)), 0.0)


@jitable
def _hold_back(load: Load, pond: Pond, blot: Blot, work: Patchwork, cells: Array[Cell], rise: float) -> None:
    """A load stands still through the substeps, so its hollow ends up ahead, and would pull it along."""
    total = along_x = along_y = 0.0
    for row in range(blot.bottom, blot.top):
        for column in range(blot.left, blot.right):
            cell = cells[int(work.slots[pond.first + row * pond.width + column])]
            x, y, room, inside = column - blot.x, row - blot.y, _room(load, cell), _inside(blot, column, row)
            pull = 3 * room * inside * inside * (cell.rise - rise)  # by parts, with the weight's own slope
            along_x += pull * (2 * blot.xx * x + blot.xy * y)
            along_y += pull * (2 * blot.yy * y + blot.xy * x)
            total += room * inside * inside * inside
    scale = -pond.overrun / (max(total, blot.area) * pond.cell_size)
    load.slope_x, load.slope_y = scale * along_x, scale * along_y


@jitable
def _lay(load: Load, pond: Pond, work: Patchwork, cells: Array[Cell]) -> None:
    """Feels the water with the weights that then spread the load, or the exchange could make energy."""
    blot, step = _blot(load, pond), pond.delta / pond.cell_size
    shift_x, shift_y = load.flow_x * step, load.flow_y * step
    slip_x, slip_y = load.vx - load.flow_x, load.vy - load.flow_y
    total = upstream = level = rise = passed = lid = heap = 0.0
    for row in range(blot.bottom, blot.top):
        for column in range(blot.left, blot.right):
            cell = cells[int(work.slots[pond.first + row * pond.width + column])]
            room = _room(load, cell)
            weight = room * _weight(blot, column, row)
            total, upstream = total + weight, upstream + room * _weight(blot, column + shift_x, row + shift_y)
            passing = load.vx * cell.slope_x - slip_x * cell.load_slope_x
            passing += load.vy * cell.slope_y - slip_y * cell.load_slope_y
            level, rise = level + weight * cell.level, rise + weight * cell.rise
            passed += weight * passing
            lid, heap = lid + weight * cell.lid, heap + weight * cell.heap
    if not min(total, upstream) > SMALLEST:
        return
    load.rise = (rise + passed) / total
    if pond.overrun:
        _hold_back(load, pond, blot, work, cells, rise / total)
    depth = level / total - load.floor + load.rise * pond.delta / (1 - DEEPEST_HEAP)  # with the loop's lag
    heaping = heap / (max(DEEPEST_HEAP * depth, SMALLEST) * total * UNIT)
    # A capped heap rises with the water and lifts its hull faster still, which a damper would then feed.
    climb = load.climb * clamp((1 - heaping) / HEAP_MARGIN, 0.0, 1.0)
    crowding = max(lid / (MOST_LIDS * total * UNIT), heaping, 1.0)
    volume = _pressed(load, pond, blot, level / total, climb) / crowding
    volume *= min(4 * min(total, upstream) / blot.area, 1.0)  # it fades as it leaves the water
    laid, carried = _whole(volume / (upstream * pond.cell_area)), _whole(volume / (total * pond.cell_area))
    for row in range(blot.bottom, blot.top):
        for column in range(blot.left, blot.right):
            cell = cells[int(work.slots[pond.first + row * pond.width + column])]
            room = _room(load, cell)
            part = int(laid * room * _weight(blot, column + shift_x, row + shift_y))
            cell.laid, cell.replaced = cell.laid + part, cell.replaced + part * load.filled_round
            cell.carried += int(carried * room * _weight(blot, column, row))


@jitable
def _pass_debts(pond: Pond, work: Patchwork, cells: Array[Cell]) -> None:
    """What a dry cell still owes moves downhill, a cell a tick, until it meets water to be taken from."""
    for at in range(len(cells)):
        place, lowest = work.cells[at], at
        if cells[at].carried or not (work.displaced[place] and work.liquid[place]):
            continue
        for side in range(4):
            beside = _neighbour(pond, place, side)
            if work.liquid[beside] and cells[int(work.slots[beside])].bed < cells[lowest].bed:
                lowest = int(work.slots[beside])
        cells[lowest].inherited += int(float(work.displaced[place]) * UNIT)
        work.displaced[place] = np.float32(0)
    for at in range(len(cells)):
        if cells[at].inherited:
            place = work.cells[at]
            work.displaced[place] = np.float32(float(work.displaced[place]) + cells[at].inherited / UNIT)


@kernel
def lay_loads(
    loads: Array[Load], ponds: Array[Pond], work: Patchwork, cells: Array[Cell], flow: Matrix[np.float32]
) -> None:
    """Changes the depths in `flow`, and `displaced`, by the same volume. `cells` start as zeros."""
    pond = ponds[0]
    for at in range(len(cells)):
        cell = cells[at]
        cell.open = work.liquid[work.cells[at]] and float(flow[DEPTH, at]) > WET
        cell.bed, cell.level = float(flow[BED, at]), float(flow[BED, at]) + float(flow[DEPTH, at])
    for at in range(len(cells)):
        _cross(work, cells, flow, at, pond, U)
        if pond.rows > 1:
            _cross(work, cells, flow, at, pond, V)
    for index in range(len(loads)):
        _claim(loads[index], pond, work, cells)
    for index in range(len(loads)):
        if loads[index].draft > 0:
            _lay(loads[index], pond, work, cells)
    for at in range(len(cells)):
        cell, place = cells[at], work.cells[at]
        if not work.liquid[place]:
            continue  # ice keeps what was laid until it thaws
        before, held = float(flow[DEPTH, at]), float(work.displaced[place])
        wanted = before + (cell.laid - cell.replaced) / UNIT - held
        if cell.laid or cell.carried or held:
            flow[DEPTH, at] = np.float32(min(wanted, MAX_HEIGHT) if wanted > SMALLEST else 0.0)
        # What a drying cell could not give back, it owes. So does rounding, while a hull is there.
        owed = float(flow[DEPTH, at]) - wanted if cell.carried or wanted < -SMALLEST else 0.0
        work.displaced[place] = np.float32(_snapped(clamp(cell.carried / UNIT + owed, -1.0, MAX_HEIGHT)))
    _pass_debts(pond, work, cells)


@kernel
def keep_loaded(work: Patchwork, count: int) -> int:
    """Drops the cells in which nothing is displaced from the list, and counts the rest."""
    kept = 0
    for at in range(count):
        cell = work.cells[at]
        work.slots[cell] = np.int32(kept if work.displaced[cell] else -1)
        if work.displaced[cell]:
            work.cells[kept] = cell
            kept += 1
    return kept
