"""What bodies and areas share: a shape, layers, and `CollisionShape2D` children."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from tidewright.ecs.scene.internal import is_exiting, is_simulated
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.component import Column, DenseComponent, column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Pose, Transform
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.collider import ALL_LAYERS, Collider, Placed
from tidewright.systems.physics.contacts import Contacts, end_contacts
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.shapes import RectangleShape2D, Shape2D, check_shape, number


class Ranged(Forwarded[float, float]):
    """A forwarded number that is checked when it is set."""

    def __init__(self, field: Column[float, float], low: float, high: float) -> None:
        self.field, self.low, self.high = field, low, high

    def __set__(self, node: Node, value: float) -> None:
        super().__set__(node, number(f"The {self.field.name} of {node!r}", value, self.low, self.high))


class Bits(Forwarded[int, int]):
    def __set__(self, node: Node, value: int) -> None:
        if not (isinstance(value, int | np.integer) and 0 <= value <= ALL_LAYERS):
            raise InvalidValueError(
                f"The collision_{self.field.name} of {node!r} is a whole number with a bit for each of "
                f"32 layers, such as 0b101 for layers 1 and 3, not {value!r:.60}."
            )
        super().__set__(node, value)


def _bit(layer: int) -> int:
    if layer not in range(1, 33):
        raise InvalidValueError(f"Collision layers are numbered from 1 to 32, so there is no {layer!r}.")
    return 1 << int(layer) - 1


class CollisionObject2D(Node2D):
    """The base of bodies and areas."""

    _requires: ClassVar[tuple[type, ...]] = (Collider,)

    collision_layer = Bits(Collider.layer)
    """The layers that it is on, a bit for each."""
    collision_mask = Bits(Collider.mask)
    """The layers that it notices. It passes through the rest, though they may still notice it."""

    _shape: Shape2D | None = None
    _leaving: bool = transient(False)

    @property
    def shape(self) -> Shape2D | None:
        """Short for one `CollisionShape2D` child. With neither, the shape is a 1 m box."""
        return self._shape

    @shape.setter
    def shape(self, shape: Shape2D | None) -> None:
        self._shape = None if shape is None else check_shape(shape)
        self._gather_shapes()

    def set_collision_layer_value(self, layer: int, value: bool) -> None:
        """Join or leave one layer, numbered from 1."""
        self.collision_layer = self.collision_layer & ~_bit(layer) | _bit(layer) * bool(value)

    def set_collision_mask_value(self, layer: int, value: bool) -> None:
        """Notice or ignore one layer, numbered from 1."""
        self.collision_mask = self.collision_mask & ~_bit(layer) | _bit(layer) * bool(value)

    def _gather_shapes(self, without: Node | None = None) -> None:
        children = [
            child
            for child in self._ranked
            if isinstance(child, CollisionShape2D) and child is not without and not child.cosmetic
        ]
        for child in children:
            child._gathered = True
        shapes: list[Placed] = [(child.shape, child._count()) for child in children if not child.disabled]
        if self._shape or not children:
            shapes.insert(0, (self._shape or RectangleShape2D(), Pose()))
        collider = self.get_component(Collider)
        before = collider._geometry
        collider._set_shapes(shapes)
        if collider._geometry != before:
            self._reshaped(before, collider._geometry)

    def _reshaped(self, before: Geometry, after: Geometry) -> None:
        """The shapes have changed."""

    def _touching(self, areas: bool) -> list[Node]:
        tree = self.get_tree()
        others = tree.world.resource(Contacts)._others(self._entity, areas)
        return [node for entity in others if (node := tree.node_of(entity))]

    def _attached(self) -> None:
        super()._attached()
        if self._entering:  # a restore brings its own shapes
            self._gather_shapes()
        if not self.tree_exiting.is_connected(self._note_leaving):
            self.tree_exiting.connect(self._note_leaving, transient=True)

    def _note_leaving(self) -> None:
        self._leaving = True  # a restore detaches nodes too, but must signal nothing

    def _detaching(self) -> None:
        if self._leaving and is_simulated(self):
            self._leaving, self._exiting = False, True
            try:
                end_contacts(self.get_tree(), self._entity)
            finally:
                self._exiting = False


class ShapePlace(DenseComponent):
    """The transform that a `CollisionShape2D` had when its parent last gathered it."""

    position = column(Vector2())
    rotation = column(0.0)
    scale = column(Vector2(1.0, 1.0))
    _measured = ("position", "rotation", "scale")


_POSE = Transform.position, Transform.rotation, Transform.scale
_GATHERED_POSE = ShapePlace.position, ShapePlace.rotation, ShapePlace.scale


class CollisionShape2D(Node2D):
    """One of the shapes of its parent, which is a body or an area. It may be moved, turned and scaled."""

    _requires: ClassVar[tuple[type, ...]] = (ShapePlace,)

    _shape: Shape2D = RectangleShape2D()
    _disabled: bool = False
    _gathered: bool = transient(False)  # spares a parent with many shapes a gathering for each

    @property
    def shape(self) -> Shape2D:
        """By default, a 1 m box."""
        return self._shape

    @shape.setter
    def shape(self, shape: Shape2D) -> None:
        self._shape = check_shape(shape)
        self._tell_parent()

    @property
    def disabled(self) -> bool:
        """Whether its parent does without it."""
        return self._disabled

    @disabled.setter
    def disabled(self, disabled: bool) -> None:
        self._disabled = bool(disabled)
        self._tell_parent()

    def _count(self) -> Pose:
        place = self.get_component(ShapePlace)
        place.position, place.rotation, place.scale = pose = Pose(self.position, self.rotation, self.scale)
        return pose

    def _tell_parent(self) -> None:
        if isinstance(self._parent, CollisionObject2D) and not self.cosmetic:
            self._count()
            self._parent._gather_shapes()

    def _attached(self) -> None:
        super()._attached()
        if not isinstance(self._parent, CollisionObject2D):
            raise InvalidValueError(f"{self!r} must be the child of a body or an Area2D.")
        if self._entering and not self._gathered:
            self._tell_parent()

    def _detaching(self) -> None:
        self._gathered = False
        if isinstance(self._parent, CollisionObject2D) and not (is_exiting(self._parent) or self.cosmetic):
            self._parent._gather_shapes(without=self)


class ShapeSystem(System):
    """Finds the `CollisionShape2D` nodes that have moved within their parents."""

    stage = Stage.FORCES

    def update(self, delta: float) -> None:
        view = self.world.view(Transform, ShapePlace)
        if not len(view) or view.fingerprint(_POSE) == view.fingerprint(_GATHERED_POSE):
            return
        shifted = view[Transform.position] != view[ShapePlace.position]
        shifted |= view[Transform.scale] != view[ShapePlace.scale]
        moved = shifted[:, 0] | shifted[:, 1] | (view[Transform.rotation] != view[ShapePlace.rotation])
        for entity in view.entities[moved].tolist():
            if isinstance(node := self.tree.node_of(entity), CollisionShape2D):
                node._tell_parent()
