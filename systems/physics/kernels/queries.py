"""What lies at a point, in a shape or along a path. These read the tables, so they are never stale."""

from __future__ import annotations

from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, Record, inlined, jitable, kernel
from tidewright.systems.physics.kernels.broad_phase import Bounds, bounds, overlap, swept
from tidewright.systems.physics.kernels.distance import GRAZING, MISSED, cast, touching_point
from tidewright.systems.physics.kernels.placing import (
    Frame,
    compose,
    frame_at,
    in_physics,
    is_beneath,
    is_flat,
    parent_frame,
    place_part,
    slot_of,
    to_outer,
)
from tidewright.systems.physics.kernels.records import (
    NO_ROOM,
    TERRAIN_LAYER,
    UNKNOWN_SHAPE,
    Colliders,
    Corner,
    Ground,
    Library,
    Proxy,
    Transforms,
)

BODIES, AREAS = 1, 2

EVERYWHERE = -1e300, -1e300, 1e300, 1e300


class Hit(Record):
    x: float
    y: float
    nx: float
    ny: float
    entity: int
    travel_x: float
    travel_y: float
    remainder_x: float
    remainder_y: float


class Scene(NamedTuple):
    """All that a query reads, and room for its work. The asker's own parts come first among the proxies."""

    transforms: Transforms
    colliders: Colliders
    library: Library
    grounds: Array[Ground]
    proxies: Array[Proxy]
    corners: Array[Corner]
    hits: Array[Hit]
    start: int  # the rows that can hold colliders
    stop: int


@inlined
def _reaches(x: float, y: float, reach: float, box: Bounds) -> bool:
    return max(box[0] - x, box[1] - y, x - box[2], y - box[3]) <= reach


@jitable
def add_parts(
    library: Library,
    proxies: Array[Proxy],
    corners: Array[Corner],
    slot: int,
    frame: Frame,
    entity: int,
    box: Bounds,
    count: int,
) -> int:
    """Adds to `count` proxies those of a shape's parts that may be in a box. Returns the new count."""
    shape, scale = library.shapes[slot], max(abs(frame.scale_x), abs(frame.scale_y))
    for number in range(shape.first, shape.first + (0 if is_flat(frame) else shape.count)):
        part = library.parts[number]
        x, y = to_outer(frame, part.center_x, part.center_y)
        if _reaches(x, y, part.outer * scale, box):
            at = proxies[count - 1].first + proxies[count - 1].count if count else 0
            if count == len(proxies) or at + max(part.count, part.oval_count) > len(corners):
                return NO_ROOM
            proxy = proxies[count]
            place_part(library, number, frame, proxy, corners, at)
            proxy.body = entity
            count += overlap(bounds(proxy), box)
    return count


@jitable
def gather(scene: Scene, box: Bounds, mask: int, kinds: int, asker: int, count: int) -> int:
    """Adds the parts of colliders and of the ground, in that order, but none from the row `asker` down."""
    transforms, colliders, library = scene.transforms, scene.colliders, scene.library
    parent, outer = 0, frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for row in range(scene.start, scene.stop):
        wanted = colliders.layer[row] & mask and kinds & (AREAS if colliders.sensor[row] else BODIES)
        if not (wanted and in_physics(transforms, colliders, row)):
            continue
        slot = slot_of(library, colliders, row)
        if slot < 0:
            return UNKNOWN_SHAPE
        if transforms.parent[row] != parent:
            parent, outer = transforms.parent[row], parent_frame(transforms, row)
        x, y = to_outer(outer, transforms.position[row, 0], transforms.position[row, 1])
        wide, tall = outer.scale_x * transforms.scale[row, 0], outer.scale_y * transforms.scale[row, 1]
        near = _reaches(x, y, library.shapes[slot].reach * max(abs(wide), abs(tall)), box)
        if count >= 0 and near and not is_beneath(transforms, row, asker):
            frame, entity = compose(outer, transforms, row), transforms.entities[row]
            count = add_parts(library, scene.proxies, scene.corners, slot, frame, entity, box, count)
    for index in range(len(scene.grounds) if mask & TERRAIN_LAYER and kinds & BODIES else 0):
        ground = scene.grounds[index]
        if count >= 0 and not ground.wall:
            frame = frame_at(ground.x, ground.y, 0.0, 1.0, 1.0)
            count = add_parts(
                library, scene.proxies, scene.corners, ground.slot, frame, ground.entity, box, count
            )
    return count


@jitable
def bounds_of(proxies: Array[Proxy], count: int) -> Bounds:
    left, bottom, right, top = bounds(proxies[0])
    for index in range(1, count):
        left, bottom = min(left, proxies[index].left), min(bottom, proxies[index].bottom)
        right, top = max(right, proxies[index].right), max(top, proxies[index].top)
    return left, bottom, right, top


@inlined
def _excluded(skipped: Array[int], entity: int) -> bool:
    found = False
    for index in range(len(skipped)):
        found |= skipped[index] == entity
    return found


@kernel
def sweep(
    scene: Scene,
    slot: int,
    x: float,
    y: float,
    angle: float,
    dx: float,
    dy: float,
    mask: int,
    kinds: int,
    skipped: Array[int],
) -> int:
    """Returns a count of hits: all that a shape overlaps, or with a motion the first that it comes to.

    A body that a moving shape starts inside is ignored.
    """
    proxies = scene.proxies
    corners = scene.corners
    hits = scene.hits
    moving = dx != 0 or dy != 0
    own = add_parts(scene.library, proxies, corners, slot, frame_at(x, y, angle, 1.0, 1.0), 0, EVERYWHERE, 0)
    if own <= 0:
        return own
    box = swept(bounds_of(proxies, own), dx, dy, GRAZING)
    count, first, found, earliest = gather(scene, box, mask, kinds, -1, own), own, 0, MISSED
    while first < count:
        entity, stop = proxies[first].body, first
        while stop < count and proxies[stop].body == entity:
            stop += 1
        nearest, share, normal, pair = MISSED, MISSED, (0.0, 0.0), (0, 0)
        for theirs in range(first, first if _excluded(skipped, entity) else stop):
            for ours in range(own):
                when, nx, ny, gap = cast(corners, proxies[theirs], proxies[ours], 0.0, 0.0, dx, dy)
                if when < share or (not moving and gap < nearest):
                    share, normal, pair = when, (nx, ny), (theirs, ours)
                nearest = min(nearest, gap)
        if (share < earliest and nearest >= -GRAZING) if moving else nearest <= GRAZING:
            earliest = share
            found = 1 if moving else found + 1
            share = share if moving else 0.0
            hit, a, b = hits[found - 1], proxies[pair[0]], proxies[pair[1]]
            hit.x, hit.y = touching_point(corners, a, b, dx * share, dy * share, normal[0], normal[1])
            hit.nx = normal[0]
            hit.ny = normal[1]
            hit.entity = entity
            hit.travel_x = dx * share
            hit.travel_y = dy * share
            hit.remainder_x, hit.remainder_y = dx - hit.travel_x, dy - hit.travel_y
        first = stop
    return min(count, found)
