"""Writes a match to a file as it is played."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.snapshot import Snapshot
from tidewright.systems.input.actions import InputPort
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.reader import Header


class Recorder(System):
    """Records inputs, a hash each second and a keyframe every five, until the match finishes."""

    stage = Stage.RECORD
    runs_while_paused = True

    def __init__(self, path: Path, header: Header) -> None:
        self.path, self._header = path, header
        self._events: list[list[Any]] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb")
        except OSError as error:
            raise wire.ReplayError(f"{path}: cannot record there ({error.strerror}).") from None

    def begin(self) -> None:
        """Call once it is in a tree, before the first tick."""
        self._file.write(wire.PREAMBLE.pack(wire.SIGNATURE, wire.VERSION))
        self._write(wire.HEAD, wire.to_json(dataclasses.asdict(self._header)))
        self._checkpoint(keyframe=True)

    def update(self, delta: float) -> None:
        if self._file.closed:
            return
        tick = self.tree.tick
        self._events += [wire.pack_event(tick, event) for event in self.world.resource(InputPort).entered]
        if self.tree.finished:
            self.close()
        elif tick % wire.HASH_PERIOD == 0:
            self._checkpoint(keyframe=tick % wire.KEYFRAME_PERIOD == 0)

    def jump(self, reason: str = "edit") -> None:
        """Call after changing the state between ticks, as the inspector and a reload do."""
        if not self._file.closed:
            self._write(b"JUMP", wire.pack_snapshot(self.tree.snapshot()))

    def close(self) -> None:
        """End the file with the state as it stands. Closing twice is harmless."""
        if not self._file.closed:
            with self._file:
                state = self._checkpoint(keyframe=True)
                result = {"finished": self.tree.finished, "winner": self.tree.winner, "hash": state.hash()}
                self._write(wire.END, wire.to_json(result))

    def _checkpoint(self, keyframe: bool) -> Snapshot:
        state = self.tree.snapshot()
        self._write(wire.INPUTS, wire.to_json({"events": self._events, "hash": state.hash()}))
        self._events = []
        if keyframe:
            self._write(wire.KEYFRAME, wire.pack_snapshot(state))
        return state

    def _write(self, kind: bytes, content: bytes) -> None:
        self._file.write(wire.pack_chunk(kind, self.tree.tick, content))
        self._file.flush()
