"""Gives the particles their new velocities: mostly the grid's change, and a little of its own (FLIP)."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.passes import Int, across, atomic_add
from tidewright.systems.gpu.scalars import HALF, ONE, TINY, ZERO, Float, flush, greater, lesser, reciprocal
from tidewright.systems.liquid.solver.records import STIRRING, Cell, Face, Particle, Step
from tidewright.systems.liquid.solver.weights import FULL, WEIGHT_UNIT, face_weights, limited, quarter_at

WALL_SHARE = Float(0.02)
"""A shut face's say in a velocity. With more, the steps that a slope makes of the grid would be rough."""
WHOLE = Float(0.99999)
FOAM_SECONDS = 2.2
FOAM_FADE = Float(1 / FOAM_SECONDS)
CALM, ROUGH = Float(0.5), Float(6)
"""(m/s)² of slip between a particle and the flow, at which foam begins and is whole."""
BLOW = Float(4)
"""A tick's change of velocity counts as this much more."""
JOSTLING, CRUSH = Float(2), Float(0.01)
STILL, CREEPING = Float(0.05), Float(1.5)
"""Cells a second. At rest, all but a few strays are slower than the first, and they than the second."""


@inlined
def _blend(
    faces: Array[Face],
    at: int,
    along: int,
    aside: int,
    a: Float,
    b: Float,
    c: Float,
    d: Float,
    velocity: Float,
) -> tuple[Float, Float]:
    """One component of its velocity, and of its next move, from four faces."""
    say, new, move = TINY, TINY * velocity, TINY * velocity
    for corner in range(4):
        face = faces[at + (corner & 1) * along + (corner >> 1) * aside]
        weight = (a if corner == 0 else b) if corner < 2 else (c if corner == 2 else d)
        move += weight * face.move
        weight = weight if face.gain > ZERO else WALL_SHARE * weight
        say += weight
        new += weight * (face.keep * velocity + face.change)
    if say > WHOLE:
        return new, move
    return new * reciprocal(say), move * reciprocal(a + b + c + d + TINY)


@inlined
def _film_slope(cells: Array[Cell], step: Step, particle: Particle) -> Float:
    """Of the other drops that lie on a solid, too shallow for the grid. They run off a deck by it."""
    column, row, slope = int(particle.x - HALF), int(particle.y - HALF), ZERO
    right, above = particle.x - HALF - Float(column), particle.y - HALF - Float(row)
    for line in range(2):
        at = (row + line) * step.columns + column
        if particle.sees >> 2 * line & 3 == 3 and lesser(cells[at].clearance, cells[at + 1].clearance) < ONE:
            own = WEIGHT_UNIT * (right + right - ONE) * (ONE - above if line == 0 else above)
            slope += Float(cells[at + 1].amount - cells[at].amount) - own
    return slope * reciprocal(FULL)


@inlined
def _jostle(
    cells: Array[Cell], step: Step, index: int, x: Float, y: Float, speed: Float
) -> tuple[Float, Float]:
    """A random step out of a crowd. The grid cannot see clumps, and would never part two that coincide."""
    others = (cells[int(y) * step.columns + int(x)].crowds >> quarter_at(x, y) & 127) - 1
    reach = lesser(Float(others) * (JOSTLING * speed + (CRUSH if others > 3 else ZERO)), Float(0.15))
    noise = (index & 4095) * 2531 + (Float(x + y).view(Int) & 4095) * 1723 & 32767
    noise = noise * noise >> 8
    return reach * (Float(noise & 31) * Float(0.0645) - ONE), reach * (
        Float(noise >> 5 & 31) * Float(0.0645) - ONE
    )


@kernel
def gather(
    cells: Array[Cell], faces: Array[Face], particles: Array[Particle], tally: Array[Int], step: Step
) -> None:
    """One that sees no liquid cell is spray, and just falls."""
    for index in across(step.particles):
        particle = particles[index]
        x, y, up, held, fill = particle.x, particle.y, int(step.columns), 0, ZERO
        column, row = int(x - HALF), int(y - HALF)
        for corner in range(4):
            if particle.sees >> corner & 1 != 0:
                cell = cells[(row + (corner >> 1)) * up + column + (corner & 1)]
                held, fill = held | int(cell.wet) << corner, fill + cell.fill
        vx, vy = particle.vx + step.gravity_x, particle.vy + step.gravity_y
        dx, dy, slip = vx, vy, Float(0.1) * (vx * vx + vy * vy)
        if held != 0:
            a, b, c, d = face_weights(x, y - HALF - Float(row), held & 1, held & 2, held & 4, held & 8)
            vx, dx = _blend(faces, 2 * (row * up + int(x)), 2, 2 * up, a, b, c, d, particle.vx)
            a, b, c, d = face_weights(y, x - HALF - Float(column), held & 1, held & 4, held & 2, held & 8)
            vy, dy = _blend(faces, 2 * (int(y) * up + column) + 1, 2 * up, 2, a, b, c, d, particle.vy)
            blow_x, blow_y = vx - particle.vx, vy - particle.vy
            slip = (vx - dx) * (vx - dx) + (vy - dy) * (vy - dy) + BLOW * (blow_x * blow_x + blow_y * blow_y)
            unrest = abs(vx - dx) + abs(vy - dy) + Float(0.2) * (abs(dx) + abs(dy))
            aside_x, aside_y = _jostle(cells, step, index, x, y, unrest)
            dx, dy = dx + aside_x, dy + aside_y
        elif particle.sees != 0:
            vx -= abs(step.gravity_y) * _film_slope(cells, step, particle)
            dx = vx
        vx, vy = limited(vx, vy)
        dx, dy = limited(dx, dy)
        particle.vx, particle.vy, particle.dx, particle.dy = flush(vx), flush(vy), flush(dx), flush(dy)
        particle.held = held

        foam = greater(particle.foam - FOAM_FADE * step.seconds, ZERO)
        if particle.sees == 15 and fill < Float(3.4):  # air is near
            frothing = (slip * step.speed_unit * step.speed_unit - CALM) * reciprocal(ROUGH)
            thickness = step.viscosity * step.speed_unit * step.speed_unit * step.seconds  # m²/s
            foam = greater(foam, lesser(frothing, ONE - Float(10) * thickness))
        particle.foam = foam
        moved = abs(particle.x - particle.from_x) + abs(particle.y - particle.from_y)
        if moved > STILL * step.seconds and tally[STIRRING] <= step.strays:
            atomic_add(tally, STIRRING, 1 if moved < CREEPING * step.seconds else step.strays + 1)
