"""Pearls: magic power that drifts on the sea, until a ship hauls it in or a wave washes it home."""

from __future__ import annotations

from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.ice import touches_ice
from tidewright.scenes.duel.ships import DuelSystem, Ship

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

SIZE = (1.2, 0.6)
GRASP, SLIPS_AT = 0.8, 1.2
"""How near a ship's middle a pearl must lie to be taken, and the speed above which it slips past."""
EVERY = 6
"""Ticks between looks at the pearls."""


class Pearl(tw.Component):
    rising: float = tuning.PEARL_RISE
    """Seconds until a ship can take it."""


def float_pearl(duel: Duel, x: float, rising: float = tuning.PEARL_RISE) -> int:
    return duel.get_tree().world.spawn(
        Pearl(rising=rising),
        tw.Transform(position=(x, duel.level)),
        tw.Velocity(),
        tw.Body(mass=500 * SIZE[0] * SIZE[1], angular_damp=5.0),
        tw.Hull(size=SIZE),
        tw.Drag(along=tuning.PEARL_DRAG, across=tuning.PEARL_DRAG, quadratic=0.0),
        tw.WaveDrift(gain=tuning.PEARL_DRIFT),
    )


class PearlSystem(DuelSystem):
    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        if self.tree.tick % EVERY or self.duel.phase != "fight":
            return
        self._haul(delta * EVERY)
        for entity, pearl, transform, velocity in self.world.query(Pearl, tw.Transform, tw.Velocity):
            pearl.rising, place = max(pearl.rising - delta * EVERY, 0.0), transform.position
            catchable = not pearl.rising and abs(velocity.linear.x) < SLIPS_AT
            lost = touches_ice(self.duel.floes, place.x)
            if lost or self._wash_home(place) or (catchable and self._take_aboard(place.x)):
                self.world.despawn(entity)

    def _haul(self, seconds: float) -> None:
        ships = self.world.view(Ship)
        for entity, left in zip(ships.entities.tolist(), ships[Ship.hauling].tolist(), strict=True):
            if left:
                ship = self.world.get(entity, Ship)
                ship.hauling = max(left - seconds, 0.0)
                if left <= seconds:
                    self.duel.castles[ship.team].collect(self.world.get(entity, tw.Transform).position)

    def _wash_home(self, place: tw.Vector2) -> bool:
        seat = int(place.x > tuning.WIDTH / 2)
        if home := tuning.from_edge(seat, place.x) < tuning.HOME_WATER:
            self.duel.castles[seat].collect(place)
        return home

    def _take_aboard(self, x: float) -> bool:
        near = [
            (abs(transform.position.x - x), entity)
            for entity, ship, transform in self.world.query(Ship, tw.Transform)
            if not ship.hauling and self.duel.castles[ship.team].power < tuning.MOST_POWER
        ]
        distance, entity = min(near, default=(GRASP, 0))
        if distance < GRASP:
            self.world.get(entity, Ship).hauling = tuning.HAUL_TIME
        return distance < GRASP
