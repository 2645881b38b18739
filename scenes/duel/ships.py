"""Ships: entities that sail, arrive or sink. The engine's water systems float and push them.

A fleet is a dozen ships, for which plain loops are several times as fast as numpy.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.events import events_of
from tidewright.scenes.duel.ice import Floe
from tidewright.scenes.duel.waters import current_at
from tidewright.scenes.duel.waves import breaker_at

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

SHIP_MASS = 1000 * tuning.SHIP_SIZE[0] * tuning.SHIP_DRAFT
WRECK_MASS = 3 * SHIP_MASS
HALF_LENGTH = tuning.SHIP_SIZE[0] / 2
BALLAST = tuning.SHIP_SIZE[1] / 2 - tuning.SHIP_DRAFT
FLOOD_WEIGHT, FLOOD_TRIM = 0.7, 0.15
HOME_LAYER, RAIDER_LAYER = 1, 2
"""A ship that is past the middle is drawn in front of those that are just setting out."""
FAR_SHORE = tuning.WIDTH - tuning.SHORE
"""How far from its own edge a ship arrives."""
ARCH_LENGTH = 2.0
"""Ships grow over this distance out of the harbour's arch, which is lower than their masts."""
OPEN_SEA = tuning.HARBOUR + ARCH_LENGTH + 0.5


class Ship(tw.DenseComponent):
    team = tw.column(0)
    star = tw.column(False)
    flood = tw.column(0.0)
    """How full of water it is. At 1 it sinks."""
    hauling = tw.column(0.0)
    """Seconds until the pearl that it has aboard is its castle's; 0 if it has none."""


class Wreck(tw.DenseComponent):
    age = tw.column(0.0)


def launch_ship(world: tw.World, team: int, x: float, speed: float = 0.0, y: float = tuning.SEA_LEVEL) -> int:
    way = tuning.heading(team)
    return world.spawn(
        Ship(team=team),
        tw.Transform(position=(x, y), scale=(way, 1.0)),
        tw.Velocity(linear=(way * speed, 0.0)),
        tw.Body(mass=SHIP_MASS, angular_damp=1.0),
        tw.Hull(size=tuning.SHIP_SIZE, offset=(0.0, BALLAST)),
        tw.Drag(along=tuning.SHIP_DRAG, across=tuning.SHIP_DRAG, quadratic=0.0),
        tw.WaveDrift(gain=tuning.WAVE_DRIFT),
        tw.Sprite(texture=f"duel/ship_{tuning.TEAM_ART[team]}.png"),
        tw.Appearance(z_index=HOME_LAYER),
    )


def ships_between(world: tw.World, left: float, right: float) -> list[int]:
    """The ships with any part of their hull between two x."""
    ships = world.view(Ship, tw.Transform)
    places = zip(ships.entities.tolist(), ships[tw.Transform.position].tolist(), strict=True)
    return [entity for entity, (x, _) in places if left - HALF_LENGTH < x < right + HALF_LENGTH]


def sink_ship(tree: tw.Tree, entity: int, attacker: int, cause: str = "hit") -> None:
    """`cause` is what the attacker's `Record` counts it as."""
    world, duel = tree.world, cast("Duel", tree.current_scene)
    position = world.get(entity, tw.Transform).position
    ship = world.remove(entity, Ship)
    team = ship.team
    if ship.hauling:
        duel.drop_pearl(position.x)
    world.add(entity, Wreck())
    world.get(entity, tw.Body).mass = WRECK_MASS
    world.remove(entity, tw.Sprite)  # the look draws its two halves
    duel.castles[attacker].record.count_sinking("backfires" if team == attacker else cause)
    duel.events.ship_sank.emit(position, team)
    if team == attacker:
        duel.events.backfired.emit(position, team)


def strike_ship(tree: tw.Tree, entity: int, attacker: int, cause: str = "hit") -> None:
    """Sink a ship, unless it has a star to lose instead."""
    ship = tree.world.get(entity, Ship)
    if ship.star:
        ship.star = False
        flood_ship(tree.world, entity, 0.0)
        events_of(tree).star_broke.emit(tree.world.get(entity, tw.Transform).position, ship.team)
    else:
        sink_ship(tree, entity, attacker, cause)


def flood_ship(world: tw.World, entity: int, flood: float) -> None:
    """The water's weight sets a ship lower and down by the bow, which shows how full it is."""
    ship = world.get(entity, Ship)
    ship.flood = flood
    world.get(entity, tw.Body).mass = SHIP_MASS * (1 + FLOOD_WEIGHT * flood)
    world.get(entity, tw.Hull).offset = tw.Vector2(-tuning.heading(ship.team) * FLOOD_TRIM * flood, BALLAST)


class DuelSystem(tw.System):
    @property
    def duel(self) -> Duel:
        return cast("Duel", self.tree.current_scene)


class SailingSystem(DuelSystem):
    """Drives each ship towards the enemy, short of ice and of the friend ahead, and keeps it upright."""

    RIGHTING = 14.0
    FORESIGHT = 0.4
    """Seconds ahead at which a ship judges its room."""

    def update(self, delta: float) -> None:
        ships = self.world.view(Ship, tw.Transform, tw.Velocity, tw.Body, tw.Hull)
        if not len(ships):
            return
        duel = self.duel
        teams, afloat = ships[Ship.team].tolist(), (ships[tw.Hull.in_water] * ships[tw.Body.mass]).tolist()
        places = ships[tw.Transform.position][:, 0].tolist()
        speeds = ships[tw.Velocity.linear][:, 0].tolist()
        full_thrust, force = tuning.SHIP_DRAG * duel.ship_speed, ships[tw.Body.force]
        thrusts, ahead, floes = [0.0] * len(teams), [math.inf, math.inf], duel.floes
        progress = [(tuning.from_edge(team, places[index]), index) for index, team in enumerate(teams)]
        for sailed, index in sorted(progress, reverse=True):
            team = teams[index]
            way = tuning.heading(team)
            soon = sailed + way * speeds[index] * self.FORESIGHT
            limit = ahead[team] - tuning.SHIP_GAP
            if floes:
                limit = min(limit, _ice_ahead(floes, team, sailed))
            thrusts[index] = way * afloat[index] * full_thrust * tw.clamp(limit - soon, -1.0, 1.0)
            ahead[team] = soon
        force[:, 0] += thrusts
        ships[tw.Body.force] = force
        heel = ships[tw.Transform.rotation]
        ships[tw.Body.torque] -= heel * heel * heel * (SHIP_MASS * self.RIGHTING)


def _ice_ahead(floes: Sequence[Floe], team: int, sailed: float) -> float:
    """How far from its own edge a ship's bow would meet ice."""
    edges = (tuning.from_edge(team, floe.right if team else floe.left) for floe in floes)
    return min((edge for edge in edges if edge > sailed), default=math.inf) - HALF_LENGTH


class FloodSystem(DuelSystem):
    """A crest that a ship meets head-on breaks over its bow. One from astern only carries it along."""

    BAIL_TICKS = 30

    def update(self, delta: float) -> None:
        duel, ships = self.duel, self.world.view(Ship, tw.Hull)
        levels, flows = ships[tw.Hull.water_level].tolist(), ships[tw.Hull.water_velocity].tolist()
        entities, teams = ships.entities.tolist(), ships[Ship.team].tolist()
        if self.tree.tick % self.BAIL_TICKS == 0:
            for entity, flood in zip(entities, ships[Ship.flood].tolist(), strict=True):
                if flood:
                    flood_ship(self.world, entity, max(flood - tuning.BAILING * self.BAIL_TICKS * delta, 0.0))
        for entity, team, level, (flow, _) in zip(entities, teams, levels, flows, strict=True):
            if (height := level - duel.level - tuning.FREEBOARD) > 0:
                x = self.world.get(entity, tw.Transform).position.x
                surge = tuning.heading(team) * (current_at(duel.currents, x) - flow) - tuning.SLACK
                force, maker = breaker_at(duel, team, x)
                if surge > 0 and force:
                    self._take_water(entity, team, force * height * surge * tuning.FLOOD_RATE * delta, maker)

    def _take_water(self, entity: int, team: int, amount: float, maker: int) -> None:
        before, place = self.world.get(entity, Ship).flood, self.world.get(entity, tw.Transform).position
        if before + amount >= 1:
            strike_ship(self.tree, entity, maker, "swamped")
            return
        flood_ship(self.world, entity, before + amount)
        if int(3 * (before + amount)) > int(3 * before):
            self.duel.events.flooded.emit(place, team)


class ShoreSystem(DuelSystem):
    """Stops ships at ice and at their own harbour. One that reaches the far shore is spent for a life."""

    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        duel, ships = self.duel, self.world.view(Ship, tw.Transform, tw.Appearance)
        places, floes = ships[tw.Transform.position][:, 0].tolist(), duel.floes
        teams = ships[Ship.team].tolist()
        if self.tree.tick % 10 == 0:
            raiders = [tuning.from_edge(*ship) > tuning.WIDTH / 2 for ship in zip(teams, places, strict=True)]
            ships[tw.Appearance.z_index] = np.where(raiders, RAIDER_LAYER, HOME_LAYER)
        for entity, team, x in zip(ships.entities.tolist(), teams, places, strict=True):
            if not floes and OPEN_SEA < x < tuning.WIDTH - OPEN_SEA:
                continue
            allowed = _allowed(floes, team, x)
            if allowed != x:
                self._stop(entity, allowed)
            sailed = tuning.from_edge(team, allowed)
            if sailed <= OPEN_SEA:
                self._emerge(entity, team, sailed - tuning.HARBOUR)
            elif sailed >= FAR_SHORE and duel.phase != "fight":
                self._stop(entity, tuning.from_edge(team, FAR_SHORE))
            elif sailed >= FAR_SHORE:
                place = self.world.get(entity, tw.Transform).position
                if self.world.get(entity, Ship).hauling:
                    duel.castles[team].collect(place)
                self.world.despawn(entity)
                duel.events.ship_arrived.emit(place, team)

    def _stop(self, entity: int, x: float) -> None:
        transform, velocity = self.world.get(entity, tw.Transform), self.world.get(entity, tw.Velocity)
        transform.position = tw.Vector2(x, transform.position.y)
        velocity.linear = tw.Vector2(0.0, velocity.linear.y)

    def _emerge(self, entity: int, team: int, out: float) -> None:
        share = tw.clamp(out / ARCH_LENGTH, 0.0, 1.0)
        size, shade, alpha = 0.6 + 0.4 * share, min(0.35 + share, 1.0), min(0.2 + 4 * share, 1)
        self.world.get(entity, tw.Transform).scale = tw.Vector2(tuning.heading(team) * size, size)
        self.world.get(entity, tw.Appearance).modulate = tw.Color(shade, shade, shade, alpha)


def _allowed(floes: Sequence[Floe], team: int, x: float) -> float:
    """The nearest place to `x` at which a ship may lie."""
    if tuning.from_edge(team, x) < tuning.HARBOUR:
        x = tuning.from_edge(team, tuning.HARBOUR)
    for floe in floes:
        left, right = floe.left - HALF_LENGTH, floe.right + HALF_LENGTH
        if left < x < right:
            return left if x - left < right - x else right
    return x


class SinkingSystem(DuelSystem):
    """Takes each wreck away once it is out of sight."""

    FASTEST_FALL = 2.0

    def update(self, delta: float) -> None:
        wrecks = self.world.view(Wreck, tw.Velocity)
        if not len(wrecks):
            return
        wrecks[Wreck.age] = ages = wrecks[Wreck.age] + delta
        if max(ages.tolist()) >= tuning.SINKING_TIME:
            self.world.despawn(wrecks.entities[ages >= tuning.SINKING_TIME])
        if self.duel.floes:  # beneath ice there is no water to slow a wreck
            wrecks[tw.Velocity.linear] = np.maximum(wrecks[tw.Velocity.linear], (-np.inf, -self.FASTEST_FALL))
