"""Runs the passes that games use on water that can be thrown away: to try a GPU, or to compile them early."""

import numpy as np

from tidewright.systems.physics.kernels.hull_records import Load
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.displacement import NO_ANSWERS, Displacement
from tidewright.systems.water.solver.disturbances import disturb
from tidewright.systems.water.solver.grid import F32, Grid
from tidewright.systems.water.solver.sampling import locate
from tidewright.systems.water.solver.tiles import Tiles


def rehearse_hulls(grid: Grid, backend: Backend) -> F32:
    """Lays a load near the lower left. Returns a sample there, and the water's answer."""
    side, loads = grid.cell_size, Load.zeros(1)
    loads["x"], loads["y"], loads["long"], loads["broad"] = 4.2 * side, 5.3 * side, 2 * side, side
    loads["vx"], loads["flow_y"], loads["sin"], loads["cos"] = 0.5, 0.3, 0.6, 0.8
    loads["volume"], loads["resting"], loads["waterplane"] = np.array((0.2, 0.1, 2)) * grid.cell_area
    loads["level"], loads["floor"], loads["draft"] = 0.1, -1, 0.1
    hulls = Displacement(grid, backend, Tiles(grid, None), None, NO_ANSWERS)
    hulls.lay(loads, np.array([[4.2, 5.3, 0.1 * side]]) * side, 1 / 60, 2, True)
    found = backend.passes.sample(locate(grid, np.array([[4.2], [5.3]]) * side)[0])
    return np.append(found.get(), hulls.answers(keep=False)).astype(np.float32)


def rehearse_disturbances(grid: Grid, backend: Backend) -> None:
    for kind, amounts in {"splash": (2, 0.1, 0.5), "displace": (0,), "push": (0, 0), "foam": (0,)}.items():
        disturb(grid, backend.passes, Tiles(grid, None), kind, np.array([(0, 0, *amounts)], np.float64))
    backend.passes.highest()
    backend.passes.awash(grid.cell(np.zeros(1, np.intp), 0), 0.0)
