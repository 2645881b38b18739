"""What a fluid that yields to its hulls asks of physics, once they have moved."""

from __future__ import annotations

from typing import Any

from tidewright.ecs.world.world import World
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels import displacing
from tidewright.systems.physics.kernels.hull_records import Load
from tidewright.systems.physics.probes import Readings

NO_LOADS = Load.zeros(0)


def loads_on(world: World, fluid: int, grain: float, starting: bool) -> Any:
    """The `Load`s of the hulls with a `Wake` that this fluid's entity notices. Call it once a tick.

    A footprint no larger than `grain`, in metres, is one load. A `starting` fluid is filled round them.
    """
    readings = world.resource(Readings)
    if fluid not in readings.wetted:
        return NO_LOADS
    (reading, probes), columns = readings.wetted[fluid], world.resource(Columns).current()
    bodies, mask = readings.bodies, readings.fluids[fluid].collision_mask
    displacing.catch_up(bodies, columns.transforms.entities, columns.dynamics, fluid)
    tables = columns.hulls, columns.wakes, readings.library.arrays
    loads = Load.zeros(len(probes) + displacing.FOAM_POINTS * min(len(bodies), len(probes)))
    wetted = reading.water, reading.samples, probes
    return loads[: displacing.find_loads(bodies, *tables, *wetted, mask, grain, starting, loads)]


def answer(world: World, loads: Any) -> None:
    """Tell the hulls what the fluid has written in their loads."""
    if len(loads):
        displacing.pass_on_answers(loads, world.resource(Columns).hulls)
