"""The components and systems that move units, boats, dye and geese."""

from __future__ import annotations

from collections.abc import Callable

import tidewright as tw
from tidewright.scenes.campus.look import style


class Unit(tw.Component):
    sector: int = 0
    seat: int = 0
    level: int = 1
    swell: float = 0.0
    """How much too large it is drawn, which dies away: -1 grows it from nothing."""


class Paddler(tw.Component):
    """A bird on the lake."""

    goal: tw.Vector2 = tw.Vector2()
    patience: float = 0.0


class Mooring(tw.Component):
    at: tw.Vector2 = tw.Vector2()


class Fading(tw.Component):
    """Despawns an entity after so many seconds, over the last of which it fades."""

    seconds: float = 1.0


class UnitSystem(tw.System):
    """Settles each unit's size, and draws the nearer ones in front."""

    def update(self, delta: float) -> None:
        for entity, unit, transform in self.world.query(Unit, tw.Transform):
            if unit.swell:
                unit.swell = unit.swell * 0.84 if abs(unit.swell) > 0.01 else 0.0
                transform.scale = tw.Vector2(1 + unit.swell, 1 + unit.swell)
            if self.world.has(entity, tw.Journey):
                self.world.get(entity, tw.Appearance).z_index = depth(transform.position) + 20


class DriftSystem(tw.System):
    """Birds paddle from place to place, boats tug at their moorings, and swimmers fade."""

    def __init__(self, open_water: Callable[[tw.Vector2], tw.Vector2]) -> None:
        self.open_water = open_water

    def update(self, delta: float) -> None:
        world = self.world
        if self.tree.tick % 6 == 0:
            self._paddle(6 * delta)
        for entity, mooring, transform, velocity in world.query(Mooring, tw.Transform, tw.Velocity):
            if not world.has(entity, tw.Journey):
                velocity.linear, velocity.angular = (mooring.at - transform.position) * 2, 0.0
        for entity, fading, appearance in world.query(Fading, tw.Appearance):
            fading.seconds -= delta
            appearance.modulate = tw.Color(1, 1, 1, tw.clamp(fading.seconds))
            if fading.seconds <= 0:
                world.despawn(entity)

    def _paddle(self, delta: float) -> None:
        for entity, bird, transform, velocity in self.world.query(Paddler, tw.Transform, tw.Velocity):
            bird.patience -= delta
            if bird.patience <= 0:
                bird.goal = self.open_water(transform.position)
                bird.patience = self.tree.rng.randf_range(3, 8)
            if (way := bird.goal - transform.position).length() > 0.2:
                velocity.linear += way.normalized() * (0.7 * delta)
                self.world.get(entity, tw.Sprite).flip_h = way.x < 0
            transform.rotation, velocity.angular = 0.0, 0.0


def depth(position: tw.Vector2) -> int:
    return style.UNITS + round(max(18 - position.y, 0) * style.PIXELS_A_METRE)


def send(world: tw.World, entity: int, leg: tw.Leg, arrived: Callable[[], None] | None = None) -> float:
    """Start a journey in place of any other, and return how long it will take."""
    world.add(entity, tw.Journey([leg], smooth=True, arrived=arrived))
    return leg.seconds
