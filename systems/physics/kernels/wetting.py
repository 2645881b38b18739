"""What is wet of each probe of a hull. shaders/water/coupling/wet.glsl mirrors it, to the bit.

A strip's area is found edge by edge. Each adds the columns that stand on it and reach up to the surface, and
those on the outline's upper side run backwards, and so take away what lies above it (Green's theorem).
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    THIRD,
    TINY,
    TWO,
    ZERO,
    Float,
    bounded,
    greater,
    lesser,
    per,
    reciprocal,
    root,
    unsigned,
)
from tidewright.systems.physics.kernels.sum_records import LARGEST, STRANDED, Pose, Probe, Sample

WET_DEPTH = Float(1e-3)  # m
LEAST_VOLUME = Float(1e-9)
HEADROOM = Float(1e-3)
"""A surface is brought down to this far over a hull, or long columns would cancel and leave only rounding."""
TWELFTH = Float(1 / 12)


class Edge(Record):
    """One side of a hull, from left to right. Its ends are in strips from the first."""

    start: Float
    end: Float
    per_run: Float
    y: Float  # at its start
    rise: Float
    way: Float  # 1 if the hull is above it, or else -1
    length: Float
    lever: Float  # of its normal about the centre of mass, at its start


@inlined
def is_wet(sample: Sample) -> bool:
    return bool(sample.depth > WET_DEPTH) and bool(sample.frozen <= HALF)


@inlined
def floor_of(sample: Sample) -> Float:
    return sample.level if sample.frozen > HALF else sample.bed


@inlined
def placed(pose: Pose, x: Float, y: Float) -> tuple[Float, Float]:
    """A point of the outline."""
    ahead, aside = x * pose.long, y * pose.broad
    return ahead * pose.turn_cos - aside * pose.turn_sin, ahead * pose.turn_sin + aside * pose.turn_cos


@inlined
def patch_of(pose: Pose, number: int) -> int:
    """Its first texel."""
    return unsigned(int(pose.first_texel) + 2 * number)


@inlined
def place_of(pose: Pose, texels: Matrix[Float], number: int, side_view: bool) -> tuple[Float, Float]:
    """Where a probe samples: the middle of its strip, or of its patch."""
    if side_view:
        return pose.left + (Float(number) + HALF) * pose.strip, ZERO
    return placed(pose, texels[patch_of(pose, number), 0], texels[patch_of(pose, number), 1])


@inlined
def place_edges(pose: Pose, texels: Matrix[Float], edges: Array[Edge]) -> int:
    """Returns how many there are."""
    count, strips = int(pose.last_texel - pose.first_texel), pose.last - pose.first
    for number in range(count):
        at, edge = unsigned(int(pose.first_texel) + number), edges[number]
        ax, ay = placed(pose, texels[at, 0], texels[at, 1])
        bx, by = placed(pose, texels[at, 2], texels[at, 3])
        forward = ax <= bx
        x, y = lesser(ax, bx), ay if forward else by
        run, rise = abs(bx - ax), by - ay if forward else ay - by
        edge.start = bounded((x - pose.left) * pose.per_strip, ZERO, strips)
        edge.end = bounded((greater(ax, bx) - pose.left) * pose.per_strip, ZERO, strips)
        edge.per_run, edge.y, edge.rise = per(greater(edge.end - edge.start, TINY)), y, rise
        edge.way, edge.length = (
            pose.handedness if forward else -pose.handedness,
            root(run * run + rise * rise),
        )
        edge.lever = ((x + pose.arm_x) * run + (y + pose.arm_y) * rise) * reciprocal(edge.length)
    return count


@inlined
def wet_strip(pose: Pose, edges: Array[Edge], count: int, number: int, sample: Sample, probe: Probe) -> None:
    """Within a strip, x is in strips from its middle, and the surface is a line."""
    left, slope = Float(number), sample.slope_x * pose.strip
    right, middle = left + ONE, left + HALF
    beyond = right if right < pose.last - pose.first else LARGEST  # the last has what is on its right side
    level = lesser((sample.level - pose.height) * pose.per_unit, pose.top + (abs(slope) + HEADROOM))
    area = by_x = by_xx = by_d = by_dd = by_xd = bottom = waterplane = height = perimeter = leverage = ZERO
    deepest, shallowest = STRANDED, ZERO
    for at in range(count if is_wet(sample) else 0):
        edge = edges[at]
        if edge.start >= beyond or edge.end < left:
            continue
        start, end = greater(edge.start, left), lesser(edge.end, right)
        t0, t1 = (start - edge.start) * edge.per_run, ONE - (edge.end - end) * edge.per_run
        x0, x1 = start - middle, end - middle
        d0, d1 = (
            level + slope * x0 - (edge.y + t0 * edge.rise),
            level + slope * x1 - (edge.y + t1 * edge.rise),
        )
        deep, shallow = greater(d0, d1), lesser(d0, d1)
        deepest, shallowest = greater(deepest, deep), lesser(shallowest, shallow)
        if deep <= ZERO:
            continue
        if shallow < ZERO:
            part = abs(d0) * per(greater(deep - shallow, TINY))
            t, x = t0 + (t1 - t0) * part, x0 + (x1 - x0) * part
            if d0 < ZERO:
                t0, x0, d0 = t, x, ZERO
            else:
                t1, x1, d1 = t, x, ZERO
        # The integrals over the columns, where d is the depth of a point.
        width, x, d = (x1 - x0) * edge.way, HALF * (x0 + x1), HALF * (d0 + d1)
        dx, dd = x1 - x0, d1 - d0
        xx, xd, square = TWELFTH * dx * dx, TWELFTH * dx * dd, TWELFTH * dd * dd
        column, moment, mean_square = width * d, width * (x * d + xd), d * d + square
        area, by_x = area + column, by_x + moment
        by_xx += x * (moment + width * xd) + column * xx
        by_d += width * mean_square
        by_dd += column * (mean_square + TWO * square)
        by_xd += width * x * mean_square + TWO * column * xd
        bottom, waterplane = bottom + greater(width, ZERO), waterplane + width
        side, lever = (t1 - t0) * edge.length, edge.lever + HALF * (t0 + t1) * edge.length
        height, perimeter = height + (t1 - t0) * abs(edge.rise), perimeter + side
        leverage += side * (lever * lever + TWELFTH * side * side)
    exposed = shallowest < ZERO or not is_wet(sample)
    volume, breadth = area * pose.strip, bottom * pose.strip
    wet = lesser(volume, breadth) > LEAST_VOLUME
    per_area = per(area) if wet else ZERO
    x, d = by_x * per_area, HALF * by_d * per_area
    spread_x, spread_d = by_xx * per_area - x * x, THIRD * by_dd * per_area - d * d
    shared = by_xd * per_area - TWO * x * d  # twice their covariance
    probe.x, probe.y = pose.left + (middle + x) * pose.strip, level + slope * x - d
    probe.spread_x = greater(spread_x, ZERO) * pose.strip * pose.strip
    probe.spread_y = greater(spread_d + slope * (slope * spread_x - shared), ZERO)
    probe.volume, probe.bottom = volume if wet else ZERO, breadth if wet else ZERO
    probe.waterplane = greater(waterplane, ZERO) * pose.strip if wet and exposed else ZERO
    probe.immersion, probe.exposed = (
        deepest * pose.unit if deepest > STRANDED else STRANDED,
        ONE if exposed else ZERO,
    )
    probe.height, probe.perimeter, probe.leverage = HALF * height, perimeter, leverage


@inlined
def wet_patch(
    pose: Pose, texels: Matrix[Float], number: int, elevation: Float, sample: Sample, probe: Probe
) -> None:
    at = patch_of(pose, number)
    x, y, share = texels[at, 0], texels[at, 1], texels[at + unsigned(1), 0]
    probe.x, probe.y = placed(pose, x, y)
    probe.spread_x = texels[at, 2] * pose.long * pose.long
    probe.spread_y = texels[at, 3] * pose.broad * pose.broad
    immersion = sample.level - elevation - pose.pitch * (x * pose.long) - pose.roll * (y * pose.broad)
    immersion = immersion if is_wet(sample) else STRANDED
    volume, exposed = share * lesser(immersion, pose.thickness), immersion < pose.thickness
    probe.volume, probe.bottom = volume if volume > LEAST_VOLUME else ZERO, share
    probe.waterplane = share if volume > LEAST_VOLUME and exposed else ZERO
    probe.immersion, probe.exposed = immersion, ONE if exposed else ZERO
