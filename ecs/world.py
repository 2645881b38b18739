"""A tree's entities and components, held in an esper world of its own."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, overload

import esper
import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs import guard
from tidewright.ecs.component import Column, Component, DenseComponent, owner_of
from tidewright.ecs.errors import FreedError, InvalidValueError
from tidewright.ecs.tables import Tables, View, as_rows
from tidewright.ecs.watch import Watch

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")

_world_numbers = itertools.count(1)


class World:
    """Entities, their components, and one-of-a-kind resources.

    esper's own functions read it too, but spawn and despawn here, so that dense rows stay in step.
    Cosmetic entities have negative numbers, and queries leave them out unless asked.
    """

    def __init__(self) -> None:
        self._name = f"tidewright-{next(_world_numbers)}"
        self._closed = False
        self._tables = Tables()
        self._resources: dict[type, Any] = {}
        self._watch = Watch()
        self._cosmetic_numbers = itertools.count(-1, -1)
        self._doomed: dict[int, None] = {}
        self._queries: dict[tuple[Any, ...], tuple[object, list[Any]]] = {}
        self._views: dict[tuple[Any, ...], tuple[int, View]] = {}
        self._free_node_of: Callable[[int], bool] = lambda entity: False
        self.activate()

    def activate(self) -> None:
        """Make this the world that esper's functions see. Stepping a tree does so too."""
        if esper.current_world != self._name:
            if self._closed:
                raise FreedError("This tree has been closed.")
            esper.switch_world(self._name)

    def spawn(self, *components: object, cosmetic: bool = False) -> int:
        """Make an entity with no node, and return its number."""
        for component in components:
            _check_unowned(component)
        (entity,) = self._create(1, cosmetic)
        for component in components:
            self._attach(entity, component)
        return entity

    def spawn_many(
        self,
        count: int,
        *components: DenseComponent,
        values: Mapping[Column[Any, Any], ArrayLike] | None = None,
        cosmetic: bool = False,
    ) -> View:
        """Make `count` entities with copies of `components`, then set the columns in `values`."""
        for component in components:
            if not isinstance(component, DenseComponent):
                raise InvalidValueError(f"spawn_many takes dense components, not {component!r}.")
            _check_unowned(component)
        first = self._tables.count
        entities = self._create(count, cosmetic)
        rows = slice(first, first + count)
        for component in components:
            self._tables.fill(component, rows)
            self._add_handles(type(component), entities)
        view = View(self._tables, rows, tuple(map(type, components)), cosmetic)
        for field, value in (values or {}).items():
            view[field] = value
        return view

    def despawn(self, entities: int | Iterable[int]) -> None:
        """Free entities, and their nodes, at the end of the tick. Asking twice is harmless."""
        for entity in map(int, entities if isinstance(entities, Iterable) else [entities]):
            if guard.reason and entity > 0:
                guard.refuse(f"Entity {entity}")
            if self.exists(entity) and not self._free_node_of(entity):
                self._doomed[entity] = None

    def exists(self, entity: int) -> bool:
        self.activate()
        return esper.entity_exists(entity)

    def add(self, entity: int, component: A) -> A:
        """Give an entity a component, in place of any that it has of that type."""
        self._check(entity, writing=True)
        _check_unowned(component)
        if self.has(entity, type(component)):
            self.remove(entity, type(component))
        self._attach(entity, component)
        return component

    def remove(self, entity: int, kind: type[A]) -> A:
        """Take a component from an entity, and return it."""
        self._check(entity, writing=True)
        component = self.get(entity, kind)
        esper.remove_component(entity, kind)
        self._release(component)
        self._tables.revision += 1
        return component

    def has(self, entity: int, kind: type) -> bool:
        self._check(entity)
        return esper.has_component(entity, kind)

    def get(self, entity: int, kind: type[A]) -> A:
        self._check(entity)
        if (component := esper.try_component(entity, kind)) is None:
            raise InvalidValueError(f"Entity {entity} has no {kind.__name__}.")
        return component

    @overload
    def query(self, a: type[A], /, *, cosmetic: bool = False) -> list[tuple[int, A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, cosmetic: bool = False) -> list[tuple[int, A, B]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, cosmetic: bool = False
    ) -> list[tuple[int, A, B, C]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, cosmetic: bool = False
    ) -> list[tuple[int, A, B, C, D]]: ...
    @overload
    def query(self, *kinds: type, cosmetic: bool = False) -> list[Any]: ...
    def query(self, *kinds: type, cosmetic: bool = False) -> list[Any]:
        """`(entity, component, ...)` for each entity that has all of `kinds`, in order of creation."""
        self.activate()
        found: list[tuple[int, tuple[Any, ...]]] = esper.get_components(*kinds)
        source, ordered = self._queries.get((kinds, cosmetic), (None, []))
        if source is not found:
            ordered = [(entity, *parts) for entity, parts in found if (entity < 0) == cosmetic]
            ordered.sort(key=lambda row: abs(row[0]))
            self._queries[kinds, cosmetic] = found, ordered
        return list(ordered)

    def view(self, *kinds: type, cosmetic: bool = False) -> View:
        """The dense columns of the entities that have all of `kinds`. Plain components only filter."""
        tables = self._tables
        revision, view = self._views.get((kinds, cosmetic), (-1, None))
        if view is None or revision != tables.revision:
            spans = [tables.table(kind).span for kind in kinds if issubclass(kind, DenseComponent)]
            first = max((span.start for span in spans), default=0)
            rows = slice(first, min((span.stop for span in spans), default=tables.count))
            entities = tables.entities[rows]
            mask = entities < 0 if cosmetic else entities > 0
            for kind in kinds:
                if issubclass(kind, DenseComponent):
                    mask &= tables.table(kind).present[rows]
                else:
                    mask &= np.isin(entities, list(self._holders().get(kind, ())))
            view = View(tables, as_rows(mask, first), kinds, cosmetic)
            self._views[kinds, cosmetic] = tables.revision, view
        return view

    def add_resource(self, resource: A) -> A:
        """Keep the one object of its type. A `Component` is saved with the tree; anything else is not."""
        self._resources[type(resource)] = resource
        if isinstance(resource, Component):
            self._watch.add_class(type(resource))
        return resource

    def has_resource(self, kind: type) -> bool:
        return kind in self._resources

    def resource(self, kind: type[A]) -> A:
        try:
            resource: A = self._resources[kind]
        except KeyError:
            raise InvalidValueError(f"This tree has no {kind.__name__}; is its plugin missing?") from None
        return resource

    def _check(self, entity: int, writing: bool = False) -> None:
        if not self.exists(entity):
            raise FreedError(f"Entity {entity} has been freed, or never existed.")
        if writing and guard.reason and entity > 0:
            guard.refuse(f"Entity {entity}")

    def _create(self, count: int, cosmetic: bool) -> list[int]:
        self.activate()
        if guard.reason and not cosmetic:
            guard.refuse("The set of entities")
        entities = list(itertools.islice(self._cosmetic_numbers if cosmetic else esper._entity_count, count))
        self._create_numbered(entities)
        return entities

    def _create_numbered(self, entities: list[int]) -> None:
        esper._entities.update({entity: {} for entity in entities})
        self._tables.append(entities)

    def _attach(self, entity: int, component: object, alias: type | None = None) -> None:
        if isinstance(component, DenseComponent):
            self._tables.fill(component, self._tables.row_of[entity])
            self._tables.bind(component, entity)
        elif isinstance(component, Component):
            object.__setattr__(component, "_entity", entity)
        if type(component) not in self._watch.kinds and entity > 0:
            self._watch.add_class(type(component))
        esper.add_component(entity, component, alias)
        self._tables.revision += 1

    def _add_handles(self, kind: type[DenseComponent], entities: list[int]) -> None:
        # As esper.add_component does, in bulk.
        records, bind = esper._entities, self._tables.bind
        for entity in entities:
            records[entity][kind] = handle = kind()
            bind(handle, entity)
        if entities:
            esper._components.setdefault(kind, set()).update(entities)
            esper.clear_cache()

    def _release(self, component: object) -> None:
        if isinstance(component, DenseComponent):
            self._tables.unbind(component)
        elif isinstance(component, Component):
            object.__setattr__(component, "_entity", 0)

    def _components_of(self, entity: int) -> dict[type, Any]:
        self.activate()
        return esper._entities[entity]

    def _holders(self) -> dict[type, set[int]]:
        self.activate()
        return esper._components

    def _delete(self, entities: list[int]) -> None:
        self.activate()
        for entity in entities:
            esper.delete_entity(entity, immediate=True)
            self._doomed.pop(entity, None)
        self._tables.remove(entities)

    def _flush(self) -> None:
        self.activate()
        # esper.delete_entity works too: its deferred deletions join ours.
        if self._doomed or esper._dead_entities:
            doomed = [*self._doomed, *sorted(esper._dead_entities - self._doomed.keys())]
            esper._dead_entities.clear()
            self._delete([e for e in doomed if e in esper._entities and not self._free_node_of(e)])
        self._tables.compact()

    @property
    def _next_entity(self) -> int:
        self.activate()
        number = self._next_entity = next(esper._entity_count)
        return number

    @_next_entity.setter
    def _next_entity(self, number: int) -> None:
        esper._entity_count = itertools.count(number)

    def _close(self) -> None:
        if esper.current_world == self._name:
            esper.switch_world("default")
        esper.delete_world(self._name)
        self._closed = True
        self._queries.clear()
        self._resources.clear()


def _check_unowned(component: object) -> None:
    if isinstance(component, type):
        raise InvalidValueError(f"Pass a component, not its class: write {component.__name__}().")
    if owner := owner_of(component):
        raise InvalidValueError(f"This {type(component).__name__} already belongs to entity {owner}.")
