"""Fireballs, lobbed from beyond the bottom of the screen."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.sandbox import terrain

FLIGHT_TIME = 0.6
THROWN_FROM = tw.Vector2(terrain.WIDTH / 2, -3.0)


class Fireball(tw.Component):
    target: tw.Vector2 = tw.Vector2()
    power: float = 1.0
    age: float = 0.0


def throw_fireball(world: tw.World, target: tw.Vector2, power: float) -> None:
    world.spawn(
        Fireball(target, power),
        tw.Transform(position=THROWN_FROM),
        tw.Sprite(texture="fx/fireball.png", size=(1.2 * power, 1.2 * power)),
        tw.Appearance(z_index=8),
    )


class FireballSystem(tw.System):
    """Carries each fireball along its arc, and tells the scene where it lands."""

    def update(self, delta: float) -> None:
        for entity, fireball, transform in self.world.query(Fireball, tw.Transform):
            fireball.age += delta
            flown = min(fireball.age / FLIGHT_TIME, 1.0)
            height = 4 * flown * (1 - flown)
            transform.position = THROWN_FROM.lerp(fireball.target, flown) + (0.0, 5 * height)
            transform.scale, transform.rotation = (1 + height, 1 + height), 6 * flown
            if flown == 1:
                self.world.despawn(entity)
                self.tree.root.get_node("Sandbox").land_fireball(fireball.target, fireball.power)
