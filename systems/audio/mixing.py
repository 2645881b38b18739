"""Adds the sounds that are playing into one stream. `Mix.feed` decodes ahead, so `Mix.render` only sums."""

from __future__ import annotations

import itertools
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.audio import decoding
from tidewright.systems.audio.decoding import Frames

RATE = 48_000
AHEAD = RATE // 2
"""How many frames of each sound are kept decoded."""
FADE = RATE // 100
"""How many frames a change of volume takes, so that it does not click."""
MOST_TRACKS = 128
SILENT = (0.0, 0.0)
LATE = 1.0
"""A sound that began fewer seconds ago than this is played from its start, and an older one is joined."""


class Order(NamedTuple):
    """What the game wants of one voice."""

    number: int
    path: str
    pitch: float
    loop: bool
    volume: float
    paused: bool
    elapsed: float
    """Seconds for which it has played."""
    pan: float = 0.0
    """From -1, where the right is silent, to 1."""

    @property
    def gains(self) -> tuple[float, float]:
        return self.volume * min(1 - self.pan, 1.0), self.volume * min(1 + self.pan, 1.0)


class Mix:
    """One thread calls `follow` and `feed`, and another may call `render`."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []  # replaced, never changed, since `render` may be reading it
        self._known: set[int] = set()

    def follow(self, orders: Iterable[Order]) -> None:
        """`orders` has every voice. One that it no longer has is faded out."""
        wanted = {order.number: order for order in orders}
        for track in self._tracks:
            track.stopped = track.order.number not in wanted
            track.order = wanted.get(track.order.number, track.order)
        new = [_Track(order) for number, order in wanted.items() if number not in self._known]
        self._tracks = [*(track for track in self._tracks if not track.over), *new][:MOST_TRACKS]
        self._known = set(wanted)

    def feed(self) -> None:
        self._tracks = [track for track in self._tracks if not track.over]
        for track in self._tracks:
            track.feed()

    def render(self, count: int) -> Frames:
        mixed = np.zeros((count, 2), np.float32)
        for track in self._tracks:
            track.add_to(mixed)
        return mixed.clip(-1, 1)


class _Track:
    def __init__(self, order: Order) -> None:
        self.order, self.stopped = order, False
        self._source = _played(order)
        self._ready: deque[Frames] = deque()
        self._fed = self._taken = 0
        self._primed = self._exhausted = False
        # A sound's own attack is kept; one that is joined part of the way through fades in.
        self._gain = self._goal = SILENT if order.paused or order.elapsed >= LATE else order.gains
        self._fade_left = 0

    @property
    def over(self) -> bool:
        return (self.stopped and self._gain == SILENT) or (self._exhausted and not self._ready)

    def feed(self) -> None:
        while not self._exhausted and self._fed - self._taken < AHEAD:
            if (block := next(self._source, None)) is None:
                self._exhausted = True
            else:
                self._ready.append(block)
                self._fed += len(block)
        self._primed = True

    def add_to(self, mixed: Frames) -> None:
        if not self._primed:
            return
        halting = self.stopped or self.order.paused
        if (goal := SILENT if halting else self.order.gains) != self._goal:
            self._goal, self._fade_left = goal, FADE
        if fading := min(self._fade_left, len(mixed)):
            gains = np.linspace(self._gain, goal, self._fade_left + 1)[1 : fading + 1]
            self._take(mixed[:fading], gains.astype(np.float32))
            self._gain, self._fade_left = tuple(gains[-1].tolist()), self._fade_left - fading
        if not halting:
            self._take(mixed[fading:], np.full((len(mixed) - fading, 2), goal, np.float32))

    def _take(self, mixed: Frames, gains: Frames) -> None:
        done = 0
        while done < len(mixed) and self._ready:
            block = self._ready[0]
            count = min(len(block), len(mixed) - done)
            mixed[done : done + count] += block[:count] * gains[done : done + count]
            if count < len(block):
                self._ready[0] = block[count:]
            else:
                self._ready.popleft()
            done += count
        self._taken += done


def _played(order: Order) -> Iterator[Frames]:
    """The sound at `RATE`. A loop's repeats pass through one resampler, so its seam is like any sample."""
    path = Path(order.path)
    try:
        rate = decoding.sample_rate(path) * order.pitch
        source = _repeated(path) if order.loop else decoding.blocks(path)
        if order.elapsed >= LATE:
            skipped = order.elapsed * rate
            if order.loop:
                skipped %= decoding.duration(path) * decoding.sample_rate(path) or 1
            source = _after(round(skipped), source)
        yield from source if rate == RATE else _resampled(source, rate)
    except InvalidValueError as error:  # damage past the header ends this sound alone
        print(error, file=sys.stderr)


def _repeated(path: Path) -> Iterator[Frames]:
    """A short file is kept in memory, and a long one is read again."""
    head = list(itertools.islice(decoding.blocks(path), 5))
    if 0 < len(head) < 5:
        whole = np.concatenate(head)
        yield from itertools.repeat(np.tile(whole, (math.ceil(decoding.BLOCK / len(whole)), 1)))
    while (first := next(again := decoding.blocks(path), None)) is not None:
        yield first
        yield from again


def _after(skipped: int, source: Iterator[Frames]) -> Iterator[Frames]:
    for block in source:
        if skipped < len(block):
            yield block[skipped:]
        skipped = max(0, skipped - len(block))


def _resampled(source: Iterator[Frames], rate: float) -> Iterator[Frames]:
    rate = max(rate, RATE / 1000)  # far below hearing, and soxr's buffers grow with the ratio
    resampler = soxr.ResampleStream(rate, RATE, 2, "float32", quality="MQ")
    step = math.ceil(rate / 4)  # or one block at a low pitch would be many seconds
    for block in source:
        for start in range(0, len(block), step):
            yield resampler.resample_chunk(block[start : start + step])
    yield resampler.resample_chunk(np.zeros((0, 2), np.float32), last=True)
