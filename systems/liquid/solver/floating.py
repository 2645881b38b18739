"""What the last tick's pressure does to each rigid body, summed round its true outline.

The grid knows a body only as whole cells. So it is asked only for the change in pressure, and a body at rest
floats by Archimedes' rule, whatever its size.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.passes import Int, across
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    TINY,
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
from tidewright.systems.liquid.solver.records import (
    CRAMPED,
    OPEN,
    PER_CELL,
    Body,
    Cell,
    Face,
    Part,
    Plane,
    Probe,
    Step,
)
from tidewright.systems.liquid.solver.solids import FAR, bin_at, cast
from tidewright.systems.liquid.solver.weights import HIT_UNIT

AIR, LIQUID, HIDDEN = range(3)
"""What a probe finds. A hidden one lies against another solid."""
STAND_OFF = Float(0.02)
SKIN_DRAG, FORM_DRAG = Float(0.01), Float(0.4)
"""Coefficients. The second is for a body that is too thin for the grid to flow round."""
SLOW_DRAG = Float(0.03)  # m/s, at which skin drag would be the same
SETTLING, SETTLED = Float(2), Float(0.04)
"""More drag, per second, on the first so many m/s of a body's speed."""
CLINGING = Float(0.4)
"""However light a body is, it has the inertia of a layer this thick on its wet sides."""
PER_HIT = Float(1 / (PER_CELL * HIT_UNIT))


@kernel
def feel(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    cells: Array[Cell],
    faces: Array[Face],
    probes: Array[Probe],
    step: Step,
) -> None:
    """Each takes the pressure of the cells that it can see, as it would be there if the liquid were still."""
    for index in across(step.probes):
        probe = probes[index]
        x, y = probe.x + HALF * probe.nx, probe.y + HALF * probe.ny
        probe.finds, probe.pressure = AIR, ZERO
        if not (-ONE < x < Float(step.columns + 1) and -ONE < y < Float(step.rows + 1)):
            continue
        x, y = bounded(x, HALF, Float(step.columns - 1)), bounded(y, HALF, Float(step.rows - 1))
        from_x, from_y = probe.x + STAND_OFF * probe.nx, probe.y + STAND_OFF * probe.ny
        near, seen, total, pressure, vx, vy = bin_at(step, x, y), False, ZERO, ZERO, ZERO, ZERO
        for corner in range(4):
            column, row = int(x - HALF) + (corner & 1), int(y - HALF) + (corner >> 1)
            at, to_x, to_y = row * step.columns + column, Float(column) + HALF, Float(row) + HALF
            cell = cells[at]
            if cell.clearance <= ZERO or (cell.wet == 0 and (seen or cell.capacity < CRAMPED)):
                continue
            _, body, _ = cast(bins, parts, planes, near, from_x, from_y, to_x, to_y)
            seen = seen or body == OPEN
            if body == OPEN and cell.wet != 0:
                weight = (ONE - abs(x - to_x)) * (ONE - abs(y - to_y)) + Float(0.01)
                deeper = step.gravity_x * (probe.x - to_x) + step.gravity_y * (probe.y - to_y)
                total, pressure = total + weight, pressure + weight * (cell.guess + deeper)
                vx += weight * (faces[2 * at].old + faces[2 * at + 2].old)
                vy += weight * (faces[2 * at + 1].old + faces[2 * (at + step.columns) + 1].old)
        probe.finds = LIQUID if total > ZERO else AIR if seen else HIDDEN
        share = reciprocal(total + TINY)
        probe.pressure, probe.vx, probe.vy = share * pressure, HALF * share * vx, HALF * share * vy


@inlined
def _depth_of(probe: Probe, body: Body, step: Step) -> Float:
    """What the pressure would gain from the body's pivot to there, in still liquid."""
    return step.gravity_x * (probe.x - body.x) + step.gravity_y * (probe.y - body.y)


@inlined
def _seepage(probes: Array[Probe], body: Body, step: Step) -> Float:
    """The pressure at the pivot that hidden probes go by: the least that the others allow.

    So a crate floats off the floor as a tank fills, and a bucket is not lifted by what it holds.
    """
    least = FAR
    for index in range(body.first, body.last):
        probe = probes[index]
        if probe.finds != HIDDEN:
            least = lesser(least, probe.pressure - _depth_of(probe, body, step))
    return least if least < FAR else -FAR


@inlined
def _settle(body: Body, step: Step) -> None:
    """The grid's surface is a little rough, and would never let a light body lie still."""
    afloat = lesser(body.mass, body.area * body.submerged) * (ONE + Float(4) * body.thinness) * step.seconds
    most = SETTLED * reciprocal(step.speed_unit)
    body.push_x += afloat * SETTLING * bounded(body.flow_x - body.vx, -most, most)
    body.push_y += afloat * SETTLING * bounded(body.flow_y - body.vy, -most, most)
    gyration = root(body.inertia * reciprocal(body.mass))
    body.push_turn -= afloat * SETTLING * gyration * bounded(body.spin * gyration, -most, most)


@kernel
def weigh(probes: Array[Probe], bodies: Array[Body], step: Step) -> None:
    """Sums pressure, drag and spray, and gives each body the velocity that they would."""
    for number in across(step.floaters):
        body = bodies[number]
        seepage, fall = _seepage(probes, body, step), abs(step.gravity_x) + abs(step.gravity_y)
        slow = SKIN_DRAG * SLOW_DRAG * reciprocal(step.speed_unit) + TWO * step.viscosity
        x, y, turn, drag_x, drag_y, drag_turn, grip, turning_grip = (
            ZERO,
            ZERO,
            ZERO,
            ZERO,
            ZERO,
            ZERO,
            ZERO,
            ZERO,
        )
        whole, wetted, head, flow_x, flow_y = TINY, ZERO, ZERO, ZERO, ZERO
        for index in range(body.first, body.last):
            probe = probes[index]
            arm_x, arm_y, depth = probe.x - body.x, probe.y - body.y, _depth_of(probe, body, step)
            pressure = seepage + depth if probe.finds == HIDDEN else probe.pressure
            push = greater(pressure, ZERO) * probe.length
            x, y = x - push * probe.nx, y - push * probe.ny
            turn -= push * (arm_x * probe.ny - arm_y * probe.nx)
            whole += probe.length
            if probe.finds != LIQUID or pressure < -Float(0.2) * fall - TINY:
                continue
            wetted, head = wetted + probe.length, head + probe.length * (pressure - depth)
            flow_x, flow_y = flow_x + probe.length * probe.vx, flow_y + probe.length * probe.vy
            slip_x = probe.vx - (body.vx - body.spin * arm_y)
            slip_y = probe.vy - (body.vy + body.spin * arm_x)
            closing = slip_x * probe.nx + slip_y * probe.ny
            skin = probe.length * (slow + SKIN_DRAG * (abs(slip_x) + abs(slip_y)))
            form = probe.length * body.thinness * FORM_DRAG * (abs(closing) + Float(30) * slow)
            pull_x = skin * slip_x + form * closing * probe.nx
            pull_y = skin * slip_y + form * closing * probe.ny
            drag_x, drag_y = drag_x + pull_x, drag_y + pull_y
            drag_turn += arm_x * pull_y - arm_y * pull_x
            grip += skin + form
            turning_grip += (skin + form) * (arm_x * arm_x + arm_y * arm_y)

        share = reciprocal(wetted + TINY)
        body.wetted = flush(wetted * reciprocal(whole))
        body.flow_x, body.flow_y = flush(share * flow_x), flush(share * flow_y)
        body.level, body.submerged = body.y, body.wetted
        if fall > TINY:
            weight = step.gravity_x * step.gravity_x + step.gravity_y * step.gravity_y
            lift = -(x * step.gravity_x + y * step.gravity_y) * reciprocal(weight * body.area + TINY * TINY)
            body.level += share * head * reciprocal(fall)
            body.submerged = flush(bounded(lift, ZERO, ONE)) if body.wetted < Float(0.99) else ONE
        body.carried = flush(greater(body.thinness * body.area * body.wetted, CLINGING * wetted - body.mass))
        mass = body.mass + body.carried
        body.inverse_mass, body.inverse_inertia = reciprocal(mass), ZERO
        if body.inertia > ZERO:
            body.inverse_inertia = reciprocal(body.inertia * mass * reciprocal(body.mass))

        # Neither drag nor spray may take it past their own speed.
        drag = reciprocal(ONE + grip * body.inverse_mass + turning_grip * body.inverse_inertia)
        spray = PER_HIT * reciprocal(ONE + Float(body.hits) * body.inverse_mass)
        body.push_x = x + drag * drag_x + spray * Float(body.hit_x)
        body.push_y = y + drag * drag_y + spray * Float(body.hit_y)
        body.push_turn = turn + drag * drag_turn + spray * Float(body.hit_turn)
        _settle(body, step)
        body.vx += (body.push_x + body.load_x) * body.inverse_mass
        body.vy += (body.push_y + body.load_y) * body.inverse_mass
        body.spin += (body.push_turn + body.load_turn) * body.inverse_inertia
