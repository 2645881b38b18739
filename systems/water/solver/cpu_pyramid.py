"""The twin of shaders/water/pyramid.glsl, halve.glsl and double.glsl, for one node at a time."""

from typing import NamedTuple

from tidewright.ecs.world.kernels import Record, inlined, jitable
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    reciprocal,
)
from tidewright.systems.water.solver import pyramid
from tidewright.systems.water.solver.cpu_kernel import Layer, as_float, load, store

KNEE, BEND, WHOLE, LEAST_MASS = map(Float, (0.7, 0.8333333, pyramid.WHOLE, 1e-9))
MASS, SHALLOWNESS = 2, 3  # of a node, after its two slopes
HELD = 2  # of a sum


class Rung(Record):
    """A `Level`, and where its nodes lie."""

    first: int
    next_column: int
    next_row: int
    width: int
    height: int
    ratio: Float
    along: Float
    across: Float
    reach: Float
    begins_octave: bool


class Texel(NamedTuple):
    """A node's values, in registers."""

    x: Float
    y: Float
    mass: Float
    shallowness: Float


class Pair(NamedTuple):
    start: int
    single: bool
    first: Texel
    second: Texel
    from_behind: Float
    from_ahead: Float


Pairs = tuple[Pair, Pair, Pair]
Signs = tuple[Float, Float]


class Shares(NamedTuple):
    low: Float
    own: Float
    high: Float
    mirrored: Float


@inlined
def texel(nodes: Layer, at: int) -> Texel:
    return Texel(load(nodes, 0, at), load(nodes, 1, at), load(nodes, MASS, at), load(nodes, SHALLOWNESS, at))


@inlined
def place(level: Rung, column: int, row: int) -> int:
    return level.first + column * level.next_column + row * level.next_row


@inlined
def _load(nodes: Layer, level: Rung, column: int, row: int) -> Texel:
    if not (0 <= column < level.width and 0 <= row < level.height):
        return Texel(ZERO, ZERO, ZERO, ZERO)
    return texel(nodes, place(level, column, row))


@inlined
def single_number(fine: Rung) -> int:
    return (fine.width + 1) >> 2 if fine.width & 1 else fine.width


@inlined
def _pair(nodes: Layer, fine: Rung, number: int, row: int) -> Pair:
    start, single = 2 * number - (number > single_number(fine)), number == single_number(fine)
    first, second = _load(nodes, fine, start, row), _load(nodes, fine, start + (not single), row)
    split = first.mass < 0 and not single
    fill = min(HALF * (abs(first.mass) + (ZERO if split else abs(second.mass))), ONE)
    ahead, behind = second.mass > 0 and not split, _load(nodes, fine, start - 1, row).mass > 0
    return Pair(start, single, first, second, ONE if ahead else fill, ONE if behind else fill)


@inlined
def _is_split(pair: Pair) -> bool:
    return bool(pair.first.mass < 0 and not pair.single)


@inlined
def _leads_on(pair: Pair) -> bool:
    return bool(pair.second.mass > 0 and not _is_split(pair))


@inlined
def _reflection(nodes: Layer, fine: Rung, face: int, row: int) -> Float:
    return (
        ONE
        if _load(nodes, fine, face, row - 1).mass > 0 or _load(nodes, fine, face, row + 1).mass > 0
        else -ONE
    )


@inlined
def _reflections(nodes: Layer, fine: Rung, pairs: Pairs, row: int) -> Signs:
    before, pair, after = pairs
    if _leads_on(before) and _leads_on(pair) and min(before.from_ahead, after.from_behind) == 1:
        return ONE, ONE  # there is no wall, so do not look
    back, front = before if _leads_on(before) else pair, after if _leads_on(pair) else pair
    orphaned = before.second.mass > 0 and _is_split(before)
    behind = _reflection(nodes, fine, back.start - 1 - orphaned + (back.first.mass == 0), row)
    ahead = _reflection(nodes, fine, front.start + (not (front.single or _is_split(front))), row)
    return min(behind + (before.second.mass if orphaned else ZERO), ONE), ahead


@inlined
def open_shares(ratio: Float, number: int, column: int, variance: Float) -> Shares:
    offset = (as_float(column) + HALF) * ratio - (as_float(number) + HALF)
    moment = variance + offset * offset
    return Shares(HALF * (moment - offset), ONE - moment, HALF * (moment + offset), ONE - moment)


@inlined
def _shares(coarse: Rung, number: int, pairs: Pairs, second: bool, signs: Signs, variance: Float) -> Shares:
    before, pair, after = pairs
    joined, linked = pair.first.mass > 0, pair.second.mass > 0
    if second and (pair.single or _is_split(pair)):
        return Shares(ZERO, ZERO, ONE if linked and not pair.single else ZERO, ZERO)
    back, onward = _leads_on(before) and (joined or not second), linked and (joined or second)
    low, own, high, _ = open_shares(coarse.ratio, number, pair.start + second, variance)
    cut_low = low - low * before.from_ahead if back else low
    cut_high = high - high * after.from_behind if onward else high
    mirrored = own + (signs[0] * cut_low + signs[1] * cut_high)
    return Shares(low - cut_low, own + (cut_low + cut_high), high - cut_high, mirrored)


@inlined
def held_back(reach: Float, shallowness: Float) -> Float:
    x = reach * abs(shallowness)
    over = greater(x - KNEE, ZERO)
    return greater(ONE - (x - BEND * over * over), ZERO) if x < WHOLE else ZERO


@inlined
def added(total: Texel, node: Texel, along: Float, across: Float) -> Texel:
    mass = abs(node.mass)
    weight = across * mass
    x, y = total.x + along * mass * node.x, total.y + weight * node.y
    return Texel(x, y, total.mass + weight, total.shallowness + weight * abs(node.shallowness))


@inlined
def _given(coarse: Rung, number: int, pairs: Pairs, second: bool, signs: Signs, variance: Float) -> Shares:
    before, pair, after = pairs
    own = _shares(coarse, number, pairs, second, signs, variance)
    high = _shares(coarse, number - 1, (before, before, pair), second, signs, variance).high
    low = _shares(coarse, number + 1, (pair, after, after), second, signs, variance).low
    return Shares(high, own.own, low, own.mirrored)


class Fit(NamedTuple):
    """What a loop needs of two levels, in registers."""

    ratio: Float
    along: Float
    across: Float
    reach: Float
    other_reach: Float


@inlined
def fit_of(fine: Rung, coarse: Rung) -> Fit:
    return Fit(
        coarse.ratio, coarse.along, coarse.across, fine.reach, coarse.reach if fine.begins_octave else ZERO
    )


@inlined
def coarse_place(coarse: Rung, number: int, row: int) -> int:
    return place(coarse, row, number) if coarse.next_row else coarse.first + number


@inlined
def keep(nodes: Layer, at: int, plane: bool, total: Texel, ratio: Float, onward: bool, across: bool) -> None:
    wet = total.mass > LEAST_MASS
    per_mass = reciprocal(total.mass) if wet else ZERO
    x, y = flush(total.x * per_mass), flush(total.y * per_mass)
    mass, shallowness = ratio * total.mass if wet else ZERO, total.shallowness * per_mass
    store(nodes, 0, at, y if plane else x)
    store(nodes, 1, at, x if plane else y)
    store(nodes, MASS, at, mass if (across if plane else onward) else -mass)
    store(nodes, SHALLOWNESS, at, shallowness if onward | (not plane) else -shallowness)


@jitable
def halve_node(nodes: Layer, fine: Rung, coarse: Rung, number: int, row: int) -> None:
    before, pair = _pair(nodes, fine, number - 1, row), _pair(nodes, fine, number, row)
    after, total = _pair(nodes, fine, number + 1, row), Texel(ZERO, ZERO, ZERO, ZERO)
    pairs = before, pair, after
    signs = _reflections(nodes, fine, pairs, row)
    for second in (False, True):
        along = _given(coarse, number, pairs, second, signs, coarse.along)
        aside = _given(coarse, number, pairs, second, signs, coarse.across)
        total = added(total, before.second if second else before.first, along.low, aside.low)
        total = added(total, pair.second if second else pair.first, along.mirrored, aside.own)
        total = added(total, after.second if second else after.first, along.high, aside.high)
    across = bool(pair.first.shallowness > 0)
    if not across and pair.second.shallowness > 0:
        across = not (_is_split(pair) or _is_split(_pair(nodes, fine, number, row + 1)))
    keep(
        nodes,
        coarse_place(coarse, number, row),
        coarse.next_row > 0,
        total,
        coarse.ratio,
        _leads_on(pair),
        across,
    )


@inlined
def hand_down(sums: Layer, at: int, node: Texel, x: Float, y: Float, held: Float) -> None:
    store(sums, 0, at, flush(x + held * node.x))
    store(sums, 1, at, flush(y + held * node.y))
    store(sums, HELD, at, held)


@inlined
def sum_at(sums: Layer, at: int, plane: bool) -> Texel:
    x, y = load(sums, 0, at), load(sums, 1, at)
    return Texel(y if plane else x, x if plane else y, load(sums, HELD, at), ZERO)


@inlined
def handed(
    node: Texel, coarser: tuple[Texel, Texel, Texel], along: Shares, across: Shares, fit: Fit
) -> tuple[Float, Float, Float]:
    """The change in each slope, and the share that is held back."""
    low, own, high = coarser
    taken = along.low * low.mass + along.own * own.mass + along.high * high.mass
    x = along.low * low.x + along.mirrored * own.x + along.high * high.x - taken * node.x
    taken = across.low * low.mass + across.own * own.mass + across.high * high.mass
    y = across.low * low.y + across.own * own.y + across.high * high.y - taken * node.y
    held = held_back(fit.reach, node.shallowness)
    alike = bounded(taken + (held - held_back(fit.other_reach, node.shallowness)), ZERO, ONE)
    return x, y, alike if fit.other_reach > ZERO else held


@jitable
def double_node(nodes: Layer, sums: Layer, fine: Rung, coarse: Rung, number: int, row: int) -> None:
    pair, plane, last = _pair(nodes, fine, number, row), coarse.next_row > 0, (fine.width - 1) >> 1
    pairs = _pair(nodes, fine, number - 1, row), pair, _pair(nodes, fine, number + 1, row)
    low = sum_at(sums, coarse_place(coarse, max(number - 1, 0), row), plane)
    high = sum_at(sums, coarse_place(coarse, min(number + 1, last), row), plane)
    coarser = low, sum_at(sums, coarse_place(coarse, number, row), plane), high
    signs = _reflections(nodes, fine, pairs, row)
    for second in range(2 - pair.single):
        node = pair.second if second else pair.first
        along = _shares(coarse, number, pairs, second == 1, signs, coarse.along)
        across = _shares(coarse, number, pairs, second == 1, signs, coarse.across)
        x, y, held = handed(node, coarser, along, across, fit_of(fine, coarse))
        hand_down(sums, place(fine, pair.start + second, row), node, x, y, held)
