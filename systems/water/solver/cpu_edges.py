"""The twin of shaders/water/edges.glsl, and of the end of momentum.glsl."""

from typing import NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Matrix, inlined, jitable, kernel
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    lesser,
    reciprocal,
    root,
)
from tidewright.systems.water.solver import uniforms
from tidewright.systems.water.solver.cpu_kernel import Layer, Step, as_float, cell_at
from tidewright.systems.water.solver.grid import BED, DEPTH, GHOSTS, HEAD, NEW_DEPTH, U, V
from tidewright.systems.water.solver.strips import TILE_BITS
from tidewright.systems.water.solver.uniforms import BLOCKED, DRY, FIXED_LEVEL, INFLOW, OPEN_SEA, WALL

GRAVITY = Float(uniforms.GRAVITY)
KIND, LEVEL, FIRST, SECOND = range(4)


class Sponge(NamedTuple):
    """Along one axis."""

    cells: Float
    per_width: Float
    near_strength: Float
    far_strength: Float
    near_level: Float
    far_level: Float


@jitable
def sponge_of(step: Step, edges: Layer, axis: int) -> Sponge:
    near, far = 2 * axis, 2 * axis + 1
    return Sponge(
        as_float(step.rows if axis else step.columns),
        step.constants.sponge_y if axis else step.constants.sponge_x,
        edges[near, SECOND] if edges[near, KIND] == OPEN_SEA else ZERO,
        edges[far, SECOND] if edges[far, KIND] == OPEN_SEA else ZERO,
        edges[near, LEVEL],
        edges[far, LEVEL],
    )


@inlined
def sponge_at(sponge: Sponge, place: Float) -> tuple[Float, Float]:
    """The share that it takes in a step, and its rest level."""
    far = place + place > sponge.cells
    within = greater(ONE - (sponge.cells - place if far else place) * sponge.per_width, ZERO)
    loss = lesser((sponge.far_strength if far else sponge.near_strength) * within * within, Float(0.45))
    return loss, sponge.far_level if far else sponge.near_level


@inlined
def _group_speed(y: Float) -> Float:
    square = y * y
    below = ONE + Float(0.908) * y + square * (Float(0.797) + Float(0.588) * y)
    return root((ONE + Float(0.156) * square) * reciprocal(below))


@inlined
def _open_edge(
    step: Step,
    edges: Layer,
    side: int,
    depth: Float,
    bed: Float,
    head: Float,
    outward: Float,
    inner: Float,
    wave: Float,
) -> tuple[Float, Float]:
    kind, level, first, second = (
        edges[side, KIND],
        edges[side, LEVEL],
        edges[side, FIRST],
        edges[side, SECOND],
    )
    rest, speed, beyond = flush(greater(level - bed, ZERO)), ZERO, depth
    dt_dx, max_depth = step.constants.dt_dx, step.constants.max_depth
    if kind == OPEN_SEA:
        crest = greater(level + wave - bed, ZERO)
        here, calm = root(GRAVITY * lesser(depth, max_depth)), root(GRAVITY * lesser(rest, max_depth))
        arriving = root(GRAVITY * lesser(crest, max_depth))
        speed = TWO * (here - calm - TWO * (arriving - calm))
        if first > 0:
            speed = speed * _group_speed(lesser(first * rest, Float(1000)))
        courant = lesser(greater(here, arriving) * dt_dx, ONE)
        speed = outward + (courant + courant) * reciprocal(ONE + courant) * (speed - outward)
        beyond = flush(greater(depth, HALF * crest))
    elif kind == FIXED_LEVEL:
        carried = outward * (greater(outward - inner, ZERO) if outward > 0 else -HALF * outward)
        speed, beyond = outward - dt_dx * carried + step.constants.pull * (head - (rest + bed)), rest
    elif kind == INFLOW and bed < level:
        beyond = second if second > 0 else greater(depth, -second)
        speed = -first * reciprocal(beyond)
    passable = (depth if speed > 0 else beyond) > DRY and head < BLOCKED
    return speed if passable else ZERO, beyond


@inlined
def _cell_beside(step: Step, modes: Matrix[np.uint8], side: int, along: int) -> int:
    """Or -1 if it is asleep."""
    column, row = (along, (side - 2) * (step.rows - 1)) if side > 1 else (side * (step.columns - 1), along)
    return cell_at(step, column, row) if modes[row >> TILE_BITS, column >> TILE_BITS] else -1


@kernel
def find_edges(
    step: Step,
    modes: Matrix[np.uint8],
    edges: Layer,
    incoming: Layer,
    flow: Layer,
    moved: Layer,
    found: Layer,
) -> None:
    """From the old flow. `found` has two rows for each side: the speed through it, and the depth beyond."""
    for side in range(4 if step.up else 2):
        axis, far = side >> 1, side & 1
        stride, sign, most = step.up if axis else 1, ONE if far else -ONE, step.constants.max_speed
        for along in range(0 if edges[side, KIND] == WALL else step.columns if axis else step.rows):
            cell = _cell_beside(step, modes, side, along)
            if cell < 0:
                continue
            behind, ahead = flow[U + axis, cell - stride], flow[U + axis, cell]
            outward, inner = (ahead, behind) if far else (-behind, -ahead)
            depth, bed, head = moved[NEW_DEPTH, cell], flow[BED, cell], moved[HEAD, cell]
            wave = incoming[along, side] if len(incoming) else ZERO
            speed, beyond = _open_edge(step, edges, side, depth, bed, head, outward, inner, wave)
            found[2 * side, along] = flush(bounded(sign * speed, -most, most))
            found[2 * side + 1, along] = beyond


@kernel
def fill_ghosts(step: Step, modes: Matrix[np.uint8], edges: Layer, found: Layer, flow: Layer) -> None:
    """The last cell holds the far edge's face, and the ghosts the near edge's. They repeat all else."""
    sides = 4 if step.up else 2
    for side in range(1, sides, 2):
        for along in range(step.columns if side > 1 else step.rows):
            cell = _cell_beside(step, modes, side, along)
            if cell >= 0:
                flow[U + (side >> 1), cell] = ZERO if edges[side, KIND] == WALL else found[2 * side, along]
    for side in range(sides):
        axis, wall = side >> 1, edges[side, KIND] == WALL
        outwards = (step.up if axis else 1) * (1 if side & 1 else -1)
        for along in range(step.columns if axis else step.rows):
            cell = _cell_beside(step, modes, side, along)
            for ring in range(1, GHOSTS + 1 if cell >= 0 else 0):
                ghost = cell + ring * outwards
                flow[DEPTH, ghost] = flow[DEPTH, cell] if wall else found[2 * side + 1, along]
                flow[U + axis, ghost] = ZERO if wall else found[2 * side, along]
                flow[V - axis, ghost], flow[BED, ghost] = flow[V - axis, cell], flow[BED, cell]
    for corner in range(4 * GHOSTS * GHOSTS if step.up else 0):  # no stencil needs them
        x, y = corner % (2 * GHOSTS) - GHOSTS, corner // (2 * GHOSTS) - GHOSTS
        for channel in range(4):
            flow[channel, cell_at(step, x + step.columns * (x >= 0), y + step.rows * (y >= 0))] = ZERO
