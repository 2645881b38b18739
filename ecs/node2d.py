"""Nodes with a place in the plane."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tidewright.ecs.color import Color
from tidewright.ecs.component import DenseComponent, column
from tidewright.ecs.node import Node
from tidewright.ecs.properties import Forwarded
from tidewright.ecs.tables import View
from tidewright.ecs.transform import IDENTITY, Floats, Pose, Transform, may_move
from tidewright.ecs.vector import Point, Vector2

if TYPE_CHECKING:
    from tidewright.ecs.tree import Tree


class Appearance(DenseComponent):
    """How an entity and the nodes beneath it are drawn."""

    visible = column(True)
    modulate = column(Color())
    z_index = column(0)


class Node2D(Node):
    """A node with a transform, which composes with its parent's. Define `_draw(self, canvas)` to draw."""

    _requires: ClassVar[tuple[type, ...]] = (Transform, Appearance)

    position = Forwarded(Transform.position)
    """Metres from the parent, with y up."""
    rotation = Forwarded(Transform.rotation)
    """Radians, counter-clockwise."""
    scale = Forwarded(Transform.scale)
    visible = Forwarded(Appearance.visible)
    modulate = Forwarded(Appearance.modulate)
    """Multiplies the colour of this node and its descendants."""
    z_index = Forwarded(Appearance.z_index)
    """Added to the parent's. Higher is drawn later; equals are drawn in tree order."""

    def _attached(self) -> None:
        transform = self.get_component(Transform)
        transform._parent = self._parent._entity if isinstance(self._parent, Node2D) else 0
        transform._has_last = False

    def _parent_pose(self) -> Pose:
        return self._parent._global_pose() if isinstance(self._parent, Node2D) else IDENTITY

    def _global_pose(self) -> Pose:
        return self._parent_pose().compose(Pose(self.position, self.rotation, self.scale))

    @property
    def global_position(self) -> Vector2:
        return self._parent_pose().to_outer(self.position)

    @global_position.setter
    def global_position(self, point: Point) -> None:
        self.position = self._parent_pose().to_inner(point)

    @property
    def global_rotation(self) -> float:
        return self._global_pose().rotation

    @global_rotation.setter
    def global_rotation(self, angle: float) -> None:
        parent = self._parent_pose()
        self.rotation = (angle - parent.rotation) * parent.handedness

    def to_global(self, point: Point) -> Vector2:
        return self._global_pose().to_outer(point)

    def to_local(self, point: Point) -> Vector2:
        return self._global_pose().to_inner(point)

    def look_at(self, point: Point) -> None:
        """Turn +x towards a point of the world."""
        self.global_rotation = (point - self.global_position).angle()

    def reset_physics_interpolation(self) -> None:
        """Call after a teleport, so that no frame is drawn on the way."""
        self.get_component(Transform)._has_last = False

    def reparent(self, new_parent: Node, keep_global_transform: bool = True) -> None:
        before = self._global_pose()
        super().reparent(new_parent)
        if keep_global_transform and not self._freed:
            outer = self._parent_pose().scale
            self.global_position, self.global_rotation = before.position, before.rotation
            self.scale = (before.scale.x / (outer.x or 1.0), before.scale.y / (outer.y or 1.0))


def parent_frames(tree: Tree, view: View) -> tuple[Floats, Floats] | None:
    """The world position and rotation of each row's parent; None if every one is the world's own."""
    parents = view[Transform._parent]
    if not may_move(tree.world, parents):
        return None
    poses = {}
    for entity in set(parents.tolist()) - {0}:
        if isinstance(node := tree.node_of(entity), Node2D) and (pose := node._global_pose()) != IDENTITY:
            poses[entity] = pose
    if not poses:
        return None
    origins, angles = np.zeros((len(view), 2)), np.zeros(len(view))
    for entity, pose in poses.items():
        origins[parents == entity], angles[parents == entity] = pose.position, pose.rotation
    return origins, angles
