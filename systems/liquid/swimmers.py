"""What a liquid passes through and not round, and would therefore hide."""

from __future__ import annotations

from typing import Any

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.world import World
from tidewright.systems.physics.collider import Collider, geometry_of
from tidewright.systems.physics.hull import Hull


def swimmers(world: World, placed: Any) -> Floats:
    """The x, y and radius of each character, and each hull with no collider, where this frame draws it."""
    colliders, hulls = world.store.tables.table(Collider), world.store.tables.table(Hull)
    count, discs = len(placed), []
    collides, shown = colliders.present[:count], placed["visible"]
    for row in np.flatnonzero(shown & collides & colliders.arrays["_character"][:count]).tolist():
        x, y, wide, tall = placed[["x", "y", "scale_x", "scale_y"]][row].item()
        reach = geometry_of(colliders.arrays["_shapes"].item(row)).reach
        discs.append((x, y, reach * max(abs(wide), abs(tall))))
    rows = np.flatnonzero(shown & hulls.present[:count] & ~collides)
    boxes = placed["x"][rows], placed["y"][rows], np.hypot(*hulls.arrays["size"][rows].T) / 2
    return np.concatenate((np.reshape(discs, (-1, 3)), np.stack(boxes, axis=1)))
