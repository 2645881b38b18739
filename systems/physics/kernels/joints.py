"""The impulses of one joint."""

from __future__ import annotations

import math

from tidewright.ecs.world.elementary import sin_cos
from tidewright.ecs.world.kernels import Array, Record, inlined, jitable, kernel
from tidewright.systems.physics.kernels.bodies import index_of, mixed
from tidewright.systems.physics.kernels.broad_phase import INDEX_BITS
from tidewright.systems.physics.kernels.contacts import FASTEST_RECOVERY, PUSH, Pace
from tidewright.systems.physics.kernels.pairs import wake
from tidewright.systems.physics.kernels.placing import frame_at, length, rotate, to_outer
from tidewright.systems.physics.kernels.records import RIGID, State

PIN, WELD, GROOVE, SPRING, ROPE = range(1, 6)


class JointState(Record):
    """The fields before `a` come from the columns of the same names."""

    kind: int
    entity_a: int
    entity_b: int
    anchor_ax: float  # in each body's own axes, unscaled, and then as arms from its pivot
    anchor_ay: float
    anchor_bx: float
    anchor_by: float
    axis_x: float
    axis_y: float
    reference: float
    length: float
    rest_length: float
    stiffness: float
    damping: float
    lower: float
    upper: float
    motor_speed: float
    motor_torque: float
    break_force: float
    break_torque: float
    limited: bool
    motor: bool
    disable_collision: bool
    force_x: float  # the last substep's, which are impulses while it is solved
    force_y: float
    force_motor: float
    force_lower: float
    force_upper: float
    a: int
    b: int
    total_x: float  # impulses in this tick
    total_y: float
    total_torque: float
    active: bool
    solved: bool
    broken: bool


@kernel
def attach_joints(bodies: Array[State], joints: Array[JointState], joined: Array[int]) -> int:
    """Lists in `joined` the pairs of bodies that are not to collide. Returns their count; sort that many."""
    count = 0
    for index in range(len(joints)):
        j = joints[index]
        j.a, j.b = index_of(bodies, j.entity_a, 0), index_of(bodies, j.entity_b, 0)
        if min(j.a, j.b) < 0 or not j.kind:
            continue
        a, b = bodies[j.a], bodies[j.b]
        j.active = a.kind == RIGID or b.kind == RIGID
        stamp = 8 * j.kind + 4 * j.limited + 2 * j.motor + j.disable_collision
        stamp = mixed(stamp, (j.anchor_ax, j.anchor_ay, j.anchor_bx, j.anchor_by, j.length, j.rest_length))
        stamp = mixed(stamp, (j.stiffness, j.lower, j.upper, j.motor_torque, j.break_force, j.break_torque))
        for body in (a, b):
            if body.kind == RIGID:  # so that it wakes when the joint comes, changes or goes
                body.stamp = mixed(body.stamp, (float(stamp),))
            if a.changed or b.changed or (j.motor and j.motor_speed != 0):
                wake(body)
        first = frame_at(a.x, a.y, a.angle, 1.0, 1.0)
        second = frame_at(b.x, b.y, b.angle, 1.0, 1.0)
        ax, ay = to_outer(first, j.anchor_ax, j.anchor_ay)
        bx, by = to_outer(second, j.anchor_bx, j.anchor_by)
        j.anchor_ax = ax - a.pivot_x
        j.anchor_ay = ay - a.pivot_y
        j.anchor_bx = bx - b.pivot_x
        j.anchor_by = by - b.pivot_y
        j.axis_x, j.axis_y = rotate(j.axis_x, j.axis_y, first.sin, first.cos)
        add_tension(j, a, b, 1.0)
        if j.disable_collision:
            joined[count], count = min(j.a, j.b) << INDEX_BITS | max(j.a, j.b), count + 1
    return count


@jitable
def add_tension(j: JointState, a: State, b: State, rate: float) -> None:
    """A pull on an arm swings a body back like a spring. `rate` turns the joint's impulses into forces."""
    pull = rate * (length(j.force_x, j.force_y) + (j.force_lower + j.force_upper if j.kind > WELD else 0.0))
    a.tension += pull * length(j.anchor_ax, j.anchor_ay)
    b.tension += pull * length(j.anchor_bx, j.anchor_by)


@jitable
def steady(body: State, step: float, first: bool) -> None:
    """More inertia steadies that spring where it is too stiff for a substep (Andrews and others, 2017)."""
    inverse = body.own_inverse_inertia / max(body.own_inverse_inertia * body.tension * step * step, 1.0)
    if inverse < body.inverse_inertia and not first:
        body.spin *= inverse / body.inverse_inertia
    body.inverse_inertia, body.tension = inverse, 0.0


@jitable
def scale_forces(j: JointState, factor: float) -> None:
    j.force_x, j.force_y = j.force_x * factor, j.force_y * factor
    j.force_motor = j.force_motor * factor if j.motor else 0.0
    stops = factor if j.limited or j.kind > WELD else 0.0
    j.force_lower, j.force_upper = j.force_lower * stops, j.force_upper * stops


Arms = tuple[float, float, float, float]


@jitable
def _geometry(j: JointState, a: State, b: State) -> tuple[Arms, float, float, float, float]:
    """The arms, the way from one anchor to the other, and the direction of a groove, spring or rope."""
    (sin_a, cos_a), (sin_b, cos_b) = sin_cos(a.turn), sin_cos(b.turn)
    ax, ay = rotate(j.anchor_ax, j.anchor_ay, sin_a, cos_a)
    bx, by = rotate(j.anchor_bx, j.anchor_by, sin_b, cos_b)
    x = (b.pivot_x - a.pivot_x) + (b.dx - a.dx) + (bx - ax)
    y = (b.pivot_y - a.pivot_y) + (b.dy - a.dy) + (by - ay)
    ux, uy = rotate(j.axis_x, j.axis_y, sin_a, cos_a)
    if j.kind == GROOVE:  # it pushes on the groove where the slider is
        ax, ay = ax + x, ay + y
    elif j.kind >= SPRING and length(x, y) > 1e-9:
        ux, uy = x / length(x, y), y / length(x, y)
    return (ax, ay, bx, by), x, y, ux, uy


@jitable
def _apply(a: State, b: State, arms: Arms, x: float, y: float, torque: float) -> None:
    ax, ay, bx, by = arms
    a.vx, a.vy = a.vx - a.inverse_mass * x, a.vy - a.inverse_mass_y * y
    b.vx, b.vy = b.vx + b.inverse_mass * x, b.vy + b.inverse_mass_y * y
    a.spin -= a.inverse_inertia * (ax * y - ay * x + torque)
    b.spin += b.inverse_inertia * (bx * y - by * x + torque)


@inlined
def _impulses(j: JointState, ux: float, uy: float) -> tuple[float, float, float]:
    """All that it applies to `b` in a substep, in the world's axes."""
    limits = j.force_lower - j.force_upper
    if j.kind <= WELD:
        return j.force_x, j.force_y, j.force_motor + limits
    along = j.force_x + limits
    return along * ux - j.force_y * uy, along * uy + j.force_y * ux, 0.0


@jitable
def warm_start(j: JointState, a: State, b: State) -> None:
    arms, _, _, ux, uy = _geometry(j, a, b)
    x, y, torque = _impulses(j, ux, uy)
    _apply(a, b, arms, x, y, torque)


@inlined
def _parting(a: State, b: State, arms: Arms) -> tuple[float, float]:
    ax, ay, bx, by = arms
    return b.vx - b.spin * by - a.vx + a.spin * ay, b.vy + b.spin * bx - a.vy - a.spin * ax


@inlined
def _inverse_mass(a: State, b: State, arms: Arms, ux: float, uy: float) -> float:
    arm_a, arm_b = arms[0] * uy - arms[1] * ux, arms[2] * uy - arms[3] * ux
    turning = a.inverse_inertia * arm_a * arm_a + b.inverse_inertia * arm_b * arm_b
    level, upright = a.inverse_mass + b.inverse_mass, a.inverse_mass_y + b.inverse_mass_y
    return level + (upright - level) * uy * uy + turning


@inlined
def _target(error: float, one_sided: bool, phase: int, pace: Pace) -> tuple[float, float]:
    """The speed at which an error is to change, and how soft that is. A limit lets its slack be taken up."""
    if one_sided and error > 0:
        return -error * pace.rate, 0.0
    if phase != PUSH:
        return 0.0, 0.0
    return min(max(-error * pace.recovery, -FASTEST_RECOVERY), FASTEST_RECOVERY), pace.softness


@jitable
def _along_line(
    a: State,
    b: State,
    arms: Arms,
    ux: float,
    uy: float,
    aim: tuple[float, float],
    impulse: float,
    least: float,
) -> float:
    """Brings the anchors' speed along a direction to a target, and returns the new impulse."""
    (vx, vy), (target, soft) = _parting(a, b, arms), aim
    needed = (target - vx * ux - vy * uy) / _inverse_mass(a, b, arms, ux, uy)
    new = max((impulse + needed) / (1 + soft), least)
    _apply(a, b, arms, (new - impulse) * ux, (new - impulse) * uy, 0.0)
    return new


@inlined
def _point_impulse(a: State, b: State, arms: Arms, vx: float, vy: float) -> tuple[float, float]:
    """What changes the anchors' relative velocity by this much."""
    (ax, ay, bx, by), mass = arms, a.inverse_mass + b.inverse_mass
    k11 = mass + a.inverse_inertia * ay * ay + b.inverse_inertia * by * by
    k22 = a.inverse_mass_y + b.inverse_mass_y + a.inverse_inertia * ax * ax + b.inverse_inertia * bx * bx
    k12 = -a.inverse_inertia * ax * ay - b.inverse_inertia * bx * by
    inverse = 1 / (k11 * k22 - k12 * k12)
    return (k22 * vx - k12 * vy) * inverse, (k11 * vy - k12 * vx) * inverse


@jitable
def _about_pin(
    j: JointState,
    a: State,
    b: State,
    arms: Arms,
    aim: tuple[float, float],
    impulse: float,
    limits: tuple[float, float],
) -> float:
    """Brings the relative spin to a target, with the impulse at the pin that keeps the anchors together."""
    (ax, ay, bx, by), (target, soft) = arms, aim
    vx = -a.inverse_inertia * ay - b.inverse_inertia * by
    vy = a.inverse_inertia * ax + b.inverse_inertia * bx
    x, y = _point_impulse(a, b, arms, -vx, -vy)
    inverse_inertia = a.inverse_inertia + b.inverse_inertia + vx * x + vy * y
    if inverse_inertia <= 0:
        return 0.0
    needed = (target - b.spin + a.spin) / inverse_inertia
    new = min(max((impulse + needed) / (1 + soft), limits[0]), limits[1])
    change = new - impulse
    j.force_x, j.force_y = j.force_x + x * change, j.force_y + y * change
    _apply(a, b, arms, x * change, y * change, change)
    return new


@inlined
def _curving(a: State, b: State, arms: Arms, rate: float) -> tuple[float, float]:
    """The anchors move on arcs. Aiming along their chords, as RATTLE does, keeps a pendulum's energy."""
    bend_a = min(a.spin * a.spin / rate, rate / 4) / 2
    bend_b = min(b.spin * b.spin / rate, rate / 4) / 2
    return bend_b * arms[2] - bend_a * arms[0], bend_b * arms[3] - bend_a * arms[1]


@jitable
def _solve_pin(
    j: JointState, a: State, b: State, arms: Arms, x: float, y: float, phase: int, pace: Pace
) -> None:
    vx, vy = _parting(a, b, arms)
    target_x, soft = _target(x, False, phase, pace)
    target_y, _ = _target(y, False, phase, pace)
    bend_x, bend_y = _curving(a, b, arms, pace.rate) if phase == PUSH else (0.0, 0.0)
    x, y = _point_impulse(a, b, arms, target_x + bend_x - vx, target_y + bend_y - vy)
    x, y = (x - soft * j.force_x) / (1 + soft), (y - soft * j.force_y) / (1 + soft)
    j.force_x, j.force_y = j.force_x + x, j.force_y + y
    _apply(a, b, arms, x, y, 0.0)
    angle = b.angle + b.turn - a.angle - a.turn - j.reference
    middle = (j.lower + j.upper) / 2 if j.limited else 0.0
    angle -= math.tau * math.floor((angle - middle) / math.tau + 0.5)
    if j.motor:  # a weld is a motor with no limit, which seeks its angle
        aim = _target(angle, False, phase, pace) if j.kind == WELD else (j.motor_speed, 0.0)
        most = j.motor_torque / pace.rate
        j.force_motor = _about_pin(j, a, b, arms, aim, j.force_motor, (-most, most))
    if j.limited:
        aim = _target(angle - j.lower, True, phase, pace)
        j.force_lower = _about_pin(j, a, b, arms, aim, j.force_lower, (0.0, math.inf))
        target, soft = _target(j.upper - angle, True, phase, pace)
        j.force_upper = -_about_pin(j, a, b, arms, (-target, soft), -j.force_upper, (-math.inf, 0.0))


@jitable
def solve(j: JointState, a: State, b: State, phase: int, pace: Pace) -> None:
    arms, x, y, ux, uy = _geometry(j, a, b)
    run, rate = x * ux + y * uy, pace.rate
    if j.kind <= WELD:
        _solve_pin(j, a, b, arms, x, y, phase, pace)
    elif j.kind == GROOVE:
        aim = _target(y * ux - x * uy, False, phase, pace)
        j.force_y = _along_line(a, b, arms, -uy, ux, aim, j.force_y, -math.inf)
        j.force_lower = _along_line(a, b, arms, ux, uy, _target(run, True, phase, pace), j.force_lower, 0.0)
        aim = _target(j.length - run, True, phase, pace)
        j.force_upper = _along_line(a, b, arms, -ux, -uy, aim, j.force_upper, 0.0)
    elif j.kind == ROPE:
        target, soft = _target((j.rest_length or j.length) - run, True, phase, pace)
        if phase == PUSH:
            (vx, vy), (bend_x, bend_y) = _parting(a, b, arms), _curving(a, b, arms, rate)
            across = vy * ux - vx * uy
            swinging = min(across * across / max(run, 1e-9) / rate, run * rate / 4) / 2
            target += swinging - bend_x * ux - bend_y * uy
        j.force_upper = _along_line(a, b, arms, -ux, -uy, (target, soft), j.force_upper, 0.0)
    elif phase == PUSH:
        # Hooke's force is explicit, which loses no energy, and turns implicit as it nears instability.
        inverse, spring = _inverse_mass(a, b, arms, ux, uy), j.stiffness / (rate * rate)
        drag = j.damping / rate + spring * min(max(2 * spring * inverse - 1, 0.0), 1.0) + 1e-12 / inverse
        aim = ((j.rest_length or j.length) - run) * spring * rate / drag, 1 / (drag * inverse)
        j.force_x = _along_line(a, b, arms, ux, uy, aim, j.force_x, -math.inf)


@jitable
def check_strength(j: JointState, a: State, b: State, delta: float) -> None:
    """It bears its limits for a whole tick. If it breaks, the bodies get back what it took beyond that."""
    arms, _, _, ux, uy = _geometry(j, a, b)
    x, y, torque = _impulses(j, ux, uy)
    j.solved = True
    j.total_x = j.total_x + x
    j.total_y = j.total_y + y
    j.total_torque = j.total_torque + torque
    pull = length(j.total_x, j.total_y) - j.break_force * delta
    twist = abs(j.total_torque) - j.break_torque * delta
    if max(pull, twist) > 0:
        excess = min(max(pull / max(length(x, y), 1e-30), twist / max(abs(torque), 1e-30)), 1.0)
        _apply(a, b, arms, -excess * x, -excess * y, -excess * torque)
        j.active, j.broken = False, True
