"""A snapshot as bytes that deflate well and lose nothing, and how often a replay can afford one."""

from __future__ import annotations

import json
import math
import re
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.filters import bits_of, filtered, unfiltered
from tidewright.systems.replay.format import MAX_STATE, MAX_STATE_TEXT, to_json
from tidewright.systems.replay.parts import Finder, PartWriter, joined

BYTES_A_PERIOD, ALLOWANCE = 730_000, 8_000_000
"""What states may take for each keyframe that falls due, and beyond that in all: 96 MB in ten minutes."""
HEAVY = 300_000
"""A keyframe of this many bytes has so much in motion that the ticks after it are slow to seek through."""
MOST_SKIPPED = 11
"""In a row, which leaves one a minute."""
_DTYPES = re.compile(r"\|[biu]1|<[iuf][248]")
_LENGTH = struct.Struct("<I")


class StatePacker:
    """Makes the chunks of one file's states, in order."""

    def __init__(self) -> None:
        self._parts = PartWriter()
        self._debt = self._skipped = self._latest = 0
        self._owed: tuple[int, Snapshot] | None = None

    def pack(self, kind: bytes, tick: int, state: Snapshot) -> bytes:
        """The state's chunk, after any new parts."""
        if sum(array.nbytes for array in state.arrays) > MAX_STATE:
            raise ValueError(f"a {kind.decode()} chunk would pass the limit of {MAX_STATE >> 20} MB")
        chunks: list[bytes] = []
        large = self._parts.split(
            state.arrays, tick, lambda part: chunks.append(wire.pack_chunk(wire.PART, tick, part))
        )
        chunks.append(wire.pack_chunk(kind, tick, pack_snapshot(state, large)))
        self._debt, self._skipped, self._owed = self._debt + sum(map(len, chunks)), 0, None
        self._latest = len(chunks[-1])
        return b"".join(chunks)

    def offer(self, tick: int, state: Snapshot) -> bytes:
        """A keyframe that has fallen due, or nothing while those before it have taken too much."""
        self._debt -= BYTES_A_PERIOD
        if self._debt > ALLOWANCE and self._skipped < MOST_SKIPPED:
            self._skipped, self._owed = self._skipped + 1, (tick, state)
            return b""
        return self.pack(wire.KEYFRAME, tick, state)

    def offer_halfway(self, tick: int, state: Snapshot) -> bytes:
        """One more keyframe, if they are heavy and earlier ones have left room for it."""
        if self._latest >= HEAVY and self._debt + self._latest <= 0:
            return self.pack(wire.KEYFRAME, tick, state)
        self._owed = tick, state
        return b""

    def make_up(self) -> bytes:
        """The keyframe that was last offered, if that was skipped and no state has followed."""
        return self.pack(wire.KEYFRAME, *self._owed) if self._owed else b""


def pack_snapshot(snapshot: Snapshot, large: Mapping[int, tuple[list[Any], bytes]] = {}) -> bytes:
    """`large` has the arrays that are kept in parts, as `PartWriter.split` gives them."""
    shapes, blocks = [], []
    for index, array in enumerate(snapshot.arrays):
        if not _DTYPES.fullmatch(name := array.dtype.str):
            raise ValueError(f"an array of type {name} differs between platforms")
        shapes.append([name, array.shape, large[index][0]] if index in large else [name, array.shape])
        blocks.append(large[index][1] if index in large else filtered(bits_of(array), 1))
    text = to_json({"state": snapshot.document, "arrays": shapes})
    if len(text) > MAX_STATE_TEXT:
        raise ValueError(f"the state's text passes the limit of {MAX_STATE_TEXT >> 20} MB")
    return b"".join((_LENGTH.pack(len(text)), text, *blocks))


def _text_of(content: bytes) -> tuple[Any, int]:
    """And where the arrays start."""
    offset = _LENGTH.size + _LENGTH.unpack_from(content)[0]
    if offset > _LENGTH.size + MAX_STATE_TEXT:
        raise ValueError(f"its text passes the limit of {MAX_STATE_TEXT >> 20} MB")
    return json.loads(content[_LENGTH.size : offset]), offset


def parts_of(content: bytes) -> list[tuple[list[int], str]]:
    """The ticks and digest of each that a state needs."""
    large = [entry[2] for entry in _text_of(content)[0]["arrays"] if len(entry) > 2]
    return [(ticks, digest) for entries in large for ticks, digest, *_ in entries]


def unpack_snapshot(content: bytes, find: Finder | None = None) -> Snapshot:
    (data, offset), arrays, room = _text_of(content), [], MAX_STATE
    for name, shape, *parts in data["arrays"]:
        if not _DTYPES.fullmatch(name) or not all(type(side) is int and side >= 0 for side in shape):
            raise ValueError(f"an array of {name!r:.20} with shape {shape!r:.40} is not allowed")
        dtype, count = np.dtype(name), math.prod(shape)
        if (room := room - count * dtype.itemsize) < 0:
            raise ValueError(f"its arrays pass the limit of {MAX_STATE >> 20} MB")
        if not parts:
            used = count * dtype.itemsize
            bits = unfiltered(np.frombuffer(content, np.uint8, used, offset), dtype.itemsize, 1)
        elif find is None:
            raise ValueError("only a replay can keep an array in parts")
        else:
            bits, used = joined(parts[0], count, dtype.itemsize, memoryview(content)[offset:], find)
        arrays.append(bits.view(dtype).reshape(shape))
        offset += used
    return Snapshot(dict(data["state"]), arrays)


def unpack_state(content: bytes, find: Finder) -> Snapshot:
    """Refuses what would leave a tree unfit even to be closed. Restoring checks the values within."""
    snapshot = unpack_snapshot(content, find)
    match snapshot.document:
        case {
            "tick": int(), "seed": int(), "winner": int() | None, "time_scale": float(),
            "next_entity": int(limit), "nodes": [_, *_] as nodes,
        }:  # fmt: skip
            known = {0}
        case _:
            raise ValueError("the tree's own entries are missing or wrong")
    for index, node in enumerate(nodes):
        match node:
            case {"entity": int(entity), "parent": int(parent), "name": str()} if (
                0 < entity < limit and entity not in known and parent in known and bool(parent) == bool(index)
            ):
                known.add(entity)
            case _:
                raise ValueError(f"node {index} has no proper place in the tree")
    return snapshot
