"""Colours."""

from __future__ import annotations

import colorsys
import functools
import math
import re
from typing import Any, ClassVar, NamedTuple, NoReturn, Self

from tidewright.ecs.world import scalars, slips
from tidewright.ecs.world.errors import InvalidValueError

ColorLike = str | tuple[float, ...]
_new = tuple.__new__  # twice as quick as calling the class
BRIGHTEST = 16.0
"""A `modulate` above 1 brightens. Whole numbers above this are taken for a colour out of 255."""


class _Channels(NamedTuple):
    r: float = 1.0
    g: float = 1.0
    b: float = 1.0
    a: float = 1.0


class Color(_Channels):
    """Red, green, blue and alpha from 0 to 1. Wherever a colour is taken, "#rrggbb[aa]" works too."""

    __slots__ = ()

    BLACK: ClassVar[Color]
    WHITE: ClassVar[Color]
    GRAY: ClassVar[Color]
    RED: ClassVar[Color]
    GREEN: ClassVar[Color]
    BLUE: ClassVar[Color]
    YELLOW: ClassVar[Color]
    CYAN: ClassVar[Color]
    MAGENTA: ClassVar[Color]
    ORANGE: ClassVar[Color]
    PURPLE: ClassVar[Color]
    PINK: ClassVar[Color]
    BROWN: ClassVar[Color]
    GOLD: ClassVar[Color]
    TRANSPARENT: ClassVar[Color]

    def __new__(cls, r: Any = 1.0, g: float = 1.0, b: float = 1.0, a: float = 1.0) -> Self:
        """Also `Color("#rrggbb")`, and `Color(color, alpha)`."""
        try:
            if (r > BRIGHTEST or g > BRIGHTEST or b > BRIGHTEST or a > BRIGHTEST) and (
                fault := scale_fault((r, g, b, a))
            ):
                slips.warn(fault)
        except TypeError:
            if not isinstance(r, str | tuple):
                raise InvalidValueError(f"A colour has 3 or 4 numbers, not {(r, g, b, a)!r}.") from None
            r, g, b, a = Color.of(r) if g == 1 else Color.of(r).with_alpha(g)
        return _new(cls, (r, g, b, a))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            "A Color cannot be changed. Assign a new one, such as `self.modulate.with_alpha(0.5)`."
        )

    @staticmethod
    def html(text: str) -> Color:
        """From "rrggbb" or "rrggbbaa", with or without the "#"."""
        return _parse("#" + text.removeprefix("#"))

    @staticmethod
    def from_rgba8(r: int, g: int, b: int, a: int = 255) -> Color:
        """From numbers out of 255."""
        return Color(r / 255, g / 255, b / 255, a / 255)

    @staticmethod
    def from_hsv(h: float, s: float, v: float, alpha: float = 1.0) -> Color:
        """Each is from 0 to 1."""
        return Color(*colorsys.hsv_to_rgb(h % 1, s, v), alpha)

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

    def darkened(self, amount: float) -> Color:
        return self.lerp(Color.BLACK.with_alpha(self.a), amount)

    def lightened(self, amount: float) -> Color:
        return self.lerp(Color.WHITE.with_alpha(self.a), amount)

    def inverted(self) -> Color:
        return _new(Color, (1 - self.r, 1 - self.g, 1 - self.b, self.a))

    def is_equal_approx(self, other: ColorLike) -> bool:
        return all(map(scalars.is_equal_approx, self, Color.of(other)))

    def to_html(self, with_alpha: bool = True) -> str:
        """With no "#", as in Godot."""
        return bytes(round(scalars.clamp(one) * 255) for one in self[: 4 if with_alpha else 3]).hex()

    def __mul__(self, factor: float | ColorLike) -> Color:  # type: ignore[override]
        """Channel by channel, alpha too."""
        if getattr(factor, "ndim", 0):
            return NotImplemented
        factors = Color.of(factor) if isinstance(factor, str | tuple) else (factor,) * 4
        return _new(Color, (one * other for one, other in zip(self, factors, strict=True)))

    def __rmul__(self, factor: float | ColorLike) -> Color:  # type: ignore[override]
        return self * factor


def scale_fault(channels: tuple[float, ...]) -> str:
    """A message if they seem to be out of 255; otherwise ""."""
    if (
        not BRIGHTEST < max(channels) <= 255
        or any(one % 1 for one in channels[:3])
        or not math.isfinite(sum(channels))
    ):
        return ""
    given = channels[:3] if channels[3:] <= (1,) else channels
    whole = [max(round(one), 0) for one in given]
    fixes = f'"#{bytes(whole).hex()}", or tw.Color.from_rgba8{tuple(whole)}'
    return f"A colour's numbers go from 0 to 1, not to 255. Write {fixes}."


@functools.lru_cache(maxsize=1024)
def _parse(text: str) -> Color:
    if not re.fullmatch(r"#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})", text):
        named = f", or as tw.Color.{text.upper()}" * (text.upper() in _NAMED)
        raise InvalidValueError(f'{text!r} is not a colour. Write it as "#rrggbb" or "#rrggbbaa"{named}.')
    digits = text[1:] if len(text) > 4 else "".join(digit * 2 for digit in text[1:])
    return Color(*(channel / 255 for channel in bytes.fromhex(digits)))


_NAMED = {
    "BLACK": "#000", "WHITE": "#fff", "GRAY": "#bebebe", "RED": "#f00", "GREEN": "#0f0", "BLUE": "#00f",
    "YELLOW": "#ff0", "CYAN": "#0ff", "MAGENTA": "#f0f", "ORANGE": "#ffa500", "PURPLE": "#a020f0",
    "PINK": "#ffc0cb", "BROWN": "#a52a2a", "GOLD": "#ffd700", "TRANSPARENT": "#ffffff00",
}  # fmt: skip
for _name, _text in _NAMED.items():
    setattr(Color, _name, _parse(_text))
