"""Moves entities along routes, such as the pieces of a board game."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.signal import receiver_of
from tidewright.ecs.scene.system import System
from tidewright.ecs.world import guard
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.maths import sin
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.scalars import smoothstep
from tidewright.ecs.world.transform import DISABLED, Transform, Velocity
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
        try:
            self.route = [Vector2(float(x), float(y)) for x, y in self.route]
        except (TypeError, ValueError):
            raise InvalidValueError(f"A leg needs a list of (x, y) points, not {self.route!r}.") from None
        if not (self.route and self.seconds > 0):
            raise InvalidValueError(f"A leg needs at least one point and more than 0 seconds, unlike {self}.")

    def sample(self, share: float) -> Vector2:
        """The point at a share, from 0 to 1, of the route's length."""
        points = [Vector2(*point) for point in self.route]
        steps = [(start, end, start.distance_to(end)) for start, end in itertools.pairwise(points)]
        left = share * math.fsum(length for _, _, length in steps)
        for start, end, length in steps:
            if left < length:
                return start.lerp(end, left / length)
            left -= length
        return points[-1]


class Journey(Component):
    """Takes an entity along its legs, and is then removed.

    An entity with a `Velocity` is driven and faces its way, so a hull leaves a wake, and stops at the end.
    Any other is placed.
    """

    legs: list[Leg]
    """Those that are left, from the one that it is on."""
    smooth: bool = False
    """Whether each leg starts and ends slowly."""
    arrived: Callable[[], object] | None = None
    elapsed: float = 0.0

    def __post_init__(self) -> None:
        if not (isinstance(self.legs, Sequence) and all(isinstance(leg, Leg) for leg in self.legs)):
            raise InvalidValueError(f"A journey needs a list of tw.Leg, not {self.legs!r}.")

    @property
    def progress(self) -> float:
        """How much of this leg's time has passed, from 0 to 1."""
        return min(self.elapsed / self.legs[0].seconds, 1.0) if self.legs else 1.0


class JourneySystem(System):
    """Moves each entity that has a `Journey` and a `Transform`."""

    def update(self, delta: float) -> None:
        if delta and Journey in self.world.store.holders():
            for cosmetic in (False, True):
                guard.call(cosmetic, self._advance, cosmetic, delta)

    def _advance(self, cosmetic: bool, delta: float) -> None:
        arrivals = []
        for entity, journey, transform in self.world.query(Journey, Transform, cosmetic=cosmetic):
            if DISABLED.read(transform):
                continue
            while len(journey.legs) > 1 and journey.progress == 1:
                journey.elapsed, journey.legs = journey.elapsed - journey.legs[0].seconds, journey.legs[1:]
            journey.elapsed += delta
            if journey.legs:
                self._move(entity, journey, transform, delta)
            if len(journey.legs) <= 1 and journey.progress == 1:
                self.world.remove(entity, Journey)
                arrivals.append(journey.arrived)
        for arrived in filter(None, arrivals):  # last, as they may free or redirect other travellers
            if (node := receiver_of(arrived)) is None or is_instance_valid(node):
                arrived()

    def _move(self, entity: int, journey: Journey, transform: Transform, delta: float) -> None:
        leg, progress = journey.legs[0], journey.progress
        place = leg.sample(smoothstep(0, 1, progress) if journey.smooth else progress)
        if self.world.has(entity, Velocity):
            course, ending = (place - transform.position) / delta, progress == 1 and len(journey.legs) == 1
            self.world.get(entity, Velocity).linear = Vector2() if ending else course
            if course.length() > STEERAGE:
                transform.rotation = course.angle()
                if ending:  # a slower one is within a centimetre already
                    transform.position = place
        else:
            transform.position = place + (0, leg.hop_height * abs(sin(math.pi * leg.hops * progress)))
            if leg.turns:
                transform.rotation = math.tau * leg.turns * progress
