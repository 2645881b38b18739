"""Keeps a liquid's particles, and puts them back in a region that may have changed."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.liquid.solver import filling, saving
from tidewright.systems.liquid.solver.records import FASTEST, MOST_PARTICLES, MOST_SIDE, PER_CELL
from tidewright.systems.liquid.solver.tank import SKY, Tank
from tidewright.systems.storage.start_files import Start, read_start


def start_of(tank: Tank) -> Start:
    state = saving.state_of(tank)
    state["dye"] = state["dye"].astype("<i4").view(np.uint8).reshape(-1, 4)
    names = "motion", "dye", "sight", "kinds", "fields"
    return Start("liquid", tank.cell, {name: state[name].astype(np.float32) for name in names})


def read_liquid(path: Path, name: str) -> Start:
    """`name` is the file's in the scene."""
    try:
        start = read_start(path, "liquid")
        count, grid = (np.shape(start.arrays.get(one, ())) for one in ("sight", "kinds"))
        if len(count) != 1 or count[0] > MOST_PARTICLES or len(grid) != 2 or max(grid) > MOST_SIDE + 2:
            raise InvalidValueError("its particles or its grid are of no size that a liquid can have.")
        farthest = SKY * max(grid) + 2 * FASTEST
        limits = {
            "motion": ((7, *count), -farthest, farthest),
            "dye": ((*count, 4), 0, 255),
            "sight": (count, 0, 255),
            "kinds": (grid, 0, 7),
            "fields": ((4, *grid), -1e6, 1e6),
        }
        for field, (shape, low, high) in limits.items():
            array = start.arrays.get(field)
            if array is None or array.shape != shape or not ((array >= low) & (array <= high)).all():
                raise InvalidValueError(f"{field!r} must have the shape {shape}, from {low:g} to {high:g}.")
    except InvalidValueError as error:
        raise InvalidValueError(f"The liquid cannot start from {name}: {error}") from None
    return start


def begin_from(tank: Tank, start: Start, most: int) -> None:
    """With at `most` so many particles. On another grid, it fills the same places with still liquid."""
    arrays = start.arrays
    dye = np.ascontiguousarray(arrays["dye"], np.uint8).view("<i4").ravel()
    if (start.cell_size, arrays["kinds"].shape) == (tank.cell, (tank.rows, tank.columns)):
        state = saving.state_of(tank) | {"dye": dye[:most], "at_rest": False, "fields": arrays["fields"]}
        state |= {"sight": arrays["sight"][:most].astype(np.uint8), "motion": arrays["motion"][:, :most]}
        saving.restore(tank, state | {"kinds": arrays["kinds"].astype(np.uint8)})
        return
    tank.replace(tank.particles()[:0])
    filling.mark_dry(tank, tank.fields(), np.s_[:])
    points = filling.empty_places(tank, *filling.lattice(tank, 0, 0, *tank.size))
    had, wanted = _cells(arrays["motion"][:2].T), _cells(points / start.cell_size + 1)
    cells, first, counts = np.unique(had, return_index=True, return_counts=True)
    full = counts >= PER_CELL / 2
    chosen = np.flatnonzero(np.isin(wanted, cells[full]))[:most]
    tank.add(points[chosen], (0, 0), dye[first[np.searchsorted(cells, wanted[chosen])]])
    filling.mark_wet(tank, points[chosen])


def _cells(places: NDArray[np.floating]) -> NDArray[np.int64]:
    x, y = np.floor(places).astype(np.int64).T
    return np.asarray((y << 32) + x)
