"""Ships: entities that sail, arrive or sink. The engine's water systems float and push them."""

from __future__ import annotations

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.events import events_of

SHIP_MASS = 1000 * tuning.SHIP_SIZE[0] * tuning.SHIP_DRAFT
SHIP_LAYER = 2


class Ship(tw.DenseComponent):
    team = tw.column(0)


class Wreck(tw.DenseComponent):
    age = tw.column(0.0)
    lean = tw.column(1.0)


def launch_ship(world: tw.World, team: int, x: float) -> int:
    way = tuning.heading(team)
    return world.spawn(
        Ship(team=team),
        tw.Transform(position=(x, tuning.SEA_LEVEL), scale=(way, 1.0)),
        tw.Velocity(linear=(way * tuning.SHIP_SPEED, 0.0)),
        tw.Body(mass=SHIP_MASS, angular_damp=1.0),
        tw.Hull(size=tuning.SHIP_SIZE, offset=(0.0, tuning.SHIP_SIZE[1] / 2 - tuning.SHIP_DRAFT)),
        tw.Drag(along=tuning.SHIP_DRAG, across=tuning.SHIP_DRAG, quadratic=0.0),
        tw.WaveDrift(gain=tuning.WAVE_DRIFT),
        tw.Wake(strength=0.1),
        tw.Sprite(texture=f"duel/ship_{tuning.TEAM_ART[team]}.png"),
        tw.Appearance(z_index=SHIP_LAYER),
    )


def sink_ship(tree: tw.Tree, entity: int, struck_at: float) -> None:
    world = tree.world
    position = world.get(entity, tw.Transform).position
    team = world.remove(entity, Ship).team
    world.add(entity, Wreck(lean=1.0 if struck_at < position.x else -1.0))
    events_of(tree).ship_sank.emit(position, team)


class SailingSystem(tw.System):
    """Drives each ship towards the enemy, and ballasts it so that a wave tilts it without capsizing it."""

    RIGHTING = 14.0

    def update(self, delta: float) -> None:
        ships = self.world.view(Ship, tw.Transform, tw.Velocity, tw.Body, tw.Hull, tw.Appearance)
        way = np.where(ships[Ship.team] == 0, 1.0, -1.0)
        thrust = way * ships[tw.Hull.in_water] * (SHIP_MASS * tuning.SHIP_DRAG * tuning.SHIP_SPEED)
        ships[tw.Body.force] += thrust[:, None] * (1.0, 0.0)
        ships[tw.Body.torque] -= ships[tw.Transform.rotation] ** 3 * (SHIP_MASS * self.RIGHTING)

        position, velocity = ships[tw.Transform.position], ships[tw.Velocity.linear]
        sailed = tuning.WIDTH / 2 + way * (position[:, 0] - tuning.WIDTH / 2) - tuning.HARBOUR
        velocity[(sailed < 0) & (velocity[:, 0] * way < 0), 0] = 0.0  # a ship washed home stops there
        ships[tw.Velocity.linear] = velocity

        # Ships grow out of the harbour's arch, which is lower than their masts.
        size = np.clip(0.6 + sailed * 0.2, 0.6, 1.0)
        ships[tw.Transform.scale] = np.stack((way * size, size), axis=1)
        shade = np.clip(0.35 + sailed * 0.5, 0.35, 1.0)
        ships[tw.Appearance.modulate] = np.stack(
            (shade, shade, shade, np.clip(sailed * 2 + 0.2, 0.2, 1)), axis=1
        )


class ArrivalSystem(tw.System):
    """A ship that reaches the far shore is spent, and takes a life."""

    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        for entity, ship, transform in self.world.query(Ship, tw.Transform):
            if tuning.from_edge(ship.team, transform.position.x) >= tuning.WIDTH - tuning.SHORE:
                self.world.despawn(entity)
                events_of(self.tree).ship_arrived.emit(transform.position, ship.team)


class SinkingSystem(tw.System):
    """Floods each wreck from the end that was struck, until it is out of sight."""

    def update(self, delta: float) -> None:
        wrecks = self.world.view(Wreck, tw.Body, tw.Appearance)
        if not len(wrecks):
            return
        wrecks[Wreck.age] += delta
        age = wrecks[Wreck.age]
        wrecks[tw.Body.mass] = SHIP_MASS * np.minimum(1 + 1.6 * age, 2.7)
        wrecks[tw.Body.torque] += wrecks[Wreck.lean] * SHIP_MASS * 3.5 * (age < 1.0)
        shade = np.maximum(1 - age, 0.45)
        fade = np.clip((tuning.SINKING_TIME - age) / 1.5, 0.0, 1.0)
        wrecks[tw.Appearance.modulate] = np.stack((shade, shade, shade, fade), axis=1)
        self.world.despawn(wrecks.entities[age >= tuning.SINKING_TIME])
