"""Reads a replay's chunks from bytes that may be damaged. A checksum locates one damaged byte."""

from __future__ import annotations

import bisect
import re
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from tidewright.systems.replay import format as wire

MAX_MENDED = 4 * 2**20
"""The largest payload in which a damaged byte is looked for."""
BLOCK = 2**20
_SEARCH_BLOCK = 4096
_KINDS = re.compile(b"(?=%s)" % b"|".join(wire.KINDS))
_TABLE = [zlib.crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)]
_UNDO = {entry >> 24: (entry << 8 & 0xFFFFFFFF) ^ byte for byte, entry in enumerate(_TABLE)}
_ONE_BYTE = {_TABLE[flipped]: flipped for flipped in range(1, 256)}


class Chunk(NamedTuple):
    kind: bytes
    tick: int
    packed: int
    size: int
    crc: int
    offset: int
    mended: bool
    """Whether a byte of its head was damaged."""

    @property
    def end(self) -> int:
        return self.offset + wire.CHUNK_SIZE + self.packed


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

    def offsets_at(self, tick: int) -> Sequence[int]:
        return self.offsets[bisect.bisect_left(self.ticks, tick) : bisect.bisect_right(self.ticks, tick)]


def chunk_at(file: BinaryIO, offset: int) -> Chunk | None:
    """None if there is no head there, or it is past mending."""
    file.seek(offset)
    if len(head := file.read(wire.CHUNK_SIZE)) < wire.CHUNK_SIZE:
        return None
    fields, crc = head[: wire.CHUNK.size], int.from_bytes(head[wire.CHUNK.size :], "little")
    wrong = zlib.crc32(fields) ^ crc
    in_the_crc = wrong.to_bytes(4, "little").count(0) >= 3
    if (sound := fields if in_the_crc else next(_mendings(fields, crc), None)) is None:
        return None
    chunk = Chunk._make((*wire.CHUNK.unpack(sound), offset, bool(wrong)))
    limit = wire.size_limit(chunk.kind)
    too_large = chunk.size > limit or chunk.packed > 2 * limit
    if wrong and (too_large or not chunk.kind.isalpha()):  # noise can seem to be one byte from a head
        return None
    if too_large:
        raise ValueError(f"the chunk at byte {offset} would unpack past the limit of {limit >> 20} MB")
    return chunk


def next_chunk(file: BinaryIO, offset: int) -> int | None:
    """Where the first sound head lies, from `offset` on."""
    while True:
        file.seek(offset)
        if len(block := file.read(_SEARCH_BLOCK + wire.CHUNK_SIZE)) < wire.CHUNK_SIZE:
            return None
        for found in _KINDS.finditer(block):
            head = block[found.start() : found.start() + wire.CHUNK_SIZE]
            if zlib.crc32(head[: wire.CHUNK.size]).to_bytes(4, "little") == head[wire.CHUNK.size :]:
                return offset + found.start()
        offset += _SEARCH_BLOCK


def is_intact(file: BinaryIO, chunk: Chunk) -> bool:
    file.seek(chunk.offset + wire.CHUNK_SIZE)
    crc, left = 0, chunk.packed
    while block := file.read(min(left, BLOCK)):
        crc, left = zlib.crc32(block, crc), left - len(block)
    return crc == chunk.crc


def mended_content(file: BinaryIO, chunk: Chunk) -> bytes | None:
    """Of a chunk that is not intact. The payload's own Adler-32 must agree with the mending."""
    file.seek(chunk.offset + wire.CHUNK_SIZE)
    for payload in _mendings(file.read(chunk.packed), chunk.crc) if chunk.packed <= MAX_MENDED else ():
        with suppress(ValueError, zlib.error):
            return wire.inflate(payload, chunk.size)
    return None


def content_at(file: BinaryIO, offset: int) -> bytes:
    if (chunk := chunk_at(file, offset)) is not None:
        if zlib.crc32(payload := file.read(chunk.packed)) == chunk.crc:
            return wire.inflate(payload, chunk.size)
        if (content := mended_content(file, chunk)) is not None:
            return content
    raise ValueError(f"a checksum fails at byte {offset}")


def _mendings(data: bytes, crc: int) -> Iterator[bytes]:
    """CRC-32 is linear, so its error is run backwards, to each place where it is that of one byte."""
    error = zlib.crc32(data) ^ crc
    for place in reversed(range(len(data))):
        if error in _ONE_BYTE:
            yield data[:place] + bytes([data[place] ^ _ONE_BYTE[error]]) + data[place + 1 :]
        error = (error << 8 & 0xFFFFFFFF) ^ _UNDO[error >> 24]
