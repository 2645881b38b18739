"""Surfers who run into each other."""

from __future__ import annotations

import itertools
import math

import tidewright as tw
from tidewright.scenes.icewave.events import events_of
from tidewright.scenes.icewave.surfer import Surfer, surfers_of

RADIUS, HALF_LENGTH = 0.36, 0.45
"""A board and its rider are a capsule."""
CLEARANCE = 0.55
"""A board this far above another passes over it."""
BOUNCE = 0.7
KNOCK = 1.4
"""The roll, in rad/s, for each m/s of closing speed."""
BRACED = 0.55
"""The share of a knock that reaches a crouching rider."""
ENDURANCE, WEARY = 16.0, 2.5
"""Knocks that add up to so many m/s bring full strain, which makes the next this much harder again."""
HARD_BUMP, FELT_BUMP = 3.0, 0.6
STAGGER_TIME = 1.3


class ContactSystem(tw.System):
    """Boards bounce apart. The one that was run into takes the greater knock."""

    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        surfers = surfers_of(self.tree)
        for surfer in surfers:
            surfer.stagger = max(surfer.stagger - delta / STAGGER_TIME, 0.0)
        for first, second in itertools.combinations([one for one in surfers if one.afloat], 2):
            near = first.position.distance_to(second.position) < 2 * (RADIUS + HALF_LENGTH)
            if near and abs((first.height - first.surface) - (second.height - second.surface)) < CLEARANCE:
                self._meet(first, second)

    def _meet(self, first: Surfer, second: Surfer) -> None:
        here, there = first.position, second.position
        for _ in range(3):
            middle = here.lerp(there, 0.5)
            here, there = _nearest(first, middle), _nearest(second, middle)
        overlap = 2 * RADIUS - here.distance_to(there)
        if overlap <= 0:
            return
        normal = here.direction_to(there) or tw.Vector2(1.0, 0.0)
        first.position -= normal * (overlap / 2)
        second.position += normal * (overlap / 2)
        charges = first.velocity.dot(normal), -second.velocity.dot(normal)
        closing = charges[0] + charges[1]
        if closing <= 0:
            return
        for surfer, away, charge in ((first, -normal, charges[0]), (second, normal, charges[1])):
            share = 0.5 - tw.clamp(charge / closing - 0.5, -0.4, 0.4)
            knock = 2 * share * closing * (1 + (BRACED - 1) * surfer.crouch)
            surfer.velocity += away * ((1 + BOUNCE) * closing / 2)
            roll = KNOCK * knock * (1 + WEARY * surfer.strain)
            surfer.rolling += math.copysign(roll, away.dot(surfer.right))
            surfer.stagger = max(surfer.stagger, min(knock / HARD_BUMP, 1.0))
            surfer.strain = min(surfer.strain + knock / ENDURANCE, 1.0)
        if closing > FELT_BUMP:
            events_of(self.tree).bumped.emit(here.lerp(there, 0.5), closing)


def _nearest(surfer: Surfer, point: tw.Vector2) -> tw.Vector2:
    along = (point - surfer.position).dot(surfer.ahead)
    return surfer.position + surfer.ahead * tw.clamp(along, -HALF_LENGTH, HALF_LENGTH)
