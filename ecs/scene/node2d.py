"""Nodes with a place in the plane."""

from __future__ import annotations

import math
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import ancestors
from tidewright.ecs.scene.node import Node, ProcessMode, process_mode_of
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres, Quantity, Radians
from tidewright.ecs.world import guard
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

    def _check_position_read(self) -> None:
        """Raises if the code that is running may not know where it is."""

    @property
    def global_position(self) -> Vector2:
        if self._entity < 0:
            _check_placing(self)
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

    @property
    @shorthand
    def rotation_degrees(self) -> float:
        return math.degrees(self.rotation)

    @rotation_degrees.setter
    def rotation_degrees(self, degrees: Annotated[float, Quantity("°")]) -> None:
        self.rotation = math.radians(degrees)

    @property
    @shorthand
    def global_rotation_degrees(self) -> float:
        return math.degrees(self.global_rotation)

    @global_rotation_degrees.setter
    def global_rotation_degrees(self, degrees: Annotated[float, Quantity("°")]) -> None:
        self.global_rotation = math.radians(degrees)

    @shorthand
    def translate(self, offset: Point) -> None:
        self.position += offset

    @shorthand
    def global_translate(self, offset: Point) -> None:
        self.global_position += offset

    @shorthand
    def move_local_x(self, distance: float) -> None:
        """The way that it faces."""
        self.position += Vector2(distance, 0.0).rotated(self.rotation) * self.scale.sign().x

    @shorthand
    def move_local_y(self, distance: float) -> None:
        self.position += Vector2(0.0, distance).rotated(self.rotation) * self.scale.sign().y

    @shorthand
    def rotate(self, angle: float) -> None:
        self.rotation += angle

    @shorthand
    def apply_scale(self, ratio: Point) -> None:
        self.scale *= ratio

    @shorthand
    def get_angle_to(self, point: Point) -> float:
        """What to add to `rotation` to face a point of the world."""
        return (self.to_local(point) * self.scale).angle()

    @shorthand
    def show(self) -> None:
        self.visible = True

    @shorthand
    def hide(self) -> None:
        self.visible = False

    @shorthand
    def is_visible_in_tree(self) -> bool:
        """Whether it is in a tree, and neither it nor an ancestor is hidden."""
        return self._tree is not None and all(
            getattr(one, "visible", True) for one in (self, *ancestors(self))
        )

    @shorthand
    def move_to_front(self) -> None:
        """Make it the last of its siblings, and so the last drawn."""
        if self._parent is not None:
            self._parent.move_child(self, -1)

    @shorthand
    def queue_redraw(self) -> None:
        """Not needed, since `_draw` runs every frame."""

    def to_global(self, point: Point) -> Vector2:
        if self._entity < 0:
            _check_placing(self)
        return global_pose(self).to_outer(point)

    def to_local(self, point: Point) -> Vector2:
        if self._entity < 0:
            _check_placing(self)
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


def _check_placing(node: Node | None) -> None:
    """A cosmetic node's place in the world tells of all those above it."""
    if not guard.is_for_show():
        while isinstance(node, Node2D):
            node._check_position_read()
            node = node._parent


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
