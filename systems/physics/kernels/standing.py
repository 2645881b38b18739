"""Finds the static bodies that stand in a fluid, and places their parts in its own metres."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Record, inlined, kernel
from tidewright.systems.physics.kernels.bodies import FARTHEST, kind_of
from tidewright.systems.physics.kernels.placing import (
    compose,
    frame_at,
    in_physics,
    is_flat,
    parent_frame,
    parent_row,
    place_part,
    slot_of,
)
from tidewright.systems.physics.kernels.records import (
    CHARACTER,
    RIGID,
    STATIC,
    UNKNOWN_SHAPE,
    Box,
    Colliders,
    Corner,
    Dynamics,
    Library,
    Proxy,
    Transforms,
)

STEPS_A_METRE = float(1 << 20)


class Stand(Record):
    """A static body's shape and pose. While it is the same, so is what the body covers."""

    digest: int
    slot: int
    x: float
    y: float
    angle: float
    scale_x: float
    scale_y: float


@inlined
def _rides(
    transforms: Transforms, colliders: Colliders, dynamics: Dynamics, floats: Array[bool], row: int
) -> bool:
    """Whether it is part of something that floats or moves freely, as a boat's cabin is."""
    row = parent_row(transforms, row)
    while row >= 0:
        kind = kind_of(colliders, dynamics, row)
        if floats[row] or (colliders.present[row] and kind in (RIGID, CHARACTER)):
            return True
        row = parent_row(transforms, row)
    return False


@inlined
def _rounded(metres: float) -> float:
    """So that a body that is shifted along with the fluid has not moved."""
    return math.floor(metres * STEPS_A_METRE + 0.5) / STEPS_A_METRE


@kernel
def list_stands(
    transforms: Transforms,
    colliders: Colliders,
    dynamics: Dynamics,
    parts_water: Array[bool],
    floats: Array[bool],
    library: Library,
    start: int,
    stop: int,
    mask: int,
    x: float,
    y: float,
    width: float,
    height: float,
    stands: Array[Stand],
) -> int:
    """Those within reach of a rectangle whose lower left is at (x, y)."""
    count, parent, riding, outer = 0, 0, False, frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for row in range(start, stop):
        if not (in_physics(transforms, colliders, row) and parts_water[row] and colliders.layer[row] & mask):
            continue
        if floats[row] or kind_of(colliders, dynamics, row) != STATIC:  # a moored boat is no wall
            continue
        if transforms.parent[row] != parent:
            parent, outer = transforms.parent[row], parent_frame(transforms, row)
            riding = _rides(transforms, colliders, dynamics, floats, row)
        slot, frame = slot_of(library, colliders, row), compose(outer, transforms, row)
        if slot < 0:
            return UNKNOWN_SHAPE
        reach = library.shapes[slot].reach * max(abs(frame.scale_x), abs(frame.scale_y))
        near = -reach <= frame.x - x <= width + reach and abs(frame.y - y) <= height + reach
        sound = abs(frame.x) + abs(frame.y) + abs(frame.angle) + abs(frame.scale_x) + abs(frame.scale_y)
        if riding or is_flat(frame) or not (near and sound < FARTHEST):
            continue
        stand = stands[count]
        stand.digest, stand.slot = library.shapes[slot].digest, slot
        stand.x, stand.y, stand.angle = _rounded(frame.x - x), _rounded(frame.y - y), frame.angle
        stand.scale_x, stand.scale_y = frame.scale_x, frame.scale_y
        count += 1
    return count


@kernel
def place_stands(
    library: Library, stands: Array[Stand], proxies: Array[Proxy], corners: Array[Corner], bounds: Array[Box]
) -> None:
    count = at = 0
    for index in range(len(stands)):
        stand, box = stands[index], bounds[index]
        shape = library.shapes[stand.slot]
        frame = frame_at(stand.x, stand.y, stand.angle, stand.scale_x, stand.scale_y)
        box.left = box.bottom = FARTHEST
        box.right = box.top = -FARTHEST
        for number in range(shape.first, shape.first + shape.count):
            proxy = proxies[count]
            at, count = place_part(library, number, frame, proxy, corners, at), count + 1
            box.left, box.bottom = min(box.left, proxy.left), min(box.bottom, proxy.bottom)
            box.right, box.top = max(box.right, proxy.right), max(box.top, proxy.top)
