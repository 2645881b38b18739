"""Godot's sine, power and their kin, with the same bits on every machine, and for a number and an array.

They never raise or warn about a number: as in C, the result is then infinite or NaN. Arrays are of float64.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidewright.ecs.world import elementary
from tidewright.ecs.world.elementary import Floats
from tidewright.ecs.world.errors import InvalidValueError

Numbers = NDArray[Any] | Sequence[float]
_NUMBER = (float, int)
_FEW = 20  # up to here, a loop in Python is quicker than numpy's calls
_BLOCK = 8192  # numbers at a time, so that what is in between stays in the cache


@overload
def sin_cos(angle: float) -> tuple[float, float]: ...
@overload
def sin_cos(angle: Numbers) -> tuple[Floats, Floats]: ...
def sin_cos(angle: ArrayLike) -> Any:
    """The sine and the cosine, for the price of one."""
    return _sin_cos(angle)


@overload
def sin(angle: float) -> float: ...
@overload
def sin(angle: Numbers) -> Floats: ...
def sin(angle: ArrayLike) -> Any:
    """The sine of an angle in radians."""
    return _sin_cos(angle)[0]


@overload
def cos(angle: float) -> float: ...
@overload
def cos(angle: Numbers) -> Floats: ...
def cos(angle: ArrayLike) -> Any:
    """The cosine of an angle in radians."""
    return _sin_cos(angle)[1]


@overload
def tan(angle: float) -> float: ...
@overload
def tan(angle: Numbers) -> Floats: ...
def tan(angle: ArrayLike) -> Any:
    """The tangent of an angle in radians."""
    rise, run = _sin_cos(angle)
    return rise / run


@overload
def asin(x: float) -> float: ...
@overload
def asin(x: Numbers) -> Floats: ...
def asin(x: ArrayLike) -> Any:
    """The angle from -pi/2 to pi/2 with this sine, which is first clamped to between -1 and 1."""
    return _apply(elementary.asin, x)


@overload
def acos(x: float) -> float: ...
@overload
def acos(x: Numbers) -> Floats: ...
def acos(x: ArrayLike) -> Any:
    """The angle from 0 to pi with this cosine, which is first clamped to between -1 and 1."""
    return _apply(elementary.acos, x)


@overload
def atan(x: float) -> float: ...
@overload
def atan(x: Numbers) -> Floats: ...
def atan(x: ArrayLike) -> Any:
    """The angle from -pi/2 to pi/2 with this tangent."""
    return _apply(elementary.atan2, x, 1.0)


@overload
def atan2(y: float, x: float) -> float: ...
@overload
def atan2(y: Numbers, x: Numbers | float) -> Floats: ...
@overload
def atan2(y: float, x: Numbers) -> Floats: ...
def atan2(y: ArrayLike, x: ArrayLike) -> Any:
    """The angle of the point (x, y), from -pi to pi."""
    return _apply(elementary.atan2, y, x)


@overload
def exp(x: float) -> float: ...
@overload
def exp(x: Numbers) -> Floats: ...
def exp(x: ArrayLike) -> Any:
    """e to the power of `x`."""
    return _apply(elementary.exp, x)


@overload
def log(x: float) -> float: ...
@overload
def log(x: Numbers) -> Floats: ...
def log(x: ArrayLike) -> Any:
    """The natural logarithm. It is -inf at 0, and NaN below."""
    return _apply(elementary.log, x)


@overload
def pow(base: float, exponent: float) -> float: ...
@overload
def pow(base: Numbers, exponent: Numbers | float) -> Floats: ...
@overload
def pow(base: float, exponent: Numbers) -> Floats: ...
def pow(base: ArrayLike, exponent: ArrayLike) -> Any:
    """`base` to the power of `exponent`. It is NaN for a negative base, unless the exponent is whole."""
    if type(base) is float and type(exponent) in _NUMBER and exponent == 2 and base == base:
        return base * base
    return _apply(elementary.power, base, exponent)


@overload
def tanh(x: float) -> float: ...
@overload
def tanh(x: Numbers) -> Floats: ...
def tanh(x: ArrayLike) -> Any:
    """The hyperbolic tangent, an S-curve from -1 to 1."""
    return _apply(elementary.tanh, x)


@overload
def hypot(x: float, y: float) -> float: ...
@overload
def hypot(x: Numbers, y: Numbers | float) -> Floats: ...
@overload
def hypot(x: float, y: Numbers) -> Floats: ...
def hypot(x: ArrayLike, y: ArrayLike) -> Any:
    """The length of the vector (x, y)."""
    if type(x) is type(y) is float and 1e-140 <= abs(x) + abs(y) <= 1e150:  # no need to scale them
        return math.sqrt(x * x + y * y)
    return _apply(elementary.hypot, x, y)


@overload
def interp(x: float, knots: Numbers, values: Numbers) -> float: ...
@overload
def interp(x: Numbers, knots: Numbers, values: Numbers) -> Floats: ...
def interp(x: ArrayLike, knots: Numbers, values: Numbers) -> Any:
    """As `numpy.interp`: straight lines through `values` at rising `knots`, and level beyond the ends."""
    xs, ys = _floats(knots), _floats(values)
    if xs.ndim != 1 or xs.shape != ys.shape or not len(xs):
        raise InvalidValueError(f"interp needs a value for each knot, not {ys.shape} for {xs.shape}.")
    widths, slopes = xs[1:] - xs[:-1], np.zeros(len(xs))
    if not (widths >= 0).all():
        raise InvalidValueError(f"interp needs knots that rise, not {knots!r:.60}.")
    np.divide(ys[1:] - ys[:-1], widths, out=slopes[:-1], where=widths > 0)
    at = np.minimum(_floats(x), xs[-1])
    before = np.maximum(xs.searchsorted(at, "right") - 1, 0)
    found = slopes[before] * np.maximum(at - xs[before], 0.0) + ys[before]
    return found if found.ndim else float(found)


def _sin_cos(angle: Any) -> Any:
    if isinstance(angle, _NUMBER) or not (angles := _floats(angle)).ndim:
        return elementary.sin_cos(float(angle))
    row, both = angles.ravel(), np.empty((2, angles.size))
    if 0 < len(row) <= _FEW:
        both[0], both[1] = zip(*map(elementary.sin_cos, row.tolist()), strict=True)
    else:
        with np.errstate(all="ignore"):
            for block in _blocks(len(row)):
                both[0, block], both[1, block] = elementary.sines_and_cosines(row[block])
    return both[0].reshape(angles.shape), both[1].reshape(angles.shape)


def _apply(function: Callable[..., Any], *arguments: Any) -> Any:
    """Every NaN is made the same, since processors give theirs different signs."""
    if isinstance(arguments[0], _NUMBER) and isinstance(arguments[-1], _NUMBER):
        result = function(*map(float, arguments))
        return result if result == result else math.nan
    arrays: Sequence[Floats] = [_floats(argument) for argument in arguments]
    if arrays[0].shape != arrays[-1].shape:
        arrays = np.broadcast_arrays(*arrays)
    rows, results = [array.ravel() for array in arrays], np.empty(arrays[0].size)
    if len(results) <= _FEW:
        results[:] = list(map(function, *[row.tolist() for row in rows]))
    else:
        with np.errstate(all="ignore"):
            for block in _blocks(len(results)):
                results[block] = function(*[row[block] for row in rows])
    results[results != results] = math.nan
    return results.reshape(arrays[0].shape) if arrays[0].ndim else results.item()


def _floats(numbers: ArrayLike) -> Floats:
    if (array := np.asarray(numbers)).dtype.kind not in "fiub":
        raise InvalidValueError(f"This needs a real number or an array of them, not {numbers!r:.60}.")
    return array.astype(np.float64, copy=False)


def _blocks(count: int) -> list[slice]:
    return [slice(first, first + _BLOCK) for first in range(0, count, _BLOCK)]
