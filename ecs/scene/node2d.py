"""Nodes with a place in the plane."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

import numpy as np

from tidewright.ecs.scene.node import Node, ProcessMode, process_mode_of
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres, Radians
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import (
    DISABLED,
    HAS_LAST,
    IDENTITY,
    PARENT,
    PARENT_ROW,
    Floats,
    Pose,
    Transform,
    handedness,
    may_move,
    pose_of,
    rotated,
)
from tidewright.ecs.world.vector import Point, Vector2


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
    y_sort_enabled: bool = False
    """Whether, of itself and its children with one `z_index`, those that are lower are drawn later."""
    unshaded: bool = False
    """Whether it and its descendants are drawn over the rest of the world, untouched by light and dark."""

    def _attached(self) -> None:
        transform = self.get_component(Transform)
        parent = self._parent._entity if isinstance(self._parent, Node2D) else 0
        PARENT.__set__(transform, parent)
        PARENT_ROW.__set__(transform, self.get_tree().world.store.tables.row_of.get(parent, 0))
        HAS_LAST.__set__(transform, False)
        self._process_mode_changed()

    def _process_mode_changed(self) -> None:
        DISABLED.__set__(self._components[Transform], process_mode_of(self) is ProcessMode.DISABLED)

    @property
    def global_position(self) -> Vector2:
        return parent_pose(self).to_outer(self.position)

    @global_position.setter
    def global_position(self, point: Metres[Point]) -> None:
        self.position = parent_pose(self).to_inner(point)

    @property
    def global_rotation(self) -> float:
        return global_pose(self).rotation

    @global_rotation.setter
    def global_rotation(self, angle: Radians[float]) -> None:
        parent = parent_pose(self)
        self.rotation = (angle - parent.rotation) * parent.handedness

    def to_global(self, point: Point) -> Vector2:
        return global_pose(self).to_outer(point)

    def to_local(self, point: Point) -> Vector2:
        return global_pose(self).to_inner(point)

    def look_at(self, point: Point) -> None:
        """Turn +x towards a point of the world."""
        self.global_rotation = (point - self.global_position).angle()

    def reset_physics_interpolation(self) -> None:
        """Call after a teleport, so that no frame is drawn on the way."""
        HAS_LAST.__set__(self.get_component(Transform), False)

    def reparent(self, new_parent: Node, keep_global_transform: bool = True) -> None:
        before = global_pose(self)
        super().reparent(new_parent)
        if keep_global_transform and not self._freed:
            outer = parent_pose(self).scale
            self.global_position, self.global_rotation = before.position, before.rotation
            self.scale = (before.scale.x / (outer.x or 1.0), before.scale.y / (outer.y or 1.0))


def parent_pose(node: Node2D) -> Pose:
    return global_pose(node._parent) if isinstance(node._parent, Node2D) else IDENTITY


def global_pose(node: Node2D) -> Pose:
    own = pose_of(node._components[Transform])
    return global_pose(node._parent).compose(own) if isinstance(node._parent, Node2D) else own


class Poses(NamedTuple):
    """A `Pose` for each row of a view."""

    position: Floats
    rotation: Floats
    scale: Floats


def parent_poses(tree: Tree, view: View) -> Poses | None:
    """In the world; None if every one is the world's own."""
    if not may_move(tree.world, view[PARENT]):
        return None
    parents, which = np.unique(view[PARENT], return_inverse=True)
    nodes = map(tree.node_of, parents.tolist())
    poses = [global_pose(node) if isinstance(node, Node2D) else IDENTITY for node in nodes]
    if all(pose == IDENTITY for pose in poses):
        return None
    return Poses(*(np.array(values, np.float64)[which] for values in zip(*poses, strict=True)))


def global_poses(view: View, parents: Poses | None) -> Poses:
    position, rotation, scale = view[Transform.position], view[Transform.rotation], view[Transform.scale]
    if parents is None:
        return Poses(position, rotation, scale)
    position = parents.position + rotated(position * parents.scale, parents.rotation)
    return Poses(position, parents.rotation + handedness(parents.scale) * rotation, parents.scale * scale)
