"""Small pieces that the viewer, the browser and a match's notices draw alike."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided, size_within

MUTED = theme.PARCHMENT.with_alpha(0.62)


class Area(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float

    @property
    def center(self) -> Vector2:
        return Vector2(self.left + self.width / 2, self.bottom + self.height / 2)

    def holds(self, point: Point | None) -> bool:
        if point is None:
            return False
        return 0 <= point[0] - self.left <= self.width and 0 <= point[1] - self.bottom <= self.height


def draw_pill(canvas: Canvas, area: Area, *, lit: bool = False, hovered: bool = False) -> Color:
    """A button's face. Returns the colour for what goes on it."""
    corner, size, radius = area[:2], area[2:], area.height / 2
    if lit:
        if hovered:
            canvas.draw_rect(corner, size, theme.GOLD.with_alpha(0.5), radius=radius, softness=6)
        canvas.draw_rect(corner, size, "#ffdb85", radius=radius, bottom_color="#ffab45")
        return theme.INK
    canvas.draw_rect(corner, size, theme.PARCHMENT.with_alpha(0.16 if hovered else 0.05), radius=radius)
    canvas.draw_rect(corner, size, theme.GOLD if hovered else theme.FAINT, radius=radius, width=1.3)
    return theme.PARCHMENT


def draw_badge(canvas: Canvas, text: str, center: Point, size: float, color: Color) -> None:
    """A line of text on a dark lozenge, kept on the screen."""
    text = elided(text, size, SCREEN.x - 120, bold=True)
    extent = Vector2(canvas.get_string_width(text, size, True) + 1.7 * size, 1.9 * size)
    x = clamp(center[0], extent.x / 2 + 8, SCREEN.x - extent.x / 2 - 8)
    corner = Vector2(x, center[1]) - extent / 2
    canvas.draw_rect(corner, extent, theme.INK.with_alpha(0.92), radius=extent.y / 2)
    canvas.draw_rect(corner, extent, color.with_alpha(0.5), radius=extent.y / 2, width=1.2)
    canvas.draw_string(text, (x, center[1]), size, color, align="center", bold=True)


def draw_star(canvas: Canvas, center: Vector2, radius: float, color: Color, filled: bool) -> None:
    tips = [center + Vector2(0, radius * (0.48 if n % 2 else 1)).rotated(n * math.pi / 5) for n in range(10)]
    if filled:
        canvas.draw_polygon(tips, color)
    canvas.draw_polyline([*tips, tips[0]], color, 1.5)


class Notice(Node2D):
    """Shows whatever `text()` gives, while it gives any."""

    def __init__(self, text: Callable[[], str], height: float, font_size: float, color: Color) -> None:
        super().__init__()
        self.text, self.height, self.font_size, self.color = text, height, font_size, color

    def _draw(self, canvas: Canvas) -> None:
        if text := self.text():
            size = size_within(text, self.font_size, canvas.text_scale, SCREEN.x - 120, bold=True)
            draw_badge(canvas, text, (SCREEN.x / 2, self.height), size, self.color)
