"""Halves and doubles strips of the pyramid's levels. Here no level is stored on its side.

A row is first treated as open water, several nodes at a time. Those near walls are then done again by the
whole rule, in cpu_pyramid.py. In open water both give the same bits.
"""

from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, inlined, jitable, threaded
from tidewright.systems.gpu.scalars import ONE, ZERO, lesser
from tidewright.systems.water.solver.cpu_kernel import LANES, Layer, load, store
from tidewright.systems.water.solver.cpu_pyramid import (
    HELD,
    MASS,
    SHALLOWNESS,
    Fit,
    Rung,
    Shares,
    Texel,
    added,
    coarse_place,
    double_node,
    fit_of,
    halve_node,
    hand_down,
    handed,
    held_back,
    keep,
    open_shares,
    place,
    single_number,
    sum_at,
    texel,
)
from tidewright.systems.water.solver.strips import Strip

MARGIN = 2  # pairs that a node reads on either side


class Run(NamedTuple):
    """Coarse nodes that lie side by side in memory, and have ordinary pairs all round."""

    length: int
    coarse: int  # where the first lies,
    fine: int  # and its pair,
    number: int  # with their places along the axis that is halved
    start: int
    onwards: int  # 1 if the run lies along that axis, and 0 if across it


class Pairs(NamedTuple):
    """Where a run's pairs are read: each node's pair lies just after the last one's."""

    first: int
    second: int  # the distance within a pair,
    onward: int  # and to the next pair along the axis


@inlined
def _is_upright(strip: Strip, coarse: Rung) -> bool:
    """Whether its level was halved along y."""
    return coarse.next_row > 0 and strip.level % 2 == 0


@inlined
def _is_dry(nodes: Layer, fine: Rung, x: int, y: int, upright: bool) -> bool:
    """Whether the pair beneath this coarse node is."""
    number, row, single = y if upright else x, x if upright else y, single_number(fine)
    at = place(fine, 2 * number - (number > single), row)
    return bool(
        load(nodes, MASS, at) == 0 and load(nodes, MASS, at + fine.next_column * (number != single)) == 0
    )


@jitable
def _wet_span(nodes: Layer, fine: Rung, strip: Strip, y: int, upright: bool) -> tuple[int, int]:
    """The part of a strip's row that is left when its dry ends are cut off."""
    left, right = strip.left, strip.right
    while left < right and _is_dry(nodes, fine, left, y, upright):
        left += 1
    while left < right and _is_dry(nodes, fine, right - 1, y, upright):
        right -= 1
    return left, right


@jitable
def _run(fine: Rung, coarse: Rung, strip: Strip, y: int, left: int, right: int, beyond_single: int) -> Run:
    """Over a wet span. It may take in more of the strip, since a part of a vector is done slowly."""
    single, last, upright = single_number(fine), (fine.width - 1) >> 1, _is_upright(strip, coarse)
    low, high = max(single + 2, 2) if beyond_single else 2, last if beyond_single else min(single - 1, last)
    least, most = (strip.left, strip.right) if upright else (max(strip.left, low), min(strip.right, high))
    left, right = max(left, least), min(right, most)
    if left >= right or (upright and not low <= y < high):
        return Run(0, 0, 0, 0, 0, 0)
    length = min((right - left + LANES - 1) // LANES * LANES, most - least)
    left = min(left, most - length)
    number, row = (y, left) if upright else (left, y)
    start = 2 * number - beyond_single
    return Run(length, coarse_place(coarse, number, row), place(fine, start, row), number, start, 1 - upright)


@jitable
def _line_up(nodes: Layer, fine: Rung, run: Run, lines: Layer) -> Pairs:
    """Pairs that lie along a row are first parted into `lines`."""
    if not run.onwards:
        return Pairs(run.fine, fine.next_column, 2 * fine.next_column)
    second, source = run.length + 2 * MARGIN, run.fine - 2 * MARGIN
    for channel in range(4):
        for index in range(second - 1):
            store(lines, channel, index, load(nodes, channel, source + 2 * index))
            store(lines, channel, second + index, load(nodes, channel, source + 2 * index + 1))
    return Pairs(MARGIN, second, 1)


@inlined
def _is_open(nodes: Layer, at: int, pairs: Pairs) -> bool:
    """Whether water runs into the pair before this one, and out of the one after."""
    before, after, second = at - pairs.onward, at + pairs.onward, pairs.second
    least = lesser(load(nodes, MASS, before - pairs.onward + second), load(nodes, MASS, before))
    least = lesser(least, lesser(load(nodes, MASS, before + second), load(nodes, MASS, at)))
    least = lesser(least, lesser(load(nodes, MASS, at + second), load(nodes, MASS, after)))
    return bool(lesser(least, load(nodes, MASS, after + second)) > ZERO)


@inlined
def _shares(fit: Fit, number: int, column: int) -> tuple[Shares, Shares]:
    return open_shares(fit.ratio, number, column, fit.along), open_shares(
        fit.ratio, number, column, fit.across
    )


@inlined
def _gathered(total: Texel, nodes: Layer, at: int, onward: int, number: int, column: int, fit: Fit) -> Texel:
    """From one node of each of three pairs."""
    along, across = _shares(fit, number - 1, column - 2)
    total = added(total, texel(nodes, at - onward), along.high, across.high)
    along, across = _shares(fit, number, column)
    total = added(total, texel(nodes, at), along.own, across.own)
    along, across = _shares(fit, number + 1, column + 2)
    return added(total, texel(nodes, at + onward), along.low, across.low)


@jitable
def _halve_run(source: Layer, pairs: Pairs, run: Run, fit: Fit, plane: bool, nodes: Layer) -> None:
    """Leaves no mass in a node that is near a wall."""
    for index in range(run.length):
        at, number, start = (
            pairs.first + index,
            run.number + index * run.onwards,
            run.start + 2 * index * run.onwards,
        )
        total = _gathered(Texel(ZERO, ZERO, ZERO, ZERO), source, at, pairs.onward, number, start, fit)
        total = _gathered(total, source, at + pairs.second, pairs.onward, number, start + 1, fit)
        is_open = _is_open(source, at, pairs) & ((load(source, SHALLOWNESS, at) > ZERO) | (not plane))
        keep(nodes, run.coarse + index, plane, total, fit.ratio if is_open else ZERO, True, True)


@threaded
def halve(strips: Array[Strip], lines: Layer, levels: Array[Rung], nodes: Layer, sums: Layer) -> None:
    """Makes these strips of coarser levels, in order. The last level turns back at once."""
    for index in range(len(strips)):
        strip = strips[index]
        fine, coarse = levels[strip.level - 1], levels[strip.level]
        plane, upright, fit = coarse.next_row > 0, _is_upright(strip, coarse), fit_of(fine, coarse)
        for y in range(strip.bottom, strip.top):
            origin = coarse_place(coarse, y, 0) if upright else coarse_place(coarse, 0, y)
            for at in range(origin + strip.left, origin + strip.right):
                store(nodes, MASS, at, ZERO)
            left, right = _wet_span(nodes, fine, strip, y, upright)
            for beyond_single in range(1 + fine.width % 2):
                run = _run(fine, coarse, strip, y, left, right, beyond_single)
                if run.length > 0:
                    pairs = _line_up(nodes, fine, run, lines)
                    _halve_run(nodes if upright else lines, pairs, run, fit, plane, nodes)
            for x in range(strip.left, strip.right):
                if load(nodes, MASS, origin + x) != ZERO:
                    continue
                if not left <= x < right or _is_dry(nodes, fine, x, y, upright):
                    store(nodes, SHALLOWNESS, origin + x, ZERO)
                else:
                    halve_node(nodes, fine, coarse, y if upright else x, x if upright else y)
            for at in range(
                origin + strip.left, origin + strip.right if strip.level == len(levels) - 1 else 0
            ):
                node = texel(nodes, at)
                hand_down(sums, at, node, ZERO, ZERO, held_back(coarse.reach, node.shallowness))


@jitable
def _double_run(
    source: Layer,
    pairs: Pairs,
    second: int,
    run: Run,
    fit: Fit,
    plane: bool,
    sums: Layer,
    next_sum: int,
    made: Layer,
) -> None:
    """`made` gets the sum of one node of each pair, which holds back -1 if it is near a wall."""
    for index in range(run.length):
        at, number, start = (
            pairs.first + index,
            run.number + index * run.onwards,
            run.start + 2 * index * run.onwards,
        )
        own, node = run.coarse + index, texel(source, at + second * pairs.second)
        coarser = (
            sum_at(sums, own - next_sum, plane),
            sum_at(sums, own, plane),
            sum_at(sums, own + next_sum, plane),
        )
        along, across = _shares(fit, number, start + second)
        x, y, held = handed(node, coarser, along, across, fit)
        hand_down(made, at + second * pairs.second, node, x, y, held if _is_open(source, at, pairs) else -ONE)


@threaded
def double(strips: Array[Strip], lines: Layer, levels: Array[Rung], nodes: Layer, sums: Layer) -> None:
    """Hands down from these strips of coarser levels, last first. A dry node's sum is never used."""
    made: Layer = lines[4:]  # type: ignore[index, assignment]
    for index in range(len(strips) - 1, -1, -1):
        strip = strips[index]
        fine, coarse = levels[strip.level - 1], levels[strip.level]
        plane, upright, fit = coarse.next_row > 0, _is_upright(strip, coarse), fit_of(fine, coarse)
        for y in range(strip.bottom, strip.top):
            left, right = _wet_span(nodes, fine, strip, y, upright)
            done = left
            for beyond_single in range(1 + fine.width % 2):
                run = _run(fine, coarse, strip, y, left, right, beyond_single)
                if run.length <= 0:
                    continue
                pairs = _line_up(nodes, fine, run, lines)
                source, target, next_sum = (nodes, sums, coarse.next_row) if upright else (lines, made, 1)
                for second in range(2):
                    _double_run(source, pairs, second, run, fit, plane, sums, next_sum, target)
                for channel in range(0 if upright else 3):
                    for n in range(run.length):
                        store(sums, channel, run.fine + 2 * n, load(made, channel, pairs.first + n))
                        store(
                            sums,
                            channel,
                            run.fine + 2 * n + 1,
                            load(made, channel, pairs.first + pairs.second + n),
                        )
                first = run.coarse - coarse_place(coarse, y, 0) if upright else run.number
                for x in range(done, min(first + run.length, right)):
                    near_wall = x < first or load(target, HELD, pairs.first + x - first) < ZERO
                    if near_wall and not _is_dry(nodes, fine, x, y, upright):
                        double_node(nodes, sums, fine, coarse, y if upright else x, x if upright else y)
                done = first + run.length
            for x in range(done, right):
                double_node(nodes, sums, fine, coarse, y if upright else x, x if upright else y)
