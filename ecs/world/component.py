"""Components: plain records, and dense ones whose fields are columns of numpy tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, dataclass_transform, overload

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world import guard, registry
from tidewright.ecs.world.class_values import annotations_of, make_dataclass, own_fields
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.declared import STAND_INS, as_declared, convert_defaults
from tidewright.ecs.world.errors import FreedError, InvalidValueError, suggestion
from tidewright.ecs.world.handle import Handle, owner_of
from tidewright.ecs.world.vector import Point, Vector2

if TYPE_CHECKING:
    from tidewright.ecs.world.tables import Tables

Get = TypeVar("Get")
Set = TypeVar("Set")
_new_tuple: Any = tuple.__new__
_set_attribute = object.__setattr__


@dataclass_transform()
class Component:
    """A record that an entity can hold. A subclass is a dataclass, and is saved with the tree.

    ```python
    class Cargo(tw.Component):
        tonnes: float = 0.0
    ```
    """

    __slots__ = ("__dict__", "_entity")
    _transient: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(
        cls, saved_as: str | None = None, version: int = 1, formerly: Iterable[str] = ()
    ) -> None:
        cls._transient = registry.take_transient_fields(cls)
        annotated = annotations_of(cls.__mro__)
        for name, value in vars(cls).items():
            like_a_field = name.islower() and name[0] != "_" and type(value) in (bool, int, float, str)
            if like_a_field and name not in annotated:
                raise InvalidValueError(
                    f"In {cls.__name__}, give the field a type: `{name}: {type(value).__name__} = {value!r}`."
                )
        registry.note_package(cls)
        convert_defaults(cls)
        make_dataclass(cls)
        registry.register(cls, saved_as, version, formerly)

    def __setattr__(self, name: str, value: object) -> None:
        if guard.reason and owner_of(self) > 0 and name not in self._transient:
            guard.refuse(f"{type(self).__name__}.{name}")
        _set_attribute(
            self, name, as_declared(type(self), name, value) if type(value) in STAND_INS else value
        )


class Names:
    """Numbers the strings of text columns. The numbers differ between runs, so snapshots hold the text."""

    def __init__(self) -> None:
        self.texts: list[str] = [""]
        self._numbers = {"": 0}

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.texts)
            self.texts.append(text)
        return self._numbers[text]


NAMES = Names()


if TYPE_CHECKING:
    Accessor = object
else:

    class Accessor(property):
        """A descriptor whose look-up runs in C, and so costs nothing when it is read from its class."""

        def __deepcopy__(self, memo: object) -> Self:
            return self


class Column(Accessor, Generic[Get, Set]):
    """One field of a dense component. Make it with `column`."""

    owner: type[DenseComponent]
    name: str

    def __init__(self, default: Any, transient: bool, unit: str) -> None:
        self.kind: type = type(default)
        if self.kind not in (bool, int, float, str, Vector2, Color, tuple):
            raise InvalidValueError(f"A column holds numbers, text, vectors or colours, not {default!r}.")
        self.transient, self.unit = transient, unit
        self.shape: tuple[int, ...] = (len(default),) if isinstance(default, tuple) else ()
        self.dtype: type = {bool: np.bool_, int: np.int64, str: np.int32}.get(self.kind, np.float64)
        self.default = self.stored(default)
        self.default_as_read: Any = tuple.__new__(self.kind, self.default) if self.shape else default
        self.read, self.write = self._reader(), self._writer()
        property.__init__(self, self.read, self.write)  # type: ignore[arg-type]

    def __set_name__(self, owner: type[DenseComponent], name: str) -> None:
        self.owner, self.name = owner, name

    def stored(self, value: Any) -> Any:
        """`value` as the table holds it."""
        try:
            if self.kind is str:
                return NAMES.number(str(value))
            if self.kind is Color:
                return Color.of(value)
            if isinstance(value, str):
                raise TypeError
            if not self.shape:
                return self.kind(value)
            if len(value) == self.shape[0]:
                return tuple(map(float, value))
        except InvalidValueError:
            raise
        except (TypeError, ValueError, OverflowError):
            pass
        wanted = f"{self.shape[0]} numbers" if self.shape else f"a value of type {self.kind.__name__}"
        raise InvalidValueError(f"{self.owner.__name__}.{self.name} takes {wanted}, not {value!r}.")

    def _reader(self) -> Callable[[DenseComponent], Any]:
        kind, is_row = self.kind, bool(self.shape)

        def read(component: DenseComponent) -> Any:
            if (tables := component._tables) is None:
                value = component._values.get(self.name, self.default)
            else:
                array = tables.arrays[self] if component._epoch == tables.epoch else component._array(self)
                row = component._row
                if kind is Vector2:
                    return _new_tuple(Vector2, (array.item(row, 0), array.item(row, 1)))
                value = array[row].tolist() if is_row else array.item(row)
            if is_row:
                return _new_tuple(kind, value)
            return NAMES.texts[value] if kind is str else value

        return read

    def _writer(self) -> Callable[[DenseComponent, Any], None]:
        kind, as_given = self.kind, self.kind in (bool, int, float)

        def write(component: DenseComponent, value: Any) -> None:
            if (tables := component._tables) is None:
                component._values[self.name] = self.stored(value)
                return
            if guard.reason and component._entity > 0 and not self.transient:
                guard.refuse(f"{self.owner.__name__}.{self.name}")
            array = tables.arrays[self] if component._epoch == tables.epoch else component._array(self)
            row = component._row
            if kind is Vector2:  # numpy is slow to take a tuple
                pair = isinstance(value, tuple) and len(value) == 2
                plain = pair and type(value[0]) is type(value[1]) is float
                array[row, 0], array[row, 1] = value if plain else self.stored(value)
            else:
                array[row] = value if as_given and type(value) is kind else self.stored(value)

        return write

    if TYPE_CHECKING:

        @overload
        def __get__(self, component: None, owner: type) -> Self: ...
        @overload
        def __get__(self, component: DenseComponent, owner: type) -> Get: ...
        def __get__(self, component: DenseComponent | None, owner: type) -> Any: ...
        def __set__(self, component: DenseComponent, value: Set) -> None: ...


@overload
def column(default: Vector2, *, transient: bool = False, unit: str = "") -> Column[Vector2, Point]: ...
@overload
def column(default: Color, *, transient: bool = False, unit: str = "") -> Column[Color, ColorLike]: ...
@overload
def column(default: Get, *, transient: bool = False, unit: str = "") -> Column[Get, Get]: ...
def column(default: Any, *, transient: bool = False, unit: str = "") -> Column[Any, Any]:
    """A field of a `DenseComponent`, typed by its default: bool, int, float, str, Vector2, Color or tuple."""
    return Column(default, transient, unit)


class _Slotted(type):
    """Leaves a class's objects no room for attributes that no snapshot would hold."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any], **options: Any) -> _Slotted:
        return super().__new__(cls, name, bases, {"__slots__": ()} | members, **options)


class DenseComponent(Handle, metaclass=_Slotted):
    """A component kept as a row of numpy columns, so that a system can work on all of them at once.

    ```python
    class Heat(tw.DenseComponent):
        kelvin = tw.column(300.0)

    view = world.view(Heat)
    view[Heat.kelvin] -= 5 * delta
    ```
    """

    __slots__ = ("__weakref__", "_entity", "_epoch", "_row", "_tables", "_values")
    _columns: ClassVar[dict[str, Column[Any, Any]]] = {}

    def __init_subclass__(
        cls, saved_as: str | None = None, version: int = 1, formerly: Iterable[str] = ()
    ) -> None:
        if cls._columns:
            raise InvalidValueError(f"{cls.__name__} cannot extend a dense component; add a second one.")
        if cls.__dictoffset__ or vars(cls)["__slots__"]:
            raise InvalidValueError(
                f"{cls.__name__} can hold only columns. Give it no slots, and any mixin `__slots__ = ()`."
            )
        registry.note_package(cls)
        cls._columns = {name: value for name, value in vars(cls).items() if isinstance(value, Column)}
        registry.register(cls, saved_as, version, formerly)

    def __init__(self, **values: Any) -> None:
        self._tables: Tables | None = None
        self._entity = self._row = self._epoch = 0
        self._values: dict[str, Any] = {}
        for name, value in values.items():
            if name not in self._columns:
                hint = suggestion(name, self._columns)
                raise InvalidValueError(f"{type(self).__name__} has no field {name!r}.{hint}")
            setattr(self, name, value)

    def _array(self, field: Column[Any, Any]) -> NDArray[Any]:
        """The column, with `_row` brought up to date."""
        tables = self._tables
        assert tables is not None
        if self._epoch != tables.epoch:
            if self._entity not in tables.row_of:
                raise FreedError(f"This {type(self).__name__} belonged to an entity that has been freed.")
            self._row, self._epoch = tables.row_of[self._entity], tables.epoch
        return tables.arrays[field]

    def __repr__(self) -> str:
        shown = [name for name, field in self._columns.items() if not field.transient]
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


def columns_of(kind: type) -> dict[str, Column[Any, Any]]:
    """By name. Only a dense component has any."""
    return kind._columns if issubclass(kind, DenseComponent) else {}


def fields_of(component: object, unchanged: list[Any] | None = None) -> dict[str, Any]:
    """The saved fields of a component or dataclass, by name."""
    if isinstance(component, DenseComponent):
        return {name: getattr(component, name) for name, c in component._columns.items() if not c.transient}
    return own_fields(component, unchanged)
