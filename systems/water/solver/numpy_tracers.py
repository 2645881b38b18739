"""What the water carries, in numpy: the twins of shaders/water/froth.glsl, dye.glsl and cfl.glsl."""

import numpy as np

from tidewright.systems.water.solver.arithmetic import (
    ONE,
    ZERO,
    clamp,
    constant,
    flush,
    half_slope,
    reciprocal,
    root,
)
from tidewright.systems.water.solver.grid import DEPTH, F32, FLUX, NEW_DEPTH, Grid, U, V
from tidewright.systems.water.solver.numpy_flow import Span
from tidewright.systems.water.solver.uniforms import DRY, FILM, GRAVITY, StepUniforms

_SURF_DEPTH, _PER_GRAVITY, _DYE_LAG, _FAINT = map(constant, (0.4, 0.102, 0.75, 1e-5))


def carry_froth(
    flow: F32, froth: F32, new: F32, strides: tuple[int, ...], span: Span, uniforms: StepUniforms
) -> None:
    constants = uniforms.constants
    depth, (foam, wetness) = span.of(flow[DEPTH]), span.of(froth)
    arriving = squeeze = ZERO
    for axis, stride in enumerate(strides):
        behind, ahead = span.of(flow[U + axis], -stride), span.of(flow[U + axis])
        from_behind = np.maximum(behind, ZERO) * (span.of(froth[0], -stride) - foam)
        from_ahead = np.minimum(ahead, ZERO) * (span.of(froth[0], stride) - foam)
        arriving = arriving + (from_behind - from_ahead) if axis else from_behind - from_ahead
        squeeze = squeeze + (behind - ahead) if axis else behind - ahead
    breaking = squeeze * constants.per_dx * root((depth + _SURF_DEPTH) * _PER_GRAVITY)
    made = constants.foam_gain * np.maximum(breaking - constants.foam_onset, ZERO)
    left = (foam + constants.dt_dx * arriving) * constants.foam_kept
    wet = depth > FILM
    foam = np.where(wet, left + made, left - constants.drain_off * left)
    span.of(new[0])[:] = np.where(foam < _FAINT, ZERO, np.minimum(foam, ONE))
    span.of(new[1])[:] = np.where(wet, ONE, flush(np.maximum(wetness - constants.drying, ZERO)))


def carry_dye(moved: F32, dye: F32, new: F32, strides: tuple[int, ...], span: Span) -> None:
    here = span.of(dye)
    per_depth = reciprocal(np.maximum(span.of(moved[NEW_DEPTH]), DRY))
    arriving = ZERO
    for axis, stride in enumerate(strides):
        flux = span.of(moved[FLUX + axis], before=stride)
        slope = _DYE_LAG * half_slope(span.of(dye, 0, 2 * stride, 2 * stride), stride)
        values = span.of(dye, 0, stride, stride)
        face: F32 = np.where(flux > ZERO, (values + slope)[:, :-stride], (values - slope)[:, stride:])
        behind = clamp(flux[:-stride] * per_depth, -ONE, ONE) * (face[:, :-stride] - here)
        ahead = clamp(flux[stride:] * per_depth, -ONE, ONE) * (face[:, stride:] - here)
        arriving = arriving + (behind - ahead) if axis else behind - ahead
    span.of(new)[:] = flush(clamp(here + arriving, ZERO, ONE))


def fastest_signal(grid: Grid, flow: F32) -> float:
    """The speed (m/s) that limits the step: of waves on the current, or of the current alone."""
    depth, u, v = grid.inner(flow[DEPTH]), np.abs(grid.inner(flow[U])), np.abs(grid.inner(flow[V]))
    waves = root(constant(GRAVITY) * constant(grid.dimensions) * depth)
    current = constant(1.25 if grid.dimensions == 1 else 1.875) * np.maximum(u, v)
    return float(np.where(depth > FILM, np.maximum(waves + (u + v), current), waves).max())
