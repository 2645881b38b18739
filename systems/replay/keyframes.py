"""A snapshot as bytes that deflate well and lose nothing."""

from __future__ import annotations

import json
import math
import re
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.systems.replay.format import MAX_STATE_TEXT, to_json

_DTYPES = re.compile(r"\|[biu]1|<[iuf][248]")
_LENGTH = struct.Struct("<I")


def pack_snapshot(snapshot: Snapshot) -> bytes:
    shapes = [[array.dtype.str, array.shape] for array in snapshot.arrays]
    if odd := [name for name, _ in shapes if not _DTYPES.fullmatch(str(name))]:
        raise ValueError(f"an array of type {odd[0]} differs between platforms")
    text = to_json({"state": snapshot.document, "arrays": shapes})
    if len(text) > MAX_STATE_TEXT:
        raise ValueError(f"the state's text passes the limit of {MAX_STATE_TEXT >> 20} MB")
    return b"".join((_LENGTH.pack(len(text)), text, *map(_filter, snapshot.arrays)))


def unpack_snapshot(content: bytes) -> Snapshot:
    offset = _LENGTH.size + _LENGTH.unpack_from(content)[0]
    if offset > _LENGTH.size + MAX_STATE_TEXT:
        raise ValueError(f"its text passes the limit of {MAX_STATE_TEXT >> 20} MB")
    data, arrays = json.loads(content[_LENGTH.size : offset]), []
    for name, shape in data["arrays"]:
        if not _DTYPES.fullmatch(name) or not all(type(side) is int and side >= 0 for side in shape):
            raise ValueError(f"an array of {name!r:.20} with shape {shape!r:.40} is not allowed")
        dtype = np.dtype(name)
        planes = np.frombuffer(content, np.uint8, math.prod(shape) * dtype.itemsize, offset)
        arrays.append(_unfilter(planes, dtype, tuple(shape)))
        offset += len(planes)
    return Snapshot(dict(data["state"]), arrays)


def unpack_state(content: bytes) -> Snapshot:
    """Refuses what would leave a tree unfit even to be closed. Restoring checks the values within."""
    snapshot = unpack_snapshot(content)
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


def _filter(array: NDArray[Any]) -> bytes:
    """Neighbours are alike, so their bits differ by small numbers, whose high bytes are runs of zeros."""
    size = array.dtype.itemsize
    bits = array.reshape(-1).view(f"<i{size}")
    steps = bits.copy()
    steps[1:] -= bits[:-1]
    zigzag = (steps << 1) ^ (steps >> (8 * size - 1))
    return bytes(zigzag.astype(f"<i{size}", copy=False).view(np.uint8).reshape(-1, size).T.tobytes())


def _unfilter(planes: NDArray[np.uint8], dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    whole = np.dtype(f"<u{dtype.itemsize}")
    zigzag = np.ascontiguousarray(planes.reshape(dtype.itemsize, -1).T).reshape(-1).view(whole)
    steps = (zigzag >> 1) ^ -(zigzag & 1)
    return np.cumsum(steps, dtype=whole).astype(whole, copy=False).view(dtype).reshape(shape)
