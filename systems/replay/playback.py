"""Plays a replay in a tree: forwards, backwards and to any tick."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.systems.input.actions import InputPort
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.restorer import Restorer

NEARBY_TICKS = 60
MAX_BYTES = 96 * 2**20
MAX_STATES = 200
BYTES_PER_RECORD = 1000


class StateCache:
    """The states near the play head, which make stepping back quick.

    When it is full, the state furthest from the newest goes. A whole second counts as ten times nearer.
    """

    def __init__(self) -> None:
        self.states: dict[int, Snapshot] = {}
        self._sizes: dict[int, int] = {}

    def add(self, state: Snapshot) -> None:
        tick, document = state.tick, state.document
        records = len(document["nodes"]) + sum(len(group["rows"]) for group in document["components"])
        self.states[tick] = state
        self._sizes[tick] = sum(array.nbytes for array in state.arrays) + records * BYTES_PER_RECORD
        while len(self.states) > MAX_STATES or sum(self._sizes.values()) > MAX_BYTES:
            furthest = max(self.states, key=lambda at: abs(at - tick) * (10 if at % NEARBY_TICKS else 1))
            del self.states[furthest], self._sizes[furthest]

    def latest(self, tick: int) -> int:
        """The last cached tick up to `tick`, or -1."""
        return max((at for at in self.states if at <= tick), default=-1)


def simulate_tick(replay: Replay, tree: Tree) -> None:
    tree.world.resource(InputPort).queue = replay.events_at(tree.tick + 1)
    tree.step()


def try_tick(replay: Replay, tree: Tree) -> Exception | None:
    """Returns what the game raised, since today's code may fail on yesterday's state."""
    try:
        simulate_tick(replay, tree)
    except ReplayError:
        raise
    except Exception as error:
        return error
    return None


class Playback:
    """Takes a tree that holds the replay's game at tick 0. Any drift is put right at each keyframe."""

    def __init__(self, replay: Replay, tree: Tree) -> None:
        self.replay, self.tree = replay, tree
        self.resynchronised = 0
        """How many times it has drifted from the recording and snapped to a keyframe."""
        self.drifting = False
        """Whether it has drifted since the last keyframe."""
        self.error = ""
        """The first thing that the game raised, which made it skip to the next keyframe."""
        self.ticks = replay.ticks
        self._cache, self._restorer = StateCache(), Restorer(replay, tree)
        self._arrive()

    @property
    def ended(self) -> bool:
        return self.tree.tick >= self.ticks

    def notes(self) -> list[str]:
        """What a viewer should be told about how true this playing is."""
        replay, notes = self.replay, []
        if self.resynchronised:
            times = "once" if self.resynchronised == 1 else f"{self.resynchronised} times"
            notes.append(f"The game drifted from the recording, and was resynchronised {times}.")
        elif self.drifting:
            notes.append("The game has drifted from the recording since its last keyframe.")
        if self._restorer.note:
            notes.append(self._restorer.note)
        if self.error:
            notes.append(f"Part was skipped, because the game raised {self.error}")
        if replay.damage:
            notes.append(f"The replay is damaged: {replay.damage}. It plays to tick {replay.ticks}.")
        if replay.gaps:
            lost = sum(end - start for start, end in replay.gaps.items())
            notes.append(f"{lost} ticks were lost to damage, and are skipped.")
        if replay.result and replay.result.error:
            notes.append(f"The recording ended with {replay.result.error}")
        return notes

    def step(self) -> None:
        """One tick forwards."""
        if not self.ended:
            self._advance()

    def step_back(self) -> None:
        """One tick backwards. The ticks before it are kept on the way, so the next steps are quick."""
        self.seek(self.tree.tick - 1, keep=NEARBY_TICKS)

    def seek(self, tick: int, *, keep: int = 0, enough: Callable[[], bool] = lambda: False) -> bool:
        """Go to `tick`, and say whether it got there. If `enough()` stops it first, call again."""
        tree, tick = self.tree, min(max(tick, 0), self.ticks)
        before = self.replay.outside_gaps(tick)
        if before != tick:  # stop at a gap's edge, and from there cross it
            tick = self.replay.gaps[before] if tree.tick == before else before
        if tree.tick == tick:
            return True
        recorded, cached = self.replay.latest_state(tick)[1], self._cache.latest(tick)
        if not max(recorded, cached) <= tree.tick < tick:
            (self._recall if cached >= recorded else self._restore)(max(cached, recorded))
        while tree.tick < min(tick, self.ticks):
            if tick - tree.tick <= keep:
                self._cache.add(tree.snapshot())
            self._advance(checked=(self.replay.hashes.following(tree.tick + 1) or tick + 1) > tick)
            if tree.tick < tick and enough():
                return False
        return True

    def _advance(self, *, checked: bool = True) -> None:
        """A seek checks only its last hash, since that alone decides whether it has drifted."""
        tick = self.tree.tick
        if tick in self.replay.gaps:
            self._restore(self.replay.gaps[tick])
        elif (error := try_tick(self.replay, self.tree)) is not None:
            self.error = self.error or wire.describe(error)
            self._skip(tick)
        else:
            self._arrive(checked=checked)

    def _skip(self, tick: int) -> None:
        later = [at for index in (self.replay.keyframes, self.replay.jumps) if (at := index.following(tick))]
        if later:
            self._restore(min(later))
            self.resynchronised += 1
        else:
            self.ticks = tick
            self._restore(self.replay.latest_state(tick)[1])
            while self.tree.tick < self.ticks:
                self._advance()

    def _arrive(self, *, checked: bool = True) -> None:
        replay, tick = self.replay, self.tree.tick
        state: Snapshot | None = None
        if tick in replay.jumps:
            self._restore(tick)
            return
        if tick in replay.hashes and (checked or tick in replay.keyframes):
            state = self.tree.snapshot()
            self.drifting = state.hash() != replay.hash(tick)
        if self.drifting and tick in replay.keyframes:
            simulated = (state or self.tree.snapshot()).hash()
            self._restore(tick)
            self.resynchronised += self.tree.state_hash() != simulated  # or it was only saved differently
        elif tick % NEARBY_TICKS == 0:
            self._cache.add(state or self.tree.snapshot())
        self.drifting = self.drifting and not replay.origin(tick).other_simulation

    def _restore(self, tick: int) -> None:
        self._restorer.restore(wire.JUMP if tick in self.replay.jumps else wire.KEYFRAME, tick)
        self.drifting = False

    def _recall(self, tick: int) -> None:
        self.tree.restore(self._cache.states[tick])
        self.drifting = False
