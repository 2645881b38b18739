"""What a fluid that yields to its hulls asks of physics, once they have moved."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.world.world import World
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels import displacing
from tidewright.systems.physics.kernels.hull_records import Load
from tidewright.systems.physics.probes import Readings

NO_LOADS = Load.zeros(0), np.zeros((0, 3))


def loads_on(world: World, fluid: int, grain: float, starting: bool) -> tuple[Any, Any]:
    """The `Load`s of the hulls with a `Wake` that this fluid's entity notices, and their foam: x, y and m².

    Call it once a tick. A footprint no larger than `grain`, in metres, is one load.
    A fluid that is `starting` is filled round them.
    """
    readings = world.resource(Readings)
    if fluid not in readings.wetted:
        return NO_LOADS
    (reading, probes), columns = readings.wetted[fluid], world.resource(Columns).current()
    bodies, mask = readings.bodies, readings.fluids[fluid].collision_mask
    displacing.catch_up(bodies, columns.transforms.entities, columns.dynamics, fluid)
    tables = columns.hulls, columns.wakes, readings.library.arrays
    loads = Load.empty(len(probes))
    foam: Any = np.empty((displacing.FOAM_POINTS * min(len(bodies), len(probes)), 3))
    wetted = reading.water, reading.samples, probes
    count, spots = displacing.find_loads(bodies, *tables, *wetted, mask, grain, starting, loads, foam)
    return loads[:count], foam[:spots]


def answer(world: World, answers: Any) -> None:
    """Before the forces, tell hulls of the fluid under their last loads.

    A row is an entity, how fast the fluid's own surface was rising, and what to add to the sampled slope
    for its mean over the tick.
    """
    if len(answers) and len(bodies := world.resource(Readings).bodies):
        displacing.pass_on_answers(bodies, answers, world.resource(Columns).current().hulls)
