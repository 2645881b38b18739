"""Finds a river's steady flow on a coarser grid than its own, which is far quicker."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.systems.water.solver import Water

WET = 0.01  # m


def rough_flow(water: Water, factor: int) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """The depth and velocity on `water`'s grid that settle in cells `factor` times as wide."""
    bed, (rows, columns) = water.bed, water.shape
    across = max(min(factor, columns // 2, rows // 2 if rows > 1 else factor), 1)
    down = across if rows > 1 else 1

    def coarse(field: ArrayLike) -> Any:
        if np.ndim(field) == 0:
            return field
        whole = np.pad(np.asarray(field, float), ((0, -rows % down), (0, -columns % across)), "edge")
        return sum(whole[j::down, i::across] for j in range(down) for i in range(across)) / (down * across)

    def fine(field: NDArray[np.floating]) -> NDArray[np.floating]:
        return field.repeat(down, 0).repeat(across, 1)[:rows, :columns]

    wet = water.depth > WET
    level = coarse(water.surface * wet) / np.maximum(coarse(wet), 1e-9)
    depth = np.maximum(level - coarse(bed), 0) * (coarse(wet) > 0)
    rough = Water(coarse(bed), depth, water.cell_size * across, None, backend="numpy", edges=water.edges)
    rough.friction, rough.manning = coarse(water.friction), coarse(water.manning)
    rough.sources, rough.wind = water.sources, water.wind
    rough.settle()
    surface, velocity = np.where(rough.depth > WET, rough.surface, -np.inf), rough.velocity
    rough.release()
    # A coarse cell on the bank is dry, though part of it lies under the water beside it.
    wide = np.pad(surface, 1, "edge")
    beside = np.max(
        [wide[j : j + len(surface), i : i + surface.shape[1]] for j, i in np.ndindex(3, 3)], axis=0
    )
    surface = fine(np.where(np.isfinite(surface), surface, beside))
    depth = np.where(np.isfinite(surface), np.maximum(surface - bed, 0), water.depth)
    return depth, fine(velocity) * (depth > WET)[..., None]
