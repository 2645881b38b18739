"""Asks what lies at a point, in a shape or along a path. Queries are always current, and change nothing."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.collider import ALL_LAYERS, Placed, encode, geometry_from
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.geometry import POINT, Geometry
from tidewright.systems.physics.kernels.queries import AREAS, BODIES, sweep
from tidewright.systems.physics.shapes import Shape2D, check_shape, number, pair

Excluded = Iterable[Node | int]
_NOBODY, _STILL = np.zeros(0, np.int64), Vector2()


@saved()
class RayHit(NamedTuple):
    """Where a query met a surface, in the world. `collider` is None for an `entity` that has no node."""

    position: Vector2
    normal: Vector2
    collider: Node | None
    entity: int


@saved()
class KinematicCollision2D(NamedTuple):
    """What stopped a move, in the world's axes. `collider` is None for an `entity` that has no node."""

    position: Vector2
    normal: Vector2
    collider: Node | None
    entity: int
    travel: Vector2
    """The part of the motion that was made."""
    remainder: Vector2

    def get_collider(self) -> Node | None:
        return self.collider

    def get_normal(self) -> Vector2:
        return self.normal

    def get_position(self) -> Vector2:
        return self.position

    def get_travel(self) -> Vector2:
        return self.travel

    def get_remainder(self) -> Vector2:
        return self.remainder


def collision_from(tree: Tree, hit: tuple[Any, ...]) -> KinematicCollision2D:
    """Takes the values of a kernel's `Hit`."""
    x, y, nx, ny, entity, travel_x, travel_y, left_x, left_y = hit
    travel, remainder = Vector2(travel_x, travel_y), Vector2(left_x, left_y)
    return KinematicCollision2D(
        Vector2(x, y), Vector2(nx, ny), tree.node_of(entity), entity, travel, remainder
    )


def _hit_from(tree: Tree, hit: tuple[Any, ...]) -> RayHit:
    return RayHit(Vector2(hit[0], hit[1]), Vector2(hit[2], hit[3]), tree.node_of(hit[4]), hit[4])


@functools.lru_cache(maxsize=256)
def _geometry(shape: Shape2D) -> Geometry:
    return geometry_from(encode([Placed(shape)]))


def _sweep(
    tree: Tree,
    geometry: Geometry,
    pose: tuple[float, float, float],
    motion: Point,
    mask: int,
    exclude: Excluded,
    kinds: int,
) -> list[tuple[Any, ...]]:
    columns = tree.world.resource(Columns)
    entities = [entity_of(one) if isinstance(one, Node) else one for one in exclude]
    if not all(isinstance(one, int | np.integer) for one in entities):
        raise InvalidValueError(f"exclude lists nodes or entities, not {exclude!r:.60}.")
    skipped = np.array(entities, np.int64) if entities else _NOBODY
    while True:
        slot, scene = columns.library.slot_of(geometry), columns.scene()
        if (count := sweep(scene, slot, *pose, *motion, mask & ALL_LAYERS, kinds, skipped)) >= 0:
            hits: Any = scene.hits
            return [hits.item(index) for index in range(count)]
        columns.mend(count)


def _kinds(bodies: bool, areas: bool) -> int:
    return (BODIES if bodies else 0) | (AREAS if areas else 0)


def intersect_ray(
    tree: Tree,
    start: Point,
    end: Point,
    collision_mask: int = ALL_LAYERS,
    *,
    exclude: Iterable[Node | int] = (),
    collide_with_bodies: bool = True,
    collide_with_areas: bool = False,
) -> RayHit | None:
    """The first surface between two points of the world. A body that the ray starts inside is ignored.

    `exclude` lists nodes or entities.
    """
    (x, y), (end_x, end_y) = pair("a ray's start", start), pair("a ray's end", end)
    motion, kinds = (end_x - x, end_y - y), _kinds(collide_with_bodies, collide_with_areas)
    hits = _sweep(tree, POINT, (x, y, 0.0), motion, collision_mask, exclude, kinds) if any(motion) else []
    return _hit_from(tree, hits[0]) if hits else None


def intersect_point(
    tree: Tree,
    point: Point,
    collision_mask: int = ALL_LAYERS,
    *,
    exclude: Iterable[Node | int] = (),
    collide_with_bodies: bool = True,
    collide_with_areas: bool = False,
) -> list[RayHit]:
    """Everything that holds a point of the world, in order of creation, each with the nearest way out."""
    pose = *pair("a point", point), 0.0
    kinds = _kinds(collide_with_bodies, collide_with_areas)
    return [_hit_from(tree, hit) for hit in _sweep(tree, POINT, pose, _STILL, collision_mask, exclude, kinds)]


def intersect_shape(
    tree: Tree,
    shape: Shape2D,
    position: Point,
    collision_mask: int = ALL_LAYERS,
    *,
    rotation: float = 0.0,
    exclude: Iterable[Node | int] = (),
    collide_with_bodies: bool = True,
    collide_with_areas: bool = False,
) -> list[RayHit]:
    """Everything that a shape would overlap at a place in the world, in order of creation."""
    pose = *pair("a shape's position", position), number("A shape's rotation", rotation, -1e12, 1e12)
    geometry = _geometry(check_shape(shape))
    kinds = _kinds(collide_with_bodies, collide_with_areas)
    return [
        _hit_from(tree, hit) for hit in _sweep(tree, geometry, pose, _STILL, collision_mask, exclude, kinds)
    ]


def cast_shape(
    tree: Tree,
    shape: Shape2D,
    start: Point,
    end: Point,
    collision_mask: int = ALL_LAYERS,
    *,
    rotation: float = 0.0,
    exclude: Iterable[Node | int] = (),
    collide_with_bodies: bool = True,
    collide_with_areas: bool = False,
) -> KinematicCollision2D | None:
    """The first thing that a shape would meet between two points. What it starts inside is ignored."""
    start, end = pair("a cast's start", start), pair("a cast's end", end)
    pose = *start, number("A shape's rotation", rotation, -1e12, 1e12)
    geometry = _geometry(check_shape(shape))
    kinds = _kinds(collide_with_bodies, collide_with_areas)
    hits = _sweep(tree, geometry, pose, end - start, collision_mask, exclude, kinds) if end != start else []
    return collision_from(tree, hits[0]) if hits else None
