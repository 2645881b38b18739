"""The edges in numpy: the twin of shaders/water/edges.glsl."""

import numpy as np

from tidewright.systems.water.solver.arithmetic import (
    HALF,
    ONE,
    TWO,
    ZERO,
    clamp,
    constant,
    flush,
    reciprocal,
    root,
)
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, GHOSTS, HEAD, NEW_DEPTH, Grid, U, V
from tidewright.systems.water.solver.numpy_flow import Fields, Sponge
from tidewright.systems.water.solver.uniforms import (
    BLOCKED,
    DRY,
    FIXED_LEVEL,
    GRAVITY,
    INFLOW,
    OPEN_SEA,
    WALL,
    StepUniforms,
)

_GRAVITY, _DEEPEST = constant(GRAVITY), constant(1000)
_GROUP = tuple(map(constant, (0.156, 0.908, 0.797, 0.588)))


def apply_edges(
    grid: Grid, fields: Fields, new_flow: F32, uniforms: StepUniforms, incoming: F32 | None
) -> None:
    """Set the speed on the outermost faces, and fill the ghost cells."""
    old, moved, new = grid.unfold(fields.flow), grid.unfold(fields.moved), grid.unfold(new_flow)
    lines = slice(grid.ghost_rows, grid.ghost_rows + grid.rows)
    for axis in range(grid.dimensions):
        if axis:  # the same again for the columns, ghost columns left out
            old, moved, new = (values.swapaxes(1, 2) for values in (old, moved, new))
            lines = slice(GHOSTS, -GHOSTS)
        for far in (False, True):
            side = 2 * axis + far
            cell, face, inner_face = (-3, -3, -4) if far else (2, 1, 2)
            ghosts, faces = (slice(-2, None), slice(-3, None)) if far else (slice(2), slice(2))
            new[:, lines, ghosts] = new[:, lines, cell, None]
            if uniforms.edges[side, 0] == WALL:
                new[U + axis, lines, faces] = ZERO
                continue
            sign = ONE if far else -ONE
            depth, head = moved[NEW_DEPTH, lines, cell], moved[HEAD, lines, cell]
            edge, bed = uniforms.edges[side], old[BED, lines, cell]
            outward, inner = sign * old[U + axis, lines, face], sign * old[U + axis, lines, inner_face]
            wave = ZERO if incoming is None else incoming[: len(depth), side]
            outward, ghost_depth = _open_edge(uniforms, edge, depth, bed, head, outward, inner, wave)
            passable = (np.where(outward > ZERO, depth, ghost_depth) > DRY) & (head < BLOCKED)
            limit = uniforms.constants.max_speed
            speed = np.where(passable, flush(clamp(sign * outward, -limit, limit)), ZERO)
            new[U + axis, lines, faces] = speed[:, None]
            new[DEPTH, lines, ghosts] = ghost_depth[:, None]
    if grid.dimensions == 2:
        new = grid.unfold(new_flow)
        top_faces = new[V, -3]  # set after the ghost columns were filled
        top_faces[:2], top_faces[-2:] = top_faces[2], top_faces[-3]
        for rows in (slice(2), slice(-2, None)):  # no stencil reaches the corners
            new[:, rows, :2] = new[:, rows, -2:] = ZERO


def _open_edge(
    uniforms: StepUniforms, edge: F32, depth: F32, bed: F32, head: F32, outward: F32, inner: F32, wave: F32
) -> tuple[F32, F32]:
    """The speed out through an edge, and the depth beyond it."""
    kind, level, first, second = edge
    constants = uniforms.constants
    if kind == INFLOW:
        entry = np.full_like(depth, second) if second > 0 else np.maximum(depth, -second)
        river = bed < level
        return np.where(river, -first * reciprocal(entry), ZERO), np.where(river, entry, depth)
    rest = flush(np.maximum(level - bed, ZERO))
    if kind == FIXED_LEVEL:
        carried = outward * np.where(outward > ZERO, np.maximum(outward - inner, ZERO), -HALF * outward)
        return outward - constants.dt_dx * carried + constants.pull * (head - (rest + bed)), rest
    depths = np.empty((3, len(depth)), np.float32)
    depths[0], depths[1], depths[2] = depth, rest, np.maximum(level + wave - bed, ZERO)
    here, calm, arriving = root(_GRAVITY * np.minimum(depths, constants.max_depth))
    speed = TWO * (here - calm - TWO * (arriving - calm))
    if first > 0:
        speed *= _group_speed(np.minimum(first * rest, _DEEPEST))
    courant = np.minimum(np.maximum(here, arriving) * constants.dt_dx, ONE)
    speed = outward + (courant + courant) * reciprocal(ONE + courant) * (speed - outward)
    return speed, flush(np.maximum(depth, HALF * depths[2]))


def _group_speed(y: F32) -> F32:
    square = y * y
    below = ONE + _GROUP[1] * y + square * (_GROUP[2] + _GROUP[3] * y)
    return root((ONE + _GROUP[0] * square) * reciprocal(below))


def make_sponge(grid: Grid, uniforms: StepUniforms) -> Sponge:
    def along(axis: int, offset: float) -> tuple[F32, F32]:
        count = (grid.columns, grid.rows)[axis]
        place = np.arange(count, dtype=np.float32) + constant(offset)
        far = place + place > count
        kind, level, _, strength = uniforms.edges[2 * axis + far].T
        per_width = (uniforms.constants.sponge_x, uniforms.constants.sponge_y)[axis]
        within = np.maximum(ONE - np.where(far, constant(count) - place, place) * per_width, ZERO)
        loss = np.minimum(np.where(kind == OPEN_SEA, strength, ZERO) * within * within, constant(0.45))
        return (loss[:, None], level[:, None]) if axis else (loss, level)

    def spread(values: F32) -> F32:
        return grid.padded(np.broadcast_to(values, (grid.rows, grid.columns)))

    (loss_x, level_x), (loss_y, level_y) = along(0, 0.5), along(1, 0.5)
    kept = tuple(spread(ONE - along(axis, 1.0)[0]) for axis in range(grid.dimensions))
    return Sponge(spread(loss_x + loss_y), spread(np.where(loss_y > loss_x, level_y, level_x)), kept)
