"""The component that makes an entity solid, or an area."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from typing import Any

from tidewright.ecs.world.component import NAMES, DenseComponent, column
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.shapes import SHAPES, RectangleShape2D, Shape2D, check_shape

ALL_LAYERS = 0xFFFFFFFF
DEFAULT_FRICTION = 0.6
Placed = tuple[Shape2D, Pose]


def encode(shapes: Iterable[Placed]) -> str:
    """Shapes as text, which a column holds as one number, so that a change is found without a loop."""
    rows = [[type(s).__name__, vars(s), *pose.position, pose.rotation, *pose.scale] for s, pose in shapes]
    return json.dumps(rows, separators=(",", ":"), sort_keys=True)


@functools.lru_cache(maxsize=4096)
def decode(text: str) -> tuple[Placed, ...]:
    return tuple(
        (SHAPES[kind](**fields), Pose(Vector2(x, y), rotation, Vector2(wide, tall)))
        for kind, fields, x, y, rotation, wide, tall in json.loads(text)
    )


@functools.lru_cache(maxsize=4096)
def geometry_of(text_number: int, wide: float = 1.0, tall: float = 1.0) -> Geometry:
    scaled = Pose(scale=Vector2(wide, tall))
    shapes = decode(NAMES.texts[text_number])
    return Geometry(tuple(shape._part().placed(pose).placed(scaled) for shape, pose in shapes))


class Collider(DenseComponent):
    """Gives an entity with a `Transform` a `shape`, by default a 1 m box.

    With a `Velocity` and a `Body` it is a rigid body. Without them it is immovable, and with `sensor` it
    is an area. It is on the layers whose bits `layer` has, and notices those in `mask`. The other fields
    are as on the nodes.
    """

    layer = column(1)
    mask = column(1)
    friction = column(DEFAULT_FRICTION)
    bounce = column(0.0)
    freeze = column(False)
    lock_rotation = column(False)
    sensor = column(False)
    monitoring = column(True)
    monitorable = column(True)
    _character = column(False)
    _shapes = column(encode([(RectangleShape2D(), Pose())]))
    _reach = column(0.5**0.5)  # m from the origin, before scaling

    def __init__(self, shape: Shape2D | None = None, **values: Any) -> None:
        super().__init__(**values)
        if shape is not None:
            self.shape = shape

    @property
    def shape(self) -> Shape2D | None:
        """The first, if a node's children have given it several."""
        return next((shape for shape, _ in decode(self._shapes)), None)

    @shape.setter
    def shape(self, shape: Shape2D) -> None:
        self._set_shapes([(check_shape(shape), Pose())])

    @property
    def _geometry(self) -> Geometry:
        return geometry_of(NAMES.number(self._shapes))

    def _set_shapes(self, shapes: Iterable[Placed]) -> None:
        if (text := encode(shapes)) != self._shapes:
            self._shapes = text
            self._reach = self._geometry.reach
