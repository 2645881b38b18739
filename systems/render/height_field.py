"""A fluid or land as a lit surface in three dimensions, seen by a tilted camera."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres, Radians
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.protocols import FluidFields, fields_for
from tidewright.systems.render.sprites import ShaderMaterial

MAX_SIDE = 8192
"""Of `heights`, which become one texture. It is the most that a water's grid may have too."""
NEAREST = 0.05
"""What is nearer than this share of `distance` is cut off."""


class Projection(NamedTuple):
    """The tilted camera, in the field's own metres, with heights already scaled."""

    focus: Floats
    axes: Floats
    """Rows: right, up, and towards the camera."""
    nearness: float
    """One over the distance; 0 for no perspective."""

    def project(self, point: ArrayLike) -> tuple[Vector2, float]:
        right, up, towards = (self.axes @ (np.asarray(point) - self.focus)).tolist()
        scale = 1 / max(1 - towards * self.nearness, NEAREST)
        return Vector2(right, up) * scale, scale


class HeightField2D(Node2D):
    """Draws a `Water2D` seen from above, or an array of heights, as a lit block with the focus at the node.

    The game itself stays flat: hide the `Water2D`, and put sprites where `project` says.
    """

    cosmetic = True
    water: str = ""
    """The path of the `Water2D`, whose textures are drawn where they lie."""
    heights: ArrayLike | None = transient(None)
    """With no `water`: metres as (rows, columns), from the world's origin."""
    cell_size: Metres[float] = 0.25
    """Of `heights`, in metres."""
    level: Metres[float | None] = None
    """The height in metres of a still sea over `heights`."""

    focus: Metres[Point | None] = None
    """The point of the world at which the camera looks. By default, the middle."""
    focus_height: Metres[float] = 0.0
    tilt: Radians[float] = 1.0
    """Radians from straight down, up to 1.5."""
    yaw: Radians[float] = 0.0
    """Radians counter-clockwise from looking along +y."""
    distance: Metres[float] = 30.0
    """Metres from the focus. It sets the perspective but not the size; `math.inf` gives none."""
    height_scale: float = 1.0
    """Exaggerates heights."""
    base: Metres[float | None] = None
    """The height down to which the cut sides are drawn. By default, a little beneath the lowest ground."""

    sun_direction: tuple[float, float, float] = (0.55, 0.35, 0.75)
    """Towards the sun: x, y and up."""
    shallow_color: ColorLike = "#6fd6cf"
    deep_color: ColorLike = "#12476b"
    sand_color: ColorLike = "#ecd3a0"
    grass_color: ColorLike = "#79b256"
    grass_height: Metres[float] = math.inf
    """Gentle dry ground above this many metres is green."""
    material: ShaderMaterial | None = None
    """Shades the surface in place of the colours above, and may move it."""

    def get_height(self, point: Point) -> float:
        """The surface, of water or of dry ground, in metres at a point of the world."""
        if (fluid := self._fluid()) is not None:
            return fluid.surface_at(point)
        heights = self._heights()
        place = np.clip(np.array(point[::-1]) / self.cell_size - 0.5, 0, np.array(heights.shape) - 1)
        row, column = np.minimum(place.astype(int), np.array(heights.shape) - 2)
        up, across = place - (row, column)
        ground = float((1 - up, up) @ heights[row : row + 2, column : column + 2] @ (1 - across, across))
        return ground if self.level is None else max(ground, self.level)

    def project(self, point: Point, height: float | None = None) -> Vector2:
        """The global position at which a point of the world is drawn: on the surface, or at `height` m."""
        return self.to_global(self._project(point, height)[0])

    def get_projected_scale(self, point: Point, height: float | None = None) -> float:
        """How much perspective enlarges a sprite that stands there: 1 at the focus."""
        return self._project(point, height)[1]

    def _project(self, point: Point, height: float | None) -> tuple[Vector2, float]:
        height = self.get_height(point) if height is None else height
        return self._projection().project((*(point - self._area()[0]), height * self.height_scale))

    def _fluid(self) -> FluidFields | None:
        fluid = fields_for(self, self.water) if self.water else None
        if fluid is not None and fluid.side_view:
            raise InvalidValueError(
                f"{self!r} needs water seen from above, and {fluid.node!r} is a side view."
            )
        return fluid

    def _heights(self) -> NDArray[np.float32]:
        try:
            heights = np.asarray(self.heights, np.float32)
        except (TypeError, ValueError):
            heights = np.zeros(0, np.float32)
        if heights.ndim != 2 or not all(2 <= side <= MAX_SIDE for side in heights.shape):
            sides = f"2 to {MAX_SIDE} numbers a side"
            raise InvalidValueError(f"{self!r} needs the path of a Water2D, or `heights` of {sides}.")
        if not 0 < self.cell_size < math.inf:
            raise InvalidValueError(f"cell_size of {self!r} must be above 0 m, not {self.cell_size!r}.")
        return heights

    def _area(self) -> tuple[Vector2, Vector2]:
        """The field's lower left in the world, and its size."""
        if (fluid := self._fluid()) is not None:
            return fluid.origin, Vector2(*fluid.size)
        return Vector2(), Vector2(*self._heights().shape[::-1]) * self.cell_size

    def _projection(self) -> Projection:
        if not (0 <= self.tilt <= 1.5 and self.distance > 0 and self.height_scale > 0):
            raise InvalidValueError(
                f"{self!r}: tilt is from 0 to 1.5, and distance and height_scale above 0."
            )
        origin, size = self._area()
        focus = size / 2 if self.focus is None else self.focus - origin
        right, cos, sin = Vector2.from_angle(self.yaw), math.cos(self.tilt), math.sin(self.tilt)
        ahead = Vector2(-right.y, right.x)
        axes = np.array([(*right, 0.0), (*ahead * cos, sin), (*ahead * -sin, cos)])
        return Projection(np.array([*focus, self.focus_height * self.height_scale]), axes, 1 / self.distance)


def project_cells(view: HeightField2D, heights: NDArray[np.float32], cell_size: float) -> Floats:
    """The global position at which the top of each cell is drawn, as (rows, columns, 2)."""
    projection, (rows, columns) = view._projection(), (np.indices(heights.shape) + 0.5) * cell_size
    points = np.stack((columns, rows, heights * view.height_scale), axis=-1)
    seen = (points - projection.focus) @ projection.axes.T
    flat = seen[..., :2] / np.maximum(1 - seen[..., 2:] * projection.nearness, NEAREST)
    origin = view.to_global((0, 0))
    return np.asarray(flat @ np.array([view.to_global(axis) - origin for axis in ((1, 0), (0, 1))]) + origin)
