"""Keeps numpy arrays that share memory, such as a grid and one of its rows, sharing it after a restore."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from tidewright.ecs.world.errors import StateError

MOST_SHARED_BYTES = 1 << 30
_ALIGNMENT = 16


def owner_of_memory(array: Any) -> object:
    while (base := getattr(array, "base", None)) is not None:
        array = base
    return array


def blocks_of(arrays: Mapping[int, NDArray[Any]]) -> list[list[Any]]:
    """For each run of overlapping arrays, `[size, [number, offset, shape, strides], ...]` in bytes."""
    owners = {id(owner_of_memory(array)) for array in arrays.values() if array.flags.c_contiguous}
    if len(owners) == len(arrays):
        return []
    runs: list[tuple[int, list[int]]] = []
    ends: list[int] = []
    for (start, end), number in sorted((byte_bounds(one), n) for n, one in arrays.items() if one.size):
        if not runs or start >= ends[-1]:
            runs.append((start - start % _ALIGNMENT, []))
            ends.append(end)
        runs[-1][1].append(number)
        ends[-1] = max(ends[-1], end)
    blocks = []
    for (start, numbers), end in zip(runs, ends, strict=True):
        # Fortran order decides what `ravel` shares, and the order in which sums are rounded.
        if len(numbers) > 1 or arrays[numbers[0]].flags.fnc:
            members = [(number, arrays[number]) for number in sorted(numbers)]
            places = [[n, one.ctypes.data - start, list(one.shape), list(one.strides)] for n, one in members]
            blocks.append([end - start, *places])
    return sorted(blocks, key=lambda block: block[1][0])


class Blocks:
    """New memory for what `blocks_of` gave."""

    def __init__(self, blocks: Iterable[list[Any]]) -> None:
        self._places: dict[int, tuple[Any, ...]] = {}
        total = 0
        for size, *places in blocks:
            if (total := total + size) > MOST_SHARED_BYTES:
                raise StateError(f"The saved arrays share more than {MOST_SHARED_BYTES >> 20} MB.")
            memory = np.zeros(size, np.uint8)
            self._places |= {number: (memory, *place) for number, *place in places}

    def copy(self, number: int | None, values: NDArray[Any]) -> NDArray[Any]:
        if number not in self._places or list(values.shape) != self._places[number][2]:
            return values.copy()
        memory, offset, shape, strides = self._places[number]
        array: NDArray[Any] = np.ndarray(shape, values.dtype, memory, offset, strides)
        array[...] = values
        return array
