"""The piston that makes the waves."""

from __future__ import annotations

import math
from typing import Literal

import tidewright as tw
from tidewright.scenes.sandbox.flume.waterworks import DEPTH, FLOOR, PIER

HOME, STROKE = 1.0, 4.8
"""The x of its face when it is drawn back, and how far it goes from there."""
TOP_SPEED, EASY_SPEED = 3.6, 2.0
LEAST_RUN = 3.6
"""With fewer metres than this before it, it draws back first."""
PERIOD, FIRST_WAIT = 13.0, 1.5
ABSORPTION = math.sqrt(9.81 / DEPTH)
"""A long wave moves the water at this many m/s for each metre of its height."""


class Paddle(tw.StaticBody2D):
    """One long push makes a solitary wave. Between pushes it gives way to the backwash, as the paddle of a
    wave tank does, so that the next wave has calm water to run through."""

    phase: Literal["absorbing", "winding", "pushing"] = "absorbing"
    speed: float = 0.0
    start: float = 0.0
    """Its travel when the push began."""
    automatic: bool = True
    wait: float = FIRST_WAIT

    pushed = tw.Signal[()]()

    @property
    def travel(self) -> float:
        return self.position.x - HOME

    def reaches(self, place: tw.Vector2) -> bool:
        """Whether a stone there is in its way."""
        return place.x < self.position.x + 0.5 and place.y < PIER

    def send_wave(self) -> None:
        if self.phase == "absorbing":
            self.phase = "winding"

    def reset(self) -> None:
        self.phase, self.speed, self.automatic, self.wait = "absorbing", 0.0, True, FIRST_WAIT
        self.position = HOME, self.position.y
        self.reset_physics_interpolation()

    def _physics_process(self, delta: float) -> None:
        self.wait = max(self.wait - delta, 0.0)
        if self.automatic and self.wait == 0:
            self.send_wave()
        if self.phase == "winding" and STROKE - self.travel >= LEAST_RUN:
            self.phase, self.start, self.wait = "pushing", self.travel, PERIOD
            self.pushed.emit()
        if self.phase == "pushing":
            share = (self.travel - self.start) / (STROKE - self.start)
            wanted = TOP_SPEED * math.sqrt(max(4 * share * (1 - share), 0.02))
        elif self.phase == "winding":
            wanted = -EASY_SPEED
        else:
            surface = (
                self.get_node("../Liquid", tw.Liquid2D).sample((self.position.x + 0.5, FLOOR + 1)).surface
            )
            wanted = tw.clamp(ABSORPTION * (FLOOR + DEPTH - surface), -TOP_SPEED, EASY_SPEED)
        self.speed += (wanted - self.speed) * 0.3
        self.position = tw.clamp(self.position.x + self.speed * delta, HOME, HOME + STROKE), self.position.y
        if self.phase == "pushing" and self.position.x == HOME + STROKE:
            self.phase, self.speed = "absorbing", 0.0
