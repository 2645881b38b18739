"""Shares a pass's strips among the processor's cores. The results do not depend on how."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from tidewright.ecs.world.compiling.compiler import processors
from tidewright.systems.water.solver.cpu_kernel import LINES

THREADS = min(processors(), 8)  # more would only wait for memory
LEAST_SHARE = 12_000  # cells: fewer take less time than waking a thread


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS - 1, "water")


def cells_in(strips: Any) -> Any:
    return (strips["right"] - strips["left"]) * (strips["top"] - strips["bottom"])


class Shares:
    """Strips that can be done in any order if `split`, and otherwise only by one thread."""

    def __init__(self, strips: Any, *, split: bool = True) -> None:
        cells = cells_in(strips)
        total, width = int(cells.sum()), int((strips["right"] - strips["left"]).max(initial=0))
        count = max(min(THREADS, total // LEAST_SHARE), 1) if split else 1
        cuts = np.searchsorted(np.cumsum(cells) - cells / 2, np.arange(1, count) * total / count)
        self._first, *self._others = [
            (part, np.zeros((LINES, 2 * width + 16), np.float32)) for part in np.split(strips, cuts)
        ]

    def run(self, kernel: Callable[..., None], *arguments: Any) -> None:
        if not self._others:
            kernel(*self._first, *arguments)
            return
        futures = [_pool(os.getpid()).submit(kernel, *share, *arguments) for share in self._others]
        kernel(*self._first, *arguments)
        for share, future in zip(self._others, futures, strict=True):
            if future.cancel():  # the other cores are busy
                kernel(*share, *arguments)
            else:
                future.result()
