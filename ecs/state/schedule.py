"""The systems that play has added to a tree or removed from it. `links.py` saves their fields."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, cast

from tidewright.ecs.files.values import required_arguments
from tidewright.ecs.scene.node import is_cosmetic_node
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import registry
from tidewright.ecs.world.changes import system_fields
from tidewright.ecs.world.class_values import drop_copies
from tidewright.ecs.world.errors import StateError
from tidewright.ecs.world.fingerprints import is_cached
from tidewright.ecs.world.schedule import Processor, Stage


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


def restore_schedule(tree: Tree, schedule: Mapping[str, Any]) -> None:
    """Call before their fields are restored."""
    store = tree.world.store
    set_up = store.begin_play()
    staying = [kind for kind in set_up.systems if kind.__name__ not in schedule["removed"]]
    # A later version of the game may start with a system that this one added in play.
    names = {kind.__name__ for kind in staying}
    added = [
        (_system_for(tree, name, module, unsaved), stage)
        for name, module, stage, unsaved in schedule["added"]
        if name not in names
    ]
    leaving = {*map(type, added_systems(tree)), *set_up.systems.keys() - staying}
    for kind in map(type, tree.get_systems()):
        if kind in leaving:
            store.remove_system(kind)
    for kind in staying:
        if store.system(kind) is None:
            store.put_back_system(kind)
    for system, stage in added:
        tree.add_system(system, cast(Stage, int(stage)))


def _system_for(tree: Tree, name: str, module: str, unsaved: list[str]) -> Processor:
    """With no fields but those that could not be saved: the tree's last of that class, or else a new one."""
    set_up = tree.world.store.begin_play()
    known = (*set_up.added.values(), *set_up.systems.values())
    if (system := next((one for one in known if type(one).__name__ == name), None)) is None:
        kind = _class_named(name, module)
        system = kind.__new__(kind) if required_arguments(cast(type, kind)) else kind()
    for field in sorted({*unsaved} - _lasting_fields(system)):
        raise StateError(
            f"Cannot restore {name}.{field}: it cannot be saved, and the system was added in play. "
            "Make it a method, or add the system from a plugin."
        )
    drop_copies(system)
    for field, value in system_fields(system).items():
        if field not in unsaved and not is_cosmetic_node(value):
            object.__delattr__(system, field)
    return system


def _lasting_fields(system: Processor) -> set[str]:
    fields = system_fields(system)
    return {name for name, one in fields.items() if not (is_cosmetic_node(one) or is_cached(system, name))}


def _class_named(name: str, module: str) -> type[Processor]:
    """Among the classes that are loaded. Of several, the latest from the same module."""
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
