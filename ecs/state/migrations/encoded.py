"""Reads and rewrites the parts of a snapshot without restoring it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from tidewright.ecs.scene.snapshot import LINKS, Snapshot
from tidewright.ecs.world import registry
from tidewright.ecs.world.component import DenseComponent, columns_of
from tidewright.ecs.world.errors import StateError

Record = dict[str, Any]


def rewritten(data: Any, change: Callable[[list[Any]], Any]) -> Any:
    """An encoded value, or a table of them, after `change` has seen each tagged list, innermost first."""
    if isinstance(data, dict):
        return {name: rewritten(value, change) for name, value in data.items()}
    if not isinstance(data, list):
        return data
    if data[0] in ("dict", "Counter"):  # a pair has no tag, though its key may look like one
        return [data[0], *([rewritten(part, change) for part in pair] for pair in data[1:])]
    return change([data[0], *(rewritten(item, change) for item in data[1:])])


def tagged(data: Any) -> list[list[Any]]:
    found: list[list[Any]] = []

    def keep(value: list[Any]) -> list[Any]:
        found.append(value)
        return value

    rewritten(data, keep)
    return found


class EncodedState:
    """A snapshot's entities, with each type under the name that it has today."""

    def __init__(self, snapshot: Snapshot, types: Mapping[str, type]) -> None:
        self.snapshot, self.document, self._types = snapshot, snapshot.document, types
        self.nodes: dict[int, Record] = {record["entity"]: record for record in self.document["nodes"]}
        self.paths = {0: ""}
        for entity, record in self.nodes.items():
            self.paths[entity] = f"{self.paths[record['parent']]}/{record['name']}"
        self.kinds: dict[int, set[str]] = {entity: set() for entity in self.numbers(self.document)}
        """The types of each entity's components."""
        for record in (*self.document["tables"], *self.document["components"]):
            name = self.type_of(record)
            for entity in self.numbers(record):
                self.kinds[entity].add(name)

    def numbers(self, record: Record) -> list[int]:
        if "rows" in record:
            return [entity for entity, _ in record["rows"]]
        return [int(entity) for entity in self.snapshot.arrays[record["entities"][1]]]

    def type_of(self, record: Record) -> str:
        return self.name_today(record["type"][0]) or str(record["type"][0])

    def name_today(self, name: str) -> str | None:
        """None if the game no longer has the type."""
        try:
            entry = registry.registration(registry.resolve(name, self._types))
        except StateError:
            return None
        return entry.name if entry else None

    def is_internal(self, name: str) -> bool:
        """Whether it is a component that the engine keeps for itself, of which no author has heard."""
        kind = registry.resolve(name, self._types)
        if not (name.startswith(registry.ENGINE_PREFIX) and issubclass(kind, DenseComponent)):
            return False
        return all(column.startswith("_") for column in columns_of(kind))

    def fields(self) -> Iterator[tuple[tuple[int, str], Record]]:
        """Those of each plain component by entity and type, and of each resource as entity 0."""
        for record in self.document["components"]:
            for entity, fields in record["rows"]:
                yield (entity, self.type_of(record)), {"type": record["type"], "fields": fields}
        for record in self.document["resources"]:
            yield (0, self.type_of(record)), record

    def values(self) -> Iterator[Any]:
        for record in self.nodes.values():
            yield from (record.get(key) for key in ("fields", "connections", "state"))
        yield from (record["fields"] for _, record in self.fields())
        yield self.document["calls"]
        yield self.document.get(LINKS, {}).get("systems")

    def table_rows(self, record: Record, numbers: Mapping[int, int], arrays: list[Any]) -> Record:
        """The rows of a table that are in `numbers`, renumbered. Their columns are added to `arrays`."""
        entities = self.numbers(record)
        rows = [row for row, entity in enumerate(entities) if entity in numbers]

        def add(array: Any) -> list[Any]:
            arrays.append(array)
            return ["array", len(arrays) - 1]

        def column(data: list[Any]) -> list[Any]:
            if data[0] == "texts":
                return [*data[:2], column(data[2])]
            return add(self.snapshot.arrays[data[1]][rows])

        return {
            "type": record["type"],
            "entities": add(np.array([numbers[entities[row]] for row in rows], np.int64)),
            "columns": {name: column(data) for name, data in record["columns"].items()},
        }
