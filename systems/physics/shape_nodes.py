"""The children that give a body or an area its shapes."""

from __future__ import annotations

from collections.abc import Sized
from typing import ClassVar, Literal, get_args

from tidewright.ecs.scene.internal import is_exiting
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.component import DenseComponent, column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Pose, Transform
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.body import Body
from tidewright.systems.physics.collider import Collider, Placed
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels.bodies import measure_inertia
from tidewright.systems.physics.objects import CollisionObject2D, ShapeHolder
from tidewright.systems.physics.shapes import (
    ChainShape2D,
    ConcavePolygonShape2D,
    RectangleShape2D,
    Shape2D,
    check_shape,
)

BuildMode = Literal["solids", "segments"]


class ShapePlace(DenseComponent):
    """The transform that a `CollisionShape2D` had when it last told its parent."""

    position = column(Vector2())
    rotation = column(0.0)
    scale = column(Vector2(1.0, 1.0))
    _measured = ("position", "rotation", "scale")


_POSE = Transform.position, Transform.rotation, Transform.scale
_GATHERED_POSE = ShapePlace.position, ShapePlace.rotation, ShapePlace.scale


class ShapeNode2D(ShapeHolder):
    """The base of the children that give a body or an area its shapes, under their own transforms."""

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
        pose = Pose(self.position, self.rotation, self.scale)
        if not all(abs(value) < 1e9 for value in (*pose.position, pose.rotation, *pose.scale)):
            raise InvalidValueError(f"The transform of {self!r} is NaN, or beyond 1e+09.")
        place = self.get_component(ShapePlace)
        place.position, place.rotation, place.scale = pose

    def _enter_with_parent(self) -> None:
        self._note_place()
        self._gathered = True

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
            while measure_inertia(*tables, columns.library.arrays, *columns.span) < 0:
                columns.learn_shapes()
