"""The play head of a replay: its speed, and seeks that are spread over frames."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Iterator

from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.matches.playback import MatchPlayback
from tidewright.systems.audio.player import Mixer

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
FRAME_BUDGET = 0.05
"""Seconds of simulation in one frame, so that the controls stay alive however slow the machine."""
LOUDEST_SPEED = 2.0


class Transport:
    def __init__(self, playback: MatchPlayback) -> None:
        self.playback, self.tree = playback, playback.tree
        self.paused = False
        self.speed = self.rate = 1.0
        """The speed asked for, and the one reached."""
        self.blend = 1.0
        self.target: int | None = None
        """Where a seek is still going."""
        self._owed = 0.0

    @property
    def head(self) -> int:
        return self.tree.tick if self.target is None else self.target

    @property
    def playing(self) -> bool:
        return not self.paused and not self._at_end

    @property
    def _at_end(self) -> bool:
        return self.playback.over if self.target is None else self.target >= self.playback.ticks

    def toggle(self) -> None:
        self.paused = self.playing
        if self._at_end:
            self.seek(0)

    def change_speed(self, by: int) -> None:
        self.speed = self.rate = SPEEDS[clamp(SPEEDS.index(self.speed) + by, 0, len(SPEEDS) - 1)]

    def seek(self, tick: int) -> None:
        self.target = clamp(tick, 0, self.playback.ticks)

    def step(self, by: int) -> None:
        """Pause, and move one tick either way."""
        self.paused = True
        if self.target is not None:
            self.seek(self.target + by)
            return
        with self._muted(True):
            self.playback.step() if by > 0 else self.playback.step_back()
            self.playback.settle()

    def arrive(self, deadline: float = math.inf) -> None:
        """Go on with a seek, until it is done or `time.perf_counter()` passes the deadline."""
        if self.target is not None:
            with self._muted(True):
                if self.playback.seek(self.target, enough=lambda: time.perf_counter() > deadline):
                    self.target, self._owed = None, 0.999
                self.playback.settle()

    def update(self, seconds: float, hold: bool = False) -> None:
        deadline, self.blend = time.perf_counter() + FRAME_BUDGET, 1.0
        if self.target is not None:
            self.arrive(deadline)
        elif self.playing and not hold and seconds > 0:
            due, self._owed = divmod(self._owed + seconds * self.speed * TICK_RATE, 1.0)
            done = 0
            with self._muted(self.speed > LOUDEST_SPEED):
                while done < due and not self.playback.over and (not done or time.perf_counter() < deadline):
                    self.playback.run()
                    done += 1
            if not self.playback.over:
                reached = self.speed if done == due else done / TICK_RATE / seconds
                self.rate += (reached - self.rate) * (1 - math.exp(-3 * seconds))
                self.blend = self._owed if done == due else 1.0

    @contextlib.contextmanager
    def _muted(self, muted: bool) -> Iterator[None]:
        mixer = self.playback.display_tree.world.resource(Mixer)
        speaker = mixer.speaker
        mixer.speaker = None if muted else speaker
        try:
            yield
        finally:
            mixer.speaker = speaker
