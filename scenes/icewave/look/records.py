"""Solo's high scores and the ghost of the best run, kept apart for each river and setting of the assist."""

from __future__ import annotations

import bisect
import datetime
import math
from typing import Any, NamedTuple

import numpy as np

import tidewright as tw
from tidewright.scenes.icewave.look.skeleton import Stance

KEPT = 5
SAMPLE_TIME = 0.045
"""Every third tick."""
LEAP = 1.0
"""Samples this many metres or radians apart are a restart or a landed spin, and are not blended."""


class Entry(NamedTuple):
    points: int
    day: str


def _parse(data: Any, version: int) -> tuple[list[Entry], list[list[float]]]:
    scores = [Entry(int(points), str(datetime.date.fromisoformat(day))) for points, day in data["scores"]]
    ghost = np.array(data["ghost"], float).reshape(len(data["ghost"]), len(Stance._fields))
    if not (np.abs(ghost) < 1e4).all():
        raise ValueError("the ghost is off the river")
    return sorted(scores, key=lambda entry: -entry.points)[:KEPT], ghost.tolist()


class Records:
    """A ghost is rows of a `Stance`, with the clock in place of the seat. Only a live run has any of this."""

    def __init__(self, assist: str, river: str = "bridge") -> None:
        self._file = tw.UserData(f"solo-{river}-assist-{assist}")
        self.live = self._file.writable
        self.scores, self._ghost = self._load() if self.live else ([], [])
        first = tw.UserData(f"solo-assist-{assist}").load(_parse) if self.live and river == "bridge" else None
        self.earlier: list[Entry] = first[0] if first else []
        """The scores of the first release, whose tricks were worth less. No run displaces them."""
        self.place: int | None = None
        """Of this run among the scores, from 0, once it has earned one."""
        self.saved = True
        self._run: list[list[float]] = []
        self._finished = False

    def _load(self) -> tuple[list[Entry], list[list[float]]]:
        return self._file.load(_parse) or ([], [])

    def follow(self, clock: float, stance: Stance) -> Stance | None:
        """Note where the rider is, and return where the best run was at this time."""
        if self.live and (not self._run or clock - self._run[-1][0] >= SAMPLE_TIME):
            self._run.append([round(value, 3) for value in (clock, *stance[1:])])
        index = bisect.bisect_right(self._ghost, clock, key=lambda row: row[0])
        if not (clock and 0 < index < len(self._ghost)):
            return None
        before, after = self._ghost[index - 1 : index + 1]
        share = (clock - before[0]) / (after[0] - before[0])
        first, second = Stance(0, *before[1:]), Stance(0, *after[1:])
        jump = math.hypot(first.x - second.x, first.y - second.y, (first.heading - second.heading) / 2)
        if jump > LEAP or second.fallen < first.fallen:
            return first
        return Stance(0, *(tw.lerp(a, b, share) for a, b in zip(before[1:], after[1:], strict=True)))

    def finish(self, points: int) -> None:
        if self._finished or not self.live:
            return
        self._finished = True
        self.scores, ghost = self._load()  # another window may have set a score meanwhile
        place = sum(entry.points >= points for entry in self.scores)
        if points > 0 and place < KEPT:
            self.scores.insert(place, Entry(points, str(datetime.date.today())))
            self.scores, self.place = self.scores[:KEPT], place
            self.saved = self._file.save({"scores": self.scores, "ghost": ghost if place else self._run})
