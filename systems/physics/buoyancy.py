"""Applies each fluid's forces to its hulls, and tells of those that enter or leave it."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.signal import emit
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.hull import Hull, Wake
from tidewright.systems.physics.kernels.displacing import SPLASH_SPEED
from tidewright.systems.physics.kernels.floating import dry_hulls, float_hulls
from tidewright.systems.physics.kernels.sum_records import Sums
from tidewright.systems.physics.pressures import press_hulls
from tidewright.systems.physics.probes import Readings
from tidewright.systems.physics.protocols import Fluid, Impact, notices


class BuoyancySystem(System):
    """Applies the fluid's forces to each hull, and signals those that enter or leave it."""

    stage = Stage.FORCES

    def update(self, delta: float) -> None:
        readings = self.world.resource(Readings)
        pressures, readings.pressures = readings.pressures, {}
        if delta <= 0 or not len(bodies := readings.bodies):
            return
        columns, crossings = self.world.resource(Columns).current(), 0
        tables = columns.hulls, columns.fittings, columns.dynamics, readings.library.arrays.shapes
        for reading, numbers in zip(readings.latest, readings.sums, strict=True):
            poses = reading.hulls.poses
            sums: Any = np.ndarray(len(poses), Sums.dtype, numbers)
            crossings += float_hulls(bodies, *tables, reading.water, poses, sums)
            readings.wetted[int(reading.water["entity"][0])] = reading
        crossings += sum(press_hulls(bodies, columns, *pressed) for pressed in pressures.items())
        if crossings + dry_hulls(bodies, columns.hulls):
            self._announce(bodies[bodies["crossed"]], columns, readings.fluids)

    def _announce(self, crossed: Any, columns: Columns, fluids: dict[int, Fluid]) -> None:
        """Splashes come first, since a signal's receiver may change anything."""
        events = []
        for body in crossed:
            fluid, entered = fluids.get(int(body["fluid"])), bool(columns.hulls.in_water[body["row"]])
            if fluid and not notices(fluid.collision_mask, body["layer"]):
                fluid = None
            if fluid and entered:
                self._splash(fluid, body, columns)
            events.append((fluid.node if fluid else None, int(body["entity"]), entered))
        for water, entity, entered in events:
            if node := self.tree.node_of(entity):
                emit(node, "entered_water" if entered else "exited_water")
            if is_instance_valid(water):
                emit(water, "hull_entered" if entered else "hull_exited", entity)

    def _splash(self, fluid: Fluid, body: Any, columns: Columns) -> None:
        """If it fell fast, and has a `Wake`. Falling on into its own crater makes no other."""
        entity, row = int(body["entity"]), body["row"]
        if body["fall"] <= SPLASH_SPEED or not self.world.has(entity, Wake) or columns.wakes.plunging[row]:
            return
        if (strength := self.world.get(entity, Wake).strength) > 0:
            columns.wakes.plunging[row] = True
            size = self.world.get(entity, Hull).size
            if not columns.hulls.boxed[row]:
                size *= abs(float(body["scale_x"])), abs(float(body["scale_y"]))
            x, y, mass, speed, level, floor = body[["x", "y", "mass", "fall", "level", "floor"]].item()
            fluid.splash(Impact(Vector2(x, y), size, mass, speed, strength, level - floor))
