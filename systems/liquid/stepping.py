"""A liquid's part in a tick. It moves after the bodies, and they feel it in the next."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Velocity
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.node import LIQUIDS, Liquid2D
from tidewright.systems.liquid.plumbing import DRAINS, TAPS, LiquidDrain2D, LiquidTap2D
from tidewright.systems.liquid.sleep import TIME_TO_SLEEP, is_unchanged, surroundings
from tidewright.systems.liquid.solver.records import MOST_DRAINS, STIR
from tidewright.systems.liquid.zones import Disturbance, lasting_on, with_hollows, zones_of
from tidewright.systems.physics.body import gravity_of
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.hull import Hull, Wake
from tidewright.systems.physics.kernels.bodies import JUMP
from tidewright.systems.physics.motions import Motions
from tidewright.systems.physics.pressures import Pressure
from tidewright.systems.physics.probes import Readings
from tidewright.systems.physics.protocols import notices

GRIP, SLOWEST_STROKE = 12.0, 0.3  # per second, and m/s
_SAME = [name for name in Pressure.dtype.names or () if name != "carried_inertia"]


class LiquidForceSystem(System):
    """Hands physics what each liquid's last step does to the rigid bodies."""

    stage = Stage.STEP_WATER

    def update(self, delta: float) -> None:
        for liquid in self.tree.get_nodes_in_group(LIQUIDS):
            if delta > 0 and liquid.can_process() and len(floaters := liquid._finished().floaters):
                pressures = Pressure.zeros(len(floaters))
                for name in _SAME:
                    pressures[name] = floaters[name]
                pressures["carried_inertia"] = (
                    floaters["carried"] * floaters["gyration"] * floaters["gyration"]
                )
                self.world.resource(Readings).pressures[entity_of(liquid)] = pressures


class LiquidSystem(System):
    """Works the taps and drains, and steps every `Liquid2D`."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        if delta <= 0 or not (liquids := self.tree.get_nodes_in_group(LIQUIDS)):
            return
        taps, drains = self._share_out(TAPS, liquids), self._share_out(DRAINS, liquids)
        for liquid in liquids:
            if liquid.can_process():
                self._step(liquid, taps.get(liquid, []), drains.get(liquid, []), delta)

    def _share_out(self, group: str, liquids: list[Liquid2D]) -> dict[Liquid2D, list[Any]]:
        """Each goes to the highest liquid that it is in or over. A drain may reach in from outside."""
        shares: dict[Liquid2D, list[Any]] = {}
        for fitting in self.tree.get_nodes_in_group(group):
            if not (fitting.can_process() and (fitting.flowing if group == TAPS else fitting.open)):
                continue
            (x, y), reach = fitting.global_position, 0.0 if group == TAPS else fitting.radius
            for liquid in sorted(liquids, key=lambda one: -one.global_position.y):
                left, bottom = liquid.global_position
                if left - reach <= x <= left + liquid.size[0] + reach and y >= bottom - reach:
                    shares.setdefault(liquid, []).append(fitting)
                    break
        return shares

    def _step(
        self, liquid: Liquid2D, taps: list[LiquidTap2D], drains: list[LiquidDrain2D], delta: float
    ) -> None:
        tank, origin, before = liquid._finished(), liquid._origin(), liquid._last_origin
        tank.density, tank.viscosity, tank.open_edges = (
            liquid.density,
            liquid.viscosity,
            tuple(liquid.open_edges),
        )
        count = tank.count
        if unplaced := liquid._unplaced:
            kept = liquid._has_room(liquid.positions - origin)
            liquid._keep(kept | (np.arange(len(kept)) >= unplaced))
            liquid._unplaced = 0
        for tap in taps:
            if tap._pour(liquid, delta):
                tap.call_deferred(tap.limit_reached.emit)
                liquid.call_deferred(liquid.limit_reached.emit)
        holes = _holes(liquid, drains, delta)
        disturbances = with_hollows(liquid._disturbances) + self._strokes(liquid, delta)
        liquid._disturbances, liquid._last_origin = lasting_on(disturbances, delta), origin
        solids, gravity = liquid._solids(self.world.resource(Motions).bodies), gravity_of(self.tree)

        if disturbances or count != tank.count or not tank.at_rest:
            liquid._still, liquid._surroundings = 0.0, None
        elif is_unchanged(liquid._surroundings, now := surroundings(tank, solids, holes, origin, gravity)):
            if liquid._still < TIME_TO_SLEEP <= liquid._still + delta:
                self._hold_still(tank.floaters)
            liquid._still = min(liquid._still + delta, TIME_TO_SLEEP)
        else:
            liquid._still, liquid._surroundings = 0.0, now
        if not liquid.sleeping:
            zones = zones_of([zone for zone, _ in holes] + disturbances, tank, delta)
            origins = origin, origin if before is None or origin.distance_to(before) > JUMP else before
            tank.step(delta, gravity, solids, origins, zones, [quota for _, quota in holes])

    def _hold_still(self, floaters: Any) -> None:
        """Its last forces go on while it sleeps, and what they leave unbalanced would make bodies drift."""
        for entity in floaters["entity"][floaters["touched"] > 0].astype(int).tolist():
            if self.world.exists(entity) and (collider := self.world.get(entity, Collider)).can_sleep:
                velocity = self.world.get(entity, Velocity)
                collider.sleeping, velocity.linear, velocity.angular = True, Vector2(), 0.0

    def _strokes(self, liquid: Liquid2D, delta: float) -> list[Disturbance]:
        """A swimmer is not solid to the liquid, but drags a little of it along."""
        bodies, strokes = self.world.resource(Readings).bodies, []
        for body in bodies[bodies["character"] & (bodies["fluid"] == entity_of(liquid))]:
            entity = int(body["entity"])
            if not (
                self.world.exists(entity) and self.world.has(entity, Wake) and self.world.has(entity, Hull)
            ):
                continue
            hull, place = (
                self.world.get(entity, Hull),
                Vector2(float(body["pivot_x"]), float(body["pivot_y"])),
            )
            velocity = Vector2(float(body["vx"]), hull.water_velocity.y)  # or it would bob with its own wave
            swimming = hull.in_water and velocity.distance_to(hull.water_velocity) > SLOWEST_STROKE
            if swimming and notices(liquid.collision_mask, int(body["layer"])):
                share = min(GRIP * self.world.get(entity, Wake).strength * delta, 1.0)
                radius = math.sqrt(float(body["area"]) / math.pi)
                strokes.append(Disturbance(STIR, place - liquid.global_position, radius, share, velocity))
        return strokes


def _holes(liquid: Liquid2D, drains: list[LiquidDrain2D], delta: float) -> list[tuple[Disturbance, int]]:
    """Credits the last step's drains with what they took, and opens this step's."""
    if len(drains) > MOST_DRAINS:
        raise InvalidValueError(f"{liquid!r} has {len(drains)} open drains; the most is {MOST_DRAINS}.")
    tank = liquid._finished()
    for drain, count in zip(liquid._drains, tank.drained, strict=False):
        if is_instance_valid(drain):
            drain.drained_volume += count * tank.particle_volume
    liquid._drains, tank.drained = drains, []
    return [drain._zone(liquid, delta) for drain in drains]
