"""What bodies and areas share: a shape, layers, and `CollisionShape2D` children."""

from __future__ import annotations

from collections.abc import Sized
from typing import ClassVar, Literal, get_args

import numpy as np

from tidewright.ecs.scene.internal import is_exiting, is_moving, is_simulated
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.system import System
from tidewright.ecs.world import guard
from tidewright.ecs.world.component import Column, DenseComponent, column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Pose, Transform
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import ALL_LAYERS, Collider, Placed
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import Contacts, end_contacts, renumber
from tidewright.systems.physics.kernels.bodies import measure_inertia
from tidewright.systems.physics.shapes import (
    ChainShape2D,
    ConcavePolygonShape2D,
    RectangleShape2D,
    Shape2D,
    check_shape,
    number,
    pair,
)

BuildMode = Literal["solids", "segments"]


class Ranged(Forwarded[float, float]):
    """A forwarded number that is checked when it is set."""

    def __init__(self, field: Column[float, float], low: float, high: float) -> None:
        self.field, self.low, self.high = field, low, high

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, node: Node, value: float) -> None:
        super().__set__(node, number(f"The {self.name} of {node!r}", value, self.low, self.high))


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
    _one_way: bool = False
    _leaving: bool = transient(False)
    _former_entity: int = transient(0)  # while it is being reparented

    @property
    def shape(self) -> Shape2D | None:
        """Short for one `CollisionShape2D` child. With neither, the shape is a 1 m box."""
        return self._shape

    @shape.setter
    def shape(self, shape: Shape2D | None) -> None:
        self._shape = None if shape is None else check_shape(shape)
        self._shapes_changed()

    @property
    def one_way_collision(self) -> bool:
        """Whether its own `shape` stops only what comes from above, in its own axes."""
        return self._one_way

    @one_way_collision.setter
    def one_way_collision(self, one_way: bool) -> None:
        self._one_way = bool(one_way)
        self._shapes_changed()

    def reset_physics_interpolation(self) -> None:
        """Call after a teleport, so that no frame is drawn on the way, and nothing there is struck."""
        super().reset_physics_interpolation()
        if is_simulated(self) and not (guard.reason or guard.in_cosmetic_callback):
            self.get_tree().world.resource(Contacts)._forget(self._entity)

    def reparent(self, new_parent: Node, keep_global_transform: bool = True) -> None:
        super().reparent(new_parent, keep_global_transform)
        if not (keep_global_transform or self._freed):
            self.reset_physics_interpolation()

    def set_collision_layer_value(self, layer: int, value: bool) -> None:
        """Join or leave one layer, numbered from 1."""
        self.collision_layer = self.collision_layer & ~_bit(layer) | _bit(layer) * bool(value)

    def set_collision_mask_value(self, layer: int, value: bool) -> None:
        """Notice or ignore one layer, numbered from 1."""
        self.collision_mask = self.collision_mask & ~_bit(layer) | _bit(layer) * bool(value)

    def _shape_nodes(self) -> list[ShapeNode2D]:
        return [child for child in self._ranked if isinstance(child, ShapeNode2D) and not child.cosmetic]

    def _shapes_changed(self, without: Node | None = None) -> None:
        """Gathering waits until they are needed, so that laying a floor tile by tile is not quadratic."""
        if is_simulated(self):
            self.get_tree().world.resource(Columns).stale[self] = self._gather_shapes
        else:
            self._gather_shapes(without)

    def _gather_shapes(self, without: Node | None = None) -> None:
        children = [child for child in self._shape_nodes() if child is not without]
        shapes = [placed for child in children if (placed := child._placed())]
        if self._shape or not children:
            shapes.insert(0, Placed(self._shape or RectangleShape2D(), one_way=self._one_way))
        self.get_component(Collider)._set_shapes(shapes)

    def _save_state(self) -> None:
        self.get_tree().world.resource(Columns).gather_stale()

    def _touching(self, areas: bool) -> list[Node]:
        tree = self.get_tree()
        others = tree.world.resource(Contacts)._others(self._entity, areas)
        return [node for entity in others if (node := tree.node_of(entity))]

    def _attached(self) -> None:
        super()._attached()
        if self._entering:  # a restore brings its own shapes
            for child in self._shape_nodes():
                child._note_place()
                child._gathered = True
            self._shapes_changed()
        if self._former_entity and is_simulated(self) and is_moving(self):
            renumber(self.get_tree(), self._former_entity, self._entity)
        self._former_entity = 0
        if not self.tree_exiting.is_connected(self._note_leaving):
            self.tree_exiting.connect(self._note_leaving, transient=True)

    def _note_leaving(self) -> None:
        self._leaving = True  # a restore detaches nodes too, but must signal nothing

    def _detaching(self) -> None:
        tree = self.get_tree()
        leaving = self._leaving and is_simulated(self)
        self._leaving = False
        if tree.world.resource(Columns).stale.pop(self, None):
            self._gather_shapes()
        if leaving and is_moving(self):
            self._former_entity = self._entity
        elif leaving:
            self._exiting = True
            try:
                end_contacts(tree, self._entity)
            finally:
                self._exiting = False


class ShapePlace(DenseComponent):
    """The transform that a `CollisionShape2D` had when it last told its parent."""

    position = column(Vector2())
    rotation = column(0.0)
    scale = column(Vector2(1.0, 1.0))
    _measured = ("position", "rotation", "scale")


_POSE = Transform.position, Transform.rotation, Transform.scale
_GATHERED_POSE = ShapePlace.position, ShapePlace.rotation, ShapePlace.scale


class ShapeNode2D(Node2D):
    """The base of the children that give a body or an area its shapes. They may be moved, turned and scaled."""

    _requires: ClassVar[tuple[type, ...]] = (ShapePlace,)

    _shape: Shape2D | None = None
    _disabled: bool = False
    _one_way: bool = False
    _gathered: bool = transient(False)  # spares a parent with many shapes a gathering for each

    @property
    def disabled(self) -> bool:
        """Whether its parent does without it."""
        return self._disabled

    @disabled.setter
    def disabled(self, disabled: bool) -> None:
        self._disabled = bool(disabled)
        self._tell_parent()

    @property
    def one_way_collision(self) -> bool:
        """Whether it stops only what comes from above, in its own axes."""
        return self._one_way

    @one_way_collision.setter
    def one_way_collision(self, one_way: bool) -> None:
        self._one_way = bool(one_way)
        self._tell_parent()

    def _note_place(self) -> None:
        pose = Pose(
            pair(f"the position of {self!r}", self.position),
            self.rotation,
            pair(f"the scale of {self!r}", self.scale),
        )
        number(f"The rotation of {self!r}", pose.rotation, -1e12, 1e12)
        place = self.get_component(ShapePlace)
        place.position, place.rotation, place.scale = pose

    def _placed(self) -> Placed | None:
        if not (self._tree or self._gathered):
            self._note_place()
        place = self.get_component(ShapePlace)
        pose = Pose(place.position, place.rotation, place.scale)
        return Placed(self._shape, pose, self._one_way) if self._shape and not self._disabled else None

    def _tell_parent(self) -> None:
        if isinstance(self._parent, CollisionObject2D) and not self.cosmetic:
            self._note_place()
            self._parent._shapes_changed()

    def _attached(self) -> None:
        super()._attached()
        if not isinstance(self._parent, CollisionObject2D):
            raise InvalidValueError(f"{self!r} must be the child of a body or an Area2D.")
        if self._entering and not self._gathered:
            self._tell_parent()

    def _detaching(self) -> None:
        self._gathered = False
        if isinstance(self._parent, CollisionObject2D) and not (is_exiting(self._parent) or self.cosmetic):
            self._parent._shapes_changed(without=self)


class CollisionShape2D(ShapeNode2D):
    """One of the shapes of its parent, which is a body or an area."""

    _shape: Shape2D = RectangleShape2D()

    @property
    def shape(self) -> Shape2D:
        """By default, a 1 m box."""
        return self._shape

    @shape.setter
    def shape(self, shape: Shape2D) -> None:
        self._shape = check_shape(shape)
        self._tell_parent()


class CollisionPolygon2D(ShapeNode2D):
    """An outline for its parent, which is a body or an area. It may have dents."""

    _polygon: tuple[Point, ...] = ()
    _build_mode: BuildMode = "solids"

    @property
    def polygon(self) -> tuple[Point, ...]:
        """Its corners, in metres and in either direction. With none, it has no shape."""
        return self._polygon

    @polygon.setter
    def polygon(self, polygon: tuple[Point, ...]) -> None:
        self._build(polygon, self._build_mode)

    @property
    def build_mode(self) -> BuildMode:
        """With "segments" it is hollow, and only its edges collide."""
        return self._build_mode

    @build_mode.setter
    def build_mode(self, mode: BuildMode) -> None:
        if mode not in get_args(BuildMode):
            raise InvalidValueError(
                f'The build_mode of {self!r} is "solids" or "segments", not {mode!r:.60}.'
            )
        self._build(self._polygon, mode)

    def _build(self, points: tuple[Point, ...], mode: BuildMode) -> None:
        shape: ConcavePolygonShape2D | ChainShape2D | None = None
        if not isinstance(points, Sized) or len(points):
            shape = ConcavePolygonShape2D(points) if mode == "solids" else ChainShape2D(points, closed=True)
        self._shape = shape
        self._polygon = shape.points if shape else ()
        self._build_mode = mode
        self._tell_parent()


class ShapeSystem(System):
    """Finds the shapes that have moved within their parents, and gives each body the inertia of its own."""

    stage = Stage.ACCELERATE

    def update(self, delta: float) -> None:
        view = self.world.view(Transform, ShapePlace)
        if len(view) and view.fingerprint(_POSE) != view.fingerprint(_GATHERED_POSE):
            shifted = view[Transform.position] != view[ShapePlace.position]
            shifted |= view[Transform.scale] != view[ShapePlace.scale]
            moved = shifted[:, 0] | shifted[:, 1] | (view[Transform.rotation] != view[ShapePlace.rotation])
            for entity in view.entities[moved].tolist():
                if isinstance(node := self.tree.node_of(entity), ShapeNode2D):
                    node._tell_parent()
        if len(self.world.view(Collider, Body)):
            columns = self.world.resource(Columns).current()
            tables = columns.transforms, columns.colliders, columns.dynamics
            while measure_inertia(*tables, columns.library.arrays, columns.hull_size, *columns.span) < 0:
                columns.learn_shapes()
