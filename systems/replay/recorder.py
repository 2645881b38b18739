"""Writes a match to a file as it is played."""

from __future__ import annotations

import functools
import sys
from pathlib import Path
from typing import Any

from tidewright.ecs.blueprints import blueprint_of, origin_of
from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.snapshot import Snapshot
from tidewright.ecs.tree import Tree
from tidewright.systems.input.actions import InputPort
from tidewright.systems.locks import Lock
from tidewright.systems.replay import format as wire
from tidewright.systems.replay import library, marks
from tidewright.systems.replay.format import Header, RecordingError, Result
from tidewright.systems.replay.keyframes import pack_snapshot
from tidewright.systems.replay.library import Standing
from tidewright.systems.replay.marks import Mark, Marker
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.writer import Writer


class Recorder(System):
    """Records inputs, a hash each second and a keyframe every five, until the match finishes.

    A turn-based game has a hash for each command.
    Add it to a tree, call `begin` or `branch`, and then `publish`. The file is locked until `release`.
    """

    stage = Stage.RECORD
    runs_while_paused = True
    _marker: Marker
    _header: Header

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem = ""
        """Why the recording has stopped early, as a sentence for the player."""
        self.failure = ""
        """What was raised in the latest tick, which is therefore half done."""
        self.standing: Standing | None = None
        """What the replay folder is to make of the file, if the engine named it. Finished, it is spare."""
        self.was_save = False
        """Whether it extends a file that the player had kept."""
        self._lock: Lock | None = None
        self._writer: Writer | None = None
        self._published = False
        self._events: list[list[Any]] = []
        self._marks: list[Mark] = []
        self._jump: Snapshot | None = None
        self._blueprints: set[str | None] = set()
        self._tick = self._inputs_tick = self._state_tick = self._first_spawned = 0

    @property
    def recording(self) -> bool:
        return self._writer is not None

    @property
    def tick(self) -> int:
        """The last that it has recorded."""
        return self._tick

    def begin(self, header: Header) -> None:
        """Start a new file, at tick 0."""
        self._lock = self._lock or library.claim(self.path)
        self._start(Writer(self.path, [wire.PREAMBLE.pack(wire.SIGNATURE, wire.VERSION)]), header)
        self._first_spawned = self.world._next_entity
        self._write_header(wire.HEAD)
        self._checkpoint(keyframe=True)

    def branch(self, replay: Replay, kind: bytes, opening: Snapshot, base: Snapshot | None) -> None:
        """Start, or start again, with `replay` as far as its state of this tick, which the tree now holds.

        `opening` is today's game at tick 0, and `base` what to note of it if the game has changed since.
        """
        self._lock = self._lock or library.claim(self.path)
        if self.path.exists() and self.path.samefile(replay.path) and (replay.damage or replay.changed):
            cause = "is damaged, and is kept as it is" if replay.damage else "has been played on meanwhile"
            raise RecordingError(f"{self.path}: cannot record there (it {cause}).")
        if self._writer is not None:
            self._stop("")
            self._events, self._marks, self._jump, self._blueprints = [], [], None, set()
        self._start(Writer(self.path, replay.bytes_up_to(kind, self.tree.tick, opening)), replay.header)
        first = replay.state(wire.KEYFRAME, 0) if 0 in replay.keyframes else opening
        self._first_spawned = first.document["next_entity"]
        if base is not None:
            self._write_state(wire.BASE, base)
        if base is not None or replay.anchor(self._tick) != (kind, self._tick):
            self.jump("Resynchronised")

    def publish(self) -> None:
        """Until now, any file at `path` has been left as it was."""
        assert self._writer is not None
        self._writer.publish()
        self._published = True

    def update(self, delta: float) -> None:
        if self._writer is None:
            return
        if self._writer.problem or self.tree.tick != self._tick + 1:
            self._stop(self._writer.problem or "the tree's clock was moved")
            return
        self._write_jump()
        tick = self._tick = self.tree.tick
        self._events += [wire.pack_event(tick, event) for event in self.world.resource(InputPort).entered]
        self._marks += self._marker.take()
        if self.tree.finished and self._published:
            self.close()
        elif (keyframe := tick % self._keyframe_period == 0) or tick % self._hash_period == 0:
            self._checkpoint(keyframe)
        elif tick % wire.INPUT_PERIOD == 0:
            self._write_inputs()

    def jump(self, reason: str = "Edited") -> None:
        """Call after changing the state between ticks, as the inspector and a reload do.

        `reason` goes on the timeline. Of several jumps between two ticks, only the last is written.
        """
        if self._writer is None:
            return
        if self.tree.tick - self._tick not in (0, int(bool(self.failure))):
            self._stop("the tree's clock was moved")
            return
        state = self.tree.snapshot()
        # Playback will restore this state, which also rebuilds the collision space: do the same here.
        self.tree.restore(state)
        self._marker.listen_to_all()
        if self._jump is None:
            self._marks.append(Mark(self.tree.tick, marks.JUMP, reason[:60]))
        self._jump, self._tick, self.failure = state, self.tree.tick, ""

    def seat(self, players: list[str], label: str) -> None:
        """Note who plays from here on."""
        self._write_jump()
        self._marks.append(Mark(self._tick, marks.SEATS, label))
        self._write_inputs()
        self._write_json(wire.SEATS, list(players))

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
            self._write_header(wire.SPARE_HEAD)
            if self.tree.tick != self._tick:
                self.failure = self.failure or "the tree's clock was moved"
            if not self.failure and self._state_tick != self._tick:
                self._checkpoint(keyframe=True)
        except BaseException as error:
            self.fail(error)
            raise
        finally:
            self._write_inputs()
            finished, winner = self.tree.finished and not self.failure, self.tree.winner
            result = Result(finished, int(winner) if finished and winner is not None else None, self.failure)
            if finished and self.standing is not None:
                self.standing = Standing.SPARE
            self._writer.write(wire.END, self._tick, functools.partial(wire.pack_result, result))
            self._stop("")

    def release(self) -> None:
        """Leave the closed file to other windows, and to the replay folder's limits."""
        lock, self._lock = self._lock, None
        if lock is None:
            return
        with lock:
            if self.standing is not None:
                library.set_standing(self.path, self.standing)
        if self.standing is not None:
            library.prune(keep=self.path)

    def move_to(self, tree: Tree, reason: str) -> None:
        """Carry on in another tree at the same tick, with a jump."""
        self.tree.remove_system(type(self))
        self._marker.listening, self._blueprints = False, set()
        tree.add_system(self)
        self._marker = self.world.add_resource(Marker(tree))
        self.jump(reason)

    def _start(self, writer: Writer, header: Header) -> None:
        self._writer, self._header, period = writer, header, header.rebuild_period
        self._keyframe_period = period * max(1, round(wire.KEYFRAME_PERIOD / period))
        self._hash_period = wire.HASH_PERIOD
        if header.turn_based:
            self._keyframe_period, self._hash_period = wire.TURN_KEYFRAME_PERIOD, 1
        self._marker = self.world.add_resource(Marker(self.tree))
        self._tick = self._inputs_tick = self._state_tick = self.tree.tick

    def _stop(self, cause: str) -> None:
        assert self._writer is not None
        writer, self._writer, self._marker.listening = self._writer, None, False
        writer.close()
        if cause := cause or writer.problem:
            self.problem = f"Recording stopped: {cause}."
            if self._published:
                print(f"tidewright: {self.path}: {self.problem} It plays up to there.", file=sys.stderr)

    def _checkpoint(self, keyframe: bool) -> None:
        assert self._writer is not None
        self._write_inputs()
        state = self.tree.snapshot()
        self._writer.write(wire.HASH, self._tick, lambda: state.hash().encode())
        if keyframe:
            self._write_state(wire.KEYFRAME, state)
            self._state_tick = self._tick

    def _write_header(self, kind: bytes) -> None:
        assert self._writer is not None
        self._writer.write(kind, self._tick, functools.partial(wire.pack_header, self._header))

    def _write_jump(self) -> None:
        if self._jump is not None and self._writer is not None:
            self._write_inputs()
            self._write_state(wire.JUMP, self._jump)
            self._jump, self._state_tick = None, self._tick

    def _write_state(self, kind: bytes, state: Snapshot) -> None:
        assert self._writer is not None
        nodes = () if kind == wire.BASE else state.document["nodes"]
        origins = {origin_of(node) for node in nodes if node["entity"] >= self._first_spawned}
        fresh = {
            one: blueprint_of(one, self.tree) for one in sorted(filter(None, origins - self._blueprints))
        }
        self._blueprints |= origins
        if blueprints := {origin: one for origin, one in fresh.items() if one}:
            self._write_json(wire.BLUEPRINTS, blueprints)
        self._writer.write(kind, self._tick, functools.partial(pack_snapshot, state))

    def _write_inputs(self) -> None:
        if self._tick > self._inputs_tick:
            self._write_json(wire.INPUTS, self._events)
            self._events, self._inputs_tick = [], self._tick
        if self._marks:
            self._write_json(wire.MARKS, self._marks)
            self._marks = []

    def _write_json(self, kind: bytes, data: object) -> None:
        if self._writer is not None:
            self._writer.write(kind, self._tick, functools.partial(wire.to_json, data))
