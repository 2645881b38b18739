"""How an annotation gives a property its unit and range."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Annotated, TypeAlias, TypeVar

from tidewright.ecs.world.errors import InvalidValueError

T = TypeVar("T")


@dataclass(frozen=True)
class Quantity:
    """A property's unit and range: `speed: Annotated[float, tw.Quantity("m/s", 0, 20)] = 3.0`.

    The inspector shows them. It refuses a number outside the range, as do scene files and commands.
    """

    unit: str = ""
    low: float = -math.inf
    high: float = math.inf

    def __post_init__(self) -> None:
        numbers = isinstance(self.low, int | float) and isinstance(self.high, int | float)
        if not (isinstance(self.unit, str) and numbers and self.low <= self.high):
            raise InvalidValueError(f"Give a unit as text, then the least and the most, not {self!r}.")


def range_text(quantity: Quantity) -> str:
    """Such as "from 0 to 20 m/s", or "" if it has no range."""
    unit, low, high = f" {quantity.unit}".rstrip(), quantity.low, quantity.high
    if high == math.inf:
        return "" if low == -math.inf else f"{low:g}{unit} or more"
    return f"{high:g}{unit} or less" if low == -math.inf else f"from {low:g} to {high:g}{unit}"


Metres: TypeAlias = Annotated[T, Quantity("m")]
MetresPerSecond: TypeAlias = Annotated[T, Quantity("m/s")]
Seconds: TypeAlias = Annotated[T, Quantity("s")]
PerSecond: TypeAlias = Annotated[T, Quantity("/s")]
Radians: TypeAlias = Annotated[T, Quantity("rad")]
