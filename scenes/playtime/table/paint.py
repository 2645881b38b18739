"""The colours and strokes that the parts of the interface share."""

from __future__ import annotations

import functools
import math

import tidewright as tw
from tidewright.scenes.playtime.rules.shapes import Attack
from tidewright.scenes.playtime.table.layout import Box

INK, FADED, PAPER, GOLD, GREEN, EMBER = "#14233c", "#6b6580", "#fbf1dc", "#ffc857", "#3fae5c", "#ff7a3c"
PAD_WAYS = "Stick", "D-pad"


@functools.lru_cache(512)
def fade(color: str, alpha: float) -> tw.Color:
    return tw.Color.of(color).with_alpha(alpha)


def picture(
    canvas: tw.Canvas, name: str, centre: tw.Point, size: float, alpha: float = 1.0, turn: float = 0.0
) -> None:
    canvas.draw_texture(f"playtime/{name}.png", centre, (size, size), (1, 1, 1, alpha), rotation=turn)


def label(canvas: tw.Canvas, text: str, centre: tw.Point, size: float, color: str | tw.Color) -> None:
    canvas.draw_string(text, centre, size, color, align="center", bold=True)


def fitted(canvas: tw.Canvas, text: str, size: float, width: float) -> float:
    """The largest size, up to `size`, at which a bold text fits."""
    return min(size, size * width / max(canvas.get_string_width(text, size, True), 1))


def plaque(canvas: tw.Canvas, box: Box, rim: str = "", radius: float = 22) -> None:
    canvas.draw_rect(box.corner, box.size, "#2a3a60f0", radius=radius, bottom_color="#14233cf0")
    if rim:
        canvas.draw_rect(box.corner, box.size, rim, radius=radius, width=2.5)


def paper(canvas: tw.Canvas, box: Box, rim: str = "#d9b06a") -> None:
    canvas.draw_rect(box.corner - (3, 4), box.size, "#2c265466", radius=12)
    canvas.draw_rect(box.corner, box.size, "#fffaf0", radius=12, bottom_color="#f3e4c4")
    canvas.draw_rect(box.corner, box.size, rim, radius=12, width=2.5)


_wrapped: dict[tuple[str, float, float], list[str]] = {}


def paragraph(canvas: tw.Canvas, text: str, start: tw.Point, width: float, size: float) -> None:
    if (text, width, size) not in _wrapped:
        lines = _wrapped[text, width, size] = [""]
        for word in text.split():
            if canvas.get_string_width(f"{lines[-1]} {word}", size) > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
    for number, line in enumerate(_wrapped[text, width, size]):
        canvas.draw_string(line, (start[0], start[1] - 1.2 * size * number), size, INK)


@functools.cache
def _outline(attack: Attack) -> list[tw.Vector2]:
    if attack.shape == "box":
        half = attack.width / 2
        corners = (attack.near, -half), (attack.far, -half), (attack.far, half), (attack.near, half)
        return [tw.Vector2(*corner) for corner in corners]
    if attack.shape == "disc":
        spoke = tw.Vector2(attack.radius, 0)
        return [spoke.rotated(step * math.tau / 24) + (attack.distance, 0) for step in range(24)]
    count = attack.spread // 14 + 2
    angles = [math.radians(min(attack.spread, 359) * (step / count - 0.5)) for step in range(count + 1)]
    outer = [tw.Vector2(attack.far, 0).rotated(angle) for angle in angles]
    return outer + [tw.Vector2(attack.near, 0).rotated(angle) for angle in reversed(angles)]


def swath(
    canvas: tw.Canvas, attack: Attack, origin: tw.Vector2, angle: float, tile: float, color: str, alpha: float
) -> None:
    """An attack's shape, where a tile is `tile` units across. With no `alpha`, only its edge."""
    canvas.draw_cached(_draw_swath, attack, origin, angle, tile, color, alpha)


def _draw_swath(
    canvas: tw.Canvas, attack: Attack, origin: tw.Vector2, angle: float, tile: float, color: str, alpha: float
) -> None:
    sin, cos = math.sin(angle) * tile, math.cos(angle) * tile
    points = [origin + (x * cos - y * sin, x * sin + y * cos) for x, y in _outline(attack)]
    if alpha:
        canvas.draw_polygon(points, fade(color, round(alpha, 2)))
    canvas.draw_polyline([*points, points[0]], color, max(tile / 26, 1.5 / canvas.pixels_per_unit))


def arrow(canvas: tw.Canvas, start: tw.Vector2, end: tw.Vector2, color: str, width: float = 0.16) -> None:
    back = (start - end).normalized() * 3 * width
    for tint, thickness in ((PAPER, 1.7 * width), (color, width)):
        for tail in (start, end + back.rotated(0.6), end + back.rotated(-0.6)):
            canvas.draw_line(tail, end, tint, thickness)


def control(action: str, pointing: bool = False) -> str:
    """The player's control for an action. A hand on the mouse keeps its buttons, whatever key was pressed."""
    for button, name in (("mouse:left", "Click"), ("mouse:right", "Right click")) if pointing else ():
        if button in tw.Input.get_map().actions[action] and tw.Input.get_prompt("up", 0) not in PAD_WAYS:
            return name
    return tw.Input.get_prompt(action, 0)
