"""A `Liquid2D` as physics sees it."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.transform import Floats
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.solver.records import STIR
from tidewright.systems.liquid.zones import Disturbance
from tidewright.systems.physics.geometry import Box
from tidewright.systems.physics.protocols import FluidSample, Impact

FLOOR_THICKNESS = 0.25  # m
SLACK = 0.02
"""Metres beneath the region that count as in it, for a body whose origin is at its feet."""


class LiquidAdapter:
    """A `Fluid`, for the hulls that it does not flow round, and a `Terrain` of walls and a floor."""

    side_view = True

    def __init__(self, liquid: Liquid2D) -> None:
        self.node, self.origin, self.size = liquid, liquid.global_position, liquid.size
        self.density, self.rest_level = liquid.density, liquid.level
        self.collision_layer, self.collision_mask = liquid.collision_layer, liquid.collision_mask
        self.wall_height = liquid.size[1]

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        x, y = points[:, 0] - self.origin.x, points[:, 1] - self.origin.y
        return np.asarray((x >= 0) & (x <= self.size[0]) & (y > -SLACK) & (y <= self.size[1]))

    def sample(self, points: Floats) -> FluidSample:
        tank = self.node._finished()
        found = tank.sample(points.T)
        flow = np.stack((found["vx"], found["vy"]), axis=1, dtype=np.float64) * tank.speed_unit
        slope = np.stack((found["slope"], 0 * found["slope"]), axis=1, dtype=np.float64)
        level, floor = tank.to_metres(found["level"]), tank.to_metres(found["bottom"])
        return FluidSample(found["wet"] != 0, level, floor, flow, slope)

    def splash(self, impact: Impact) -> None:
        """It throws some up on either side. A hollow beneath would have it leave the liquid again."""
        radius = max(0.5 * math.sqrt(impact.size.x * impact.size.y), self.node._finished().cell)
        heft = min(impact.mass / (self.density * impact.size.x * impact.size.y), 1.0)
        speed = min(2 * impact.strength * heft, 1.5) * impact.speed
        for side in (-1, 1):
            place = impact.position - self.origin + (side * (impact.size.x / 2 + radius), -impact.size.y / 2)
            self.node._disturbances.append(Disturbance(STIR, place, radius, 1.0, (0.4 * side * speed, speed)))

    def walls(self) -> tuple[bool, bool, bool, bool]:
        """Its lid stops only liquid, so that things can be dropped in."""
        return "left" not in self.node.open_edges, False, "right" not in self.node.open_edges, False

    def bed(self) -> None:
        return None

    def blocks(self) -> tuple[Box, ...]:
        """The floor, which unlike a wall has friction."""
        return () if "bottom" in self.node.open_edges else ((0.0, -FLOOR_THICKNESS, self.size[0], 0.0),)
