"""The host's clocks, which hold people to a game's time limits. They are no part of the recorded state."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any

from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.systems.turns.plugin import TurnSystem
from tidewright.systems.turns.records import Command, Undo
from tidewright.systems.turns.referee import Referee

TIME_RAN_OUT = "Your time ran out."
GRACE_TICKS = TICK_RATE
"""For a command that was given at the last moment, and is still on its way."""


@dataclass
class _Clock:
    """One seat's, for one turn. It counts the host's ticks."""

    left: float
    excused: float
    """For how long animations may yet stop it. A guest could otherwise keep the table busy for ever."""
    stopped_at: int = 0


class Clocks:
    """`own` are the seats of the people at the host's screen."""

    def __init__(self, turns: TurnSystem, own: Collection[int], guests: Collection[int]) -> None:
        self._turns, self._own, self._guests = turns, own, guests
        self._clocks: dict[tuple[int, Hashable], _Clock] = {}
        self._running: dict[int, tuple[Hashable, Command]] = {}
        self._now = 0
        self.overruled: set[int] = set()
        """The seats whose latest command was given for them, and so cannot be taken back."""
        self._wind()

    def time_left(self, seat: int | None) -> float:
        """In seconds."""
        if seat is None or seat not in self._running:
            return math.inf
        return max(self._clock(seat).left, 0) / TICK_RATE

    def follow(self, seat: int, command: Command) -> None:
        """Call after each command."""
        before = dict(self._running)
        self.overruled.discard(seat)
        self._wind(undoer=seat if type(command) is Undo else None)
        for other in before.keys() - self._running.keys():
            self._clocks[other, before[other][0]].stopped_at = self._now
            if type(command) is Undo and other != seat:  # its turn has been taken back
                del self._clocks[other, before[other][0]]

    def step(self, animating: bool) -> tuple[int, Command] | None:
        """Run for a tick. Returns a seat whose time is up, and the command to give for it."""
        self._now += 1
        at_screen = [seat for seat in self._running if seat in self._own][:1]  # they take it in turns
        for seat in (*at_screen, *(seat for seat in self._running if seat in self._guests)):
            clock = self._clock(seat)
            if animating and (clock.excused > 0 or seat in self._own):
                clock.excused -= 1
            elif clock.left > -GRACE_TICKS:
                clock.left -= 1
            else:
                return seat, self._running[seat][1]
        return None

    def _clock(self, seat: int) -> _Clock:
        return self._clocks[seat, self._running[seat][0]]

    def _wind(self, undoer: int | None = None) -> None:
        referee: Referee[Any] = self._turns.referee
        before, self._running = self._running, {}
        for seat in referee.waiting:
            person = seat in self._own or seat in self._guests
            if not person or (limit := referee.rules.time_limit(referee.state, seat)) is None:
                continue
            ticks, self._running[seat] = limit.seconds * TICK_RATE, (limit.turn, limit.command)
            clock = self._clocks.get((seat, limit.turn))
            if clock is None:
                self._clocks[seat, limit.turn] = _Clock(ticks, ticks, self._now)
            elif seat not in before and seat == undoer:  # as if it had been thinking all along
                clock.left -= self._now - clock.stopped_at
            elif seat not in before:
                clock.left = max(clock.left, limit.reopened * TICK_RATE)
