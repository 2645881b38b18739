"""Who notices whom: rigid bodies by their manifolds, and areas by where things are as the tick ends.

Each is one number: the entity that notices, then the other, then a bit that is set if that is an area.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.physics.kernels.broad_phase import bounds, overlapping
from tidewright.systems.physics.kernels.distance import cast, separation
from tidewright.systems.physics.kernels.pairs import notices
from tidewright.systems.physics.kernels.placing import compose, parent_frame
from tidewright.systems.physics.kernels.records import (
    AREA,
    NO_ROOM,
    RIGID,
    Link,
    Manifold,
    Memory,
    Space,
    State,
    Transforms,
)

TOUCHING = 1e-6


@inlined
def _pair(body: State, other: State) -> int:
    return body.entity << 32 | other.entity << 1 | (other.kind == AREA)


@kernel
def list_contacts(
    bodies: Array[State], manifolds: Array[Manifold], links: Array[Link], pairs: Array[int]
) -> int:
    count = 0
    for index in range(len(links)):
        first, second = bodies[links[index].body_a], bodies[links[index].body_b]
        for body, other in ((first, second), (second, first)):
            if manifolds[index].touching and notices(body, other):
                pairs[count], count = _pair(body, other), count + 1
    return count


@kernel
def look_back(transforms: Transforms, bodies: Array[State], memories: Array[Memory]) -> None:
    """Put each collider where it now is, with a motion that leads back to where it came from."""
    for index in range(len(bodies)):
        body, now = bodies[index], memories[index]
        if body.row < 0:
            body.count = 0  # areas do not notice terrain
            continue
        frame = compose(parent_frame(transforms, body.row), transforms, body.row)
        if body.kind == RIGID:
            body.dx, body.dy = now.x - body.x, now.y - body.y
        elif abs(frame.x - now.x) + abs(frame.y - now.y) > TOUCHING:  # a rigid parent has moved it since
            body.dx, body.dy = frame.x - now.x, frame.y - now.y
        body.x = frame.x
        body.y = frame.y
        body.angle = frame.angle
        body.dx = -body.dx
        body.dy = -body.dy
        body.turn = 0.0


@kernel
def list_overlaps(space: Space, monitoring: Array[bool], monitorable: Array[bool], pairs: Array[int]) -> int:
    """What has passed right through an area in this tick counts as in it."""
    bodies, proxies, corners, tree, leaves, _, found = space
    count = 0
    for index in range(len(leaves)):
        proxy = proxies[index]
        area = bodies[proxy.body]
        if area.kind != AREA or not monitoring[area.row]:
            continue
        for hit in range(overlapping(tree, leaves, bounds(proxy), found)):
            theirs = proxies[found[hit]]
            other = bodies[theirs.body]
            if theirs.body == proxy.body or not area.mask & other.layer:
                continue
            if other.kind == AREA and not monitorable[other.row]:
                continue
            dx, dy = other.dx - area.dx, other.dy - area.dy
            share, _, _, gap = cast(corners, proxy, theirs, 0.0, 0.0, dx, dy)
            if gap < TOUCHING or (share <= 1 and separation(corners, proxy, theirs, dx, dy)[0] >= TOUCHING):
                if count == len(pairs):
                    return NO_ROOM
                pairs[count], count = _pair(area, other), count + 1
    return count
