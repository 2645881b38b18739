"""What the kernels of floating read and write."""

from __future__ import annotations

from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, Matrix, Record
from tidewright.systems.gpu.scalars import Float

G = 9.81  # m/s²
UNIT_BOX, SMALL_BOX = 0, 1
"""The outlines of hulls that do not follow a shape. The second has fewer patches."""
PATCH_SIZE = 0.5  # m


class Hulls(NamedTuple):
    """Whole columns of the world's tables, as is the next. They are named as in `Hull`."""

    present: Array[bool]
    size: Matrix[float]
    thickness: Array[float]
    offset: Matrix[float]
    damping: Array[float]
    added_mass: Array[float]
    drop_height: Array[float]
    submerged: Array[float]
    in_water: Array[bool]
    water_level: Array[float]
    water_velocity: Matrix[float]
    elevation: Array[float]
    climb: Array[float]
    pitch: Array[float]
    roll: Array[float]
    aground: Array[bool]
    water: Array[int]
    any_layer: Array[bool]
    boxed: Array[bool]
    rise: Array[float]
    last_rise: Array[float]
    tilting: Matrix[float]
    carried: Matrix[float]
    carried_inertia: Array[float]
    carried_heave: Array[float]
    buoyancy: Matrix[float]
    drag: Matrix[float]
    drift: Matrix[float]
    lift: Matrix[float]


class Fittings(NamedTuple):
    """A hull that lacks `Drag`, `WaveDrift` or `Planing` reads zeros, and so feels nothing of it."""

    drag_along: Array[float]
    drag_across: Array[float]
    drag_quadratic: Array[float]
    drift_gain: Array[float]
    lift_slope: Array[float]
    trim: Array[float]
    force: Matrix[float]
    torque: Array[float]


class Wakes(NamedTuple):
    """Named as in `Wake`."""

    present: Array[bool]
    strength: Array[float]
    plunging: Array[bool]
    eased: Array[float]
    place: Matrix[float]
    resting: Array[float]
    least: Array[float]
    most: Array[float]


class Outline(Record):
    """A hull in its own axes. A spread is the mean square of x or y about the centroid."""

    first_edge: int  # these four are texels
    last_edge: int  # one beyond, as is `last_patch`
    first_patch: int
    last_patch: int
    disc: bool
    width: float  # of the box round it
    height: float
    size_x: float  # the `Hull.size` and `offset` that stand for it
    size_y: float
    offset_x: float
    offset_y: float
    area: float
    x: float  # its centroid
    y: float
    spread_x: float
    spread_y: float
    patch_width: float  # of a box with the greatest spreads of any patch
    patch_height: float


class Outlines(NamedTuple):
    """Texels are measured from an outline's centroid, in its width and its height.

    An edge is one: its start and its end, with the inside on its left. A patch is two: its centroid and
    spreads, and then its share of the area.
    """

    slots: Array[int]  # for each text number, its place in `shapes`, or -1
    shapes: Array[Outline]
    texels: Matrix[Float]


class Floater(Record):
    """A hull during one tick, in the world's axes. An arm is measured from its centre of mass."""

    row: int
    entity: int
    layer: int
    mask: int
    character: bool
    x: float  # of its origin
    y: float
    pivot_x: float  # its centre of mass
    pivot_y: float
    sin: float
    cos: float
    vx: float
    vy: float
    spin: float
    axes_sin: float  # of the axes that its `Velocity` is in
    axes_cos: float
    mass: float
    inertia: float
    gyration_squared: float  # if it is a box
    outline: int
    scale_x: float  # of the outline
    scale_y: float
    arm_x: float  # to the outline's centroid
    arm_y: float
    area: float
    volume: float
    fluid: int  # the entity of the one that it is over
    known: bool  # it was over that one last tick too
    displacing: bool  # and that one has yielded to it
    orphan: bool  # the entity of last tick's fluid is gone, as it is when a node is reparented
    pose: int  # its place among that fluid's
    unit: float  # the m, m² and m³ of a unit of length, bottom and volume in its `Sums`
    plan: float
    bulk: float
    top: float  # its height in the world, in a side view
    level: float  # means over its probes
    floor: float
    rise: float  # of the surface, in m/s
    quickening: float  # what the rise will gain by the next tick, if it is displacing
    displaced: float  # kg
    bottom: float  # m² that face down, and are wet
    waterplane: float  # m² that the surface cuts
    support: float  # newtons upwards
    torque: float
    spin_damping: float  # N m s
    fall: float  # its downward speed as the tick begins
    crossed: bool  # into the fluid, or out


class Load(Record):
    """What one hull asks of its fluid, which shares that among its probes."""

    pose: int
    merged: bool  # the probes make one load together
    vx: float  # of its centroid
    vy: float
    spin: float  # from above
    climb: float  # of its centroid, and what that gains for each metre along x and y
    tilt_x: float
    tilt_y: float
    flow_x: float  # of the fluid under it
    flow_y: float
    long: float  # the sides of each probe's load
    broad: float
    bulk: float  # as in `Floater`, times the share of its displacement that counts
    plan: float
    resting: float  # m³ that it displaces at rest
    fade: float  # m of clearance at which a probe has none of that
    draft: float
    cover: float  # m of fluid over a sunken hull
    lead: float  # s: its damping over its stiffness
    filled_round: bool  # it was there before the fluid, so it takes the place of some


class Water(Record):
    """A `Fluid` during one tick."""

    entity: int
    layer: int
    side_view: bool
    density: float
    x: float  # its origin
    y: float
    delta: float
