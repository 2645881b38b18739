"""What the water's tools draw over the stage, and the widgets that they share."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray
from PIL import Image

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.viewport.view import View
from tidewright.editor.viewport.viewport import Tool
from tidewright.editor.workbench import Workbench

BADGE = 11.0
"""A marker's radius, in points."""
SHADE = style.BACKGROUND.with_alpha(0.82)
LARGEST_TINT = 1024


class WaterTool(Tool):
    group = 10

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.editor = bench, bench.editor

    @property
    def view(self) -> View:
        return self.bench.viewport.view


def corners_of(view: View, area: Rect2) -> tuple[Vector2, Vector2]:
    """Its top left and its bottom right, in the window."""
    return view.to_window((area.position.x, area.end.y)), view.to_window((area.end.x, area.position.y))


def badge(place: Vector2, icon: str, color: Color, lit: bool = False) -> None:
    canvas, text = imgui.get_window_draw_list(), style.icon(icon)
    canvas.add_circle_filled(place, BADGE, style.packed(color if lit else SHADE))
    canvas.add_circle(place, BADGE, style.packed(color), 0, 1.5)
    corner = place - Vector2(*imgui.calc_text_size(text)) / 2
    canvas.add_text(corner, style.packed(style.BACKGROUND if lit else color), text)


def number(
    name: str,
    value: float,
    low: float,
    high: float,
    unit: str,
    help: str,
    speed: float = 0.0,
    column: float = 0.0,
) -> float:
    """A field in a tool's row. With no `speed`, dragging it multiplies it."""
    colored(name, style.TEXT)
    imgui.same_line(column)
    imgui.set_next_item_width(80)
    places = 0 if unit == "%%" else 3 if 0 < abs(value) < 0.1 else 2
    speed = speed or max(abs(value), 0.01) / 80
    flags = imgui.SliderFlags_.always_clamp
    changed, new = imgui.drag_float(
        f"##{name}", value, speed, low, high, f"%.{places}f {unit}".strip(), flags
    )
    tip(help)
    imgui.same_line(0, 12)
    return round(new, 3) if changed and math.isfinite(new) else value


class Fields:
    """Numbers of the scene's, each written once its field is let go."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, int], float] = {}

    def number(self, name: str, present: float, *arguments: Any, **options: Any) -> float | None:
        """The new value, in that frame. One that was held when its field went away is dropped."""
        frame = imgui.get_frame_count()
        value = number(name, self._held.get((name, frame - 1), present), *arguments, **options)
        if imgui.is_item_active():
            self._held = {(name, frame): value}
            return None
        return None if value == present else value


def choice(chosen: str, options: dict[str, str]) -> str:
    """A row of radio buttons, each with its tip."""
    for option, help in options.items():
        if imgui.radio_button(option, option == chosen):
            chosen = option
        tip(help)
        imgui.same_line(0, 12)
    return chosen


class Tint:
    """A colour over a water, whose opacity varies by cell."""

    def __init__(self, bench: Workbench, color: Color) -> None:
        self.bench, self.color = bench, color
        self._picture: imgui.ImTextureRef | None = None

    def set(self, opacity: NDArray[Any]) -> None:
        """Its lowest row comes first. Call it before `draw` in a frame."""
        step = math.ceil(max(opacity.shape) / LARGEST_TINT)
        opacity = opacity[::step, ::step][::-1]
        pixels = np.empty((*opacity.shape, 4), np.uint8)
        pixels[..., :3], pixels[..., 3] = np.multiply(self.color[:3], 255), opacity * 255
        if self._picture is not None:
            self.bench.painter.forget(self._picture)
        self._picture = self.bench.painter.picture(Image.fromarray(pixels))

    def draw(self, area: Rect2) -> None:
        if self._picture is not None:
            imgui.get_window_draw_list().add_image(self._picture, *corners_of(self.bench.viewport.view, area))


def band(view: View, origin: Vector2, cell: float, lows: Any, highs: Any, opacity: Any, color: Color) -> None:
    """A side view's tint: a column for each cell in view, or for each few points."""
    canvas, region = imgui.get_window_draw_list(), view.region
    step = max(int(2 / (cell * view.zoom)), 1)
    first, last = (int((x - origin.x) / cell) for x in (region.position.x, region.end.x))
    for column in range(max(first, 0), min(last + 1, len(lows)), step):
        if opacity[column] > 0:
            start = view.to_window(origin + (column * cell, float(highs[column])))
            end = view.to_window(origin + ((column + step) * cell, float(lows[column])))
            canvas.add_rect_filled(start, end, style.packed(color.with_alpha(float(opacity[column]))))
