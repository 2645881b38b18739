"""Takes water out of the grid and pours it in, at once. Each amount is measured, so volume can be kept."""

import math

import numpy as np

from tidewright.systems.water.solver.basin import Basin
from tidewright.systems.water.solver.checks import HUGE, MAX_HEIGHT
from tidewright.systems.water.solver.discs import DRAIN
from tidewright.systems.water.solver.disturbances import stored
from tidewright.systems.water.solver.grid import BED, DEPTH, F64, GHOSTS, Cells
from tidewright.systems.water.solver.uniforms import GRAVITY

LEAST_HEAD = 1e-3  # m: less clings to a rim
APPROACH = 4  # cells from which a rim draws. One alone would be drawn down, and understate the head.


def _add(basin: Basin, cells: Cells, depths: F64) -> float:
    """Returns the volume that the cells really gained."""
    flow = basin.backend.take("flow", cells)
    before = flow[DEPTH].astype(np.float64)
    flow[DEPTH] = stored(np.clip(before + depths, 0, MAX_HEIGHT))
    basin.put("flow", cells, flow)
    return math.fsum((flow[DEPTH] - before).tolist()) * basin.grid.cell_area


def run_drains(basin: Basin, seconds: float) -> None:
    for index, disc in basin.drains:
        fall = min(disc.amounts[0] * seconds, HUGE)
        basin.tiles.touch_box(*disc.box)
        if taken := basin.backend.passes.edit_disc(DRAIN, disc._replace(amounts=(fall, 0, 0, 0))):
            basin.cpu.instruments.count_drained(index, taken, basin.grid.cell_area)


def overflow(basin: Basin, right: bool, rim: float, seconds: float) -> tuple[float, float, float]:
    """Let a side view pour over one end. Returns the volume, and the height and depth at which it leaves.

    The end is a broad-crested weir: the flow over it is critical, at two thirds of the head.
    """
    grid = basin.grid
    cells = GHOSTS + np.arange(grid.columns)[:: -1 if right else 1][:APPROACH]
    flow = basin.backend.take("flow", cells).astype(np.float64)
    crest = max(rim, flow.item(BED, 0))
    heads = flow[DEPTH] + flow[BED] - crest
    count = int(np.cumprod((heads >= LEAST_HEAD) & (flow[BED] <= crest) & basin.liquid[cells]).sum())
    if not count:
        return 0.0, crest, 0.0
    depth = math.fsum(heads[:count].tolist()) / count * 2 / 3
    fall = depth * math.sqrt(GRAVITY * depth) * seconds / (count * grid.cell_size)
    return -_add(basin, cells[:count], -np.minimum(fall, heads[:count])), crest, depth


def pour(basin: Basin, x: float, volume: float, radius: float) -> None:
    """Add to a side view, wet or dry. What falls on ice or an obstacle runs to the nearest open cell."""
    cells, reach = basin.disc((x, 0.0), radius, at_least=1.5)
    weights = (1 - reach) * basin.liquid[cells]
    if not weights.any():
        # With no open cell, it freezes onto the ice.
        free = np.flatnonzero(basin.liquid if basin.liquid.any() else basin.cpu.ice)
        cells = free[[np.abs(free - GHOSTS + 0.5 - x / basin.grid.cell_size).argmin()]]
        weights, basin.obstacles = np.ones(1), None
    _add(basin, cells, weights * (volume / (math.fsum(weights.tolist()) * basin.grid.cell_area)))
