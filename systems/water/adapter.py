"""A `Water2D` as physics and render see it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point
from tidewright.systems.physics.geometry import Box
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.physics.kernels.wetting import WET_DEPTH
from tidewright.systems.physics.protocols import Bed, FluidSample, Impact
from tidewright.systems.water.node import FLOOR_SLACK, Water2D
from tidewright.systems.water.solver import Wall
from tidewright.systems.water.wake import DENSITY, make_crater


class WaterAdapter:
    """A `SummingFluid`, a `Terrain` and `FluidFields`, for as long as the node stays where it is."""

    density = DENSITY

    def __init__(self, water: Water2D) -> None:
        self.node, self.origin, self.size = water, water.global_position, water.size
        self.side_view, self.rest_level = water.side_view, water.level or 0.0
        self.collision_layer, self.collision_mask = water.collision_layer, water.collision_mask

    @property
    def wall_height(self) -> float:
        return self.node._wall_height

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        (left, bottom), (width, height) = self.origin, self.size
        x, y = points[:, 0] - left, points[:, 1] - bottom
        within = y > self.node._bottom - FLOOR_SLACK if self.side_view else (y >= 0) & (y <= height)
        return np.asarray(within & (x >= 0) & (x <= width))

    def sample(self, points: Floats) -> FluidSample:
        found = self.node.solver._sample(points)
        floor, wet = found.bed, found.depth > WET_DEPTH
        if some(found.frozen):
            frozen = found.frozen > 0.5
            floor, wet = np.where(frozen, found.surface, floor), wet & ~frozen
        return FluidSample(wet, found.surface, floor, found.velocity, found.slope)

    def immerse(self, hulls: Immersion) -> Callable[[], NDArray[np.float32]]:
        return self.node.solver._immerse(hulls)

    def splash(self, impact: Impact) -> None:
        make_crater(self.node, impact)

    def walls(self) -> tuple[bool, bool, bool, bool]:
        """A rim's are among the blocks."""
        if self.node.rim is not None:
            return False, False, False, False
        edges, from_above = self.node.edges, not self.side_view
        bottom = from_above and isinstance(edges["bottom"], Wall)
        top = from_above and isinstance(edges["top"], Wall)
        return isinstance(edges["left"], Wall), bottom, isinstance(edges["right"], Wall), top

    def bed(self) -> Bed | None:
        """Ice counts as ground."""
        if not self.side_view:
            return None
        solver = self.node.solver
        if (known := solver._basin.find_obstacles()).floor is None:
            heights, frozen = solver.bed[0], solver.frozen[0]
            known.floor = (
                np.where(frozen, solver.surface[0], heights) if frozen.any() else heights
            ).tobytes()
        return Bed(known.floor, self.node.cell_size, self.node.draw_below)

    def blocks(self) -> tuple[Box, ...]:
        return self.node._blocks()

    def bind(self, first_unit: int) -> dict[str, Any]:
        return self.node.solver.bind(first_unit)

    def surface_at(self, point: Point) -> float:
        return self.node.sample(point).surface

    def lowest_bed(self) -> float:
        return self.node.solver._basin.find_obstacles().lowest
