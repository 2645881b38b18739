"""Reads a replay's chunks from bytes that may be damaged. A checksum locates one flipped bit exactly."""

from __future__ import annotations

import re
import zlib
from typing import BinaryIO, NamedTuple

from tidewright.systems.replay import format as wire

MAX_MENDED = 4 * 2**20
"""The largest payload in which a flipped bit is looked for."""
BLOCK = 2**20
_SEARCH_BLOCK = 4096
_KINDS = re.compile(b"(?=%s)" % b"|".join(wire.KINDS))
_TABLE = [zlib.crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)]
_UNDO = {entry >> 24: (entry << 8 & 0xFFFFFFFF) ^ byte for byte, entry in enumerate(_TABLE)}
_ONE_BIT = {_TABLE[1 << bit]: 1 << bit for bit in range(8)}


class Chunk(NamedTuple):
    kind: bytes
    tick: int
    packed: int
    size: int
    crc: int
    offset: int
    mended: bool
    """Whether a bit had flipped in its head."""

    @property
    def end(self) -> int:
        return self.offset + wire.CHUNK_SIZE + self.packed


def chunk_at(file: BinaryIO, offset: int) -> Chunk | None:
    """None if there is no head there, or it is past mending."""
    file.seek(offset)
    if len(head := file.read(wire.CHUNK_SIZE)) < wire.CHUNK_SIZE:
        return None
    fields, crc = head[: wire.CHUNK.size], int.from_bytes(head[wire.CHUNK.size :], "little")
    wrong = zlib.crc32(fields) ^ crc
    sound = fields if wrong.bit_count() <= 1 else _mend(fields, crc)
    if sound is None:
        return None
    chunk = Chunk._make((*wire.CHUNK.unpack(sound), offset, bool(wrong)))
    limit = wire.size_limit(chunk.kind)
    if chunk.size > limit or chunk.packed > 2 * limit:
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
    payload = _mend(file.read(chunk.packed), chunk.crc) if chunk.packed <= MAX_MENDED else None
    try:
        return None if payload is None else wire.inflate(payload, chunk.size)
    except (ValueError, zlib.error):
        return None


def content_at(file: BinaryIO, offset: int) -> bytes:
    if (chunk := chunk_at(file, offset)) is not None:
        if zlib.crc32(payload := file.read(chunk.packed)) == chunk.crc:
            return wire.inflate(payload, chunk.size)
        if (content := mended_content(file, chunk)) is not None:
            return content
    raise ValueError(f"a checksum fails at byte {offset}")


def _mend(data: bytes, crc: int) -> bytes | None:
    """CRC-32 is linear, so its error is run backwards until it is that of one bit in the latest byte."""
    error = zlib.crc32(data) ^ crc
    for place in reversed(range(len(data))):
        if error in _ONE_BIT:
            return data[:place] + bytes([data[place] ^ _ONE_BIT[error]]) + data[place + 1 :]
        error = (error << 8 & 0xFFFFFFFF) ^ _UNDO[error >> 24]
    return None
