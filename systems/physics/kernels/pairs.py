"""Which parts may meet in this tick, and which sleeping bodies must wake."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels.bodies import index_of
from tidewright.systems.physics.kernels.broad_phase import (
    INDEX,
    INDEX_BITS,
    bounds,
    overlap,
    overlapping,
)
from tidewright.systems.physics.kernels.records import (
    NO_ROOM,
    RIGID,
    Manifold,
    Memory,
    Space,
    State,
)


@inlined
def notices(body: State, other: State) -> bool:
    """Whether `other` stops it."""
    if other.carrier == body.entity or (other.wall and body.holder != other.entity):
        return False
    return body.kind == RIGID and body.mask & other.layer != 0


@inlined
def wake(body: State) -> None:
    body.asleep, body.still = False, 0.0


@kernel
def recall(
    bodies: Array[State], memories: Array[Memory], old: Array[Manifold], delta: float, old_pairs: Array[int]
) -> None:
    """Wakes what has changed and what leant on it, and finds each old manifold's pair of proxies, or -1."""
    for index in range(len(bodies)):
        body, stamp = bodies[index], memories[index].stamp
        body.changed = body.changed or body.stamp != stamp
        pushed = body.vx != body.ax * delta or body.vy != body.ay * delta
        pushed = pushed or body.spin != body.angular_acceleration * delta
        # A new body may start asleep, but not one that fell asleep somewhere else.
        if (body.changed and (stamp >= 0 or body.still > 0)) or (body.asleep and pushed):
            wake(body)
        body.resting = not body.changed and (body.asleep or body.kind != RIGID)
    first = second = 0
    for index in range(len(old)):
        one = old[index]
        first = index_of(bodies, int(one.key_a), first)
        second = index_of(bodies, int(one.key_b), second)
        old_pairs[index] = -1
        if first >= 0 and (second < 0 or bodies[second].changed):
            wake(bodies[first])
        if second >= 0 and (first < 0 or bodies[first].changed):
            wake(bodies[second])
        if first < 0 or second < 0:
            continue
        if 0 <= one.part_a < bodies[first].count and 0 <= one.part_b < bodies[second].count:
            a = bodies[first].first + int(one.part_a)
            b = bodies[second].first + int(one.part_b)
            old_pairs[index] = a << INDEX_BITS | b


@jitable
def are_joined(joined: Array[int], first: int, second: int) -> bool:
    wanted = min(first, second) << INDEX_BITS | max(first, second)
    low = 0
    high = len(joined)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if joined[middle] < wanted else (low, middle)
    return low < len(joined) and joined[low] == wanted


@kernel
def find_pairs(space: Space, old_pairs: Array[int], pairs: Array[int]) -> int:
    """Returns their count; sort that many. Bodies that rest keep the pairs that they had."""
    bodies, proxies, _, tree, leaves, joined, found = space
    count = 0
    for index in range(len(old_pairs)):
        pair = old_pairs[index]
        if pair < 0:
            continue
        if bodies[proxies[pair >> INDEX_BITS].body].resting and bodies[proxies[pair & INDEX].body].resting:
            pairs[count], count = pair, count + 1
    for group in range(0, len(leaves), 4):  # siblings in the tree share one search
        near, parent = -1, tree[(len(tree) // 4 + group) // 4]
        for leaf in range(group, min(group + 4, len(leaves))):
            index = leaves[leaf] & INDEX
            proxy = proxies[index]
            body = bodies[proxy.body]
            if near < 0 and not body.resting:
                near = overlapping(tree, leaves, bounds(parent), found)
            for hit in range(0 if body.resting else near):
                theirs = proxies[found[hit]]
                if theirs.body == proxy.body or not overlap(bounds(proxy), bounds(theirs)):
                    continue
                other = bodies[theirs.body]
                if theirs.body < proxy.body and not other.resting:  # that one finds this one
                    continue
                met = notices(body, other) or notices(other, body)
                if met and not are_joined(joined, proxy.body, theirs.body):
                    if count == len(pairs):
                        return NO_ROOM
                    pairs[count] = min(index, found[hit]) << INDEX_BITS | max(index, found[hit])
                    count += 1
    return count
