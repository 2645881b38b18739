"""What the kernels read and write."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record

STATIC, RIGID, CHARACTER, AREA = range(4)
UNKNOWN_SHAPE, NO_ROOM = -1, -2
"""A kernel returns one of these in place of a count, to be called again when that is mended."""
TERRAIN_LAYER = 1


class Transforms(NamedTuple):
    """Whole columns of the world's tables, as are the next three."""

    entities: Array[int]
    present: Array[bool]
    position: Matrix[float]
    rotation: Array[float]
    scale: Matrix[float]
    parent: Array[int]
    parent_row: Array[int]
    disabled: Array[bool]


class Colliders(NamedTuple):
    present: Array[bool]
    layer: Array[int]
    mask: Array[int]
    sensor: Array[bool]
    shapes: Array[np.int32]


class Dynamics(NamedTuple):
    has_velocity: Array[bool]
    linear: Matrix[float]
    angular: Array[float]
    moved_elsewhere: Array[bool]
    has_body: Array[bool]
    mass: Array[float]
    inertia: Array[float]
    gyration_squared: Array[float]
    acceleration: Matrix[float]
    angular_acceleration: Array[float]
    linear_damp: Array[float]
    center_of_mass: Matrix[float]
    friction: Array[float]
    bounce: Array[float]
    freeze: Array[bool]
    lock_rotation: Array[bool]
    character: Array[bool]
    can_sleep: Array[bool]
    sleeping: Array[bool]
    still: Array[float]
    shape_mass: Array[float]
    mass_scale: Array[float]
    fits_hull: Array[bool]
    boxed: Array[bool]
    added_mass: Matrix[float]
    added_inertia: Array[float]


class Footings(NamedTuple):
    floor: Array[int]
    spot: Matrix[float]
    anchor: Matrix[float]
    place: Matrix[float]
    carried: Matrix[float]
    velocity: Matrix[float]
    up: Matrix[float]
    slid: Array[bool]
    swept: Array[float]


class Shape(Record):
    """All the parts of a collider, in its own axes."""

    first: int
    count: int
    corners: int  # the most that placing it can make
    reach: float
    digest: int
    center_x: float
    center_y: float
    spread_x: float  # the mean square of x about the centroid
    spread_y: float


class ShapePart(Record):
    first: int
    count: int
    oval_count: int  # the points after its own: the polygon that a round part is when it is stretched
    radius: float
    center_x: float
    center_y: float
    inner: float  # the radius of the largest circle there that fits inside
    outer: float
    up_x: float  # zero, unless it stops things only from this side
    up_y: float


class Library(NamedTuple):
    slots: Array[int]  # for each text number, its place in `shapes`, or -1
    shapes: Array[Shape]
    parts: Array[ShapePart]
    points: Matrix[float]


class Ground(Record):
    """A terrain's bed, or its walls."""

    entity: int
    slot: int
    x: float
    y: float
    wall: bool


class Corner(Record):
    """In the world, with the outward normal of the edge that starts there."""

    x: float
    y: float
    nx: float
    ny: float


class Proxy(Record):
    """One convex part in the world. In a query, `body` is an entity."""

    left: float
    bottom: float
    right: float
    top: float
    body: int
    x: float  # its body's origin
    y: float
    first: int
    count: int
    radius: float
    center_x: float
    center_y: float
    inner: float
    arm: float  # from the body's pivot to the furthest corner
    up_x: float
    up_y: float
    manifolds: int  # the head of a list through `Link`


class Box(Record):
    left: float
    bottom: float
    right: float
    top: float


class State(Record):
    """A collider during one tick. The solver's inner loops touch only the first six fields."""

    vx: float
    vy: float
    spin: float
    dx: float  # the pivot's motion in this tick: as expected, and then as solved
    dy: float
    turn: float
    ax: float
    ay: float
    angular_acceleration: float
    inverse_mass: float
    inverse_mass_y: float  # in water, a body's added mass differs along x and y
    inverse_inertia: float
    x: float  # the origin, as the tick begins
    y: float
    angle: float
    scale_x: float
    scale_y: float
    pivot_x: float  # the centre of mass of a rigid body, and the origin of any other
    pivot_y: float
    reach: float
    friction: float
    bounce: float
    own_inverse_inertia: float  # before its joints have steadied it
    tension: float  # N m for each radian that it turns against its joints
    closing: float  # metres by which it and what it is to strike would approach in this tick
    still: float  # seconds for which it has hardly moved
    up_x: float  # of a character
    up_y: float
    floor: int
    key: int  # its entity, but for terrain
    entity: int
    row: int
    slot: int
    kind: int
    layer: int
    mask: int
    stamp: int
    carrier: int  # the rigid body that it is beneath, and so goes with
    holder: int  # the entity whose walls hold it
    first: int  # of its proxies
    count: int
    island: int
    depth: int
    constraints: int
    colors: int
    wall: bool
    placed: bool  # a rigid body, by a script
    changed: bool  # by something other than the solver
    resting: bool  # so its contacts with others that rest are as they were
    asleep: bool


class Memory(Record):
    """A collider as the last tick left it. It is saved as a row of floats."""

    key: float
    x: float
    y: float
    angle: float
    local_x: float  # a rigid body's own transform, to tell when a script has set it
    local_y: float
    local_angle: float
    dx: float  # how far a script or a parent moved any other
    dy: float
    turn: float
    stamp: float  # a digest of all else that could wake it


class Manifold(Record):
    """Where two parts touch, or soon may. It is saved as a row of floats, in order of the first four."""

    key_a: float
    part_a: float
    key_b: float
    part_b: float
    nx: float  # from a to b
    ny: float
    offset_x: float  # the points are where they meet, with b moved this far
    offset_y: float
    x1: float
    y1: float
    gap1: float  # as the tick begins
    x2: float
    y2: float
    gap2: float
    force1: float  # newtons, which warm-start the next tick
    force2: float
    friction: float
    touching: float


class Link(Record):
    """A manifold's proxies, their bodies, and the next manifold of each proxy."""

    a: int
    b: int
    body_a: int
    body_b: int
    next_a: int
    next_b: int
    settled: bool  # it pushed the same way in the last tick
    dropped: bool


class Space(NamedTuple):
    """The colliders of one tick, placed and sorted for searching."""

    bodies: Array[State]
    proxies: Array[Proxy]  # the last two are spare, with corners of their own
    corners: Array[Corner]
    tree: Array[Box]
    leaves: Array[int]
    joined: Array[int]  # the pairs of bodies that a joint keeps from colliding, in order
    found: Array[int]  # room for a search
