"""What the passes read and write.

Lengths are in cells, times in ticks, and the liquid's density is 1. The grid has a ring of cells round the
region, whose lower left is at (1, 1). Cell n has face 2n on its left, and face 2n + 1 beneath it.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Record
from tidewright.systems.gpu.passes import Int
from tidewright.systems.gpu.scalars import Float

MOST_PARTICLES, MOST_CELLS, MOST_SIDE, MOST_DRAINS = 2_000_000, 1 << 20, 4096, 1000
PER_CELL = 4
"""Particles, when it is full."""
BIN_BITS, BIN_MARGIN = 2, 1.5
"""A bin is four cells a side, and lists the parts that come this near it."""
FASTEST = Float(8)
CRAMPED = Float(0.45)
"""A dry cell with less capacity is in a crack that particles cannot enter, and must not suck at them."""
OPEN = -1
WET, FLOORED, SOLID = 1, 2, 4
"""A `Field`'s bits: it is liquid; a solid is between it and the cell below; its middle is in a solid."""
DRAIN, BLAST, HOLLOW, DYE, STIR = range(5)
LEAVERS, STIRRING, SOLVED, TALLIES = range(4)
"""The places in the array `tally`."""
CAUSE_BITS = 10
"""A leaver is a particle's index, and below it the number of its zone plus one, or 0 for an open edge."""


class Step(Record):
    """The settings of one tick."""

    columns: Int
    rows: Int
    particles: Int
    zones: Int
    floaters: Int  # the rigid bodies, which come first
    tallest: Int  # of their boxes, in rows
    probes: Int
    strays: Int  # that may still move in a liquid at rest
    gravity_x: Float
    gravity_y: Float
    sky: Float  # a particle above this has left
    speed_unit: Float  # m/s
    seconds: Float
    pace: Float  # this tick's length over the last one's
    viscosity: Float


class Particle(Record):
    x: Float
    y: Float
    vx: Float
    vy: Float
    dx: Float  # its next move, which also evens out the density
    dy: Float
    foam: Float
    dye: Int  # a byte each of red, green, blue and strength
    from_x: Float  # where it was a tick ago
    from_y: Float
    sees: Int  # a bit for each of the four nearest middles of cells that no solid hides
    held: Int  # and for those of them that are liquid


class Cell(Record):
    clearance: Float  # no solid is nearer its middle; below 0 inside one
    nearest: Int  # that body
    capacity: Float  # the share of its weights' reach that it can see
    amount: Int  # the sum of particles' weights
    crowds: Int  # seven bits for each quarter, which count its particles
    fill: Float  # 1 when the liquid round it has its proper density
    wet: Int
    guess: Float  # the pressure that the solver starts from


class Face(Record):
    """Between the middles of a lower cell and a higher one."""

    low: Int  # the body that the lower one meets on the way, or `OPEN`
    high: Int
    weight: Int
    momentum: Int
    old: Float  # the particles' mean velocity
    now: Float
    gain: Float  # its speed for a difference in pressure; 0 if it is shut or dry
    move: Float
    keep: Float  # a particle's new velocity is this much of its own, and the next
    change: Float


class Field(Record):
    """A cell as the last tick left it. It is saved."""

    kind: Int
    fill: Float
    pressure: Float  # without the spikes of impacts
    vx: Float
    vy: Float


class Node(Record):
    """An unknown of the pressure equation, at any level of the multigrid."""

    inverse: Float  # of its diagonal; 0 if it is not liquid
    anchor: Float  # the part of that which ties it to the air
    left: Float  # and to these neighbours
    below: Float
    residual: Float
    value: Float


class Search(Record):
    """The conjugate gradient's vectors, at one cell."""

    direction: Float
    image: Float
    total: Float
    floaters: Int  # whether it touches one


class Sums(Record):
    """Three sums along a row, to be added up in order."""

    a: Float
    b: Float
    c: Float


class Plane(Record):
    """Its part is where x * nx + y * ny is below the offset."""

    nx: Float
    ny: Float
    offset: Float


class Part(Record):
    """A convex piece of a solid, where the tick leaves it."""

    left: Float
    bottom: Float
    right: Float
    top: Float
    first: Int  # of its planes
    last: Int
    body: Int


class Body(Record):
    x: Float  # its pivot
    y: Float
    from_x: Float  # where that was a tick ago, and how it has turned since
    from_y: Float
    sin: Float
    cos: Float
    moved: Int
    vx: Float  # as the next tick begins, and then as it ends
    vy: Float
    spin: Float
    # The rest is a rigid body's.
    mass: Float
    inertia: Float  # 0 if it cannot turn
    load_x: Float  # the impulse that it is expected to get from all but the liquid
    load_y: Float
    load_turn: Float
    area: Float
    thinness: Float  # from 0, to 1 if it is too thin for the grid to see
    left: Int  # the cells that can touch it
    bottom: Int
    right: Int
    top: Int
    sums: Int  # its first
    first: Int  # of its probes
    last: Int
    hits: Int  # by spray, and their impulse
    hit_x: Int
    hit_y: Int
    hit_turn: Int
    inverse_mass: Float
    inverse_inertia: Float
    yield_x: Float  # what a trial pressure adds to its velocity
    yield_y: Float
    yield_turn: Float
    energy: Float
    push_x: Float  # the liquid's impulse
    push_y: Float
    push_turn: Float
    carried: Float  # the added mass that the grid misses
    wetted: Float  # the share of its outline
    submerged: Float  # and of its area
    level: Float
    flow_x: Float
    flow_y: Float


class Probe(Record):
    """A short piece of a rigid body's outline."""

    x: Float
    y: Float
    nx: Float  # outwards
    ny: Float
    length: Float
    finds: Int
    pressure: Float
    vx: Float
    vy: Float


class Zone(Record):
    """A disc in which something is done to the liquid."""

    kind: Int
    x: Float
    y: Float
    radius: Float
    vx: Float
    vy: Float
    strength: Float
    dye: Int


class Query(Record):
    """A point, and what is found there."""

    x: Float
    y: Float
    wet: Int  # whether there is liquid at it or beneath it
    buried: Int  # in a solid
    surface: Float
    level: Float  # to which its pressure would raise it
    bottom: Float
    slope: Float
    pressure: Float
    vx: Float
    vy: Float
