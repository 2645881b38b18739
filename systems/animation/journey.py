"""Moves entities along routes, such as the pieces of a board game."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tidewright.ecs.world.component import Component
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import saved
from tidewright.ecs.world.scalars import smoothstep
from tidewright.ecs.world.schedule import System
from tidewright.ecs.world.transform import Transform, Velocity
from tidewright.ecs.world.vector import Point, Vector2

STEERAGE = 0.5
"""The m/s below which a driven entity keeps its heading."""


@saved()
@dataclass
class Leg:
    """One part of a journey: through the points of `route`, from the first, in so many seconds."""

    route: Sequence[Point]
    seconds: float
    hops: int = 0
    hop_height: float = 0.3
    turns: float = 0.0
    """Whole turns that the traveller spins through."""

    def __post_init__(self) -> None:
        self.route = [Vector2(float(x), float(y)) for x, y in self.route]
        if not (self.route and self.seconds > 0):
            raise InvalidValueError(f"A leg needs at least one point and more than 0 seconds, unlike {self}.")

    def sample(self, share: float) -> Vector2:
        """The point at a share, from 0 to 1, of the route's length."""
        points = [Vector2(*point) for point in self.route]
        steps = [(start, end, start.distance_to(end)) for start, end in itertools.pairwise(points)]
        left = share * sum(length for _, _, length in steps)
        for start, end, length in steps:
            if left < length:
                return start.lerp(end, left / length)
            left -= length
        return points[-1]


class Journey(Component):
    """Takes an entity along its legs, and is then removed. The tree needs a `JourneySystem`.

    An entity with a `Velocity` is driven and faces its way, so a hull leaves a wake. Any other is placed.
    """

    legs: list[Leg]
    """Those that are left, from the one that it is on."""
    smooth: bool = False
    """Whether each leg starts and ends slowly."""
    arrived: Callable[[], object] | None = None
    elapsed: float = 0.0

    @property
    def progress(self) -> float:
        """How much of this leg's time has passed, from 0 to 1."""
        return min(self.elapsed / self.legs[0].seconds, 1.0)


class JourneySystem(System):
    """Moves each entity that has a `Journey` and a `Transform`."""

    def update(self, delta: float) -> None:
        for entity, journey, transform in self.world.query(Journey, Transform):
            if len(journey.legs) > 1 and journey.progress == 1:
                journey.elapsed, journey.legs = journey.elapsed - journey.legs[0].seconds, journey.legs[1:]
            journey.elapsed += delta
            if journey.legs:
                self._move(entity, journey, transform, delta)
            if not journey.legs or (len(journey.legs) == 1 and journey.progress == 1):
                self.world.remove(entity, Journey)
                if journey.arrived is not None:
                    journey.arrived()

    def _move(self, entity: int, journey: Journey, transform: Transform, delta: float) -> None:
        leg, progress = journey.legs[0], journey.progress
        place = leg.sample(smoothstep(0, 1, progress) if journey.smooth else progress)
        if self.world.has(entity, Velocity):
            course = self.world.get(entity, Velocity).linear = (place - transform.position) / delta
            if course.length() > STEERAGE:
                transform.rotation = course.angle()
        else:
            transform.position = place + (0, leg.hop_height * abs(math.sin(math.pi * leg.hops * progress)))
            if leg.turns:
                transform.rotation = math.tau * leg.turns * progress
