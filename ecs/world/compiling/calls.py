"""Calls a kernel's code without numba's dispatcher, which works out the type of every array at every call.

For a tuple of columns that costs ten times what most kernels do. Here a `lasting` tuple is checked once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, cast

import numpy as np

from tidewright.ecs.world.kernels import lasting_type


def checked_call(dispatcher: Any) -> Callable[..., Any]:
    """Whatever does not plainly fit goes to the dispatcher, to be refused."""
    ((types, result),) = dispatcher.overloads.items()
    if not any(hasattr(one, "instance_class") for one in types):  # it is quick enough without tuples
        return cast(Callable[..., Any], dispatcher)
    code, fits = result.entry_point, _checker(types)

    def call(*arguments: Any) -> Any:
        return (code if fits(arguments) else dispatcher)(*arguments)

    return call


def _checker(types: Iterable[Any]) -> Callable[[Any], bool]:
    """Takes numba's types. The code itself converts numbers, and refuses anything else in their place."""
    from numba import types as numba
    from numba.np.numpy_support import as_dtype

    places = list(enumerate(types))
    arrays = [(at, as_dtype(one.dtype), one.ndim) for at, one in places if isinstance(one, numba.Array)]
    records = [(at, as_dtype(one)) for at, one in places if isinstance(one, numba.Record)]
    tuples = [
        (at, one.instance_class, lasting_type(one.instance_class), _checker(one))
        for at, one in places
        if isinstance(one, numba.BaseNamedTuple)
    ]
    count, ndarray = len(places), np.ndarray
    known: dict[int, np.dtype[Any]] = {}  # numba's copy of a structured type is slow to compare with ours

    def same(at: int, found: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
        if equal := found == wanted:
            known[at] = found
        return equal

    def fits(values: Any) -> bool:
        if len(values) != count:
            return False
        for at, dtype, axes in arrays:
            if type(array := values[at]) is not ndarray or array.ndim != axes or not array.flags.carray:
                return False
            if array.dtype is not known.get(at) and not same(at, array.dtype, dtype):
                return False
        for at, dtype in records:
            if type(row := values[at]) is not np.void:
                return False
            if row.dtype is not known.get(at) and not same(at, row.dtype, dtype):
                return False
        for at, kind, lasting, members_fit in tuples:
            if type(bundle := values[at]) is lasting:
                if not bundle.checked:
                    if not members_fit(bundle):
                        return False
                    bundle.checked = True
            elif type(bundle) is not kind or not members_fit(bundle):
                return False
        return True

    return fits
