"""Reads the water at many points at once."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.arrays import HALF, ONE, ZERO, clipped, every, greatest, least, some
from tidewright.systems.water.solver.backend import Backend
from tidewright.systems.water.solver.grid import BED, DEPTH, F64, GHOSTS, Cells, Grid, Mask, U, V

WET = 1e-4  # m: a cell with less has no surface to speak of
CELLS_A_POINT = 4  # with fewer, it is quicker to work on the whole plane
Interpolator = Callable[[NDArray[Any]], F64]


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


def sample(grid: Grid, backend: Backend, ice: Mask, liquid: Mask, metres: F64) -> WaterSample:
    """`metres` is (2, n). `ice` and `liquid` (neither ghost, ice nor obstacle) have a flag for each cell."""
    if grid.dimensions == 1:
        return _sample_row(grid, backend, ice, liquid, metres[0] / grid.cell_size)
    places = _Places(grid, np.divide(metres, grid.cell_size, order="C"))
    crowded = CELLS_A_POINT * len(places.own) > grid.size
    return (_sample_crowd if crowded else _sample_few)(grid, backend, ice, liquid, places)


def _sample_row(grid: Grid, backend: Backend, ice: Mask, liquid: Mask, place: F64) -> WaterSample:
    """A row is short, so it is quickest to work on all of it and then interpolate."""
    real, flow = slice(GHOSTS, -GHOSTS), backend.read("flow")
    faces, centres = _faces_and_centres(grid.columns)
    between_faces, between_centres = _interpolator(place, faces), _interpolator(place, centres)
    depths, beds = flow[DEPTH, real].astype(np.float64), flow[BED, real].astype(np.float64)
    surfaces, wet = depths + beds, flow[DEPTH, real] > WET
    depth, bed = between_centres(depths), between_centres(beds)
    rises, flowing = np.zeros(len(faces)), wet & liquid[real]
    np.subtract(surfaces[1:], surfaces[:-1], out=rises[1:-1])
    if every(flowing):
        level, frozen = between_centres(surfaces), np.zeros(len(place))
    else:
        rises[1:-1] *= flowing[1:] & flowing[:-1]
        level = _level(between_centres(wet), between_centres(wet * surfaces), depth + bed)
        frozen = between_centres(ice[real]) if some(ice) else np.zeros(len(place))
    velocity, slope = np.zeros((2, len(place))), np.zeros((2, len(place)))
    velocity[0] = between_faces(flow[U, GHOSTS - 1 : -GHOSTS])
    slope[0] = between_faces(rises / grid.cell_size)
    return WaterSample(level, depth, bed, velocity.T, slope.T, frozen, (place >= ZERO) & (place <= faces[-1]))


@functools.lru_cache(maxsize=16)
def _faces_and_centres(columns: int) -> tuple[F64, F64]:
    faces = np.arange(columns + 1, dtype=np.float64)
    return faces, faces[:-1] + 0.5


def _interpolator(place: F64, knots: F64) -> Interpolator:
    """For knots that are 1 apart. Not `np.interp`, whose product and sum a compiler may fuse."""
    share = clipped(place, knots[0], knots[-1]) - knots[0]
    whole = np.floor(share)
    share -= whole
    index = whole.astype(np.intp)

    def interpolate(values: NDArray[Any]) -> F64:
        values, steps = values.astype(np.float64, copy=False), np.zeros(len(knots))
        np.subtract(values[1:], values[:-1], out=steps[:-1])
        return _step(values, steps, index, share)

    return interpolate


class _Places:
    """Where some points lie among the cells of a plane. An array of two rows has x and then y."""

    def __init__(self, grid: Grid, given: F64) -> None:
        if given.size and _clear_of_edges(grid, given):
            self.inside, whole = np.ones(given.shape[1], bool), np.floor(given)
            part = given - whole
            offset = part - HALF
        else:
            counts = np.array((grid.columns, grid.rows), np.float64)[:, None]
            place = clipped(given, ZERO, counts)
            within, whole = place == given, np.minimum(np.floor(place), counts - ONE)
            self.inside, part = within[0] & within[1], place - whole
            offset = clipped(place, HALF, counts - HALF) - whole - HALF
        self.part: F64 = part
        """How far through its own cell each point is."""
        self.blend: F64 = np.abs(offset)
        """How far it is from that cell's centre towards the nearest other."""
        self.own: Cells = (whole[1] * grid.width + whole[0]).astype(np.intp) + GHOSTS * (grid.width + 1)
        toward = np.sign(offset).astype(np.intp)
        self.beside, self.above = self.own + toward[0], self.own + toward[1] * grid.width
        self.diagonal = self.above + toward[0]


def _clear_of_edges(grid: Grid, given: F64) -> bool:
    right, top = grid.columns - 0.5, grid.rows - 0.5
    return least(given) >= 0.5 and greatest(given[0]) <= right and greatest(given[1]) <= top


def _sample_few(grid: Grid, backend: Backend, ice: Mask, liquid: Mask, at: _Places) -> WaterSample:
    """Fetch only the cells round each point, into a few flat arrays: numpy's calls are most of the cost."""
    n, blend_x, blend_y = len(at.own), at.blend[0], at.blend[1]
    # Along x and y through the point's own cell, and then along each in the next line across.
    middles = np.concatenate((at.own, at.own, at.above, at.beside))
    steps = np.array(grid.strides * 2).repeat(n)
    cells = np.concatenate((middles - steps, middles + steps, middles, at.diagonal))
    behind, ahead = slice(4 * n), slice(4 * n, 8 * n)
    middle, corners = slice(8 * n, 12 * n), slice(9 * n, None)
    flow = backend.take("flow", cells)
    depths, beds = flow[DEPTH].astype(np.float64), flow[BED].astype(np.float64)
    surfaces, wet = depths + beds, flow[DEPTH] > WET
    rises = surfaces[middle] - surfaces[behind], surfaces[ahead] - surfaces[middle]
    if not (open_water := every(flowing := wet & liquid.take(cells))):
        for rise, other in zip(rises, (behind, ahead), strict=True):
            rise *= flowing[middle] & flowing[other]
    parts, sideways = np.concatenate((at.part, at.part), axis=None), np.concatenate((blend_y, blend_x))
    across = np.concatenate((blend_x, blend_x))

    def between_faces(start: NDArray[Any], end: NDArray[Any]) -> F64:
        along = _mix(start, end, parts)
        return _mix(along[: 2 * n], along[2 * n :], sideways).reshape(2, n).T

    def between_centres(values: NDArray[Any]) -> F64:
        along = _mix(values[9 * n : 11 * n], values[11 * n :], across)
        return _mix(along[:n], along[n:], blend_y)

    speeds = flow[U, : 12 * n].copy()
    speeds.reshape(6, 2, n)[:, 1] = flow[V, : 12 * n].reshape(6, 2, n)[:, 1]
    velocity, slope = between_faces(speeds[behind], speeds[middle]), between_faces(*rises) / grid.cell_size
    depth, bed = between_centres(depths), between_centres(beds)
    if open_water or every(wet[corners]):
        level = between_centres(surfaces)
    else:
        level = _level(between_centres(wet * ONE), between_centres(wet * surfaces), bed + depth)
    frozen = between_centres(icy * ONE) if not open_water and some(icy := ice.take(cells)) else np.zeros(n)
    return WaterSample(level, depth, bed, velocity, slope, frozen, at.inside)


def _sample_crowd(grid: Grid, backend: Backend, ice: Mask, liquid: Mask, at: _Places) -> WaterSample:
    """The same bits, for points that share cells: work on the whole grid, with few arrays at a time."""
    flow, n = backend.read("flow"), len(at.own)
    depths, beds = flow[DEPTH].astype(np.float64), flow[BED].astype(np.float64)
    surfaces, wet = depths + beds, flow[DEPTH] > WET
    flowing, velocity, slope = wet & liquid, np.empty((2, n)), np.empty((2, n))
    for axis, (stride, across) in enumerate(zip(grid.strides, (at.above, at.beside), strict=True)):
        rises = surfaces[stride:] - surfaces[:-stride]
        rises *= flowing[stride:] & flowing[:-stride]
        behind, behind_across, part = at.own - stride, across - stride, at.part[axis]
        for faces, found in ((np.ascontiguousarray(flow[U + axis]), velocity[axis]), (rises, slope[axis])):
            steps = (faces[stride:] - faces[:-stride]).astype(np.float64, copy=False)
            faces = faces.astype(np.float64, copy=False)
            near = _step(faces, steps, behind, part)
            _mix(near, _step(faces, steps, behind_across, part), at.blend[1 - axis], found)
    slope /= grid.cell_size

    def between_centres(values: F64) -> F64:
        near, far = values.take(at.beside), values.take(at.diagonal)
        _mix(values.take(at.own), near, at.blend[0], near)
        _mix(values.take(at.above), far, at.blend[0], far)
        return _mix(near, far, at.blend[1], far)

    depth, bed = between_centres(depths), between_centres(beds)
    if every(grid.inner(wet)):
        level = between_centres(surfaces)
    else:
        level = _level(between_centres(wet * ONE), between_centres(wet * surfaces), bed + depth)
    frozen = between_centres(ice * ONE) if some(ice) else np.zeros(n)
    return WaterSample(level, depth, bed, velocity.T, slope.T, frozen, at.inside)


def _mix(start: F64, end: F64, share: F64, out: F64 | None = None) -> F64:
    mixed: F64 = np.multiply(share, np.subtract(end, start, out), out)
    mixed += start
    return mixed


def _step(values: F64, steps: F64, cells: Cells, share: F64) -> F64:
    """As `_mix`, from each cell's value and its step to the next."""
    found = steps.take(cells)
    found *= share
    found += values.take(cells)
    return found


def _level(wet_share: F64, wet_surface: F64, otherwise: F64) -> F64:
    """The mean surface of the wet cells alone."""
    return np.where(wet_share > 1e-6, wet_surface / np.maximum(wet_share, 1e-6), otherwise)
