"""What a replay keeps of a crash, beyond its last whole tick, so that the crash can be repeated."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.input.events import InputEvent
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import Crash, RecordingError, Result
from tidewright.systems.replay.reader import Replay

MOST_ENTRIES = 4000
MOST_INPUTS = 20_000


class Trail:
    """What was last done to the tree on screen and is in no replay, each entry with that tree's tick."""

    def __init__(self) -> None:
        self.entries: deque[list[Any]] = deque(maxlen=MOST_ENTRIES)
        self.inputs: list[list[Any]] = []
        """Of ticks that the file lacks: one that raised, and those after the finish."""

    def miss(self, tick: int, events: Iterable[InputEvent]) -> None:
        if len(self.inputs) < MOST_INPUTS:
            self.inputs += [wire.pack_event(tick, event) for event in events]

    def command(self, tick: int) -> None:
        self.entries.append([tick, "played"])

    def note(self, tick: int, event: InputEvent | ControlEvent | Vector2) -> None:
        """An event for a table, a press offered to the controls, or the mouse's place on the screen."""
        if isinstance(event, ControlEvent):
            self.entries.append([tick, "control", event.control, float(event.value), event.pad])
        elif isinstance(event, Vector2):
            self._move([tick, "mouse", *map(float, event)])
        elif event.position is not None:
            self._move([tick, "pointer", *map(float, event.position)])
        else:
            self.entries.append([tick, "action", event.action, float(event.strength), event.canceled])

    def _move(self, entry: list[Any]) -> None:
        """Of the moves between two presses only the last is kept, so that they crowd nothing out."""
        moves = []
        while self.entries and self.entries[-1][1] in ("mouse", "pointer"):
            moves.append(self.entries.pop())
        self.entries += [*(move for move in moves if move[1] != entry[1]), entry]


def add_crash(path: Path, error: str, crash: Crash) -> None:
    """Rewrite the end of a closed replay. A match that had finished keeps its result."""
    replay = Replay(path, checked=False)
    result = dataclasses.replace(replay.result or Result(False, None), error=error, crash=crash)
    chunk = wire.pack_chunk(wire.END, replay.ticks, wire.pack_result(result))
    try:
        with path.open("r+b") as file:
            file.seek(replay.end_offset)
            file.write(chunk)
            file.truncate()
    except OSError as failure:
        raise RecordingError(f"{path}: cannot be written ({failure.strerror}).") from None
