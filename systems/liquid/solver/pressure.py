"""Solves for the pressure and the rigid bodies' velocities at once (Batty, Bertails and Bridson, 2007).

The method is the conjugate gradient, in the form of Chronopoulos and Gear (1989), with a cycle of multigrid
for each step. Sums run along rows and then up them, so their order is the same everywhere.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.gpu.devices import Device
from tidewright.systems.gpu.passes import Int, across
from tidewright.systems.gpu.scalars import ONE, TINY, ZERO, Float, flush, reciprocal
from tidewright.systems.liquid.solver.grid import lever, stride
from tidewright.systems.liquid.solver.multigrid import Level, cycle
from tidewright.systems.liquid.solver.records import SOLVED, Body, Face, Node, Search, Step, Sums

MOST_ITERATIONS = 10
CLOSE, CLOSER = Float(0.02), Float(3e-3)
"""One more iteration is the last when the error is below this many m/s, or its energy this much less."""
STEP_LENGTH, ENERGY, FIRST_ROW = range(3)
"""The places in the array `sums`. The bodies' rows follow the grid's."""


def solve(device: Device, levels: list[Level], floating: bool) -> None:
    """From the nodes' residuals to the searches' totals. A GPU idles through what is left once it is done."""
    tally = device.peek("tally")
    for iteration in range(MOST_ITERATIONS):
        cycle(device, levels)
        device.run(sum_rows)
        if floating:
            device.run(press_rows, 0)
            device.run(press_bodies, 0)
        device.run(choose_step, iteration)
        device.run(take_step)
        if tally is not None and tally[SOLVED]:
            break
    if floating:
        device.run(press_rows, 1)
        device.run(press_bodies, 1)


@inlined
def _outflow(nodes: Array[Node], at: int, columns: int) -> Float:
    """That the nodes' values, as pressures, drive through a cell's open faces."""
    node = nodes[at]
    right = nodes[at + 1]
    above = nodes[at + columns]
    sideways = node.left * (node.value - nodes[at - 1].value) + right.left * (node.value - right.value)
    upright = node.below * (node.value - nodes[at - columns].value) + above.below * (node.value - above.value)
    return node.anchor * node.value + (sideways + upright)


@inlined
def _met(faces: Array[Face], step: Step, at: int, side: int) -> int:
    """The body on a cell's left, right, bottom or top."""
    axis = side >> 1
    return int(
        faces[2 * at + axis].high if side & 1 == 0 else faces[2 * (at + stride(step, axis)) + axis].low
    )


@kernel
def sum_rows(nodes: Array[Node], sums: Array[Sums], step: Step) -> None:
    for row in across(1, step.rows - 1):
        error, energy, count = ZERO, ZERO, ZERO
        for at in range(row * step.columns + 1, (row + 1) * step.columns - 1):
            node = nodes[at]
            if node.inverse > ZERO:
                error += node.residual * node.value
                energy += node.value * _outflow(nodes, at, int(step.columns))
                count += ONE
        total = sums[FIRST_ROW + row]
        total.a, total.b, total.c = error, energy, count


@kernel
def press_rows(
    nodes: Array[Node],
    searches: Array[Search],
    faces: Array[Face],
    bodies: Array[Body],
    sums: Array[Sums],
    step: Step,
    final: int,
) -> None:
    """The impulse on each row of each body, from the trial pressure or the final one."""
    for index in across(step.floaters):
        for line in across(step.tallest):
            body = bodies[index]
            row, x, y, turn = body.bottom + line, ZERO, ZERO, ZERO
            if row >= body.top:
                continue
            for column in range(body.left, body.right):
                at = row * step.columns + column
                if nodes[at].inverse == ZERO or searches[at].floaters == 0:
                    continue
                pressure = searches[at].total if final != 0 else nodes[at].value
                for side in range(4):
                    if _met(faces, step, at, side) == index:
                        push = pressure if side & 1 != 0 else -pressure
                        x, y = (x + push, y) if side < 2 else (x, y + push)
                        turn += push * lever(body, side >> 1, column, row)
            total = sums[FIRST_ROW + step.rows + body.sums + line]
            total.a, total.b, total.c = x, y, turn


@kernel
def press_bodies(sums: Array[Sums], bodies: Array[Body], step: Step, final: int) -> None:
    for index in across(step.floaters):
        body = bodies[index]
        x, y, turn = ZERO, ZERO, ZERO
        for line in range(body.top - body.bottom):
            total = sums[FIRST_ROW + step.rows + body.sums + line]
            x, y, turn = x + total.a, y + total.b, turn + total.c
        vx, vy, spin = x * body.inverse_mass, y * body.inverse_mass, turn * body.inverse_inertia
        body.yield_x, body.yield_y, body.yield_turn = vx, vy, spin
        body.energy = x * vx + y * vy + turn * spin
        if final != 0:
            body.vx, body.vy, body.spin = body.vx + vx, body.vy + vy, body.spin + spin
            body.push_x, body.push_y = flush(body.push_x + x), flush(body.push_y + y)
            body.push_turn = flush(body.push_turn + turn)


@kernel
def choose_step(
    bodies: Array[Body], sums: Array[Sums], tally: Array[Int], step: Step, iteration: int
) -> None:
    """Leaves how far to go, and how much of the last direction to keep."""
    for _ in across(1):
        lengths = sums[STEP_LENGTH]
        last = sums[ENERGY]
        lengths.a, lengths.b = ZERO, ZERO
        if tally[SOLVED] != 0:
            continue
        error, energy, count = ZERO, ZERO, ZERO
        for row in range(FIRST_ROW + 1, FIRST_ROW + step.rows - 1):
            error, energy, count = error + sums[row].a, energy + sums[row].b, count + sums[row].c
        for index in range(step.floaters):
            energy += bodies[index].energy
        keep = ZERO
        if iteration == 0:
            last.c = error
        else:
            keep = error * reciprocal(last.a)
            energy -= keep * keep * last.b
        last.a, last.b = error, energy
        close = CLOSE * reciprocal(step.speed_unit)
        sound = error > TINY and energy > Float(0.01) * error
        tally[SOLVED] = Int(not sound or error < close * close * count + CLOSER * last.c)
        if sound:
            lengths.a, lengths.b = error * reciprocal(energy), keep


@kernel
def take_step(
    faces: Array[Face],
    bodies: Array[Body],
    sums: Array[Sums],
    nodes: Array[Node],
    searches: Array[Search],
    step: Step,
) -> None:
    for row in across(1, step.rows - 1):
        for column in across(1, step.columns - 1):
            at, length, keep = row * step.columns + column, sums[STEP_LENGTH].a, sums[STEP_LENGTH].b
            node = nodes[at]
            if node.inverse == ZERO or length == ZERO:
                continue
            search = searches[at]
            outflow = _outflow(nodes, at, int(step.columns))
            for side in range(4 * search.floaters):
                index = _met(faces, step, at, side)
                if 0 <= index < step.floaters:
                    body = bodies[index]
                    speed = body.yield_x if side < 2 else body.yield_y
                    speed += body.yield_turn * lever(body, side >> 1, column, row)
                    outflow += speed if side & 1 != 0 else -speed
            search.direction = node.value + keep * search.direction
            search.image = outflow + keep * search.image
            search.total = flush(search.total + length * search.direction)
            node.residual = flush(node.residual - length * search.image)
