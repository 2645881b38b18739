"""An adaptive binary arithmetic coder, for kernels. The same calls write and read.

Each takes a value, which a reader ignores, and returns the value that was coded.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Array, Record, inlined

_ALL, _CERTAIN = 0xFFFFFFFF, 1 << 16
_SLOWEST = 60  # the most bits that a context's odds are a mean of
_RATES = _CERTAIN // np.arange(2, _SLOWEST + 3)
NUMBER_CONTEXTS = 128


class Interval(Record):
    reading: bool
    low: int
    high: int
    window: int  # a reader's last four bytes
    used: int  # bytes, of which any past the end of the data are zeros or are lost


class Odds(Record):
    lean: np.int32  # how far the chance of a 1 is above a half, in 65,536ths
    seen: np.int32


class Coder(NamedTuple):
    interval: Array[Interval]
    odds: Array[Odds]  # for each context
    data: Array[np.uint8]


def writer(room: int, contexts: int) -> Coder:
    return _coder(np.empty(room, np.uint8), contexts, (False, 0, _ALL, 0, 0))


def reader(data: bytes, contexts: int) -> Coder:
    window = int.from_bytes(data[:4].ljust(4, b"\0"))
    return _coder(np.frombuffer(data, np.uint8).copy(), contexts, (True, 0, _ALL, window, 4))


def _coder(data: Any, contexts: int, start: tuple[int, ...]) -> Coder:
    interval: Any = np.array([start], Interval.dtype)
    return Coder(interval, Odds.zeros(contexts), data)


def written(coder: Coder) -> bytes | None:
    """None if they did not fit."""
    _, low, _, _, used = np.asarray(coder.interval).item()
    return bytes(np.asarray(coder.data)[:used]) + int(low).to_bytes(4) if used <= len(coder.data) else None


def is_read(coder: Coder) -> bool:
    """Whether a reader has ended as its writer did. One that has gone astray hardly ever does."""
    _, low, _, window, used = np.asarray(coder.interval).item()
    return bool(used == len(coder.data) and window == low)


@inlined
def code_by_chance(coder: Coder, chance: int, bit: int) -> int:
    interval, data = coder.interval[0], coder.data
    low, high = interval.low, interval.high
    middle = low + ((high - low) * chance >> 16)
    if interval.reading:
        bit = int(interval.window <= middle)
    low, high = low if bit else middle + 1, middle if bit else high
    while low ^ high < 1 << 24:
        if interval.reading:
            byte = int(data[interval.used]) if interval.used < len(data) else 0
            interval.window = interval.window << 8 & _ALL | byte
        elif interval.used < len(data):
            data[interval.used] = np.uint8(low >> 24)
        low, high, interval.used = low << 8 & _ALL, high << 8 & _ALL | 0xFF, interval.used + 1
    interval.low, interval.high = low, high
    return bit


@inlined
def code_bit(coder: Coder, context: int, bit: int) -> int:
    odds = coder.odds[context]
    lean, seen = int(odds.lean), int(odds.seen)
    bit = code_by_chance(coder, _CERTAIN // 2 + lean, bit)
    target = _CERTAIN // 2 - 64 if bit else 64 - _CERTAIN // 2
    odds.lean = np.int32(lean + ((target - lean) * _RATES[seen] >> 16))
    odds.seen = np.int32(min(seen + 1, _SLOWEST))
    return bit


@inlined
def code_number(coder: Coder, context: int, number: int) -> int:
    """One of 32 bits: how many digits it has, then those after the first, then its sign.

    It takes `NUMBER_CONTEXTS`, from `context` on.
    """
    size, digits, node = abs(number), 0, 1
    while size >> digits:
        digits += 1
    for place in range(5, -1, -1):
        node = 2 * node + code_bit(coder, context + node, digits >> place & 1)
    digits = min(node - 64, 32)
    if not digits:
        return 0
    found = 1 if digits == 1 else 2 + code_bit(coder, context + 64 + digits, size >> digits - 2 & 1)
    for place in range(digits - 3, -1, -1):
        found = 2 * found + code_by_chance(coder, _CERTAIN // 2, size >> place & 1)
    return -found if code_by_chance(coder, _CERTAIN // 2, int(number < 0)) else found
