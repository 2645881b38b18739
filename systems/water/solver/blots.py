"""From hulls' loads to the blots that are laid on the water.

`mark_loads` finds what can be known without the water. `make_blots`, the twin of load.glsl, adds the rest.
"""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, kernel
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    TINY,
    ZERO,
    Float,
    bounded,
    greater,
    lesser,
    per,
    unsigned,
)
from tidewright.systems.physics.kernels.hull_forces import clamp
from tidewright.systems.physics.kernels.hull_records import G, Load
from tidewright.systems.physics.kernels.sum_records import Berth, Pose, Probe, Sample, tamed
from tidewright.systems.physics.kernels.wetting import place_of
from tidewright.systems.water.solver.bins import Layout, put_box
from tidewright.systems.water.solver.twins import MAX_HEIGHT

FEEDBACK = 0.5
"""The share of a change in immersion that the water feels at once. All of it would be a rigid lid."""
LONGEST_LEAD = 0.5  # s, of the damper between hull and water
REACH, LEAST_REACH = 1.6, 2.0
"""A load's radius, in its own sides and in cells."""
MOST_REACH, MOST_SHIFT = 100.0, 32.0
"""Cells, from above: Mesa's software GL ends a shader's loops after 65,535 turns."""
MOST_BLUR, MOST_BLUR_SIDEWAYS = 4.0, 32.0
"""Cells by which a sunken hull's loads spread further."""
LARGEST_TERM = Float(1e9)  # so that no product overflows a float32
SMALLEST = Float(1e-9)  # m


class Stamp(Record):
    """What a hull's blots share, as in `Blot` and `Load`. Arms are in the hull's unit."""

    xx: Float
    xy: Float
    yy: Float
    per_draft: Float

    shift_x: Float  # how far the current goes in a tick
    shift_y: Float
    area: Float
    per_area: Float

    vx: Float
    vy: Float
    flow_x: Float
    flow_y: Float

    bulk: Float
    plan: Float
    resting: Float
    per_fade: Float

    climb: Float
    tilt_x: Float
    tilt_y: Float
    spin: Float

    adds: Float
    deepest: Float
    stiffness: Float
    lead: Float

    first: Float  # of its probes
    last: Float
    first_blot: Float
    last_blot: Float


class Mark(Record):
    """Where a blot is, which the CPU needs in order to sort it into bins."""

    x: Float
    y: Float
    stamp: Float
    probe: Float  # its first

    left: Float
    right: Float
    bottom: Float
    top: Float


class Blot(Record):
    """The ellipse over which a load is spread and the water is felt. Four fields make a texel.

    Places are in cells from the first one's centre, and volumes and areas are over a cell's area.
    """

    x: Float
    y: Float
    lid: Float  # at its centre: the share of a cell that its waterplane covers,
    heap: Float  # and the depth that it would displace

    xx: Float  # the terms of its equation
    xy: Float
    yy: Float
    per_draft: Float

    upstream_x: Float  # where it is laid, for the current to bring it to x and y
    upstream_y: Float
    level: Float
    area: Float  # the sum of its weights in open water

    left: Float
    right: Float
    bottom: Float
    top: Float

    vx: Float
    vy: Float
    flow_x: Float
    flow_y: Float

    volume: Float
    resting: Float
    waterplane: Float
    climb: Float

    depth: Float
    deepest: Float  # that its waves feel
    stiffness: Float  # for each metre of that
    lead: Float

    adds: Float  # 0 if it takes the place of water, and so adds no depth
    share: Float  # of its hull's answer
    unused_z: Float
    unused_w: Float


class Pond(Record):
    """A water during one tick."""

    cell_size: float
    cell_area: float
    dispersive: bool
    delta: float


@inlined
def _single(value: float) -> Float:
    return tamed(Float(value), LARGEST_TERM)


@inlined
def _span(a: Float, b: Float, reach: float, count: int) -> tuple[int, int]:
    """The cells within reach of two places."""
    low, high = float(min(a, b)) - reach + 1, float(max(a, b)) + reach + 1
    return int(clamp(low, 0.0, float(count))), int(clamp(high, 0.0, float(count)))


@inlined
def _stamp(load: Load, pose: Pose, pond: Pond, plane: bool, stamp: Stamp) -> tuple[float, float]:
    """Returns the cells that each blot reaches along x and y."""
    per_cell, per_area, step = 1 / pond.cell_size, 1 / pond.cell_area, pond.delta / pond.cell_size
    blur = min(load.cover * per_cell, MOST_BLUR if plane else MOST_BLUR_SIDEWAYS)
    long = min(max(REACH * load.long * per_cell, LEAST_REACH) + blur, MOST_REACH if plane else 1e9)
    xx, xy, yy, area, reach_x, reach_y = 1 / (long * long), 0.0, 0.0, long * 32 / 35, long, 0.5
    if plane:
        broad = min(max(REACH * load.broad * per_cell, LEAST_REACH) + blur, MOST_REACH)
        along, across, area = xx, 1 / (broad * broad), long * broad * math.pi / 4
        sin, cos = float(pose.sin), float(pose.cos)
        xx = cos * cos * along + sin * sin * across
        yy, xy = along + across - xx, 2 * sin * cos * (along - across)
        reach_x, reach_y = long * broad * math.sqrt(abs(yy)), long * broad * math.sqrt(abs(xx))
    stamp.xx, stamp.xy, stamp.yy, stamp.per_draft = Float(xx), Float(xy), Float(yy), Float(1 / load.draft)
    stamp.shift_x = Float(clamp(load.flow_x * step, -MOST_SHIFT, MOST_SHIFT))
    stamp.shift_y = Float(clamp(load.flow_y * step, -MOST_SHIFT, MOST_SHIFT) * plane)
    stamp.area, stamp.per_area, stamp.per_fade = Float(area), Float(1 / area), Float(1 / load.fade)
    stamp.vx, stamp.vy, stamp.climb = Float(load.vx), Float(load.vy), Float(load.climb)
    stamp.flow_x, stamp.flow_y = Float(load.flow_x), Float(load.flow_y)
    stamp.bulk, stamp.plan = Float(load.bulk * per_area), Float(load.plan * per_area)
    stamp.tilt_x, stamp.tilt_y = Float(load.tilt_x) * pose.unit, Float(load.tilt_y) * pose.unit
    stamp.resting, stamp.spin = Float(load.resting * per_area), Float(load.spin) * pose.unit
    sharpness = 3.5 * (xx + yy) * per_cell * per_cell
    stamp.deepest = Float(1 / math.sqrt(sharpness)) if pond.dispersive else LARGEST_TERM
    stamp.stiffness = Float(FEEDBACK * G * sharpness * pond.delta)
    stamp.lead, stamp.adds = Float(clamp(load.lead, 0.0, LONGEST_LEAD)), Float(not load.filled_round)
    return reach_x, reach_y


@kernel
def mark_loads(
    loads: Array[Load],
    foam: Matrix[float],
    poses: Array[Pose],
    berths: Array[Berth],
    texels: Matrix[Float],
    ponds: Array[Pond],
    layout: Layout,
    marks: Array[Mark],
    stamps: Array[Stamp],
    numbers: Array[Float],
    spots: Matrix[np.float32],
    entities: Array[int],
    boxes: Matrix[np.int32],
) -> int:
    """A mark for each probe, where it will be when the tick ends. Counts them.

    A spot of foam is its place and amount. `numbers` is a view of `stamps`.
    """
    pond, plane, count = ponds[0], layout.rows > 1, 0
    per_cell, per_area, step = 1 / pond.cell_size, 1 / pond.cell_area, pond.delta / pond.cell_size
    for index in range(len(loads)):
        load, stamp = loads[index], stamps[index]
        pose, berth = poses[load.pose], berths[load.pose]
        reach_x, reach_y = _stamp(load, pose, pond, plane, stamp)
        stamp.first, stamp.last, stamp.first_blot, entities[index] = (
            pose.first,
            pose.last,
            Float(count),
            berth.entity,
        )
        middle_x, middle_y = (
            berth.x * per_cell + load.vx * step - 0.5,
            berth.y * per_cell + load.vy * step - 0.5,
        )
        scale, turn = float(pose.unit) * per_cell, float(pose.unit) * load.spin * step
        for number in range(1 if load.merged else int(pose.last - pose.first)):
            mark, (x, y) = (
                marks[count],
                (ZERO, ZERO) if load.merged else place_of(pose, texels, number, not plane),
            )
            mark.x = _single(middle_x + float(x) * scale - float(y) * turn)
            mark.y = _single(middle_y + float(y) * scale + float(x) * turn) if plane else ZERO
            left, right = _span(mark.x, mark.x - stamp.shift_x, reach_x, layout.columns)
            bottom, top = _span(mark.y, mark.y - stamp.shift_y, reach_y, layout.rows) if plane else (0, 1)
            put_box(layout, boxes, count, left, right, bottom, top)
            mark.left, mark.right, mark.bottom, mark.top = (
                Float(left),
                Float(right),
                Float(bottom),
                Float(top),
            )
            mark.stamp, mark.probe, count = Float(index), pose.first + Float(number), count + 1
        stamp.last_blot = Float(count)

    for index in range(len(numbers)):  # all at once, since this loop is vectorised
        numbers[index] = tamed(numbers[index], LARGEST_TERM)

    spread = per_area / (LEAST_REACH * LEAST_REACH * math.pi / 4 if plane else LEAST_REACH * 32 / 35)
    for index in range(len(foam)):
        spot_x, spot_y = (
            _single(foam[index, 0] * per_cell - 0.5),
            _single((foam[index, 1] * per_cell - 0.5) * plane),
        )
        spots[index, 0], spots[index, 1] = spot_x, spot_y
        spots[index, 2] = lesser(_single(foam[index, 2] * spread), MAX_HEIGHT)
        left, right = _span(spot_x, spot_x, LEAST_REACH, layout.columns)
        bottom, top = _span(spot_y, spot_y, LEAST_REACH, layout.rows)
        put_box(layout, boxes, count + index, left, right, bottom, top)
    return count


@inlined
def _footing(probe: Probe, stamp: Stamp) -> Float:
    """A probe's weight in the resting volume: even, but fading as the water falls away beneath it.

    To fade while it is still wet would add more than the rise that caused it, and so make waves.
    """
    return bounded(ONE + probe.immersion * stamp.per_fade, ZERO, ONE)


@kernel
def make_blots(
    marks: Array[Mark],
    stamps: Array[Stamp],
    samples: Array[Sample],
    probes: Array[Probe],
    plane: bool,
    blots: Array[Blot],
    numbers: Array[Float],
) -> None:
    """`numbers` is a view of `blots`."""
    for index in range(len(stamps)):
        stamp, whole, footings = stamps[index], ZERO, ZERO
        for at in range(unsigned(int(stamp.first)), unsigned(int(stamp.last))):
            probe = probes[at]
            whole += probe.volume
            footings += (probe.bottom if plane else ONE) * _footing(probe, stamp)
        each, per_whole = stamp.resting * per(greater(footings, SMALLEST)), per(greater(whole, SMALLEST))
        merged = stamp.last_blot - stamp.first_blot == ONE
        for item in range(unsigned(int(stamp.first_blot)), unsigned(int(stamp.last_blot))):
            mark, blot, found = marks[item], blots[item], False
            wet = resting = waterplane = level = climb = bed = higher = faster = ZERO
            first = unsigned(int(mark.probe))
            for at in range(first, unsigned(int(stamp.last if merged else mark.probe + ONE))):
                probe = probes[at]
                footing, part = _footing(probe, stamp), each * (probe.bottom if plane else ONE)
                if footing <= ZERO:
                    continue
                own = stamp.climb + stamp.tilt_x * probe.x + stamp.tilt_y * probe.y
                cut = (
                    stamp.plan * probe.waterplane if probe.volume else part * stamp.per_fade
                )  # a fade is damped too
                if found:
                    higher, faster = higher + cut * (samples[at].level - level), faster + cut * (own - climb)
                else:
                    found, level, climb, bed = True, samples[at].level, own, samples[at].bed
                wet, resting, waterplane = wet + probe.volume, resting + part * footing, waterplane + cut
            x, y = probes[first].x, probes[first].y
            if merged:
                weight = per(greater(waterplane, TINY))
                level, climb, x, y = level + higher * weight, climb + faster * weight, ZERO, ZERO
            blot.x, blot.y, blot.level, blot.area = mark.x, mark.y, level, stamp.area
            blot.xx, blot.xy, blot.yy, blot.per_draft = stamp.xx, stamp.xy, stamp.yy, stamp.per_draft
            blot.upstream_x, blot.upstream_y = mark.x - stamp.shift_x, mark.y - stamp.shift_y
            blot.left, blot.right, blot.bottom, blot.top = mark.left, mark.right, mark.bottom, mark.top
            blot.vx, blot.vy = stamp.vx - stamp.spin * y, stamp.vy + stamp.spin * x
            blot.flow_x, blot.flow_y, blot.climb = stamp.flow_x, stamp.flow_y, climb
            blot.volume, blot.resting, blot.waterplane = stamp.bulk * wet, resting, waterplane
            blot.lid = lesser(waterplane * stamp.per_area, MAX_HEIGHT)
            blot.heap = lesser(HALF * (blot.volume + resting) * stamp.per_area, MAX_HEIGHT)
            blot.depth, blot.deepest, blot.stiffness = level - bed, stamp.deepest, stamp.stiffness
            blot.lead = stamp.lead if wet else ZERO  # a damper that the hull did not feel could do work
            blot.adds, blot.share, blot.unused_z, blot.unused_w = stamp.adds, wet * per_whole, ZERO, ZERO
    for index in range(len(numbers)):  # all at once, since this loop is vectorised
        numbers[index] = tamed(numbers[index], LARGEST_TERM)
