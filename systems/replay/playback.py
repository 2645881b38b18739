"""Feeds a replay's inputs to a tree, and compares the result with what was recorded."""

from __future__ import annotations

from dataclasses import dataclass

from tidewright.ecs.errors import StateError
from tidewright.ecs.tree import Tree
from tidewright.systems.input.actions import InputPort
from tidewright.systems.replay.difference import first_difference
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay


@dataclass(frozen=True)
class Difference:
    after_tick: int
    """The last tick known to agree; -1 if the starting states differ."""
    tick: int
    """The first tick known to differ."""
    detail: str


class Playback:
    """Plays a replay in a tree that holds its game's scene at tick 0."""

    def __init__(self, replay: Replay, tree: Tree) -> None:
        self.replay, self.tree = replay, tree
        self.resynchronised = 0
        """How many times it has drifted from the recording and snapped to a keyframe."""

    @property
    def ended(self) -> bool:
        return self.tree.tick >= self.replay.ticks

    def step(self) -> None:
        """One tick. At a keyframe, any drift is put right."""
        self._simulate()
        if self.tree.tick in self.replay.keyframes and not self._agrees():
            self._restore(self.tree.tick)
            self.resynchronised += 1

    def seek(self, tick: int) -> None:
        tick = min(max(tick, 0), self.replay.ticks)
        nearest = max((key for key in self.replay.keyframes if key <= tick), default=0)
        if not nearest <= self.tree.tick <= tick:
            self._restore(nearest)
        while self.tree.tick < tick:
            self.step()

    def verify(self) -> Difference | None:
        """Simulate to the end without snapping, and stop at the first hash that differs."""
        agreed = -1
        while True:
            if self.tree.tick in self.replay.hashes:
                if not self._agrees():
                    return Difference(agreed, self.tree.tick, self._explain())
                agreed = self.tree.tick
            if self.ended:
                return None
            self._simulate()

    def _explain(self) -> str:
        """Only keyframes hold values, so run on to the next."""
        while self.tree.tick not in self.replay.keyframes:
            if self.ended:
                return "no keyframe follows, so the field is unknown"
            self._simulate()
        detail = first_difference(self.replay.keyframe(self.tree.tick), self.tree.snapshot())
        return f"at the keyframe of tick {self.tree.tick}, {detail or 'the states agree again'}"

    def _simulate(self) -> None:
        self.tree.world.resource(InputPort).queue = list(self.replay.events.get(self.tree.tick + 1, ()))
        self.tree.step()

    def _agrees(self) -> bool:
        return self.tree.state_hash() == self.replay.hashes.get(self.tree.tick)

    def _restore(self, tick: int) -> None:
        try:
            self.tree.restore(self.replay.keyframe(tick))
        except StateError as error:
            raise ReplayError(f"{self.replay.path}: the keyframe at tick {tick}: {error}") from None
