"""The numpy storage behind dense components.

Every entity has one row, the same in every table, and rows stay in order of creation. So two columns
line up without a join, and results never depend on where dead rows happen to lie.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.world import guard
from tidewright.ecs.world.arrays import every, some
from tidewright.ecs.world.component import NAMES, Column, DenseComponent
from tidewright.ecs.world.errors import InvalidValueError

Rows = slice | NDArray[np.intp]


class Table:
    """The columns of one component type. Rows of entities without it hold zeros."""

    def __init__(self, kind: type[DenseComponent], capacity: int) -> None:
        self.present: NDArray[np.bool_] = np.zeros(capacity, bool)
        self.arrays: dict[str, NDArray[Any]] = {
            name: np.zeros((capacity, *field.shape), field.dtype) for name, field in kind._columns.items()
        }
        self.span = slice(0, 0)
        """No row outside it has this component, so other entities cost its systems nothing."""

    def widen(self, rows: int | Rows) -> None:
        if isinstance(rows, np.ndarray):
            rows = slice(int(rows.min()), int(rows.max()) + 1) if len(rows) else slice(0, 0)
        start, stop = (rows.start, rows.stop) if isinstance(rows, slice) else (rows, rows + 1)
        if start < stop:
            empty = self.span.stop == 0
            self.span = slice(start if empty else min(start, self.span.start), max(stop, self.span.stop))

    def clear(self, rows: int | Rows) -> None:
        self.present[rows] = False
        for array in self.arrays.values():
            array[rows] = 0


class Tables:
    def __init__(self) -> None:
        self.entities: NDArray[np.int64] = np.zeros(64, np.int64)  # 0 marks a dead row
        self.count = 0
        self.row_of: dict[int, int] = {}
        self.by_type: dict[type[DenseComponent], Table] = {}
        self.arrays: dict[Column[Any, Any], NDArray[Any]] = {}  # every table's, for look-up in one step
        self.epoch = 1  # changes whenever a remembered row may be wrong
        self.revision = 0  # changes whenever a view may be wrong

    def table(self, kind: type[DenseComponent]) -> Table:
        if kind not in self.by_type:
            self.by_type[kind] = Table(kind, len(self.entities))
            self._index(kind)
        return self.by_type[kind]

    def _index(self, kind: type[DenseComponent]) -> None:
        self.arrays.update((kind._columns[name], array) for name, array in self.by_type[kind].arrays.items())

    def column(self, field: Column[Any, Any]) -> NDArray[Any]:
        """A whole column, dead and cosmetic rows included."""
        return self.table(field.owner).arrays[field.name][: self.count]

    def append(self, entities: Sequence[int]) -> slice:
        rows = slice(self.count, self.count + len(entities))
        if rows.stop > len(self.entities):
            self._relay(np.arange(self.count), 2 * rows.stop)
        self.entities[rows] = entities
        self.row_of.update(zip(entities, range(rows.start, rows.stop), strict=True))
        self.count = rows.stop
        self.revision += 1
        return rows

    def remove(self, entities: Iterable[int]) -> None:
        if not (gone := [self.row_of.pop(entity) for entity in entities if entity in self.row_of]):
            return
        rows = np.array(gone, np.intp)
        self.entities[rows] = 0
        for table in self.by_type.values():
            if some(table.present[rows]):
                table.clear(gone[0] if len(gone) == 1 else rows)
        self.epoch += 1
        self.revision += 1

    def compact(self) -> None:
        """Close the gaps once they are many. Only call this between systems: it moves rows."""
        if self.count - len(self.row_of) > 32 + self.count // 4:
            self._relay(np.flatnonzero(self.entities[: self.count]), 64 + 2 * len(self.row_of))
            self.count = len(self.row_of)
            self.row_of = dict(zip(self.entities[: self.count].tolist(), range(self.count), strict=True))
            self.epoch += 1
            self.revision += 1

    def _relay(self, rows: NDArray[np.intp], capacity: int) -> None:
        def moved(array: NDArray[Any], rows: NDArray[np.intp] = rows) -> NDArray[Any]:
            result = np.zeros((capacity, *array.shape[1:]), array.dtype)
            array.take(rows, axis=0, out=result[: len(rows)], mode="clip")
            return result

        self.entities = moved(self.entities)
        for kind, table in self.by_type.items():
            used = rows[: np.searchsorted(rows, table.span.stop)]  # the rest hold zeros
            table.present = moved(table.present, used)
            table.arrays = {name: moved(array, used) for name, array in table.arrays.items()}
            self._index(kind)
            table.span = slice(0, 0)
            table.widen(np.flatnonzero(table.present))

    def fill(self, component: DenseComponent, rows: int | Rows) -> None:
        """Give `rows` the values of a component that no entity holds yet."""
        table = self.table(type(component))
        table.present[rows] = True
        table.widen(rows)
        for name, field in component._columns.items():
            table.arrays[name][rows] = component._values.get(name, field.default)
        self.revision += 1

    def overwrite(self, kind: type[DenseComponent], entities: list[int], columns: Mapping[str, Any]) -> None:
        """Give entities a component's values. The columns that are not given take their defaults."""
        rows, table = self.rows_of(entities), self.table(kind)
        if not every(table.present[rows]):
            table.present[rows] = True
            table.widen(rows)
            self.revision += 1
        for name, field in kind._columns.items():
            table.arrays[name][rows] = columns.get(name, field.default)

    def rows_of(self, entities: list[int]) -> Rows:
        rows = [self.row_of[entity] for entity in entities]
        adjacent = rows and rows == list(range(rows[0], rows[0] + len(rows)))
        return slice(rows[0], rows[-1] + 1) if adjacent else np.array(rows, np.intp)

    def bind(self, component: DenseComponent, entity: int) -> None:
        component._tables, component._entity, component._epoch = self, entity, 0

    def unbind(self, component: DenseComponent) -> None:
        """Hand a row's values back to its component, which then works alone."""
        table, row = self.table(type(component)), self.row_of[component._entity]
        component._values = {name: array[row].tolist() for name, array in table.arrays.items()}
        component._tables, component._entity = None, 0
        table.clear(row)
        self.revision += 1


def as_rows(mask: NDArray[np.bool_], first: int = 0) -> Rows:
    """The rows from `first` that `mask` selects: a slice, which needs no copying, when they are adjacent."""
    rows = mask.nonzero()[0]
    rows += first
    if len(rows) == 0:
        return slice(0, 0)
    return slice(int(rows[0]), int(rows[-1]) + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows


def _not_in_view(field: Column[Any, Any]) -> InvalidValueError:
    return InvalidValueError(f"This view has no {field.owner.__name__}; add it to world.view(...).")


class View:
    """The columns of the entities that match a query, in order of creation.

    `view[Velocity.linear]` is an array with a row per entity. Write with `view[column] = values` or
    `view[column] += change`; changing the returned array alone may be lost. Ask for a new view each tick.
    """

    def __init__(self, tables: Tables, rows: Rows, kinds: tuple[type, ...], cosmetic: bool = False) -> None:
        self._tables, self._rows, self._kinds, self._cosmetic = tables, rows, kinds, cosmetic
        self.entities: NDArray[np.int64] = tables.entities[rows].copy()
        """The entity of each row."""
        self._wider: dict[tuple[type, ...], View] = {}

    def __len__(self) -> int:
        return len(self.entities)

    def __getitem__(self, field: Column[Any, Any]) -> NDArray[Any]:
        if field.owner not in self._kinds:
            raise _not_in_view(field)
        array, rows = self._tables.arrays[field], self._rows
        if not isinstance(rows, slice):
            return array.take(rows, 0)
        return array[rows].copy() if guard.reason else array[rows]

    def __setitem__(self, field: Column[Any, Any], values: ArrayLike) -> None:
        if guard.reason and not self._cosmetic and not field.transient:
            guard.refuse(f"{field.owner.__name__}.{field.name}")
        if field.kind is str and np.asarray(values).dtype.kind == "U":
            values = np.vectorize(NAMES.number, otypes=[np.int32])(values)
        if field.owner not in self._kinds:
            raise _not_in_view(field)
        self._tables.arrays[field][self._rows] = values

    def where(self, mask: NDArray[np.bool_]) -> View:
        """The part of this view where `mask` is true."""
        rows = self._rows
        numbers = np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows
        return View(self._tables, numbers[mask], self._kinds, self._cosmetic)

    def having(self, kind: type[DenseComponent]) -> NDArray[np.bool_]:
        """Which rows have a component."""
        return self._tables.table(kind).present[self._rows].copy()

    def including(self, *kinds: type[DenseComponent]) -> View:
        """The same rows, with more columns to read. Entities that lack a component read zeros."""
        if kinds not in self._wider:
            for kind in kinds:
                self._tables.table(kind)
            self._wider[kinds] = View(self._tables, self._rows, (*self._kinds, *kinds), self._cosmetic)
        return self._wider[kinds]

    def fingerprint(self, fields: Iterable[Column[Any, Any]]) -> list[bytes]:
        """The columns' values, in a form that is quick to compare with those of another tick."""
        arrays, rows = self._tables.arrays, self._rows
        if isinstance(rows, slice):
            return [arrays[field][rows].tobytes() for field in fields]
        return [arrays[field].take(rows, 0).tobytes() for field in fields]
