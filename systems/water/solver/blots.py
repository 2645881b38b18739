"""From hulls' loads to what the passes that lay them need: all that can be known without the water."""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, kernel
from tidewright.systems.gpu.scalars import ZERO, Float, bounded, flush
from tidewright.systems.physics.kernels.hull_forces import clamp
from tidewright.systems.physics.kernels.hull_records import G, Load
from tidewright.systems.water.solver.bins import Layout, put_box
from tidewright.systems.water.solver.checks import MAX_HEIGHT

FEEDBACK = 0.5
"""The share of a change in immersion that the water feels at once. All of it would be a rigid lid."""
LONGEST_LEAD = 0.5  # s, of the damper between hull and water
REACH, LEAST_REACH = 1.6, 2.0
"""A load's radius, in its own sides and in cells."""
MOST_REACH, MOST_SHIFT = 100.0, 32.0
"""Cells, from above: Mesa's software GL ends a shader's loops after 65,535 turns."""
MOST_BLUR, MOST_BLUR_SIDEWAYS = 4.0, 32.0
"""Cells by which a sunken hull's loads spread further."""
LARGEST = 1e9  # so that no product overflows a float32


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
def _tamed(value: Float) -> Float:
    return flush(bounded(value, Float(-LARGEST), Float(LARGEST)))


@inlined
def _single(value: float) -> Float:
    return _tamed(Float(value))


@inlined
def _span(a: Float, b: Float, reach: float, count: int) -> tuple[int, int]:
    """The cells within reach of two places."""
    low, high = float(min(a, b)) - reach + 1, float(max(a, b)) + reach + 1
    return int(clamp(low, 0.0, float(count))), int(clamp(high, 0.0, float(count)))


@kernel
def make_blots(
    loads: Array[Load],
    foam: Matrix[float],
    ponds: Array[Pond],
    layout: Layout,
    blots: Array[Blot],
    numbers: Array[Float],
    spots: Matrix[np.float32],
    hulls: Matrix[np.float32],
    entities: Array[int],
    boxes: Matrix[np.int32],
) -> int:
    """A spot of foam is its place and amount, and a hull the range of its loads. Counts the hulls.

    `numbers` is a view of `blots`.
    """
    pond, plane, count, first, volume = ponds[0], layout.rows > 1, 0, 0, 0.0
    per_cell, per_area, step = 1 / pond.cell_size, 1 / pond.cell_area, pond.delta / pond.cell_size
    for index in range(len(loads)):
        load, blot = loads[index], blots[index]
        blur = min(load.cover * per_cell, MOST_BLUR if plane else MOST_BLUR_SIDEWAYS)
        long = min(max(REACH * load.long * per_cell, LEAST_REACH) + blur, MOST_REACH if plane else LARGEST)
        x, y = load.x * per_cell + load.vx * step - 0.5, (load.y * per_cell + load.vy * step - 0.5) * plane
        blot.x, blot.y = _single(x), _single(y)
        blot.upstream_x = _single(x - clamp(load.flow_x * step, -MOST_SHIFT, MOST_SHIFT))
        blot.upstream_y = _single(y - clamp(load.flow_y * step, -MOST_SHIFT, MOST_SHIFT) * plane)
        xx, xy, yy, area, reach_x, reach_y = 1 / (long * long), 0.0, 0.0, long * 32 / 35, long, 0.5
        if plane:
            broad = min(max(REACH * load.broad * per_cell, LEAST_REACH) + blur, MOST_REACH)
            along, across, area = xx, 1 / (broad * broad), long * broad * math.pi / 4
            xx = load.cos * load.cos * along + load.sin * load.sin * across
            yy, xy = along + across - xx, 2 * load.sin * load.cos * (along - across)
            reach_x, reach_y = long * broad * math.sqrt(abs(yy)), long * broad * math.sqrt(abs(xx))
        left, right = _span(blot.x, blot.upstream_x, reach_x, layout.columns)
        bottom, top = _span(blot.y, blot.upstream_y, reach_y, layout.rows)
        put_box(layout, boxes, index, left, right, bottom, top)
        blot.left, blot.right, blot.bottom, blot.top = Float(left), Float(right), Float(bottom), Float(top)
        blot.xx, blot.xy, blot.yy, blot.area = Float(xx), Float(xy), Float(yy), Float(area)
        blot.per_draft, blot.level = Float(1 / load.draft), Float(load.level)
        blot.lid = Float(min(load.waterplane * per_area / area, MAX_HEIGHT))
        blot.heap = Float(min((load.volume + load.resting) / 2 * per_area / area, MAX_HEIGHT))
        blot.vx, blot.vy, blot.climb = Float(load.vx), Float(load.vy), Float(load.climb)
        blot.flow_x, blot.flow_y = Float(load.flow_x), Float(load.flow_y)
        blot.volume, blot.resting = Float(load.volume * per_area), Float(load.resting * per_area)
        blot.waterplane, blot.depth = Float(load.waterplane * per_area), Float(load.level - load.floor)
        sharpness = 3.5 * (xx + yy) * per_cell * per_cell
        blot.deepest = Float(1 / math.sqrt(sharpness) if pond.dispersive else LARGEST)
        blot.stiffness = Float(FEEDBACK * G * sharpness * pond.delta)
        blot.lead, blot.adds = Float(clamp(load.lead, 0.0, LONGEST_LEAD)), Float(not load.filled_round)
        blot.unused_z = blot.unused_w = ZERO

        volume += load.volume
        if index + 1 == len(loads) or loads[index + 1].entity != load.entity:
            for at in range(first, index + 1):
                blots[at].share = Float(loads[at].volume / volume if volume > 0 else 0.0)
            hulls[count, 0], hulls[count, 1], entities[count] = Float(first), Float(index + 1), load.entity
            count, first, volume = count + (volume > 0), index + 1, 0.0

    for index in range(len(numbers)):  # all at once, since this loop is vectorised
        numbers[index] = _tamed(numbers[index])

    spread = per_area / (LEAST_REACH * LEAST_REACH * math.pi / 4 if plane else LEAST_REACH * 32 / 35)
    for index in range(len(foam)):
        spot_x, spot_y = (
            _single(foam[index, 0] * per_cell - 0.5),
            _single((foam[index, 1] * per_cell - 0.5) * plane),
        )
        spots[index, 0], spots[index, 1] = spot_x, spot_y
        spots[index, 2] = _single(min(foam[index, 2] * spread, MAX_HEIGHT))
        left, right = _span(spot_x, spot_x, LEAST_REACH, layout.columns)
        bottom, top = _span(spot_y, spot_y, LEAST_REACH, layout.rows)
        put_box(layout, boxes, len(loads) + index, left, right, bottom, top)
    return count
