"""The twin of shaders/water/mass.glsl."""

from tidewright.ecs.world.kernels import Array, inlined, jitable, threaded
from tidewright.systems.gpu.scalars import (
    FOUR,
    HALF,
    ONE,
    THREE_HALVES,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    half_slope,
    lesser,
)
from tidewright.systems.water.solver.cpu_edges import sponge_at, sponge_of
from tidewright.systems.water.solver.cpu_kernel import LINES, Layer, Step, as_float, cell_at, load, store
from tidewright.systems.water.solver.cpu_slopes import stirring
from tidewright.systems.water.solver.grid import BED, DEPTH, FLUX, HEAD, ICE, NEW_DEPTH, SOLID, SUPPLY, U
from tidewright.systems.water.solver.strips import Strip
from tidewright.systems.water.solver.uniforms import BLOCKED

# Lines of scratch. Each set of faces has two: the depth that is carried, and that which is smoothed.
ACROSS, BELOW, ABOVE, GAIN, SMOOTHED = 0, 2, 4, 6, 7


@inlined
def _carry(
    step: Step, flow: Layer, axis: int, start: int, count: int, lines: Layer, line: int, dispersive: bool
) -> None:
    stride, speeds = step.up if axis else 1, U + axis
    dt_dx, max_courant, max_depth = step.constants.dt_dx, step.constants.max_courant, step.constants.max_depth
    for index in range(count):
        low = start + index
        lower, high, higher = low - stride, low + stride, low + 2 * stride
        behind, own = load(flow, speeds, lower) * dt_dx, load(flow, speeds, low) * dt_dx
        ahead, courant = load(flow, speeds, high) * dt_dx, bounded(own, -max_courant, max_courant)
        a, b, c, d = _line(flow, DEPTH, lower, low, high, higher)
        bed_a, bed_b, bed_c, bed_d = _line(flow, BED, lower, low, high, higher)
        forward, lag = courant > ZERO, ONE - abs(courant)
        before, depth, after = (a, b, c) if forward else (d, c, b)
        face, step_up = (
            depth + lag * half_slope(before, depth, after),
            bed_c - bed_b if forward else bed_b - bed_c,
        )
        if dispersive:
            top_a, top_b, top_c, top_d = a + bed_a, b + bed_b, c + bed_c, d + bed_d
            before, top, after = (top_a, top_b, top_c) if forward else (top_d, top_c, top_b)
            sunken = depth - HALF * step_up + lag * half_slope(before, top, after)
            awash = lesser(top_b, top_c) - greater(bed_b, bed_c)
            face = sunken if awash > FOUR * abs(top_b - top_c) else face
        face = face * bounded(ONE - (own - behind if forward else ahead - own), HALF, THREE_HALVES)
        face = lesser(face, depth + depth - step_up)
        store(lines, line, index, bounded(courant * bounded(face, ZERO, max_depth), -c, b))


@inlined
def _line(flow: Layer, channel: int, a: int, b: int, c: int, d: int) -> tuple[Float, Float, Float, Float]:
    return load(flow, channel, a), load(flow, channel, b), load(flow, channel, c), load(flow, channel, d)


@jitable
def _fluxes(
    step: Step, flow: Layer, moved: Layer, axis: int, start: int, count: int, lines: Layer, line: int
) -> None:
    """Through the far faces of these cells."""
    if step.features.dispersive:
        _carry(step, flow, axis, start, count, lines, line, True)
    else:
        _carry(step, flow, axis, start, count, lines, line, False)
    stride, smoothing, dt_dx = step.up if axis else 1, step.constants.smoothing, step.constants.dt_dx
    if step.features.damping:
        for index in range(count):
            low, high = start + index, start + index + stride
            b, c = load(flow, DEPTH, low), load(flow, DEPTH, high)
            most, drop = Float(0.125) * lesser(b, c), (b + load(flow, BED, low)) - (c + load(flow, BED, high))
            closed = load(flow, U + axis, low) * dt_dx == ZERO
            store(lines, line + 1, index, ZERO if closed else bounded(smoothing * drop, -most, most))
    for index in range(count):
        store(
            moved, FLUX + axis, start + index, flush(load(lines, line, index) + load(lines, line + 1, index))
        )


@inlined
def _absorb(step: Step, edges: Layer, flow: Layer, strip: Strip, row: int, lines: Layer) -> None:
    sponge, left, start = sponge_of(step, edges, 0), strip.left, cell_at(step, strip.left, row)
    along, along_level = sponge_at(sponge_of(step, edges, 1), as_float(row) + HALF)
    for index in range(strip.right - left):
        across, across_level = sponge_at(sponge, as_float(left + index) + HALF)
        rest = greater(
            (along_level if along > across else across_level) - load(flow, BED, start + index), ZERO
        )
        gain = load(lines, GAIN, index)
        store(lines, GAIN, index, gain - (across + along) * (load(flow, DEPTH, start + index) + gain - rest))


@inlined
def _add_rising_heads(step: Step, flow: Layer, moved: Layer, start: int, count: int) -> None:
    up, per_dx, longest = step.up, step.constants.per_dx, Float(3.5) * step.constants.dx
    for cell in range(start, start + count):
        depth = load(moved, NEW_DEPTH, cell)
        rise, spin, froude = stirring(flow, cell, up, depth, per_dx)
        calm = bounded(Float(3) - Float(25) * froude - Float(300) * spin, ZERO, ONE)
        head = flush(lesser(lesser(Float(2 / 3) * depth, longest) * rise, Float(0.01) * depth) * calm)
        store(moved, HEAD, cell, load(moved, HEAD, cell) + head)


@inlined
def _fill(
    step: Step, flow: Layer, cover: Layer, moved: Layer, start: int, count: int, lines: Layer, closing: bool
) -> None:
    dt = step.constants.dt
    for index in range(count):
        store(lines, GAIN, index, load(lines, GAIN, index) + load(lines, SMOOTHED, index))
    for index in range(count if len(cover) else 0):
        change = load(lines, GAIN, index) + load(cover, SUPPLY, start + index) * dt
        store(lines, GAIN, index, ZERO if is_covered(cover, start + index) else change)
    for index in range(count):
        depth = flush(greater(load(flow, DEPTH, start + index) + load(lines, GAIN, index), ZERO))
        store(moved, NEW_DEPTH, start + index, depth)
        store(moved, HEAD, start + index, depth + load(flow, BED, start + index))
    if step.features.dispersive:
        _add_rising_heads(step, flow, moved, start, count)
    for cell in range(start, start + count if len(cover) else start):
        head = load(moved, HEAD, cell)
        store(moved, HEAD, cell, BLOCKED if is_covered(cover, cell) else head)
    for cell in range(start, start + count if closing else start):
        store(moved, HEAD, cell, BLOCKED)


@inlined
def is_covered(cover: Layer, cell: int) -> bool:
    return bool(load(cover, ICE, cell) + load(cover, SOLID, cell) > ZERO)


@threaded
def move_mass(
    strips: Array[Strip], lines: Layer, step: Step, edges: Layer, flow: Layer, cover: Layer, moved: Layer
) -> None:
    """Each face's flux is found once, and the row above reuses it."""
    for number in range(len(strips)):
        strip, below, above = strips[number], BELOW, ABOVE
        count = strip.right - strip.left
        for line in range(LINES):
            for index in range(count + 1):
                store(lines, line, index, ZERO)
        if step.up:
            _fluxes(step, flow, moved, 1, cell_at(step, strip.left, strip.bottom - 1), count, lines, below)
        for row in range(strip.bottom, strip.top):
            start = cell_at(step, strip.left, row)
            _fluxes(step, flow, moved, 0, start - 1, count + 1, lines, ACROSS)
            if step.up:
                _fluxes(step, flow, moved, 1, start, count, lines, above)
            for part in range(1 + step.features.damping):
                for index in range(count):
                    across = load(lines, ACROSS + part, index) - load(lines, ACROSS + part, index + 1)
                    along = load(lines, below + part, index) - load(lines, above + part, index)
                    store(lines, GAIN + part, index, across + along)
            if step.features.sponge and not strip.closing:
                _absorb(step, edges, flow, strip, row, lines)
            _fill(step, flow, cover, moved, start, count, lines, strip.closing)
            below, above = above, below
