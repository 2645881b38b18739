"""Keeps a water's depths and currents, and puts them back over a bed or a grid that may have changed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.storage.start_files import MOST_NUMBERS, Start, read_start
from tidewright.systems.water.solver import Water, checks
from tidewright.systems.water.solver.checks import MAX_HEIGHT, MAX_SIDE, MAX_SPEED
from tidewright.systems.water.solver.disturbances import stored
from tidewright.systems.water.solver.footprints import AWAY_Y
from tidewright.systems.water.solver.grid import BED, DEPTH, F32, GHOSTS, Cells, Grid
from tidewright.systems.water.solver.sills import RIGHT_SHARE
from tidewright.systems.water.solver.uniforms import COURANT

PUDDLE = 0.01
"""Metres. Shallower water follows the bed when that moves. Deeper water keeps its surface."""
_FLOW = {
    "depth": (0, MAX_HEIGHT),
    "u": (-MAX_SPEED, MAX_SPEED),
    "v": (-MAX_SPEED, MAX_SPEED),
    "bed": (-MAX_HEIGHT, MAX_HEIGHT),
}
_RANGES = _FLOW | {"foam": (0, 1), "wetness": (0, 1)}


def start_of(water: Water) -> Start:
    fields = water.get_state()["fields"]
    arrays = {name: fields[name] for name in (*_RANGES, "barriers") if name in fields}
    return Start("water", water.cell_size, arrays)


def read_water(path: Path, name: str, side_view: bool, cells: float) -> Start:
    """`name` is the file's in the scene. The water that it will start has about so many `cells`."""
    try:
        start = read_start(path, "water", max(MOST_NUMBERS, int(64 * min(cells, MAX_SIDE**2))))
        if missing := _FLOW.keys() - start.arrays.keys():
            raise InvalidValueError(f"it lacks {min(missing)!r}.")
        if unknown := start.arrays.keys() - {*_RANGES, "barriers"}:
            raise InvalidValueError(f"it has an unknown array, {min(unknown)!r:.40}.")
        grid = _grid_of(start)
        for field, limits in _RANGES.items():
            if field in start.arrays:
                checks.field(field, start.arrays[field], (grid.height, grid.width), *limits)
        if side_view != (grid.rows == 1):
            raise InvalidValueError(f"it was kept {'from above' if side_view else 'in a side view'}.")
        if side_view and start.arrays["v"].any():
            raise InvalidValueError("v must be zero in a side view.")
        if "barriers" in start.arrays:
            rows, most = (RIGHT_SHARE + 1, 1e10) if side_view else (AWAY_Y + 1, 1.0)
            checks.field("barriers", start.arrays["barriers"], (rows, grid.rows, grid.columns), -most, most)
    except InvalidValueError as error:
        raise InvalidValueError(f"The water cannot start from {name}: {error}") from None
    return start


def _grid_of(start: Start) -> Grid:
    shape = start.arrays["depth"].shape
    rows, columns = (side - 2 * GHOSTS for side in shape) if len(shape) == 2 else (0, 0)
    rows = 1 if shape[:1] == (1,) else rows
    return Grid(*checks.grid_shape("depth", (max(rows, 0), max(columns, 0))), start.cell_size)


def begin_from(water: Water, start: Start, state: Mapping[str, Any] | None = None) -> None:
    """Its bed, edges and settings stay its own. `state` is its present one, if that is to be amended."""
    grid, kept, bed = water._basin.grid, _grid_of(start), water._basin.ground().copy()
    state = dict(state or water.get_state())
    fields = state["fields"] = {name: one for name, one in state["fields"].items() if name != "barriers"}
    if same := vars(grid) == vars(kept):
        fields |= {name: one for name, one in start.arrays.items() if name in fields or name == "barriers"}
    else:
        _resample(start, kept, grid, fields)
    state.pop("tiles", None)  # so that whatever moves is awake
    water.set_state(state | {"fastest": 0.0, "survey_due": 0.0})
    if same:
        cells = np.flatnonzero(water._basin._real & (bed != water._basin.ground()))
        move_bed(water, cells, bed[cells])
    stable = 0.7 * COURANT * grid.cell_size / water._basin.backend.fastest_signal()
    water.time_step = max(min(water.time_step, stable), 1e-7)


def _resample(start: Start, kept: Grid, grid: Grid, fields: dict[str, Any]) -> None:
    """From the nearest cell. What lies beyond the old grid is left as it is."""
    places = (
        ((np.arange(count) + 0.5) * (grid.cell_size / kept.cell_size) * (count > 1)).astype(np.intp)
        for count in (grid.rows, grid.columns)
    )
    rows, columns = (one[one < most] for one, most in zip(places, (kept.rows, kept.columns), strict=True))
    cells, corner = kept.cell(columns, rows[:, None]), np.s_[: len(rows), : len(columns)]
    old = {name: start.arrays[name].ravel()[cells] for name in _RANGES if name in start.arrays}
    old["depth"] = _depth_over(grid.inner(fields["bed"].ravel())[corner], old.pop("bed"), old["depth"])
    for name in old.keys() & fields.keys():
        values = grid.inner(fields[name].ravel()).copy()
        values[corner] = old[name]
        fields[name] = grid.unfold(grid.padded(values, repeat=name == "depth"))


def _depth_over(bed: F32, old_bed: F32, depth: F32) -> F32:
    fall = old_bed.astype(np.float64) - bed
    return stored(np.clip(depth + np.where(depth > PUDDLE, fall, np.minimum(fall, 0)), 0, MAX_HEIGHT))


def move_bed(water: Water, cells: Cells, heights: F32, *, pouring: bool = False) -> None:
    """The surface stays where it is. If it is `pouring`, it falls with the bed, so that no water is made."""
    if cells.size:
        basin = water._basin
        before = basin.backend.take("flow", cells)
        basin.set_ground(cells, heights)
        depth = _depth_over(basin.backend.take("flow", cells)[BED], before[BED], before[DEPTH])
        basin.put("flow", cells, (np.minimum(depth, before[DEPTH]) if pouring else depth)[None])
