"""Opens replays. A file is data only: nothing that it names is ever imported."""

from __future__ import annotations

import json
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from tidewright.ecs.snapshot import Snapshot
from tidewright.systems.input.events import InputEvent
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import ReplayError

_MALFORMED = (ValueError, TypeError, LookupError, OverflowError, RecursionError, struct.error, zlib.error)


@dataclass(frozen=True)
class Header:
    game: str
    mode: str
    seed: int
    players: list[str]
    backend: str
    engine: str
    """The version of Tidewright that recorded it."""
    device: str = ""
    """The GPU, if its water was not bit-identical with numpy's: the replay is exact only there."""


class Replay:
    """A replay file. Keyframes stay on disk until they are asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.events: dict[int, list[InputEvent]] = {}
        """By the number that the tree's tick count has after the tick which they enter."""
        self.hashes: dict[int, str] = {}
        self.keyframes: dict[int, int] = {}
        """Where each tick's keyframe lies in the file."""
        self.result: dict[str, Any] | None = None
        self.damage = ""
        """Why the file ends early, if it does."""
        try:
            with path.open("rb") as file:
                self._scan(file)
        except OSError as error:
            raise ReplayError(f"{path}: cannot be read ({error.strerror}).") from None
        except _MALFORMED as error:
            raise ReplayError(f"{path}: the replay is corrupt ({error}).") from None
        if not self.keyframes or not self.hashes:
            raise ReplayError(f"{path}: the replay is cut off before its first tick ({self.damage}).")
        self.ticks = max(self.hashes)

    def keyframe(self, tick: int) -> Snapshot:
        try:
            with self.path.open("rb") as file:
                file.seek(self.keyframes[tick])
                return wire.unpack_snapshot(wire.unpack(_read_chunk(file)[2], wire.MAX_UNPACKED))
        except (OSError, EOFError, *_MALFORMED) as error:
            raise ReplayError(f"{self.path}: the keyframe at tick {tick} is corrupt ({error}).") from None

    def _scan(self, file: BinaryIO) -> None:
        preamble = file.read(wire.PREAMBLE.size)
        if len(preamble) < wire.PREAMBLE.size or not preamble.startswith(wire.SIGNATURE):
            raise ReplayError(f"{self.path}: this is not a Tidewright replay.")
        if (version := wire.PREAMBLE.unpack(preamble)[1]) > wire.VERSION:
            raise ReplayError(f"{self.path}: replay format {version} needs a newer Tidewright.")
        while self.result is None:
            offset = file.tell()
            try:
                kind, tick, payload = _read_chunk(file)
            except EOFError as error:
                self.damage = f"{error} at byte {offset}"
                return
            if (kind == wire.HEAD) != (offset == wire.PREAMBLE.size):
                raise ValueError("its header is missing or repeated")
            if kind == wire.KEYFRAME:
                self.keyframes[tick] = offset
            elif kind in (wire.HEAD, wire.INPUTS, wire.END):
                self._take(kind, tick, json.loads(wire.unpack(payload, wire.MAX_UNPACKED_TEXT)))

    def _take(self, kind: bytes, tick: int, data: Any) -> None:
        if kind == wire.HEAD:
            texts = {key: str(data[key]) for key in ("game", "mode", "backend", "engine", "device")}
            self.header = Header(seed=int(data["seed"]), players=list(map(str, data["players"])), **texts)
        elif kind == wire.END:
            self.result = dict(data)
        else:
            if tick > max(self.hashes, default=0) + wire.HASH_PERIOD:
                raise ValueError(f"the inputs before tick {tick} are missing")
            self.hashes[tick] = str(data["hash"])
            for entered, event in map(wire.unpack_event, data["events"]):
                self.events.setdefault(entered, []).append(event)


def _read_chunk(file: BinaryIO) -> tuple[bytes, int, bytes]:
    head = file.read(wire.CHUNK.size)
    if len(head) < wire.CHUNK.size:
        raise EOFError("the file stops")
    kind, tick, length, crc = wire.CHUNK.unpack(head)
    payload = file.read(length) if length <= wire.MAX_UNPACKED else b""
    if len(payload) < length:
        raise EOFError("the file stops")
    if wire.checksum(kind, tick, payload) != crc:
        raise EOFError("a checksum fails")
    return kind, tick, payload
