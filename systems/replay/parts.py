"""Keeps large arrays in parts, each a chunk that later states share. A state holds only what has changed."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tidewright.systems.replay.chunks import Index, content_at
from tidewright.systems.replay.fields import packed_changes, with_changes
from tidewright.systems.replay.filters import MAX_ORDER, Bits, best_order, bits_of, filtered, unfiltered

LARGE = 2**16
"""The fewest items of an array that is kept in parts."""
PART_ITEMS = 2**18
"""Few enough that a damaged byte in a part can always be put right."""
SPARE_AT = 3
"""The state that is this many to use a part writes it again, so that its loss costs none from there on."""
Finder = Callable[[list[int], str], bytes]
"""Gives the content of a part, from the ticks of its copies and its digest."""


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@dataclass
class _Part:
    digest: str
    bits: Bits
    order: int
    digits: int
    latest: Bits  # the same items in the last state
    wasted: int = 0  # digits that a part of each state's own would have saved the next


class PartWriter:
    """One for each file. An array is compared with that of the last state which had its type and shape."""

    def __init__(self) -> None:
        self._parts: dict[tuple[Any, ...], _Part] = {}
        self._copies: dict[str, list[int]] = {}
        self._uses: Counter[str] = Counter()

    def split(
        self, arrays: list[NDArray[Any]], tick: int, write: Callable[[bytes], None]
    ) -> dict[int, tuple[list[Any], bytes]]:
        """By each large array's index, its entries and its changes. `write` takes the new parts."""
        before, self._parts, seen, found = self._parts, {}, Counter[Any](), {}
        used: set[str] = set()
        for index, array in enumerate(arrays):
            if array.size < LARGE:
                continue
            seen[kind := (array.dtype, array.shape)] += 1
            entries, changes, whole = [], [], bits_of(array)
            for start in range(0, array.size, PART_ITEMS):
                key, bits = (kind, seen[kind], start), whole[start : start + PART_ITEMS]
                part = before.get(key)
                width = min(array.shape[-1], len(bits)) if array.dtype == np.float32 else 0
                if part is None or (change := _change(part, bits, width)) is None:
                    part, change = _new_part(bits), b""
                self._parts[key] = part
                part.latest[:] = bits  # keeping the snapshot's would make the next wait for new memory
                if part.digest not in used:
                    used.add(part.digest)
                    self._count_use(part, tick, write)
                entries.append([list(self._copies[part.digest]), part.digest, len(change), width])
                changes.append(change)
            found[index] = entries, b"".join(changes)
        return found

    def _count_use(self, part: _Part, tick: int, write: Callable[[bytes], None]) -> None:
        self._uses[part.digest] += 1
        if self._uses[part.digest] in (1, SPARE_AT):
            self._copies.setdefault(part.digest, []).append(tick)
            write(_packed(part.bits, part.order))


def _packed(bits: Bits, order: int) -> bytes:
    return bytes([order]) + filtered(bits, order)


def _new_part(bits: Bits) -> _Part:
    order, digits = best_order(bits)
    return _Part(digest_of(_packed(bits, order)), bits.copy(), order, digits, bits.copy())


def _change(part: _Part, bits: Bits, width: int) -> bytes | None:
    """None once the items have drifted so far from the part that a new one pays for itself."""
    changed = bits != part.bits
    if not changed.any():
        return b""
    if width:
        if (change := packed_changes(part.bits, bits, width)) is None:
            return None
        settled = np.count_nonzero(changed & (bits == part.latest)) / np.count_nonzero(changed)
        part.wasted += int(8 * len(change) * settled)
        digits = 8 * len(change) + part.wasted
        return change if digits < 0.9 * part.digits or digits < best_order(bits)[1] else None
    differences = bits[changed] - part.bits[changed]
    order, digits = best_order(differences)
    recent = bits != part.latest
    part.wasted += max(digits - best_order(bits[recent] - part.latest[recent])[1], 0)
    if digits + part.wasted >= 0.9 * part.digits:  # the marks cost something too
        return None
    return np.packbits(changed).tobytes() + _packed(differences, order)


def joined(entries: Any, count: int, size: int, changes: memoryview, find: Finder) -> tuple[Bits, int]:
    """An array's `count` items of `size` bytes, and how many bytes of `changes` were its own."""
    whole, used = np.empty(count, f"<i{size}"), 0
    for start, (ticks, digest, length, *width) in zip(range(0, count, PART_ITEMS), entries, strict=True):
        bits = whole[start : start + PART_ITEMS]
        bits[:] = _unpacked(np.frombuffer(find(ticks, digest), np.uint8), len(bits), size)
        if not 0 <= length <= len(changes) - used:
            raise ValueError("a part's changes are cut short")
        change, used = np.frombuffer(changes[used : used + length], np.uint8), used + length
        if length and any(width):  # format 2 has no width
            if size != 4:
                raise ValueError("only float32 is kept as a field")
            bits[:] = with_changes(bits, change.tobytes(), width[0])
        elif length:
            marks = (len(bits) + 7) // 8
            changed = np.unpackbits(change[:marks], count=len(bits)).view(bool)
            bits[changed] += _unpacked(change[marks:], int(np.count_nonzero(changed)), size)
    return whole, used


def _unpacked(data: NDArray[np.uint8], count: int, size: int) -> Bits:
    if len(data) != 1 + count * size or data[0] > MAX_ORDER:
        raise ValueError("a part does not fit its array")
    return unfiltered(data[1:], size, int(data[0]))


class PartReader:
    """Finds parts by their digests, reading each of a tick's only once to do so."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._offsets: dict[str, int] = {}
        self._searched: Counter[int] = Counter()

    def content(self, file: BinaryIO, ticks: list[int], digest: str) -> bytes:
        if digest in self._offsets:
            return content_at(file, self._offsets[digest])
        for found, content in self._search(file, ticks):
            if found == digest:
                return content
        raise ValueError(f"its part {digest!r:.20} is missing")

    def has(self, file: BinaryIO, ticks: list[int], digest: str) -> bool:
        return digest in self._offsets or any(one == digest for one, _ in self._search(file, ticks))

    def _search(self, file: BinaryIO, ticks: list[int]) -> Iterator[tuple[str, bytes]]:
        for tick in ticks:
            for offset in self._index.offsets_at(tick)[self._searched[tick] :]:
                self._searched[tick] += 1
                with suppress(ValueError):  # it is damaged, and there may be another copy
                    digest = digest_of(content := content_at(file, offset))
                    self._offsets[digest] = offset
                    yield digest, content
