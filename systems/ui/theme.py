"""The look of the engine's own interface. assets/README.md has the art direction."""

import colorsys
import functools
from dataclasses import dataclass
from typing import Annotated

from tidewright.ecs.scene.properties import record_fields
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.checks import checked

INK = Color.of("#14233c")
DEEP_SEA = Color.of("#12476b")
SHALLOWS = Color.of("#6fd6cf")
PARCHMENT = Color.of("#fbf1dc")
GOLD = Color.of("#ffc857")
EMBER = Color.of("#ff7a3c")
FAINT = PARCHMENT.with_alpha(0.18)
LARGE_TEXT = 32.0


def enlarged(size: float, scale: float) -> float:
    """A font size at the player's Text size, which leaves headings as they are."""
    return max(size, min(size * scale, LARGE_TEXT))


def draw_panel(canvas: Canvas, position: Point, size: Point, radius: float = 14.0) -> None:
    """A slab of deep water with a fine rim. It is opaque, as it often lies over a game's own text."""
    canvas.draw_rect(position, size, INK.lerp(DEEP_SEA, 0.45), radius=radius, bottom_color=INK)
    canvas.draw_rect(position, size, GOLD.with_alpha(0.55), radius=radius, width=1.5, bottom_color=FAINT)


@saved()
@dataclass(frozen=True)
class Theme:
    """Colours and sizes for a control and all those beneath it. The other shades are derived from these."""

    font_color: ColorLike = PARCHMENT
    accent_color: ColorLike = GOLD
    """Focus, ticks and the filled part of bars."""
    panel_color: ColorLike = INK
    font_size: Annotated[float, Quantity(low=1, high=400)] = 20.0
    """In screen units. Buttons, sliders and boxes scale with it."""
    corner_radius: Annotated[float, Quantity(low=0, high=400)] = 23.0
    font: str = ""
    """A font file's name. "" takes the game's."""
    follows_text_size: bool = True
    """Whether small text grows with the player's Text size."""

    def __post_init__(self) -> None:
        for name in record_fields(Theme):
            value = checked(self, Theme, name, getattr(self, name))
            if isinstance(value, Color):
                object.__setattr__(self, name, value)


class Palette:
    """The shades in which a theme's controls are drawn."""

    def __init__(self, theme: Theme, scale: float) -> None:
        self.scale = scale if theme.follows_text_size else 1.0
        self.font_size, self.radius = enlarged(theme.font_size, self.scale), theme.corner_radius
        self.font = theme.font
        self.text, self.accent = Color.of(theme.font_color), Color.of(theme.accent_color)
        self.panel = Color.of(theme.panel_color)
        self.faint, self.dim = self.text.with_alpha(0.18), self.text.with_alpha(0.52)
        self.disabled_text = self.text.with_alpha(0.35)
        self.well = self.panel.lerp("#000", 0.35 if _is_dark(self.panel) else 0.1).with_alpha(0.8)
        self.on_accent = Color.of("#fff") if _is_dark(self.accent) else INK
        self.accent_top = self.accent.lerp("#fff", 0.28)
        self.accent_text = self.accent.lerp(self.text, 0.3)
        self.accent_bottom = _shifted(self.accent, hue=-0.02, saturation=0.07)
        self.panel_top = _shifted(self.panel, hue=-0.025, saturation=0.06, value=0.085)

    def draw_panel(self, canvas: Canvas, position: Point, size: Point) -> None:
        radius, top = min(self.radius, min(size) / 3), self.panel_top.with_alpha(0.93 * self.panel.a)
        bottom, rim = self.panel.with_alpha(0.95 * self.panel.a), self.accent.with_alpha(0.55)
        canvas.draw_rect(position, size, top, radius=radius, bottom_color=bottom)
        canvas.draw_rect(position, size, rim, radius=radius, width=1.5, bottom_color=self.faint)

    def draw_accent(self, canvas: Canvas, position: Point, size: Point, radius: float) -> None:
        canvas.draw_rect(position, size, self.accent_top, radius=radius, bottom_color=self.accent_bottom)

    def draw_glow(self, canvas: Canvas, position: Point, size: Point, radius: float) -> None:
        canvas.draw_rect(position, size, self.accent.with_alpha(0.4), radius=radius, softness=8)


def _is_dark(color: Color) -> bool:
    return 0.3 * color.r + 0.59 * color.g + 0.11 * color.b < 0.5


def _shifted(color: Color, hue: float, saturation: float, value: float = 0.0) -> Color:
    h, s, v = colorsys.rgb_to_hsv(*color[:3])
    rgb = colorsys.hsv_to_rgb((h + hue) % 1, min(s + saturation, 2 * s, 1), min(v + value, 1))
    return Color(*rgb, color.a)


@functools.lru_cache(maxsize=64)
def palette_of(theme: Theme | None, scale: float = 1.0) -> Palette:
    return Palette(theme or Theme(), scale)
