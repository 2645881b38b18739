"""What the sums over a hull's probes read and write. Four fields make a texel of a fluid's shaders.

They are float32, so they are measured from the hull's centroid, and in its `unit`: the longer side of its
outline. A force is over the mass of a unit of `volume`, so it reads as volume times acceleration.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Record, inlined
from tidewright.systems.gpu.scalars import Float, bounded, flush

LARGEST = Float(1 << 24)
"""Of what is given. Below this no product overflows, and whole numbers are exact."""
STRANDED = Float(-1e20)
"""The immersion of a probe that has no fluid beneath it."""
NEW, ORPHAN, KNOWN = map(Float, range(3))
"""Last tick a hull was elsewhere, over a fluid whose entity is gone, or over this one."""


@inlined
def tamed(value: Float, largest: Float) -> Float:
    return flush(bounded(value, -largest, largest))


class Pose(Record):
    """All that a fluid needs to know of a hull, to sum the forces on it."""

    first: Float  # of its probes. The last is one beyond.
    last: Float
    first_texel: Float  # of its edges in a side view, or else of its patches
    last_texel: Float

    column: Float  # these four are the fluid's own, for where the centroid is
    row: Float
    part_x: Float
    part_y: Float

    long: Float  # the scale of its outline, which is then turned by the next two
    broad: Float
    turn_sin: Float
    turn_cos: Float

    left: Float  # of its strips, in a side view
    strip: Float
    per_strip: Float
    top: Float

    unit: Float  # m
    per_unit: Float
    arm_x: Float  # from its centre of mass
    arm_y: Float

    vx: Float  # m/s
    vy: Float
    spin: Float  # m/s at a unit's distance
    share: Float  # one over the number of its probes

    height: Float  # m from the fluid's origin: of the centroid, or from above of the underside
    pitch: Float  # m of rise in a unit
    roll: Float
    thickness: Float  # m

    along: Float  # as in `Drag`
    across: Float
    quadratic: Float
    most: Float  # the greatest resistance that a tick can bear

    drift: Float
    lifting: Float
    trim: Float
    weight: Float  # the volume at which it floats

    sin: Float
    cos: Float
    drop: Float  # m
    character: Float

    last_level: Float  # m
    acquaintance: Float
    answer: Float  # the row of the fluid's answer to its last loads, or -1. The fluid sets it.
    handedness: Float


class Berth(Record):
    """Where a hull's centroid is, in metres from the fluid's origin."""

    entity: int
    x: float
    y: float


class Sample(Record):
    """A fluid at one probe, in metres and seconds."""

    level: Float
    depth: Float
    bed: Float
    frozen: Float  # from 0 to 1

    flow_x: Float
    flow_y: Float
    slope_x: Float
    slope_y: Float


class Probe(Record):
    """A strip of a hull in a side view, or a patch of it from above."""

    x: Float  # the middle of what is wet
    y: Float
    spread_x: Float  # the mean square of x about that; from above, along the hull
    spread_y: Float

    volume: Float  # that is wet: an area, or from above metres times a share of the footprint
    bottom: Float  # that faces down: a wet length, or from above that share, wet or not
    waterplane: Float  # that the surface cuts, likewise
    immersion: Float  # m, of its deepest point

    exposed: Float  # 1 unless all of it is under
    height: Float  # these three are of a strip's wet edges, as in `Wetted`
    perimeter: Float
    leverage: Float


class Sums(Record):
    """What a fluid does to one hull."""

    level: Float  # means over its probes, in metres and seconds
    floor: Float
    flow_x: Float
    flow_y: Float

    volume: Float  # totals of what is wet
    bottom: Float
    waterplane: Float
    immersion: Float

    rise: Float  # m/s, of the fluid round it
    flags: Float  # 1 if all of it is under, plus 2 if it was over this fluid last tick
    torque: Float  # of all but drag
    drag_torque: Float

    push_x: Float  # of buoyancy
    support: Float  # buoyancy and lift, upwards
    drift_x: Float
    drift_y: Float

    drag_x: Float
    drag_y: Float
    resistance: Float  # the most drag for each m/s
    spin_damping: Float

    lift_x: Float
    lift_y: Float
    a: Float  # these six are a `Wetted` in a side view, and else a `Footprint`
    b: Float

    c: Float
    d: Float
    e: Float
    f: Float
