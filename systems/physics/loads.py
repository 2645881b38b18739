"""What a fluid that yields to its hulls asks of physics, once they have moved."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.world.world import World
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.physics.kernels import displacing
from tidewright.systems.physics.kernels.hull_records import Load
from tidewright.systems.physics.probes import Readings

NO_LOADS = None, Load.zeros(0), np.zeros((0, 3))


def loads_on(world: World, fluid: int, grain: float, starting: bool) -> tuple[Immersion | None, Any, Any]:
    """This fluid's hulls, the `Load`s of those with a `Wake` that it notices, and their foam: x, y and m².

    Call it once a tick. A footprint no larger than `grain`, in metres, is one load.
    A fluid that is `starting` is filled round them.
    """
    readings = world.resource(Readings)
    if fluid not in readings.wetted:
        return NO_LOADS
    (water, hulls), columns = readings.wetted[fluid], world.resource(Columns).current()
    moved = columns.transforms.entities, columns.dynamics.linear, columns.dynamics.angular
    tables = columns.hulls, columns.wakes, readings.library.arrays.shapes
    room: Any = Load.empty(len(hulls.poses)), np.empty((displacing.FOAM_POINTS * len(hulls.poses), 3))
    settings = readings.fluids[fluid].collision_mask, grain, starting
    count, spots = displacing.find_loads(
        readings.bodies, *moved, *tables, water, hulls.poses, *settings, *room
    )
    return hulls, room[0][:count], room[1][:spots]
