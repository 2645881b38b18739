"""The engine's interface to a world: esper's records and systems, and the dense tables, kept in step."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import esper

from tidewright.ecs.world import guard, registry
from tidewright.ecs.world.changes import Attributes, ChangeDetector
from tidewright.ecs.world.component import Component, DenseComponent
from tidewright.ecs.world.errors import FreedError
from tidewright.ecs.world.tables import Tables

_world_numbers = itertools.count(1)


def active_name() -> str:
    """That of the store that is running, or was last used."""
    return esper.current_world


@dataclass
class SetUp:
    """What a world had when play began. A new tree has the same, so a snapshot holds only the changes."""

    systems: dict[type, esper.Processor]
    """In the order in which they run."""
    stages: dict[type, int]
    attributes: dict[str, Attributes]
    resources: set[type]
    added: dict[type, esper.Processor] = field(default_factory=dict)
    """The last system of each class that the simulation has added since. It may have been removed again."""


class Store:
    """It checks no arguments, which `World` does for authors."""

    def __init__(self) -> None:
        self.name = f"tidewright-{next(_world_numbers)}"
        self.closed = False
        self.tables = Tables()
        self.resources: dict[type, Any] = {}
        self.changes = ChangeDetector()
        self.despawned: dict[int, None] = {}
        """The entities without nodes that go at the end of the tick."""
        self.free_node_of: Callable[[int], bool] = lambda entity: False
        """Set by the tree: queues an entity's node to be freed, and says whether it has one."""
        self.queries: dict[tuple[Any, ...], tuple[object, list[Any]]] = {}
        """What esper last gave for each query, and that in order."""
        self.set_up: SetUp | None = None
        self._cosmetic_numbers = itertools.count(-1, -1)
        self.activate()

    def activate(self) -> None:
        if esper.current_world != self.name:
            if self.closed:
                raise FreedError("This tree has been closed.")
            esper.switch_world(self.name)

    def records(self) -> dict[int, dict[type, Any]]:
        """Each entity's components, by type."""
        self.activate()
        return esper._entities

    def holders(self) -> dict[type, set[int]]:
        """The entities that have each type of component."""
        self.activate()
        return esper._components

    def simulated(self) -> list[int]:
        return [entity for entity in self.records() if entity > 0]

    def create(self, count: int, cosmetic: bool) -> list[int]:
        self.activate()
        if guard.reason and not cosmetic:
            guard.refuse("The set of entities")
        entities = list(itertools.islice(self._cosmetic_numbers if cosmetic else esper._entity_count, count))
        esper._entities.update({entity: {} for entity in entities})
        self.tables.append(entities)
        return entities

    def set_entities(self, entities: list[int]) -> None:
        """Make these the simulation's, in order of creation. Their dense values must then be overwritten."""
        records, row_of = self.records(), self.tables.row_of
        self.delete(list({entity for entity in records if entity > 0}.difference(entities)))
        self.despawned = {entity: None for entity in self.despawned if entity < 0}
        # One that comes back needs a new row, and so do all that were made after it.
        later = list(itertools.dropwhile(row_of.__contains__, entities))
        if later:
            self.tables.remove(later)
            self.tables.append(later)
            records.update({entity: {} for entity in later if entity not in records})

    def set_holders(self, kind: type, entities: list[int]) -> list[int]:
        """Take a component from the simulation's other entities. Returns those of these that lack it."""
        holders = self.holders().get(kind, set())
        for entity in holders.difference(entities):
            if entity > 0:
                self.release(esper.remove_component(entity, kind))
                self.tables.revision += 1
        return [entity for entity in entities if entity not in holders]

    @property
    def next_entity(self) -> int:
        self.activate()
        number = self.next_entity = next(esper._entity_count)
        return number

    @next_entity.setter
    def next_entity(self, number: int) -> None:
        esper._entity_count = itertools.count(number)

    def attach(self, entity: int, component: object, alias: type | None = None) -> None:
        if isinstance(component, DenseComponent):
            self.tables.fill(component, self.tables.row_of[entity])
            self.tables.bind(component, entity)
        elif isinstance(component, Component):
            object.__setattr__(component, "_entity", entity)
        if type(component) not in self.changes.kinds and entity > 0:
            self.changes.add_class(type(component))
        esper.add_component(entity, component, alias)
        self.tables.revision += 1

    def add_handles(self, kind: type, handles: Mapping[int, DenseComponent]) -> None:
        """As `esper.add_component` does, in bulk, for rows that are filled already."""
        records, bind = esper._entities, self.tables.bind
        for entity, handle in handles.items():
            records[entity][kind] = handle
            bind(handle, entity)
        if handles:
            esper._components.setdefault(kind, set()).update(handles)
            esper.clear_cache()

    def release(self, component: object) -> None:
        """Let a component keep its values without its entity."""
        if isinstance(component, DenseComponent):
            self.tables.unbind(component)
        elif isinstance(component, Component):
            object.__setattr__(component, "_entity", 0)

    def delete(self, entities: list[int]) -> None:
        self.activate()
        for entity in entities:
            esper.delete_entity(entity, immediate=True)
            self.despawned.pop(entity, None)
        self.tables.remove(entities)

    def flush(self) -> None:
        """Delete what was despawned, with what `esper.delete_entity` has put off."""
        self.activate()
        if self.despawned or esper._dead_entities:
            due = [*self.despawned, *sorted(esper._dead_entities - self.despawned.keys())]
            esper._dead_entities.clear()
            self.delete([one for one in due if one in esper._entities and not self.free_node_of(one)])
        self.tables.compact()

    def systems(self) -> list[esper.Processor]:
        self.activate()
        return list(esper._processors)

    def system(self, kind: type[esper.Processor]) -> esper.Processor | None:
        self.activate()
        return esper.get_processor(kind)

    def add_system(self, system: esper.Processor, stage: int) -> None:
        self.activate()
        esper.add_processor(system, priority=-stage)
        self.changes.add_system(system)
        kind, for_show = type(system), guard.reason or guard.in_cosmetic_callback
        # The engine's own late systems, such as the recorder, are no part of the simulation.
        if self.set_up and not for_show and (registry.is_authors(kind) or kind in self.set_up.systems):
            self.set_up.added[kind] = system

    def put_back_system(self, kind: type) -> None:
        """One that the world was set up with, in the place that it had."""
        set_up = self.begin_play()
        esper.add_processor(set_up.systems[kind], priority=-set_up.stages[kind])
        places = {one: place for place, one in enumerate(set_up.systems)}
        esper._processors.sort(key=lambda one: (-one.priority, places.get(type(one), len(places))))
        set_up.added.pop(kind, None)
        if kind.__name__ in set_up.attributes:
            self.changes.put_back_system(set_up.attributes[kind.__name__])

    def begin_play(self) -> SetUp:
        """The first tick or restore ends the setting up."""
        if self.set_up is None:
            systems = {type(system): system for system in self.systems()}
            stages = {kind: -system.priority for kind, system in systems.items()}
            self.set_up = SetUp(systems, stages, dict(self.changes.systems()), set(self.resources))
        return self.set_up

    def remove_system(self, kind: type[esper.Processor]) -> None:
        self.activate()
        esper.remove_processor(kind)
        self.changes.remove_system(kind)

    def run_systems(self, run: Callable[[esper.Processor], None]) -> None:
        """As `esper.process`, which would repeat or skip one if a script added or removed an earlier one."""
        self.activate()
        self.begin_play()
        esper.clear_dead_entities()
        systems, index = esper._processors, 0
        while index < len(systems):
            run(system := systems[index])
            if esper.current_world != self.name:  # it has stepped another tree
                self.activate()
            if index < len(systems) and systems[index] is system:
                index += 1
            elif system in systems:
                index = systems.index(system) + 1

    def close(self) -> None:
        if esper.current_world == self.name:
            esper.switch_world("default")
        esper.delete_world(self.name)
        guard.for_show.discard(self.name)
        guard.recorded.discard(self.name)
        self.closed = True
        self.resources.clear()
        self.queries.clear()
