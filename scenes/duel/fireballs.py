"""Fireballs: entities that fly under gravity, and sink a ship or make a wave."""

from __future__ import annotations

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.events import events_of
from tidewright.scenes.duel.ships import Ship, sink_ship

GRAVITY = 9.81 * tuning.FIREBALL_GRAVITY_SCALE
DECK_HEIGHT = 0.8
"""Above a ship's waterline. Higher than this, a shot passes through the rigging."""


class Fireball(tw.Component):
    team: int = 0


def trajectory(seat: int, target: float) -> tuple[tw.Vector2, tw.Vector2]:
    """The muzzle, and the velocity from there that meets a calm sea at x = `target`."""
    pivot = tw.Vector2(tuning.from_edge(seat, tuning.MORTAR), tuning.MORTAR_HEIGHT)
    time = tuning.flight_time(seat, target)

    def velocity_from(start: tw.Vector2) -> tw.Vector2:
        return (tw.Vector2(target, tuning.SEA_LEVEL) - start) / time + (0.0, GRAVITY * time / 2)

    muzzle = pivot + velocity_from(pivot).normalized() * tuning.BARREL_LENGTH
    return muzzle, velocity_from(muzzle)


def launch_fireball(tree: tw.Tree, seat: int, target: float) -> int:
    muzzle, velocity = trajectory(seat, target)
    width = 2 * tuning.FIREBALL_RADIUS
    events_of(tree).fired.emit(muzzle, seat)
    return tree.world.spawn(
        Fireball(team=seat),
        tw.Transform(position=muzzle),
        tw.Velocity(linear=velocity, angular=-7 * tuning.heading(seat)),
        tw.Body(mass=300.0, gravity_scale=tuning.FIREBALL_GRAVITY_SCALE),
        tw.Hull(size=(width, width)),  # only to learn when it meets the water
        tw.Sprite(texture="fx/fireball.png", size=(1.15, 1.15)),
        tw.Appearance(z_index=6),
    )


class FireballSystem(tw.System):
    """A direct hit sinks every ship that it touches, friend or foe. A miss goes to the water."""

    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        for entity, fireball, transform, hull in self.world.query(Fireball, tw.Transform, tw.Hull):
            position = transform.position
            if struck := self._ships_at(position):
                for ship in struck:
                    sink_ship(self.tree, ship, position.x)
            elif hull.in_water:
                sea = self.tree.root.get_node("Duel/Sea", tw.Water2D)
                sea.splash(position, tuning.CRATER_RADIUS, tuning.CRATER_DEPTH)
                events_of(self.tree).splashed.emit(tw.Vector2(position.x, hull.water_level), fireball.team)
            elif position.y > 0:
                continue
            self.world.despawn(entity)

    def _ships_at(self, position: tw.Vector2) -> list[int]:
        ships = self.world.view(Ship, tw.Transform)
        across, up = np.abs(ships[tw.Transform.position] - position).T
        touched = (across < tuning.SHIP_SIZE[0] / 2) & (up < DECK_HEIGHT)
        return [int(entity) for entity in ships.entities[touched]]
