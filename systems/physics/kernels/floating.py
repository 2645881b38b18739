"""From a fluid's samples to the forces on its hulls.

All that `float_hulls` calls is inlined, since a call would copy the description of every column.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, inlined, kernel
from tidewright.systems.physics.kernels import from_above, side_view
from tidewright.systems.physics.kernels.hull_forces import clamp, sum_forces
from tidewright.systems.physics.kernels.hull_records import (
    Fittings,
    Floater,
    Hulls,
    Outlines,
    Probe,
    Samples,
    Water,
)
from tidewright.systems.physics.kernels.records import Dynamics

CLEARANCE_TO_LEAVE = 0.05
"""Metres. Without it, a skimming hull would enter and leave on every ripple."""
FASTEST_RISE = 8.0  # m/s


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
def _read_surface(body: Floater, hulls: Hulls, outlines: Outlines, samples: Samples, water: Water) -> float:
    """Takes the means under a hull, and returns that of the slope along x."""
    row, shape = body.row, outlines.shapes[body.outline]
    level = floor = flow_x = flow_y = slope = total = 0.0
    for at in range(body.first, body.last):
        weight = 1.0 if water.side_view else outlines.patches[shape.first_patch + at - body.first].area
        level, floor = level + weight * samples.level[at], floor + weight * samples.floor[at]
        flow_x, flow_y = flow_x + weight * samples.flow[at, 0], flow_y + weight * samples.flow[at, 1]
        slope, total = slope + weight * samples.slope[at, 0], total + weight
    base = water.y if water.side_view else 0.0
    body.level, body.floor = base + level / total, base + floor / total
    if body.orphan and abs(body.level - hulls.water_level[row]) < FASTEST_RISE * water.delta:
        body.known = True
    if body.known:
        # The level includes what the hull displaces, and to follow that would be to chase itself.
        seen = (body.level - hulls.water_level[row]) / water.delta
        body.rise = clamp(hulls.told_rise[row] if hulls.told[row] else seen, -FASTEST_RISE, FASTEST_RISE)
    body.displacing, hulls.told[row] = hulls.told[row], False
    body.quickening, hulls.last_rise[row] = body.displacing * (body.rise - hulls.last_rise[row]), body.rise
    hulls.water_level[row] = body.level
    hulls.water_velocity[row, 0], hulls.water_velocity[row, 1] = flow_x / total, flow_y / total
    return slope / total


@inlined
def _float_sideways(
    body: Floater,
    hulls: Hulls,
    fittings: Fittings,
    outlines: Outlines,
    probes: Array[Probe],
    samples: Samples,
    water: Water,
) -> bool:
    slope = _read_surface(body, hulls, outlines, samples, water)
    row, known = body.row, body.known
    wetted = side_view.immerse(body, hulls.thickness[row], outlines, probes, samples, water)
    body.fall = -body.vy
    if body.character or not body.displaced:
        _carry_nothing(hulls, row)
        hulls.rise[row] = 0.0
    if not body.displaced:
        return False
    if wetted.whole and body.level > body.floor:  # the fluid rises less, the nearer the bed
        body.quickening = 0.0
        body.rise *= clamp((body.pivot_y + body.top - body.floor) / (body.level - body.floor), 0.0, 1.0)
    if not body.character:
        side_view.carry(body, hulls, wetted, slope, known, water)
    sum_forces(body, hulls, fittings, probes, samples, water)
    stiffness = side_view.damp_bobbing(body, hulls, probes, wetted, water)
    side_view.carry_round(body, hulls, wetted, stiffness, known, water.delta)
    return wetted.whole


@inlined
def _float_from_above(
    body: Floater,
    hulls: Hulls,
    fittings: Fittings,
    outlines: Outlines,
    probes: Array[Probe],
    samples: Samples,
    water: Water,
) -> bool:
    _read_surface(body, hulls, outlines, samples, water)
    row, known = body.row, body.known
    if not known:
        from_above.launch(body, hulls, water)
    whole = from_above.immerse(body, hulls, outlines, probes, samples, water)
    body.fall = -hulls.climb[row]
    _carry_nothing(hulls, row)
    if body.displaced:
        sum_forces(body, hulls, fittings, probes, samples, water)
    from_above.heave(body, hulls, outlines, probes, known, water)
    from_above.tilt(body, hulls, fittings, outlines, probes, samples, water)
    return whole


@kernel
def float_hulls(
    bodies: Array[Floater],
    hulls: Hulls,
    fittings: Fittings,
    dynamics: Dynamics,
    outlines: Outlines,
    waters: Array[Water],
    samples: Samples,
    probes: Array[Probe],
) -> int:
    """Adds to each body's force and torque. `probes` start as zeros. Counts those that entered or left."""
    water, crossings = waters[0], 0
    for index in range(len(bodies)):
        body, row = bodies[index], bodies[index].row
        if body.fluid != water.entity or not (hulls.present[row] and dynamics.mass[row] > 0):
            continue
        body.mass, body.immersion = dynamics.mass[row], -math.inf
        body.known = hulls.water[row] == water.entity
        body.inertia = dynamics.inertia[row] or body.mass * dynamics.gyration_squared[row]
        _clear_forces(hulls, row)
        if water.side_view:
            whole = _float_sideways(body, hulls, fittings, outlines, probes, samples, water)
        else:
            whole = _float_from_above(body, hulls, fittings, outlines, probes, samples, water)
        for axis in range(2):
            pressure = hulls.buoyancy[row, axis] + hulls.lift[row, axis]
            fittings.force[row, axis] += pressure + hulls.drag[row, axis] + hulls.drift[row, axis]
        fittings.torque[row] += body.torque
        if hulls.aground[row] and not water.side_view:
            slope = from_above.ground_slope(body, probes, samples)
            from_above.rest_on_ground(body, fittings, dynamics, slope, water.delta)
        hulls.submerged[row] = 1.0 if whole else min(body.displaced / (water.density * body.volume), 1.0)
        immersed = body.displaced > 0 or (hulls.in_water[row] and body.immersion > -CLEARANCE_TO_LEAVE)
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
