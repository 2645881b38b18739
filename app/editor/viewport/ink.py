"""Draws over the stage. Places are the window's."""

from __future__ import annotations

import functools

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.editor.gui import style
from tidewright.editor.viewport.plane import Points, ring, stretched
from tidewright.editor.viewport.view import View

X_AXIS, Y_AXIS, CAMERA = Color.of("#ff6b6b"), Color.of("#8fe06a"), Color.of("#c9a0ff")
SHADOW = style.BACKGROUND.with_alpha(0.55)
ICON_RADIUS = 11.0
Path = list[imgui.ImVec2 | tuple[float, float] | list[float]]
packed = functools.cache(style.packed)


def in_window(view: View, points: Points) -> Points:
    return complex(*view.to_window((0, 0))) + stretched(points, view.zoom, -view.zoom)


def path_of(points: Points) -> Path:
    return list(map(imgui.ImVec2, points.real.tolist(), points.imag.tolist()))


def stroke(path: Path, color: Color, width: float = 1.5, shadow: bool = True) -> None:
    """The shadow keeps it clear on light ground."""
    canvas = imgui.get_window_draw_list()
    if shadow:
        canvas.add_polyline(path, packed(SHADOW), width + 1.5, 0)
    canvas.add_polyline(path, packed(color), width, 0)


def outline(view: View, area: Rect2, color: Color) -> None:
    """Round a part of the world."""
    stroke(path_of(in_window(view, ring(area))), color)


def circle(place: Point, radius: float, color: Color, width: float = 1.5) -> None:
    canvas = imgui.get_window_draw_list()
    canvas.add_circle(place, radius, packed(SHADOW), 0, width + 1.5)
    canvas.add_circle(place, radius, packed(color), 0, width)


def dot(place: Point, color: Color, radius: float = 4.0, square: bool = False) -> None:
    canvas, (x, y) = imgui.get_window_draw_list(), place
    for shade, half in ((style.BACKGROUND, radius + 1.5), (color, radius)):
        if square:
            canvas.add_rect_filled((x - half, y - half), (x + half, y + half), packed(shade), 1.5)
        else:
            canvas.add_circle_filled((x, y), half, packed(shade))


def cross(place: Point, color: Color, half: float = 7.0) -> None:
    x, y = place
    stroke([(x - half, y), (x + half, y)], color)
    stroke([(x, y - half), (x, y + half)], color)


def icon(place: Point, name: str, color: Color) -> None:
    canvas, text = imgui.get_window_draw_list(), style.icon(name)
    canvas.add_circle_filled(place, ICON_RADIUS, packed(style.BACKGROUND.with_alpha(0.75)))
    canvas.add_text(place - Vector2(*imgui.calc_text_size(text)) / 2, packed(color), text)


def label(place: Point, text: str, color: Color = style.TEXT, pivot: Point = (0, 0)) -> None:
    """`pivot` is the share of its size that lies before `place`. It is kept in sight."""
    canvas, padding = imgui.get_window_draw_list(), Vector2(7, 3)
    low, high = Vector2(*canvas.get_clip_rect_min()), Vector2(*canvas.get_clip_rect_max())
    wrap = min(high.x - low.x - 30, 420.0)
    size = Vector2(*imgui.calc_text_size(text, wrap_width=wrap)) + padding * 2
    corner = (place - size * pivot).min(high - size).max(low)
    canvas.add_rect_filled(corner, corner + size, packed(style.BACKGROUND.with_alpha(0.85)), 4)
    canvas.add_text(imgui.get_font(), imgui.get_font_size(), corner + padding, packed(color), text, wrap)


def note(pointer: Vector2, text: str, color: Color = style.TEXT) -> None:
    """Beside the pointer."""
    label(pointer + (16, 18), text, color)
