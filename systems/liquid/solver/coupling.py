"""Between the rigid bodies' solver and the liquid's, on the CPU.

The liquid's solver takes each body as free. So it is told the force with which contacts and joints have been
holding it, and a body that is held seems heavier to both, by a share of the liquid that leans on it. That
brings the two to agree, even for a light bucket. To give that mass's momentum back would feed every swing.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Record, inlined, kernel
from tidewright.systems.gpu.scalars import Float
from tidewright.systems.liquid.solver.placing import Region, single
from tidewright.systems.liquid.solver.records import Body
from tidewright.systems.physics.kernels.hull_records import G
from tidewright.systems.physics.kernels.placing import length
from tidewright.systems.physics.kernels.records import State

LEARNING = 0.5
"""The share of a change in the holding force that is believed each tick."""
EXTRA_SHARE = 0.15
"""Of the liquid that leans on a body. With more they agree sooner, and a bucket swings too slowly."""


class Floater(Record):
    """A rigid body as the last tick left it. It is saved as a row of floats."""

    entity: float
    vx: float
    vy: float
    spin: float
    held_x: float  # newtons, from contacts, joints and scripts
    held_y: float
    held_turn: float
    leaning: float  # newtons, from the liquid
    extra: float  # kg
    gyration: float  # m
    thickness: float
    force_x: float  # for the next tick
    force_y: float
    torque: float
    carried: float
    touched: float
    in_water: float
    submerged: float
    level: float
    flow_x: float
    flow_y: float


@inlined
def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@kernel
def predict(
    states: Array[State],
    chosen: Array[int],
    masses: Array[float],
    thicknesses: Array[float],
    before: Array[Floater],
    region: Region,
    after: Array[Floater],
    bodies: Array[Body],
) -> None:
    """Gives each body its mass, and the load that it will have from all but the liquid."""
    cursor, delta, cell = 0, region.delta, region.cell
    for index in range(len(after)):
        state, now, body = states[chosen[index]], after[index], bodies[index]
        moving, mass, moved = 0.0 if state.asleep else 1.0, masses[state.row], 1 / state.inverse_mass
        now.entity, now.thickness = state.entity, thicknesses[state.row]
        now.vx, now.vy, now.spin = moving * state.vx, moving * state.vy, moving * state.spin
        inverse_inertia = state.own_inverse_inertia or state.inverse_inertia
        turned = 1 / inverse_inertia if inverse_inertia > 0 else 0.0
        now.gyration = math.sqrt(turned / moved)
        while cursor < len(before) and before[cursor].entity < state.entity:
            cursor += 1
        known = cursor < len(before) and before[cursor].entity == state.entity
        last = before[cursor] if known else now
        load_x, load_y = state.ax * moved - last.force_x, state.ay / state.inverse_mass_y - last.force_y
        load_turn = state.angular_acceleration * turned - last.torque
        if known:
            ax, ay, turn = (
                (now.vx - last.vx) / delta,
                (now.vy - last.vy) / delta,
                (now.spin - last.spin) / delta,
            )
            most = G * mass + last.leaning  # a blow is not a force that will last
            now.held_x = last.held_x + LEARNING * _within((ax - state.ax) * moved - last.held_x, most)
            now.held_y = last.held_y + LEARNING * _within((ay - state.ay) * moved - last.held_y, most)
            torque = (turn - state.angular_acceleration) * turned
            now.held_turn = last.held_turn + LEARNING * _within(torque - last.held_turn, most * now.gyration)
            holding = length(now.held_x, now.held_y) + abs(now.held_turn) / max(now.gyration, cell)
            now.leaning, now.in_water = last.leaning, last.in_water
            now.extra = last.extra + 0.1 * (EXTRA_SHARE * min(holding, last.leaning) / G - last.extra)
            gained = max(now.extra - last.extra, 0.0) / delta  # it starts at rest, and so brings no energy
            now.force_x, now.force_y = -gained * now.vx, -gained * now.vy
            now.torque = -gained * now.gyration * now.gyration * now.spin
        per_kg = 1 / (region.density * now.thickness * cell * cell)
        per_newton = per_kg * delta * delta / cell
        body.mass = Float(min(max((mass + now.extra) * per_kg, 1e-6), 1e12))
        body.inertia = single(body.mass * now.gyration * now.gyration / (cell * cell))
        body.load_x = single((load_x + now.held_x + now.force_x) * per_newton)
        body.load_y = single((load_y + now.held_y + now.force_y) * per_newton)
        body.load_turn = single((load_turn + now.held_turn + now.torque) * per_newton / cell)


@kernel
def take_results(bodies: Array[Body], region: Region, floaters: Array[Floater]) -> None:
    cell, delta = region.cell, region.delta
    for index in range(len(floaters)):
        body, floater = bodies[index], floaters[index]
        kg = region.density * floater.thickness * cell * cell
        newtons = kg * cell / (delta * delta)
        x, y = float(body.push_x) * newtons, float(body.push_y) * newtons
        torque = float(body.push_turn) * newtons * cell
        floater.leaning += 0.25 * (length(x, y) - floater.leaning)
        floater.touched = 1.0 if body.wetted > 0 or x != 0 or y != 0 else 0.0
        if floater.touched:
            floater.force_x, floater.force_y = floater.force_x + x, floater.force_y + y
            floater.torque, floater.carried = (
                floater.torque + torque,
                floater.extra + float(body.carried) * kg,
            )
        else:
            floater.force_x = floater.force_y = floater.torque = floater.extra = floater.leaning = 0.0
        # It leaves only when it is well clear, so that ripples do not repeat the signals.
        floater.in_water = 1.0 if body.wetted > 0 and (body.submerged > 0 or floater.in_water) else 0.0
        floater.submerged, floater.level = float(body.submerged), region.y + (float(body.level) - 1) * cell
        floater.flow_x, floater.flow_y = float(body.flow_x) * cell / delta, float(body.flow_y) * cell / delta
