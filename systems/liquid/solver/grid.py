"""From the particles' sums to the pressure equation, and from its answer to the faces' velocities.

The surface lies between cells by their fill (the ghost-fluid method of Gibou and others, 2002). A second
equation moves particles towards an even density, and gives them no speed (Kugelstadt and others, 2019).
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.passes import Int, across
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
)
from tidewright.systems.liquid.solver.records import (
    CRAMPED,
    FASTEST,
    FLOORED,
    HOLLOW,
    OPEN,
    SOLID,
    WET,
    Body,
    Cell,
    Face,
    Field,
    Node,
    Part,
    Plane,
    Search,
    Step,
    Zone,
)
from tidewright.systems.liquid.solver.solids import capacity_at, is_walled_off
from tidewright.systems.liquid.solver.weights import FULL, MOMENTUM_UNIT

PER_MOMENTUM = Float(1 / MOMENTUM_UNIT)
FEWEST_WEIGHTS = 16
THINNEST = Float(0.02)
"""The surface is at least this far from a liquid cell's middle."""
SPRING = Float(2**-15)
"""The liquid gives this much to a change of pressure, so that even if it is shut in there is an answer."""
VACUUM = Float(100)
"""The air's pressure over water's density, in m²/s². More suction than this tears the liquid."""
HIGHEST_PRESSURE = Float(256)
EVENING, MOST_SHIFT = Float(18), Float(0.5)
"""How soon, per second, a density's error is mended, and the furthest that this moves a particle."""
SETTLING, MOST_SETTLING = Float(0.25), Float(0.04)
"""Drag, per second and at most in m/s². It brings slow liquid to rest, and fast liquid hardly feels it."""
ROUGHNESS, WETTING = Float(0.02), Float(0.8)
"""The drag coefficients of a wall, on the cells along it, and on the edge that is wetting it."""
SLOW_BLEND, FAST_BLEND, SLOW = Float(8), Float(1.5), Float(0.3)
"""How soon, per second, a particle takes the grid's velocity: when it is still, and far above `SLOW` m/s."""


@inlined
def stride(step: Step, axis: int) -> int:
    return 1 if axis == 0 else int(step.columns)


@inlined
def gravity_along(step: Step, axis: int) -> Float:
    return step.gravity_x if axis == 0 else step.gravity_y


@inlined
def is_inner(step: Step, column: int, row: int) -> bool:
    return 0 < column < step.columns - 1 and 0 < row < step.rows - 1


@inlined
def lever(body: Body, axis: int, column: int, row: int) -> Float:
    """The turn of a body for a push along an axis, in line with a cell's middle."""
    return body.y - (Float(row) + HALF) if axis == 0 else Float(column) + HALF - body.x


@inlined
def _speed_of(body: Body, axis: int, column: int, row: int) -> Float:
    return (body.vx if axis == 0 else body.vy) + body.spin * lever(body, axis, column, row)


@inlined
def _guess(faces: Array[Face], fields: Array[Field], step: Step, at: int) -> Float:
    """The last tick's pressure, or for a cell that was dry, what its neighbours' would make it at rest."""
    if fields[at].kind & WET != 0:
        return step.pace * step.pace * fields[at].pressure
    total, count = ZERO, ZERO
    for axis in range(2):
        on = stride(step, axis)
        if faces[2 * at + axis].high == OPEN and fields[at - on].kind & WET != 0:
            total, count = total + fields[at - on].pressure + gravity_along(step, axis), count + ONE
        if faces[2 * (at + on) + axis].low == OPEN and fields[at + on].kind & WET != 0:
            total, count = total + fields[at + on].pressure - gravity_along(step, axis), count + ONE
    return total * reciprocal(greater(count, ONE))


@inlined
def _is_sealed(faces: Array[Face], fields: Array[Field], step: Step, at: int) -> bool:
    """Whether it touched no air in the last tick."""
    for axis in range(2):
        on = stride(step, axis)
        if faces[2 * at + axis].high == OPEN and fields[at - on].kind & (WET | SOLID) == 0:
            return False
        if faces[2 * (at + on) + axis].low == OPEN and fields[at + on].kind & (WET | SOLID) == 0:
            return False
    return True


@kernel
def classify(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    zones: Array[Zone],
    faces: Array[Face],
    fields: Array[Field],
    cells: Array[Cell],
    step: Step,
) -> None:
    for row in across(step.rows):
        for column in across(step.columns):
            at = row * step.columns + column
            cell = cells[at]
            cell.fill, cell.wet, cell.guess, cell.capacity = ZERO, 0, ZERO, ONE
            if ZERO < cell.clearance < (CRAMPED if cell.amount == 0 else ONE):
                cell.capacity = capacity_at(
                    bins, parts, planes, step, Float(column) + HALF, Float(row) + HALF
                )
            if cell.amount == 0:
                continue
            cell.fill = Float(cell.amount) * reciprocal(FULL * greater(cell.capacity, Float(0.1)))
            if not is_inner(step, column, row) or (cell.fill < HALF and fields[at].kind & WET == 0):
                continue
            guess, wet = _guess(faces, fields, step, at), bool(cell.fill >= HALF)
            sucked = guess <= -HALF * (abs(step.gravity_x) + abs(step.gravity_y))
            if row == step.rows - 2:  # nothing hangs from the region's lid
                wet = wet and not sucked
            elif sucked and cell.fill < Float(0.85):  # it lets go only if air can get in, so a siphon holds
                sealed = (
                    _is_sealed(faces, fields, step, at)
                    and guess * step.speed_unit * step.speed_unit > -VACUUM
                )
                wet = bool(sealed or (wet and cell.clearance >= ONE))
            for index in range(step.zones):
                zone = zones[index]
                x, y = Float(column) + HALF - zone.x, Float(row) + HALF - zone.y
                if zone.kind == HOLLOW and x * x + y * y < zone.radius * zone.radius:
                    wet = wet and is_walled_off(
                        bins, parts, planes, step, zone.x, zone.y, zone.x + x, zone.y + y, -1
                    )
            if wet:
                cell.wet, cell.guess = 1, guess if fields[at].kind & WET != 0 else greater(guess, ZERO)


@inlined
def _mean(face: Face) -> Float:
    weight = Float(max(int(face.weight), FEWEST_WEIGHTS))
    return bounded(PER_MOMENTUM * Float(face.momentum) * reciprocal(weight), -FASTEST, FASTEST)


@kernel
def connect(cells: Array[Cell], bodies: Array[Body], faces: Array[Face], step: Step) -> None:
    """Finds each face's velocity, and how pressure changes it."""
    for row in across(1, step.rows):
        for column in across(1, step.columns):
            at = row * step.columns + column
            for axis in range(2):
                on = stride(step, axis)
                face = faces[2 * at + axis]
                low = cells[at - on]
                high = cells[at]
                face.gain = ZERO
                if low.wet + high.wet == 0:
                    continue
                dry = cells[at if low.wet != 0 else at - on]
                if face.low == OPEN and dry.wet == 0 and dry.capacity < CRAMPED:
                    face.low, face.high = dry.nearest, dry.nearest
                if face.low != OPEN:
                    face.old = _speed_of(bodies[face.low if low.wet != 0 else face.high], axis, column, row)
                else:
                    face.gain = ONE
                    if dry.wet == 0:
                        face.gain = reciprocal(bounded(low.fill + high.fill - HALF, THINNEST, ONE))
                    opposite = 2 * (at - on if low.wet != 0 else at + on) + axis
                    face.old = _mean(faces[2 * at + axis if face.weight >= FEWEST_WEIGHTS else opposite])
                face.now = face.old
                if face.gain > ZERO and greater(low.clearance, high.clearance) < ONE:
                    slip = face.old - _speed_of(bodies[high.nearest], axis, column, row)
                    face.now -= lesser((ROUGHNESS if dry.wet != 0 else WETTING) * abs(slip), HALF) * slip


@inlined
def _shear(
    cells: Array[Cell], faces: Array[Face], bodies: Array[Body], step: Step, at: int, axis: int, back: bool
) -> Float:
    """The sum of the differences from a face to the four like it. Liquid sticks to solids, and not to air."""
    on, aside, total = stride(step, axis), stride(step, 1 - axis), ZERO
    here = faces[2 * at + axis].move if back else faces[2 * at + axis].now
    for side in range(4):
        there = at + (on if side < 2 else aside) * (2 * (side & 1) - 1)
        wall = OPEN
        if side == 2:
            wall = int(faces[2 * at + 1 - axis].high)
        elif side == 3:
            wall = int(faces[2 * there + 1 - axis].low)
        if wall != OPEN:
            total += TWO * ((bodies[wall].vx if axis == 0 else bodies[wall].vy) - here)
        elif cells[there].wet + cells[max(there - on, 0)].wet != 0:
            other = faces[2 * there + axis]
            total += (other.move if back and other.gain > ZERO else other.now) - here
    return total


@kernel
def diffuse(
    cells: Array[Cell], bodies: Array[Body], faces: Array[Face], step: Step, sweeps: int, back: int
) -> None:
    """One explicit sweep of viscosity, from `now` to `move` or back."""
    for row in across(1, step.rows):
        for column in across(1, step.columns):
            at, share = row * step.columns + column, step.viscosity * reciprocal(Float(sweeps))
            for axis in range(2):
                face = faces[2 * at + axis]
                if face.gain > ZERO:
                    change = ZERO
                    if is_inner(step, column, row):
                        change = share * _shear(cells, faces, bodies, step, at, axis, back != 0)
                    if back != 0:
                        face.now = flush(face.move + change)
                    else:
                        face.move = flush(face.now + change)


@inlined
def _unforced(cells: Array[Cell], face: Face, step: Step, at: int, axis: int) -> Float:
    """An open face's velocity, if the pressure is as was guessed."""
    most = MOST_SETTLING * step.seconds * reciprocal(step.speed_unit)
    drag = bounded(SETTLING * step.seconds * face.now, -most, most)
    push = face.gain * (cells[at - stride(step, axis)].guess - cells[at].guess)
    return face.now - drag + gravity_along(step, axis) + push


@kernel
def assemble(
    cells: Array[Cell],
    faces: Array[Face],
    bodies: Array[Body],
    nodes: Array[Node],
    searches: Array[Search],
    step: Step,
) -> None:
    """The equation for the change of pressure that leaves no cell gaining or losing liquid."""
    for row in across(1, step.rows - 1):
        for column in across(1, step.columns - 1):
            at = row * step.columns + column
            node = nodes[at]
            search = searches[at]
            node.inverse, node.anchor, node.left, node.below = ZERO, ZERO, ZERO, ZERO
            node.residual, node.value, search.total = ZERO, ZERO, ZERO
            if cells[at].wet == 0:
                continue
            anchor, links, inflow, floaters = SPRING, ZERO, ZERO, 0
            for side in range(4):
                axis, ahead = side >> 1, side & 1
                on = stride(step, axis)
                face = faces[2 * (at + ahead * on) + axis]
                if face.gain == ZERO:
                    body = int(face.low if ahead != 0 else face.high)
                    speed = _speed_of(bodies[body], axis, column, row)
                    floaters |= int(body < step.floaters)
                else:
                    speed = _unforced(cells, face, step, at + ahead * on, axis)
                    if cells[at + (2 * ahead - 1) * on].wet == 0:
                        anchor += face.gain
                    else:
                        links += ONE
                        if side == 0:
                            node.left = ONE
                        elif side == 2:
                            node.below = ONE
                inflow += -speed if ahead != 0 else speed
            node.inverse, node.anchor = reciprocal(anchor + links), anchor
            node.residual = flush(inflow) if anchor + links > HALF else ZERO
            search.direction, search.image, search.floaters = ZERO, ZERO, floaters


@kernel
def project(
    cells: Array[Cell], bodies: Array[Body], searches: Array[Search], faces: Array[Face], step: Step
) -> None:
    for row in across(1, step.rows):
        for column in across(1, step.columns):
            at = row * step.columns + column
            for axis in range(2):
                face = faces[2 * at + axis]
                low = at - stride(step, axis)
                if cells[low].wet + cells[at].wet == 0:
                    continue
                if face.gain == ZERO:
                    body = bodies[face.low if cells[low].wet != 0 else face.high]
                    new, keep = _speed_of(body, axis, column, row), ZERO
                else:
                    push = face.gain * (searches[low].total - searches[at].total)
                    new = _unforced(cells, face, step, at, axis) + push
                    slowness = SLOW * reciprocal(SLOW + abs(new) * step.speed_unit)
                    blend = (FAST_BLEND + (SLOW_BLEND - FAST_BLEND) * slowness) * step.seconds
                    keep = greater(ONE - blend - step.viscosity, ZERO)
                face.move = flush(bounded(new, -FASTEST, FASTEST))
                face.keep, face.change = keep, flush(face.move - keep * face.old)


@kernel
def record(
    cells: Array[Cell],
    faces: Array[Face],
    searches: Array[Search],
    nodes: Array[Node],
    fields: Array[Field],
    step: Step,
) -> None:
    """Keeps the tick's fields, and sets the equation for an even density."""
    for row in across(step.rows):
        for column in across(step.columns):
            at = row * step.columns + column
            cell = cells[at]
            field = fields[at]
            walls = FLOORED * int(faces[2 * at + 1].low != OPEN) + SOLID * int(cell.clearance <= ZERO)
            field.kind, field.fill = WET * cell.wet + walls, cell.fill
            field.pressure, field.vx, field.vy = ZERO, ZERO, ZERO
            if cell.wet == 0:
                continue
            search = searches[at]
            node = nodes[at]
            # The next tick starts from this, and must not feel an impact again.
            most = Float(1.25) * abs(cell.guess) + TWO * (abs(step.gravity_x) + abs(step.gravity_y))
            most = lesser(most + Float(1e-3), HIGHEST_PRESSURE)
            field.pressure = flush(bounded(cell.guess + search.total, -most, most))
            field.vx = HALF * (faces[2 * at].move + faces[2 * at + 2].move)
            field.vy = HALF * (faces[2 * at + 1].move + faces[2 * (at + step.columns) + 1].move)

            excess = bounded(cell.fill - ONE, ZERO if node.anchor > HALF else -HALF, ONE)
            node.residual = lesser(EVENING * step.seconds, HALF) * excess if node.inverse < TWO else ZERO


@kernel
def shift(nodes: Array[Node], faces: Array[Face], step: Step) -> None:
    for row in across(1, step.rows):
        for column in across(1, step.columns):
            at = row * step.columns + column
            for axis in range(2):
                face = faces[2 * at + axis]
                if face.gain > ZERO:
                    push = face.gain * (nodes[at - stride(step, axis)].value - nodes[at].value)
                    face.move += bounded(push, -MOST_SHIFT, MOST_SHIFT)
