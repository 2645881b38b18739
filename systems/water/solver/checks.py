"""Turns what callers pass into numbers that are safe to simulate, or says why it cannot."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.arrays import greatest, least
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.water.solver.grid import F64, Mask

MAX_SIDE = 8192  # cells
MAX_HEIGHT = 20_000.0  # m, of a bed, a level or a depth
MAX_SPEED = 200.0  # m/s, of water or wind
HUGE = 1e12  # bounds everything else, so that no product overflows


def number(name: str, value: object, low: float = -HUGE, high: float = HUGE, unit: str = "") -> float:
    if isinstance(value, bool) or not isinstance(value, (float, Real)) or not low <= value <= high:  # type: ignore[operator]
        raise InvalidValueError(
            f"{name} must be a number from {low:g} to {high:g}{unit and ' '}{unit}, not {value!r:.60}."
        )
    return float(value) + 0.0


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InvalidValueError(f"{name} must be True or False, not {value!r:.60}.")
    return bool(value)


def numeric(name: str, values: object) -> NDArray[Any]:
    """The values as an array, not copied if they are one."""
    try:
        array = np.asarray(values)
    except (ValueError, TypeError) as error:
        raise InvalidValueError(f"{name} must be an array of numbers ({error}).") from None
    if array.dtype.kind not in "biuf":
        raise InvalidValueError(f"{name} must hold numbers, not {array.dtype} values.")
    return array


def bounded(name: str, array: NDArray[Any], low: float = -HUGE, high: float = HUGE, unit: str = "") -> None:
    if array.size and not (least(array) >= low and greatest(array) <= high):
        wide = array.astype(np.float64)
        place = tuple(int(index) for index in np.argwhere(~((wide >= low) & (wide <= high)))[0])
        value = float(wide[place])
        found = "NaN" if np.isnan(value) else f"{value:g}"
        found += ", which is negative" if value < 0 <= low else ""
        where = f"{name}{list(place)}" if place else name
        raise InvalidValueError(
            f"{where} is {found}. It must be finite, from {low:g} to {high:g}{unit and ' '}{unit}."
        )


def field(
    name: str, values: object, shape: tuple[int, ...], low: float = -HUGE, high: float = HUGE, unit: str = ""
) -> NDArray[Any]:
    """An array of exactly this shape."""
    array = numeric(name, values)
    if array.shape != shape:
        raise InvalidValueError(f"{name} has the shape {array.shape}, but must have the shape {shape}.")
    bounded(name, array, low, high, unit)
    return array


def mask(name: str, values: object, shape: tuple[int, int]) -> Mask:
    return field(name, values, shape, 0, 1).astype(bool)


def pair(name: str, value: object, limit: float = HUGE, unit: str = "") -> tuple[float, float]:
    x, y = field(name, value, (2,), -limit, limit, unit)
    return float(x) + 0.0, float(y) + 0.0


def points(values: object) -> F64:
    array = numeric("points", values)
    if array.size == 0:
        return np.zeros((0, 2))
    if array.ndim != 2 or array.shape[1] != 2:
        raise InvalidValueError(f"points has the shape {array.shape}, but must have the shape (n, 2).")
    bounded("points", array)
    return array.astype(np.float64, copy=False)


def per_point(name: str, values: object, shape: tuple[int, ...], low: float = -HUGE) -> F64:
    """A value for each point, or one for them all."""
    array = numeric(name, values)
    if array.shape == shape[1:]:
        array = np.broadcast_to(array, shape)
    elif array.size == 0 == shape[0]:
        array = array.reshape(shape)
    return field(name, array, shape, low).astype(np.float64, copy=False)


def grid_shape(name: str, shape: tuple[int, ...]) -> tuple[int, int]:
    if len(shape) != 2 or 0 in shape:
        raise InvalidValueError(
            f"{name} has the shape {shape}, but must have the shape (rows, columns). A side view has one row."
        )
    if max(shape) > MAX_SIDE:
        raise InvalidValueError(
            f"A grid of {shape[0]} x {shape[1]} cells is too big: the limit is {MAX_SIDE} a side."
        )
    return shape[0], shape[1]


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not low <= value <= high:
        raise InvalidValueError(f"{name} must be a whole number from {low} to {high}, not {value!r:.60}.")
    return int(value)
