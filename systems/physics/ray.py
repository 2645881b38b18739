"""Rays and swept shapes that travel with their parents."""

from __future__ import annotations

from typing import Any

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.queries import RayHit, cast_shape, intersect_ray, intersect_shape
from tidewright.systems.physics.shapes import CircleShape2D, Shape2D

RAYS = "_rays"


class Cast2D(Node2D):
    """The base of what looks from its origin to `target_position`. It is cast whenever it is asked."""

    target_position: Metres[Point] = Vector2(0.0, -1.0)
    """In metres, in the node's own axes."""
    enabled: bool = True
    collision_mask: int = 1
    exclude_parent: bool = True
    collide_with_bodies: bool = True
    collide_with_areas: bool = False

    def get_hit(self) -> RayHit | None:
        """Everything about the first surface, from one cast."""
        return self._cast(*self._ends()) if self.enabled else None

    def _ends(self) -> tuple[Vector2, Vector2]:
        pose = global_pose(self)
        return pose.position, pose.to_outer(self.target_position)

    def _cast(self, start: Vector2, end: Vector2) -> RayHit | None:
        raise NotImplementedError

    def _filter(self) -> dict[str, Any]:
        return {
            "collision_mask": self.collision_mask,
            "exclude": [self._parent] if self.exclude_parent and self._parent else [],
            "collide_with_bodies": self.collide_with_bodies,
            "collide_with_areas": self.collide_with_areas,
        }

    def is_colliding(self) -> bool:
        return self.get_hit() is not None

    def get_collider(self) -> Node | None:
        return hit.collider if (hit := self.get_hit()) else None

    def get_collision_point(self) -> Vector2:
        """In the world. With no hit, the ray's end."""
        return hit.position if (hit := self.get_hit()) else self.to_global(self.target_position)

    def get_collision_normal(self) -> Vector2:
        """Zero with no hit."""
        return hit.normal if (hit := self.get_hit()) else Vector2()

    def _attached(self) -> None:
        super()._attached()
        self.add_to_group(RAYS)


class RayCast2D(Cast2D):
    """A ray. It ignores a body that it starts inside."""

    def _cast(self, start: Vector2, end: Vector2) -> RayHit | None:
        return intersect_ray(self.get_tree(), start, end, **self._filter())


class ShapeCast2D(Cast2D):
    """A `shape` that is swept along the way, turned as the node is. It hits what it starts inside."""

    shape: Shape2D = CircleShape2D()

    def get_closest_collision_safe_fraction(self) -> float:
        """The share of the way that is free, from 0 to 1."""
        return self._sweep(*self._ends())[1] if self.enabled else 1.0

    def _cast(self, start: Vector2, end: Vector2) -> RayHit | None:
        return self._sweep(start, end)[0]

    def _sweep(self, start: Vector2, end: Vector2) -> tuple[RayHit | None, float]:
        tree, options = self.get_tree(), self._filter()
        options["rotation"] = self.global_rotation
        if inside := intersect_shape(tree, self.shape, start, **options):
            return inside[0], 0.0
        hit = cast_shape(tree, self.shape, start, end, **options)
        return (RayHit(*hit[:4]), hit.travel.length() / start.distance_to(end)) if hit else (None, 1.0)
