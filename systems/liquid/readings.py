"""What a liquid tells of a point."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.solver.tank import Tank


class LiquidReading(NamedTuple):
    """A `Liquid2D` at a point.

    `wet` is whether the point is in liquid. `surface` is the world y of the top of that liquid, or of the
    nearest beneath it, and `depth` is how deep that is; with none, they are the floor's y and 0. `velocity`
    is in m/s and `pressure` in Pa over the air's. `inside` is whether the point is within the region.
    """

    wet: Any
    surface: Any
    depth: Any
    velocity: Any
    pressure: Any
    inside: Any


def read(tank: Tank, points: Floats, origin: Vector2, density: float) -> LiquidReading:
    places = points - origin
    found, inside = tank.sample(places), ((places >= 0) & (places <= tank.size)).all(axis=1)
    surface, bottom = tank.to_metres(found["surface"]), tank.to_metres(found["bottom"])
    wet = inside & (found["wet"] != 0) & (places[:, 1] <= surface) & (found["buried"] == 0)
    velocity = np.stack((found["vx"], found["vy"]), axis=1, dtype=np.float64) * tank.speed_unit
    pressure = found["pressure"].astype(np.float64) * (density * tank.speed_unit * tank.speed_unit)
    return LiquidReading(wet, surface + origin.y, surface - bottom, velocity, pressure * wet, inside)
