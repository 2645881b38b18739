"""One pass over a replay: where its chunks lie, and which stretches of the match can be trusted."""

from __future__ import annotations

import bisect
import json
import os
from array import array
from collections.abc import Iterator
from typing import BinaryIO

from tidewright.systems.replay import chunks
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.chunks import Chunk
from tidewright.systems.replay.format import Header, Result

_INDEXED = (wire.INPUTS, wire.HASH, *wire.STATES, wire.MARKS, wire.SEATS, wire.STRUCTURES, wire.ORIGIN)


class NewerError(Exception):
    """The file has a kind of chunk that this release does not know, and may not skip."""


class Index:
    """Where the chunks of one kind lie, in order of tick: 16 bytes each."""

    def __init__(self) -> None:
        self.ticks, self.offsets = array("Q"), array("Q")

    def __contains__(self, tick: int) -> bool:
        return self.latest(tick) == tick

    def __iter__(self) -> Iterator[int]:
        return iter(self.ticks)

    def add(self, chunk: Chunk) -> None:
        self.ticks.append(chunk.tick)
        self.offsets.append(chunk.offset)

    def drop_after(self, tick: int) -> None:
        kept = bisect.bisect_right(self.ticks, tick)
        del self.ticks[kept:], self.offsets[kept:]

    def latest(self, tick: int) -> int:
        """The last tick up to `tick` that has a chunk, or -1."""
        after = bisect.bisect_right(self.ticks, tick)
        return self.ticks[after - 1] if after else -1

    def following(self, tick: int) -> int | None:
        after = bisect.bisect_right(self.ticks, tick)
        return self.ticks[after] if after < len(self.ticks) else None

    def offset(self, tick: int) -> int:
        return self.offsets[bisect.bisect_right(self.ticks, tick) - 1]


class Scan:
    """Where inputs or a jump may be missing, nothing is trusted until the next state, taken as a jump."""

    def __init__(self, file: BinaryIO, checked: bool) -> None:
        self.indices = {kind: Index() for kind in _INDEXED}
        self.header: Header | None = None
        self.result: Result | None = None
        self.ticks = 0
        """The last that can be trusted."""
        self.gaps: dict[int, int] = {}
        """From the last trusted tick before each, to the tick of the state that ends it."""
        self.lost_bases: set[int] = set()
        self.flipped_bits = self.lost_bytes = 0
        self.ended = False
        self.end_offset = wire.PREAMBLE.size
        self._file, self._checked = file, checked
        self._trusted = True
        self._tick = 0
        self._unseen = 0
        """The most chunks that can have been in the bytes skipped since the last one."""
        self._walk()
        for index in self.indices.values():
            index.drop_after(self.ticks)

    def _walk(self) -> None:
        file, length = self._file, os.fstat(self._file.fileno()).st_size
        for _ in range(wire.MAX_CHUNKS):
            offset = self.end_offset
            chunk = chunks.chunk_at(file, offset)
            if chunk is not None and chunk.end > length:
                return
            if chunk is not None and self._follows(chunk):
                self._take(chunk)
                if self.ended:
                    return
                self.end_offset = chunk.end
            elif (found := chunks.next_chunk(file, offset + 1)) is not None:
                self.lost_bytes += found - offset
                self._unseen += (found - offset) // wire.CHUNK_SIZE + 1
                self.end_offset, self._trusted = found, False
            else:
                return
        raise ValueError(f"it has more than {wire.MAX_CHUNKS} chunks")

    def _follows(self, chunk: Chunk) -> bool:
        """Disorder that no damage explains is the writer's fault, and is refused."""
        moves = chunk.kind == wire.INPUTS
        if (chunk.kind == wire.HEAD) != (chunk.offset == wire.PREAMBLE.size):
            problem = "its header is missing or repeated"
        elif not moves <= chunk.tick - self._tick <= (moves + self._unseen) * wire.MAX_INPUT_GAP:
            problem = f"tick {chunk.tick} follows tick {self._tick} at byte {chunk.offset}"
        else:
            return True
        if not self.lost_bytes:
            raise ValueError(problem)
        return False

    def _take(self, chunk: Chunk) -> None:
        kind = chunk.kind
        if kind not in wire.KINDS and not kind.islower():
            raise NewerError(wire.printable(kind.decode("latin-1")))
        self._tick, self._unseen = chunk.tick, 0
        if not self._is_readable(chunk):
            self._lose(chunk)
        elif kind == wire.GAP:
            self._trusted = False
        elif kind in (wire.HEAD, wire.SPARE_HEAD):
            self.header = self.header or wire.unpack_header(self._json(chunk))
        elif kind == wire.END:
            self.ended = True
            if chunk.tick == self.ticks:
                self.result = wire.unpack_result(self._json(chunk), chunk.tick)
        elif kind in (wire.KEYFRAME, wire.JUMP):
            if chunk.tick > self.ticks:
                self.gaps[self.ticks], kind = chunk.tick, wire.JUMP
            self.ticks, self._trusted = chunk.tick, True
            self.indices[kind].add(chunk)
        elif kind in (wire.INPUTS, wire.HASH):
            if self._trusted:
                self.ticks = chunk.tick
                self.indices[kind].add(chunk)
        elif kind in self.indices:
            self.indices[kind].add(chunk)

    def _is_readable(self, chunk: Chunk) -> bool:
        self.flipped_bits += chunk.mended
        needed_now = chunk.kind in (wire.HEAD, wire.SPARE_HEAD, wire.END)
        if not (self._checked or needed_now) or chunks.is_intact(self._file, chunk):
            return True
        mended = chunks.mended_content(self._file, chunk) is not None
        self.flipped_bits += mended
        return mended

    def _lose(self, chunk: Chunk) -> None:
        self.lost_bytes += chunk.end - chunk.offset
        if chunk.kind in (wire.INPUTS, wire.JUMP, wire.GAP):
            self._trusted = False
        elif chunk.kind == wire.BASE:
            self.indices[wire.BASE].add(chunk)
            self.lost_bases.add(chunk.offset)

    def _json(self, chunk: Chunk) -> object:
        return json.loads(chunks.content_at(self._file, chunk.offset))
