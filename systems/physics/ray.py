"""A ray that travels with its parent."""

from __future__ import annotations

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.queries import RayHit, intersect_ray

RAYS = "_rays"


class RayCast2D(Node2D):
    """Looks from its origin to `target_position`. It is cast whenever it is asked, so it is never stale."""

    target_position: Metres[Point] = Vector2(0.0, -1.0)
    """In metres, in the node's own axes."""
    enabled: bool = True
    collision_mask: int = 1
    exclude_parent: bool = True
    collide_with_bodies: bool = True
    collide_with_areas: bool = False

    def get_hit(self) -> RayHit | None:
        """Everything about the first surface, from one cast."""
        if not self.enabled:
            return None
        return intersect_ray(
            self.get_tree(),
            self.global_position,
            self.to_global(self.target_position),
            self.collision_mask,
            exclude=[self._parent] if self.exclude_parent and self._parent else [],
            collide_with_bodies=self.collide_with_bodies,
            collide_with_areas=self.collide_with_areas,
        )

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
