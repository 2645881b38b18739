"""The components and systems that move units, boats, dye and geese."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

import numpy as np

import tidewright as tw
from tidewright.scenes.campus.geometry import Points, lengths
from tidewright.scenes.campus.look import style


class Unit(tw.Component):
    sector: int = 0
    seat: int = 0
    level: int = 1
    swell: float = 0.0
    """How much too large it is drawn, which dies away: -1 grows it from nothing."""


class Journey(tw.Component):
    """Takes an entity along a route. A floating one is driven, so that it leaves a wake."""

    route: Points
    seconds: float
    hops: int = 0
    height: float = 0.3
    turns: float = 0.0
    arrived: Callable[[], None] | None = None
    elapsed: float = 0.0

    @functools.cached_property
    def _far(self) -> Points:
        return lengths(self.route)

    def place(self, share: float) -> tw.Vector2:
        gone = share * self._far[-1]
        return tw.Vector2(*(float(np.interp(gone, self._far, self.route[:, axis])) for axis in (0, 1)))


class Paddler(tw.Component):
    """A bird on the lake."""

    goal: tw.Vector2 = tw.Vector2()
    patience: float = 0.0


class Mooring(tw.Component):
    at: tw.Vector2 = tw.Vector2()


class Fading(tw.Component):
    """Despawns an entity after so many seconds, over the last of which it fades."""

    seconds: float = 1.0


class JourneySystem(tw.System):
    def update(self, delta: float) -> None:
        for entity, journey, transform in self.world.query(Journey, tw.Transform):
            journey.elapsed += delta
            share = min(journey.elapsed / journey.seconds, 1.0)
            place = journey.place(share * share * (3 - 2 * share))
            if self.world.has(entity, tw.Hull):
                course = self.world.get(entity, tw.Velocity).linear = (place - transform.position) / delta
                if course.length() > 0.5:
                    transform.rotation = math.atan2(course.y, course.x)
            else:
                transform.position = place + (
                    0,
                    journey.height * abs(math.sin(math.pi * journey.hops * share)),
                )
                transform.rotation = math.tau * journey.turns * share
            if share == 1:
                self.world.remove(entity, Journey)
                if journey.arrived is not None:
                    journey.arrived()


class UnitSystem(tw.System):
    """Settles each unit's size, and draws the nearer ones in front."""

    def update(self, delta: float) -> None:
        for entity, unit, transform in self.world.query(Unit, tw.Transform):
            if unit.swell:
                unit.swell = unit.swell * 0.84 if abs(unit.swell) > 0.01 else 0.0
                transform.scale = tw.Vector2(1 + unit.swell, 1 + unit.swell)
            if self.world.has(entity, Journey):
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
            if not world.has(entity, Journey):
                velocity.linear, velocity.angular = (mooring.at - transform.position) * 2, 0.0
        for entity, fading, appearance in world.query(Fading, tw.Appearance):
            fading.seconds -= delta
            appearance.modulate = tw.Color(1, 1, 1, float(np.clip(fading.seconds, 0, 1)))
            if fading.seconds <= 0:
                world.despawn(entity)

    def _paddle(self, delta: float) -> None:
        for entity, bird, transform, velocity in self.world.query(Paddler, tw.Transform, tw.Velocity):
            bird.patience -= delta
            if bird.patience <= 0:
                bird.goal, bird.patience = (
                    self.open_water(transform.position),
                    self.tree.rng.randf_range(3, 8),
                )
            if (way := bird.goal - transform.position).length() > 0.2:
                velocity.linear += way.normalized() * (0.7 * delta)
                self.world.get(entity, tw.Sprite).flip_h = way.x < 0
            transform.rotation, velocity.angular = 0.0, 0.0


def depth(position: tw.Vector2) -> int:
    return style.UNITS + round(max(18 - position.y, 0) * style.PIXELS_A_METRE)


def send(world: tw.World, entity: int, journey: Journey) -> float:
    """Start a journey in place of any other, and return how long it will take."""
    if world.has(entity, Journey):
        world.remove(entity, Journey)
    return world.add(entity, journey).seconds
