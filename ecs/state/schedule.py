"""The systems that play has added to a tree or removed from it. `links.py` saves their fields."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from tidewright.ecs.files.values import required_arguments
from tidewright.ecs.scene.node import is_cosmetic_node
from tidewright.ecs.scene.snapshot import LINKS, Snapshot
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.state.codec import Encoder, UnsavableError
from tidewright.ecs.world import registry
from tidewright.ecs.world.changes import system_fields
from tidewright.ecs.world.class_values import drop_copies
from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.fingerprints import is_cached
from tidewright.ecs.world.schedule import Processor, Stage


@dataclass(frozen=True)
class OwnScripts:
    """A resource of a tree whose game is a folder of scripts."""

    class_named: Callable[[str, str], type | None]
    """Takes a class's name, and that of the module which it was in."""


def added_systems(tree: Tree) -> list[Processor]:
    """In the order in which they run."""
    set_up = tree.world.store.set_up
    return [one for one in tree.get_systems() if set_up.added.get(type(one)) is one] if set_up else []


def encode_schedule(tree: Tree, saved_fields: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    set_up, added = tree.world.store.set_up, added_systems(tree)
    kept = {*map(type, tree.get_systems())} - {*map(type, added)}
    records = []
    for system in added:
        kind = type(system)
        unsaved = sorted(_lasting_fields(system) - saved_fields.get(kind.__name__, {}).keys())
        records.append([kind.__name__, kind.__module__, -int(system.priority), unsaved])
    removed = [kind.__name__ for kind in set_up.systems if kind not in kept] if set_up else []
    return {"added": records, "removed": removed}


class Schedule:
    """Finds or makes the systems that a snapshot's `links` name. Only `restore` changes the tree."""

    def __init__(self, tree: Tree, links: Mapping[str, Any]) -> None:
        self._tree, self._set_up = tree, tree.world.store.begin_play()
        self._schedule, self._saved = links.get("schedule"), links.get("systems", {})
        self._added: list[tuple[Processor, int, list[str]]] = []
        self.lost: dict[str, str] = {}
        """Why each of these cannot be made again, by its name."""
        schedule = self._schedule or {"added": [], "removed": []}
        self._staying = [kind for kind in self._set_up.systems if kind.__name__ not in schedule["removed"]]
        # A later version of the game may start with a system that this one added in play.
        names = {kind.__name__ for kind in self._staying}
        for name, module, stage, unsaved in schedule["added"]:
            try:
                if name not in names:
                    self._added.append((self._system_for(name, module, unsaved), int(stage), unsaved))
            except StateError as error:
                self.lost[name] = str(error)

    def _system_for(self, name: str, module: str, unsaved: list[str]) -> Processor:
        """The tree's last of that class, or else a new one."""
        known = (*self._set_up.added.values(), *self._set_up.systems.values())
        if (system := next((one for one in known if type(one).__name__ == name), None)) is None:
            system = _new(_class_named(self._tree, name, module))
        for field in unsaved:
            # What can be saved, such as a default of None, is not the value that could not.
            if _is_savable(self._tree, getattr(system, field, None)):
                raise StateError(
                    f"Cannot restore {name}.{field}: it cannot be saved, and the system was added in play. "
                    "Make it a method, or add the system from a plugin."
                )
        return system

    def restore(self) -> None:
        """Call before their fields are restored."""
        if self._schedule is None:  # format 1 does not say, so there the systems stay as they are
            return
        tree, store = self._tree, self._tree.world.store
        leaving = {*map(type, added_systems(tree)), *self._set_up.systems.keys() - self._staying}
        for kind in map(type, tree.get_systems()):
            if kind in leaving:
                store.remove_system(kind)
        for kind in self._staying:
            if store.system(kind) is None:
                store.put_back_system(kind)
        for system, stage, unsaved in self._added:
            _reset(system, self._saved.get(type(system).__name__, {}), unsaved)
            tree.add_system(system, cast(Stage, stage))


def without_lost_systems(tree: Tree, snapshot: Snapshot) -> tuple[Snapshot, dict[str, str]]:
    """A snapshot that the tree will not refuse for its systems, and `Schedule.lost`."""
    links = snapshot.document.get(LINKS, {})
    if not (lost := Schedule(tree, links).lost):
        return snapshot, lost
    added = [record for record in links["schedule"]["added"] if record[0] not in lost]
    links = links | {"schedule": links["schedule"] | {"added": added}}
    return replace(snapshot, document=snapshot.document | {LINKS: links}), lost


def _new(kind: type[Processor]) -> Processor:
    try:
        return kind.__new__(kind) if required_arguments(cast(type, kind)) else kind()
    except Exception as error:  # it may depend on the moment at which play added it
        raise StateError(f"Cannot restore {kind.__name__}: its __init__ raised {error!r}.") from error


def _reset(system: Processor, saved: Mapping[str, Any], unsaved: list[str]) -> None:
    """Leaves the fields that could not be saved, and the defaults of those that the game has since gained."""
    drop_copies(system)
    fields = system_fields(system)
    gone = {name for name, value in fields.items() if name not in unsaved and not is_cosmetic_node(value)}
    for name in gone:
        object.__delattr__(system, name)
    if gained := gone - saved.keys():
        with suppress(StateError):
            for name, value in system_fields(_new(type(system))).items():
                if name in gained:
                    object.__setattr__(system, name, value)


def _is_savable(tree: Tree, value: object) -> bool:
    try:
        Encoder(tree).value(value)
    except UnsavableError:
        return False
    return True


def _lasting_fields(system: Processor) -> set[str]:
    fields = system_fields(system)
    return {name for name, one in fields.items() if not (is_cosmetic_node(one) or is_cached(system, name))}


def _class_named(tree: Tree, name: str, module: str) -> type[Processor]:
    """In the game's scripts, or else among the loaded classes: of several, the latest from that module."""
    if tree.world.has_resource(OwnScripts):
        try:
            own = tree.world.resource(OwnScripts).class_named(name, module)
        except Exception as error:
            raise StateError(f"Cannot restore {name}: importing its script raised {error!r}.") from error
        if own is not None and issubclass(own, Processor):
            return own
    found = [kind for kind in _subclasses(Processor) if kind.__name__ == name and not _is_engines(kind)]
    if not found:
        raise StateError(f"No loaded game defines the system {name!r}.")
    return max(reversed(found), key=lambda kind: (kind.__module__ == module, registry.is_current(kind)))


def _is_engines(kind: type) -> bool:
    return registry.default_name(kind).startswith(registry.ENGINE_PREFIX)


def _subclasses(kind: type[Processor]) -> Iterator[type[Processor]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
