"""The mass and momentum passes in numpy: the twins of shaders/water/mass.glsl and momentum.glsl.

The shaders explain the scheme. Every sum here must keep their order, or the last bits will differ.
Fields are flat, so a neighbour is a shifted slice. Slices run across the ghost columns too, and what they
compute there is overwritten afterwards.
"""

from typing import NamedTuple

import numpy as np

from tidewright.systems.water.solver.arithmetic import (
    HALF,
    ONE,
    THREE_HALVES,
    ZERO,
    clamp,
    constant,
    flush,
    half_slope,
    per_cube_root,
    reciprocal,
    root,
)
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, FLUX, HEAD, NEW_DEPTH, Mask, U
from tidewright.systems.water.solver.uniforms import BLOCKED, DRY, StepUniforms

_EIGHTH, _FOUR, _WIND_SHELTER = map(constant, (0.125, 4, 10))


class Span(NamedTuple):
    """A run of cells, from `start` up to `stop`."""

    start: int
    stop: int

    def of(self, values: F32, shift: int = 0, before: int = 0, after: int = 0) -> F32:
        """These cells' values, or those `shift` further on, with some more at either end."""
        return values[..., self.start + shift - before : self.stop + shift + after]


class Sponge(NamedTuple):
    """For every cell: the share of its excess that it loses, its rest level, and what its faces keep."""

    loss: F32
    level: F32
    kept: tuple[F32, ...]


class Fields(NamedTuple):
    """What the passes read and write. `moved` is what the mass pass hands to the momentum pass."""

    flow: F32
    moved: F32
    strides: tuple[int, ...]
    cover: F32 | None
    sponge: Sponge | None
    relief: F32 | None
    roughness: F32 | None


def move_mass(fields: Fields, span: Span, uniforms: StepUniforms) -> None:
    flow, moved, constants = fields.flow, fields.moved, uniforms.constants
    depth, bed = span.of(flow[DEPTH]), span.of(flow[BED])
    gain = smoothed = ZERO
    for axis, stride in enumerate(fields.strides):
        flux, smoothing = _fluxes(flow, axis, stride, span, uniforms)
        inflow = flux[:-stride] - flux[stride:]
        gain = gain + inflow if axis else inflow
        if smoothing is not None:
            inflow = smoothing[:-stride] - smoothing[stride:]
            smoothed = smoothed + inflow if axis else inflow
            flux = flux + smoothing
        span.of(moved[FLUX + axis], before=stride)[:] = flush(flux)
    if fields.sponge is not None:
        rest = np.maximum(span.of(fields.sponge.level) - bed, ZERO)
        gain = gain - span.of(fields.sponge.loss) * (depth + gain - rest)
    change = gain + smoothed if uniforms.features.damping else gain
    blocked: Mask | None = None
    if fields.cover is not None:
        ice, solid, supply, _ = span.of(fields.cover)
        blocked = ice + solid > ZERO
        change = np.where(blocked, ZERO, change + supply * constants.dt)
    new_depth = flush(np.maximum(depth + change, ZERO))
    head = new_depth + bed
    span.of(moved[NEW_DEPTH])[:] = new_depth
    span.of(moved[HEAD])[:] = head if blocked is None else np.where(blocked, BLOCKED, head)


def _fluxes(flow: F32, axis: int, stride: int, span: Span, uniforms: StepUniforms) -> tuple[F32, F32 | None]:
    """The depth that crosses each face of the span along one axis, by flow and by damping."""
    constants = uniforms.constants
    slope = half_slope(span.of(flow[DEPTH], 0, 2 * stride, 2 * stride), stride)
    depth, bed = span.of(flow[DEPTH], 0, stride, stride), span.of(flow[BED], 0, stride, stride)
    courants = span.of(flow[U + axis], 0, 2 * stride, stride) * constants.dt_dx
    low, high = slice(None, -stride), slice(stride, None)
    thinning = clamp(ONE - (courants[high] - courants[low]), HALF, THREE_HALVES)
    courant = clamp(courants[stride:-stride], -constants.max_courant, constants.max_courant)
    lag = ONE - np.abs(courant)
    step_up, double = bed[high] - bed[low], depth + depth
    from_low, from_high = depth[low] + lag * slope[low], depth[high] - lag * slope[high]
    if uniforms.features.dispersive:
        tops = span.of(flow[DEPTH], 0, 2 * stride, 2 * stride) + span.of(flow[BED], 0, 2 * stride, 2 * stride)
        slope, tops, sill = half_slope(tops, stride), tops[stride:-stride], HALF * step_up
        awash = np.minimum(tops[low], tops[high]) - np.maximum(bed[low], bed[high])
        sunken = awash > _FOUR * np.abs(tops[low] - tops[high])
        from_low = np.where(sunken, depth[low] - sill + lag * slope[low], from_low)
        from_high = np.where(sunken, depth[high] + sill - lag * slope[high], from_high)
    from_low = np.minimum(from_low * thinning[low], double[low] - step_up)
    from_high = np.minimum(from_high * thinning[high], double[high] + step_up)
    wanted = courant * clamp(np.where(courant > ZERO, from_low, from_high), ZERO, constants.max_depth)
    flux = clamp(wanted, -depth[high], depth[low])
    if not uniforms.features.damping:
        return flux, None
    most, surface = _EIGHTH * np.minimum(depth[low], depth[high]), depth + bed
    smoothing = clamp(constants.smoothing * (surface[low] - surface[high]), -most, most)
    return flux, np.where(courant == ZERO, ZERO, smoothing)


def move_momentum(fields: Fields, new_flow: F32, span: Span, uniforms: StepUniforms) -> None:
    for axis in range(len(fields.strides)):
        span.of(new_flow[U + axis])[:] = _face_speed(fields, axis, span, uniforms)


def _face_speed(fields: Fields, axis: int, span: Span, uniforms: StepUniforms) -> F32:
    flow, moved, constants, features = fields.flow, fields.moved, uniforms.constants, uniforms.features
    stride, speeds = fields.strides[axis], flow[U + axis]
    speed = span.of(speeds)
    depth, depth_ahead = span.of(moved[NEW_DEPTH]), span.of(moved[NEW_DEPTH], stride)
    mean_depth = np.maximum(HALF * (depth + depth_ahead), DRY)
    per_depth = reciprocal(mean_depth)

    def carried(other: int) -> tuple[F32, F32]:
        """Momentum carried out along an axis, and the fluxes that carry it."""
        step, flux = fields.strides[other], moved[FLUX + other]
        through: F32 = HALF * (span.of(flux, 0, step) + span.of(flux, stride, step))
        values = span.of(speeds, 0, step, step)
        lag = np.maximum(ONE - np.abs(values) * constants.dt_dx, ZERO)
        slope = lag * half_slope(span.of(speeds, 0, 2 * step, 2 * step), step)
        upwind: F32 = np.where(through > ZERO, (values + slope)[:-step], (values - slope)[step:])
        loss = through[step:] * (upwind[step:] - speed) - through[:-step] * (upwind[:-step] - speed)
        return loss, through

    loss, _ = carried(axis)
    if features.plane:
        sideways_loss, sideways = carried(1 - axis)
        loss += sideways_loss
    head, head_ahead = span.of(moved[HEAD]), span.of(moved[HEAD], stride)
    slope = head_ahead - head
    if fields.relief is not None:
        slope += span.of(fields.relief[axis]) * (root(mean_depth) * per_depth)
    new = speed - loss * per_depth - constants.pull * slope
    if features.wind:
        new += (constants.wind_x, constants.wind_y)[axis] * np.minimum(per_depth, _WIND_SHELTER * mean_depth)
    if features.friction:
        if features.plane:
            step = fields.strides[1 - axis]
            drift = HALF * (sideways[step:] + sideways[:-step]) * per_depth * constants.dx_dt
            pace = root(speed * speed + drift * drift)
        else:
            pace = np.abs(speed)
        drag = constants.drag
        if fields.roughness is not None:
            coefficient, manning = span.of(fields.roughness[2 * axis : 2 * axis + 2])
            drag = (coefficient + manning * per_cube_root(mean_depth)) * constants.dt
        hold = drag * pace
        new *= ONE - hold * reciprocal(mean_depth + hold)
    if fields.sponge is not None:
        new *= span.of(fields.sponge.kept[axis])
    sill = HALF * (span.of(flow[BED], stride) - span.of(flow[BED]))
    supply = np.where(new > ZERO, depth - np.maximum(sill, ZERO), depth_ahead + np.minimum(sill, ZERO))
    passable = supply > DRY
    if features.cover:
        passable &= np.maximum(head, head_ahead) < BLOCKED
    return np.where(passable, flush(clamp(new, -constants.max_speed, constants.max_speed)), ZERO)
