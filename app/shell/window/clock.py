"""Paces frames, and turns the uneven time between them into fixed ticks."""

import time

from tidewright.ecs.world.schedule import TICK_RATE

MAX_CATCH_UP = 6
"""Ticks a frame. A slower machine slows the game down instead of falling ever further behind."""
HEADROOM = 1.01
"""The pace is a little faster than the display's, so that it never waits where vsync already does."""


class Pacer:
    """Holds frames to the display's rate when the driver does not."""

    def __init__(self) -> None:
        self._due = self._last = time.perf_counter()

    def wait(self, rate: float) -> float:
        """Sleep until the next of `rate` frames a second is due. Returns the seconds since the last."""
        now, period = time.perf_counter(), 1 / (rate * HEADROOM)
        # Counting from the last deadline makes up for a late wake. A slow frame is not made up for.
        self._due = max(self._due + period, now)
        if self._due > now:
            time.sleep(self._due - now)
        before, self._last = self._last, time.perf_counter()
        return self._last - before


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
