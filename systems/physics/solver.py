"""Moves the rigid bodies, after everything else has moved, and finds who touches whom."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.system import System
from tidewright.ecs.world.arrays import keep_freed_memory, some
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.kernels import Record
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Transform, Velocity
from tidewright.systems.physics import joints
from tidewright.systems.physics.body import Body, describe
from tidewright.systems.physics.character import carry_characters
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import NO_MANIFOLDS, NO_MEMORIES, Contacts, records, rows_of
from tidewright.systems.physics.geometry import NOTHING
from tidewright.systems.physics.kernels import broad_phase, continuous, islands, narrow_phase, step, touching
from tidewright.systems.physics.kernels.bodies import FARTHEST, first_unsound, load_bodies, store_bodies
from tidewright.systems.physics.kernels.contacts import Contact
from tidewright.systems.physics.kernels.joints import attach_joints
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
    State,
)
from tidewright.systems.physics.protocols import Terrain, terrains_of
from tidewright.systems.physics.shapes import number

Numbers = NDArray[np.int64]
NO_NUMBERS: Numbers = np.zeros(0, np.int64)


def _empty(kind: type[Record], count: int) -> Any:
    return np.empty(count, kind.dtype)


def _numbers(count: int) -> Numbers:
    return np.empty(count, np.int64)


def _sorted(numbers: Numbers, count: int) -> Numbers:
    numbers = numbers[:count]
    numbers.sort()
    return numbers


class ContactSystem(System):
    """Solves contacts and joints. All that it carries from tick to tick is in the saved state."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        contacts = self.world.resource(Contacts)
        if delta <= 0:
            return
        if not len(self.world.view(Transform, Collider)):
            if (
                len(contacts._memories)
                or len(contacts.touching)
                or len(contacts.exited)
                or len(contacts.entered)
            ):
                contacts._memories, contacts._manifolds = NO_MEMORIES.copy(), NO_MANIFOLDS.copy()
                contacts._update(NO_NUMBERS)
            return
        keep_freed_memory()
        columns, jointed = self.world.resource(Columns).current(), joints.load(self.tree)
        terrains = terrains_of(self.tree) if len(self.world.view(Collider, Body)) else []
        tick = _Tick(columns, records(contacts._memories, Memory), terrains, jointed, delta)
        if (index := first_unsound(tick.bodies)) >= 0:
            self._refuse(int(tick.bodies["entity"][index]))
        kinds, manifolds, found = tick.bodies["kind"], Manifold.zeros(0), NO_NUMBERS
        if some(kinds == RIGID):
            manifolds, found = tick.solve(records(contacts._manifolds, Manifold))
        stirred = tick.store()
        contacts._memories, contacts._manifolds = rows_of(tick.memories), rows_of(manifolds)
        broken = joints.store(self.tree, jointed, delta)
        carry_characters(self.tree, delta)
        contacts._update(np.concatenate((found, tick.overlaps())) if some(kinds == AREA) else found)
        contacts._events = [
            *((one, "sleeping_state_changed") for one in stirred),
            *((one, "broken") for one in broken),
        ]

    def _refuse(self, entity: int) -> NoReturn:
        who, collider = (
            describe(self.tree, entity),
            self.world.has(entity, Collider) and self.world.get(entity, Collider),
        )
        if collider:
            number(f"The friction of {who}", collider.friction, 0, 100)
            number(f"The bounce of {who}", collider.bounce, 0, 1)
        if self.world.has(entity, Body) and self.world.has(entity, Velocity):
            number(f"The mass of {who}", self.world.get(entity, Body).mass, 0, 1e12, " kg")
            number(f"The inertia of {who}", self.world.get(entity, Body).inertia, 0, 1e18)
        raise InvalidValueError(f"The transform or velocity of {who} is NaN, or beyond {FARTHEST:g}.")


class _Tick:
    """The kernels in their order, and the arrays that pass between them."""

    def __init__(
        self, columns: Columns, before: Any, terrains: list[Terrain], jointed: Any, delta: float
    ) -> None:
        self.columns, self.terrains, self.joints, self.delta = columns, terrains, jointed, delta
        tables, rows = (
            (columns.transforms, columns.colliders, columns.dynamics, columns.footings),
            columns.rows(),
        )
        columns.library.trim()
        while True:
            grounds = columns.grounds(terrains, walls=True)
            if len(jointed):  # what a joint with only one body holds it to
                world = np.array([(0, columns.library.slot_of(NOTHING), 0.0, 0.0, False)], Ground.dtype)
                grounds = np.concatenate((world, grounds))
            self.bodies, self.memories = (
                State.zeros(len(rows) + len(grounds)),
                Memory.zeros(len(rows) + len(grounds)),
            )
            self.corner_count = load_bodies(
                *tables, columns.library.arrays, rows, grounds, before, delta, self.bodies, self.memories
            )
            if self.corner_count >= 0:
                break
            columns.learn_shapes()

    def _place(self, areas: bool) -> None:
        library, count = self.columns.library, int(self.bodies["count"].sum())
        self.proxies, self.corners = (
            _empty(Proxy, count + 2),
            _empty(Corner, self.corner_count + 2 * library.most_corners),
        )
        self.proxies["first"][count:] = self.corner_count, self.corner_count + library.most_corners
        leaves = _numbers(count)
        count = broad_phase.place_proxies(
            library.arrays, self.bodies, areas, self.proxies, self.corners, leaves
        )
        self.leaves, self.tree = _sorted(leaves, count), _empty(Box, broad_phase.node_count(count))
        self.found = _numbers(len(self.tree) + 1)
        broad_phase.build_tree(self.proxies, self.leaves, self.tree)

    def solve(self, old: Any) -> tuple[Any, Numbers]:
        """The new manifolds, and who notices whom in them."""
        bodies, delta = self.bodies, self.delta
        for one in reversed(self.terrains):
            bodies["holder"][one.covers(np.stack((bodies["x"], bodies["y"]), axis=1))] = entity_of(one.node)
        joined = _numbers(len(self.joints))
        joined = _sorted(joined, attach_joints(bodies, self.joints, joined))
        self._place(areas=False)
        proxies, old_pairs = self.proxies, _numbers(len(old))
        narrow_phase.recall(bodies, self.memories, old, delta, old_pairs)
        count, room = -1, len(old) + 2 * len(proxies)
        while count < 0:
            pairs = _numbers(room := 4 * room)
            count = narrow_phase.find_pairs(
                bodies, proxies, self.tree, self.leaves, joined, old_pairs, self.found, pairs
            )
        manifolds, links = Manifold.zeros(count), _empty(Link, count)
        count = narrow_phase.collide(
            bodies, proxies, self.corners, _sorted(pairs, count), old, old_pairs, manifolds, links
        )
        manifolds, links, tasks = (
            manifolds[:count],
            links[:count],
            _numbers(len(bodies) + len(self.joints) + count),
        )
        edges = np.concatenate(
            (
                np.stack((self.joints["a"], self.joints["b"]), axis=1) * self.joints["active"][:, None],
                np.stack((proxies["body"][links["a"]], proxies["body"][links["b"]]), axis=1),
            )
        )
        tasks = _sorted(
            tasks, islands.plan(bodies, edges, len(self.joints), islands.Island.zeros(len(bodies)), tasks)
        )
        movers = np.flatnonzero((bodies["kind"] != RIGID) & bodies["changed"])
        step.solve(
            bodies,
            proxies,
            manifolds,
            links,
            self.joints,
            tasks,
            movers,
            delta,
            _empty(Contact, count),
            self.joints.copy(),
        )
        damping = self.columns.dynamics.linear_damp
        continuous.finish_motion(
            bodies, proxies, self.corners, self.tree, self.leaves, joined, damping, delta, self.found
        )
        pairs = _numbers(2 * count)
        return manifolds, pairs[: touching.list_contacts(bodies, proxies, manifolds, links, pairs)]

    def store(self) -> list[int]:
        """Returns the entities that fell asleep or woke."""
        stirred = _numbers(len(self.bodies))
        count = store_bodies(
            self.columns.transforms, self.columns.dynamics, self.bodies, self.memories, stirred
        )
        entities: list[int] = stirred[:count].tolist()
        return entities

    def overlaps(self) -> Numbers:
        """What each area notices."""
        touching.look_back(self.columns.transforms, self.bodies, self.memories)
        self._place(areas=True)
        scene, flags = (
            (self.bodies, self.proxies, self.corners, self.tree, self.leaves),
            (self.columns.monitoring, self.columns.monitorable),
        )
        count, room = -1, len(self.proxies)
        while count < 0:
            pairs = _numbers(room := 4 * room)
            count = touching.list_overlaps(*scene, *flags, self.found, pairs)
        return pairs[:count]
