"""Adds the particles to the cells and faces that they can see."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.passes import Int, across
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    ZERO,
    Float,
    flush,
)
from tidewright.systems.liquid.solver.records import (
    OPEN,
    Cell,
    Face,
    Part,
    Particle,
    Plane,
    Step,
)
from tidewright.systems.liquid.solver.solids import (
    bin_at,
    cast,
)
from tidewright.systems.liquid.solver.weights import (
    MOMENTUM_UNIT,
    WEIGHT_UNIT,
    face_weights,
    is_on_grid,
    limited,
    quarter_at,
)


@inlined
def _in_sight(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    cells: Array[Cell],
    step: Step,
    x: Float,
    y: Float,
) -> int:
    near, sees = bin_at(step, x, y), 0
    if bins[near] == bins[near + 1]:
        return 15
    for corner in range(4):
        column, row = int(x - HALF) + (corner & 1), int(y - HALF) + (corner >> 1)
        clearance = cells[row * step.columns + column].clearance
        to_x, to_y = Float(column) + HALF, Float(row) + HALF
        if clearance <= ZERO:
            continue
        body = OPEN
        if (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y) >= clearance * clearance:
            _, body, _ = cast(bins, parts, planes, near, x, y, to_x, to_y)
        sees |= int(body == OPEN) << corner
    return sees


@inlined
def _add(face: Face, weight: Float, velocity: Float) -> None:
    whole = int(WEIGHT_UNIT * weight)
    face.weight += whole
    face.momentum += int(MOMENTUM_UNIT * Float(whole) * velocity)


@inlined
def _scatter(cells: Array[Cell], faces: Array[Face], step: Step, particle: Particle, sees: int) -> None:
    x, y, vx, vy, up = particle.x, particle.y, particle.vx, particle.vy, int(step.columns)
    column, row = int(x - HALF), int(y - HALF)
    right, above = x - HALF - Float(column), y - HALF - Float(row)
    for corner in range(4):
        weight = (ONE - right if corner & 1 == 0 else right) * (ONE - above if corner < 2 else above)
        if sees >> corner & 1 != 0:
            cells[(row + (corner >> 1)) * up + column + (corner & 1)].amount += int(WEIGHT_UNIT * weight)
    cells[int(y) * up + int(x)].crowds += 1 << quarter_at(x, y)
    at = 2 * (row * up + int(x))
    a, b, c, d = face_weights(x, above, sees & 1, sees & 2, sees & 4, sees & 8)
    _add(faces[at], a, vx)
    _add(faces[at + 2], b, vx)
    _add(faces[at + 2 * up], c, vx)
    _add(faces[at + 2 * up + 2], d, vx)
    at = 2 * (int(y) * up + column) + 1
    a, b, c, d = face_weights(y, right, sees & 1, sees & 4, sees & 2, sees & 8)
    _add(faces[at], a, vy)
    _add(faces[at + 2 * up], b, vy)
    _add(faces[at + 2], c, vy)
    _add(faces[at + 2 * up + 2], d, vy)


@kernel
def scatter(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    particles: Array[Particle],
    cells: Array[Cell],
    faces: Array[Face],
    step: Step,
) -> None:
    """Each adds only to the cells and faces that it can see."""
    for index in across(step.particles):
        particle = particles[index]
        vx, vy = limited(particle.vx, particle.vy)
        particle.vx, particle.vy, particle.sees = flush(vx), flush(vy), 0
        if is_on_grid(step, particle.x, particle.y):
            particle.sees = _in_sight(bins, parts, planes, cells, step, particle.x, particle.y)
            _scatter(cells, faces, step, particle, int(particle.sees))
