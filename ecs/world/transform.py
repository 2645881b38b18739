"""Where things are and how they move."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.kernels import Array, Matrix, kernel
from tidewright.ecs.world.maths import sin_cos
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.ecs.world.world import World

Floats = NDArray[np.float64]
_FEW_PARENTS = 8


class Transform(DenseComponent):
    """Position (m), rotation (radians, counter-clockwise) and scale, relative to the parent node."""

    position = column(Vector2(), unit="m")
    rotation = column(0.0, unit="rad")
    scale = column(Vector2(1.0, 1.0))
    # The pose before this tick, kept apart so that frames can be drawn between ticks.
    _last_position = column(Vector2(), transient=True)
    _last_rotation = column(0.0, transient=True)
    _has_last = column(False, transient=True)
    _parent = column(0, transient=True)
    _parent_row = column(0, transient=True)  # where kernels last found it
    _disabled = column(False, transient=True)  # by its node's process mode


class Velocity(DenseComponent):
    """Metres and radians a second, in the parent node's axes. A rigid body's are in the world's."""

    linear = column(Vector2(), unit="m/s")
    angular = column(0.0, unit="rad/s")
    _moved_elsewhere = column(False, transient=True)


# For the engine's other folders. Authors do not see these columns.
LAST_POSITION, LAST_ROTATION = Transform._last_position, Transform._last_rotation
HAS_LAST, PARENT, MOVED_ELSEWHERE = Transform._has_last, Transform._parent, Velocity._moved_elsewhere
PARENT_ROW, DISABLED = Transform._parent_row, Transform._disabled


def enabled(view: View) -> View:
    """Without the entities whose nodes are disabled. The view must include `Transform`."""
    return view.where(~disabled) if some(disabled := view[DISABLED]) else view


def move(world: World, delta: float) -> None:
    tables = world.store.tables
    rows, arrays = tables.table(Velocity).span, tables.arrays
    if rows.start < rows.stop:
        poses = arrays[Transform.position], arrays[Transform.rotation], arrays[DISABLED]
        velocities = arrays[Velocity.linear], arrays[Velocity.angular], arrays[MOVED_ELSEWHERE]
        _move(*poses, *velocities, rows.start, rows.stop, delta)


@kernel
def _move(
    position: Matrix[float],
    rotation: Array[float],
    disabled: Array[bool],
    linear: Matrix[float],
    angular: Array[float],
    moved_elsewhere: Array[bool],
    start: int,
    stop: int,
    delta: float,
) -> None:
    for row in range(start, stop):  # those without a Velocity hold zeros
        # Adding zero would turn -0.0 into 0.0, and which rows lie in the span is not saved.
        moving = linear[row, 0] != 0 or linear[row, 1] != 0 or angular[row] != 0
        if moving and not (disabled[row] or moved_elsewhere[row]):
            position[row, 0] += linear[row, 0] * delta
            position[row, 1] += linear[row, 1] * delta
            rotation[row] += angular[row] * delta


def remember_poses(world: World) -> None:
    rows, arrays = world.store.tables.table(Transform).span, world.store.tables.arrays
    arrays[LAST_POSITION][rows] = arrays[Transform.position][rows]
    arrays[LAST_ROTATION][rows] = arrays[Transform.rotation][rows]
    arrays[HAS_LAST][rows] = True


def may_move(world: World, parents: NDArray[np.int64]) -> bool:
    """False if the parents are few, and they and their ancestors all have the world's own frame."""
    distinct = set(parents.tolist()) if some(parents) else ()
    if len(distinct) > _FEW_PARENTS:
        return True
    arrays, row_of = world.store.tables.arrays, world.store.tables.row_of
    for entity in distinct:
        while entity > 0:
            row = row_of[entity]
            position, scale = arrays[Transform.position][row].tolist(), arrays[Transform.scale][row].tolist()
            if position != [0, 0] or scale != [1, 1] or arrays[Transform.rotation].item(row):
                return True
            entity = arrays[Transform._parent].item(row)
    return False


class Pose(NamedTuple):
    """A position, rotation and scale. Composing them never skews."""

    position: Vector2 = Vector2()
    rotation: float = 0.0
    scale: Vector2 = Vector2(1.0, 1.0)

    @property
    def handedness(self) -> float:
        return -1.0 if self.scale.x * self.scale.y < 0 else 1.0

    def to_outer(self, point: Point) -> Vector2:
        if self == IDENTITY:
            return tuple.__new__(Vector2, (point[0] + 0.0, point[1] + 0.0))
        return self.position + (self.scale * point).rotated(self.rotation)

    def to_inner(self, point: Point) -> Vector2:
        x, y = (point - self.position).rotated(-self.rotation)
        return Vector2(x / (self.scale.x or 1.0), y / (self.scale.y or 1.0))

    def compose(self, inner: Pose) -> Pose:
        if self == IDENTITY:
            return inner
        rotation = self.rotation + self.handedness * inner.rotation
        return Pose(self.to_outer(inner.position), rotation, self.scale * inner.scale)


IDENTITY = Pose()


def pose_of(transform: Transform) -> Pose:
    pose = transform.position, transform.rotation, transform.scale
    return tuple.__new__(Pose, pose)  # twice as quick as calling the class


def rotated(vectors: Floats, angles: Floats) -> Floats:
    """Vectors (..., 2) turned counter-clockwise by angles (...)."""
    sin, cos = sin_cos(angles)
    x, y = vectors[..., 0], vectors[..., 1]
    return np.stack((x * cos - y * sin, x * sin + y * cos), axis=-1)


def handedness(scales: Floats) -> Floats:
    return np.where(scales[:, 0] * scales[:, 1] < 0, -1.0, 1.0)
