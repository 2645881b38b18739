"""Turns rows of numbers into bytes that deflate well, and loses nothing."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.signedinteger[Any]]
MAX_ORDER = 4


def bits_of(array: NDArray[Any]) -> Bits:
    """Its items in a row, as integers of the same width."""
    return array.reshape(-1).view(f"<i{array.dtype.itemsize}")


def filtered(bits: Bits, order: int) -> bytes:
    """Neighbours are alike, so their differences are small numbers, whose high bytes are runs of zeros."""
    size = bits.dtype.itemsize
    for _ in range(order):
        bits = _differences(bits)
    zigzag = ((bits << 1) ^ (bits >> (8 * size - 1))).astype(f"<i{size}", copy=False)
    # Unlike `tobytes`, `copy` lets other threads run while it transposes.
    return bytes(zigzag.view(np.uint8).reshape(-1, size).T.copy().data)


def unfiltered(planes: NDArray[np.uint8], size: int, order: int) -> Bits:
    """`size` is the bytes in an item."""
    items = np.empty((len(planes) // size, size), np.uint8)
    for place, plane in enumerate(planes.reshape(size, -1)):
        items[:, place] = plane
    zigzag = items.reshape(-1).view(f"<u{size}")
    bits: Bits = ((zigzag >> 1) ^ -(zigzag & 1)).astype(f"<i{size}")
    for _ in range(order):
        np.cumsum(bits, dtype=bits.dtype, out=bits)
    return bits


def best_order(bits: Bits) -> tuple[int, int]:
    """The order that leaves the fewest binary digits, and how many. It is high for a smooth row."""
    digits = [_digits(bits)]
    while len(digits) <= MAX_ORDER and digits[-1]:
        bits = _differences(bits)
        digits.append(_digits(bits))
    return digits.index(min(digits)), min(digits)


def _differences(bits: Bits) -> Bits:
    steps = bits.copy()
    steps[1:] -= bits[:-1]
    return steps


def _digits(bits: Bits) -> int:
    """With a sign for each item but the zeros. A float's exponent counts them."""
    exponents = bits.astype(np.float32).view(np.int32) >> 23 & 0xFF
    return int(exponents.sum(dtype=np.int64)) - 125 * int(np.count_nonzero(exponents))
