"""The things that the table moves: a surfer on the river, and the hand of cards."""

from __future__ import annotations

import math
from dataclasses import dataclass

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.look.skeleton import Stance

CURRENT = 3.0
"""The m/s at which a swimmer is carried off."""
GONE_Y = 0.5
WAKE_BEHIND, WAKE_VOLUME, WAKE_FOAM = 1.0, 0.014, 0.07


@dataclass
class Piece:
    seat: int
    place: tw.Vector2
    weight: int = 5
    """The region that its token is on."""
    token: tw.Vector2 = tw.Vector2()
    """Where the token is drawn, in regions from the middle. The rider leans with it."""
    heading: float = 0.0
    carve: float = 0.0
    fallen: float = 0.0
    joy: float = 0.0
    side: float = 1.0
    """The way that it falls."""

    def topple(self, side: float) -> None:
        self.fallen, self.side, self.carve = 1e-3, math.copysign(1.0, side), 0.0

    def swim(self, delta: float) -> None:
        self.fallen += delta
        x, y = self.place
        self.place = tw.Vector2(x, max(y - CURRENT * min(self.fallen, 1.5) * delta, GONE_Y))

    def leave_wake(self, water: tw.Water) -> None:
        tail = self.place - (0, WAKE_BEHIND)
        points = [tail, tail - (0.5, 0), tail + (0.5, 0)]
        water.displace(points, [-WAKE_VOLUME, WAKE_VOLUME / 2, WAKE_VOLUME / 2])
        water.add_foam([tail], [WAKE_FOAM * (1 + 2 * abs(self.carve))])

    def stance(self, surface: float, time: float) -> Stance:
        sway, (x, y) = math.sin(time * 1.7 + self.seat * 2), self.place
        if y < river.CREST_Y:  # the white water is drawn level, over the hollow behind the crest
            surface = river.TAILWATER.level
        roll = 0.3 * self.side if self.fallen else self.carve * 0.5 + sway * 0.05
        turn = self.heading + 0.07 * math.cos(time * 1.7 + self.seat * 2)
        lean = self.token * (1 - self.joy)
        return Stance(
            self.seat, x + sway * 0.05, y, surface, surface, turn, 0.0, roll, lean.x * 0.8, lean.y,
            crouch=0.15, carve=self.carve, fallen=self.fallen, joy=self.joy,
        )  # fmt: skip


@dataclass
class Card:
    number: int
    slot: float
    """From -1 for the left to 1 for the right."""
    turned: float = 1.0
    """1 face up, and 0 face down."""
    lift: float = 0.0
    alpha: float = 1.0
