"""Puts a replay's states into a tree, whichever version of the game recorded them."""

from __future__ import annotations

import contextlib
import functools

from tidewright.ecs.scene.snapshot import Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.migrations.encoded import EncodedState
from tidewright.ecs.state.migrations.migration import Migration
from tidewright.ecs.state.migrations.structure import origin_of, structure_of
from tidewright.ecs.state.schedule import without_lost_systems
from tidewright.ecs.world.errors import StateError
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay

NUMBERS = "numbers"
MOST_NAMED = 3


class Restorer:
    """Takes a tree that holds today's game at tick 0."""

    def __init__(self, replay: Replay, tree: Tree) -> None:
        self._replay, self._tree, self.initial = replay, tree, tree.snapshot()
        self._initial_hash = self.initial.hash()
        self._base: tuple[int | None, Snapshot, dict[int, int], bool] | None = None
        self._structure = functools.cache(functools.partial(structure_of, tree=tree))
        self._gained: dict[str, None] = {}
        self.lost: dict[str, None] = {}
        self.base: Snapshot | None = None
        """If the latest state had to be upgraded, what a recording that goes on from it needs to note."""

    @property
    def note(self) -> str:
        """What the game has gained and lost, as far as the states so far have shown; or ""."""
        changes = ("gained", list(self._gained)), ("lost", list(self.lost))
        parts = [f"{verb} {_some_of(names)}" for verb, names in changes if names]
        return wire.printable(f"The game has since {', and '.join(parts)}.", 400) if parts else ""

    def restore(self, kind: bytes, tick: int) -> None:
        """If it fails, the tree is put back as it was."""
        self.base = None
        if kind == wire.KEYFRAME and tick == 0 and 0 not in self._replay.keyframes:  # lost to damage
            self._tree.restore(self.initial)
            return
        tree, state, before = self._tree, self._replay.state(kind, tick), None
        with contextlib.suppress(StateError):  # the game may have raised halfway through a tick
            before = tree.snapshot()
        try:
            state, lost = without_lost_systems(tree, self._upgraded(state, kind))
            self.lost |= dict.fromkeys(f"the system {name}" for name in lost)
            tree.restore(state)
            tree.snapshot()
        except ReplayError:
            raise
        except Exception as error:  # the file's values reach the game's own code, which may raise anything
            if before is not None:
                with contextlib.suppress(Exception):
                    tree.restore(before)
            path, cause = self._replay.path, wire.printable(str(error), 400)
            raise ReplayError(f"{path}: the keyframe at tick {tick} cannot be restored: {cause}") from None

    def _upgraded(self, state: Snapshot, kind: bytes) -> Snapshot:
        recorded = self._replay.structures(kind, state.tick)
        structures = {
            origin: (recorded[origin], today)
            for origin in recorded.keys() & map(origin_of, state.document["nodes"])
            if origin and (today := self._structure(origin)) and today != recorded[origin]
        }
        old, numbers, same = self._base_of(kind, state.tick)
        if same and not structures:
            return state
        upgrade = Migration(self._tree.saved_types, state, old, self.initial, numbers)
        upgraded = upgrade.run(structures)
        self._gained |= dict.fromkeys(upgrade.gained)
        self.lost |= dict.fromkeys(upgrade.lost)
        numbered = self.initial.document | {NUMBERS: sorted(upgrade.numbers.items())}
        self.base = Snapshot(numbered, self.initial.arrays)
        return upgraded

    def _base_of(self, kind: bytes, tick: int) -> tuple[Snapshot, dict[int, int], bool]:
        """Tick 0 of the version that wrote a state, its entities' numbers, and if it is today's."""
        offset = self._replay.base_offset(kind, tick)
        if self._base is None or self._base[0] != offset:
            base = self.initial if offset is None else self._replay.base(offset)
            numbers = {int(own): int(there) for own, there in base.document.pop(NUMBERS, ())}
            self._base = offset, base, numbers, base.hash() == self._initial_hash
            if numbers or not self._base[3]:
                self._tree.known_by_path = frozenset(EncodedState(self.initial, {}).paths.values())
        return self._base[1:]


def _some_of(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + f" and {more} more" * (more > 0)
