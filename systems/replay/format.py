"""The bytes of a replay: a signature, a version, then checksummed chunks. See docs/replays.md."""

from __future__ import annotations

import json
import math
import struct
import zlib
from typing import Any

import numpy as np

from tidewright.ecs.codec import NUMERIC_KINDS
from tidewright.ecs.errors import TidewrightError
from tidewright.ecs.snapshot import Snapshot
from tidewright.ecs.vector import Vector2
from tidewright.systems.input.events import InputEvent

SIGNATURE = b"\x89TIDE\r\n\x1a"
VERSION = 1
SUFFIX = ".replay"
PREAMBLE = struct.Struct("<8sI")
CHUNK = struct.Struct("<4sIII")  # kind, tick, length, CRC-32 of those three and the payload
HEAD, INPUTS, KEYFRAME, END = b"HEAD", b"INPT", b"KEYF", b"DONE"
MAX_UNPACKED = 512 * 2**20
MAX_UNPACKED_TEXT = 16 * 2**20
HASH_PERIOD = 60
KEYFRAME_PERIOD = 300


class ReplayError(TidewrightError):
    """A file is not a replay that can be read, or cannot be written."""


def checksum(kind: bytes, tick: int, payload: bytes) -> int:
    return zlib.crc32(payload, zlib.crc32(struct.pack("<4sII", kind, tick, len(payload))))


def pack_chunk(kind: bytes, tick: int, content: bytes) -> bytes:
    payload = zlib.compress(content, 3)
    return CHUNK.pack(kind, tick, len(payload), checksum(kind, tick, payload)) + payload


def unpack(payload: bytes, limit: int) -> bytes:
    inflater = zlib.decompressobj()
    content = inflater.decompress(payload, limit)
    if inflater.unconsumed_tail:
        raise ValueError(f"a chunk unpacks to more than {limit >> 20} MB")
    return content


def to_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()


def pack_snapshot(snapshot: Snapshot) -> bytes:
    shapes = [[array.dtype.str, array.shape] for array in snapshot.arrays]
    text = to_json({"state": snapshot.document, "arrays": shapes})
    return b"".join((struct.pack("<I", len(text)), text, *(array.tobytes() for array in snapshot.arrays)))


def unpack_snapshot(content: bytes) -> Snapshot:
    offset = 4 + struct.unpack_from("<I", content)[0]
    data, arrays = json.loads(content[4:offset]), []
    for name, shape in data["arrays"]:
        dtype = np.dtype(str(name))
        if dtype.kind not in NUMERIC_KINDS or min(shape, default=0) < 0:
            raise ValueError(f"an array of {dtype} with shape {shape} is not allowed")
        arrays.append(np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape))
        offset += arrays[-1].nbytes
    return Snapshot(dict(data["state"]), arrays)


def pack_event(tick: int, event: InputEvent) -> list[Any]:
    return [
        tick,
        event.seat,
        *(event.position if event.position is not None else (event.action, event.strength)),
    ]


def unpack_event(data: object) -> tuple[int, InputEvent]:
    match data:
        case [int(tick), int(seat), str(action), float(strength) | int(strength)] if 0 <= strength <= 1:
            return tick, InputEvent(seat, action, float(strength))
        case [int(tick), int(seat), float(x) | int(x), float(y) | int(y)] if abs(x) + abs(y) < 1e12:
            return tick, InputEvent(seat, position=Vector2(float(x), float(y)))
    raise ValueError(f"{str(data)[:60]} is not an input event")
