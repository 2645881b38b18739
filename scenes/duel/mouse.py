"""Keeps a jogged mouse from taking the aim away from the keys."""

from __future__ import annotations

from dataclasses import dataclass

import tidewright as tw

NUDGE = 1.0
"""Metres of the world."""


@tw.saved()
@dataclass
class Mouse:
    resting: bool = False
    place: tw.Vector2 | None = None
    last: tw.Vector2 | None = None

    def rest(self) -> None:
        """The keys have moved the aim."""
        self.resting, self.place = True, self.last

    def aims(self, position: tw.Vector2) -> bool:
        """Whether this move is meant: once at rest, the mouse must first go further than a nudge."""
        self.last = position
        if self.place is None:
            self.place = position
        self.resting = self.resting and position.distance_to(self.place) < NUDGE
        return not self.resting
