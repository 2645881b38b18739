"""Colours."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from tidewright.ecs.world.errors import InvalidValueError

ColorLike = str | tuple[float, ...]
_new = tuple.__new__  # twice as quick as calling the class


class Color(NamedTuple):
    """Red, green, blue and alpha from 0 to 1. Wherever a colour is taken, "#rrggbb[aa]" works too."""

    r: float = 1.0
    g: float = 1.0
    b: float = 1.0
    a: float = 1.0

    @staticmethod
    def of(value: ColorLike) -> Color:
        """A colour from "#rgb", "#rrggbb", "#rrggbbaa", or three or four numbers."""
        if isinstance(value, Color):
            return value
        if isinstance(value, str):
            return _parse(value)
        if len(value) not in (3, 4):
            raise InvalidValueError(f"A colour has 3 or 4 numbers, not {value!r}.")
        return Color(*map(float, value))

    def with_alpha(self, alpha: float) -> Color:
        return _new(Color, (self.r, self.g, self.b, alpha))

    def lerp(self, other: ColorLike, weight: float) -> Color:
        (r, g, b, a), (to_r, to_g, to_b, to_a) = self, Color.of(other)
        r, g, b = r + (to_r - r) * weight, g + (to_g - g) * weight, b + (to_b - b) * weight
        return _new(Color, (r, g, b, a + (to_a - a) * weight))


@functools.lru_cache(maxsize=1024)
def _parse(text: str) -> Color:
    if not re.fullmatch(r"#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})", text):
        raise InvalidValueError(f'{text!r} is not a colour. Write it as "#rrggbb" or "#rrggbbaa".')
    digits = text[1:] if len(text) > 4 else "".join(digit * 2 for digit in text[1:])
    return Color(*(channel / 255 for channel in bytes.fromhex(digits)))
