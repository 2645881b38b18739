"""The twin of shaders/water/slopes.glsl, faces.glsl and stirring.glsl. Ghost cells count as blocked."""

from tidewright.ecs.world.kernels import Array, inlined, threaded
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    QUARTER,
    ZERO,
    Float,
    flush,
    greater,
    lesser,
    reciprocal,
    root,
)
from tidewright.systems.water.solver.cpu_kernel import Layer, Step, cell_at, load, store
from tidewright.systems.water.solver.cpu_pyramid import MASS, SHALLOWNESS
from tidewright.systems.water.solver.grid import BED, HEAD, NEW_DEPTH, U, V
from tidewright.systems.water.solver.pyramid import SHALLOWNESS as RAMPS
from tidewright.systems.water.solver.strips import Strip
from tidewright.systems.water.solver.uniforms import BLOCKED, FILM

PER_GRAVITY, SHALLOWEST, ROUGHEST, *_RAMPS = map(Float, RAMPS.values())
SPIN_ONSET, SPIN_GAIN, BORE_ONSET, BORE_GAIN, FROUDE_ONSET, FROUDE_GAIN = _RAMPS
# Lines of scratch. Each set of faces has two: their weighted slopes, and 1 where they are linked.
ACROSS, BELOW, ABOVE, SHALLOW = 0, 2, 4, 6


@inlined
def face_between(flow: Layer, moved: Layer, low: int, high: int) -> tuple[Float, bool]:
    """Its weighted slope, and whether it is linked."""
    depth, next_depth = load(moved, NEW_DEPTH, low), load(moved, NEW_DEPTH, high)
    head, next_head = load(moved, HEAD, low), load(moved, HEAD, high)
    sill = greater(load(flow, BED, low), load(flow, BED, high))
    is_open = (lesser(depth, next_depth) > FILM) & (greater(head, next_head) < BLOCKED)
    linked = bool(is_open & (lesser(head, next_head) > sill))
    slope = flush(root(HALF * (depth + next_depth)) * (next_head - head))
    return slope if linked else ZERO, linked


@inlined
def stirring(flow: Layer, cell: int, up: int, depth: Float, per_dx: Float) -> tuple[Float, Float, Float]:
    above, below = cell + up, cell - up
    u, west_u, v, south_v = (
        load(flow, U, cell),
        load(flow, U, cell - 1),
        load(flow, V, cell),
        load(flow, V, below),
    )
    east, west = (
        load(flow, V, cell + 1) + load(flow, V, below + 1),
        load(flow, V, cell - 1) + load(flow, V, below - 1),
    )
    north, south = (
        load(flow, U, above) + load(flow, U, above - 1),
        load(flow, U, below) + load(flow, U, below - 1),
    )
    spread, across, along = (u - west_u) + (v - south_v), u + west_u, v + south_v
    spin, scale = QUARTER * ((east - west) - (north - south)), per_dx * per_dx * depth * PER_GRAVITY
    froude = QUARTER * (across * across + along * along) * reciprocal(greater(depth, FILM)) * PER_GRAVITY
    return spread * spread * scale, spin * spin * scale, froude


@inlined
def _faces(flow: Layer, moved: Layer, start: int, count: int, stride: int, lines: Layer, line: int) -> None:
    for index in range(count):
        slope, linked = face_between(flow, moved, start + index, start + index + stride)
        store(lines, line, index, slope)
        store(lines, line + 1, index, ONE if linked & (stride > 0) else ZERO)


@threaded
def find_slopes(
    strips: Array[Strip], lines: Layer, step: Step, flow: Layer, moved: Layer, nodes: Layer
) -> None:
    up, dx, per_dx = step.up, step.constants.dx, step.constants.per_dx
    for number in range(len(strips)):
        strip, below, above = strips[number], BELOW, ABOVE
        count = strip.right - strip.left
        _faces(flow, moved, cell_at(step, strip.left, strip.bottom - 1), count, up, lines, below)
        for row in range(strip.bottom, strip.top):
            start = cell_at(step, strip.left, row)
            _faces(flow, moved, start - 1, count + 1, 1, lines, ACROSS)
            _faces(flow, moved, start, count, up, lines, above)
            for index in range(count):
                depth = load(moved, NEW_DEPTH, start + index)
                rise, spin, froude = stirring(flow, start + index, up, depth, per_dx)
                across = load(lines, ACROSS + 1, index) * load(lines, ACROSS + 1, index + 1)
                surrounded = across * load(lines, below + 1, index) * load(lines, above + 1, index) > ZERO
                swirling = SPIN_GAIN * greater(spin - SPIN_ONSET, ZERO) if surrounded else ZERO
                thin = dx * reciprocal(greater(depth, FILM))
                racing = FROUDE_GAIN * greater(froude - FROUDE_ONSET, ZERO)
                racing += BORE_GAIN * greater(rise * thin * thin - BORE_ONSET, ZERO)
                store(lines, SHALLOW, index, lesser(thin, SHALLOWEST) + lesser(swirling + racing, ROUGHEST))
            for index in range(count):
                x = HALF * (load(lines, ACROSS, index) + load(lines, ACROSS, index + 1))
                y = HALF * (load(lines, below, index) + load(lines, above, index))
                store(nodes, 0, start + index, flush(x))
                store(nodes, 1, start + index, flush(y))
            for index in range(count):
                cell, shallowness = start + index, load(lines, SHALLOW, index)
                is_open = (load(moved, NEW_DEPTH, cell) > FILM) & (load(moved, HEAD, cell) < BLOCKED)
                mass = ONE if load(lines, ACROSS + 1, index + 1) > ZERO else -ONE
                shallowness = shallowness if load(lines, above + 1, index) > ZERO else -shallowness
                store(nodes, MASS, cell, mass if is_open else ZERO)
                store(nodes, SHALLOWNESS, cell, shallowness if is_open else ZERO)
            below, above = above, below
