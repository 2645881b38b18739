"""Puts hulls on the grid. `locate_probes` is the twin of the start of sample.glsl."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, inlined, kernel
from tidewright.systems.gpu.scalars import HALF, ONE, ZERO, Float, flush, unsigned
from tidewright.systems.physics.immersion import Immersion
from tidewright.systems.physics.kernels.hull_forces import clamp
from tidewright.systems.physics.kernels.sum_records import LARGEST, Berth, Pose
from tidewright.systems.physics.kernels.wetting import place_of
from tidewright.systems.water.solver.grid import F32, Grid


@inlined
def _split(cells: float) -> tuple[Float, Float]:
    cells = clamp(cells, -float(LARGEST), float(LARGEST))
    return Float(np.floor(cells)), flush(Float(cells - np.floor(cells)))


@kernel
def moor_hulls(poses: Array[Pose], berths: Array[Berth], cell_size: float, answered: Array[int]) -> None:
    """Gives each hull its cell, and its place among the entities that were `answered`, which are in order."""
    at = 0
    for index in range(len(poses)):
        pose, berth = poses[index], berths[index]
        pose.column, pose.part_x = _split(berth.x / cell_size)
        pose.row, pose.part_y = _split(berth.y / cell_size)
        while at < len(answered) and answered[at] < berth.entity:
            at += 1
        pose.answer = Float(at if at < len(answered) and answered[at] == berth.entity else -1)


def places_of(grid: Grid, hulls: Immersion) -> F32:
    """Of the probes of hulls that have been moored, as `sampling.locate` gives them."""
    places: Any = np.empty((hulls.probes, 4), np.float32)
    locate_probes(hulls.poses, hulls.texels, grid.columns, grid.rows, Float(1 / grid.cell_size), places)
    return np.asarray(places)


@inlined
def _on_grid(cell: Float, part: Float, last: Float) -> tuple[Float, Float]:
    whole = np.floor(part)
    cell += whole
    return (ZERO, ZERO) if cell < ZERO else (last, ONE) if cell > last else (cell, flush(part - whole))


@kernel
def locate_probes(
    poses: Array[Pose], texels: Matrix[Float], columns: int, rows: int, per_cell: Float, places: Matrix[Float]
) -> None:
    for index in range(len(poses)):
        pose = poses[index]
        scale, first = pose.unit * per_cell, int(pose.first)
        for number in range(int(pose.last) - first):
            (x, y), at = place_of(pose, texels, number, rows == 1), unsigned(first + number)
            places[at, 0], places[at, 2] = _on_grid(pose.column, pose.part_x + x * scale, Float(columns - 1))
            places[at, 1], places[at, 3] = (
                _on_grid(pose.row, pose.part_y + y * scale, Float(rows - 1)) if rows > 1 else (ZERO, HALF)
            )
