"""The twin of shaders/water/pyramid.glsl, halve.glsl and double.glsl, which explain it."""

from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, Record, inlined, jitable, kernel
from tidewright.systems.water.solver import pyramid
from tidewright.systems.water.solver.scalars import HALF, ONE, ZERO, Float, flush, reciprocal

KNEE, BEND, WHOLE, LEAST_MASS = map(Float, (0.7, 0.8333333, pyramid.WHOLE, 1e-9))


class Node(Record):
    x: Float
    y: Float
    mass: Float
    shallowness: Float


class Rung(Record):
    """A `Level`, with the place of its first node."""

    first: int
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
def _load(nodes: Array[Node], level: Rung, column: int, row: int) -> Texel:
    if not (0 <= column < level.width and 0 <= row < level.height):
        return Texel(ZERO, ZERO, ZERO, ZERO)
    node = nodes[level.first + row * level.width + column]
    return Texel(node.x, node.y, node.mass, node.shallowness)


@inlined
def _single(fine: Rung) -> int:
    return (fine.width + 1) >> 2 if fine.width & 1 else fine.width


@inlined
def _pair(nodes: Array[Node], fine: Rung, number: int, row: int) -> Pair:
    start, single = 2 * number - (number > _single(fine)), number == _single(fine)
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
def _reflection(nodes: Array[Node], fine: Rung, face: int, row: int) -> Float:
    return (
        ONE
        if _load(nodes, fine, face, row - 1).mass > 0 or _load(nodes, fine, face, row + 1).mass > 0
        else -ONE
    )


@inlined
def _reflections(nodes: Array[Node], fine: Rung, pairs: Pairs, row: int) -> Signs:
    before, pair, after = pairs
    if _leads_on(before) and _leads_on(pair) and min(before.from_ahead, after.from_behind) == 1:
        return ONE, ONE  # there is no wall, so do not look
    back, front = before if _leads_on(before) else pair, after if _leads_on(pair) else pair
    orphaned = before.second.mass > 0 and _is_split(before)
    behind = _reflection(nodes, fine, back.start - 1 - orphaned + (back.first.mass == 0), row)
    ahead = _reflection(nodes, fine, front.start + (not (front.single or _is_split(front))), row)
    return min(behind + (before.second.mass if orphaned else ZERO), ONE), ahead


@inlined
def _shares(coarse: Rung, number: int, pairs: Pairs, second: bool, signs: Signs, variance: Float) -> Shares:
    before, pair, after = pairs
    joined, linked = pair.first.mass > 0, pair.second.mass > 0
    if second and (pair.single or _is_split(pair)):
        return Shares(ZERO, ZERO, ONE if linked and not pair.single else ZERO, ZERO)
    back, onward = _leads_on(before) and (joined or not second), linked and (joined or second)
    offset = (Float(pair.start + second) + HALF) * coarse.ratio - (Float(number) + HALF)
    moment = variance + offset * offset
    low, own, high = HALF * (moment - offset), ONE - moment, HALF * (moment + offset)
    cut_low = low - low * before.from_ahead if back else low
    cut_high = high - high * after.from_behind if onward else high
    mirrored = own + (signs[0] * cut_low + signs[1] * cut_high)
    return Shares(low - cut_low, own + (cut_low + cut_high), high - cut_high, mirrored)


@inlined
def _held_back(reach: Float, shallowness: Float) -> Float:
    x = reach * abs(shallowness)
    over = max(x - KNEE, ZERO)
    return max(ONE - (x - BEND * over * over), ZERO) if x < WHOLE else ZERO


@inlined
def _added(total: Texel, node: Texel, along: Float, across: Float) -> Texel:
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


@jitable
def _halve(nodes: Array[Node], fine: Rung, coarse: Rung, plane: bool) -> None:
    for row in range(fine.height):
        for number in range((fine.width + 1) >> 1):
            before, pair = _pair(nodes, fine, number - 1, row), _pair(nodes, fine, number, row)
            after, total = _pair(nodes, fine, number + 1, row), Texel(ZERO, ZERO, ZERO, ZERO)
            pairs = before, pair, after
            signs = _reflections(nodes, fine, pairs, row)
            for second in (False, True):
                along = _given(coarse, number, pairs, second, signs, coarse.along)
                across = _given(coarse, number, pairs, second, signs, coarse.across)
                total = _added(total, before.second if second else before.first, along.low, across.low)
                total = _added(total, pair.second if second else pair.first, along.mirrored, across.own)
                total = _added(total, after.second if second else after.first, along.high, across.high)
            per_mass = reciprocal(total.mass) if total.mass > LEAST_MASS else ZERO
            x, y = flush(total.x * per_mass), flush(total.y * per_mass)
            mass, shallowness = (
                coarse.ratio * total.mass if per_mass > 0 else ZERO,
                total.shallowness * per_mass,
            )
            onward = _leads_on(pair)
            node = nodes[coarse.first + (number * coarse.width + row if plane else number)]
            if plane:
                above = _pair(nodes, fine, number, row + 1)
                by_second = pair.second.shallowness > 0 and not (_is_split(pair) or _is_split(above))
                node.x, node.y = y, x
                node.mass = mass if pair.first.shallowness > 0 or by_second else -mass
                node.shallowness = shallowness if onward else -shallowness
            else:
                node.x, node.y, node.mass, node.shallowness = x, y, mass if onward else -mass, shallowness


@inlined
def _sum(sums: Array[Node], fine: Rung, coarse: Rung, number: int, row: int, plane: bool) -> Texel:
    number = min(max(number, 0), (fine.width - 1) >> 1)
    node = sums[coarse.first + (number * coarse.width + row if plane else number)]
    return Texel(node.y, node.x, node.mass, ZERO) if plane else Texel(node.x, node.y, node.mass, ZERO)


@inlined
def _hand_down(sums: Array[Node], at: int, node: Texel, x: Float, y: Float, held: Float) -> None:
    total = sums[at]
    total.x, total.y, total.mass = flush(x + held * node.x), flush(y + held * node.y), held


@jitable
def _double(nodes: Array[Node], sums: Array[Node], fine: Rung, coarse: Rung, plane: bool) -> None:
    for row in range(fine.height):
        for number in range((fine.width + 1) >> 1):
            before, pair = _pair(nodes, fine, number - 1, row), _pair(nodes, fine, number, row)
            pairs = before, pair, _pair(nodes, fine, number + 1, row)
            own = _sum(sums, fine, coarse, number, row, plane)
            low = _sum(sums, fine, coarse, number - 1, row, plane)
            high = _sum(sums, fine, coarse, number + 1, row, plane)
            signs = _reflections(nodes, fine, pairs, row)
            for second in range(2 - pair.single):
                node = pair.second if second else pair.first
                share = _shares(coarse, number, pairs, second == 1, signs, coarse.along)
                taken = share.low * low.mass + share.own * own.mass + share.high * high.mass
                x = share.low * low.x + share.mirrored * own.x + share.high * high.x - taken * node.x
                share = _shares(coarse, number, pairs, second == 1, signs, coarse.across)
                taken = share.low * low.mass + share.own * own.mass + share.high * high.mass
                y = share.low * low.y + share.own * own.y + share.high * high.y - taken * node.y
                held = _held_back(fine.reach, node.shallowness)
                if fine.begins_octave:
                    held = min(max(taken + (held - _held_back(coarse.reach, node.shallowness)), ZERO), ONE)
                _hand_down(sums, fine.first + row * fine.width + pair.start + second, node, x, y, held)


@kernel
def filter_slopes(levels: Array[Rung], nodes: Array[Node], sums: Array[Node]) -> None:
    """From the first level's `nodes` to its `sums`."""
    plane, top = levels[0].height > 1, levels[len(levels) - 1]
    for index in range(len(levels) - 1):
        _halve(nodes, levels[index], levels[index + 1], plane)
    for at in range(top.first, top.first + top.width * top.height):
        node = Texel(nodes[at].x, nodes[at].y, nodes[at].mass, nodes[at].shallowness)
        _hand_down(sums, at, node, ZERO, ZERO, _held_back(top.reach, node.shallowness))
    for index in range(len(levels) - 2, -1, -1):
        _double(nodes, sums, levels[index], levels[index + 1], plane)
