"""The twins of shaders/water/slopes.glsl, and of what dispersion adds to mass.glsl and momentum.glsl."""

from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.water.solver import uniforms
from tidewright.systems.water.solver.cpu_pyramid import Node, Rung
from tidewright.systems.water.solver.grid import BED, GHOSTS, HEAD, NEW_DEPTH, U, V
from tidewright.systems.water.solver.pyramid import SHALLOWNESS
from tidewright.systems.water.solver.scalars import HALF, ONE, QUARTER, ZERO, Float, flush, reciprocal, root

BLOCKED, FILM = Float(uniforms.BLOCKED), Float(uniforms.FILM)
PER_GRAVITY, SHALLOWEST, ROUGHEST, *_RAMPS = map(Float, SHALLOWNESS.values())
SPIN_ONSET, SPIN_GAIN, BORE_ONSET, BORE_GAIN, FROUDE_ONSET, FROUDE_GAIN = _RAMPS


class Face(NamedTuple):
    slope: Float
    linked: bool


@inlined
def _is_open(moved: Matrix[Float], cell: int) -> bool:
    return bool(moved[NEW_DEPTH, cell] > FILM and moved[HEAD, cell] < BLOCKED)


@inlined
def _face(flow: Matrix[Float], moved: Matrix[Float], low: int, high: int, inside: bool) -> Face:
    if not (inside and _is_open(moved, low) and _is_open(moved, high)):
        return Face(ZERO, False)
    if min(moved[HEAD, low], moved[HEAD, high]) <= max(flow[BED, low], flow[BED, high]):
        return Face(ZERO, False)
    depth = HALF * (moved[NEW_DEPTH, low] + moved[NEW_DEPTH, high])
    return Face(flush(root(depth) * (moved[HEAD, high] - moved[HEAD, low])), True)


@inlined
def _cell(level: Rung, column: int, row: int) -> int:
    return (row + GHOSTS * (level.height > 1)) * (level.width + 2 * GHOSTS) + column + GHOSTS


@inlined
def _stirring(
    flow: Matrix[Float], level: Rung, cell: int, depth: Float, per_dx: Float
) -> tuple[Float, Float, Float]:
    spread, across, spin = flow[U, cell] - flow[U, cell - 1], flow[U, cell] + flow[U, cell - 1], ZERO
    pace = across * across
    if level.height > 1:
        above, below = cell + level.width + 2 * GHOSTS, cell - level.width - 2 * GHOSTS
        along = flow[V, cell] + flow[V, below]
        east, west = flow[V, cell + 1] + flow[V, below + 1], flow[V, cell - 1] + flow[V, below - 1]
        north, south = flow[U, above] + flow[U, above - 1], flow[U, below] + flow[U, below - 1]
        spread, pace = spread + (flow[V, cell] - flow[V, below]), pace + along * along
        spin = QUARTER * ((east - west) - (north - south))
    scale = per_dx * per_dx * depth * PER_GRAVITY
    return (
        spread * spread * scale,
        spin * spin * scale,
        QUARTER * pace * reciprocal(max(depth, FILM)) * PER_GRAVITY,
    )


@kernel
def add_rising_heads(
    flow: Matrix[Float], moved: Matrix[Float], levels: Array[Rung], dx: Float, per_dx: Float
) -> None:
    level = levels[0]
    for row in range(level.height):
        for cell in range(_cell(level, 0, row), _cell(level, level.width, row)):
            depth = moved[NEW_DEPTH, cell]
            rise, spin, froude = _stirring(flow, level, cell, depth, per_dx)
            calm = min(max(Float(3) - Float(25) * froude - Float(300) * spin, ZERO), ONE)
            head = flush(min(min(Float(2 / 3) * depth, Float(3.5) * dx) * rise, Float(0.01) * depth) * calm)
            moved[HEAD, cell] += head if moved[HEAD, cell] < BLOCKED else ZERO


@kernel
def find_slopes(
    flow: Matrix[Float],
    moved: Matrix[Float],
    levels: Array[Rung],
    dx: Float,
    per_dx: Float,
    nodes: Array[Node],
) -> None:
    level = levels[0]
    up = level.width + 2 * GHOSTS
    for row in range(level.height):
        for column in range(level.width):
            cell, node = _cell(level, column, row), nodes[row * level.width + column]
            if not _is_open(moved, cell):
                node.x = node.y = node.mass = node.shallowness = ZERO
                continue
            west = _face(flow, moved, cell - 1, cell, column > 0)
            east = _face(flow, moved, cell, cell + 1, column + 1 < level.width)
            south = _face(flow, moved, cell - up, cell, row > 0)
            north = _face(flow, moved, cell, cell + up, row + 1 < level.height)
            depth, swirling = moved[NEW_DEPTH, cell], ZERO
            thin = dx * reciprocal(depth)
            rise, spin, froude = _stirring(flow, level, cell, depth, per_dx)
            if west.linked and east.linked and south.linked and north.linked:
                swirling = SPIN_GAIN * max(spin - SPIN_ONSET, ZERO)
            racing = FROUDE_GAIN * max(froude - FROUDE_ONSET, ZERO)
            racing += BORE_GAIN * max(rise * thin * thin - BORE_ONSET, ZERO)
            shallowness = min(thin, SHALLOWEST) + min(swirling + racing, ROUGHEST)
            node.x, node.y = (
                flush(HALF * (west.slope + east.slope)),
                flush(HALF * (south.slope + north.slope)),
            )
            node.mass = ONE if east.linked else -ONE
            node.shallowness = shallowness if north.linked else -shallowness


@inlined
def _relief(face: Face, total: Float, held: Float) -> Float:
    return HALF * (total - held * face.slope) if face.linked else ZERO


@kernel
def find_relief(
    flow: Matrix[Float], moved: Matrix[Float], levels: Array[Rung], sums: Array[Node], relief: Matrix[Float]
) -> None:
    """What the filter adds to the weighted slope on each cell's right and top faces."""
    level = levels[0]
    for row in range(level.height):
        for column in range(level.width):
            cell, number = _cell(level, column, row), row * level.width + column
            east = _face(flow, moved, cell, cell + 1, column + 1 < level.width)
            north = _face(flow, moved, cell, cell + level.width + 2 * GHOSTS, row + 1 < level.height)
            here, right, up = (
                sums[number],
                sums[number + east.linked],
                sums[number + level.width * north.linked],
            )
            relief[0, cell] = _relief(east, here.x + right.x, here.mass + right.mass)
            relief[1, cell] = _relief(north, here.y + up.y, here.mass + up.mass)
