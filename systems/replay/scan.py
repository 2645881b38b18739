"""One pass over a replay: where its chunks lie, and which stretches of the match can be trusted."""

from __future__ import annotations

import json
import os
from typing import BinaryIO

from tidewright.systems.replay import chunks
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.chunks import Chunk, Index
from tidewright.systems.replay.format import Header, Result
from tidewright.systems.replay.keyframes import parts_of
from tidewright.systems.replay.parts import PartReader

_NOTES = (wire.MARKS, wire.SEATS, wire.STRUCTURES, wire.ORIGIN)
_INDEXED = (wire.INPUTS, wire.HASH, *wire.STATES, wire.PART, *_NOTES)


class NewerError(Exception):
    """The file has a kind of chunk that this release does not know, and may not skip."""


class Scan:
    """Where inputs or a jump may be missing, nothing is trusted until the next state, taken as a jump."""

    def __init__(self, file: BinaryIO, checked: bool) -> None:
        self.indices = {kind: Index() for kind in _INDEXED}
        self.parts = PartReader(self.indices[wire.PART])
        self.header: Header | None = None
        self.result: Result | None = None
        self.ticks = 0
        """The last that can be trusted."""
        self.gaps: dict[int, int] = {}
        """From the last trusted tick before each, to the tick of the state that ends it."""
        self.lost_bases: set[int] = set()
        self.mended_bytes = self.lost_bytes = 0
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
        if not self._is_readable(chunk) or self._lacks_a_part(chunk):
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
        self.mended_bytes += chunk.mended
        needed_now = chunk.kind in (wire.HEAD, wire.SPARE_HEAD, wire.END)
        if not (self._checked or needed_now) or chunks.is_intact(self._file, chunk):
            return True
        mended = chunks.mended_content(self._file, chunk) is not None
        self.mended_bytes += mended
        return mended

    def _lacks_a_part(self, chunk: Chunk) -> bool:
        if not (self.lost_bytes and chunk.kind in wire.STATES):
            return False
        try:
            wanted = parts_of(chunks.content_at(self._file, chunk.offset))
            return not all(self.parts.has(self._file, ticks, digest) for ticks, digest in wanted)
        except wire.MALFORMED:  # which is reported when the state is used
            return False

    def _lose(self, chunk: Chunk) -> None:
        self.lost_bytes += chunk.end - chunk.offset
        if chunk.kind in (wire.INPUTS, wire.JUMP, wire.GAP):
            self._trusted = False
        elif chunk.kind == wire.BASE:
            self.indices[wire.BASE].add(chunk)
            self.lost_bases.add(chunk.offset)

    def _json(self, chunk: Chunk) -> object:
        return json.loads(chunks.content_at(self._file, chunk.offset))
