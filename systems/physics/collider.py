"""The component that makes an entity solid, or an area."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.component import NAMES, DenseComponent, column
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics import meshes
from tidewright.systems.physics.geometry import MOST_CACHED, Geometry, Part
from tidewright.systems.physics.kernels import probing
from tidewright.systems.physics.kernels.bodies import DEFAULT_FRICTION
from tidewright.systems.physics.kernels.placing import FLAT
from tidewright.systems.physics.shapes import SHAPES, RectangleShape2D, Shape2D, check_shape

ALL_LAYERS = probing.ALL_LAYERS


class Placed(NamedTuple):
    shape: Shape2D
    pose: Pose = Pose()
    one_way: bool = False


def encode(shapes: Iterable[Placed]) -> str:
    """Shapes as text, which a column holds as one number, so that a change is found without a loop."""
    return f"[{','.join(map(_encode_one, shapes))}]"


@functools.lru_cache(maxsize=MOST_CACHED)
def _encode_one(placed: Placed) -> str:
    shape, pose, one_way = placed
    numbers = [number + 0.0 for number in (*pose.position, pose.rotation, *pose.scale)]
    return json.dumps(
        [type(shape).__name__, vars(shape), *numbers, *[True] * one_way],
        separators=(",", ":"),
        sort_keys=True,
    )


def decode(text: str) -> list[Placed]:
    return [] if text.startswith(meshes.PREFIX) else [_decode_one(row) for row in _rows(text)]


def _rows(text: str) -> list[str]:
    return re.split(r',(?=\[")', text[1:-1]) if text != "[]" else []


def _decode_one(row: str) -> Placed:
    kind, fields, x, y, rotation, wide, tall, *one_way = json.loads(row)
    return Placed(SHAPES[kind](**fields), Pose(Vector2(x, y), rotation, Vector2(wide, tall)), any(one_way))


@functools.lru_cache(maxsize=MOST_CACHED)
def _parts_of(row: str) -> tuple[Part, ...]:
    """A shape that is scaled to nothing is left out."""
    shape, pose, one_way = _decode_one(row)
    parts = shape._parts() if min(map(abs, pose.scale)) >= FLAT else ()
    return tuple(part._replace(up=(0.0, float(one_way))).placed(pose) for part in parts)


def geometry_of(text_number: int) -> Geometry:
    """Meshes stay out of the cache, where each one that digging has replaced would be kept."""
    text = NAMES.texts[text_number]
    return meshes.mesh_named(text) if text.startswith(meshes.PREFIX) else _cached_geometry(text)


@functools.lru_cache(maxsize=4096)
def _cached_geometry(text: str) -> Geometry:
    return geometry_from(text)


def geometry_from(text: str) -> Geometry:
    return Geometry(tuple(part for row in _rows(text) for part in _parts_of(row)))


class Collider(DenseComponent, version=2):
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
    center_of_mass = column(Vector2(), unit="m")
    can_sleep = column(True)
    sleeping = column(False)
    parts_water = column(True)
    _measured = ("sleeping",)
    _still = column(0.0)  # seconds for which it has hardly moved
    _character = column(False)
    _shapes = column(encode([Placed(RectangleShape2D())]))
    _in_parents_axes = column(False, transient=True)

    @classmethod
    def _migrate(cls, columns: dict[str, Any], version: int) -> None:
        columns["_in_parents_axes"] = True  # as version 1 kept a rigid body's velocity

    def __init__(self, shape: Shape2D | None = None, **values: Any) -> None:
        super().__init__(**values)
        if shape is not None:
            self.shape = shape

    @property
    def shape(self) -> Shape2D | None:
        """The first, if a node's children have given it several."""
        return next((one.shape for one in decode(self._shapes)), None)

    @shape.setter
    def shape(self, shape: Shape2D) -> None:
        self._set_shapes([Placed(check_shape(shape))])

    @property
    def _geometry(self) -> Geometry:
        return geometry_of(NAMES.number(self._shapes))

    def _set_shapes(self, shapes: Iterable[Placed]) -> None:
        self._shapes = encode(shapes)


def give_mesh(collider: Collider, mesh: Geometry) -> None:
    """One from `meshes.mesh_of`, in place of its shapes."""
    collider._shapes = meshes.name_of(mesh)


def in_world_axes(bodies: View) -> NDArray[np.bool_]:
    """Which of a view of bodies are rigid or frozen, and so have their velocities in the world's axes."""
    columns = bodies.including(Collider)
    return np.asarray(bodies.having(Collider) & ~(columns[Collider.sensor] | columns[Collider._character]))
