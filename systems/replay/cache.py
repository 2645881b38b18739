"""The states near the play head, which make stepping back quick."""

from __future__ import annotations

from tidewright.ecs.scene.snapshot import Snapshot

MAX_BYTES = 96 * 2**20
MAX_STATES = 200
BYTES_PER_RECORD = 1000


class StateCache:
    """When it is full, the state furthest from the newest goes. An anchor counts as ten times nearer."""

    def __init__(self, period: int) -> None:
        self.states: dict[int, Snapshot] = {}
        self._period = period
        self._sizes: dict[int, int] = {}

    def add(self, state: Snapshot) -> None:
        tick, document = state.tick, state.document
        records = len(document["nodes"]) + sum(len(group["rows"]) for group in document["components"])
        self.states[tick] = state
        self._sizes[tick] = sum(array.nbytes for array in state.arrays) + records * BYTES_PER_RECORD
        while len(self.states) > MAX_STATES or sum(self._sizes.values()) > MAX_BYTES:
            furthest = max(self.states, key=lambda at: abs(at - tick) * (10 if at % self._period else 1))
            del self.states[furthest], self._sizes[furthest]

    def anchor(self, tick: int) -> int:
        """The last cached tick up to `tick` from which the simulation carries on exactly, or -1."""
        return max((at for at in self.states if at <= tick and at % self._period == 0), default=-1)
