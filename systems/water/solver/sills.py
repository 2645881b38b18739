"""Kernels for bodies seen from the side: how high they raise the bed, and where the water goes.

`barriers` has a row for each of the names below. A body that fills a column raises its SILL. One that
reaches in from the left or the right is a ledge, with a top and the share of the column that it takes.
"""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, jitable, kernel
from tidewright.systems.physics.kernels.records import Corner, Proxy
from tidewright.systems.water.solver.grid import GHOSTS

# GROUND is the author's bed. HELD is the depth of water that is shut inside a body, having had nowhere to go.
# THROAT is 1 where the column is closed, and sluices.py passes the water.
GROUND, HELD, THROAT = range(3)
# What hangs in the water had a depth IMMERSED beneath the last tick's WATERLINE. SUNK is how much of the
# column's depth is such bodies. DUE is water that has yet to be given out, or if negative, taken back.
IMMERSED, WATERLINE, SUNK, DUE = range(3, 7)
SILL, LEFT_TOP, LEFT_SHARE, RIGHT_TOP, RIGHT_SHARE = range(7, 12)
SEAL = 0.02  # m: a narrower gap passes no water
FILM = 1e-3  # m
SWELL = 0.04  # of the depth: what a sudden change may add to it, if there is room to spread
EASING = 1.0  # s in which what is DUE falls to 1/e
PLUNGE = 3.0  # m/s: water makes way no faster than this, and the rest becomes DUE


class Slice(Record):
    """What a convex part has in one column. A part's slices are in a row, from left to right."""

    part: int
    cell: int
    low: float
    high: float
    share: float
    standing: float  # the share that rests on the bed, or on something that does
    prop: int  # the cell whose sill holds it up, or -1
    ledge: int  # LEFT_TOP or RIGHT_TOP


@jitable
def _extent(proxy: Proxy, corners: Array[Corner], left: float, right: float) -> tuple[float, float]:
    """A part's lowest and highest, between two places."""
    low, high, radius = proxy.top, proxy.bottom, proxy.radius
    for index in range(proxy.count):
        a = corners[proxy.first + index]
        b = corners[proxy.first + (index + 1 if index + 1 < proxy.count else 0)]
        off = max(left - a.x, a.x - right, 0.0)
        if off <= radius + 1e-9:
            half = math.sqrt(max(radius * radius - off * off, 0.0))
            low, high = min(low, a.y - half), max(high, a.y + half)
        for x in (left, right):
            share = (x - a.x - radius * a.nx) / (b.x - a.x) if b.x != a.x else -1.0
            if 0 <= share <= 1:
                y = a.y + radius * a.ny + share * (b.y - a.y)
                low, high = min(low, y), max(high, y)
    return low, high


@kernel
def slice_parts(
    proxies: Array[Proxy], corners: Array[Corner], side: float, columns: int, slices: Array[Slice]
) -> int:
    """However thin a part is, it fills at least one column."""
    count = 0
    for part in range(len(proxies)):
        proxy = proxies[part]
        left, right = proxy.left / side, proxy.right / side
        if (left <= 0 and right < 0.5) or (right >= columns and left > columns - 0.5):
            continue  # the room's own wall
        middle, half = (left + right) / 2, max((right - left) / 2, 0.5)
        for column in range(int(min(max(middle - half, 0.0), columns)), int(min(middle + half + 1, columns))):
            share = (0.5 + half - abs(column + 0.5 - middle)) / min(half, 1.0)
            if share < 1e-3:
                continue
            one, count = slices[count], count + 1
            one.part, one.cell, one.standing = part, column + GHOSTS, 0.0
            one.share = 1.0 if share > 0.999 else share
            one.ledge = LEFT_TOP if middle < column + 0.5 else RIGHT_TOP
            start = min(max(column * side, proxy.left), proxy.right)
            one.low, one.high = _extent(
                proxy, corners, start, min(max((column + 1) * side, start), proxy.right)
            )
    return count


@inlined
def _stand(barriers: Matrix[np.float32], one: Slice, share: float) -> None:
    cell, high, one.standing = one.cell, np.float32(one.high), share
    if share == 1:
        barriers[SILL, cell] = max(barriers[SILL, cell], high)
    elif high > barriers[SILL, cell]:
        barriers[one.ledge, cell] = max(barriers[one.ledge, cell], high)
        barriers[one.ledge + 1, cell] = max(barriers[one.ledge + 1, cell], np.float32(share))
        if barriers[LEFT_SHARE, cell] + barriers[RIGHT_SHARE, cell] > 0.999:  # a seam between flush shapes
            lower = min(barriers[LEFT_TOP, cell], barriers[RIGHT_TOP, cell])
            barriers[SILL, cell] = max(barriers[SILL, cell], lower)


@inlined
def _support(barriers: Matrix[np.float32], one: Slice) -> float:
    """The share of its column in which there is something for it to rest on."""
    cell, share = one.cell, 0.0
    uphill = max(barriers[GROUND, cell - 1], barriers[GROUND, cell + 1])
    if one.low - SEAL <= max(barriers[SILL, cell], (barriers[GROUND, cell] + uphill) / 2):
        return 1.0
    for ledge in (LEFT_TOP, RIGHT_TOP):
        if one.low - SEAL <= barriers[ledge, cell]:
            share = max(share, float(barriers[ledge + 1, cell]))
    return share


@jitable
def _lean(barriers: Matrix[np.float32], slices: Array[Slice], foot: int, way: int, level: float) -> None:
    """A ramp or leaning wall is bed as far as its underside is below `level`, and then a bridge."""
    at = foot + way
    while 0 <= at < len(slices) and slices[at].part == slices[foot].part:
        one, last = slices[at], slices[at - way]
        on_tiptoe = at - way == foot and last.standing == last.share < 1
        rising = one.high > last.high + 1e-6 and one.low < level and last.standing == 1
        if one.standing == one.share or not (rising or on_tiptoe):
            return
        _stand(barriers, one, one.share)
        at += way


@jitable
def _prop(slices: Array[Slice], index: int, way: int) -> None:
    """Pass a slice's prop along its part, to those that have none nearer."""
    prop, at = slices[index].prop, index + way
    while 0 <= at < len(slices) and slices[at].part == slices[index].part:
        one = slices[at]
        if one.prop >= 0 and abs(one.prop - one.cell) <= abs(prop - one.cell):
            return
        one.prop, at = prop, at + way


@kernel
def stack_slices(
    slices: Array[Slice], by_cell: Array[int], level: float, barriers: Matrix[np.float32]
) -> None:
    """Build on sills and ledges that start as the ground. `by_cell` lists the slices from left to right."""
    growing = True
    while growing:
        growing = False
        for index in range(len(slices)):
            one = slices[index]
            share = min(one.share, _support(barriers, one))
            if share > one.standing:
                growing = True
                _stand(barriers, one, share)
                _lean(barriers, slices, index, -1, level)
                _lean(barriers, slices, index, 1, level)
    # Water must also rise over whatever overhangs, so that adds to the sill of the column that props it.
    for index in range(len(slices)):
        slices[index].prop = slices[index].cell if slices[index].standing == 1 else -1
    for index in range(len(slices)):
        if slices[index].standing == 1:
            _prop(slices, index, -1)
            _prop(slices, index, 1)
    growing = True
    while growing:
        growing, first = False, 0
        for place in range(len(by_cell)):
            one = slices[by_cell[place]]
            first = first if slices[by_cell[first]].cell == one.cell else place
            at = first
            while one.prop < 0 and at < len(by_cell) and slices[by_cell[at]].cell == one.cell:
                other, at = slices[by_cell[at]], at + 1
                if other.prop >= 0 and other.low - SEAL <= one.high and one.low - SEAL <= other.high:
                    one.prop, growing = other.prop, True
                    _prop(slices, by_cell[place], -1)
                    _prop(slices, by_cell[place], 1)
    for index in range(len(slices)):
        one = slices[index]
        if one.prop >= 0:
            barriers[SILL, one.prop] = max(barriers[SILL, one.prop], np.float32(one.high))


@jitable
def _shore(bed: Array[float], depth: Array[float], clear: Array[bool], cell: int, way: int) -> int:
    """The nearest wet column one way, if its water could run to this one over `bed`; or -1."""
    highest = bed[cell]
    while clear[cell + way]:
        cell += way
        if depth[cell] > FILM:
            return cell if bed[cell] + depth[cell] > highest else -1
        highest = max(highest, bed[cell])
    return -1


@jitable
def _pool(depth: Array[float], clear: Array[bool], cell: int, way: int, most: int) -> tuple[int, float]:
    """How many wet columns there are in a row from this one, and their depths' sum."""
    count, total = 0, 0.0
    while cell >= 0 and count < most and clear[cell] and depth[cell] > FILM:
        count, total, cell = count + 1, total + depth[cell], cell + way
    return count, total


@jitable
def _share_out(
    depth: Array[float], clear: Array[bool], left: int, right: int, amount: float, most: int
) -> float:
    """Add to the water from `left` leftwards and `right` rightwards. Returns what it took or gave."""
    (lefts, in_left), (rights, in_right) = (
        _pool(depth, clear, left, -1, most),
        _pool(depth, clear, right, 1, most),
    )
    if lefts + rights == 0:
        return 0.0
    growth = max(amount / (in_left + in_right), -0.5)
    for step in range(lefts):
        depth[left - step] *= 1 + growth
    for step in range(rights):
        depth[right + step] *= 1 + growth
    return growth * (in_left + in_right)


@jitable
def _outlet(
    was: Array[float], depth: Array[float], clear: Array[bool], cell: int, way: int, level: float
) -> int:
    """The nearest column one way that is still wet, if water at this level could reach it; or -1."""
    while clear[cell + way] and was[cell + way] < level:
        cell += way
        if depth[cell] > FILM:
            return cell
    return -1


@kernel
def move_bed(
    barriers: Matrix[np.float32],
    cells: Array[int],
    clear: Array[bool],
    was: Array[float],
    had: Array[float],
    bed: Array[float],
    depth: Array[float],
    owed: Array[float],
) -> None:
    """Give `cells` their new bed under the same surface. `owed` is the depth that each gives up."""
    for index in range(len(cells)):
        cell = cells[index]
        sill = float(barriers[SILL, cell])
        level = was[cell] + had[cell] if had[cell] > FILM else -math.inf
        for beside in (cell - 1, cell + 1):
            if had[cell] <= FILM < had[beside] and barriers[SILL, beside] < was[beside] + had[beside]:
                level = max(level, was[beside] + had[beside])
        height = sill
        for ledge in (LEFT_TOP, RIGHT_TOP):  # only what is under water takes any room
            top, share = float(barriers[ledge, cell]), float(barriers[ledge + 1, cell])
            height += share * max(min(top, level) - sill, 0.0)
        bed[cell] = float(np.float32(height))
        owed[index] = min(max(bed[cell] - was[cell], 0.0), had[cell])
        depth[cell] = had[cell] - owed[index]


@jitable
def _immersed(hanging: Array[Slice], starts: Array[int], cell: int, ground: float, level: float) -> float:
    """The depth that they take up beneath `level`. `starts` has the first slice of each column."""
    total = 0.0
    for index in range(starts[cell], starts[cell + 1]):
        one = hanging[index]
        total += (one.share - one.standing) * max(min(one.high, level) - max(one.low, ground), 0.0)
    return float(np.float32(min(total, max(level - ground, 0.0))))


@kernel
def settle_debts(
    barriers: Matrix[np.float32],
    hanging: Array[Slice],
    starts: Array[int],
    cells: Array[int],
    clear: Array[bool],
    was: Array[float],
    had: Array[float],
    bed: Array[float],
    depth: Array[float],
    owed: Array[float],
    kept: Array[float],
) -> None:
    """Fill the columns whose bed has sunk, and empty the rest, from and to the water on their own side."""
    for index in range(len(cells)):
        kept[index] = 0.0
        if bed[cells[index]] < was[cells[index]]:  # meanwhile it is dry, so that it gives nothing
            kept[index], depth[cells[index]] = had[cells[index]], 0.0
    swept = 0.0
    for index in range(len(cells)):
        cell, level, lack = cells[index], math.inf, 0.0
        if bed[cell] < was[cell]:
            for way in (-1, 1):
                shore = _shore(bed, depth, clear, cell, way)
                level = min(level, bed[shore] + depth[shore]) if shore >= 0 else level
            if level < math.inf:
                lack = max(min(level - had[cell], was[cell]) - bed[cell], 0.0)
        held = float(barriers[HELD, cell])
        freed = held if bed[cell] == barriers[GROUND, cell] else min(held, lack)
        barriers[HELD, cell] = np.float32(held - freed)
        owed[index], kept[index] = owed[index] + freed - lack, kept[index] + lack
        # A body that lands or lifts off takes up the room that it did, so little water need move.
        before = float(barriers[IMMERSED, cell])
        line = np.float32(barriers[WATERLINE, cell] if before > 0 else bed[cell] + kept[index])
        after = _immersed(hanging, starts, cell, float(barriers[GROUND, cell]), float(line))
        if (after < before and bed[cell] > was[cell]) or (after > before and lack > 0):
            barriers[DUE, cell] += np.float32(owed[index] + after - barriers[SUNK, cell])
            barriers[SUNK, cell] = barriers[IMMERSED, cell] = np.float32(after)
            barriers[WATERLINE, cell], owed[index] = line, 0.0
        swept += abs(owed[index]) / max(had[cell], abs(owed[index]), FILM)
    most = 1 + int(swept / SWELL)
    for index in range(len(cells)):
        cell, level = cells[index], was[cells[index]] + had[cells[index]]
        if owed[index] > 0:
            left, right = (
                _outlet(was, depth, clear, cell, -1, level),
                _outlet(was, depth, clear, cell, 1, level),
            )
        else:
            left, right = _shore(bed, depth, clear, cell, -1), _shore(bed, depth, clear, cell, 1)
        if max(left, right) < 0 and bed[cell] > was[cell] and depth[cell] == 0:
            barriers[HELD, cell] += np.float32(owed[index])
        else:
            kept[index] += owed[index] - _share_out(depth, clear, left, right, owed[index], most)
    for index in range(len(cells)):
        depth[cells[index]] += kept[index]


@inlined
def _eased(depth: float, seconds: float) -> float:
    """How much of it goes in this time. It does come to an end."""
    most = (abs(depth) + SEAL) * seconds / EASING
    return min(max(depth, -most), most)


@jitable
def _give(depth: Array[float], clear: Array[bool], cell: int, amount: float) -> float:
    """To a column, or if that is dry, to the nearest water. Returns what it took or gave."""
    if depth[cell] > FILM:
        return _share_out(depth, clear, cell, -1, amount, 1)
    left = right = cell
    while clear[left - 1] or clear[right + 1]:
        left, right = left - int(clear[left - 1]), right + int(clear[right + 1])
        wet_left, wet_right = left if depth[left] > FILM else -1, right if depth[right] > FILM else -1
        if max(wet_left, wet_right) >= 0:
            return _share_out(depth, clear, wet_left, wet_right, amount, 8)
    return 0.0


@jitable
def _sink(
    barriers: Matrix[np.float32],
    hanging: Array[Slice],
    starts: Array[int],
    cell: int,
    level: float,
    most: float,
) -> float:
    """Note a column's new waterline. Returns how much more bodies take up, for having moved."""
    ground, before = float(barriers[GROUND, cell]), float(barriers[IMMERSED, cell])
    now = _immersed(hanging, starts, cell, ground, level)
    sinking = now if now > most else 0.0  # a shallow first touch may be a wave's doing
    if before > 0:
        sinking = _immersed(hanging, starts, cell, ground, float(barriers[WATERLINE, cell])) - before
    barriers[IMMERSED, cell], barriers[WATERLINE, cell] = (
        np.float32(now),
        np.float32(level if now > 0 else 0.0),
    )
    return sinking


@jitable
def _pierced(barriers: Matrix[np.float32], hanging: Array[Slice], starts: Array[int], cell: int) -> float:
    """The share of a column's surface that bodies take up."""
    share, line = 0.0, barriers[WATERLINE, cell]
    for index in range(starts[cell], starts[cell + 1]):
        one = hanging[index]
        if barriers[IMMERSED, cell] > 0 and one.low < line < one.high:
            share += one.share - one.standing
    return min(share, 1.0)


@kernel
def make_way(
    barriers: Matrix[np.float32],
    hanging: Array[Slice],
    starts: Array[int],
    clear: Array[bool],
    bed: Array[np.float32],
    depth: Array[float],
    moved: Array[float],
    seconds: float,
) -> bool:
    """Displace water as hanging bodies sink, and take it back as they rise. Returns whether any moved.

    Only their own motion counts. To follow the surface as well would feed every wave that passed them.
    """
    most, total, wet, pierced = PLUNGE * seconds, 0.0, 0.0, 0.0
    for cell in range(len(depth)):
        if clear[cell]:
            level = np.float32(bed[cell] + depth[cell] if depth[cell] > FILM else barriers[GROUND, cell])
            moved[cell] = _sink(barriers, hanging, starts, cell, float(level), most)
            total, wet = total + moved[cell], wet + (1.0 if depth[cell] > FILM else 0.0)
            pierced += _pierced(barriers, hanging, starts, cell)
    rise = total / max(wet - pierced, pierced, 1.0)  # of the whole surface, which wets them further
    for cell in range(len(depth)):
        if clear[cell]:
            had = float(barriers[SUNK, cell])
            sunk = max(had + moved[cell] + rise * _pierced(barriers, hanging, starts, cell), 0.0)
            stranded = max(sunk - (depth[cell] if barriers[IMMERSED, cell] > 0 else 0.0), 0.0)
            barriers[SUNK, cell] = np.float32(sunk - _eased(stranded, seconds))
            moved[cell] = float(barriers[SUNK, cell]) - had
    stirred = False
    for cell in range(len(depth)):
        due = float(barriers[DUE, cell])
        if clear[cell] and (due != 0 or moved[cell] != 0):
            amount = min(max(moved[cell], -most), most) + _eased(due, seconds)
            due += moved[cell] - _give(depth, clear, cell, amount)
            barriers[DUE, cell], stirred = np.float32(due if abs(due) > 1e-9 else 0.0), True
    return stirred
