"""Codes how a field of float32 has changed, such as a water's, and loses nothing.

Each item's change is guessed from those before it and beneath it, and only the miss is written.
A number that is a whole count of `GRAIN` has its miss counted in those, as a large water's are.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, threaded
from tidewright.systems.replay.filters import Bits
from tidewright.systems.replay.range_coder import (
    NUMBER_CONTEXTS,
    Coder,
    code_bit,
    code_number,
    is_read,
    reader,
    writer,
    written,
)

GRAIN, MOST_GRAINS = 2.0**-18, 2.0**24
_RUN = 16  # items that one bit passes over, if none has changed
_SAME, _GRAINS, _FLOAT = range(3)
_GUESSES, _SCALES = 8, 32
# Where the contexts begin: of runs, of an item's kind, and of its miss.
_RUNS, _KINDS, _MISSES = 0, 4, 64
_CONTEXTS = _MISSES + 2 * _SCALES * NUMBER_CONTEXTS


def packed_changes(base: Bits, bits: Bits, width: int) -> bytes | None:
    """The items are in rows of `width`. None if the changes would take more than the items do."""
    coder = writer(bits.nbytes, _CONTEXTS)
    _code(coder, base, bits.copy(), width)
    return written(coder)


def with_changes(base: Bits, changes: bytes, width: int) -> Bits:
    if type(width) is not int or not 0 < width <= len(base):
        raise ValueError("a part's rows do not fit it")
    _code(coder := reader(changes, _CONTEXTS), base, bits := base.copy(), width)
    if not is_read(coder):
        raise ValueError("a part's changes do not fit it")
    return bits


def _code(coder: Coder, base: Any, bits: Any, width: int) -> None:
    length = len(bits) + 3 * width + 3
    scratch: Any = np.zeros(length), np.zeros(length, np.uint8), np.zeros((width + 2, _GUESSES))
    code_changes(coder, base, bits, *scratch)


@inlined
def _value(bits: int) -> float:
    """0 for what is too large to calculate with, or is no number."""
    value = float(np.float64(np.int32(bits).view(np.float32)))
    return value if abs(value) < 1e9 else 0.0


@inlined
def _bits(value: float) -> int:
    return int(np.int64(np.float32(value).view(np.int32)))


@inlined
def _in_order(bits: int) -> int:
    """Negative floats count the other way. It is its own inverse."""
    return bits ^ bits >> 31 & 0x7FFFFFFF


@inlined
def _wrapped(number: int) -> int:
    return (number + 2**31 & 0xFFFFFFFF) - 2**31


@inlined
def _grains(value: float) -> int:
    return math.floor(max(min(value / GRAIN, MOST_GRAINS), -MOST_GRAINS) + 0.5)


@inlined
def _guesses(changes: Array[float], at: int, width: int) -> tuple[float, ...]:
    """Polynomials of low order, along the row and across it."""
    w, ww, www = changes[at - 1], changes[at - 2], changes[at - 3]
    s, ss, sss = changes[at - width], changes[at - 2 * width], changes[at - 3 * width]
    sw, sww, ssw = changes[at - width - 1], changes[at - width - 2], changes[at - 2 * width - 1]
    along, across = 2 * w - ww, 2 * s - ss
    return (
        0.5 * (w + s),
        w + s - sw,
        along,
        across,
        3 * (w - ww) + www,
        3 * (s - ss) + sss,
        along + s - 2 * sw + sww,
        across + w - 2 * sw + ssw,
    )


@inlined
def _code_item(
    coder: Coder, base: int, bits: int, guess: float, doubt: float, around: int
) -> tuple[int, int]:
    """Returns its bits and its kind. `guess` is of its change, and `around` has its neighbours' kinds."""
    context = _KINDS + 6 * around + 2 * (int(abs(guess) > GRAIN / 2) + int(abs(guess) > 2 * GRAIN))
    if code_bit(coder, context, int(bits == base)):
        return base, _SAME
    guess += _value(base)
    grains, first, guessed = _grains(_value(bits)), _grains(guess), _bits(guess)
    whole = code_bit(coder, context + 1, int(_bits(grains * GRAIN) == bits))
    unit = _bits(GRAIN) >> 23 if whole else (guessed >> 23 & 0xFF) - 23  # as an exponent, like the doubt's
    scale = max(min((_bits(doubt) >> 23) - unit + 2, _SCALES - 1), 0)
    miss = grains - first if whole else _wrapped(_in_order(bits) - _in_order(guessed))
    miss = code_number(coder, _MISSES + (2 * scale + whole) * NUMBER_CONTEXTS, miss)
    if whole:
        return _bits((first + miss) * GRAIN), _GRAINS
    return _in_order(_wrapped(_in_order(guessed) + miss)), _FLOAT


@threaded
def code_changes(
    coder: Coder,
    base: Array[np.int32],
    bits: Array[np.int32],
    changes: Array[float],
    kinds: Array[np.uint8],
    errors: Matrix[float],
) -> None:
    """A reader's `bits` begin as `base`. Each guess counts for more, the less it has erred nearby.

    `changes` and `kinds` have a margin before their items. `errors` has the latest of each column.
    """
    width, margin, differs = len(errors) - 2, len(changes) - len(bits), 0
    for start in range(0, len(bits), _RUN):
        end, found = min(start + _RUN, len(bits)), 0
        for index in range(start, end):
            found |= int(bits[index] != base[index])
        differs = code_bit(coder, _RUNS + 2 * differs + int(kinds[margin + start - width] != _SAME), found)
        for index in range(start, end if differs else start):
            at, column = margin + index, index % width + 1
            guesses, total, weights, doubt = _guesses(changes, at, width), 0.0, 0.0, 0.0
            for one in range(_GUESSES):
                error = errors[column - 1, one] + errors[column, one] + errors[column + 1, one] + 1e-20
                weight = 1 / (error * error)
                total, weights, doubt = (
                    total + weight * guesses[one],
                    weights + weight,
                    doubt + weight * error,
                )
            old, around = int(np.int64(base[index])), 3 * int(kinds[at - 1]) + int(kinds[at - width])
            new, kind = _code_item(
                coder, old, int(np.int64(bits[index])), total / weights, doubt / weights, around
            )
            bits[index], kinds[at], changes[at] = np.int32(new), np.uint8(kind), _value(new) - _value(old)
            for one in range(_GUESSES):
                before = errors[column - 1, one] + errors[column, one]
                errors[column, one] = 0.5 * abs(changes[at] - guesses[one]) + 0.25 * before
