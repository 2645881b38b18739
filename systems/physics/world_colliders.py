"""Where every collider is in the world, and of what kind, as arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import (
    PARENT,
    Floats,
    Pose,
    Transform,
    Velocity,
    handedness,
    may_move,
    rotated,
)
from tidewright.ecs.world.vector import Vector2
from tidewright.ecs.world.world import World
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import Collider


class Kind:
    """Plain numbers, since numpy is slow to compare an array with an enum."""

    STATIC = 0
    RIGID = 1
    CHARACTER = 2
    AREA = 3
    SHADOW = 4
    """An immovable copy of a rigid body, met by those that it does not notice itself."""


class ParentPoses:
    """The world poses of some rows' parents, composed a generation at a time."""

    def __init__(self, world: World, parents: NDArray[np.int64]) -> None:
        everything = world.view(Transform)
        held = parents > 0
        rows = np.searchsorted(everything.entities, parents[held])
        position, rotation = np.zeros((len(parents), 2)), np.zeros(len(parents))
        scale, above = np.ones((len(parents), 2)), np.zeros_like(parents)
        position[held], scale[held] = everything[Transform.position][rows], everything[Transform.scale][rows]
        rotation[held], above[held] = everything[Transform.rotation][rows], everything[PARENT][rows]
        if above.any():
            position, rotation, scale = ParentPoses(world, above).compose(position, rotation, scale)
        self.position: Floats = position
        self.rotation: Floats = rotation
        self.scale: Floats = scale
        self.handedness: Floats = handedness(scale)

    def is_identity(self) -> bool:
        return not (self.position.any() or self.rotation.any() or (self.scale != 1).any())

    def compose(self, position: Floats, rotation: Floats, scale: Floats) -> tuple[Floats, Floats, Floats]:
        turned = self.rotation + self.handedness * rotation
        return self.position + self.outward(position), turned, self.scale * scale

    def outward(self, vectors: Floats) -> Floats:
        return rotated(vectors * self.scale, self.rotation)

    def inward(self, vectors: Floats) -> Floats:
        return rotated(vectors, -self.rotation) / np.where(self.scale == 0, 1.0, self.scale)


class WorldColliders:
    """The simulated colliders as they are now. `frames` is None when no parent moves any of them."""

    position: Floats
    rotation: Floats
    scale: Floats

    def __init__(self, world: World) -> None:
        self.view: View = world.view(Transform, Collider).including(Velocity, Body)
        view, parents = self.view, self.view[PARENT]
        pose = view[Transform.position], view[Transform.rotation], view[Transform.scale]
        self.frames = ParentPoses(world, parents) if may_move(world, parents) else None
        if self.frames and self.frames.is_identity():
            self.frames = None
        self.position, self.rotation, self.scale = self.frames.compose(*pose) if self.frames else pose

    def kinds(self) -> NDArray[np.int64]:
        view = self.view
        movable = view.having(Velocity) & view.having(Body) & ~view[Collider.freeze]
        kinds = np.where(movable, Kind.RIGID, Kind.STATIC)
        kinds[view[Collider._character]] = Kind.CHARACTER
        kinds[view[Collider.sensor]] = Kind.AREA
        return kinds

    def shapes(self) -> NDArray[np.int64]:
        """The numbers that `geometry_of` takes."""
        return self.view[Collider._shapes]

    def pose(self, row: int) -> Pose:
        position, scale = Vector2(*self.position[row].tolist()), Vector2(*self.scale[row].tolist())
        return Pose(position, float(self.rotation[row]), scale)
