"""The static bodies that stand in a fluid, and so part it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.vector import Point
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.hull import Hull
from tidewright.systems.physics.kernels.records import Box, Corner, Proxy
from tidewright.systems.physics.kernels.standing import Stand, list_stands, place_stands

_WHOLE_ROW = np.dtype((np.void, Stand.dtype.itemsize))
_NO_STANDS = Stand.empty(0)


class Outlines(NamedTuple):
    """Convex parts, in a fluid's own metres."""

    proxies: Any
    corners: Any
    changed: Any
    """The boxes outside which all is as it was, or None if that is not known."""


class Standing:
    """Watches the bodies in one fluid. It is a cache, so a new one may be made at any time."""

    def __init__(self) -> None:
        self._stands: Any = None
        self._bounds = Box.zeros(0)

    def changes(self, tree: Tree, origin: Point, size: Point, mask: int) -> Outlines | None:
        """All of them, unless they are as they were at the last call."""
        columns = tree.world.resource(Columns).current()
        stands, before = _stands(tree, columns, origin, size, mask), self._stands
        if before is not None and stands.tobytes() == before.tobytes():
            return None
        shapes = columns.library.arrays.shapes[stands["slot"]]
        proxies, corners = Proxy.empty(shapes["count"].sum()), Corner.empty(shapes["corners"].sum())
        bounds, changed = Box.empty(len(stands)), None
        if len(stands):
            place_stands(columns.library.arrays, stands, proxies, corners, bounds)
        if before is not None:
            old, new = before.view(_WHOLE_ROW), stands.view(_WHOLE_ROW)
            same = len(old) == len(new)
            gone, come = (old != new,) * 2 if same else (~np.isin(old, new), ~np.isin(new, old))
            changed = np.concatenate((self._bounds[gone], bounds[come])).view(Box.dtype)
        self._stands, self._bounds = stands, bounds
        return Outlines(proxies, corners, changed)


def _stands(tree: Tree, columns: Columns, origin: Point, size: Point, mask: int) -> Any:
    start, stop = columns.span
    if start == stop:
        return _NO_STANDS
    stands = Stand.empty(stop - start)
    table = tree.world.store.tables.table
    parting, floats = table(Collider).arrays["parts_water"], table(Hull).present
    tables = columns.transforms, columns.colliders, columns.dynamics, parting, floats
    (x, y), (width, height) = origin, size
    while (
        count := list_stands(*tables, columns.library.arrays, start, stop, mask, x, y, width, height, stands)
    ) < 0:
        columns.learn_shapes()
    return stands[:count]
