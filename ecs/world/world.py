"""A tree's entities and components, held in an esper world of its own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, overload

import esper
import numpy as np
from numpy.typing import ArrayLike

from tidewright.ecs.world import guard
from tidewright.ecs.world.component import Column, Component, DenseComponent
from tidewright.ecs.world.errors import FreedError, InvalidValueError
from tidewright.ecs.world.handle import owner_of
from tidewright.ecs.world.store import Store
from tidewright.ecs.world.tables import View, as_rows

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")


class World:
    """Entities, their components, and one-of-a-kind resources.

    esper's own functions read it too, but spawn and despawn here, so that dense rows stay in step.
    Cosmetic entities have negative numbers, and queries leave them out unless asked.
    """

    def __init__(self) -> None:
        self.store = Store()
        self._views: dict[tuple[Any, ...], tuple[int, View]] = {}

    def activate(self) -> None:
        """Make this the world that esper's functions see. Stepping a tree does so too."""
        self.store.activate()

    def spawn(self, *components: object, cosmetic: bool = False) -> int:
        """Make an entity with no node, and return its number."""
        for component in components:
            _check_unowned(component)
        (entity,) = self.store.create(1, cosmetic)
        for component in components:
            self.store.attach(entity, component)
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
        first = self.store.tables.count
        entities = self.store.create(count, cosmetic)
        rows = slice(first, first + count)
        for component in components:
            self.store.tables.fill(component, rows)
            kind = type(component)
            self.store.add_handles(kind, {entity: kind() for entity in entities})
        view = View(self.store.tables, rows, tuple(map(type, components)), cosmetic)
        for field, value in (values or {}).items():
            view[field] = value
        return view

    def despawn(self, entities: int | Iterable[int]) -> None:
        """Free entities, and their nodes, at the end of the tick. Asking twice is harmless."""
        for entity in map(int, entities if isinstance(entities, Iterable) else [entities]):
            if guard.reason and entity > 0:
                guard.refuse(f"Entity {entity}")
            if self.exists(entity) and not self.store.free_node_of(entity):
                self.store.despawned[entity] = None

    def exists(self, entity: int) -> bool:
        self.store.activate()
        return esper.entity_exists(entity)

    def add(self, entity: int, component: A) -> A:
        """Give an entity a component, in place of any that it has of that type."""
        self._check(entity, writing=True)
        _check_unowned(component)
        if self.has(entity, type(component)):
            self.remove(entity, type(component))
        self.store.attach(entity, component)
        return component

    def remove(self, entity: int, kind: type[A]) -> A:
        """Take a component from an entity, and return it."""
        self._check(entity, writing=True)
        component = self.get(entity, kind)
        esper.remove_component(entity, kind)
        self.store.release(component)
        self.store.tables.revision += 1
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
        self.store.activate()
        found: list[tuple[int, tuple[Any, ...]]] = esper.get_components(*kinds)
        source, ordered = self.store.queries.get((kinds, cosmetic), (None, []))
        if source is not found:
            ordered = [(entity, *parts) for entity, parts in found if (entity < 0) == cosmetic]
            ordered.sort(key=lambda row: abs(row[0]))
            self.store.queries[kinds, cosmetic] = found, ordered
        return list(ordered)

    def view(self, *kinds: type, cosmetic: bool = False) -> View:
        """The dense columns of the entities that have all of `kinds`. Plain components only filter."""
        tables = self.store.tables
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
                    mask &= np.isin(entities, list(self.store.holders().get(kind, ())))
            view = View(tables, as_rows(mask, first), kinds, cosmetic)
            self._views[kinds, cosmetic] = tables.revision, view
        return view

    def add_resource(self, resource: A) -> A:
        """Keep the one object of its type. A `Component` is saved with the tree; anything else is not."""
        self.store.resources[type(resource)] = resource
        if isinstance(resource, Component):
            self.store.changes.add_class(type(resource))
        return resource

    def has_resource(self, kind: type) -> bool:
        return kind in self.store.resources

    def resource(self, kind: type[A]) -> A:
        try:
            resource: A = self.store.resources[kind]
        except KeyError:
            raise InvalidValueError(f"This tree has no {kind.__name__}; is its plugin missing?") from None
        return resource

    def _check(self, entity: int, writing: bool = False) -> None:
        if not self.exists(entity):
            raise FreedError(f"Entity {entity} has been freed, or never existed.")
        if writing and guard.reason and entity > 0:
            guard.refuse(f"Entity {entity}")


def _check_unowned(component: object) -> None:
    if isinstance(component, type):
        raise InvalidValueError(f"Pass a component, not its class: write {component.__name__}().")
    if owner := owner_of(component):
        raise InvalidValueError(f"This {type(component).__name__} already belongs to entity {owner}.")
