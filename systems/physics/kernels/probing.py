"""Reads the hulls from the tables as a tick begins, and places the points at which they sample a fluid."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.physics.kernels.clipping import Line
from tidewright.systems.physics.kernels.hull_records import (
    PATCH_SIZE,
    SMALL_BOX,
    UNIT_BOX,
    Edge,
    Floater,
    Hulls,
    Outline,
    Outlines,
    Wakes,
    Water,
)
from tidewright.systems.physics.kernels.placing import (
    Frame,
    compose,
    frame_at,
    is_flat,
    length,
    parent_frame,
    rotate,
)
from tidewright.systems.physics.kernels.records import UNKNOWN_SHAPE, Colliders, Dynamics, Transforms

STRIP_WIDTH, FEWEST_STRIPS, MOST_STRIPS = 0.25, 4, 64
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


@kernel
def find_orphans(bodies: Array[Floater], hulls: Hulls, fluids: Array[int]) -> None:
    """Marks the hulls that were last over none of these entities, but over something."""
    for index in range(len(bodies)):
        body, last = bodies[index], hulls.water[bodies[index].row]
        body.orphan = last != 0
        for at in range(len(fluids)):
            body.orphan = body.orphan and fluids[at] != last


@inlined
def arm_to(body: Floater, shape: Outline, x: float, y: float) -> tuple[float, float]:
    """From the centre of mass to a point of the outline."""
    x, y = rotate((x - shape.x) * body.scale_x, (y - shape.y) * body.scale_y, body.sin, body.cos)
    return body.arm_x + x, body.arm_y + y


@inlined
def placed(body: Floater, shape: Outline, edge: Edge) -> Line:
    """An edge's arms. A disc's polygon does not turn, or it would come to rest on one of its sides."""
    if shape.disc and abs(body.scale_x) == abs(body.scale_y):
        x, y, scale = body.arm_x, body.arm_y, abs(body.scale_x)
        ax, ay = x + (edge.ax - shape.x) * scale, y + (edge.ay - shape.y) * scale
        return ax, ay, x + (edge.bx - shape.x) * scale, y + (edge.by - shape.y) * scale
    (ax, ay), (bx, by) = arm_to(body, shape, edge.ax, edge.ay), arm_to(body, shape, edge.bx, edge.by)
    return (ax, ay, bx, by) if body.scale_x * body.scale_y > 0 else (bx, by, ax, ay)


@kernel
def claim_hulls(
    bodies: Array[Floater], outlines: Outlines, covered: Array[bool], fluid: int, layer: int, side_view: bool
) -> int:
    """Gives a fluid the hulls that it covers, that notice it, and that have none. Counts their probes."""
    probes = 0
    for index in range(len(bodies)):
        body = bodies[index]
        if covered[index] and body.mask & layer and not body.fluid:
            shape = outlines.shapes[body.outline]
            count = shape.last_patch - shape.first_patch
            if side_view:
                span = length(shape.width * body.scale_x, shape.height * body.scale_y)
                count = max(int(min(span / STRIP_WIDTH, MOST_STRIPS)), FEWEST_STRIPS)
            body.fluid, body.first, body.last = fluid, probes, probes + count
            probes += count
    return probes


@kernel
def place_probes(
    bodies: Array[Floater], outlines: Outlines, waters: Array[Water], points: Matrix[float]
) -> None:
    """A row of x and a row of y, from the fluid's origin: the middles of upright strips, or of patches."""
    water = waters[0]
    for index in range(len(bodies)):
        body = bodies[index]
        if body.fluid != water.entity:
            continue
        shape = outlines.shapes[body.outline]
        if water.side_view:
            left, right, top = math.inf, -math.inf, -math.inf
            for number in range(shape.first_edge, shape.last_edge):
                x, y, _, _ = placed(body, shape, outlines.edges[number])
                left, right, top = min(left, x), max(right, x), max(top, y)
            body.left, body.strip, body.top = left, max(right - left, 1e-12) / (body.last - body.first), top
        for step in range(body.last - body.first):
            if water.side_view:
                x, y = body.left + (step + 0.5) * body.strip, 0.0
            else:
                patch = outlines.patches[shape.first_patch + step]
                x, y = arm_to(body, shape, patch.x, patch.y)
            points[0, body.first + step] = body.pivot_x - water.x + x
            points[1, body.first + step] = body.pivot_y - water.y + y
