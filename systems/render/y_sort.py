"""Draws the children of a node with `y_sort_enabled` from the top down."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


class YSort(NamedTuple):
    """The nodes beneath one that sorts, cut into units that are each drawn whole."""

    rows: Numbers
    """In tree order."""
    heads: Numbers
    """The row whose height places each unit."""
    starts: Numbers
    sizes: Numbers

    def apply(self, y: NDArray[np.float64], order: Numbers) -> None:
        """Move each unit within the places that they all have in tree order."""
        ranked = (-y.take(self.heads)).argsort(kind="stable")
        sizes, starts = self.sizes.take(ranked), np.empty_like(self.starts)
        starts[ranked] = sizes.cumsum() - sizes
        order[self.rows] += (starts - self.starts).repeat(self.sizes)


def y_sorts(nodes: Sequence[tuple[int, int, bool]]) -> list[YSort]:
    """Given each `Node2D` in tree order: its row, the index of the one above or -1, and whether it sorts.

    A child that sorts too has its children sorted among its siblings.
    """
    ends = list(range(1, len(nodes) + 1))
    for index in reversed(range(len(nodes))):
        if (above := nodes[index][1]) >= 0:
            ends[above] = max(ends[above], ends[index])
    units: dict[int, list[int]] = {}
    top_of: dict[int, int] = {}
    for index, (_, above, sorts) in enumerate(nodes):
        if sorts or above in top_of:
            units.setdefault(top := top_of.get(above, index), []).append(index)
            if sorts:
                top_of[index] = top
    all_rows, found = np.array([row for row, _, _ in nodes], np.int64), []
    for top, heads in units.items():
        rows, starts = all_rows[top : ends[top]], np.array(heads) - top
        found.append(YSort(rows, rows[starts], starts, np.diff(starts, append=len(rows))))
    return found
