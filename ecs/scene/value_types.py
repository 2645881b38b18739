"""The only place that takes a type annotation apart. Everything else works with a `ValueType`."""

from __future__ import annotations

import builtins
import functools
import sys
import types
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NewType, TypeVar, Union, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world import registry
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.vector import Point, Vector2

_USUAL_NAMES = {"ArrayLike": np.ndarray, "NDArray": NDArray, "Point": Point, "ColorLike": Color, "np": np}


@dataclass(frozen=True, eq=False)
class ValueType:
    """An annotation, seen through its aliases. Make one with `value_type`."""

    annotation: Any
    kind: Any
    """A class, such as `list` for `list[int]`; or else `Any`, `Literal` or `Union`."""
    arguments: tuple[Any, ...] = ()
    """What stands in its brackets. For a `Literal`, these are the values."""
    variables: Mapping[Any, ValueType] = field(default_factory=dict)
    """What the type variables of the alias around it stand for."""
    quantity: Quantity | None = None

    def __str__(self) -> str:
        return self.annotation.__name__ if isinstance(self.annotation, type) else str(self.annotation)

    @functools.cached_property
    def parts(self) -> tuple[ValueType, ...]:
        """The types in its brackets. They are found on demand, since an alias may hold itself."""
        return tuple(value_type(one, self.variables) for one in self.arguments if one is not ...)

    @functools.cached_property
    def members(self) -> tuple[ValueType, ...]:
        """Those of a union, as they are written. Any other type is its own only member."""
        if self.kind is not Union:
            return (self,)
        found = (one for part in self.parts for one in part.members)
        distinct = {one if one.arguments else one.kind: one for one in found}  # two aliases may share a class
        return tuple(distinct.values())

    @functools.cached_property
    def options(self) -> tuple[ValueType, ...]:
        """Its members, with `Point`, `ColorLike` and `ArrayLike` each as the class that it stands for."""
        members = list(self.members)
        for spelling, meaning in _SHORTHANDS:
            if all(any(one.annotation == part for one in members) for part in spelling):
                members = [meaning, *(one for one in members if one.annotation not in spelling)]
        return tuple(value_type(Vector2) if one._is_point() else one for one in members)

    @functools.cached_property
    def kinds(self) -> tuple[Any, ...]:
        return tuple(option.kind for option in self.options)

    @functools.cached_property
    def single(self) -> ValueType:
        """Its one option other than None, or `ANY` if it has several."""
        options = [option for option in self.options if option.kind is not types.NoneType]
        return options[0] if len(options) == 1 else ANY

    @property
    def optional(self) -> bool:
        return types.NoneType in self.kinds

    @property
    def key_and_item(self) -> tuple[ValueType, ...]:
        """Of a mapping."""
        return self.parts or (ANY, ANY)

    @property
    def dtype(self) -> str:
        """Of an array."""
        kinds = (inner.kind for part in self.parts for inner in (part, *part.parts))
        return np.dtype(next((kind for kind in kinds if kind in np.sctypeDict.values()), float)).name

    def items(self, count: int) -> tuple[ValueType, ...]:
        """The type of each item in a collection of `count`. A tuple of fixed length gives its own number."""
        if self.kind is tuple and self.arguments and self.arguments[-1] is not ...:
            return self.parts
        return (self.parts[:1] or (ANY,)) * count

    def broken_ranges(self, value: Any, *outer: Quantity) -> Iterator[Quantity]:
        """The ranges that a value's numbers are outside. A collection's range holds for all within it."""
        ranges = (*outer, self.quantity) if self.quantity else outer
        if not isinstance(value, int | float | tuple | list | dict):
            return
        if self.kind is Union:
            member = next((part for part in self.parts if part._takes(value)), self.single)
            yield from member.broken_ranges(value, *ranges)
        elif isinstance(value, tuple | list):
            for item, item_type in zip(value, self.items(len(value)), strict=False):
                yield from item_type.broken_ranges(item, *ranges)
        elif isinstance(value, dict):
            for item in value.values():
                yield from self.key_and_item[-1].broken_ranges(item, *ranges)
        else:
            yield from (one for one in ranges if value < one.low or value > one.high)

    def _takes(self, value: Any) -> bool:
        if self.kind is Union:
            return any(part._takes(value) for part in self.parts)
        if self.kind is Literal:
            return value in self.arguments
        if self.kind in (tuple, list) and isinstance(value, self.kind):
            items = self.items(len(value))
            return len(items) == len(value) and all(map(ValueType._takes, items, value))
        return self.kind is type(value) or (self.kind is float and type(value) is int)

    def _is_point(self) -> bool:
        built_in = isinstance(self.annotation, types.GenericAlias)
        return built_in and [item.kind for item in self.items(0)] == [float, float]


ANY = ValueType(Any, Any)


def value_type(annotation: Any, variables: Mapping[Any, ValueType] | None = None) -> ValueType:
    kind, arguments, variables = get_origin(annotation) or annotation, get_args(annotation), variables or {}
    if isinstance(annotation, ValueType):
        return annotation
    if annotation is None:
        return value_type(types.NoneType)
    if annotation is object or isinstance(annotation, TypeVar):
        return variables.get(annotation, ANY)
    if isinstance(annotation, NewType):
        return value_type(annotation.__supertype__)
    if kind is Annotated:
        inner, quantities = value_type(arguments[0], variables), [q for q in arguments if type(q) is Quantity]
        return replace(inner, quantity=quantities[-1]) if quantities else inner
    # `type X = ...`. By name, since Python 3.11 has no such class and typing_extensions has one of its own.
    if type(kind).__name__ == "TypeAliasType":
        given = (value_type(one, variables) for one in arguments)
        try:
            return value_type(kind.__value__, dict(zip(kind.__type_params__, given, strict=False)))
        except NameError:  # it names something that is imported only for type checking
            return ANY
    return ValueType(annotation, Union if kind is types.UnionType else kind, arguments, variables)


_ARRAY_LIKE = [one.annotation for one in value_type(ArrayLike).members if one.kind is not str]
_SHORTHANDS = [
    (_ARRAY_LIKE, value_type(np.ndarray)),
    ([one.annotation for one in value_type(ColorLike).members], value_type(Color)),
]


def declared_type(annotation: Any, owner: type) -> ValueType:
    """An annotation from the body of `owner`, where it may be text. One that cannot be evaluated is `ANY`."""
    holder = types.SimpleNamespace(__annotations__={"value": annotation})
    try:
        return value_type(typing.get_type_hints(holder, {}, _Scope(owner), include_extras=True)["value"])
    except (AttributeError, NameError, SyntaxError, TypeError):
        return ANY


class _Scope(dict[str, Any]):
    """A class's module. It also finds the names that the module imports only for type checking."""

    def __init__(self, owner: type) -> None:
        super().__init__(getattr(sys.modules.get(owner.__module__), "__dict__", {}))
        self.owner = owner

    def __missing__(self, name: str) -> Any:
        known = registry.registered()
        places = (vars(builtins), vars(self.owner), _USUAL_NAMES, vars(typing), known)
        found = next((place[name] for place in places if name in place), None)
        return found or known.get(registry.ENGINE_PREFIX + name, Any)
