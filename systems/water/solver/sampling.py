"""Reads the water at many points at once."""

from dataclasses import dataclass

import numpy as np

from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.grid import BED, DEPTH, F64, Grid, Mask, U

WET = 1e-4  # m: a cell with less has no surface to speak of
_AROUND = np.array([[-1], [0], [1]])


@dataclass(frozen=True, eq=False)
class WaterSample:
    """The water at n points. Off the grid, a point gets the values at the nearest edge."""

    surface: F64
    """(n,) height in metres. Beside dry land it is the water's own level; on dry land, the bed's."""
    depth: F64
    """(n,) in metres."""
    bed: F64
    """(n,) height in metres."""
    velocity: F64
    """(n, 2) in m/s, averaged over the depth."""
    slope: F64
    """(n, 2) rise of the surface per metre. Banks, ice and obstacles add nothing to it."""
    frozen: F64
    """(n,) from 0 in open water to 1 on ice."""
    inside: Mask
    """(n,) whether the point is over the grid."""


def sample(grid: Grid, backend: Backend, ice: Mask, liquid: Mask, points: F64) -> WaterSample:
    """`ice` and `liquid` (neither ghost, ice nor obstacle) have a flag for each cell."""
    dimensions = grid.dimensions
    counts = np.array(grid.counts)[:, None]
    place = points.T[:dimensions] / grid.cell_size
    inside: Mask = np.logical_and.reduce((place >= 0) & (place <= counts))
    place = np.minimum(np.maximum(place, 0), counts)
    index = np.minimum(place.astype(np.intp), counts - 1)
    part = place - index  # how far through its own cell each point is
    offset = np.minimum(np.maximum(place, 0.5), counts - 0.5) - index - 0.5
    toward, blend = np.where(offset < 0, -1, offset > 0), np.abs(offset)

    # Along each axis: the point's own cell with its two neighbours, and the same in the next line across.
    own = grid.cell(index[0], index[1] if dimensions == 2 else 0)
    if dimensions == 1:
        cells = (own + _AROUND)[None, None]
    else:
        x, y = own + _AROUND, own + _AROUND * grid.width
        cells = np.array([[x, x + toward[1] * grid.width], [y, y + toward[0]]])
    flow = backend.take("flow", cells)  # (channel, axis, line, 3, n)
    surface = np.add(flow[DEPTH], flow[BED], dtype=np.float64)
    wet = flow[DEPTH] > WET
    flowing = wet & liquid.take(cells)
    rises = (surface[:, :, 1:] - surface[:, :, :-1]) * (flowing[:, :, 1:] & flowing[:, :, :-1])

    def across(lines: F64, axis: int) -> F64:
        own: F64 = lines[0]
        return own if dimensions == 1 else own + blend[1 - axis] * (lines[1] - own)

    velocity, slope = np.zeros((2, len(points), 2))
    for axis in range(dimensions):
        behind, ahead = flow[U + axis, axis, :, 0], flow[U + axis, axis, :, 1]
        velocity[:, axis] = across(behind + part[axis] * (ahead - behind), axis)
        behind, ahead = rises[axis, :, 0], rises[axis, :, 1]
        slope[:, axis] = across(behind + part[axis] * (ahead - behind), axis) / grid.cell_size

    centred = np.array([flow[DEPTH, 0], flow[BED, 0], wet[0], wet[0] * surface[0], ice.take(cells[0])])
    beside = np.where(toward[0] < 0, centred[:, :, 0], centred[:, :, 2])
    lines = centred[:, :, 1] + blend[0] * (beside - centred[:, :, 1])
    depth, bed, wet_share, wet_surface, frozen = across(lines.swapaxes(0, 1), 0)
    level = np.where(wet_share > 1e-6, wet_surface / np.maximum(wet_share, 1e-6), bed + depth)
    return WaterSample(level, depth, bed, velocity, slope, frozen, inside)
