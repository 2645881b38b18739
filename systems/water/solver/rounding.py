"""The twin of shaders/water/coupling/rounding.glsl.

The last bits of moving water are noise, and would be most of a replay's keyframe. So a large water is rounded
on the ticks that a replay keeps, by about as much as float32 has rounded it since the last.
"""

import numpy as np

from tidewright.ecs.world.kernels import inlined, kernel
from tidewright.systems.gpu.scalars import ZERO, Float, flush
from tidewright.systems.water.solver.cpu_kernel import load, store
from tidewright.systems.water.solver.grid import DEPTH, FOAM, U, V
from tidewright.systems.water.solver.twins import Lake
from tidewright.systems.water.solver.uniforms import FILM

ROUNDING_TICKS = 150
GRAIN, PER_GRAIN = Float(2**-18), Float(2**18)  # in metres, metres a second, or the share under foam


@inlined
def _rounded(value: Float) -> Float:
    """Ties are common, and go to the even side, or the water would grow."""
    return flush(Float(np.rint(value * PER_GRAIN) * GRAIN))


@kernel
def round_moving(lake: Lake, left: int, bottom: int, columns: int, rows: int) -> None:
    """Water that is quite still is left as it is, so no tile changes in its sleep. A film keeps its depth."""
    flow = lake.flow
    for row in range(bottom, bottom + rows):
        for cell in range(row * lake.width + left, row * lake.width + left + columns):
            u, v, depth = load(flow, U, cell), load(flow, V, cell), load(flow, DEPTH, cell)
            if u == ZERO and v == ZERO:
                continue
            u, v = _rounded(u), _rounded(v)
            store(flow, U, cell, u)
            store(flow, V, cell, v)
            if depth > FILM and (u != ZERO or v != ZERO):
                store(flow, DEPTH, cell, _rounded(depth))
                if len(lake.froth):
                    store(lake.froth, FOAM, cell, _rounded(load(lake.froth, FOAM, cell)))
