"""The splashes of `Water.step`, in float64 on the CPU.

Turn-based rules splash and step, and their stored replays hold these very bits, which no shader can give.
`Water.advance`, and so every `Water2D`, uses disc.glsl instead.
"""

import numpy as np

from tidewright.systems.water.solver.basin import Basin
from tidewright.systems.water.solver.checks import MAX_HEIGHT
from tidewright.systems.water.solver.disturbances import crater, snap, stored
from tidewright.systems.water.solver.grid import DEPTH
from tidewright.systems.water.solver.sampling import WET


def dig_craters(basin: Basin) -> None:
    for rows in basin.cpu.pending.pop("splash", ()):
        basin.cpu.cfl_due = 0.0
        for row in rows.tolist():
            _dig(basin, *row)


def _dig(basin: Basin, x: float, y: float, radius: float, depth: float, foam: float) -> None:
    backend, (rim_radius, k) = basin.backend, crater(basin.grid, radius)
    cells, s = basin.grid.disc(x, y, rim_radius)
    depths = backend.take("flow", cells)[DEPTH]
    water, wet = depths.astype(np.float64), (depths > WET) & basin.liquid[cells]
    # Whole multiples of 2^-24 add up exactly, in whatever order numpy takes them.
    shape = snap(np.maximum(depth * (1 - s) * (1 - s) * (k * s - 1), -0.9 * water) * wet, 24)
    hollow, rim = np.maximum(-shape, 0), np.maximum(shape, 0)
    taken, room = float(hollow.sum()), float(rim.sum())
    if taken > 0 and room > 0:
        volume = min(taken, 2 * room)
        change = rim * (volume / room) - hollow * (volume / taken)
        basin.put("flow", cells, stored(np.clip(water + change, 0, MAX_HEIGHT))[None])
    if foam > 0 and backend.has("froth"):
        more = foam * np.minimum(2 * (1 - s) * (1 - s), 1) * wet
        basin.put("froth", cells, stored(np.minimum(backend.take("froth", cells)[:1] + more, 1)))
