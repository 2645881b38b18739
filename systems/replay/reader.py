"""Opens replays. A file is data only: nothing that it names is ever imported."""

from __future__ import annotations

import bisect
import contextlib
import json
import os
import zlib
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from tidewright.ecs.blueprints import Blueprint
from tidewright.ecs.snapshot import Snapshot
from tidewright.systems.input.events import InputEvent
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import Header, ReplayError, Result
from tidewright.systems.replay.keyframes import check_outline, unpack_snapshot
from tidewright.systems.replay.marks import MAX_LABELS, Mark

MAX_MARK_TEXT = 8 * 2**20
"""Marks beyond this much text are left off the timeline."""
MAX_BLUEPRINT_CHUNKS = 1000
_BLOCK = 2**20
_INDEXED = (
    wire.INPUTS,
    wire.HASH,
    wire.KEYFRAME,
    wire.JUMP,
    wire.MARKS,
    wire.SEATS,
    wire.BASE,
    wire.BLUEPRINTS,
)


class _Chunk(NamedTuple):
    kind: bytes
    tick: int
    packed: int
    size: int
    crc: int


class Index:
    """Where the chunks of one kind lie, in order of tick: 16 bytes each."""

    def __init__(self) -> None:
        self.ticks, self.offsets = array("Q"), array("Q")

    def __contains__(self, tick: int) -> bool:
        return self.latest(tick) == tick

    def __iter__(self) -> Iterator[int]:
        return iter(self.ticks)

    def latest(self, tick: int) -> int:
        """The last tick up to `tick` that has a chunk, or -1."""
        after = bisect.bisect_right(self.ticks, tick)
        return self.ticks[after - 1] if after else -1

    def following(self, tick: int) -> int | None:
        after = bisect.bisect_right(self.ticks, tick)
        return self.ticks[after] if after < len(self.ticks) else None

    def offset(self, tick: int) -> int:
        return self.offsets[bisect.bisect_right(self.ticks, tick) - 1]


class Replay:
    """A replay file. Only an index is kept in memory. `checked=False` leaves each checksum until use."""

    header: Header

    def __init__(self, path: Path, checked: bool = True) -> None:
        self.path = path
        self.ticks = 0
        self.result: Result | None = None
        self.end_offset = 0
        """Where the chunk with the result lies, or would."""
        self.damage = ""
        """Why the file ends early, if it does."""
        self._indices = {kind: Index() for kind in _INDEXED}
        self.hashes, self.keyframes, self.jumps = (
            self._indices[kind] for kind in (wire.HASH, wire.KEYFRAME, wire.JUMP)
        )
        self._loaded_inputs = -1
        self._events: dict[int, list[InputEvent]] = {}
        if path.exists() and not path.is_file():  # a pipe would block for ever
            raise ReplayError(f"{path}: this is not a file.")
        with self._reading("the replay") as file:
            self._check_preamble(file)
            self._scan(file, checked)
        if 0 not in self.keyframes:
            raise ReplayError(f"{path}: the replay stops before its first keyframe.")

    @property
    def events(self) -> dict[int, list[InputEvent]]:
        """All of them, by tick. This reads every input in the file; playback uses `events_at`."""
        return {tick: events for tick in range(1, self.ticks + 1) if (events := self.events_at(tick))}

    def events_at(self, tick: int) -> list[InputEvent]:
        """Those that enter the tick which brings the tree's count to `tick`."""
        batch = self._indices[wire.INPUTS].following(tick - 1)
        if batch is not None and batch != self._loaded_inputs:
            events: dict[int, list[InputEvent]] = {}
            with self._content(wire.INPUTS, batch) as content:
                for entered, event in map(wire.unpack_event, json.loads(content)):
                    events.setdefault(entered, []).append(event)
            self._loaded_inputs, self._events = batch, events
        return list(self._events.get(tick, ()))

    def hash(self, tick: int) -> str:
        with self._content(wire.HASH, tick) as content:
            return wire.printable(content.decode("ascii"))

    def state(self, kind: bytes, tick: int) -> Snapshot:
        """A keyframe, or the state after a jump."""
        with self._content(kind, tick) as content:
            snapshot = unpack_snapshot(content)
            check_outline(snapshot.document)
            if snapshot.tick != tick:
                raise ValueError(f"it holds tick {snapshot.tick}")
            return snapshot

    def base_offset(self, kind: bytes, tick: int) -> int:
        """Where to find tick 0 of the version of the game that wrote a state."""
        return max(self._before(wire.BASE, kind, tick), default=self.keyframes.offsets[0])

    def base(self, offset: int) -> Snapshot:
        with self._reading("the game's opening") as file:
            snapshot = unpack_snapshot(_content_at(file, offset))
            check_outline(snapshot.document)
            return snapshot

    def blueprints(self, kind: bytes, tick: int) -> dict[str, Blueprint]:
        """Those that the version which wrote a state had for the nodes in it."""
        found: dict[str, Blueprint] = {}
        with self._reading("a list of blueprints") as file:
            for offset in self._before(wire.BLUEPRINTS, kind, tick)[-MAX_BLUEPRINT_CHUNKS:]:
                found.update(_json_at(file, offset))
        return found

    def players(self, tick: int) -> list[str]:
        """Who sat in each seat for the tick after `tick`."""
        if (changed := self._indices[wire.SEATS].latest(tick)) < 0:
            return list(self.header.players)
        with self._content(wire.SEATS, changed) as content:
            return wire.unpack_texts(json.loads(content))

    def marks(self) -> Iterator[Mark]:
        labels: set[str] = set()
        budget = MAX_MARK_TEXT
        with self._reading("the timeline") as file:
            for offset in self._indices[wire.MARKS].offsets:
                content = _content_at(file, offset)
                if (budget := budget - len(content) - wire.CHUNK_SIZE) < 0:
                    return
                for tick, kind, text in json.loads(content):
                    label = wire.printable(text, 60)
                    if label in labels or len(labels) < MAX_LABELS:
                        labels.add(label)
                        yield Mark(min(max(int(tick), 0), self.ticks), wire.printable(kind), label)

    def anchor(self, tick: int) -> tuple[bytes, int]:
        """The kind and tick of the last state up to `tick` from which the simulation carries on exactly."""
        keyframe, jump = self.keyframes.latest(tick), self.jumps.latest(tick)
        while keyframe % self.header.rebuild_period:
            keyframe = self.keyframes.latest(keyframe - 1)
        return (wire.JUMP, jump) if jump >= keyframe else (wire.KEYFRAME, keyframe)

    def bytes_up_to(self, kind: bytes, tick: int) -> Iterator[bytes]:
        """The file as far as the end of a state, for another recording to start with."""
        with self._reading("the replay") as file:
            file.seek(offset := self._indices[kind].offset(tick))
            left = offset + wire.CHUNK_SIZE + _parse(file.read(wire.CHUNK_SIZE), offset).packed
            file.seek(0)
            while block := file.read(min(left, _BLOCK)):
                left -= len(block)
                yield block

    def _before(self, wanted: bytes, kind: bytes, tick: int) -> Sequence[int]:
        offsets = self._indices[wanted].offsets
        return offsets[: bisect.bisect_left(offsets, self._indices[kind].offset(tick))]

    @contextlib.contextmanager
    def _reading(self, what: str) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb") as file:
                yield file
        except OSError as error:
            raise ReplayError(f"{self.path}: cannot be read ({error.strerror}).") from None
        except wire.MALFORMED as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ReplayError(f"{self.path}: {what} is corrupt ({wire.printable(cause)}).") from None

    @contextlib.contextmanager
    def _content(self, kind: bytes, tick: int) -> Iterator[bytes]:
        with self._reading(f"the {kind.decode()} chunk of tick {tick}") as file:
            yield _content_at(file, self._indices[kind].offset(tick))

    def _check_preamble(self, file: BinaryIO) -> None:
        preamble = file.read(wire.PREAMBLE.size)
        if len(preamble) < wire.PREAMBLE.size or not preamble.startswith(wire.SIGNATURE):
            raise ReplayError(f"{self.path}: this is not a Tidewright replay.")
        self.version: int = wire.PREAMBLE.unpack(preamble)[1]
        if self.version > wire.VERSION:
            raise ReplayError(
                f"{self.path}: replay format {self.version} needs a newer Tidewright; "
                f"this one reads up to {wire.VERSION}."
            )
        if self.version < 1:
            raise ValueError("there is no format 0")

    def _scan(self, file: BinaryIO, checked: bool) -> None:
        length, offset = os.fstat(file.fileno()).st_size, file.tell()
        # A power cut can leave zeros in place of whatever was written last.
        written = _without_trailing_zeros(file, length)
        for _ in range(wire.MAX_CHUNKS):
            self.end_offset = file.seek(offset)
            head = file.read(wire.CHUNK_SIZE)
            end = offset + wire.CHUNK_SIZE
            if end <= written:
                chunk = _parse(head, offset)
                end += chunk.packed
            if (
                end > length
                or offset + wire.CHUNK_SIZE > written
                or (end > written and not _intact(file, chunk))
            ):
                self.damage = f"the file is cut off at byte {min(written, length)}"
                return
            file.seek(offset + wire.CHUNK_SIZE)
            if checked and not _intact(file, chunk):
                raise ValueError(f"a checksum fails at byte {offset}")
            self._take(file, chunk, offset)
            if self.result is not None:
                return
            offset = end
        raise ValueError(f"it has more than {wire.MAX_CHUNKS} chunks")

    def _take(self, file: BinaryIO, chunk: _Chunk, offset: int) -> None:
        kind, tick = chunk.kind, chunk.tick
        if (kind == wire.HEAD) != (offset == wire.PREAMBLE.size):
            raise ValueError("its header is missing or repeated")
        if kind == wire.INPUTS and 0 < tick - self.ticks <= wire.MAX_INPUT_GAP:
            self.ticks = tick
        elif kind == wire.INPUTS or tick != self.ticks:
            raise ValueError(f"tick {tick} follows tick {self.ticks} at byte {offset}")
        if kind in self._indices:
            self._indices[kind].ticks.append(tick)
            self._indices[kind].offsets.append(offset)
        elif kind == wire.HEAD:
            self.header = wire.unpack_header(_json_at(file, offset))
        elif kind == wire.END:
            self.result = wire.unpack_result(_json_at(file, offset), tick)
        elif not kind.islower():
            name = wire.printable(kind.decode("latin-1"))
            raise ReplayError(f"{self.path}: its {name} chunks need a newer Tidewright.")


def _parse(head: bytes, offset: int) -> _Chunk:
    if zlib.crc32(head[: wire.CHUNK.size]).to_bytes(4, "little") != head[wire.CHUNK.size :]:
        raise ValueError(f"a checksum fails at byte {offset}")
    chunk = _Chunk(*wire.CHUNK.unpack_from(head))
    limit = wire.size_limit(chunk.kind)
    if chunk.size > limit or chunk.packed > 2 * limit:
        raise ValueError(f"the chunk at byte {offset} would unpack past the limit of {limit >> 20} MB")
    return chunk


def _intact(file: BinaryIO, chunk: _Chunk) -> bool:
    crc, left = 0, chunk.packed
    while block := file.read(min(left, _BLOCK)):
        crc, left = zlib.crc32(block, crc), left - len(block)
    return crc == chunk.crc


def _content_at(file: BinaryIO, offset: int) -> bytes:
    file.seek(offset)
    chunk = _parse(file.read(wire.CHUNK_SIZE), offset)
    payload = file.read(chunk.packed)
    if zlib.crc32(payload) != chunk.crc:
        raise ValueError(f"a checksum fails at byte {offset}")
    return wire.inflate(payload, chunk.size)


def _json_at(file: BinaryIO, offset: int) -> Any:
    return json.loads(_content_at(file, offset))


def _without_trailing_zeros(file: BinaryIO, length: int) -> int:
    while length:
        file.seek(start := max(0, length - 2**16))
        if kept := len(file.read(length - start).rstrip(b"\0")):
            return start + kept
        length = start
    return 0
