"""The saved record of who touches whom, and the signals that follow from its changes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import connections_by_signal, is_leaving
from tidewright.ecs.scene.node import is_instance_valid
from tidewright.ecs.scene.signal import emit
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.kernels import Record
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Floats
from tidewright.systems.physics.footing import Footing
from tidewright.systems.physics.kernels.bodies import FARTHEST
from tidewright.systems.physics.kernels.records import Manifold, Memory

Pairs = NDArray[np.int64]
NO_PAIRS: Pairs = np.zeros((0, 3), np.int64)


def rows_for(kind: type[Record], count: int) -> Floats:
    """Room for records that hold only floats, in a form that can be saved."""
    return np.zeros((count, kind.dtype.itemsize // 8))


NO_MEMORIES, NO_MANIFOLDS = rows_for(Memory, 0), rows_for(Manifold, 0)


class Contacts(Component, version=2):
    """A resource: who touches whom, for systems to read.

    `touching`, and the last tick's `entered` and `exited`, are sorted arrays with a row for each contact:
    the rigid body or area that notices it, the other entity, and 1 if that is an area.
    """

    touching: Pairs = NO_PAIRS
    entered: Pairs = NO_PAIRS
    exited: Pairs = NO_PAIRS
    # All that the solver carries from one tick to the next.
    _memories: Floats = NO_MEMORIES
    _manifolds: Floats = NO_MANIFOLDS
    _unsignalled: dict[tuple[int, ...], bool] | None = transient(None)
    _events: list[tuple[int, str]] | None = transient(None)  # other signals of this tick, by entity

    @classmethod
    def _migrate(cls, fields: dict[str, Any], version: int) -> None:
        fields.pop("rebuild_period", None)
        fields.pop("_impulses", None)

    def _update(self, found: NDArray[np.int64]) -> None:
        """Take the keys of this tick's contacts, in any order and with repeats."""
        found.sort()
        now, then = found, _keys(self.touching)
        if some(repeated := found[1:] == found[:-1]):
            now = np.delete(found, repeated.nonzero()[0])
        if now.tobytes() == then.tobytes():
            self.entered, self.exited = NO_PAIRS.copy(), NO_PAIRS.copy()
            return
        self.entered, self.exited = _pairs(_without(now, then)), _pairs(_without(then, now))
        self.touching = _pairs(now)
        changes = ((self.exited, False), (self.entered, True))
        self._unsignalled = {tuple(row): entered for rows, entered in changes for row in rows.tolist()}

    def _others(self, entity: int, areas: bool) -> list[int]:
        rows = self.touching
        others: list[int] = rows[(rows[:, 0] == entity) & (rows[:, 2] == areas), 1].tolist()
        return others

    def _forget(self, entity: int) -> None:
        """The solver then takes it for new, and so does not sweep it from where it was."""
        self._memories = self._memories[records(self._memories, Memory)["key"] != entity]


def records(rows: Floats, kind: type[Record]) -> Any:
    """Rows of floats as a kernel takes them."""
    return np.frombuffer(np.ascontiguousarray(rows), kind.dtype)  # `view` would check it in Python


def _keys(pairs: Pairs) -> NDArray[np.int64]:
    """Each row as one number, which sorts the same way."""
    return pairs[:, 0] << 32 | pairs[:, 1] << 1 | pairs[:, 2]


def _pairs(keys: NDArray[np.int64]) -> Pairs:
    return np.stack((keys >> 32, keys >> 1 & 2**31 - 1, keys & 1), axis=1)


def _without(keys: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.int64]:
    """Both are sorted."""
    return keys[others.take(others.searchsorted(keys), mode="clip") != keys] if len(others) else keys


def renumber(tree: Tree, old: int, new: int) -> None:
    """A reparented node has a new entity, which takes over the contacts and the riders of its last."""
    contacts, riders = tree.world.resource(Contacts), tree.world.view(Footing)
    for name in ("touching", "entered", "exited"):
        rows = getattr(contacts, name).copy()
        rows[:, :2][rows[:, :2] == old] = new
        setattr(contacts, name, rows[_keys(rows).argsort()])
    if waiting := contacts._unsignalled:
        signals = list(waiting.items())
        waiting.clear()
        for (listener, other, is_area), entered in signals:
            waiting[new if listener == old else listener, new if other == old else other, is_area] = entered
    rows = contacts._memories.copy()
    memories = records(rows, Memory)
    moved = memories["key"] == old
    # It is then where its new transform says, and looks for its manifolds afresh.
    for field, value in (("key", new), ("local_x", FARTHEST), ("local_angle", FARTHEST), ("stamp", 0)):
        memories[field][moved] = value
    contacts._memories = rows[memories["key"].argsort()]
    riders[Footing._floor] = np.where(riders[Footing._floor] == old, new, riders[Footing._floor])


def _signal(tree: Tree, row: tuple[int, ...], entered: bool) -> None:
    listener, other = tree.node_of(row[0]), tree.node_of(row[1])
    if listener is None or other is None or not connections_by_signal(listener):
        return
    if not is_leaving(listener):
        emit(listener, f"{'area' if row[2] else 'body'}_{'entered' if entered else 'exited'}", other)


def end_contacts(tree: Tree, entity: int) -> None:
    """Tell those that touch a node that it is leaving, while they can still look at it."""
    contacts = tree.world.resource(Contacts)
    rows, waiting = contacts.touching, contacts._unsignalled or {}
    contacts.touching = rows[(rows[:, 0] != entity) & (rows[:, 1] != entity)]
    ended = {tuple(row) for row in rows[rows[:, 1] == entity].tolist()}
    for row in [row for row in waiting if row[1] == entity]:
        # An entry that nobody has heard of needs no exit.
        (ended.discard if waiting.pop(row) else ended.add)(row)
    for row in sorted(ended):
        _signal(tree, row, entered=False)


class ContactSignalSystem(System):
    """Emits the tick's exits and then its entries, each in order of creation."""

    stage = Stage.COLLIDE

    def update(self, delta: float) -> None:
        contacts = self.world.resource(Contacts)
        if waiting := contacts._unsignalled:
            try:
                while waiting:  # a callback may free or reparent any of them
                    for row in list(waiting):
                        if row not in waiting:
                            break
                        _signal(self.tree, row, waiting.pop(row))
            finally:
                contacts._unsignalled = None
        events, contacts._events = contacts._events, None
        for node, name in [(self.tree.node_of(entity), name) for entity, name in events or ()]:
            if is_instance_valid(node):
                emit(node, name)
