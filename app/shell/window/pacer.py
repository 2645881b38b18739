"""Holds frames to the display's rate when the driver does not."""

import time

HEADROOM = 1.01
"""The pace is a little faster than the display's, so that it never waits where vsync already does."""


class Pacer:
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
