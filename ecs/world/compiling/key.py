"""A digest of all that the kernels' machine code depends on.

It follows each kernel's names to the functions, constants and types behind them, in whatever file. So a
constant cannot change unseen, and an edit to other code, or to a comment, costs no compiling.
"""

from __future__ import annotations

import hashlib
import platform
import sys
import typing
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from importlib.metadata import version
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tidewright.ecs.world.kernels import JITABLE, Record

_VERSIONED = {"numpy", *sys.stdlib_module_names}
"""Their versions stand for what is in them."""
_NUMPYS, _PLAIN = (np.ndarray, np.generic), (int, float, complex, str, bytes, slice, Enum, np.dtype)


def key_of(kernels: Mapping[str, Callable[..., Any]], *others: object) -> bytes:
    tools = sys.hexversion, sys.platform, platform.machine(), *map(version, ("numba", "llvmlite", "numpy"))
    signatures = {name: (kernels[name], typing.get_type_hints(kernels[name])) for name in sorted(kernels)}
    words: list[object] = []
    _describe((tools, signatures, others), (), set(), words.append)
    return hashlib.sha256(ascii(words).encode()).digest()


def _describe(value: Any, names: tuple[str, ...], seen: set[object], say: Callable[[object], None]) -> None:
    """`names` are those in the code that reached `value`: the attributes that it may take from a module."""
    parts: Iterable[object] = ()
    say(type(value).__name__)
    if isinstance(value, _NUMPYS):
        say((value.dtype.descr, value.shape, value.tobytes()))
    elif isinstance(value, _PLAIN):
        say(value)
    elif isinstance(value, tuple):
        say(getattr(value, "_fields", len(value)))
        parts = value
    elif isinstance(value, frozenset):
        parts = sorted(value, key=repr)
    elif isinstance(value, dict):
        parts = [item for item in value.items() if isinstance(item[0], str)]
    elif isinstance(value, CodeType):
        say((value.co_code, value.co_names, value.co_varnames, value.co_argcount, value.co_exceptiontable))
        parts = value.co_consts
    elif isinstance(value, ModuleType):
        say(value.__name__)
        if _is_new(value.__name__, (value, names), seen):
            parts = [(name, vars(value)[name]) for name in names if name in vars(value)]
    elif origin := typing.get_origin(value):
        parts = origin, *typing.get_args(value)
    elif callable(value):
        module = getattr(value, "__module__", None) or ""
        say((module, getattr(value, "__name__", "")))
        if isinstance(value, FunctionType) and _is_new(module, value, seen):
            names = _names_in(value.__code__)
            cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
            used = {name: value.__globals__[name] for name in names if name in value.__globals__}
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, JITABLE.get(value), cells, used
            parts = *parts, vars(value)
        elif isinstance(value, type) and _is_new(module, value, seen):
            parts = _members_of(value)
    for part in parts:
        _describe(part, names, seen, say)


def _is_new(module: str, value: object, seen: set[object]) -> bool:
    new = value not in seen and module.partition(".")[0] not in _VERSIONED
    seen.add(value)
    return new


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = (name for one in code.co_consts if isinstance(one, CodeType) for name in _names_in(one))
    return (*code.co_names, *inner)


def _members_of(kind: Any) -> Iterable[object]:
    if issubclass(kind, Enum):
        return tuple(kind.__members__.items())
    if issubclass(kind, Record):
        return (getattr(kind, "dtype", None),)
    if issubclass(kind, tuple):
        return kind._fields, kind._field_defaults, typing.get_type_hints(kind)
    return ()
