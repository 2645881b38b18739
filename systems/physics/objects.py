"""What bodies and areas share: shapes and layers."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from tidewright.ecs.scene.internal import is_moving, is_simulated
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.world import guard
from tidewright.ecs.world.component import Column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.systems.physics.collider import ALL_LAYERS, Collider, Placed
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import Contacts, end_contacts, renumber
from tidewright.systems.physics.shapes import (
    RectangleShape2D,
    Shape2D,
    check_shape,
    number,
)


class Ranged(Forwarded[float, float]):
    """A forwarded number that is checked when it is set."""

    def __init__(self, field: Column[float, float], low: float, high: float) -> None:
        super().__init__(field)
        self.low, self.high = low, high

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, node: Node, value: float) -> None:
        super().__set__(node, number(f"The {self.name} of {node!r}", value, self.low, self.high))


class Bits(Forwarded[int, int]):
    def __set__(self, node: Node, value: int) -> None:
        super().__set__(node, check_bits(f"collision_{self.field.name}", node, value))


def check_bits(name: str, node: Node, value: int) -> int:
    if not (isinstance(value, int | np.integer) and 0 <= value <= ALL_LAYERS):
        raise InvalidValueError(
            f"The {name} of {node!r} is a whole number with a bit for each of "
            f"32 layers, such as 0b101 for layers 1 and 3, not {value!r:.60}."
        )
    return int(value)


def _bit(layer: int) -> int:
    if layer not in range(1, 33):
        raise InvalidValueError(f"Collision layers are numbered from 1 to 32, so there is no {layer!r}.")
    return 1 << int(layer) - 1


class ShapeHolder(Node2D):
    """What a body needs of the children that give it shapes."""

    def _enter_with_parent(self) -> None:
        raise NotImplementedError

    def _placed(self) -> Placed | None:
        raise NotImplementedError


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

    @shorthand
    def get_collision_layer_value(self, layer: int) -> bool:
        return bool(self.collision_layer & _bit(layer))

    @shorthand
    def get_collision_mask_value(self, layer: int) -> bool:
        return bool(self.collision_mask & _bit(layer))

    def _shape_nodes(self) -> list[ShapeHolder]:
        return [child for child in self._ranked if isinstance(child, ShapeHolder) and not child.cosmetic]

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
                child._enter_with_parent()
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
