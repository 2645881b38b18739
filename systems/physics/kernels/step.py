"""Catto's soft step ("Solver2D", 2024): substeps with warm starts, soft constraints, and relaxation."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.physics.kernels import contacts, joints
from tidewright.systems.physics.kernels.broad_phase import INDEX, INDEX_BITS
from tidewright.systems.physics.kernels.contacts import BOUNCE, LAST_RELAX, PUSH, RELAX, Contact, Pace
from tidewright.systems.physics.kernels.islands import CONTACT, JOINT, PHASE_BITS, pace_of
from tidewright.systems.physics.kernels.joints import JointState
from tidewright.systems.physics.kernels.records import Link, Manifold, State

WARM_START, STRAIN, TENSION = -1, -2, -3


@inlined
def _until(tasks: Array[int], start: int, batch: int, phase: int) -> int:
    """The first task from `start` that is not before this phase of the batch."""
    while start < len(tasks) and tasks[start] >> INDEX_BITS < (batch << PHASE_BITS) + phase:
        start += 1
    return start


@jitable
def _joint_pass(
    bodies: Array[State],
    all_joints: Array[JointState],
    tasks: Array[int],
    span: tuple[int, int],
    phase: int,
    pace: Pace,
    delta: float,
) -> None:
    for task in range(span[0], span[1]):
        j = all_joints[tasks[task] & INDEX]
        if j.active and phase == WARM_START:
            joints.warm_start(j, bodies[j.a], bodies[j.b])
        elif j.active and phase == TENSION:
            joints.add_tension(j, bodies[j.a], bodies[j.b], pace.rate)
        elif j.active and phase == STRAIN:
            joints.check_strength(j, bodies[j.a], bodies[j.b], delta)
        elif j.active:
            joints.solve(j, bodies[j.a], bodies[j.b], phase, pace)


@inlined
def _contact_pass(bodies: Array[State], work: Array[Contact], count: int, phase: int, pace: Pace) -> None:
    for index in range(count):
        c = work[index]
        contacts.solve(c, bodies[c.a], bodies[c.b], phase, pace)


@inlined
def _move(body: State, step: float) -> None:
    body.dx += body.vx * step
    body.dy += body.vy * step
    body.turn += body.spin * step


@inlined
def _accelerate(body: State, step: float) -> None:
    body.vx += body.ax * step
    body.vy += body.ay * step
    body.spin += body.angular_acceleration * step


@kernel
def solve(
    bodies: Array[State],
    manifolds: Array[Manifold],
    links: Array[Link],
    all_joints: Array[JointState],
    tasks: Array[int],
    movers: Array[int],
    delta: float,
    work: Array[Contact],
    spare: Array[JointState],
) -> None:
    """Leaves each body's velocity and motion. `movers` are those that move and are not rigid."""
    start = 0
    while start < len(tasks):
        batch = tasks[start] >> INDEX_BITS + PHASE_BITS
        jointed = _until(tasks, start, batch, JOINT)
        touching = _until(tasks, jointed, batch, CONTACT)
        stop = _until(tasks, touching, batch + 1, 0)
        substeps, pace = pace_of(batch, delta)
        step, rate, count, span = delta / substeps, pace.rate, stop - touching, (jointed, touching)
        for task in range(start, jointed):
            body = bodies[tasks[task] & INDEX]
            body.dx = body.dy = body.turn = body.tension = 0.0
            body.own_inverse_inertia = body.inverse_inertia
            _accelerate(body, -delta)  # to have it again, a substep at a time
        for index in range(len(movers)):
            body = bodies[movers[index]]
            body.dx = body.dy = body.turn = 0.0
        for task in range(jointed, touching):
            joints.scale_forces(all_joints[tasks[task] & INDEX], step)
        for index in range(count):
            c, number = work[index], tasks[touching + index] & INDEX
            c.a, c.b = links[number].body_a, links[number].body_b
            contacts.prepare(c, manifolds[number], bodies[c.a], bodies[c.b], step, delta)

        for left in range(substeps, 0, -1):
            _joint_pass(bodies, all_joints, tasks, span, TENSION, pace, delta)
            for task in range(start, jointed if touching > jointed else start):
                joints.steady(bodies[tasks[task] & INDEX], step, left == substeps)
            for task in range(start, jointed):
                _accelerate(bodies[tasks[task] & INDEX], step)
            _joint_pass(bodies, all_joints, tasks, span, WARM_START, pace, delta)
            for index in range(count):
                c = work[index]
                contacts.apply(c, bodies[c.a], bodies[c.b], c.impulse1, c.impulse2, c.friction)
            _joint_pass(bodies, all_joints, tasks, span, PUSH, pace, delta)
            _contact_pass(bodies, work, count, PUSH, pace)
            for task in range(start, jointed):
                _move(bodies[tasks[task] & INDEX], step)
            for index in range(len(movers)):
                _move(bodies[movers[index]], step)
            _joint_pass(bodies, all_joints, tasks, span, RELAX, pace, delta)
            _contact_pass(bodies, work, count, RELAX if left > 1 else LAST_RELAX, pace)
            _joint_pass(bodies, all_joints, tasks, span, STRAIN, pace, delta)

        bouncing = False
        for index in range(count):
            c, number = work[index], tasks[touching + index] & INDEX
            bouncing |= contacts.finish(c, manifolds[number], bodies[c.a], bodies[c.b], rate)
        for task in range(jointed, touching):
            number = tasks[task] & INDEX
            spare[number] = all_joints[number]  # the bounce works on a copy, which warm-starts nothing
            joints.scale_forces(all_joints[number], rate)
        for _ in range(2 * substeps if bouncing else 0):
            _joint_pass(bodies, spare, tasks, span, BOUNCE, pace, delta)
            _contact_pass(bodies, work, count, BOUNCE, pace)
        start = stop
