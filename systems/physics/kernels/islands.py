"""Groups the bodies that constrain each other. Each group sleeps as one, and has its own substeps."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Record, inlined, jitable, kernel
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.systems.physics.kernels.broad_phase import INDEX_BITS
from tidewright.systems.physics.kernels.contacts import Pace
from tidewright.systems.physics.kernels.joints import JointState
from tidewright.systems.physics.kernels.placing import length
from tidewright.systems.physics.kernels.records import RIGID, Link, State

SLEEP_SPEED, SLEEP_SECONDS = 0.01, 0.5
SUBSTEPS, JOINTED_SUBSTEPS, MOST_SUBSTEPS = 4, 8, 64
DAMPING, SOFTEST = 1.5, 0.3
RECOVERY = 0.6
"""The share of an overlap that a substep removes, over its softness. Above 2, a tall stack would ring."""
DEEPEST_LANDING = 0.015  # m
SMALL = 0.3
"""Metres of reach. A smaller body gets more substeps, so that it sinks by no more of its size."""
BUDGET = 8000
"""Of substeps times `Island.size`, past which a pile of equal masses is left softer."""
DEEPEST = 64
BATCH_SIZE = 1024
"""Small islands are solved together, as many as stay in the processor's cache."""
# A task is a batch, a phase and an index, as one number. Sorted, they are the solver's work.
BODY, JOINT, CONTACT = range(3)
PHASE_BITS, SETTING_BITS = 7, 7
COLORS = 30


class Island(Record):
    """It has the index of its first body."""

    heaviest: float
    lightest: float  # of the bodies that are between two others
    closing: float  # metres in this tick, of its hardest impact
    ringing: float  # radians a second, of the body that its joints shake fastest
    smallest: float  # reach
    size: int  # its constraints, counted at each end
    depth: int  # the most bodies between one and the ground
    grounded: bool
    batch: int
    jointed: bool
    awake: bool


@jitable
def _root(bodies: Array[State], index: int) -> int:
    while bodies[index].island != index:
        bodies[index].island = bodies[bodies[index].island].island
        index = bodies[index].island
    return index


@inlined
def _join(bodies: Array[State], first: int, second: int) -> None:
    if first == second:
        return
    bodies[first].constraints += 1
    bodies[second].constraints += 1
    if bodies[first].kind == RIGID and bodies[second].kind == RIGID:
        first, second = _root(bodies, first), _root(bodies, second)
        bodies[max(first, second)].island = min(first, second)


@inlined
def _settings(island: Island, delta: float) -> int:
    """Its springiness, the substeps that it needs at rest, and those for this tick, as one number.

    One pass of the solver carries a load only from a body to the next, and a light body passes on little of
    it. So a deep island, or one with a light body under a heavy one, yields like a spring. Its period in
    substeps goes with the root below. More substeps make that brief, and the softness damps it.
    """
    ratio, depth = max(island.heaviest / island.lightest, 1.0), island.depth
    springiness = min(math.sqrt(depth * (depth / 2 + ratio)), 127.0)
    least = JOINTED_SUBSTEPS if island.jointed else SUBSTEPS
    most = max(min(BUDGET * math.sqrt(ratio) / island.size, MOST_SUBSTEPS), least)
    resting = min(max(1.15 * springiness * math.sqrt(max(SMALL / island.smallest, 1.0)), least), most)
    landing = (springiness - 1) * island.closing / DEEPEST_LANDING
    now = min(max(resting, landing, 2 * island.ringing * delta), most)
    return (int(springiness) << SETTING_BITS | int(resting)) << SETTING_BITS | int(now)


@inlined
def pace_of(batch: int, delta: float) -> tuple[int, Pace]:
    """With its substeps. Overlaps yield the same however short those are, or a change would kick a stack."""
    field = (1 << SETTING_BITS) - 1
    substeps, resting, springiness = (
        batch & field,
        batch >> SETTING_BITS & field,
        batch >> 2 * SETTING_BITS & field,
    )
    rate, softness = substeps / delta, min(DAMPING / springiness, SOFTEST)
    usual = min(resting * TICK_RATE, rate)
    return substeps, Pace(rate, softness, RECOVERY * softness * usual * usual / rate)


@inlined
def _deepen(first: State, second: State) -> bool:
    if abs(first.depth - second.depth) <= 1:
        return False
    first.depth, second.depth = min(first.depth, second.depth + 1), min(second.depth, first.depth + 1)
    return True


@inlined
def _task(batch: int, phase: int, index: int) -> int:
    return (batch << PHASE_BITS | phase) << INDEX_BITS | index


@inlined
def _color(first: State, second: State) -> int:
    """Contacts of one colour share no body, so the processor overlaps them. The ground has the last word."""
    color = 0 if first.kind == RIGID and second.kind == RIGID else COLORS
    taken = (first.colors if first.kind == RIGID else 0) | (second.colors if second.kind == RIGID else 0)
    while taken >> color & 1 and color < 2 * COLORS:
        color += 1
    first.colors, second.colors = first.colors | 1 << color, second.colors | 1 << color
    return color


@inlined
def _ends(joints: Array[JointState], links: Array[Link], edge: int) -> tuple[int, int]:
    """The bodies of each joint and then of each manifold. A joint that holds nothing has one at both ends."""
    if edge >= len(joints):
        return links[edge - len(joints)].body_a, links[edge - len(joints)].body_b
    return (joints[edge].a, joints[edge].b) if joints[edge].active else (0, 0)


@inlined
def _island_of(first: State, second: State) -> int:
    return first.island if first.kind == RIGID else second.island


@jitable
def _measure(
    bodies: Array[State], joints: Array[JointState], links: Array[Link], islands: Array[Island]
) -> None:
    for index in range(len(bodies)):
        body = bodies[index]
        if body.kind == RIGID:
            body.island = _root(bodies, index)
            island, mass = islands[body.island], 1 / body.inverse_mass
            island.awake |= not (body.asleep or body.still >= SLEEP_SECONDS)
            island.size += body.constraints
            island.closing = max(island.closing, body.closing)
            island.heaviest = max(island.heaviest, mass)
            island.ringing = max(island.ringing, math.sqrt(body.tension * body.inverse_inertia))
            if body.constraints > 1:
                island.lightest = min(island.lightest, mass)
                island.smallest = min(island.smallest, body.reach + 1e-9)
    for edge in range(len(joints) + len(links)):
        a, b = _ends(joints, links, edge)
        island = islands[_island_of(bodies[a], bodies[b])]
        island.grounded |= bodies[a].kind != bodies[b].kind
        island.jointed |= edge < len(joints) and a != b


@jitable
def _measure_depths(
    bodies: Array[State], joints: Array[JointState], links: Array[Link], islands: Array[Island]
) -> None:
    """From what cannot move, or else from the island's first body."""
    for index in range(len(bodies)):
        body = bodies[index]
        if body.kind == RIGID:
            body.depth = 1 if body.island == index and not islands[index].grounded else DEEPEST
    changing = True
    while changing:
        changing = False
        for edge in range(len(joints) + len(links)):
            a, b = _ends(joints, links, edge)
            island = islands[_island_of(bodies[a], bodies[b])]
            if island.awake and island.size * SUBSTEPS < BUDGET:  # a larger one counts as the deepest
                changing |= _deepen(bodies[a], bodies[b])
    for index in range(len(bodies)):
        island = islands[bodies[index].island]
        island.depth = max(island.depth, bodies[index].depth)


@kernel
def plan(
    bodies: Array[State],
    joints: Array[JointState],
    links: Array[Link],
    delta: float,
    islands: Array[Island],
    tasks: Array[int],
) -> int:
    """`islands` start as zeros. Returns the count of `tasks`; sort that many."""
    for index in range(len(bodies)):
        bodies[index].island = index
        islands[index].lightest = islands[index].smallest = math.inf
    for edge in range(len(joints) + len(links)):
        a, b = _ends(joints, links, edge)
        _join(bodies, a, b)
    _measure(bodies, joints, links, islands)
    _measure_depths(bodies, joints, links, islands)

    count = batch = filled = 0
    for index in range(len(bodies)):
        body = bodies[index]
        island = islands[body.island]
        body.asleep = body.kind == RIGID and not island.awake
        if body.asleep:
            body.dx = body.dy = body.turn = 0.0
        if not (island.awake and island.size):
            continue
        if body.island == index:
            if filled > BATCH_SIZE:
                batch, filled = (batch + 1) % 1024, 0
            filled += island.size
            island.batch = batch << 3 * SETTING_BITS | _settings(island, delta)
        tasks[count] = _task(island.batch, BODY, index)
        count += 1
    for edge in range(len(joints) + len(links)):
        a, b = _ends(joints, links, edge)
        island = islands[_island_of(bodies[a], bodies[b])]
        if island.awake and a != b:
            if edge < len(joints):
                tasks[count] = _task(island.batch, JOINT, edge)
            else:
                tasks[count] = _task(island.batch, CONTACT + _color(bodies[a], bodies[b]), edge - len(joints))
            count += 1
    return count


@jitable
def count_stillness(body: State, slowing: bool, delta: float) -> None:
    """A body that touches nothing sleeps only if nothing pushes it, and it would have stopped anyway."""
    speed = length(body.vx, body.vy) + abs(body.spin) * body.reach
    moved = length(body.dx, body.dy) + abs(body.turn) * body.reach
    pushed = body.ax != 0 or body.ay != 0 or body.angular_acceleration != 0
    settling = body.constraints > 0 or (not pushed and (slowing or speed == 0))
    body.still = body.still + delta if settling and max(speed, moved / delta) < SLEEP_SPEED else 0.0
