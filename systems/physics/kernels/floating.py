"""From the sums over each hull's probes to the forces on it.

All that `float_hulls` calls is inlined, since a call would copy the description of every column.
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.physics.kernels import from_above, side_view
from tidewright.systems.physics.kernels.hull_forces import take_forces
from tidewright.systems.physics.kernels.hull_records import (
    Fittings,
    Floater,
    Hulls,
    Outline,
    Water,
)
from tidewright.systems.physics.kernels.records import Dynamics
from tidewright.systems.physics.kernels.sum_records import Pose, Sums

CLEARANCE_TO_LEAVE = 0.05
"""Metres. Without it, a skimming hull would enter and leave on every ripple."""


@inlined
def _clear_forces(hulls: Hulls, row: int) -> None:
    for axis in range(2):
        hulls.buoyancy[row, axis] = hulls.drag[row, axis] = hulls.drift[row, axis] = hulls.lift[row, axis] = (
            0.0
        )


@inlined
def _carry_nothing(hulls: Hulls, row: int) -> None:
    hulls.carried[row, 0] = hulls.carried[row, 1] = hulls.carried_inertia[row] = 0.0


@inlined
def _read_surface(body: Floater, hulls: Hulls, sums: Sums, water: Water) -> bool:
    """Returns whether all of the hull is under."""
    row, base, whole = body.row, water.y if water.side_view else 0.0, int(sums.flags) & 1 == 1
    body.known, body.rise = bool(sums.flags > 1), float(sums.rise)
    body.level, body.floor = base + float(sums.level), base + float(sums.floor)
    if whole and sums.volume:  # so that what is as dense as the fluid hangs in it
        body.bulk = body.volume / float(sums.volume)
    body.displaced = water.density * body.bulk * float(sums.volume)
    body.bottom, body.waterplane = body.plan * float(sums.bottom), body.plan * float(sums.waterplane)
    if body.displacing and not (whole and water.side_view):
        body.quickening = body.rise - hulls.last_rise[row]
    hulls.water_level[row], hulls.last_rise[row] = body.level, body.rise
    hulls.water_velocity[row, 0], hulls.water_velocity[row, 1] = float(sums.flow_x), float(sums.flow_y)
    return whole


@kernel
def float_hulls(
    bodies: Array[Floater],
    hulls: Hulls,
    fittings: Fittings,
    dynamics: Dynamics,
    shapes: Array[Outline],
    waters: Array[Water],
    poses: Array[Pose],
    results: Array[Sums],
) -> int:
    """Adds to each body's force and torque. Counts those that entered or left."""
    water, crossings = waters[0], 0
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid != water.entity or not (hulls.present[row] and dynamics.mass[row] > 0):
            continue
        sums, shape = results[body.pose], shapes[body.outline]
        body.mass, body.displacing = dynamics.mass[row], bool(poses[body.pose].answer >= 0)
        body.inertia = dynamics.inertia[row] or body.mass * dynamics.gyration_squared[row]
        _clear_forces(hulls, row)
        whole, footprint = _read_surface(body, hulls, sums, water), from_above.footprint_of(sums, body)
        if body.character or not (body.displaced and water.side_view):
            _carry_nothing(hulls, row)
        if water.side_view:
            body.fall, wetted = -body.vy, side_view.wetted_of(sums, body.unit)
            if body.character or not body.displaced:
                hulls.rise[row] = 0.0
            else:
                side_view.carry(body, hulls, wetted, water)
            if body.displaced:
                take_forces(body, hulls, sums, float(sums.support) - float(sums.lift_y), water)
                stiffness = side_view.damp_bobbing(body, hulls, wetted, water)
                side_view.carry_round(body, hulls, wetted, stiffness, water.delta)
        else:
            body.fall = -hulls.climb[row]
            if not body.known:
                hulls.elevation[row] = footprint.elevation
            take_forces(body, hulls, sums, footprint.push_y, water)
            from_above.heave(body, hulls, shape, water)
            from_above.tilt(body, hulls, fittings, shape, footprint, water)
        for axis in range(2):
            pressure = hulls.buoyancy[row, axis] + hulls.lift[row, axis]
            fittings.force[row, axis] += pressure + hulls.drag[row, axis] + hulls.drift[row, axis]
        fittings.torque[row] += body.torque
        if hulls.aground[row] and not water.side_view:
            from_above.rest_on_ground(body, fittings, dynamics, footprint, water.delta)
        hulls.submerged[row] = (
            1.0 if whole and body.displaced else min(body.displaced / (water.density * body.volume), 1.0)
        )
        immersed = body.displaced > 0 or (hulls.in_water[row] and float(sums.immersion) > -CLEARANCE_TO_LEAVE)
        body.crossed = immersed != hulls.in_water[row]
        hulls.in_water[row], hulls.water[row] = immersed, water.entity
        crossings += body.crossed
    return crossings


@kernel
def dry_hulls(bodies: Array[Floater], hulls: Hulls) -> int:
    """For those that are no longer over a fluid. Counts those that were in one, which `fluid` names."""
    crossings = 0
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid or not hulls.water[row]:
            continue
        body.fluid, body.crossed = hulls.water[row], hulls.in_water[row]
        _clear_forces(hulls, row)
        _carry_nothing(hulls, row)
        hulls.submerged[row] = hulls.rise[row] = hulls.carried_heave[row] = 0.0
        hulls.pitch[row] = hulls.roll[row] = hulls.tilting[row, 0] = hulls.tilting[row, 1] = 0.0
        hulls.in_water[row], hulls.water[row] = False, 0
        crossings += body.crossed
    return crossings
