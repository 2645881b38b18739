"""Lets a `LightOccluder2D` take the shape of a body. Physics and drawing know nothing of each other."""

from __future__ import annotations

import functools

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point
from tidewright.systems.physics import geometry
from tidewright.systems.physics.collider import geometry_of
from tidewright.systems.physics.inspection import shapes_of
from tidewright.systems.physics.objects import CollisionObject2D
from tidewright.systems.render.lights import edges_of
from tidewright.systems.render.protocols import Bounds

ROUND_CORNERS = 20


@edges_of.register
def _of_body(node: CollisionObject2D, near: Bounds) -> Floats:
    return _edges(shapes_of(node))


@functools.lru_cache(maxsize=4096)
def _edges(shapes: int) -> Floats:
    """An edge that two parts share lies inside, and would cast a shadow there."""
    edges: dict[tuple[Point, ...], None] = {}
    for part in geometry_of(shapes).parts:
        points = part.outline(ROUND_CORNERS)
        own = list(geometry.edges_of(points)) if len(points) > 2 else [points, points[::-1]]
        for edge in own:
            if len(points) > 2 and edge[::-1] in edges:
                del edges[edge[::-1]]
            else:
                edges[edge] = None
    return np.array(list(edges), np.float64).reshape(-1, 2, 2)
