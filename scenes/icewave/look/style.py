"""The colours, and the small pieces from which every panel is made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import tidewright as tw

INK, PARCHMENT, GOLD, FOAM, SHALLOWS, EMBER = map(
    tw.Color.of, ("#14233c", "#fbf1dc", "#ffc857", "#f4fbf7", "#6fd6cf", "#ff7a3c")
)
FROST = tw.Color.of("#8fb4cf")
TEAMS = ("red", "blue")
PORTRAITS = tuple(f"icewave/portrait_{team}.png" for team in TEAMS)
TEAM_COLORS = (tw.Color.of("#e2503f"), tw.Color.of("#3d7fe0"))
"""They differ with any kind of colour blindness, and so do the seats' portraits, boards and emblems."""
MIDDLE = 640.0
CONTROLS = tw.PromptBar(INK.with_alpha(0.78))


class Screen(NamedTuple):
    """The window's edges and the player's size of text. A cached drawing takes it as an argument."""

    left: float
    right: float
    bottom: float
    top: float
    text_scale: float

    @staticmethod
    def of(node: tw.Node) -> Screen:
        tree = node.get_tree()
        (left, bottom), (right, top) = (shown := tree.get_visible_rect()).position, shown.end
        return Screen(left, right, bottom, top, tree.text_scale)

    @property
    def top_row(self) -> float:
        return self.top - 35

    def from_edge(self, seat: int, distance: float) -> float:
        """The x that is so far in from a seat's side."""
        return self.right - distance if seat else self.left + distance

    def em(self, size: float) -> float:
        """Of a small text."""
        return size * self.text_scale

    def draw_prompts(
        self, canvas: tw.Canvas, prompts: Sequence[tuple[str, str]], x: float, anchor: float
    ) -> None:
        CONTROLS.draw(canvas, prompts, (x, self.bottom + 29), anchor)


def draw_plate(canvas: tw.Canvas, centre: tw.Point, size: tw.Point, edge: tw.Color = FROST) -> None:
    """A dark plate, as opaque as its `edge`."""
    corner, radius = (centre[0] - size[0] / 2, centre[1] - size[1] / 2), min(size[1] / 2, 22)
    top, bottom = INK.with_alpha(0.82 * edge.a), INK.with_alpha(0.94 * edge.a)
    canvas.draw_rect(corner, size, top, radius=radius, bottom_color=bottom)
    canvas.draw_rect(corner, size, edge, radius=radius, width=2)


def draw_text(canvas: tw.Canvas, text: str, at: tw.Point, size: float, color: tw.Color = PARCHMENT) -> None:
    canvas.draw_string(text, at, size, color, align="center", bold=True)


def draw_shout(canvas: tw.Canvas, text: str, centre: tw.Point, size: float, color: tw.Color) -> None:
    """Text with a dark edge, which can be read on foam and on deep water."""
    edge, dark = max(size / 18, 1.5), INK.with_alpha(color.a**3)
    for across, up in ((-1, 0.6), (1, 0.6), (-1, -1), (1, -1), (0, -1.7)):
        draw_text(canvas, text, (centre[0] + across * edge, centre[1] + up * edge), size, dark)
    draw_text(canvas, text, centre, size, color)


def draw_portrait(canvas: tw.Canvas, seat: int, centre: tw.Point, size: float, alpha: float = 1.0) -> None:
    canvas.draw_texture(PORTRAITS[seat], centre, (size, size), (1, 1, 1, alpha))


def draw_bouts(canvas: tw.Canvas, screen: Screen, seat: int, name: str, wins: int, needed: int) -> None:
    """A seat's portrait in its top corner, and a medal for each bout."""
    draw_plate(canvas, (screen.from_edge(seat, 152), screen.top_row), (216, 44), TEAM_COLORS[seat])
    draw_portrait(canvas, seat, (screen.from_edge(seat, 50), screen.top_row), 64)
    draw_text(canvas, name, (screen.from_edge(seat, 117), screen.top_row), screen.em(19))
    for index in range(needed):
        centre = screen.from_edge(seat, 170 + index * 32), screen.top_row
        if index < wins:
            canvas.draw_circle(centre, 13, GOLD)
            canvas.draw_circle(centre, 10, "#c98a35", width=1.5)
            canvas.draw_texture("fx/spark.png", centre, (24, 24))
        else:
            canvas.draw_circle(centre, 12, PARCHMENT.with_alpha(0.3), width=2)


def draw_banner(
    canvas: tw.Canvas,
    screen: Screen,
    y: float,
    title: str,
    note: str = "",
    shown: float = 1.0,
    seat: int | None = None,
) -> None:
    """An announcement, `shown` from 0 to 1, with the portrait of a seat if one is given."""
    if (shown := tw.clamp(shown)) <= 0:
        return
    em = screen.em(17)
    wide = max(canvas.get_string_width(title, 36, True), canvas.get_string_width(note, em)) + 64
    y, room = y + 24 * (1 - tw.smoothstep(0, 1, shown)), 0 if seat is None else 56
    edge = GOLD if seat is None else TEAM_COLORS[seat]
    draw_plate(canvas, (MIDDLE, y), (wide + room, 92 if note else 66), edge.with_alpha(shown))
    draw_text(canvas, title, (MIDDLE + room / 2, y + 14 * bool(note)), 36, GOLD.with_alpha(shown))
    canvas.draw_string(note, (MIDDLE + room / 2, y - 24), em, PARCHMENT.with_alpha(shown), align="center")
    if seat is not None:
        draw_portrait(canvas, seat, (MIDDLE - wide / 2 - 8, y), 112, shown)


def steering_prompt(seat: int) -> str:
    keys = list(dict.fromkeys(tw.Input.get_prompt(way, seat) for way in ("up", "left", "down", "right")))
    if keys == ["Up", "Left", "Down", "Right"]:
        return "Arrows"
    return ("" if all(len(key) < 2 for key in keys) else " ").join(keys).strip()


def play_varied(sound: str, volume_db: float = 0.0, pitch_scale: float = 1.0) -> None:
    tw.play_sound(sound, volume_db, pitch_scale, random_pitch=1.08, random_volume_offset_db=2)
