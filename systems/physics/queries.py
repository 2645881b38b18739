"""Asks what lies along a path. Queries read the components, so they are current and change nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics import sweep, terrain
from tidewright.systems.physics.collider import ALL_LAYERS, Collider, geometry_of
from tidewright.systems.physics.geometry import Box, Part
from tidewright.systems.physics.protocols import terrains_of
from tidewright.systems.physics.shapes import pair
from tidewright.systems.physics.world_colliders import WorldColliders


@saved()
class RayHit(NamedTuple):
    """Where a ray met a surface, in the world. `collider` is None for an `entity` that has no node."""

    position: Vector2
    normal: Vector2
    collider: Node | None
    entity: int


def _overlap(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def parts_in(
    tree: Tree, box: Box, mask: int, skipped: Iterable[int], bodies: bool = True, areas: bool = False
) -> Iterator[tuple[int, Part]]:
    """The parts that may be in a box of the world, with their entities: colliders in order, then ground."""
    colliders, skipped = WorldColliders(tree.world), set(skipped)
    view = colliders.view
    reach = view[Collider._reach] * np.abs(colliders.scale).max(axis=1)
    gap = np.maximum(box[:2] - colliders.position, colliders.position - box[2:]).max(axis=1)
    wanted = (view[Collider.layer] & mask != 0) & np.where(view[Collider.sensor], areas, bodies)
    for row in np.flatnonzero(wanted & (gap <= reach)).tolist():
        if (entity := int(view.entities[row])) not in skipped:
            pose, geometry = colliders.pose(row), geometry_of(int(view[Collider._shapes][row]))
            placed = (part.placed(pose) for part in geometry.parts)
            yield from ((entity, part) for part in placed if _overlap(part.box(), box))
    for one in terrains_of(tree) if bodies and mask & terrain.TERRAIN_LAYER else ():
        if entity_of(one.node) not in skipped:
            ground, (x, y) = terrain.ground_of(one), one.origin
            local = box[0] - x, box[1] - y, box[2] - x, box[3] - y
            for part, bounds in zip(ground.parts, ground.boxes, strict=True):
                if _overlap(bounds, local):
                    yield entity_of(one.node), part.placed(Pose(Vector2(x, y)))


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
    start, end = pair("a ray's start", start), pair("a ray's end", end)
    skipped = [entity_of(one) if isinstance(one, Node) else one for one in exclude]
    box, mask = Part((start, end), sweep.GRAZING).box(), collision_mask & ALL_LAYERS
    parts = list(parts_in(tree, box, mask, skipped, collide_with_bodies, collide_with_areas))
    inside = {entity for entity, part in parts if sweep.clearance(part, start)[0] < -sweep.GRAZING}
    hits = [
        (*hit, entity)
        for entity, part in parts
        if entity not in inside and (hit := sweep.cast(part, start, end - start))
    ]
    if not hits:
        return None
    share, normal, entity = min(hits, key=lambda hit: hit[0])
    return RayHit(start.lerp(end, share), normal, tree.node_of(entity), entity)
