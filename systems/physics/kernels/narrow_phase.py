"""From overlapping boxes to manifolds.

Contacts are speculative (Catto, "Continuous Collision", 2013): parts that will meet in this tick get the
manifold of that moment, and the solver lets them close the gap and no more.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels.bodies import index_of
from tidewright.systems.physics.kernels.broad_phase import (
    INDEX,
    INDEX_BITS,
    MARGIN,
    overlap,
    overlapping,
    swing,
)
from tidewright.systems.physics.kernels.distance import (
    FAR,
    GRAZING,
    PARALLEL,
    cast,
    contact_points,
    facing,
    lowest,
    separation,
)
from tidewright.systems.physics.kernels.records import (
    CHARACTER,
    NO_ROOM,
    RIGID,
    Corner,
    Link,
    Manifold,
    Memory,
    Proxy,
    Space,
    State,
)

FLUSH = 0.004
"""Metres. Surfaces this nearly level are one."""
TOUCHING = 0.005
"""Metres. Nearer parts signal, so that a resting contact never flickers."""
ONE_WAY_DEPTH = 0.01
"""What is deeper than this in a one-way shape is passing through it."""
CHARACTER_MARGIN = 0.001
"""Metres that a character keeps from every surface, so that the seams between tiles catch nothing."""
NONE, NEAR, MEETING = range(3)


@inlined
def notices(body: State, other: State) -> bool:
    """Whether `other` stops it."""
    return (
        body.kind == RIGID
        and body.mask & other.layer != 0
        and (not other.wall or body.holder == other.entity)
    )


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
        if (body.changed and stamp >= 0) or (body.asleep and pushed):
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
        if (
            min(first, second) >= 0
            and 0 <= one.part_a < bodies[first].count
            and 0 <= one.part_b < bodies[second].count
        ):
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
        if (
            pair >= 0
            and bodies[proxies[pair >> INDEX_BITS].body].resting
            and bodies[proxies[pair & INDEX].body].resting
        ):
            pairs[count], count = pair, count + 1
    for group in range(0, len(leaves), 4):  # siblings in the tree share one search
        near, parent = -1, tree[(len(tree) // 4 + group) // 4]
        for leaf in range(group, min(group + 4, len(leaves))):
            index = leaves[leaf] & INDEX
            proxy = proxies[index]
            body = bodies[proxy.body]
            if near < 0 and not body.resting:
                near = overlapping(
                    tree, leaves, (parent.left, parent.bottom, parent.right, parent.top), found
                )
            for hit in range(0 if body.resting else near):
                theirs = proxies[found[hit]]
                if theirs.body == proxy.body or not overlap(proxy, theirs):
                    continue
                other = bodies[theirs.body]
                if (theirs.body < proxy.body and not other.resting) or are_joined(
                    joined, proxy.body, theirs.body
                ):
                    continue
                if notices(body, other) or notices(other, body):
                    if count == len(pairs):
                        return NO_ROOM
                    pairs[count] = min(index, found[hit]) << INDEX_BITS | max(index, found[hit])
                    count += 1
    return count


@inlined
def _lets_pass(proxy: Proxy, body: State, other: State, nx: float, ny: float, inside: bool) -> bool:
    """The normal points out of `proxy`. A character moves itself out of what it stands on."""
    if proxy.up_x or proxy.up_y:
        return inside or nx * proxy.up_x + ny * proxy.up_y < 0.1
    underfoot = body.floor == other.entity or nx * body.up_x + ny * body.up_y < -0.5
    return body.kind == CHARACTER and body.mask & other.layer != 0 and underfoot


@jitable
def passes(a: Proxy, b: Proxy, first: State, second: State, nx: float, ny: float, inside: bool) -> bool:
    return _lets_pass(a, first, second, nx, ny, inside) or _lets_pass(b, second, first, -nx, -ny, inside)


@jitable
def _last_face(
    corners: Array[Corner], a: Proxy, b: Proxy, nx: float, ny: float
) -> tuple[float, float, float]:
    """The gap along whichever face now looks most like an old normal."""
    cos_a, face_a = facing(corners, a, nx, ny)
    cos_b, face_b = facing(corners, b, -nx, -ny)
    nx, ny = (
        (corners[face_a].nx, corners[face_a].ny)
        if cos_a >= cos_b
        else (-corners[face_b].nx, -corners[face_b].ny)
    )
    return lowest(corners, b, nx, ny) + lowest(corners, a, -nx, -ny), nx, ny


@jitable
def _collide(
    corners: Array[Corner],
    a: Proxy,
    b: Proxy,
    first: State,
    second: State,
    path: tuple[float, float, float, float],
    last_normal: tuple[float, float],
    manifold: Manifold,
) -> int:
    """Sets a manifold's geometry, unless it returns `NONE`. `path` is the start and the motion of `b`."""
    (x, y, dx, dy), (last_x, last_y), slack, outcome = path, last_normal, -1.0, MEETING
    gap, nx, ny = separation(corners, a, b, x, y)
    if (
        (last_x or last_y)
        and nx * last_x + ny * last_y < PARALLEL
        and gap < FLUSH
        and not a.radius + b.radius
    ):
        # A corner that slides across a seam keeps to the face that it was on.
        last_gap, last_x, last_y = _last_face(corners, a, b, last_x, last_y)
        if last_gap > gap - FLUSH:
            gap, nx, ny, slack = last_gap, last_x, last_y, FLUSH
    closing = -(dx * nx + dy * ny)
    if GRAZING < gap < closing and slack < 0:
        share, nx, ny, _ = cast(corners, a, b, x, y, dx, dy)
        if share > 1:
            return NONE
        x, y = x + share * dx, y + share * dy
    elif gap > GRAZING:
        if first.kind == RIGID and second.kind == RIGID:  # something may stop one of them in this tick
            closing = max(closing, first.dx * nx + first.dy * ny, -(second.dx * nx + second.dy * ny))
        if gap > MARGIN + swing(a, first) + swing(b, second) + max(closing, 0.0):
            return NONE
        outcome = NEAR
    if (
        first.kind != RIGID or second.kind != RIGID
    ):  # a body that rocks on level ground is not pushed along it
        ground, side = (a, 1.0) if first.kind != RIGID else (b, -1.0)
        cosine, face = facing(corners, ground, side * nx, side * ny)
        nx, ny = (side * corners[face].nx, side * corners[face].ny) if cosine > PARALLEL else (nx, ny)
    inside = gap < -ONE_WAY_DEPTH and not (last_normal[0] or last_normal[1])
    x1, y1, gap1, x2, y2, gap2 = contact_points(corners, a, b, x, y, nx, ny, slack)
    if gap1 == FAR or passes(a, b, first, second, nx, ny, inside):
        return NONE
    closed = x * nx + y * ny + (CHARACTER_MARGIN if CHARACTER in (first.kind, second.kind) else 0.0)
    manifold.nx, manifold.ny, manifold.offset_x, manifold.offset_y = nx, ny, x, y
    manifold.x1, manifold.y1, manifold.gap1 = x1, y1, gap1 - closed
    manifold.x2, manifold.y2, manifold.gap2 = x2, y2, gap2 - closed if gap2 < FAR else FAR
    manifold.touching = 1.0 if min(manifold.gap1, manifold.gap2) < TOUCHING else 0.0
    return outcome


@inlined
def _heights(one: Manifold, on_b: bool, nx: float, ny: float) -> float:
    """How far along a direction its nearest points lie, on one of its parts as the tick begins."""
    first = one.x1 * nx + one.y1 * ny if one.gap1 < one.gap2 + FLUSH else -math.inf
    second = one.x2 * nx + one.y2 * ny if one.gap2 < one.gap1 + FLUSH else -math.inf
    return max(first, second) - (one.offset_x * nx + one.offset_y * ny if on_b else 0.0)


@jitable
def _is_ghost(
    bodies: Array[State],
    proxies: Array[Proxy],
    corners: Array[Corner],
    manifolds: Array[Manifold],
    links: Array[Link],
    number: int,
    slider: int,
) -> bool:
    """Whether proxy `slider` only meets this manifold's other part beneath a floor that it is on or lands on.

    Such a contact is with a seam. It is sought again along the floor and just above it, where it may vanish.
    """
    one, link = manifolds[number], links[number]
    a, b, side = proxies[link.a], proxies[link.b], 1.0 if slider == link.b else -1.0
    first, second, body = bodies[a.body], bodies[b.body], bodies[proxies[slider].body]
    obstacle = first if slider == link.b else second
    following = proxies[slider].manifolds if body.kind == RIGID or obstacle.count > 1 else -1
    while following >= 0:
        floor, its = manifolds[following], links[following]
        support = proxies[its.a if slider == its.b else its.b]
        beneath = bodies[support.body]
        following = its.next_b if slider == its.b else its.next_a
        up_x, up_y = (floor.nx, floor.ny) if slider == its.b else (-floor.nx, -floor.ny)
        height = min(floor.gap1, floor.gap2)
        firm = beneath.kind != RIGID or beneath.key == obstacle.key
        if body.kind == RIGID and obstacle.kind == RIGID:
            firm = firm or height < FLUSH or beneath.inverse_mass <= body.inverse_mass
        if its.dropped or not firm or side * (one.nx * up_x + one.ny * up_y) > PARALLEL:
            continue
        if _heights(one, slider == link.a, up_x, up_y) > _heights(floor, slider == its.a, up_x, up_y) + FLUSH:
            continue
        if facing(corners, support, up_x, up_y)[0] < PARALLEL:  # a corner is no floor
            continue
        lift = side * (FLUSH - min(height, 0.0))
        held = side * max(
            -max(height, 0.0) - (body.dx - beneath.dx) * up_x - (body.dy - beneath.dy) * up_y, 0.0
        )
        path = (
            up_x * lift,
            up_y * lift,
            second.dx - first.dx + up_x * held,
            second.dy - first.dy + up_y * held,
        )
        outcome = _collide(corners, a, b, first, second, path, (0.0, 0.0), one)
        return outcome != MEETING
    return False


@inlined
def _warm_start(one: Manifold, last: Manifold) -> None:
    if abs(one.gap1 - one.gap2) < MARGIN:
        one.force1, one.force2 = last.force1, last.force2
    elif one.gap1 < one.gap2:
        one.force1 = last.force1 + last.force2
    else:
        one.force2 = last.force1 + last.force2
    one.friction = last.friction


@kernel
def collide(
    space: Space,
    pairs: Array[int],
    old: Array[Manifold],
    old_pairs: Array[int],
    manifolds: Array[Manifold],
    links: Array[Link],
) -> int:
    """Fills `manifolds`, which start as zeros, and their `links`. Returns their count."""
    bodies, proxies, corners = space.bodies, space.proxies, space.corners
    count = cursor = 0
    for index in range(len(pairs)):
        pair, one, link = pairs[index], manifolds[count], links[count]
        while cursor < len(old) and old_pairs[cursor] < pair:
            cursor += 1
        known = cursor < len(old) and old_pairs[cursor] == pair
        link.a = pair >> INDEX_BITS
        link.b = pair & INDEX
        link.dropped = False
        link.settled = True
        a, b = proxies[link.a], proxies[link.b]
        link.body_a, link.body_b = a.body, b.body
        first, second = bodies[a.body], bodies[b.body]
        if known and first.resting and second.resting:
            manifolds[count] = old[cursor]
        else:
            last_normal = (old[cursor].nx, old[cursor].ny) if known and old[cursor].touching else (0.0, 0.0)
            path = 0.0, 0.0, second.dx - first.dx, second.dy - first.dy
            if _collide(corners, a, b, first, second, path, last_normal, one) == NONE:
                continue
            one.key_a = first.key
            one.part_a = link.a - first.first
            one.key_b = second.key
            one.part_b = link.b - second.first
            if one.nx * last_normal[0] + one.ny * last_normal[1] > 0.9:
                _warm_start(one, old[cursor])
            link.settled = one.force1 + one.force2 > 0
        link.next_a, link.next_b, a.manifolds, b.manifolds = a.manifolds, b.manifolds, count, count
        count += 1
    for index in range(count):
        link = links[index]
        for slider in (link.a, link.b):
            if not (link.settled or link.dropped):
                link.dropped = _is_ghost(bodies, proxies, corners, manifolds, links, index, slider)
    kept = 0
    for index in range(count):
        if not links[index].dropped:
            first, second = bodies[links[index].body_a], bodies[links[index].body_b]
            if first.changed != second.changed:
                wake(second if first.changed else first)
            one = manifolds[index]
            closing = (first.dx - second.dx) * one.nx + (first.dy - second.dy) * one.ny
            if closing > min(one.gap1, one.gap2):
                first.closing = max(first.closing, closing)
                second.closing = max(second.closing, closing)
            if kept < index:
                manifolds[kept], links[kept] = manifolds[index], links[index]
            kept += 1
    return kept
