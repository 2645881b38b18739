"""What the twins of shaders/water/coupling share: pass.glsl, for kernels."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Matrix, inlined
from tidewright.systems.gpu.scalars import Float, unsigned
from tidewright.systems.water.solver import checks
from tidewright.systems.water.solver.grid import DEPTH, ICE, SOLID

WET = 1e-4  # m: a cell with less has no surface to speak of
MAX_HEIGHT, MAX_SPEED = Float(checks.MAX_HEIGHT), Float(checks.MAX_SPEED)
LEAST_SHARE = Float(1e-6)  # of a point's weights: with less on water, it is on land


class Lake(NamedTuple):
    """A grid and its layers. One that is switched off has no channels."""

    columns: int
    rows: int
    width: int  # with the ghosts
    first: int  # the cell at its lower left
    flow: Matrix[np.float32]
    cover: Matrix[np.float32]
    froth: Matrix[np.float32]


@inlined
def cell_at(lake: Lake, x: int, y: int) -> int:
    return unsigned(lake.first + y * lake.width + x)


@inlined
def is_clear(lake: Lake, x: int, y: int) -> bool:
    """Whether a cell and the eight round it are sure to be liquid. It is only a short cut."""
    return len(lake.cover) == 0 and 0 < x < lake.columns - 1 and (lake.rows == 1 or 0 < y < lake.rows - 1)


@inlined
def is_liquid(lake: Lake, x: int, y: int) -> bool:
    if not (0 <= x < lake.columns and 0 <= y < lake.rows):
        return False
    cell = cell_at(lake, x, y)
    return len(lake.cover) == 0 or lake.cover[ICE, cell] + lake.cover[SOLID, cell] == 0


@inlined
def is_wet(lake: Lake, x: int, y: int) -> bool:
    return is_liquid(lake, x, y) and bool(lake.flow[DEPTH, cell_at(lake, x, y)] > Float(WET))
