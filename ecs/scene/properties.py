"""The one description of a property, as Godot's `PropertyInfo`.

Scene files, saves, the inspector, controls and commands all ask here what a node or a record has.
"""

from __future__ import annotations

import ast
import builtins
import dataclasses
import functools
import inspect
import itertools
import math
import textwrap
import tokenize
import types
from collections.abc import Iterable, Iterator
from dataclasses import MISSING
from typing import TYPE_CHECKING, Any, Generic, Self, TypeGuard, overload

from tidewright.ecs.scene.shorthands import is_shorthand
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.starting_values import starting_values
from tidewright.ecs.scene.units import Quantity, range_text
from tidewright.ecs.scene.value_types import ANY, ValueType, declared_type, value_type
from tidewright.ecs.world.component import Accessor, Column, Get, Set
from tidewright.ecs.world.messages import Message

if TYPE_CHECKING:
    from tidewright.ecs.scene.node import Node


_NOT_VALUES = ("self", "return")


class PropertyInfo:
    """A node's property or a record's field. Its type is found on demand, as it may name a later class."""

    def __init__(self, kind: type, name: str) -> None:
        self.name, self._kind = name, kind
        self._member = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), MISSING)
        declaring = [base for base in kind.__mro__ if name in vars(base) or name in _annotations(base)]
        self.owner = declaring[-1] if declaring else kind
        """The class that first declares it."""
        nearest = next((_annotations(base)[name] for base in declaring if name in _annotations(base)), "")
        self.constant = "ClassVar" in str(nearest) and not inspect.isdatadescriptor(self._member)
        self.computed = _is_getter(self._member)
        """Whether a getter gives its value."""
        self.editable = not (self.constant or (_is_getter(self._member) and not self._member.fset))

    @functools.cached_property
    def type(self) -> ValueType:
        return next(self._declarations(self._kind.__mro__), None) or _type_of(self.default)

    @functools.cached_property
    def quantity(self) -> Quantity:
        """Its unit and range. A subclass inherits them, unless it replaces the descriptor that has them."""

        def in_force(base: builtins.type) -> bool:
            member = vars(base).get(self.name)
            return member is self._member or not _is_descriptor(member, base)

        bases = itertools.takewhile(in_force, self._kind.__mro__)
        declared = (one.quantity for each in self._declarations(bases) for one in (each, *each.members))
        return next(filter(None, declared), Quantity())

    @property
    def default(self) -> Any:
        """`dataclasses.MISSING` if it has none, or only a getter knows."""
        kind: Any = self._kind
        if self.name in (starts := starting_values(kind)):
            return starts[self.name]
        if column := _column_of(self._member):
            return column.default_as_read
        if field := _dataclass_fields(kind).get(self.name):
            return field.default if field.default_factory is MISSING else field.default_factory()
        if is_named_tuple(kind):
            return kind._field_defaults.get(self.name, MISSING)
        if inspect.isdatadescriptor(self._member):
            return getattr(self._member, "default", MISSING)
        return getattr(kind, self.name, MISSING)

    @functools.cached_property
    def stored(self) -> bool:
        """Whether a saved scene holds it. A class lists in `_measured` what the engine writes each tick."""
        kind, name = self._kind, self.name
        if name in getattr(kind, "_measured", ()) or (self.computed and name.startswith("global_")):
            return False
        if is_shorthand(self._member):
            return False
        if name in getattr(kind, "_transient", ()):
            # The engine's own are what a node is built from, such as a bed; an author's are caches.
            marker = next((base for base in kind.__mro__ if name in vars(base)), kind)
            return marker.__module__.startswith("tidewright.systems.") and not dataclasses.is_dataclass(kind)
        return self.editable and not (isinstance(self._member, Column) and self._member.transient)

    @functools.cached_property
    def help(self) -> str:
        """Its getter's docstring, or the string that follows it in its class."""
        for base in self._kind.__mro__:
            member = vars(base).get(self.name)
            if text := member.__doc__ if _is_getter(member) else _docstrings(base).get(self.name):
                return inspect.cleandoc(text)
        return ""

    def range_fault(self, value: Any) -> str:
        """Why a number, or one within a tuple or a list, is out of its range; or ""."""
        broken = next(self.type.broken_ranges(value, self.quantity), None)
        what = f"{self._kind.__name__}.{self.name}"
        return f"{what} must be {range_text(broken)}, not {value!r:.60}." if broken else ""

    def _declarations(self, bases: Iterable[builtins.type]) -> Iterator[ValueType]:
        """The types that these classes give it."""
        for base in bases:
            member = vars(base).get(self.name)
            if column := _column_of(member):
                limits = (member.low, member.high) if isinstance(member, Forwarded) else ()
                held = _type_of(column.default_as_read)
                yield dataclasses.replace(held, quantity=Quantity(column.unit, *limits))
            elif _is_getter(member):
                taken = [one for key, one in _annotations(member.fset).items() if key not in _NOT_VALUES]
                for annotation in (*taken[-1:], _annotations(member.fget).get("return", Any)):
                    yield declared_type(annotation, base)
            elif _is_descriptor(member, base):
                given = value_type(getattr(member, "__orig_class__", Any)).arguments  # as in Setting[Point]
                yield declared_type(given[-1], base) if given else _type_of(getattr(member, "default", None))
            elif self.name in _annotations(base):
                yield declared_type(_annotations(base)[self.name], base)


@functools.cache
def property_info(kind: type, name: str) -> PropertyInfo:
    """A name that the class does not declare may hold anything."""
    return PropertyInfo(kind, name)


@functools.cache
def node_properties(kind: type) -> dict[str, PropertyInfo]:
    """A class's public attributes, other than methods and signals. Base classes' come first."""
    annotated = {name for base in kind.__mro__ for name in _annotations(base)}
    found = {}
    for base in reversed(kind.__mro__):
        for name in (*_annotations(base), *vars(base)):
            value = getattr(kind, name, None)
            method = callable(value) and name not in annotated
            if not (name.startswith("_") or method or isinstance(value, Signal)):
                found[name] = property_info(kind, name)
    return found


@functools.cache
def record_fields(kind: Any) -> dict[str, PropertyInfo]:
    """The public fields of a dataclass, a named tuple or a dense component. Any other class has none."""
    columns = [name for name, member in vars(kind).items() if isinstance(member, Column)]
    names = kind._fields if is_named_tuple(kind) else columns or _dataclass_fields(kind)
    return {name: property_info(kind, name) for name in names if not name.startswith("_")}


@functools.cache
def property_names(kind: type) -> frozenset[str]:
    """What a node's constructor takes."""
    return frozenset(name for name, info in node_properties(kind).items() if info.editable or info.constant)


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")  # they have no base class of their own


def _is_getter(member: object) -> TypeGuard[property]:
    return isinstance(member, property) and not _column_of(member)


def _is_descriptor(member: object, owner: type) -> bool:
    """Other than Python's own for a slot, which says nothing of its type."""
    slot = inspect.ismemberdescriptor(member) or is_named_tuple(owner)
    return inspect.isdatadescriptor(member) and not slot


def _annotations(owner: Any) -> dict[str, Any]:
    """Those of a class itself, or of a function."""
    return inspect.get_annotations(owner) if inspect.isclass(owner) or inspect.isfunction(owner) else {}


def _dataclass_fields(kind: type) -> dict[str, dataclasses.Field[Any]]:
    return {field.name: field for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else {}


def _column_of(member: object) -> Column[Any, Any] | None:
    return member.field if isinstance(member, Forwarded) else member if isinstance(member, Column) else None


def _type_of(default: object) -> ValueType:
    if type(default) is tuple and default and all(type(item) is float for item in default):
        return value_type(types.GenericAlias(tuple, (float,) * len(default)))
    if type(default) is Message:
        return value_type(str)
    return ANY if default is None or default is MISSING else value_type(type(default))


@functools.cache
def _docstrings(kind: type) -> dict[str, str]:
    """Python keeps no attribute's docstring, so they come from the source, if that is at hand."""
    try:
        module = ast.parse(textwrap.dedent(inspect.getsource(kind)))
    except (OSError, TypeError, SyntaxError, tokenize.TokenError):  # it may be halfway through an edit
        return {}
    body = next((one.body for one in module.body if isinstance(one, ast.ClassDef)), [])
    found = {}
    for pair in itertools.pairwise(body):
        match pair:
            case (
                ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = text
    return found


class Forwarded(Accessor, Generic[Get, Set]):
    """A node property that lives in one of the node's dense components."""

    low, high = -math.inf, math.inf
    """Its range, where a subclass keeps it to one."""

    def __init__(self, field: Column[Get, Set]) -> None:
        self.field = field
        kind, read, write = field.owner, field.read, field.write

        def get(node: Node) -> Any:
            return read(node._components[kind])

        def put(node: Node, value: Any) -> None:
            write(node._components[kind], value)

        property.__init__(self, get, put)  # type: ignore[arg-type]

    if TYPE_CHECKING:

        @overload
        def __get__(self, node: None, owner: type) -> Self: ...
        @overload
        def __get__(self, node: Node, owner: type) -> Get: ...
        def __get__(self, node: Node | None, owner: type) -> Any: ...
        def __set__(self, node: Node, value: Set) -> None: ...
