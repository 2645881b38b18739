"""Turns what authors give a liquid into what is safe to simulate, or says why it cannot."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.liquid.solver.records import MOST_CELLS, MOST_PARTICLES, MOST_SIDE
from tidewright.systems.liquid.solver.tank import EDGES, MOST_SWEEPS, STIFFEST_SWEEP
from tidewright.systems.physics.body import G
from tidewright.systems.physics.objects import check_bits
from tidewright.systems.physics.shapes import number, pair

CELL_SIZES = 0.01, 0.02, 0.025, 0.05, 0.1, 0.125, 0.2, 0.25
"""Metres. Round lengths are whole numbers of them."""
USUAL_CELLS, LONGEST_FALL = 10_000, 2.6
"""A default cell is the smallest that keeps to this many, and to this many a tick in a fall from the top."""
THICKEST = STIFFEST_SWEEP * MOST_SWEEPS * TICK_RATE  # cells² a second
_RANGES = {
    "cell_size": (0.001, 100, " m"),
    "level": (0, 1e6, " m"),
    "density": (1, 1e5, " kg/m³"),
    "viscosity": (0, 1e6, " m²/s"),
}


def checked(node: Any, name: str, value: Any) -> Any:
    """A property's value, as it is to be kept."""
    what = f"Liquid2D.{name}"
    if value is None and name in ("cell_size", "max_particles"):
        return None
    if name in _RANGES:
        return number(what, value, *_RANGES[name])
    if name == "size":
        return pair(what, value, 0.01, 1e6, " m")
    if name in ("collision_layer", "collision_mask"):
        return check_bits(name, node, value)
    if name in ("shallow_color", "deep_color"):
        Color.of(value)
    if name == "max_particles":
        if number(what, value, 0, MOST_PARTICLES) % 1:
            raise InvalidValueError(f"{what} must be a whole number, not {value!r}.")
        return int(value)
    if name == "open_edges":
        names = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
        for one in names:
            if one not in EDGES:
                raise InvalidValueError(f"{what} has no edge {one!r}.{suggestion(str(one), EDGES)}")
        return tuple(edge for edge in EDGES if edge in names)
    return value


def cell_for(node: object, size: Point, cell: float | None, viscosity: float) -> float:
    width, height = size
    if cell is None:
        fall = math.sqrt(2 * G * height) / TICK_RATE / LONGEST_FALL
        least = max(math.sqrt(width * height / USUAL_CELLS), fall, math.sqrt(viscosity / THICKEST))
        cell = next((one for one in CELL_SIZES if one >= least), CELL_SIZES[-1])
    columns, rows = (math.ceil(side / cell - 1e-6) for side in size)
    if max(columns, rows) > MOST_SIDE or columns * rows > MOST_CELLS:
        raise InvalidValueError(
            f"{node!r} would be {columns}x{rows} cells. The most is {MOST_CELLS:,}, and {MOST_SIDE} a side; "
            "give it a smaller size or a larger cell_size."
        )
    if min(columns, rows) < 2:
        raise InvalidValueError(f"{node!r} would be {columns}x{rows} cells; give it a smaller cell_size.")
    return cell


def check_viscosity(node: object, viscosity: float, cell: float) -> None:
    if viscosity > (most := THICKEST * cell * cell):
        raise InvalidValueError(
            f"The viscosity of {node!r} is at most {most:.3g} m²/s, not {viscosity:g}. "
            f"Give it a larger cell_size than {cell:g} m."
        )


def corners(rect: Any) -> tuple[Vector2, Vector2]:
    try:
        position, size = rect
    except (TypeError, ValueError):
        raise InvalidValueError(f"Give a tw.Rect2(x, y, width, height), not {rect!r:.60}.") from None
    low = pair("a rectangle's position", position)
    return low, low + pair("a rectangle's size", size, 0, 1e12, " m")


def points_of(points: Any) -> Floats:
    try:
        array = np.asarray(points, np.float64)
    except (TypeError, ValueError):
        array = np.zeros(1)
    if array.size and (array.ndim != 2 or array.shape[1] != 2 or not np.isfinite(array).all()):
        raise InvalidValueError(f"points must be finite numbers in the shape (n, 2), not {points!r:.60}.")
    return array.reshape(-1, 2)


def dye_of(color: ColorLike | None) -> int:
    channels = (0, 0, 0, 0) if color is None else Color.of(color)
    return int.from_bytes(bytes(round(255 * min(max(one, 0), 1)) for one in channels), "little", signed=True)
