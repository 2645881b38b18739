"""The colours of all the games, and how each material answers the light."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Color:
    """An sRGB colour with straight alpha, each channel from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1.0

    def fade(self, alpha: float) -> Color:
        """The same colour at another opacity."""
        return Color(self.red, self.green, self.blue, alpha)

    def mix(self, other: Color, amount: float) -> Color:
        """The colour `amount` (0 to 1) of the way to `other`."""
        keep = 1 - amount
        return Color(
            self.red * keep + other.red * amount,
            self.green * keep + other.green * amount,
            self.blue * keep + other.blue * amount,
            self.alpha * keep + other.alpha * amount,
        )


def rgb(code: str) -> Color:
    """The colour written as `#rrggbb`."""
    return Color(*(byte / 255 for byte in bytes.fromhex(code[1:])))


class Material:
    """A ramp from cool shadow to warm light. Call it with a light level from -1 to 1."""

    def __init__(self, *codes: str) -> None:
        self._ramp = [rgb(code) for code in codes]

    def __call__(self, light: float, alpha: float = 1.0) -> Color:
        position = (min(max(light, -1.0), 1.0) + 1) / 2 * (len(self._ramp) - 1)
        step = min(int(position), len(self._ramp) - 2)
        return self._ramp[step].mix(self._ramp[step + 1], position - step).fade(alpha)


INK = rgb("#14233c")
DEEP_SEA = rgb("#12476b")
SHALLOWS = rgb("#6fd6cf")
FOAM = rgb("#f4fbf7")
PARCHMENT = rgb("#fbf1dc")
GOLD = rgb("#ffc857")
EMBER = rgb("#ff7a3c")
WHITE = rgb("#ffffff")
SHADOW = rgb("#2c2654")
SUNLIGHT = rgb("#fff0c4")

STONE = Material("#474470", "#83789c", "#c3aca6", "#ecd3a8", "#fff2cf")
ROCK = Material("#2d2c52", "#554c75", "#8d7484", "#cb9f86", "#f7d6a0")
SAND = Material("#6d6683", "#b59f8e", "#ecd3a0", "#f8e5b8", "#fff6da")
WOOD = Material("#33233f", "#653e44", "#a0663f", "#d39a58", "#f7d38c")
IRON = Material("#1c2140", "#303758", "#4d5675", "#8890a6", "#e3dfd6")
BRASS = Material("#4a2c3c", "#96592f", "#d9973a", "#ffc857", "#fff4c2")
GRASS = Material("#203c52", "#3b6c58", "#79b256", "#b5c966", "#f3e69a")
WEED = Material("#123c55", "#17605f", "#2f8f6c", "#73bd6c", "#cfe486")
CORAL = Material("#4d3563", "#9a4a76", "#e56f70", "#ff9f7c", "#ffd9ab")
CLOTH = Material("#6f6a99", "#b7a9bd", "#ebdccd", "#fbf1dc", "#fffdf4")
WATER = Material("#14233c", "#12476b", "#1f8aa6", "#6fd6cf", "#f4fbf7")
FIRE = Material("#8f2740", "#e2503f", "#ff7a3c", "#ffc857", "#fffbe0")
RED = Material("#4f2149", "#9c3247", "#e2503f", "#fa8553", "#ffc98c")
BLUE = Material("#202563", "#2c4ca8", "#3d7fe0", "#6fb2f2", "#cdeef7")

TEAMS = {"red": RED, "blue": BLUE}
