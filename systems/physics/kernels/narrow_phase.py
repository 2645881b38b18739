"""From pairs of parts to manifolds.

Contacts are speculative (Catto, "Continuous Collision", 2013): parts that will meet in this tick get the
manifold of that moment, and the solver lets them close the gap and no more.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels.broad_phase import (
    INDEX,
    INDEX_BITS,
    MARGIN,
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
from tidewright.systems.physics.kernels.pairs import wake
from tidewright.systems.physics.kernels.records import (
    CHARACTER,
    RIGID,
    Corner,
    Link,
    Manifold,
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
LINE_MARGIN = 0.005
"""Metres that two lines keep apart. A contact gives a little, and they have no depth to give into."""
NONE, NEAR, MEETING = range(3)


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
    face, side = (corners[face_a], 1.0) if cos_a >= cos_b else (corners[face_b], -1.0)
    nx, ny = side * face.nx, side * face.ny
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
    (x, y, dx, dy), (last_x, last_y) = path, last_normal
    touched, slack, outcome = last_x != 0 or last_y != 0, -1.0, MEETING
    gap, nx, ny = separation(corners, a, b, x, y)
    if touched and nx * last_x + ny * last_y < PARALLEL and gap < FLUSH and a.radius + b.radius == 0:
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
    if first.kind != RIGID or second.kind != RIGID:
        # A body that rocks on level ground must not be pushed along it.
        ground, side = (a, 1.0) if first.kind != RIGID else (b, -1.0)
        cosine, face = facing(corners, ground, side * nx, side * ny)
        nx, ny = (side * corners[face].nx, side * corners[face].ny) if cosine > PARALLEL else (nx, ny)
    inside = gap < -ONE_WAY_DEPTH and (first.placed or second.placed or not touched)
    x1, y1, gap1, x2, y2, gap2 = contact_points(corners, a, b, x, y, nx, ny, slack)
    if gap1 == FAR or passes(a, b, first, second, nx, ny, inside):
        return NONE
    closed = x * nx + y * ny + (CHARACTER_MARGIN if CHARACTER in (first.kind, second.kind) else 0.0)
    closed += LINE_MARGIN if a.inner + b.inner == 0 else 0.0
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
        if its.dropped or not firm:
            continue
        above = _heights(one, slider == link.a, up_x, up_y) - _heights(floor, slider == its.a, up_x, up_y)
        level = side * (one.nx * up_x + one.ny * up_y) > PARALLEL
        if above > (-FLUSH if level else FLUSH):  # it is more floor, or stands above it
            continue
        if facing(corners, support, up_x, up_y)[0] < PARALLEL:  # a corner is no floor
            continue
        lift = side * (FLUSH - min(height, 0.0))
        fall = (beneath.dx - body.dx) * up_x + (beneath.dy - body.dy) * up_y
        held = side * max(fall - max(height, 0.0), 0.0)
        dx, dy = second.dx - first.dx + up_x * held, second.dy - first.dy + up_y * held
        path = up_x * lift, up_y * lift, dx, dy
        return _collide(corners, a, b, first, second, path, (0.0, 0.0), one) != MEETING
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
