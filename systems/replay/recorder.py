"""Writes a match to a file as it is played."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.migrations.structure import origin_of, structure_of
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.input.actions import InputPort
from tidewright.systems.replay import format as wire
from tidewright.systems.replay import library, marks
from tidewright.systems.replay.format import Header, Result
from tidewright.systems.replay.keyframes import HEAVY, StatePacker
from tidewright.systems.replay.library import Retention
from tidewright.systems.replay.marks import Mark, MarkCollector
from tidewright.systems.replay.origin import Origin
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.writer import Writer
from tidewright.systems.storage.locks import Lock


class Recorder(System):
    """Records inputs, a hash each second and a keyframe every five, until the match finishes.

    Large keyframes come more often or less, as there is room, and a turn-based game has a hash for
    each command.
    Add it to a tree, call `begin` or `branch`, and then `publish`. The file is locked until `release`.
    """

    stage = Stage.RECORD
    runs_while_paused = True
    _collector: MarkCollector
    _header: Header
    _packer: StatePacker

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tick = 0
        """The last that it has recorded."""
        self.problem = ""
        """Why the recording has stopped early, as a sentence for the player."""
        self.failure = ""
        """What was raised in the latest tick, which is therefore half done."""
        self.retention: Retention | None = None
        """What the replay folder is to make of the file, if the engine named it. Finished, it is prunable."""
        self.was_save = False
        """Whether it extends a file that the player had kept."""
        self._lock: Lock | None = None
        self._writer: Writer | None = None
        self._published = self._may_be_heavy = False
        self._events: list[list[Any]] = []
        self._marks: list[Mark] = []
        self._jump: Snapshot | None = None
        self._structures: set[str | None] = set()
        self._inputs_tick = self._state_tick = self._first_spawned = 0

    @property
    def recording(self) -> bool:
        return self._writer is not None

    def begin(self, header: Header) -> None:
        """Start a new file, at tick 0."""
        self._lock = self._lock or library.claim(self.path)
        self._start(Writer(self.path, [wire.PREAMBLE.pack(wire.SIGNATURE, wire.VERSION)]), header)
        self._first_spawned = self.world.store.next_entity
        self._write(wire.HEAD, header, wire.pack_header)
        self._write_state(wire.KEYFRAME, self._checkpoint())

    def branch(self, replay: Replay, kind: bytes, initial: Snapshot, base: Snapshot | None) -> None:
        """Start with `replay` as far as its state of this tick, which the tree now holds.

        `initial` is today's game at tick 0, and `base` what to note of it if the game has changed since.
        """
        self._lock = self._lock or library.claim(self.path)
        if self.path.exists() and self.path.samefile(replay.path) and (replay.damage or replay.changed):
            cause = "is damaged, and is kept as it is" if replay.damage else "has been played on meanwhile"
            raise wire.cannot_record(self.path, f"it {cause}")
        self._start(Writer(self.path, replay.bytes_up_to(kind, self.tree.tick, initial)), replay.header)
        first = replay.state(wire.KEYFRAME, 0) if 0 in replay.keyframes else initial
        self._first_spawned = first.document["next_entity"]
        self._write(wire.ORIGIN, asdict(Origin.here()))
        if base is not None:
            self._write_state(wire.BASE, base)
            self.jump("New version")

    def publish(self) -> None:
        """Until now, any file at `path` has been left as it was."""
        assert self._writer is not None
        self._writer.publish()
        self._published = True

    def update(self, delta: float) -> None:
        if self._writer is None:
            return
        if self._writer.problem or self.tree.tick != self.tick + 1:
            self._stop(self._writer.problem or "the tree's clock was moved")
            return
        self._write_jump()
        tick = self.tick = self.tree.tick
        self._events += [wire.pack_event(tick, event) for event in self.world.resource(InputPort).entered]
        self._marks += self._collector.take()
        if self.tree.finished and self._published:
            self.close()
        elif tick % self._keyframe_period == 0:
            self._offer_keyframe(self._packer.offer)
        elif self._may_be_heavy and tick % (wire.KEYFRAME_PERIOD // 2) == 0:
            self._offer_keyframe(self._packer.offer_halfway)
        elif tick % self._hash_period == 0:
            self._checkpoint()
        elif tick % wire.INPUT_PERIOD == 0:
            self._write_inputs()

    def jump(self, reason: str = marks.EDITED) -> None:
        """Call after changing the state between ticks, as the inspector and a reload do.

        `reason` goes on the timeline. Of several jumps between two ticks, only the last is written.
        """
        if self._writer is None:
            return
        if self.tree.tick - self.tick not in (0, int(bool(self.failure))):
            self._stop("the tree's clock was moved")
            return
        state = self.tree.snapshot()
        # Playback will restore this state, and so renew what an edit has left stale: do the same here.
        self.tree.restore(state)
        self._collector.listen_to_all()
        if self._jump is None:
            self._marks.append(Mark(self.tree.tick, marks.JUMP, reason[:60]))
        self._jump, self.tick, self.failure = state, self.tree.tick, ""

    def seat(self, players: list[str], label: str) -> None:
        """Note who plays from here on."""
        self._write_jump()
        self._marks.append(Mark(self.tick, marks.SEATS, label))
        self._write_inputs()
        self._write(wire.SEATS, list(players))

    def fail(self, error: BaseException) -> None:
        """A tick has raised. Unless `jump` follows, the file ends with the tick before."""
        self.failure = wire.describe(error)

    def close(self) -> None:
        """End the file with the state as it stands. Closing twice is harmless."""
        if self._writer is None:
            return
        try:
            self._write_jump()
            self._write_inputs()
            self._write(wire.SPARE_HEAD, self._header, wire.pack_header)
            if self.tree.tick != self.tick:
                self.failure = self.failure or "the tree's clock was moved"
            if not self.failure and self._state_tick != self.tick:
                self._write_state(wire.KEYFRAME, self._checkpoint())
        except BaseException as error:
            self.fail(error)
            raise
        finally:
            self._write_inputs()
            finished, winner = self.tree.finished and not self.failure, self.tree.winner
            result = Result(finished, int(winner) if finished and winner is not None else None, self.failure)
            if finished and self.retention is not None:
                self.retention = Retention.PRUNABLE
            self._write(wire.END, result, wire.pack_result)
            self._stop("")

    def release(self) -> None:
        """Leave the closed file to other windows, and to the replay folder's limits."""
        lock, self._lock = self._lock, None
        if lock is None:
            return
        with lock:
            if self.retention is not None:
                library.set_retention(self.path, self.retention)
        if self.retention is not None:
            library.prune(keep=self.path)

    def move_to(self, tree: Tree, reason: str) -> None:
        """Carry on in another tree at the same tick, with a jump."""
        self.tree.remove_system(type(self))
        self._collector.listening, self._structures = False, set()
        tree.add_system(self)
        self._collector = self.world.add_resource(MarkCollector(tree))
        self.jump(reason)

    def _start(self, writer: Writer, header: Header) -> None:
        self._writer, self._header, self._packer = writer, header, StatePacker()
        self._keyframe_period, self._hash_period = wire.KEYFRAME_PERIOD, wire.HASH_PERIOD
        if header.turn_based:
            self._keyframe_period, self._hash_period = wire.TURN_KEYFRAME_PERIOD, 1
        self._collector = self.world.add_resource(MarkCollector(self.tree))
        self.tick = self._inputs_tick = self._state_tick = self.tree.tick

    def _stop(self, cause: str) -> None:
        assert self._writer is not None
        writer, self._writer, self._collector.listening = self._writer, None, False
        writer.insert(self._packer.make_up)
        writer.close()
        self._packer = StatePacker()  # the last holds copies of the state
        if cause := cause or writer.problem:
            self.problem = f"Recording stopped: {cause}."
            if self._published:
                print(f"tidewright: {self.path}: {self.problem} It plays up to there.", file=sys.stderr)

    def _checkpoint(self) -> Snapshot:
        self._write_inputs()
        state = self.tree.snapshot()
        self._write(wire.HASH, state, lambda state: state.hash().encode())
        return state

    def _offer_keyframe(self, offer: Callable[[int, Snapshot], bytes]) -> None:
        """Only the writer's thread knows how large the last ones were, so it decides."""
        assert self._writer is not None
        self._write_structures(state := self._checkpoint())
        self._may_be_heavy = not self._header.turn_based and sum(one.nbytes for one in state.arrays) >= HEAVY
        self._writer.write(functools.partial(offer, self.tick, state))
        self._writer.keep_place()
        self._state_tick = self.tick

    def _write_jump(self) -> None:
        if self._jump is not None and self._writer is not None:
            self._write_inputs()
            self._write_state(wire.JUMP, self._jump)
            self._jump = None

    def _write_state(self, kind: bytes, state: Snapshot) -> None:
        assert self._writer is not None
        if kind != wire.BASE:
            self._write_structures(state)
            self._state_tick = self.tick
        self._writer.write(functools.partial(self._packer.pack, kind, self.tick, state))

    def _write_structures(self, state: Snapshot) -> None:
        nodes = state.document["nodes"]
        origins = {origin_of(node) for node in nodes if node["entity"] >= self._first_spawned}
        fresh = sorted(filter(None, origins - self._structures))
        self._structures |= origins
        if structures := {origin: one for origin in fresh if (one := structure_of(origin, self.tree))}:
            self._write(wire.STRUCTURES, structures)

    def _write_inputs(self) -> None:
        if self.tick > self._inputs_tick:
            self._write(wire.INPUTS, self._events)
            self._events, self._inputs_tick = [], self.tick
        if self._marks:
            self._write(wire.MARKS, self._marks)
            self._marks = []

    def _write(self, kind: bytes, data: object, pack: Callable[[Any], bytes] = wire.to_json) -> None:
        if self._writer is not None:
            tick = self.tick
            self._writer.write(lambda: wire.pack_chunk(kind, tick, pack(data)))
