"""The kernels of one tick in their order, and the arrays that pass between them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.world.arrays import keep_freed_memory, some
from tidewright.ecs.world.transform import Floats
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import records, rows_for
from tidewright.systems.physics.geometry import NOTHING
from tidewright.systems.physics.kernels import broad_phase, continuous, islands, narrow_phase, step, touching
from tidewright.systems.physics.kernels.bodies import TERRAIN_KEYS, first_unsound, load_bodies, store_bodies
from tidewright.systems.physics.kernels.contacts import Contact
from tidewright.systems.physics.kernels.culling import hide_far_parts
from tidewright.systems.physics.kernels.joints import attach_joints
from tidewright.systems.physics.kernels.pairs import find_pairs, recall
from tidewright.systems.physics.kernels.records import (
    AREA,
    RIGID,
    Box,
    Corner,
    Ground,
    Link,
    Manifold,
    Memory,
    Proxy,
    Space,
    State,
)
from tidewright.systems.physics.protocols import Terrain
from tidewright.systems.physics.terrain import lift_buried

Numbers = NDArray[np.int64]
NO_NUMBERS: Numbers = np.zeros(0, np.int64)


def _numbers(count: int) -> Any:
    return np.empty(count, np.int64)


def _sorted(numbers: Numbers, count: int) -> Any:
    """The part that a kernel has filled. numpy sorts faster than compiled code would."""
    numbers = numbers[:count]
    numbers.sort()
    return numbers


class Tick:
    """Reads the colliders as it is made. `before` is what the last tick remembered of them."""

    def __init__(
        self, columns: Columns, before: Floats, terrains: list[Terrain], joints: Any, delta: float
    ) -> None:
        keep_freed_memory()
        self.columns = columns.current()
        self.terrains = terrains
        self.joints = joints
        self.delta = delta
        columns.library.trim()
        while not self._load(records(before, Memory)):
            columns.learn_shapes()
        self._kinds = self.bodies["kind"]

    def _load(self, before: Any) -> bool:
        columns = self.columns
        rows, grounds = columns.rows(), columns.grounds(self.terrains, walls=True)
        if len(self.joints):  # what a joint with only one body holds it to
            world = np.array([(0, columns.library.slot_of(NOTHING), 0.0, 0.0, False)], Ground.dtype)
            grounds = np.append(world, grounds).view(Ground.dtype)
        self._meshes = columns.is_mesh[rows].nonzero()[0]
        self.bodies = State.zeros(len(rows) + len(grounds))
        self.memories: Floats = rows_for(Memory, len(self.bodies))
        self._after = records(self.memories, Memory)
        tables = columns.transforms, columns.colliders, columns.dynamics, columns.footings
        self._parts, self._corners = load_bodies(
            *tables, columns.library.arrays, rows, grounds, before, self.delta, self.bodies, self._after
        )
        return self._parts >= 0

    def unsound(self) -> int:
        """The first entity with a value that is NaN or out of range, or 0."""
        return first_unsound(self.bodies)

    def has(self, kind: int) -> bool:
        return some(self._kinds == kind)

    def solve(self, last: Floats) -> tuple[Floats, Numbers]:
        """From the last tick's manifolds to this one's, and who notices whom in them."""
        bodies, joints, delta = self.bodies, self.joints, self.delta
        for terrain in reversed(self.terrains):
            self._hold(terrain)
        joined = _numbers(len(joints))
        if len(joints):
            joined = _sorted(joined, attach_joints(bodies, joints, joined))
        counts = self._hide_far_meshes(RIGID)
        space = self._place(joined, areas=False)
        kept, links = self._collide(space, records(last, Manifold))
        manifolds = records(kept, Manifold)

        tasks = _numbers(len(bodies) + len(joints) + len(links))
        groups = islands.Island.zeros(len(bodies))
        tasks = _sorted(tasks, islands.plan(bodies, joints, links, delta, groups, tasks))
        movers = (bodies["changed"] & (self._kinds != RIGID)).nonzero()[0]
        room = Contact.empty(len(links)), joints.copy()
        step.solve(bodies, manifolds, links, joints, tasks, movers, delta, *room)
        continuous.finish_motion(space, self.columns.dynamics.linear_damp, delta)
        bodies["count"][self._meshes] = counts

        pairs = _numbers(2 * len(links))
        return kept, pairs[: touching.list_contacts(bodies, manifolds, links, pairs)]

    def _hold(self, terrain: Terrain) -> None:
        """Note which bodies its walls hold, and keep them above its bed."""
        bodies, entity = self.bodies, entity_of(terrain.node)
        places = np.empty((len(bodies), 2))
        places[:, 0], places[:, 1] = bodies["x"], bodies["y"]
        covered = terrain.covers(places)
        bodies["holder"][covered] = entity
        if not terrain.side_view:
            return
        if some(above := bodies["y"] > terrain.origin.y + terrain.wall_height):
            bodies["holder"][above & covered & ~self.columns.in_water[bodies["row"]]] = 0
        bed = min(int(bodies["key"].searchsorted(TERRAIN_KEYS + 2 * entity)), len(bodies) - 1)
        if bodies["stamp"][bed] != self._after["stamp"][bed]:
            lift_buried(terrain, bodies, int(bodies["layer"][bed]))

    def store(self) -> list[int]:
        """Returns the entities that fell asleep or woke."""
        columns, stirred = self.columns, _numbers(len(self.bodies))
        count = store_bodies(columns.transforms, columns.dynamics, self.bodies, self._after, stirred)
        return list(stirred[:count].tolist())

    def overlaps(self) -> Numbers:
        """What each area notices."""
        columns = self.columns
        touching.look_back(columns.transforms, self.bodies, self._after)
        counts = self._hide_far_meshes(AREA)
        space, count, room = self._place(NO_NUMBERS, areas=True), -1, self._parts + 1
        while count < 0:
            room *= 4
            pairs = _numbers(room)
            count = touching.list_overlaps(space, columns.monitoring, columns.monitorable, pairs)
        self.bodies["count"][self._meshes] = counts
        return np.asarray(pairs[:count])

    def _hide_far_meshes(self, kind: int) -> Any:
        """From the bodies of a kind. Returns their counts of parts, to be put back."""
        counts = self.bodies["count"][self._meshes]
        if len(counts):
            hide_far_parts(self.bodies, self._meshes, (self._kinds == kind).nonzero()[0])
        return counts

    def _place(self, joined: Any, areas: bool) -> Space:
        library, leaves = self.columns.library, _numbers(self._parts)
        proxies = Proxy.empty(self._parts + 2)
        corners = Corner.empty(self._corners + 2 * library.most_corners)
        proxies["first"][-2:] = self._corners, self._corners + library.most_corners
        count = broad_phase.place_proxies(library.arrays, self.bodies, areas, proxies, corners, leaves)
        leaves, tree = _sorted(leaves, count), Box.empty(broad_phase.node_count(count))
        broad_phase.build_tree(proxies, leaves, tree)
        return Space(self.bodies, proxies, corners, tree, leaves, joined, _numbers(len(tree) + 1))

    def _collide(self, space: Space, old: Any) -> tuple[Floats, Any]:
        old_pairs = _numbers(len(old))
        recall(self.bodies, self._after, old, self.delta, old_pairs)
        count, room = -1, len(old) + self._parts + 1
        while count < 0:
            room *= 4
            pairs = _numbers(room)
            count = find_pairs(space, old_pairs, pairs)
        kept, links = rows_for(Manifold, count), Link.empty(count)
        count = narrow_phase.collide(
            space, _sorted(pairs, count), old, old_pairs, records(kept, Manifold), links
        )
        return kept[:count], links[:count]
