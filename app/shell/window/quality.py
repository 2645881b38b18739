"""The levels of drawing quality, and the choice among them that follows the frame rate."""

from __future__ import annotations

import statistics
import sys
from typing import NamedTuple


class Quality(NamedTuple):
    detail: float
    """What `tree.quality` is set to."""
    most_rows: int
    """A taller picture is drawn at this height and stretched."""


QUALITIES = {"low": Quality(0.3, 720), "medium": Quality(0.6, 1080), "high": Quality(1.0, sys.maxsize)}
AUTO = "auto"
SLOW, SWIFT = 1 / 40, 1 / 57
"""Seconds a frame. A display that waits for 60 Hz shows no more than that it keeps up."""
TRIAL_SECONDS, TRIAL_FRAMES = 1.0, 5
FIRST_PATIENCE = 4
WORTH_IT = 0.9
"""The share of a frame's time to which the lowest quality must bring it, to make up for softer water."""
_NAMES = list(QUALITIES)


class AutoQuality:
    """Lowers the quality while frames are slow, and now and then tries a higher one while they are swift."""

    def __init__(self) -> None:
        self._level = len(_NAMES) - 1
        self._frames: list[float] = []
        self._before_descent: tuple[int, float] | None = None
        self._swift_trials = self._idle_trials = 0
        self._patience = FIRST_PATIENCE

    @property
    def choice(self) -> str:
        return _NAMES[self._level]

    def restart(self) -> None:
        """Another screen has opened, so the frames so far say nothing of the next."""
        self._frames, self._before_descent, self._swift_trials = [], None, 0

    def observe(self, seconds: float) -> None:
        """Takes the time of each frame. It goes by the median, so a hitch changes nothing."""
        self._frames.append(seconds)
        if len(self._frames) >= TRIAL_FRAMES and sum(self._frames) >= TRIAL_SECONDS:
            self._judge(statistics.median(self._frames))
            self._frames = []

    def _judge(self, frame: float) -> None:
        self._swift_trials = self._swift_trials + 1 if frame < SWIFT else 0
        if self._idle_trials:
            self._idle_trials -= 1
        elif frame <= SLOW:
            self._before_descent = None
            if self._swift_trials >= self._patience and self.choice != "high":
                self._change_to(self._level + 1)
        elif self._level:
            self._before_descent = self._before_descent or (self._level, frame)
            self._level -= 1
        elif self._before_descent:
            (level, before), self._before_descent = self._before_descent, None
            if frame > WORTH_IT * before:  # drawing is not what holds it back; the display may be 30 Hz
                self._change_to(level)
                self._idle_trials = self._patience

    def _change_to(self, level: int) -> None:
        """Each rise waits longer than the last, so the picture does not flicker between two levels."""
        self._level, self._swift_trials, self._patience = level, 0, self._patience * 3
