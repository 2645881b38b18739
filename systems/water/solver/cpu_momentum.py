"""The twin of shaders/water/momentum.glsl."""

from tidewright.ecs.world.kernels import Array, inlined, threaded
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    half_slope,
    lesser,
    per_cube_root,
    reciprocal,
    root,
)
from tidewright.systems.water.solver.cpu_edges import GRAVITY, sponge_at, sponge_of
from tidewright.systems.water.solver.cpu_kernel import Layer, Step, as_float, cell_at, load, store
from tidewright.systems.water.solver.cpu_pyramid import HELD
from tidewright.systems.water.solver.cpu_slopes import face_between
from tidewright.systems.water.solver.grid import BED, DEPTH, FLUX, HEAD, NEW_DEPTH, U
from tidewright.systems.water.solver.strips import Strip
from tidewright.systems.water.solver.uniforms import BLOCKED, CLIFF_SLOPE, DRY

# Lines of scratch, with a value for each face.
LOSS, SIDEWAYS, MEAN_DEPTH, PER_DEPTH, SLOPE, DRAG, NEXT = range(7)


@inlined
def _upwind(a: Float, b: Float, c: Float, d: Float, flux: Float, dt_dx: Float) -> Float:
    before, speed, after = (a, b, c) if flux > ZERO else (d, c, b)
    return speed + greater(ONE - abs(speed) * dt_dx, ZERO) * half_slope(before, speed, after)


@inlined
def _carried(
    flow: Layer,
    speeds: int,
    cell: int,
    stride: int,
    b: Float,
    d: Float,
    behind: Float,
    ahead: Float,
    dt_dx: Float,
) -> Float:
    a, c, e = (
        load(flow, speeds, cell - 2 * stride),
        load(flow, speeds, cell),
        load(flow, speeds, cell + 2 * stride),
    )
    return ahead * (_upwind(b, c, d, e, ahead, dt_dx) - c) - behind * (_upwind(a, b, c, d, behind, dt_dx) - c)


@inlined
def _falls(flow: Layer, top: int, foot: int, steep: Float) -> bool:
    return bool(load(flow, BED, top) - load(flow, BED, foot) > greater(steep, load(flow, DEPTH, foot)))


@inlined
def _find_losses(
    step: Step, flow: Layer, moved: Layer, axis: int, start: int, count: int, lines: Layer
) -> None:
    stride, aside = (step.up, 1) if axis else (1, step.up)
    speeds, along, across = U + axis, FLUX + axis, FLUX + 1 - axis
    dt_dx, steep = step.constants.dt_dx, CLIFF_SLOPE * step.constants.dx
    for index in range(count):
        cell = start + index
        flux, b, d = (
            load(moved, along, cell),
            load(flow, speeds, cell - stride),
            load(flow, speeds, cell + stride),
        )
        behind, ahead = (
            HALF * (load(moved, along, cell - stride) + flux),
            HALF * (flux + load(moved, along, cell + stride)),
        )
        b = ZERO if _falls(flow, cell - stride, cell, steep) else b
        d = ZERO if _falls(flow, cell + 2 * stride, cell + stride, steep) else d
        store(lines, LOSS, index, _carried(flow, speeds, cell, stride, b, d, behind, ahead, dt_dx))
    for index in range(count if aside else 0):
        cell = start + index
        behind = HALF * (load(moved, across, cell - aside) + load(moved, across, cell + stride - aside))
        ahead = HALF * (load(moved, across, cell) + load(moved, across, cell + stride))
        b, d = load(flow, speeds, cell - aside), load(flow, speeds, cell + aside)
        loss = _carried(flow, speeds, cell, aside, b, d, behind, ahead, dt_dx)
        store(lines, LOSS, index, load(lines, LOSS, index) + loss)
        store(lines, SIDEWAYS, index, ahead + behind)


@inlined
def _push(
    step: Step, flow: Layer, moved: Layer, sums: Layer, axis: int, start: int, count: int, lines: Layer
) -> None:
    """By the slope and the wind."""
    stride, pull = step.up if axis else 1, step.constants.pull
    for index in range(count):
        low, high = start + index, start + index + stride
        mean_depth = greater(HALF * (load(moved, NEW_DEPTH, low) + load(moved, NEW_DEPTH, high)), DRY)
        store(lines, SLOPE, index, load(moved, HEAD, high) - load(moved, HEAD, low))
        store(lines, MEAN_DEPTH, index, mean_depth)
        store(lines, PER_DEPTH, index, reciprocal(mean_depth))
    for index in range(count if step.features.dispersive else 0):
        low, high = start + index, start + index + stride
        slope, linked = face_between(flow, moved, low, high)
        total, held = (
            load(sums, axis, low) + load(sums, axis, high),
            load(sums, HELD, low) + load(sums, HELD, high),
        )
        relief = HALF * (total - held * slope) if linked else ZERO
        weight = root(load(lines, MEAN_DEPTH, index)) * load(lines, PER_DEPTH, index)
        store(lines, SLOPE, index, load(lines, SLOPE, index) + relief * weight)
    for index in range(count):
        loss = load(lines, LOSS, index) * load(lines, PER_DEPTH, index)
        store(
            lines, NEXT, index, load(flow, U + axis, start + index) - loss - pull * load(lines, SLOPE, index)
        )
    wind = step.constants.wind_y if axis else step.constants.wind_x
    for index in range(count if step.features.wind else 0):
        grip = lesser(load(lines, PER_DEPTH, index), Float(10) * load(lines, MEAN_DEPTH, index))
        store(lines, NEXT, index, load(lines, NEXT, index) + wind * grip)


@inlined
def _rub(step: Step, flow: Layer, roughness: Layer, axis: int, start: int, count: int, lines: Layer) -> None:
    dt, dx_dt, drag, plane = step.constants.dt, step.constants.dx_dt, step.constants.drag, step.up > 0
    for index in range(count):
        store(lines, DRAG, index, drag)
    for index in range(count if len(roughness) else 0):
        manning = load(roughness, 2 * axis + 1, start + index) * per_cube_root(load(lines, MEAN_DEPTH, index))
        store(lines, DRAG, index, (load(roughness, 2 * axis, start + index) + manning) * dt)
    for index in range(count):
        speed = load(flow, U + axis, start + index)
        drift = HALF * load(lines, SIDEWAYS, index) * load(lines, PER_DEPTH, index) * dx_dt
        hold = load(lines, DRAG, index) * (root(speed * speed + drift * drift) if plane else abs(speed))
        kept = ONE - hold * reciprocal(load(lines, MEAN_DEPTH, index) + hold)
        store(lines, NEXT, index, load(lines, NEXT, index) * kept)


@inlined
def _limit(
    step: Step, flow: Layer, moved: Layer, axis: int, start: int, count: int, lines: Layer, new: Layer
) -> None:
    """Wetting and drying, and brinks."""
    stride, speeds = step.up if axis else 1, U + axis
    fastest, steep, brinks = step.constants.max_speed, CLIFF_SLOPE * step.constants.dx, False
    for index in range(count):
        low, high, speed = start + index, start + index + stride, load(lines, NEXT, index)
        step_up = load(flow, BED, high) - load(flow, BED, low)
        from_low = load(moved, NEW_DEPTH, low) - greater(HALF * step_up, ZERO)
        from_high = load(moved, NEW_DEPTH, high) + lesser(HALF * step_up, ZERO)
        unblocked = greater(load(moved, HEAD, low), load(moved, HEAD, high)) < BLOCKED
        passable = ((from_low if speed > ZERO else from_high) > DRY) & unblocked
        store(new, speeds, low, flush(bounded(speed, -fastest, fastest)) if passable else ZERO)
        store(new, DEPTH, low, load(moved, NEW_DEPTH, low))
        brinks |= bool(abs(step_up) > steep)
    for low in range(start, start + count if brinks else start):
        high, speed = low + stride, load(new, speeds, low)
        top, foot = (low, high) if speed > ZERO else (high, low)
        if _falls(flow, top, foot, steep):
            came = load(flow, speeds, low - stride) if speed > ZERO else -load(flow, speeds, high)
            most = greater(root(GRAVITY * load(flow, DEPTH, top)), came)
            store(new, speeds, low, bounded(speed, -most, most))


@threaded
def move_momentum(
    strips: Array[Strip],
    lines: Layer,
    step: Step,
    edges: Layer,
    flow: Layer,
    moved: Layer,
    sums: Layer,
    roughness: Layer,
    new: Layer,
) -> None:
    """`new` gets the depth and the speeds."""
    for number in range(len(strips)):
        left, count = strips[number].left, strips[number].right - strips[number].left
        for row in range(strips[number].bottom, strips[number].top):
            start = cell_at(step, left, row)
            for axis in range(2 if step.up else 1):
                _find_losses(step, flow, moved, axis, start, count, lines)
                _push(step, flow, moved, sums, axis, start, count, lines)
                if step.features.friction:
                    _rub(step, flow, roughness, axis, start, count, lines)
                sponge = sponge_of(step, edges, axis)
                for index in range(count if step.features.sponge else 0):
                    loss, _ = sponge_at(sponge, as_float(row if axis else left + index) + ONE)
                    store(lines, NEXT, index, load(lines, NEXT, index) * (ONE - loss))
                _limit(step, flow, moved, axis, start, count, lines, new)
