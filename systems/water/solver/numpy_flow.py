"""The mass and momentum passes in numpy: the twins of shaders/water/mass.glsl and momentum.glsl.

The shaders explain the scheme. Every sum here must keep their order, or the last bits will differ.
Fields are flat, so a neighbour is a shifted slice. Slices run across the ghost columns too, and what they
compute there is overwritten afterwards.
"""

from collections.abc import Sequence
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
from tidewright.systems.water.solver.uniforms import BLOCKED, CLIFF_SLOPE, DRY, GRAVITY, StepUniforms

_EIGHTH, _FOUR, _WIND_SHELTER, _GRAVITY = map(constant, (0.125, 4, 10, GRAVITY))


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
        stride, speeds = fields.strides[axis], fields.flow[U + axis]
        depth, bed = (
            span.of(fields.flow[DEPTH], 0, stride, 2 * stride),
            span.of(fields.flow[BED], 0, stride, 2 * stride),
        )
        # For the faces from the one behind to the one ahead: whether water would fall forwards, and back.
        drop, steep = bed[:-stride] - bed[stride:], CLIFF_SLOPE * uniforms.constants.dx
        forwards, back = drop > np.maximum(depth[stride:], steep), -drop > np.maximum(depth[:-stride], steep)
        behind, ahead, own = span.of(speeds, -stride), span.of(speeds, stride), slice(stride, -stride)
        brought = np.where(forwards[: -2 * stride], ZERO, behind), np.where(back[2 * stride :], ZERO, ahead)
        new = _face_speed(fields, axis, span, uniforms, brought)
        falling = np.flatnonzero(np.where(new > ZERO, forwards[own], back[own]))
        onward = new[falling] > ZERO
        top = np.where(onward, depth[stride + falling], depth[2 * stride + falling])
        most = np.maximum(root(_GRAVITY * top), np.where(onward, behind[falling], -ahead[falling]))
        new[falling] = clamp(new[falling], -most, most)
        span.of(new_flow[U + axis])[:] = new


def _carried(line: Sequence[F32], behind: F32, ahead: F32, dt_dx: F32) -> F32:
    """The momentum that the middle one of five speeds loses, given the fluxes either side of it."""
    speeds = np.array(line).ravel()
    count = len(line[0])
    values = speeds[count:-count]
    slope = np.maximum(ONE - np.abs(values) * dt_dx, ZERO) * half_slope(speeds, count)
    onward, back = (values + slope).reshape(3, -1), (values - slope).reshape(3, -1)
    leaving = np.where(ahead > ZERO, onward[1], back[2]) - line[2]
    loss: F32 = ahead * leaving - behind * (np.where(behind > ZERO, onward[0], back[1]) - line[2])
    return loss


def _face_speed(
    fields: Fields, axis: int, span: Span, uniforms: StepUniforms, brought: tuple[F32, F32]
) -> F32:
    flow, moved, constants, features = fields.flow, fields.moved, uniforms.constants, uniforms.features
    stride, speeds = fields.strides[axis], flow[U + axis]
    speed = span.of(speeds)
    depth, depth_ahead = span.of(moved[NEW_DEPTH]), span.of(moved[NEW_DEPTH], stride)
    mean_depth = np.maximum(HALF * (depth + depth_ahead), DRY)
    per_depth = reciprocal(mean_depth)

    through = HALF * (span.of(moved[FLUX + axis], 0, stride) + span.of(moved[FLUX + axis], stride, stride))
    line = span.of(speeds, -2 * stride), brought[0], speed, brought[1], span.of(speeds, 2 * stride)
    loss = _carried(line, through[:-stride], through[stride:], constants.dt_dx)
    if features.plane:
        step, flux = fields.strides[1 - axis], moved[FLUX + 1 - axis]
        sideways = HALF * (span.of(flux, 0, step) + span.of(flux, stride, step))
        beside = [span.of(speeds, shift * step) for shift in range(-2, 3)]
        loss += _carried(beside, sideways[:-step], sideways[step:], constants.dt_dx)
    head, head_ahead = span.of(moved[HEAD]), span.of(moved[HEAD], stride)
    slope = head_ahead - head
    if fields.relief is not None:
        slope += span.of(fields.relief[axis]) * (root(mean_depth) * per_depth)
    new = speed - loss * per_depth - constants.pull * slope
    if features.wind:
        new += (constants.wind_x, constants.wind_y)[axis] * np.minimum(per_depth, _WIND_SHELTER * mean_depth)
    if features.friction:
        if features.plane:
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
