"""Kernels: plain functions of arrays and numbers, which numba compiles.

A kernel's annotations are its only signature, so no call can set off another compilation. It allocates
nothing, which spares it numba's reference counts. There is no `fastmath`, so its bits are Python's own.
"""

from __future__ import annotations

import functools
import typing
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

import numpy as np

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_unregistered: list[tuple[Callable[..., Any], bool]] = []


class Array(Protocol[T]):
    """A contiguous numpy array with one axis."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


class Matrix(Protocol[T]):
    """A contiguous numpy array with two axes."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: tuple[int, int], /) -> T: ...
    def __setitem__(self, index: tuple[int, int], value: T, /) -> None: ...


class Record:
    """A subclass's annotations are the fields of a structured array. A kernel changes a row in place."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = typing.get_type_hints(cls)
        del fields["dtype"]
        cls.dtype = np.dtype([(name, _dtype_of(kind)) for name, kind in fields.items()], align=True)

    @classmethod
    def zeros(cls: type[Self], count: int) -> Any:
        return np.zeros(count, cls.dtype)

    @classmethod
    def empty(cls: type[Self], count: int) -> Any:
        return np.empty(count, cls.dtype)


def jitable(function: F) -> F:
    """Let kernels call a function. It stays plain Python for everyone else."""
    _unregistered.append((function, False))
    return function


def inlined(function: F) -> F:
    """As `jitable`, for the body of a hot loop."""
    _unregistered.append((function, True))
    return function


def kernel(function: F) -> F:
    """A compiled function for Python to call."""
    return cast(F, Kernel(function))


class Kernel(Generic[F]):
    def __init__(self, function: F) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    @functools.cached_property
    def compiled(self) -> Any:
        import numba
        from numba.extending import register_jitable

        while _unregistered:
            function, inline = _unregistered.pop()
            register_jitable(forceinline=inline, **_OPTIONS)(function)
        hints = typing.get_type_hints(self.function)
        del hints["return"]
        return numba.njit(tuple(map(_numba_type, hints.values())), **_OPTIONS)(self.function)


def _dtype_of(kind: Any) -> np.dtype[Any]:
    return kind.dtype if issubclass(kind, Record) else np.dtype(np.int64 if kind is int else kind)


def _numba_type(kind: Any) -> Any:
    import numba

    if (origin := typing.get_origin(kind)) in (Array, Matrix):
        item = numba.from_dtype(_dtype_of(typing.get_args(kind)[0]))
        return numba.types.Array(item, 1 if origin is Array else 2, "C")
    if issubclass(kind, tuple):
        members = [_numba_type(one) for one in typing.get_type_hints(kind).values()]
        return numba.types.BaseTuple.from_types(members, kind)
    return numba.from_dtype(_dtype_of(kind))
