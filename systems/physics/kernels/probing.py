"""Reads the hulls from the tables as a tick begins."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.physics.kernels.hull_records import (
    PATCH_SIZE,
    SMALL_BOX,
    UNIT_BOX,
    Floater,
    Hulls,
    Outlines,
    Wakes,
)
from tidewright.systems.physics.kernels.placing import (
    Frame,
    compose,
    frame_at,
    is_flat,
    parent_frame,
    rotate,
)
from tidewright.systems.physics.kernels.records import UNKNOWN_SHAPE, Colliders, Dynamics, Transforms

HUGE = 1e12
"""Metres. A hull's measures are multiplied together, and below this no product overflows."""
SOUND, MISPLACED, TOO_SMALL, TOO_LARGE, NEGATIVE, BAD_WAKE = range(6)
ALL_LAYERS = 0xFFFFFFFF


@inlined
def _fault(hulls: Hulls, strength: float, row: int, frame: Frame) -> int:
    long, broad = hulls.size[row, 0], hulls.size[row, 1]
    if not abs(frame.x) + abs(frame.y) + abs(frame.angle) < math.inf:
        return MISPLACED
    if not (long > 0 and broad > 0 and hulls.thickness[row] > 0):
        return TOO_SMALL
    if not (long + abs(hulls.offset[row, 0]) < HUGE and broad + abs(hulls.offset[row, 1]) < HUGE):
        return TOO_LARGE
    if not 0 <= strength < HUGE:
        return BAD_WAKE
    return SOUND if 0 <= hulls.added_mass[row] < HUGE else NEGATIVE


@inlined
def _fit(
    body: Floater, hulls: Hulls, outlines: Outlines, slot: int, frame: Frame, kept_up: bool
) -> tuple[float, float]:
    """Chooses between the shape in `slot` and a box. Returns its centroid, turned with the hull."""
    row, shape = body.row, outlines.shapes[slot]
    long, broad, x, y = hulls.size[row, 0], hulls.size[row, 1], hulls.offset[row, 0], hulls.offset[row, 1]
    fitted = abs(long - shape.size_x) + abs(broad - shape.size_y) <= 1e-9
    unsized = not kept_up and long == 1 and broad == 1
    hulls.boxed[row] = slot == UNIT_BOX or not (fitted or unsized)
    if hulls.boxed[row]:
        body.outline = SMALL_BOX if max(long, broad) <= PATCH_SIZE else UNIT_BOX
        body.scale_x, body.scale_y = long, broad
        return x, y
    if fitted:
        x, y = x - shape.offset_x, y - shape.offset_y
    body.outline, body.scale_x, body.scale_y = slot, frame.scale_x, frame.scale_y
    return (shape.x + x) * frame.scale_x, (shape.y + y) * frame.scale_y


@kernel
def load_hulls(
    transforms: Transforms,
    colliders: Colliders,
    dynamics: Dynamics,
    hulls: Hulls,
    wakes: Wakes,
    outlines: Outlines,
    start: int,
    stop: int,
    bodies: Array[Floater],
    positions: Matrix[float],
) -> tuple[int, int]:
    """Fills `bodies`, which start as zeros. Returns how many come before any fault, and the fault."""
    count = parent = 0
    outer = frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for row in range(start, stop):
        whole = hulls.present[row] and transforms.present[row] and dynamics.has_velocity[row]
        if (
            not (whole and dynamics.has_body[row] and transforms.entities[row] > 0)
            or transforms.disabled[row]
        ):
            continue
        if transforms.parent[row] != parent:
            parent, outer = transforms.parent[row], parent_frame(transforms, row)
        body, frame, solid = bodies[count], compose(outer, transforms, row), colliders.present[row]
        body.row, body.entity, body.character = row, transforms.entities[row], dynamics.character[row]
        fault = _fault(hulls, wakes.strength[row] if wakes.present[row] else 0.0, row, frame)
        if fault != SOUND:
            return count, fault
        slot, number = UNIT_BOX, int(colliders.shapes[row])
        if solid:
            slot = outlines.slots[number] if number < len(outlines.slots) else -1
        if slot < 0:
            return UNKNOWN_SHAPE, SOUND
        x, y = _fit(body, hulls, outlines, slot, frame, dynamics.fits_hull[row])
        center_x = dynamics.center_of_mass[row, 0] * frame.scale_x
        center_y = dynamics.center_of_mass[row, 1] * frame.scale_y
        body.arm_x, body.arm_y = rotate(x - center_x, y - center_y, frame.sin, frame.cos)
        center_x, center_y = rotate(center_x, center_y, frame.sin, frame.cos)
        body.x, body.y, body.sin, body.cos = frame.x, frame.y, frame.sin, frame.cos
        body.pivot_x, body.pivot_y = frame.x + center_x, frame.y + center_y
        body.area = outlines.shapes[body.outline].area * abs(body.scale_x * body.scale_y)
        body.volume = body.area * hulls.thickness[row]
        body.vx, body.vy, body.spin = dynamics.linear[row, 0], dynamics.linear[row, 1], dynamics.angular[row]
        body.axes_cos = 1.0
        if not solid or body.character or colliders.sensor[row]:  # its velocity is in its parent's axes
            body.axes_sin, body.axes_cos = outer.sin, outer.cos
            body.vx, body.vy = rotate(body.vx, body.vy, outer.sin, outer.cos)
        if hulls.boxed[row]:
            spread = (body.scale_x * body.scale_x + body.scale_y * body.scale_y) / 12
            body.gyration_squared = spread + x * x + y * y
        body.layer = colliders.layer[row] if solid else 1
        body.mask = colliders.mask[row] if solid and not hulls.any_layer[row] else ALL_LAYERS
        if not body.area > 0 or (is_flat(frame) and not hulls.boxed[row]):
            body.mask = 0
        positions[count, 0], positions[count, 1] = frame.x, frame.y
        count += 1
    return count, SOUND


@kernel
def measure_boxes(bodies: Array[Floater], gyration_squared: Array[float]) -> None:
    """A hull that is a box turns as one. `load_hulls` leaves that to this, since the overlay calls it too."""
    for index in range(len(bodies)):
        if bodies[index].outline <= SMALL_BOX:
            gyration_squared[bodies[index].row] = bodies[index].gyration_squared
