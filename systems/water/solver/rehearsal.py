"""Runs the passes that games use on water that can be thrown away: to try a GPU, or to compile them early."""

import numpy as np

from tidewright.systems.physics.hull_library import HullLibrary
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.physics.kernels.hull_records import UNIT_BOX, Load
from tidewright.systems.physics.kernels.sum_records import KNOWN, Berth, Pose
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.displacement import NO_ANSWERS, Displacement
from tidewright.systems.water.solver.disturbances import disturb
from tidewright.systems.water.solver.grid import F32, Grid
from tidewright.systems.water.solver.sampling import locate
from tidewright.systems.water.solver.tiles import Tiles


def rehearse_hulls(grid: Grid, backend: Backend) -> F32:
    """Floats a box near the lower left, lays its load, and floats it again. Returns what was found."""
    side, side_view, outlines = grid.cell_size, grid.rows == 1, HullLibrary().arrays
    box, parts = outlines.shapes[UNIT_BOX], "edge" if side_view else "patch"
    poses, loads = Pose.zeros(1), Load.zeros(1)
    poses.view(np.float32)[:] = 0.1 + np.arange(poses.itemsize // 4) % 7 / 9  # most need only be something
    poses[["first_texel", "last_texel"]] = box[f"first_{parts}"], box[f"last_{parts}"]
    poses[["first", "last", "share", "sin", "cos"]] = 0, 8, 1 / 8, 0.6, 0.8
    poses[["unit", "height", "acquaintance"]] = 4 * side, -0.1, KNOWN
    loads[["vx", "flow_y", "spin", "long", "broad"]] = 0.5, 0.3, 0.2, 2 * side, side
    loads[["bulk", "resting", "plan"]] = 2 * grid.cell_area, 0.5 * grid.cell_area, 2 * grid.cell_area
    loads[["fade", "draft"]] = 0.4, 0.1
    berths = np.array([(1, 4.2 * side, 5.3 * side)], Berth.dtype)
    hulls = Immersion(poses, berths, outlines.texels, 8, side_view, np.float32(0), np.float32(60))
    water = Displacement(grid, backend, Tiles(grid, None), None, NO_ANSWERS)
    water.immerse(hulls)
    water.lay(hulls, loads, np.array([[4.2, 5.3, 0.1 * side]]) * side, 1 / 60, 2, True)
    found = backend.passes.sample(locate(grid, np.array([[4.2], [5.3]]) * side)[0])
    return np.concatenate((water.answers(), water.immerse(hulls).get(), found.get()), None, dtype=np.float32)


def rehearse_disturbances(grid: Grid, backend: Backend) -> None:
    for kind, amounts in {"splash": (2, 0.1, 0.5), "displace": (0,), "push": (0, 0), "foam": (0,)}.items():
        disturb(grid, backend.passes, Tiles(grid, None), kind, np.array([(0, 0, *amounts)], np.float64))
    backend.passes.highest()
    backend.passes.awash(grid.cell(np.zeros(1, np.intp), 0), 0.0)
