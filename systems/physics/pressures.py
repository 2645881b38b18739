"""For a fluid that flows round rigid bodies, and so finds the forces on them itself."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.kernels import Record
from tidewright.systems.physics.columns import Columns

TAKEN = -1
"""In place of a hull's fluid, until the forces, so that none samples it."""


class Pressure(Record):
    """What such a fluid does to one hull in this tick, in the world's axes."""

    entity: int
    touched: bool  # if not, another fluid may have it
    in_water: bool
    force_x: float
    force_y: float
    torque: float
    carried: float  # kg that it is to move as well as its own, and their inertia
    carried_inertia: float
    submerged: float
    level: float
    flow_x: float
    flow_y: float


def take_hulls(bodies: Any, pressures: Any) -> NDArray[np.bool_]:
    """Returns which of the `Floater`s are left for that fluid to sample."""
    places, found = _match(bodies, pressures)
    bodies["fluid"][places[found["touched"]]] = TAKEN
    left = np.ones(len(bodies), np.bool_)
    left[places] = False
    return left


def press_hulls(bodies: Any, columns: Columns, fluid: int, pressures: Any) -> int:
    """Adds to the force and torque of each that it touches. Counts those that entered or left."""
    places, found = _match(bodies, pressures[pressures["touched"]])
    rows = bodies["row"][places]
    hulls: Any = columns.hulls
    fittings: Any = columns.fittings
    force = np.stack((found["force_x"], found["force_y"]), axis=1)
    fittings.force[rows] += force
    fittings.torque[rows] += found["torque"]
    crossed = hulls.in_water[rows] != found["in_water"]
    bodies["fluid"][places], bodies["crossed"][places] = fluid, crossed
    for column, values in (
        (hulls.buoyancy, force),
        *((column, 0.0) for column in (hulls.drag, hulls.drift, hulls.lift)),
        (hulls.carried, found["carried"][:, None]),
        (hulls.carried_inertia, found["carried_inertia"]),
        (hulls.submerged, found["submerged"]),
        (hulls.water_level, found["level"]),
        (hulls.water_velocity, np.stack((found["flow_x"], found["flow_y"]), axis=1)),
        (hulls.in_water, found["in_water"]),
        (hulls.water, fluid),
    ):
        column[rows] = values
    return int(np.count_nonzero(crossed))


def _match(bodies: Any, pressures: Any) -> tuple[NDArray[np.intp], Any]:
    """The places in `bodies` of those that are still there, and their pressures."""
    places = np.minimum(bodies["entity"].searchsorted(pressures["entity"]), len(bodies) - 1)
    present = bodies["entity"][places] == pressures["entity"]
    return places[present], pressures[present]
