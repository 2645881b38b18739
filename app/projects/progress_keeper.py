"""Gives a game's `Progress` its values, and stores those that play changes."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Mapping
from typing import Any

from tidewright.ecs.scene.internal import walk
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, StateError, TidewrightError
from tidewright.ecs.world.schedule import Stage
from tidewright.projects import progress
from tidewright.projects.progress import Admitted, Progress, Values
from tidewright.projects.progress_file import ProgressFile, merge_fields
from tidewright.projects.user_data import DataFolder
from tidewright.systems.replay.format import INPUT_PERIOD


class ProgressKeeper(System):
    """A match begins with `begun`, as a replay's header holds it; or else with what `folder` has, if any.

    `given` replaces some of those values. Nothing is stored unless it `saves`, and nothing checked unless
    it is `live`.
    """

    stage = Stage.RECORD
    runs_while_paused = True

    def __init__(
        self,
        begun: Mapping[str, Any] | None = None,
        folder: DataFolder | None = None,
        *,
        saves: bool = False,
        live: bool = False,
        given: Mapping[str, Any] | None = None,
    ) -> None:
        self.begun, self.folder, self.saves = begun, folder, saves
        self._live, self._given = live, given or {}
        self.kind: type[Progress] | None = None
        """The class of the game's node, once it is known to have one."""
        self._file: ProgressFile | None = None
        self._known: Values = {}
        """The fields, as they were when the node and the file last agreed."""
        self._due = 0

    def admit(self, tree: Tree, autoload: Node) -> None:
        """Call before it enters the tree, so that every `_ready` sees the player's progress."""
        node = next((one for one in walk(autoload) if isinstance(one, Progress)), None)
        if node is None or self.kind is not None:
            return
        tree.world.resource(Admitted).node = node
        kind = self.kind = type(node)
        version = progress.version_of(kind)
        if self.begun is None:
            values, _, damage = self._open().read(backup=True) if self.folder else ({}, {}, "")
            self._known = {} if damage else copy.deepcopy(progress.values_of(node) | values)
            self.begun = {"version": version, "data": progress.encode(kind, values | dict(self._given))}
        # From the header's own JSON, so that a replay begins with the very same values.
        if self.begun and self.begun["version"] <= version:
            try:
                values = progress.decode(kind, self.begun["data"], self.begun["version"])[0]
            except Exception as error:
                raise StateError(
                    f"The replay's progress made {kind.__name__}._migrate raise {error!r}."
                ) from error
            progress.assign(node, values)
        if self._live:
            tree.add_system(self)

    def check_given(self) -> None:
        if self._given and self.kind is None:
            raise InvalidValueError("`progress` is for a game with a tw.Progress among its autoloads.")

    def update(self, delta: float) -> None:
        """A change is stored at once, and later ones before the recorder next writes its inputs.

        So the file is never behind the save, and a field that always changes costs two writes a second.
        """
        tick = self.tree.tick
        if self.world.store.name in guard.for_show:
            self.refresh()
        if (tick >= self._due or tick % INPUT_PERIOD == 0) and self.store():
            self._due = tick + INPUT_PERIOD

    def store(self) -> bool:
        """Returns whether anything had changed. It raises for a value that cannot be kept, after the rest."""
        if (node := self._node()) is None or _same(values := progress.values_of(node), self._known):
            return False
        try:
            progress.encode(type(node), values)
        except StateError:
            self._write({name: one for name, one in values.items() if _can_keep(node, name, one)})
            raise
        self._write(values)
        return True

    def refresh(self) -> bool:
        """Take what another window has stored. Returns whether that changed the tree."""
        return (
            self.saves
            and self._file is not None
            and self._file.changed
            and self._take(self._file.read().values)
        )

    def carry_on(self, folder: DataFolder) -> bool:
        """Begin saving in a restored match, whose node takes what is stored, as that is newer."""
        self.folder, self.saves = folder, True
        if (node := self._node()) is None:
            return False
        stored, _, damage = self._open().read(backup=True)
        # What the file lacks, the match may bring back.
        held = progress.values_of(node)
        self._known = copy.deepcopy(
            {one: held[one] if one in stored else getattr(self.kind, one) for one in held}
        )
        changed = self._take(stored)
        if damage:
            self._known = {}
        return changed

    def close(self) -> None:
        if self.saves and self._file is not None:
            with contextlib.suppress(TidewrightError):  # it has been raised, or play is over
                if (stored := self._file.read()).damage:
                    self._known = {name: one for name, one in self._known.items() if name in stored.values}
                self.store()
            self._file.back_up()
        self.saves = False

    def _write(self, values: Values) -> None:
        if not self.saves or self._open().write(self._known, values):
            self._known |= copy.deepcopy(values)

    def _take(self, stored: Values) -> bool:
        if (node := self._node()) is None:
            return False
        held = progress.values_of(node)
        merged = merge_fields(self._known, held, stored)
        newer = {name: value for name, value in merged.items() if not _same(value, held[name])}
        self._known |= copy.deepcopy(stored)
        if newer:
            self.world.activate()
            progress.assign(node, newer)
            node.loaded.emit()
        return bool(newer)

    def _open(self) -> ProgressFile:
        assert self.folder is not None and self.kind is not None
        self._file = self._file or ProgressFile(self.folder, self.kind)
        return self._file

    def _node(self) -> Progress | None:
        """A restore may have made it again."""
        if self.kind is None or self.world.store.closed:
            return None
        admitted = self.world.resource(Admitted)
        if admitted.node is not None and not admitted.node.is_inside_tree():
            admitted.node = next((one for one in walk(self.tree.root) if isinstance(one, Progress)), None)
        return admitted.node


def _same(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except (ValueError, RecursionError):  # an array or a loop, which `encode` will refuse
        return False


def _can_keep(node: Progress, name: str, value: object) -> bool:
    try:
        progress.encode(type(node), {name: value})
    except StateError:
        return False
    return True
