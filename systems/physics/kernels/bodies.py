"""Reads the colliders from the tables as a tick begins, and writes back what it did to them."""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels.placing import (
    Frame,
    compose,
    frame_at,
    handedness,
    in_physics,
    is_flat,
    length,
    parent_frame,
    parent_row,
    rotate,
    slot_of,
    to_inner,
    to_outer,
)
from tidewright.systems.physics.kernels.records import (
    AREA,
    CHARACTER,
    RIGID,
    STATIC,
    TERRAIN_LAYER,
    UNKNOWN_SHAPE,
    Colliders,
    Dynamics,
    Footings,
    Ground,
    Library,
    Memory,
    State,
    Transforms,
)

FARTHEST = 1e9
DEFAULT_FRICTION = 0.6
JUMP, SNAP = 0.5, 0.75
"""Metres and radians. A move this much further than the last tick's is a teleport, and flings nothing."""
LEAST_MASS_SCALE = 1e-6
TERRAIN_KEYS = 1 << 40


@inlined
def mixed(stamp: int, values: tuple[float, ...]) -> int:
    """A digest of the last and of more values, small enough to be a float."""
    for value in values:
        bits = int(np.float64(value).view(np.int64))
        stamp = ((stamp ^ bits ^ bits >> 32) & (1 << 40) - 1) * 1_000_003
        stamp ^= stamp >> 29
    return stamp & (1 << 52) - 1


@inlined
def kind_of(colliders: Colliders, dynamics: Dynamics, row: int) -> int:
    if colliders.sensor[row]:
        return AREA
    if dynamics.character[row]:
        return CHARACTER
    movable = dynamics.has_velocity[row] and dynamics.has_body[row]
    return RIGID if movable and not dynamics.freeze[row] else STATIC


@jitable
def index_of(bodies: Array[State], key: int, guess: int) -> int:
    """Or -1. It is quick if that is at or just after the guess."""
    low, high = 0, len(bodies)
    for index in range(max(guess, 0), min(guess + 3, high)):
        if bodies[index].key == key:
            return index
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if bodies[middle].key < key else (low, middle)
    return low if low < len(bodies) and bodies[low].key == key else -1


@kernel
def measure_inertia(
    transforms: Transforms,
    colliders: Colliders,
    dynamics: Dynamics,
    library: Library,
    start: int,
    stop: int,
) -> int:
    """A default mass follows the scale. A body turns as its shape does, unless its hull is a box."""
    parent, outer = 0, frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for row in range(start, stop):
        if not (in_physics(transforms, colliders, row) and dynamics.has_body[row]):
            continue
        slot = slot_of(library, colliders, row)
        if slot < 0:
            return UNKNOWN_SHAPE
        shape = library.shapes[slot]
        if transforms.parent[row] != parent:
            parent, outer = transforms.parent[row], parent_frame(transforms, row)
        wide = outer.scale_x * transforms.scale[row, 0]
        tall = outer.scale_y * transforms.scale[row, 1]
        if (
            dynamics.mass[row] == dynamics.shape_mass[row] * dynamics.mass_scale[row] > 0
            and abs(wide * tall) < math.inf
        ):
            dynamics.mass_scale[row] = max(abs(wide * tall), LEAST_MASS_SCALE)
            dynamics.mass[row] = dynamics.shape_mass[row] * dynamics.mass_scale[row]
        if dynamics.boxed[row]:
            continue
        x = shape.center_x - dynamics.center_of_mass[row, 0]
        y = shape.center_y - dynamics.center_of_mass[row, 1]
        squared = (shape.spread_x + x * x) * wide * wide + (shape.spread_y + y * y) * tall * tall
        dynamics.gyration_squared[row] = squared if squared > 1e-12 else 1.0
    return 0


@inlined
def _set_pose(body: State, frame: Frame, library: Library, slot: int) -> None:
    shape = library.shapes[slot]
    body.x, body.y, body.angle, body.pivot_x, body.pivot_y = frame.x, frame.y, frame.angle, frame.x, frame.y
    body.scale_x, body.scale_y, body.slot = frame.scale_x, frame.scale_y, slot
    body.reach = shape.reach * max(abs(frame.scale_x), abs(frame.scale_y))
    body.count = 0 if is_flat(frame) else shape.count
    body.stamp = mixed(shape.digest, (frame.scale_x, frame.scale_y))


@inlined
def _hold(transforms: Transforms, row: int, outer: Frame, frame: Frame, last: Memory) -> Frame:
    """A rigid body stays where it was in the world, whatever its parent did, unless a script placed it."""
    x, y, angle = frame.x, frame.y, frame.angle
    if transforms.position[row, 0] == last.local_x and transforms.position[row, 1] == last.local_y:
        x, y = last.x, last.y
    if transforms.rotation[row] == last.local_angle:
        angle = last.angle
    if abs(x - frame.x) + abs(y - frame.y) + abs(angle - frame.angle) > 1e-9:
        _write_pose(transforms, row, outer, x, y, angle)
    if angle == frame.angle and x == frame.x and y == frame.y:
        return frame
    return frame_at(x, y, angle, frame.scale_x, frame.scale_y)


@inlined
def _write_pose(transforms: Transforms, row: int, outer: Frame, x: float, y: float, angle: float) -> None:
    transforms.position[row, 0], transforms.position[row, 1] = to_inner(outer, x, y)
    transforms.rotation[row] = (angle - outer.angle) * handedness(outer)


@inlined
def _set_motion(body: State, dynamics: Dynamics, row: int, frame: Frame, delta: float) -> None:
    """The velocities have had the whole tick's acceleration already."""
    body.vx, body.vy = dynamics.linear[row, 0], dynamics.linear[row, 1]
    body.ax, body.ay = dynamics.acceleration[row, 0], dynamics.acceleration[row, 1]
    body.inverse_mass = 1 / (dynamics.mass[row] + dynamics.added_mass[row, 0])
    body.inverse_mass_y = 1 / (dynamics.mass[row] + dynamics.added_mass[row, 1])
    if not dynamics.lock_rotation[row]:
        body.spin, body.angular_acceleration = dynamics.angular[row], dynamics.angular_acceleration[row]
        inertia = dynamics.inertia[row] or dynamics.mass[row] * dynamics.gyration_squared[row]
        body.inverse_inertia = 1 / (inertia + dynamics.added_inertia[row])
    body.dx, body.dy, body.turn = body.vx * delta, body.vy * delta, body.spin * delta
    center_x, center_y = dynamics.center_of_mass[row, 0], dynamics.center_of_mass[row, 1]
    body.pivot_x, body.pivot_y = to_outer(frame, center_x, center_y)
    body.reach += length(body.pivot_x - body.x, body.pivot_y - body.y)
    if dynamics.can_sleep[row]:
        body.asleep, body.still = dynamics.sleeping[row], dynamics.still[row]
    body.stamp = mixed(body.stamp, (body.ax, body.ay, body.angular_acceleration))
    body.stamp = mixed(body.stamp, (body.inverse_mass, body.inverse_inertia, center_x, center_y))


@inlined
def is_teleport(dx: float, dy: float, last: Memory, allowed: float) -> bool:
    return min(length(dx - last.dx, dy - last.dy), length(dx, dy)) > JUMP + allowed


@inlined
def _follow(body: State, last: Memory, now: Memory, allowed: float, delta: float) -> None:
    """What the solver does not move starts where it was, at the speed that brings it here."""
    now.dx, now.dy, now.turn = body.x - last.x, body.y - last.y, body.angle - last.angle
    now.turn -= math.tau * math.floor(now.turn / math.tau + 0.5)
    if (
        not is_teleport(now.dx, now.dy, last, allowed)
        and min(abs(now.turn - last.turn), abs(now.turn)) <= SNAP
    ):
        body.dx, body.dy, body.turn = now.dx, now.dy, now.turn
        body.vx, body.vy, body.spin = now.dx / delta, now.dy / delta, now.turn / delta
        body.x, body.y, body.angle, body.pivot_x, body.pivot_y = last.x, last.y, last.angle, last.x, last.y


@jitable
def _carrier(transforms: Transforms, colliders: Colliders, dynamics: Dynamics, row: int) -> int:
    row = parent_row(transforms, row)
    while row >= 0 and not (colliders.present[row] and kind_of(colliders, dynamics, row) == RIGID):
        row = parent_row(transforms, row)
    return transforms.entities[row] if row >= 0 else 0


@kernel
def load_bodies(
    transforms: Transforms,
    colliders: Colliders,
    dynamics: Dynamics,
    footings: Footings,
    library: Library,
    rows: Array[int],
    grounds: Array[Ground],
    before: Array[Memory],
    delta: float,
    bodies: Array[State],
    after: Array[Memory],
) -> tuple[int, int]:
    """Fills `bodies` and `after`, which start as zeros. Returns how many parts and corners there are."""
    parts = corners = cursor = parent = 0
    outer = frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for index in range(len(bodies)):
        body = bodies[index]
        now = after[index]
        row = rows[index] if index < len(rows) else -1
        if row < 0:
            ground = grounds[index - len(rows)]
            body.entity = ground.entity
            body.key = TERRAIN_KEYS + 2 * ground.entity + ground.wall
            body.layer, body.wall = TERRAIN_LAYER, ground.wall
            body.friction = 0.0 if ground.wall else DEFAULT_FRICTION  # or a hull could hang on a wall
            slot, frame = ground.slot, frame_at(ground.x, ground.y, 0.0, 1.0, 1.0)
        else:
            body.entity = body.key = transforms.entities[row]
            body.kind = kind_of(colliders, dynamics, row)
            body.layer = colliders.layer[row]
            body.mask = colliders.mask[row]
            body.friction, body.bounce = dynamics.friction[row], dynamics.bounce[row]
            if transforms.parent[row] != parent:
                parent, outer = transforms.parent[row], parent_frame(transforms, row)
            slot, frame = slot_of(library, colliders, row), compose(outer, transforms, row)
        if slot < 0:
            return UNKNOWN_SHAPE, 0
        while cursor < len(before) and before[cursor].key < body.key:
            cursor += 1
        known = cursor < len(before) and before[cursor].key == body.key
        last = before[cursor] if known else now
        if known and body.kind == RIGID:
            frame = _hold(transforms, row, outer, frame, last)
        _set_pose(body, frame, library, slot)
        body.row = row
        parts, corners = parts + body.count, corners + library.shapes[slot].corners
        body.changed = not known or frame.x != last.x or frame.y != last.y or frame.angle != last.angle
        now.key, now.x, now.y, now.angle = body.key, frame.x, frame.y, frame.angle
        now.stamp = last.stamp if known else -1.0
        if body.kind == RIGID:
            body.placed = body.changed
            _set_motion(body, dynamics, row, frame, delta)
        elif row >= 0:
            body.carrier = _carrier(transforms, colliders, dynamics, row)
            driven = footings.swept[row] + length(dynamics.linear[row, 0], dynamics.linear[row, 1]) * delta
            _follow(body, last, now, driven, delta)
            footings.swept[row] = 0.0
        else:
            _follow(body, last, now, 0.0, delta)
        if body.kind == CHARACTER:
            body.floor, body.up_x, body.up_y = footings.floor[row], footings.up[row, 0], footings.up[row, 1]
        meets = float(4 * body.layer + body.kind), float(body.mask), float(body.floor), body.friction
        body.stamp = mixed(body.stamp, meets)
    return parts, corners


@kernel
def first_unsound(bodies: Array[State]) -> int:
    """The first entity with a value that is NaN or out of range, or 0."""
    for index in range(len(bodies)):
        body = bodies[index]
        pose = abs(body.pivot_x) + abs(body.pivot_y) + abs(body.angle) + abs(body.scale_x) + abs(body.scale_y)
        speed = abs(body.vx) + abs(body.vy) + abs(body.spin)
        massive = 1e-12 <= body.inverse_mass < math.inf and 0 <= body.inverse_inertia < math.inf
        surface = 0 <= body.friction <= 100 and 0 <= body.bounce <= 1
        if not (pose + speed < FARTHEST and surface and (massive or body.kind != RIGID)):
            return body.entity
    return 0


@kernel
def store_bodies(
    transforms: Transforms,
    dynamics: Dynamics,
    bodies: Array[State],
    after: Array[Memory],
    stirred: Array[int],
) -> int:
    """Parents come before their children. Lists in `stirred` those that fell asleep or woke."""
    count = parent = 0
    outer = frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for index in range(len(bodies)):
        body, now, row = bodies[index], after[index], bodies[index].row
        now.stamp = body.stamp
        if row < 0:
            continue
        now.local_x = now.local_y = now.local_angle = FARTHEST  # unlike any that a rigid body can have
        if body.kind != CHARACTER:
            dynamics.moved_elsewhere[row] = False
        if body.kind == RIGID or dynamics.freeze[row]:
            moving = body.kind == RIGID and not body.asleep
            dynamics.linear[row, 0], dynamics.linear[row, 1] = (body.vx, body.vy) if moving else (0.0, 0.0)
            dynamics.angular[row] = body.spin if moving else 0.0
        elif dynamics.lock_rotation[row]:
            dynamics.angular[row] = 0.0
        if body.kind != RIGID:
            continue
        if transforms.parent[row] != parent:
            parent, outer = transforms.parent[row], parent_frame(transforms, row)
        if not body.asleep:
            x, y = body.x - body.pivot_x, body.y - body.pivot_y
            if x or y:
                turned = frame_at(0.0, 0.0, body.turn, 1.0, 1.0)
                x, y = rotate(x, y, turned.sin, turned.cos)
            now.x = body.pivot_x + body.dx + x
            now.y = body.pivot_y + body.dy + y
            now.angle = body.angle + body.turn
        _write_pose(transforms, row, outer, now.x, now.y, now.angle)
        now.local_x, now.local_y = transforms.position[row, 0], transforms.position[row, 1]
        now.local_angle = transforms.rotation[row]
        if body.asleep != dynamics.sleeping[row]:
            stirred[count], count = body.entity, count + 1
        dynamics.sleeping[row], dynamics.still[row] = body.asleep, body.still
    return count
