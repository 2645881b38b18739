"""The twins of shaders/water/froth.glsl, dye.glsl and cfl.glsl."""

from tidewright.ecs.world.kernels import Array, inlined, threaded
from tidewright.systems.gpu.scalars import (
    ONE,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    half_slope,
    lesser,
    reciprocal,
    root,
)
from tidewright.systems.water.solver.cpu_edges import GRAVITY
from tidewright.systems.water.solver.cpu_kernel import Layer, Step, cell_at, load, store
from tidewright.systems.water.solver.grid import DEPTH, FLUX, FOAM, NEW_DEPTH, WETNESS, U, V
from tidewright.systems.water.solver.strips import TILE, Strip
from tidewright.systems.water.solver.uniforms import DRY, FILM

DYE_LAG = Float(0.75)


@inlined
def _exchange(flow: Layer, froth: Layer, axis: int, cell: int, stride: int) -> tuple[Float, Float]:
    behind, ahead, foam = (
        load(flow, U + axis, cell - stride),
        load(flow, U + axis, cell),
        load(froth, FOAM, cell),
    )
    from_behind = greater(behind, ZERO) * (load(froth, FOAM, cell - stride) - foam)
    from_ahead = lesser(ahead, ZERO) * (load(froth, FOAM, cell + stride) - foam)
    return from_behind - from_ahead, behind - ahead


@threaded
def carry_froth(
    strips: Array[Strip], lines: Layer, step: Step, flow: Layer, froth: Layer, new: Layer
) -> None:
    up, given = step.up, step.constants
    per_dx, dt_dx, drain_off, drying = given.per_dx, given.dt_dx, given.drain_off, given.drying
    gain, onset, kept = given.foam_gain, given.foam_onset, given.foam_kept
    for number in range(len(strips)):
        strip = strips[number]
        count, closing = strip.right - strip.left, strip.closing
        for row in range(strip.bottom, strip.top):
            start = cell_at(step, strip.left, row)
            for cell in range(start, start + count):
                across, along = _exchange(flow, froth, 0, cell, 1), _exchange(flow, froth, 1, cell, up)
                depth, old = load(flow, DEPTH, cell), load(froth, FOAM, cell)
                breaking = (across[1] + along[1]) * per_dx * root((depth + Float(0.4)) * Float(0.102))
                left = (old + dt_dx * (across[0] + along[0])) * kept
                foam = (
                    left + gain * greater(breaking - onset, ZERO) if depth > FILM else left - drain_off * left
                )
                foam = ZERO if foam < Float(1e-5) else lesser(foam, ONE)
                store(new, FOAM, cell, old if closing else foam)
            for cell in range(start, start + count):
                old = load(froth, WETNESS, cell)
                wetness = ONE if load(flow, DEPTH, cell) > FILM else flush(greater(old - drying, ZERO))
                store(new, WETNESS, cell, old if closing else wetness)


@inlined
def _arriving(
    moved: Layer, dye: Layer, channel: int, axis: int, cell: int, stride: int, per_depth: Float
) -> Float:
    a, b, c = (
        load(dye, channel, cell - 2 * stride),
        load(dye, channel, cell - stride),
        load(dye, channel, cell),
    )
    d, e = load(dye, channel, cell + stride), load(dye, channel, cell + 2 * stride)
    entering, leaving = load(moved, FLUX + axis, cell - stride), load(moved, FLUX + axis, cell)
    slope = DYE_LAG * half_slope(b, c, d)
    behind = b + DYE_LAG * half_slope(a, b, c) if entering > ZERO else c - slope
    ahead = c + slope if leaving > ZERO else d - DYE_LAG * half_slope(c, d, e)
    share, next_share = bounded(entering * per_depth, -ONE, ONE), bounded(leaving * per_depth, -ONE, ONE)
    return share * (behind - c) - next_share * (ahead - c)


@threaded
def carry_dye(strips: Array[Strip], lines: Layer, step: Step, moved: Layer, dye: Layer, new: Layer) -> None:
    up = step.up
    for number in range(len(strips)):
        strip = strips[number]
        count = strip.right - strip.left
        for row in range(strip.bottom, strip.top):
            start = cell_at(step, strip.left, row)
            for channel in range(4):
                for cell in range(start, start + count):
                    per_depth = reciprocal(greater(load(moved, NEW_DEPTH, cell), DRY))
                    change = _arriving(moved, dye, channel, 0, cell, 1, per_depth)
                    change += _arriving(moved, dye, channel, 1, cell, up, per_depth)
                    store(new, channel, cell, flush(bounded(load(dye, channel, cell) + change, ZERO, ONE)))


@threaded
def copy_strips(strips: Array[Strip], lines: Layer, step: Step, source: Layer, target: Layer) -> None:
    """As many channels as `source` has."""
    for number in range(len(strips)):
        strip = strips[number]
        count = strip.right - strip.left
        for channel in range(len(source)):
            for row in range(strip.bottom, strip.top):
                start = cell_at(step, strip.left, row)
                for cell in range(start, start + count):
                    store(target, channel, cell, load(source, channel, cell))


@threaded
def find_fastest(strips: Array[Strip], lines: Layer, first: int, up: int, flow: Layer, tiles: Layer) -> None:
    """For each tile of these strips."""
    gravity, margin = (GRAVITY + GRAVITY, Float(1.875)) if up else (GRAVITY, Float(1.25))
    for number in range(len(strips)):
        strip = strips[number]
        count = strip.right - strip.left
        for index in range(count):
            store(lines, 0, index, ZERO)
        for row in range(strip.bottom, strip.top):
            start = first + row * up + strip.left
            for index in range(count):
                cell = start + index
                depth, u, v = load(flow, DEPTH, cell), abs(load(flow, U, cell)), abs(load(flow, V, cell))
                waves = root(gravity * depth)
                speed = greater(waves + (u + v), margin * greater(u, v)) if depth > FILM else waves
                store(lines, 0, index, greater(load(lines, 0, index), speed))
        for left in range(0, count, TILE):
            most = ZERO
            for index in range(left, min(left + TILE, count)):
                most = greater(most, load(lines, 0, index))
            tiles[strip.bottom // TILE, (strip.left + left) // TILE] = most
