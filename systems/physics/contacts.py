"""The saved record of who touches whom, and the signals that follow from its changes."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import connections_by_signal, is_leaving
from tidewright.ecs.scene.signal import emit
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.component import Component
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Floats

Pairs = NDArray[np.int64]
NO_PAIRS: Pairs = np.zeros((0, 3), np.int64)
NO_IMPULSES: Floats = np.zeros((0, 6))
# A row as one number, for sets of them.
_KEY_SHIFTS, _KEY_MASKS = np.array([32, 1, 0], np.int64), np.array([2**31 - 1, 2**31 - 1, 1], np.int64)
_KEY_WEIGHTS = 1 << _KEY_SHIFTS


class Contacts(Component):
    """A resource: who touches whom, for systems to read.

    `touching`, and the last tick's `entered` and `exited`, are sorted arrays with a row for each contact:
    the rigid body or area that notices it, the other entity, and 1 if that is an area.
    The solver is rebuilt every `rebuild_period` ticks, and a snapshot of such a tick resumes exactly.
    """

    rebuild_period: int = 60
    touching: Pairs = NO_PAIRS
    entered: Pairs = NO_PAIRS
    exited: Pairs = NO_PAIRS
    _impulses: Floats = NO_IMPULSES  # carried over a rebuild, and empty at other times
    _unsignalled: dict[tuple[int, ...], bool] | None = transient(None)

    def _update(self, found: Pairs) -> None:
        """Take this tick's contacts, in any order and with repeats."""
        now, then = _keys(found), _keys(self.touching)
        if now == then:
            self.entered, self.exited = NO_PAIRS.copy(), NO_PAIRS.copy()
            return
        self.entered, self.exited, self.touching = _pairs(now - then), _pairs(then - now), _pairs(now)
        changes = ((self.exited, False), (self.entered, True))
        self._unsignalled = {tuple(row): entered for rows, entered in changes for row in rows.tolist()}

    def _others(self, entity: int, areas: bool) -> list[int]:
        rows = self.touching
        others: list[int] = rows[(rows[:, 0] == entity) & (rows[:, 2] == areas), 1].tolist()
        return others


def _keys(pairs: Pairs) -> set[int]:
    return set(pairs.dot(_KEY_WEIGHTS).tolist()) if len(pairs) else set()


def _pairs(keys: set[int]) -> Pairs:
    """The rows that have these keys, in order."""
    return np.array(sorted(keys), np.int64)[:, None] >> _KEY_SHIFTS & _KEY_MASKS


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
                for row in list(waiting):
                    if row in waiting:  # a callback may have freed it
                        _signal(self.tree, row, waiting.pop(row))
            finally:
                contacts._unsignalled = None
