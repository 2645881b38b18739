"""Turns the uneven time between frames into fixed ticks."""

from tidewright.ecs.world.schedule import TICK_RATE

MAX_CATCH_UP = 6
"""Ticks a frame. A slower machine slows the game down instead of falling ever further behind."""


class TickClock:
    def __init__(self) -> None:
        self.blend = 1.0
        """How far the frame is from the tick before to the latest, from 0 to 1."""
        self._owed = 0.0

    def ticks_due(self, seconds: float) -> int:
        self._owed += seconds * TICK_RATE
        due = int(self._owed)
        self.blend = self._owed = self._owed - due
        return min(due, MAX_CATCH_UP)
