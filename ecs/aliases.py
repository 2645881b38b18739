"""Sees through `type X = ...` aliases, which numpy's `ArrayLike` and `NDArray` are from Python 3.12."""

from __future__ import annotations

import functools
import operator
import types
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin


def unaliased(hint: Any) -> Any:
    """`hint` as if each alias in it had been written out. One that holds itself is left where it recurs."""
    return _expanded(hint, {}, ())


def _expanded(hint: Any, given: Mapping[Any, Any], within: tuple[Any, ...]) -> Any:
    """`given` has the arguments of the alias being written out, and `within` every alias around it."""
    if isinstance(hint, TypeVar):
        return given.get(hint, Any) if within else hint
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return _expanded(arguments[0], given, within)
    parts = tuple(_expanded(part, given, within) for part in arguments)
    # By name, since Python 3.11 has no such class and typing_extensions has one of its own.
    if type(origin).__name__ == "TypeAliasType" and origin not in within:
        try:
            value = origin.__value__
        except NameError:  # it names something that is imported only for type checking
            return Any
        own = dict(zip(origin.__type_params__, parts, strict=False))
        return _expanded(type(None) if value is None else value, own, (*within, origin))
    if parts == arguments:
        return hint
    if origin in (Union, types.UnionType):
        return functools.reduce(operator.or_, parts)
    return origin[parts if len(parts) > 1 else parts[0]]
