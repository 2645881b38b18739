"""Kernels: plain functions of arrays and numbers, which numba compiles.

A kernel's annotations are its only signature, so no call can set off another compilation. It allocates
nothing, which spares it numba's reference counts. There is no `fastmath`, so its bits are Python's own.
The engine's kernels are compiled together and cached: see `compiling/`. `import tidewright` must import each.
"""

from __future__ import annotations

import functools
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol, Self, TypeVar, cast

import numpy as np

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
JITABLE: dict[Callable[..., Any], bool] = {}
"""Each function that kernels may call, and whether it is inlined."""
KERNELS: dict[str, Callable[..., Any]] = {}
"""The engine's own, by their full names."""
_interpreting = False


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
        cls.dtype = np.dtype([(name, dtype_of(kind)) for name, kind in fields.items()], align=True)

    @classmethod
    def zeros(cls: type[Self], count: int) -> Any:
        # numpy takes five times as long to make a structured array's memory itself.
        return np.ndarray(count, cls.dtype, np.zeros(count * cls.dtype.itemsize, np.uint8))

    @classmethod
    def empty(cls: type[Self], count: int) -> Any:
        return np.ndarray(count, cls.dtype, np.empty(count * cls.dtype.itemsize, np.uint8))

    @classmethod
    def one(cls: type[Self], **fields: Any) -> Any:
        """A single row, which a kernel takes as an argument of this type."""
        return np.array([tuple(fields[name] for name in cls.dtype.names or ())], cls.dtype)[0]


def jitable(function: F) -> F:
    """Let kernels call a function. It stays plain Python for everyone else."""
    JITABLE[function] = False
    return function


def inlined(function: F) -> F:
    """As `jitable`, for the body of a hot loop."""
    JITABLE[function] = True
    return function


def kernel(function: F) -> F:
    """A compiled function for Python to call."""
    return cast(F, Kernel(function))


def threaded(function: F) -> F:
    """A kernel that releases the GIL, so that several threads can run it at once."""
    vars(function)["nogil"] = True
    return kernel(function)


class Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, f"{function.__module__}.{function.__qualname__}"
        if self.name.startswith("tidewright."):
            KERNELS[self.name] = function

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*map(_as_records, arguments)) if _interpreting else self.compiled(*arguments)

    @functools.cached_property
    def compiled(self) -> Any:
        """Its code, to call. A kernel from outside the engine, such as a test's, is compiled on the spot."""
        from tidewright.ecs.world.compiling import calls, compiler, library

        if self.name in KERNELS:
            return library.linker().link(self.name)
        return calls.checked_call(compiler.compile_kernel(self.function))


@contextmanager
def interpreted() -> Iterator[None]:
    """Run kernels as plain Python, for the little that is drawn while they compile."""
    global _interpreting
    _interpreting = True
    try:
        yield
    finally:
        _interpreting = False


def _as_records(value: Any) -> Any:
    return value.view(np.recarray) if isinstance(value, np.ndarray) and value.dtype.names else value


def dtype_of(kind: Any) -> np.dtype[Any]:
    return kind.dtype if issubclass(kind, Record) else np.dtype(np.int64 if kind is int else kind)


def lasting(bundle: T) -> T:
    """A copy of a `NamedTuple` that is kept for many calls. Only the first checks its members' types."""
    return cast(T, lasting_type(cast(Any, type(bundle)))._make(bundle))


@functools.cache
def lasting_type(kind: Any) -> Any:
    return type(f"Lasting{kind.__name__}", (kind,), {"checked": False})
