"""What can be queued for the water, and the passes that apply it before the next step."""

import functools

import numpy as np

from tidewright.systems.gpu.scalars import TINY
from tidewright.systems.water.solver import discs, points
from tidewright.systems.water.solver.bins import boxes_round
from tidewright.systems.water.solver.checks import HUGE
from tidewright.systems.water.solver.grid import F32, F64, Grid
from tidewright.systems.water.solver.passes import Passes
from tidewright.systems.water.solver.tiles import Tiles

# The columns of each kind's rows, in the order that the kinds are applied. Lengths are in cells.
KINDS = {
    "splash": ("x", "y", "radius", "depth", "foam"),
    "displace": ("x", "y", "volume"),
    "push": ("x", "y", "impulse_x", "impulse_y"),
    "foam": ("x", "y", "amount"),
    "dye": ("x", "y", "radius", "red", "green", "blue", "concentration"),
}
_SPREAD = {"displace": points.DISPLACE, "push": points.PUSH, "foam": points.FOAM}
MOST_POINTS = 8192  # in one pass: Mesa's software GL ends a shader's loops after 65,535 turns


def snap(values: F64, bits: int) -> F64:
    """Round to a multiple of 2^-bits, so that the last bits of a platform's sine cannot reach the water."""
    scale = _power_of_two(bits)
    snapped: F64 = np.rint(values * scale) / scale + 0.0
    return snapped


@functools.cache
def _power_of_two(bits: int) -> F64:
    return np.array(float(1 << bits))


def stored(values: F64) -> F32:
    """As float32, with tiny values rounded to +0 long before they become denormal."""
    single = values.astype(np.float32)
    return np.where(np.abs(single) < TINY, np.float32(0), single)


def crater(grid: Grid, radius: float) -> tuple[float, int]:
    """Its rim's radius, and the k for which (1 - s)² (ks - 1) encloses no volume.

    s is the distance squared over the rim's.
    """
    k, reach = (7, 2.6458) if grid.dimensions == 1 else (4, 2)
    return max(radius, 1.5) * reach, k


def disturb(grid: Grid, passes: Passes, tiles: Tiles, kind: str, rows: F64) -> None:
    if kind in _SPREAD:
        _spread(grid, passes, tiles, _SPREAD[kind], rows)
        return
    for x, y, radius, *amounts in rows.tolist():
        if kind == "splash":
            rim, k = crater(grid, radius)
            disc = discs.disc_at(grid, x, y, rim, amounts[0], k, amounts[1])
        else:
            disc = discs.disc_at(grid, x, y, max(radius, 1.0), *amounts)
        if disc:
            tiles.touch_box(*disc.box)
            passes.edit_disc(discs.SPLASH if kind == "splash" else discs.DYE, disc)


def _spread(grid: Grid, passes: Passes, tiles: Tiles, kind: int, rows: F64) -> None:
    x, y = rows[:, 0], rows[:, 1]
    rows = rows[(x >= 0) & (x < grid.columns) & (y >= 0) & (y < grid.rows)]
    table = np.zeros((len(rows), 8), np.float32)
    table[:, :2] = whole = np.floor(rows[:, :2])
    table[:, 2:4] = rows[:, :2] - whole
    table[:, 4 : rows.shape[1] + 2] = stored(np.clip(rows[:, 2:] / grid.cell_area, -HUGE, HUGE))
    for start in range(0, len(table), MOST_POINTS):
        part = table[start : start + MOST_POINTS]
        boxes = boxes_round(grid, part, behind=2 if kind == points.PUSH else 1)
        tiles.touch(boxes)
        passes.spread(kind, part, boxes)
