"""The files in which a fluid's start is kept. docs/reference/water.md gives the format."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.errors import InvalidValueError

FORMAT = 1
SUFFIXES = (".water", ".liquid")
MOST_NUMBERS = 2**25
"""Enough for any liquid. A small file could otherwise unpack to gigabytes."""
LONGEST_HEADING = 4096


class Start(NamedTuple):
    kind: str
    """"water" or "liquid"."""
    cell_size: float
    arrays: Mapping[str, NDArray[np.float32]]


def packed(start: Start) -> bytes:
    shapes = {name: array.shape for name, array in start.arrays.items()}
    heading = {"tidewright": start.kind, "format": FORMAT, "cell_size": start.cell_size, "arrays": shapes}
    numbers = np.concatenate([array.ravel() for array in start.arrays.values()]).astype("<f4")
    planes = numbers.view(np.uint8).reshape(-1, 4).T  # like bytes together pack smaller
    return json.dumps(heading).encode() + b"\n" + zlib.compress(planes.tobytes())


def read_start(path: Path, kind: str, most: int = MOST_NUMBERS) -> Start:
    """Every number is finite. Its reader names the file in an error, and checks what the arrays mean."""
    try:
        with path.open("rb") as file:
            line, body = file.readline(LONGEST_HEADING), file.read(min(path.stat().st_size, 5 * most))
    except OSError as error:
        raise InvalidValueError(f"it cannot be read ({error.strerror}).") from None
    try:
        heading = json.loads(line)
    except (ValueError, RecursionError):
        heading = None
    if not isinstance(heading, dict) or heading.get("tidewright") != kind:
        raise InvalidValueError(f"it is not a {kind}'s start, as the editor keeps one.")
    if heading.get("format") != FORMAT:
        raise InvalidValueError(
            f"it has format {heading.get('format')!r:.20}, and this release reads {FORMAT}."
        )
    cell_size, shapes = heading.get("cell_size"), heading.get("arrays")
    sized = isinstance(cell_size, int | float) and 1e-4 <= cell_size <= 1e5
    if not (sized and isinstance(shapes, dict) and all(map(_is_shape, shapes.values()))):
        raise InvalidValueError("its first line is damaged.")
    counts = [math.prod(shape) for shape in shapes.values()]
    if sum(counts) > most:
        raise InvalidValueError(f"it is far larger than this {kind}, or else damaged.")
    parts = np.split(_numbers(body, sum(counts)), np.cumsum(counts, dtype=np.int64))
    arrays = {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=False)}
    return Start(kind, float(heading["cell_size"]), arrays)


def _is_shape(shape: Any) -> bool:
    is_list = isinstance(shape, list) and len(shape) <= 3
    return is_list and all(type(side) is int and 0 <= side < 2**21 for side in shape)


def _numbers(body: bytes, count: int) -> NDArray[np.float32]:
    stream = zlib.decompressobj()
    try:
        planes = stream.decompress(body, 4 * count + 1)
    except zlib.error:
        planes = b""
    if len(planes) != 4 * count or not stream.eof:
        raise InvalidValueError("it is damaged, or cut short.")
    numbers = np.frombuffer(planes, np.uint8).reshape(4, -1).T.copy().view("<f4").ravel()
    if not np.isfinite(numbers).all():
        raise InvalidValueError("it holds a number that is not finite.")
    return numbers
