"""Quick forms of the numpy calls whose overhead is most of their cost on a few rows.

`any`, `all`, `min` and `max` each cost as much as three to six additions, and a Python float as an
operand adds half of one.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

ONE = np.array(1.0)
_BOOL = np.dtype(bool)


def some(values: NDArray[Any]) -> bool:
    return 1 in (values if values.dtype is _BOOL else values.astype(bool)).tobytes()


def every(flags: NDArray[np.bool_]) -> bool:
    return 0 not in flags.tobytes()


def least(values: NDArray[Any]) -> float:
    """NaN if any is NaN. There must be at least one."""
    return float(values.item(values.argmin()))


def greatest(values: NDArray[Any]) -> float:
    """NaN if any is NaN. There must be at least one."""
    return float(values.item(values.argmax()))


@functools.cache
def keep_freed_memory() -> None:
    """Have glibc keep the memory of freed arrays, and not fault it in again for each tick's new ones.

    It gives back all that is free beyond twice the largest block that it has unmapped, so unmap a large one.
    """
    np.empty(16 << 20, np.uint8)
