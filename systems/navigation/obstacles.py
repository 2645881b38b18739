"""The static bodies and solid terrain that stop an agent."""

from __future__ import annotations

import math
import zlib
from typing import Any

import numpy as np

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.kernels.records import TERRAIN_LAYER, Box, Corner, Proxy
from tidewright.systems.physics.kernels.standing import Stand, list_stands, place_stands
from tidewright.systems.physics.protocols import terrains_of

FAR_LEFT = -float(1 << 24)


class Obstacles:
    """As they stood at one moment."""

    def __init__(self, columns: Columns, stands: Any, rows: Any) -> None:
        shapes = columns.library.arrays.shapes[stands["slot"]]
        self.proxies, self.corners = Proxy.empty(shapes["count"].sum()), Corner.empty(shapes["corners"].sum())
        bounds = Box.empty(len(stands))
        place_stands(columns.library.arrays, stands, self.proxies, self.corners, bounds)
        self.rows, self.boxes = rows, bounds.view(np.float64).reshape(-1, 4)
        self.digest = zlib.crc32(rows.tobytes())
        low, high = self.boxes[:, :2].min(0, initial=math.inf), self.boxes[:, 2:].max(0, initial=-math.inf)
        self.bounds: tuple[float, ...] = (*low.tolist(), *high.tolist()) if len(self.proxies) else (0.0,) * 4

    def changes_since(self, old: Obstacles) -> Any:
        """The left, bottom, right and top of each that has come or gone."""
        gone, come = ~np.isin(old.rows, self.rows), ~np.isin(self.rows, old.rows)
        return np.concatenate((old.boxes[gone], self.boxes[come]))


def find_obstacles(tree: Tree, mask: int, but: int, known: Obstacles | None) -> Obstacles:
    """Those on the layers of `mask`, but for one entity. It gives `known` back if nothing has changed."""
    columns = tree.world.resource(Columns).current()
    terrains = terrains_of(tree) if mask & TERRAIN_LAYER else ()
    start, stop = columns.span
    stands = Stand.empty(stop - start + len(terrains))
    entities: Any = columns.transforms.entities
    wanted: Any = entities != but
    tables = columns.transforms, columns.colliders, columns.dynamics, wanted, np.zeros_like(wanted)
    everywhere = FAR_LEFT, 0.0, math.inf, math.inf
    while (count := list_stands(*tables, columns.library.arrays, start, stop, mask, *everywhere, stands)) < 0:
        columns.learn_shapes()
    stands["x"][:count] += FAR_LEFT
    grounds, digests = columns.grounds(terrains, walls=False), columns.library.arrays.shapes["digest"]
    for _, slot, x, y, _ in grounds.tolist():
        stands[count] = digests[slot], slot, x, y, 0.0, 1.0, 1.0
        count += 1
    rows = (stands := stands[:count]).copy()
    rows["slot"] = 0  # it depends on what the library has met before
    rows = rows.view((np.void, Stand.dtype.itemsize))
    return known if known and known.rows.tobytes() == rows.tobytes() else Obstacles(columns, stands, rows)
