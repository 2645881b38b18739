"""A* over an author's own grid."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.navigation import search
from tidewright.systems.physics.shapes import number, pair

Cell = tuple[int, int]
Heuristic = Literal["euclidean", "manhattan", "octile", "chebyshev"]
DiagonalMode = Literal["always", "at_least_one_walkable", "only_if_no_obstacles", "never"]
MOST_CELLS = 1 << 24
_METRICS = {
    "euclidean": search.EUCLIDEAN,
    "manhattan": search.MANHATTAN,
    "octile": search.OCTILE,
    "chebyshev": search.CHEBYSHEV,
}
_SIDES = {"always": 0, "at_least_one_walkable": 1, "only_if_no_obstacles": 2, "never": 3}
_CHOICES = {
    "diagonal_mode": _SIDES,
    "default_compute_heuristic": _METRICS,
    "default_estimate_heuristic": _METRICS,
}


@saved()
@dataclass(eq=False)
class AStarGrid2D:
    """The cheapest ways across a grid of cells, each named (column, row). A node may keep one."""

    region: Rect2 = field(default_factory=Rect2)
    """In cells. Call `update` after changing it."""
    cell_size: Metres[Point] = Vector2(1.0, 1.0)
    offset: Metres[Point] = Vector2()
    """The position of the cell (0, 0)."""
    diagonal_mode: DiagonalMode = "always"
    """Which of the two cells beside a diagonal step must be open."""
    default_compute_heuristic: Heuristic = "euclidean"
    """The length of a step."""
    default_estimate_heuristic: Heuristic = "euclidean"
    """The guess at what is left. One that guesses too high is quicker, and may miss the best path."""
    _built: tuple[int, ...] = field(default=(), init=False, repr=False)
    _open: Any = field(default=None, init=False, repr=False)
    _weights: Any = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        self.update()

    def __init_subclass__(cls) -> None:
        if name := next((name for name in ("_compute_cost", "_estimate_cost") if name in vars(cls)), None):
            raise InvalidValueError(
                f"The compiled search cannot call {cls.__name__}.{name}. Use set_point_weight_scale."
            )

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in (known := AStarGrid2D.__annotations__) and type(self) is AStarGrid2D:
            raise InvalidValueError(f"AStarGrid2D has no property {name!r}.{suggestion(name, known)}")
        if name == "region":
            value = Rect2(*_whole(value))
        elif name in ("cell_size", "offset"):
            value = pair(f"AStarGrid2D.{name}", value)
        elif name in _CHOICES and not (isinstance(value, str) and value in _CHOICES[name]):
            choices = ", ".join(map(repr, _CHOICES[name]))
            raise InvalidValueError(f"AStarGrid2D.{name} must be one of {choices}, not {value!r:.60}.")
        super().__setattr__(name, value)

    def is_dirty(self) -> bool:
        """Whether `region` has changed since `update`."""
        return self._built != (*self.region.position, *self.region.size)

    def update(self) -> None:
        """If `region` has changed, make its cells: all open, with weights of 1."""
        if self.is_dirty():
            _, _, columns, rows = built = _whole(self.region)
            if columns * rows > MOST_CELLS:
                raise InvalidValueError(
                    f"An AStarGrid2D has at most {MOST_CELLS:,} cells, not {columns}x{rows}."
                )
            self._built = built
            self._open, self._weights = (np.ones((rows, columns), np.float32) for _ in range(2))

    def clear(self) -> None:
        self.region = Rect2()
        self.update()

    def is_in_bounds(self, x: int, y: int) -> bool:
        return self.region.has_point(Vector2(x, y))

    def is_in_boundsv(self, id: Cell) -> bool:
        return self.is_in_bounds(*id)

    def set_point_solid(self, id: Cell, solid: bool = True) -> None:
        self._open[self._index(id)] = not solid

    def is_point_solid(self, id: Cell) -> bool:
        return not self._open[self._index(id)]

    def set_point_weight_scale(self, id: Cell, weight_scale: float) -> None:
        """It multiplies the cost of stepping into the cell."""
        self._weights[self._index(id)] = number("weight_scale", weight_scale, 0, 1e30)

    def get_point_weight_scale(self, id: Cell) -> float:
        return float(self._weights[self._index(id)])

    def fill_solid_region(self, region: Rect2, solid: bool = True) -> None:
        self._open[self._slices(region)] = not solid

    def fill_weight_scale_region(self, region: Rect2, weight_scale: float) -> None:
        self._weights[self._slices(region)] = number("weight_scale", weight_scale, 0, 1e30)

    def get_point_position(self, id: Cell) -> Vector2:
        self._index(id)
        return Vector2(*id) * self.cell_size + self.offset

    def get_id_path(self, from_id: Cell, to_id: Cell, allow_partial_path: bool = False) -> list[Cell]:
        """With both ends. If there is no way it is empty, or else ends at the nearest cell that has one."""
        (row, column), (end_row, end_column) = self._index(from_id), self._index(to_id)
        left, bottom, columns, rows = self._built
        if not (self._open[row, column] and (allow_partial_path or self._open[end_row, end_column])):
            return []
        flow: Any = search.NO_FLOW
        cells, _ = search.search(
            search.Field(columns, rows, self._open.reshape(-1), 1.0, self._weights.reshape(-1), flow, 1.0),
            start=row * columns + column,
            goal=end_row * columns + end_column,
            aim_x=end_column,
            aim_y=end_row,
            sides=_SIDES[self.diagonal_mode],
            metric=_METRICS[self.default_compute_heuristic],
            heuristic=_METRICS[self.default_estimate_heuristic],
            haste=1.0,
            limit=columns * rows,
        )
        if not allow_partial_path and cells[-1].tolist() != [end_column, end_row]:
            return []
        return [(x + left, y + bottom) for x, y in cells.tolist()]

    def get_point_path(self, from_id: Cell, to_id: Cell, allow_partial_path: bool = False) -> list[Vector2]:
        """As `get_id_path`, with each cell's position."""
        cells = self.get_id_path(from_id, to_id, allow_partial_path)
        return [Vector2(*cell) * self.cell_size + self.offset for cell in cells]

    def _corner(self) -> tuple[int, ...]:
        if self.is_dirty():
            raise InvalidValueError("The region of this AStarGrid2D has changed: call update() first.")
        return self._built[:2]

    def _index(self, id: Cell) -> tuple[int, int]:
        (left, bottom), (x, y) = self._corner(), pair("A cell", id)
        if x % 1 or y % 1 or not self.region.has_point(Vector2(x, y)):
            raise InvalidValueError(
                f"{id!r} is not a cell of this AStarGrid2D, whose whole-numbered cells go from "
                f"{(left, bottom)} to {(left + self._built[2] - 1, bottom + self._built[3] - 1)}."
            )
        return int(y) - bottom, int(x) - left

    def _slices(self, region: Rect2) -> tuple[slice, slice]:
        (left, bottom), (x, y, columns, rows) = self._corner(), _whole(region)
        x, y = x - left, y - bottom
        return slice(max(y, 0), max(y + rows, 0)), slice(max(x, 0), max(x + columns, 0))


def _whole(region: Any) -> tuple[int, ...]:
    try:
        position, size = Rect2(*region)
        if min(size) >= 0 and all(value == math.floor(value) for value in (*position, *size)):
            return tuple(map(int, (*position, *size)))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidValueError(
        f"A region is a Rect2 of whole cells, such as Rect2(0, 0, 8, 8), not {region!r:.60}."
    )
