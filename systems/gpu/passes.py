"""A pass is a kernel that is also a compute shader: `translation.py` makes the GLSL from its source.

Its parameters are arrays, one `Record` of settings, and whole numbers, in that order. Its body is one loop
over `across`, or two nested, and each turn of the inner one is an invocation. So no turn may read what
another writes, and turns add to the same place only in whole numbers, whose sum has no order.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tidewright.ecs.world.kernels import Array, inlined

if TYPE_CHECKING:  # to a kernel it is a whole number like any other, and only its storage differs
    Int = int
else:
    Int = np.int32
across = range


@inlined
def atomic_add(counters: Array[Int], index: int, value: int) -> int:
    """Returns what it was. A `+=` on a record's whole number is atomic too."""
    before = int(counters[index])
    counters[index] = Int(before + value)
    return before
