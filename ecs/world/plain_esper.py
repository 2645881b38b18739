"""Lets a processor that knows only esper share a world with the engine."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import esper

from tidewright.ecs.world.component import DenseComponent
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.handle import owner_of
from tidewright.ecs.world.store import Store


class _Untouched:
    """Its query stays in esper's cache until any entity or component comes or goes."""


@functools.lru_cache(256)
def _takes_delta(process: Callable[..., object]) -> bool:
    signature = inspect.signature(process)
    for arguments in (("self", "delta"), ("self",)):
        try:
            signature.bind(*arguments)
        except TypeError:
            continue
        return len(arguments) == 2
    raise InvalidValueError(
        f"Write {process.__qualname__} as `def process(self, delta)` or `def process(self)`."
    )


def admit(processor: esper.Processor) -> None:
    _takes_delta(type(processor).process)
    _sort_queries()
    esper.clear_cache()


def run(store: Store, processor: esper.Processor, delta: float) -> None:
    first, untouched = store.next_entity, esper.get_component(_Untouched)
    processor.process(*[delta] * _takes_delta(type(processor).process))
    store.activate()
    if esper.get_component(_Untouched) is not untouched:
        _match_rows(store, first)


@functools.cache
def _sort_queries() -> None:
    """esper's order is a set's, which a restore changes. Only a game with a plain processor pays for this."""

    def in_order(query: Callable[..., Any]) -> Any:
        return lambda *kinds: sorted(query(*kinds), key=lambda row: row[0])

    esper._get_component = in_order(esper._get_component)
    esper._get_components = in_order(esper._get_components)


def _match_rows(store: Store, first: int) -> None:
    """Bring the dense tables into step with what esper was told directly. Entities from `first` are new."""
    tables, records = store.tables, store.records()
    new = [entity for entity in range(first, store.next_entity) if entity in records]
    if any(entity not in tables.row_of for entity in new):
        for component in (one for entity in new for one in records[entity].values()):
            if isinstance(component, DenseComponent) and component._tables is not None:
                store.release(component)  # the engine made it meanwhile, and rows keep the order of creation
        tables.remove(new)
        tables.append(new)
    tables.remove(tables.row_of.keys() - records.keys())
    holders = store.holders()
    for kind, table in tables.by_type.items():
        for entity in set(tables.entities[table.present].tolist()) - holders.get(kind, set()):
            table.clear(tables.row_of[entity])
    for kind in [kind for kind in holders if issubclass(kind, DenseComponent)]:
        for entity in [one for one in holders[kind] if owner_of(records[one][kind]) != one]:
            store.attach(entity, records[entity][kind])
    tables.revision += 1
