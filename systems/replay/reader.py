"""Opens replays. A file is data only: nothing that it names is ever imported."""

from __future__ import annotations

import bisect
import contextlib
import functools
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.state.migrations.structure import Structure
from tidewright.systems.input.events import InputEvent
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.chunks import BLOCK, chunk_at, content_at
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.keyframes import pack_snapshot, unpack_state
from tidewright.systems.replay.marks import MAX_LABELS, Mark
from tidewright.systems.replay.origin import Origin
from tidewright.systems.replay.scan import NewerError, Scan

MAX_MARK_TEXT = 8 * 2**20
"""Marks beyond this much text are left off the timeline."""
MAX_STRUCTURE_CHUNKS = 1000


def stamp_of(status: os.stat_result) -> tuple[int, int]:
    """It changes whenever the file is written."""
    return status.st_size, status.st_mtime_ns


class Replay:
    """What is sound in a replay file. Only an index is kept in memory.

    `checked=False` leaves most checksums until use, and so may overlook damage.
    """

    def __init__(self, path: Path, checked: bool = True) -> None:
        self.path = path
        if path.exists() and not path.is_file():  # a pipe would block for ever
            raise ReplayError(f"{path}: this is not a file.")
        with self._reading("the replay") as file:
            self.stamp = stamp_of(os.fstat(file.fileno()))
            signed, numbered = self._check_preamble(file)
            scan = Scan(file, checked)
        if scan.header is None:
            cause = "its header is destroyed or cut off" if signed else "this is not a Tidewright replay"
            raise ReplayError(f"{path}: {cause}.")
        self.header, self.ticks, self.result = scan.header, scan.ticks, scan.result
        self.end_offset = scan.end_offset
        """Where the chunk with the result lies, or would."""
        self.gaps = scan.gaps
        """Stretches that are lost: from the last tick before each, to the jump that ends it."""
        self.damage = _describe_damage(scan, signed and numbered)
        """What is wrong with the file, if anything."""
        self._parts = scan.parts
        self._indices, self._lost_bases, self._gap_starts = scan.indices, scan.lost_bases, list(self.gaps)
        self.hashes, self.keyframes = scan.indices[wire.HASH], scan.indices[wire.KEYFRAME]
        self.jumps = scan.indices[wire.JUMP]
        self._loaded_inputs = -1
        self._events: dict[int, list[InputEvent]] = {}
        if 0 not in self.keyframes and not (scan.lost_bytes and self.ticks):
            raise ReplayError(f"{path}: the replay stops before its first sound keyframe.")

    @property
    def changed(self) -> bool:
        """Whether the file has been written since it was opened."""
        with self._reading("the replay") as file:
            return stamp_of(os.fstat(file.fileno())) != self.stamp

    def outside_gaps(self, tick: int) -> int:
        """`tick`, or if it is lost, the last before it that is not."""
        after = bisect.bisect_left(self._gap_starts, tick)
        if after and tick < self.gaps[start := self._gap_starts[after - 1]]:
            return start
        return tick

    @property
    def events(self) -> dict[int, list[InputEvent]]:
        """All of them, by tick. This reads every input in the file; playback uses `events_at`."""
        return {tick: events for tick in range(1, self.ticks + 1) if (events := self.events_at(tick))}

    def events_at(self, tick: int) -> list[InputEvent]:
        """Those that enter the tick which brings the tree's count to `tick`."""
        batch = self._indices[wire.INPUTS].following(tick - 1)
        if batch is not None and batch != self._loaded_inputs:
            with self._content(wire.INPUTS, batch) as content:
                self._events, self._loaded_inputs = wire.unpack_events(json.loads(content)), batch
        return list(self._events.get(tick, ()))

    def hash(self, tick: int) -> str:
        with self._content(wire.HASH, tick) as content:
            return wire.printable(content.decode("ascii"))

    def state(self, kind: bytes, tick: int) -> Snapshot:
        """A keyframe, or the state after a jump."""
        with self._reading(f"the {kind.decode()} chunk of tick {tick}") as file:
            snapshot = self._state_at(file, self._indices[kind].offset(tick))
            if snapshot.tick != tick:
                raise ValueError(f"it holds tick {snapshot.tick}")
            return snapshot

    def base_offset(self, kind: bytes, tick: int) -> int | None:
        """Where to find tick 0 of the version of the game that wrote a state, unless that is lost."""
        first = self.keyframes.offsets[0] if 0 in self.keyframes else None
        offset = max(self._before(wire.BASE, kind, tick), default=first)
        return None if offset in self._lost_bases else offset

    def base(self, offset: int) -> Snapshot:
        with self._reading("the game's initial state") as file:
            return self._state_at(file, offset)

    def _state_at(self, file: BinaryIO, offset: int) -> Snapshot:
        return unpack_state(content_at(file, offset), functools.partial(self._parts.content, file))

    def structures(self, kind: bytes, tick: int) -> dict[str, Structure]:
        """Those that the version which wrote a state had for the nodes in it."""
        found: dict[str, Structure] = {}
        with self._reading("a list of structures") as file:
            for offset in self._before(wire.STRUCTURES, kind, tick)[-MAX_STRUCTURE_CHUNKS:]:
                found.update(json.loads(content_at(file, offset)))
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
                content = content_at(file, offset)
                if (budget := budget - len(content) - wire.CHUNK_SIZE) < 0:
                    return
                for tick, kind, text in json.loads(content):
                    label = wire.printable(text, 60)
                    if label in labels or len(labels) < MAX_LABELS:
                        labels.add(label)
                        yield Mark(min(max(int(tick), 0), self.ticks), wire.printable(kind), label)

    def origin(self, tick: int) -> Origin:
        """What simulated `tick`. A save may have been continued by another release, or elsewhere."""
        if (changed := self._indices[wire.ORIGIN].latest(tick - 1)) < 0:
            return self.header.origin
        with self._content(wire.ORIGIN, changed) as content:
            return wire.unpack_origin(json.loads(content))

    def latest_state(self, tick: int) -> tuple[bytes, int]:
        """The kind and tick of the last state up to `tick`."""
        keyframe = max(self.keyframes.latest(tick), 0)  # if tick 0 is lost, the game builds it
        jump = self.jumps.latest(tick)
        return (wire.JUMP, jump) if jump >= keyframe else (wire.KEYFRAME, keyframe)

    def bytes_up_to(self, kind: bytes, tick: int, initial: Snapshot) -> Iterator[bytes]:
        """A sound file as far as the end of a state, in today's format, for a recording to start with.

        `initial` is today's game at tick 0, which stands in for any that is lost.
        """
        last = self._indices[kind].offset(tick) if tick in self._indices[kind] else 0
        yield wire.PREAMBLE.pack(wire.SIGNATURE, wire.VERSION)
        with self._reading("the replay") as file:
            if self.damage:
                yield from self._salvage(file, last, initial)
                return
            if (chunk := chunk_at(file, last)) is None:
                raise ValueError(f"a checksum fails at byte {last}")
            left = chunk.end - file.seek(wire.PREAMBLE.size)
            while block := file.read(min(left, BLOCK)):
                left -= len(block)
                yield block

    def _salvage(self, file: BinaryIO, last: int, initial: Snapshot) -> Iterator[bytes]:
        yield wire.pack_chunk(wire.HEAD, 0, wire.pack_header(self.header))
        if 0 not in self.keyframes:
            yield wire.pack_chunk(wire.KEYFRAME, 0, pack_snapshot(initial))
        reached = 0
        for offset, tick, kind in sorted(
            (offset, tick, kind)
            for kind, index in self._indices.items()
            for offset, tick in zip(index.offsets, index.ticks, strict=True)
            if offset <= last
        ):
            if kind != wire.INPUTS and tick > reached:
                yield wire.pack_chunk(wire.GAP, reached, b"")
                for empty in (*range(reached + wire.MAX_INPUT_GAP, tick, wire.MAX_INPUT_GAP), tick):
                    yield wire.pack_chunk(wire.INPUTS, empty, b"[]")
            content = pack_snapshot(initial) if offset in self._lost_bases else content_at(file, offset)
            yield wire.pack_chunk(kind, tick, content)
            reached = tick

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
        except NewerError as error:
            raise ReplayError(f"{self.path}: its {error} chunks need a newer Tidewright.") from None
        except wire.MALFORMED as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ReplayError(f"{self.path}: {what} is corrupt ({wire.printable(cause)}).") from None

    @contextlib.contextmanager
    def _content(self, kind: bytes, tick: int) -> Iterator[bytes]:
        with self._reading(f"the {kind.decode()} chunk of tick {tick}") as file:
            yield content_at(file, self._indices[kind].offset(tick))

    def _check_preamble(self, file: BinaryIO) -> tuple[bool, bool]:
        """Whether the signature is sound, and the version. Neither has a checksum."""
        signature, version = wire.PREAMBLE.unpack(file.read(wire.PREAMBLE.size).ljust(wire.PREAMBLE.size))
        signed = signature == wire.SIGNATURE
        if not signed and self.path.suffix != wire.SUFFIX and chunk_at(file, wire.PREAMBLE.size) is None:
            raise ReplayError(f"{self.path}: this is not a Tidewright replay.")
        # No format's number is one bit from another's.
        flipped = any((version ^ known).bit_count() == 1 for known in wire.VERSIONS)
        if signed and version > wire.VERSION and not flipped and self.stamp[0] >= wire.PREAMBLE.size:
            raise ReplayError(
                f"{self.path}: replay format {version} needs a newer Tidewright; "
                f"this one reads up to {wire.VERSION}."
            )
        return signed, version in wire.VERSIONS


def _describe_damage(scan: Scan, sound_preamble: bool) -> str:
    mended = "a damaged byte was" if scan.mended_bytes == 1 else f"{scan.mended_bytes} damaged bytes were"
    faults = {
        "its first bytes are wrong": not sound_preamble,
        f"{mended} put right": scan.mended_bytes,
        f"{scan.lost_bytes:,} bytes cannot be read": scan.lost_bytes,
        f"the file is cut off at byte {scan.end_offset}": not scan.ended,
    }
    return "; ".join(fault for fault, found in faults.items() if found)
