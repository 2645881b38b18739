"""Where things are and how they move."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.component import DenseComponent, column
from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.vector import Point, Vector2
from tidewright.ecs.world import World

Floats = NDArray[np.float64]
_BLOCK = 16384  # rows at a time, so that what is in between stays in the cache


class Transform(DenseComponent):
    """Position (m), rotation (radians, counter-clockwise) and scale, relative to the parent node."""

    position = column(Vector2())
    rotation = column(0.0)
    scale = column(Vector2(1.0, 1.0))
    # The pose before this tick, kept apart so that frames can be drawn between ticks.
    _last_position = column(Vector2(), transient=True)
    _last_rotation = column(0.0, transient=True)
    _has_last = column(False, transient=True)
    _parent = column(0, transient=True)


class Velocity(DenseComponent):
    """Metres and radians a second, relative to the parent node."""

    linear = column(Vector2())
    angular = column(0.0)
    _moved_elsewhere = column(False, transient=True)


class MotionSystem(System):
    """Moves every entity that has a `Transform` and a `Velocity`."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        # Rows without a Velocity hold zeros, so a run of rows needs no selecting.
        whole, span = self.world._tables.column, self.world._tables.table(Velocity).span
        for first in range(span.start, span.stop, _BLOCK):
            rows = slice(first, min(first + _BLOCK, span.stop))
            elsewhere = whole(Velocity._moved_elsewhere)[rows]
            for value, rate in (
                (Transform.position, Velocity.linear),
                (Transform.rotation, Velocity.angular),
            ):
                change, values = whole(rate)[rows] * delta, whole(value)[rows]
                if elsewhere.any():
                    change[elsewhere] = 0.0
                values += change


def remember_poses(world: World) -> None:
    whole, rows = world._tables.column, world._tables.table(Transform).span
    whole(Transform._last_position)[rows] = whole(Transform.position)[rows]
    whole(Transform._last_rotation)[rows] = whole(Transform.rotation)[rows]
    whole(Transform._has_last)[rows] = True


class Pose(NamedTuple):
    """A position, rotation and scale. Composing them never skews."""

    position: Vector2 = Vector2()
    rotation: float = 0.0
    scale: Vector2 = Vector2(1.0, 1.0)

    @property
    def handedness(self) -> float:
        return -1.0 if self.scale.x * self.scale.y < 0 else 1.0

    def to_outer(self, point: Point) -> Vector2:
        return self.position + (self.scale * point).rotated(self.rotation)

    def to_inner(self, point: Point) -> Vector2:
        x, y = (point - self.position).rotated(-self.rotation)
        return Vector2(x / (self.scale.x or 1.0), y / (self.scale.y or 1.0))

    def compose(self, inner: Pose) -> Pose:
        rotation = self.rotation + self.handedness * inner.rotation
        return Pose(self.to_outer(inner.position), rotation, self.scale * inner.scale)


def rotated(vectors: Floats, angles: Floats) -> Floats:
    """Vectors (..., 2) turned counter-clockwise by angles (...)."""
    cos, sin = np.cos(angles), np.sin(angles)
    x, y = vectors[..., 0], vectors[..., 1]
    return np.stack((x * cos - y * sin, x * sin + y * cos), axis=-1)
