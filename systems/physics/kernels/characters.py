"""Sweeps a character, slides it along what it meets, and carries it with its floor."""

from __future__ import annotations

import math

from tidewright.ecs.world.elementary import sin_cos
from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, jitable, kernel
from tidewright.systems.physics.kernels.bodies import FARTHEST, JUMP, is_teleport
from tidewright.systems.physics.kernels.broad_phase import swept
from tidewright.systems.physics.kernels.distance import GRAZING, cast, separation, touching_point
from tidewright.systems.physics.kernels.narrow_phase import CHARACTER_MARGIN, ONE_WAY_DEPTH
from tidewright.systems.physics.kernels.placing import (
    Frame,
    compose,
    frame_at,
    length,
    parent_frame,
    rotate,
    slot_of,
    to_inner,
    to_outer,
)
from tidewright.systems.physics.kernels.queries import (
    BODIES,
    EVERYWHERE,
    Hit,
    Scene,
    add_parts,
    bounds_of,
    gather,
)
from tidewright.systems.physics.kernels.records import (
    UNKNOWN_SHAPE,
    Corner,
    Footings,
    Memory,
    Proxy,
    Transforms,
)

MAX_SLIDES = 6
ANGLE_TOLERANCE = 0.01
COLLIDE, TEST, SLIDE, RIDE = range(4)
ADD_VELOCITY, ADD_UPWARD_VELOCITY, DO_NOTHING = range(3)
UNSOUND = -3
Vector = tuple[float, float]
ZERO = 0.0, 0.0


class Move(Record):
    """One move, as it goes on. The first five fields are its results."""

    floor_x: float  # normals
    floor_y: float
    wall_x: float
    wall_y: float
    on_ceiling: bool
    row: int
    delta: float
    up_x: float
    up_y: float
    least_floor: float  # the cosine of the steepest
    snap_length: float
    stop_on_slope: bool
    x: float  # how far it has moved
    y: float
    own: int  # proxies
    count: int
    reach: float


@inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1]


@inlined
def _plus(a: Vector, b: Vector, factor: float) -> Vector:
    return a[0] + b[0] * factor, a[1] + b[1] * factor


@inlined
def _slide(vector: Vector, normal: Vector) -> Vector:
    """Without the part that goes into a surface."""
    return _plus(vector, normal, -min(_dot(vector, normal), 0.0))


@jitable
def _look_round(scene: Scene, move: Move) -> None:
    if move.own > 0:
        box = swept(bounds_of(scene.proxies, move.own), move.x, move.y, move.reach)
        move.count = gather(scene, box, scene.colliders.mask[move.row], BODIES, move.row, move.own)


@inlined
def _faces_up(obstacle: Proxy, nx: float, ny: float) -> bool:
    return not (obstacle.up_x or obstacle.up_y) or nx * obstacle.up_x + ny * obstacle.up_y >= 0.1


@jitable
def _shift(memories: Array[Memory], obstacle: Proxy) -> Vector:
    """How far something that is not rigid has come since the last tick, unless it was teleported."""
    low, high = 0, len(memories)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if memories[middle].key < obstacle.body else (low, middle)
    if low == len(memories) or memories[low].key != obstacle.body or memories[low].local_x != FARTHEST:
        return ZERO
    last = memories[low]
    x, y = obstacle.x - last.x, obstacle.y - last.y
    return ZERO if is_teleport(x, y, last, 0.0) else (x, y)


@jitable
def _give_way(scene: Scene, memories: Array[Memory], move: Move, floor: int) -> None:
    """Go on ahead of whatever has swept into it, or through it."""
    for theirs in range(move.own, move.count):
        obstacle = scene.proxies[theirs]
        dx, dy = _shift(memories, obstacle)
        for ours in range(move.own if obstacle.body != floor and (dx or dy) else 0):
            share, nx, ny, gap = cast(
                scene.corners, obstacle, scene.proxies[ours], move.x + dx, move.y + dy, -dx, -dy
            )
            if share <= 1 and gap >= -GRAZING and _faces_up(obstacle, nx, ny):
                push = _plus(ZERO, (nx, ny), (1 - share) * (dx * nx + dy * ny) + CHARACTER_MARGIN)
                _advance(scene.proxies, scene.corners, move, push, obstacle.body, scene.hits[0])


@jitable
def _recover(scene: Scene, move: Move, velocity: Vector) -> None:
    """Get out of whatever it overlaps, deepest first."""
    for _ in range(MAX_SLIDES):
        deepest, way = CHARACTER_MARGIN / 4, ZERO
        for theirs in range(move.own, move.count):
            obstacle = scene.proxies[theirs]
            up = obstacle.up_x, obstacle.up_y
            for ours in range(move.own):
                gap, nx, ny = separation(scene.corners, obstacle, scene.proxies[ours], move.x, move.y)
                passing = up != ZERO and (gap < -ONE_WAY_DEPTH or _dot(velocity, up) > GRAZING)
                if gap < deepest and _faces_up(obstacle, nx, ny) and not passing:
                    deepest, way = gap, (nx, ny)
        if way == ZERO:
            return
        move.x, move.y = _plus((move.x, move.y), way, CHARACTER_MARGIN - deepest)
        if deepest < -CHARACTER_MARGIN:
            _look_round(scene, move)


@jitable
def _probe(
    proxies: Array[Proxy], corners: Array[Corner], move: Move, motion: Vector, ignored: int, hit: Hit
) -> bool:
    """Fills `hit` with the first thing in the way. Its travel is the whole motion if there is none."""
    distance = length(motion[0], motion[1])
    # Look a margin further, so that a slow approach is a collision too.
    ahead = _plus(motion, motion, 2 * CHARACTER_MARGIN / distance if distance else 0.0)
    earliest, normal, pair = 1.5, (0.0, 0.0), (0, 0)
    for theirs in range(move.own, move.count):
        obstacle = proxies[theirs]
        for ours in range(0 if obstacle.body == ignored else move.own):
            share, nx, ny, gap = cast(corners, obstacle, proxies[ours], move.x, move.y, ahead[0], ahead[1])
            if share < earliest and gap >= -GRAZING and _faces_up(obstacle, nx, ny):
                earliest, normal, pair = share, (nx, ny), (theirs, ours)
    hit.travel_x, hit.travel_y = motion
    if earliest > 1:
        return False
    x, y = _plus((move.x, move.y), ahead, earliest)
    hit.x, hit.y = touching_point(corners, proxies[pair[0]], proxies[pair[1]], x, y, normal[0], normal[1])
    short = CHARACTER_MARGIN / max(-_dot(ahead, normal), 1e-12)
    run = max(earliest - short, 0.0) * (distance + 2 * CHARACTER_MARGIN)
    hit.travel_x, hit.travel_y = _plus((0.0, 0.0), motion, min(run / distance, 1.0) if run > GRAZING else 0.0)
    hit.remainder_x, hit.remainder_y = motion[0] - hit.travel_x, motion[1] - hit.travel_y
    hit.nx, hit.ny, hit.entity = normal[0], normal[1], proxies[pair[0]].body
    return True


@jitable
def _advance(
    proxies: Array[Proxy], corners: Array[Corner], move: Move, motion: Vector, ignored: int, hit: Hit
) -> bool:
    met = _probe(proxies, corners, move, motion, ignored, hit)
    move.x, move.y = move.x + hit.travel_x, move.y + hit.travel_y
    return met


@jitable
def _is_floor(move: Move, nx: float, ny: float) -> bool:
    return nx * move.up_x + ny * move.up_y >= move.least_floor


@jitable
def _deflect(move: Move, hit: Hit, velocity: Vector) -> tuple[Vector, Vector]:
    """What is left of the motion and the velocity after a hit."""
    motion, normal, up = (hit.remainder_x, hit.remainder_y), (hit.nx, hit.ny), (move.up_x, move.up_y)
    slid = _slide(velocity, normal)
    if _is_floor(move, hit.nx, hit.ny):
        if move.stop_on_slope:
            return _slide(_slide(motion, up), normal), _slide(velocity, up)
    elif _dot(slid, up) > max(_dot(velocity, up), 0.0) + GRAZING:
        # Running at a steep slope must not climb it, so it counts as upright.
        x, y = _plus(normal, up, -_dot(normal, up))
        upright = _plus((0.0, 0.0), (x, y), 1 / max(length(x, y), GRAZING))
        return _slide(_slide(motion, upright), normal), _slide(_slide(velocity, upright), normal)
    elif _dot(velocity, up) < 0 < _dot(normal, up):
        # It keeps falling, or a script that sets its sideways speed each tick would make it cling.
        return _slide(motion, normal), _plus(slid, up, _dot(velocity, up) - _dot(slid, up))
    return _slide(motion, normal), slid


@jitable
def _move_and_slide(
    proxies: Array[Proxy],
    corners: Array[Corner],
    hits: Array[Hit],
    move: Move,
    velocity: Vector,
    was_on_floor: bool,
) -> tuple[int, int, Vector]:
    """The count of hits, which of them is the floor or else -1, and the new velocity."""
    up, motion = (move.up_x, move.up_y), _plus((0.0, 0.0), velocity, move.delta)
    grounded, count, floor = was_on_floor and _dot(velocity, up) <= GRAZING, 0, -1
    while count < MAX_SLIDES and length(motion[0], motion[1]) > GRAZING:
        hit = hits[count]
        if not _advance(proxies, corners, move, motion, 0, hit):
            break
        if _is_floor(move, hit.nx, hit.ny):
            floor = count
        elif _is_floor(move, -hit.nx, -hit.ny):
            move.on_ceiling = True
        else:
            move.wall_x, move.wall_y = hit.nx, hit.ny
        motion, velocity = _deflect(move, hit, velocity)
        if count and _dot(motion, (hits[count - 1].nx, hits[count - 1].ny)) < -GRAZING:  # wedged between two
            motion, velocity = (0.0, 0.0), velocity if floor >= 0 else (0.0, 0.0)
        count += 1
    if floor < 0 and grounded:
        hit, down = hits[count], _plus((0.0, 0.0), up, -move.snap_length)
        if _probe(proxies, corners, move, down, 0, hit) and _is_floor(move, hit.nx, hit.ny):
            move.x, move.y, floor = move.x + hit.travel_x, move.y + hit.travel_y, count
            velocity = _slide(velocity, up) if move.stop_on_slope else velocity
    return count, floor, velocity


@jitable
def _row_of(entities: Array[int], entity: int, guess: int) -> int:
    row = guess if entities[guess] == entity else 0
    while entities[row] != entity:
        row += 1
    return row


@jitable
def _frame_of(transforms: Transforms, row: int) -> Frame:
    """A terrain's node need not have a place."""
    if not transforms.present[row]:
        return frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    return compose(parent_frame(transforms, row), transforms, row)


@inlined
def _get(column: Matrix[float], row: int) -> Vector:
    return column[row, 0], column[row, 1]


@inlined
def _set(column: Matrix[float], row: int, vector: Vector) -> None:
    column[row, 0], column[row, 1] = vector


@inlined
def _size(vector: Vector) -> float:
    return length(vector[0], vector[1])


@kernel
def move_character(
    scene: Scene,
    footings: Footings,
    linear: Matrix[float],
    memories: Array[Memory],
    moves: Array[Move],
    mode: int,
    row: int,
    floor_row: int,
    delta: float,
    x: float,
    y: float,
    floor_max_angle: float,
    snap_length: float,
    stop_on_slope: bool,
    was_on_floor: bool,
    on_leave: int,
) -> int:
    """`x` and `y` are a slide's up, or else the motion. Returns the count of hits, or a failure."""
    move = moves[0]
    transforms = scene.transforms
    hits = scene.hits
    slot = slot_of(scene.library, scene.colliders, row)
    if slot < 0:
        return UNKNOWN_SHAPE
    outer = parent_frame(transforms, row)
    frame = compose(outer, transforms, row)
    velocity = rotate(linear[row, 0], linear[row, 1], outer.sin, outer.cos)
    pose = abs(frame.x) + abs(frame.y) + abs(frame.angle)
    if not pose + _size(velocity) < FARTHEST:
        return UNSOUND
    move.floor_x = move.floor_y = move.wall_x = move.wall_y = move.x = move.y = 0.0
    move.on_ceiling, move.row, move.delta = False, row, delta
    move.up_x, move.up_y = up = _plus(ZERO, (x, y), 1 / (length(x, y) or 1.0))
    move.least_floor = sin_cos(min(floor_max_angle + ANGLE_TOLERANCE, math.pi))[1] if x or y else 2.0
    move.snap_length, move.stop_on_slope = snap_length, stop_on_slope

    teleported = _size(_plus(_get(transforms.position, row), _get(footings.place, row), -1.0)) > JUMP
    riding, spot, carried = mode >= SLIDE and floor_row >= 0 and not teleported, ZERO, ZERO
    if riding:
        spot = to_outer(_frame_of(transforms, floor_row), footings.spot[row, 0], footings.spot[row, 1])
        carried = _plus(spot, to_outer(outer, footings.anchor[row, 0], footings.anchor[row, 1]), -1.0)
        place = to_outer(outer, footings.place[row, 0], footings.place[row, 1])
        shifted = (
            _size(_plus(_plus(place, carried, 1.0), (frame.x, frame.y), -1.0)) < GRAZING
        )  # with its floor
        carried = carried if _size(carried) > GRAZING and not shifted else ZERO
    motion = _plus(ZERO, velocity, delta) if mode == SLIDE else (x, y)
    move.reach = _size(motion) + _size(carried) + snap_length + 2 * JUMP
    move.own = add_parts(scene.library, scene.proxies, scene.corners, slot, frame, 0, EVERYWHERE, 0)
    move.count = move.own
    _look_round(scene, move)
    _advance(scene.proxies, scene.corners, move, carried, footings.floor[row], hits[0])
    _give_way(scene, memories, move, footings.floor[row])
    _recover(scene, move, velocity)
    if move.count < 0:
        return move.count

    count, floor, slid = 0, -1, velocity
    if mode == SLIDE:
        count, floor, slid = _move_and_slide(scene.proxies, scene.corners, hits, move, velocity, was_on_floor)
    elif mode != RIDE:
        count = int(_advance(scene.proxies, scene.corners, move, motion, 0, hits[0]))
    if mode != TEST and (move.x or move.y):
        _set(transforms.position, row, to_inner(outer, frame.x + move.x, frame.y + move.y))
        footings.swept[row] += length(move.x, move.y)
    if mode < SLIDE:
        return count

    platform = _get(footings.velocity, row) if riding else ZERO
    carried = _plus(carried, _get(footings.carried, row), 1.0)
    if mode == RIDE:
        sudden = min(_size(_plus(carried, platform, -delta)), _size(carried)) > JUMP
        _set(footings.velocity, row, _plus(ZERO, carried, 0.0 if sudden else 1 / delta))
        footings.floor[row] = footings.floor[row] if riding else 0
    elif floor >= 0:
        hit = hits[floor]
        move.floor_x, move.floor_y, spot, footings.floor[row] = hit.nx, hit.ny, (hit.x, hit.y), hit.entity
        floor_row = _row_of(transforms.entities, hit.entity, max(floor_row, 0))
        _set(footings.spot, row, to_inner(_frame_of(transforms, floor_row), hit.x, hit.y))
    else:
        kept = _slide(platform, up) if on_leave == ADD_UPWARD_VELOCITY else platform
        footings.floor[row] = 0
        slid = slid if on_leave == DO_NOTHING else _plus(slid, kept, 1.0)
    if mode == SLIDE:
        _set(footings.up, row, up)
    _set(footings.place, row, _get(transforms.position, row))
    _set(footings.anchor, row, to_inner(outer, spot[0], spot[1]))
    _set(footings.carried, row, carried if mode == SLIDE else ZERO)
    footings.slid[row] = mode == SLIDE
    if slid != velocity:
        _set(linear, row, rotate(slid[0], slid[1], -outer.sin, outer.cos))
    return count
