"""What the kernels of floating read and write."""

from __future__ import annotations

from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, Matrix, Record

G = 9.81  # m/s²
UNIT_BOX = 0
"""The outline of every hull that does not follow a shape."""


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
    told: Array[bool]
    told_rise: Array[float]
    told_slope: Matrix[float]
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


class Edge(Record):
    """From a to b, with the inside on its left."""

    ax: float
    ay: float
    bx: float
    by: float


class Patch(Record):
    """A piece of an outline's area. A spread is the mean square of x or y about the centroid."""

    area: float
    x: float
    y: float
    spread_x: float
    spread_y: float


class Outline(Record):
    """A hull in its own axes. The last five fields are those of a patch that is all of it."""

    first_edge: int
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
    x: float
    y: float
    spread_x: float
    spread_y: float


class Outlines(NamedTuple):
    slots: Array[int]  # for each text number, its place in `shapes`, or -1
    shapes: Array[Outline]
    edges: Array[Edge]
    patches: Array[Patch]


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
    first: int  # of its probes
    last: int
    left: float  # in a side view, the arm to its first strip, and each strip's width
    strip: float
    top: float
    level: float  # means over its probes
    floor: float
    rise: float  # of the surface, in m/s
    quickening: float  # what the rise will gain by the next tick, if it is displacing
    displaced: float  # kg
    immersion: float  # of its deepest point
    support: float  # newtons upwards
    torque: float
    spin_damping: float  # N m s
    fall: float  # its downward speed as the tick begins
    crossed: bool  # into the fluid, or out


class Probe(Record):
    """A strip of a hull in a side view, or a patch of it from above, with one sample of the fluid."""

    x: float  # the arm to the middle of what is wet
    y: float
    spread_x: float
    spread_y: float
    volume: float  # that is wet
    bottom: float  # m² that face down, and are wet
    waterplane: float  # m² that the surface cuts
    immersion: float  # below 0 if it is clear of the surface


class Load(Record):
    """What one probe asks of its fluid, from the fluid's origin, or else some foam."""

    row: int
    x: float
    y: float
    vx: float
    vy: float
    climb: float
    flow_x: float  # of the fluid under the whole hull
    flow_y: float
    long: float  # its sides, which are turned by the next two
    broad: float
    sin: float
    cos: float
    volume: float  # that is wet, with the surface at `level`
    resting: float  # its part of what the hull displaces at rest
    waterplane: float
    level: float
    floor: float
    draft: float
    cover: float  # m of fluid over a sunken hull
    lead: float  # s: the hull's damping over its stiffness
    foam: float  # m²
    filled_round: bool  # it was there before the fluid, so it takes the place of some
    rise: float  # the fluid's answer: how fast its own surface is rising under the probe,
    slope_x: float  # and what to add to the next sample's slope for its mean over the tick
    slope_y: float


class Water(Record):
    """A `Fluid` during one tick."""

    entity: int
    side_view: bool
    density: float
    rest_level: float
    x: float  # its origin
    y: float
    delta: float


class Samples(NamedTuple):
    """A `FluidSample`, with a row for each probe."""

    wet: Array[bool]
    level: Array[float]
    floor: Array[float]
    flow: Matrix[float]
    slope: Matrix[float]
