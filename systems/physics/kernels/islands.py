"""Groups the bodies that constrain each other, so that each group sleeps as one and gets the substeps it needs."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Record, inlined, jitable, kernel
from tidewright.systems.physics.kernels.broad_phase import INDEX_BITS
from tidewright.systems.physics.kernels.joints import JointState
from tidewright.systems.physics.kernels.placing import length
from tidewright.systems.physics.kernels.records import RIGID, Link, Proxy, State

SLEEP_SPEED, SLEEP_SECONDS = 0.01, 0.5
SUBSTEPS, JOINTED_SUBSTEPS, MOST_SUBSTEPS = 4, 8, 64
BATCH_SIZE = 512
"""Small islands are solved together, as many as stay in the processor's cache."""
# A task is a batch, a phase and an index, as one number. Sorted, they are the solver's work.
BODY, JOINT, CONTACT = range(3)
PHASE_BITS, SUBSTEP_BITS = 7, 7
COLORS = 30


class Island(Record):
    """It has the index of its first body."""

    heaviest: float
    lightest: float  # of the bodies that are between two others
    size: int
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
    bodies[first].constraints += 1
    bodies[second].constraints += 1
    if bodies[first].kind == RIGID and bodies[second].kind == RIGID:
        first, second = _root(bodies, first), _root(bodies, second)
        bodies[max(first, second)].island = min(first, second)


@inlined
def _substeps(island: Island) -> int:
    """A light body passes a load on like a spring, whose stiffness goes with the square of the substeps."""
    wanted = 2.5 * math.sqrt(island.heaviest / island.lightest)
    least = JOINTED_SUBSTEPS if island.jointed else SUBSTEPS
    return max(int(min(wanted, MOST_SUBSTEPS) + 1) & ~1, least)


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


@kernel
def plan(
    bodies: Array[State],
    proxies: Array[Proxy],
    links: Array[Link],
    joints: Array[JointState],
    islands: Array[Island],
    tasks: Array[int],
) -> int:
    """`islands` start as zeros. Returns the count of `tasks`; sort that many."""
    for index in range(len(bodies)):
        bodies[index].island, islands[index].lightest = index, math.inf
    for index in range(len(links)):
        _join(bodies, proxies[links[index].a].body, proxies[links[index].b].body)
    for index in range(len(joints)):
        if joints[index].active:
            _join(bodies, joints[index].a, joints[index].b)
    for index in range(len(bodies)):
        body = bodies[index]
        if body.kind == RIGID:
            body.island = _root(bodies, index)
            island, mass = islands[body.island], 1 / body.inverse_mass
            island.awake = island.awake or not (body.asleep or body.still >= SLEEP_SECONDS)
            island.heaviest, island.size = max(island.heaviest, mass), island.size + body.constraints
            if body.constraints > 1:
                island.lightest = min(island.lightest, mass)
    for index in range(len(joints)):
        if joints[index].active:
            islands[bodies[joints[index].a].island].jointed = islands[
                bodies[joints[index].b].island
            ].jointed = True
    count = batch = filled = 0
    for index in range(len(bodies)):
        body = bodies[index]
        island = islands[body.island]
        body.asleep = body.kind == RIGID and not island.awake
        if body.asleep:
            body.dx = body.dy = body.turn = 0.0
        if island.awake and island.size:
            if body.island == index:
                batch, filled = (
                    (batch + 1, island.size) if filled > 2 * BATCH_SIZE else (batch, filled + island.size)
                )
                island.batch = batch << SUBSTEP_BITS | _substeps(island)
            tasks[count], count = _task(island.batch, BODY, index), count + 1
    for index in range(len(joints)):
        if joints[index].active:
            first, second = bodies[joints[index].a], bodies[joints[index].b]
            island = islands[first.island if first.kind == RIGID else second.island]
            if island.awake:
                tasks[count], count = _task(island.batch, JOINT, index), count + 1
    for index in range(len(links)):
        first, second = bodies[proxies[links[index].a].body], bodies[proxies[links[index].b].body]
        island = islands[first.island if first.kind == RIGID else second.island]
        if island.awake:
            tasks[count], count = _task(island.batch, CONTACT + _color(first, second), index), count + 1
    return count


@jitable
def count_stillness(body: State, slowing: bool, delta: float) -> None:
    """A body that touches nothing sleeps only if nothing pushes it, and it would have stopped anyway."""
    speed = length(body.vx, body.vy) + abs(body.spin) * body.reach
    moved = length(body.dx, body.dy) + abs(body.turn) * body.reach
    settling = body.constraints > 0 or (
        not (body.ax or body.ay or body.angular_acceleration) and (slowing or not speed)
    )
    body.still = body.still + delta if settling and max(speed, moved / delta) < SLEEP_SPEED else 0.0
