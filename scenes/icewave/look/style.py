"""The colours, and the small pieces from which every panel is made."""

from __future__ import annotations

import tidewright as tw

INK, PARCHMENT, GOLD, FOAM, SHALLOWS, EMBER = map(
    tw.Color.of, ("#14233c", "#fbf1dc", "#ffc857", "#f4fbf7", "#6fd6cf", "#ff7a3c")
)
FROST = tw.Color.of("#8fb4cf")
TEAMS = ("red", "blue")
PORTRAITS = tuple(f"icewave/portrait_{team}.png" for team in TEAMS)
TEAM_COLORS = (tw.Color.of("#e2503f"), tw.Color.of("#3d7fe0"))
MIDDLE, TOP_ROW = 640.0, 682.0
CONTROLS = tw.PromptBar(INK.with_alpha(0.78))


def from_edge(seat: int, distance: float) -> float:
    """The x that is so far in from a seat's side of the screen."""
    return 2 * MIDDLE - distance if seat else distance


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


def draw_bouts(canvas: tw.Canvas, seat: int, name: str, wins: int, needed: int) -> None:
    """A seat's portrait in its top corner, and a medal for each bout."""
    draw_plate(canvas, (from_edge(seat, 152), TOP_ROW), (216, 44), TEAM_COLORS[seat])
    draw_portrait(canvas, seat, (from_edge(seat, 50), TOP_ROW - 2), 70)
    draw_text(canvas, name, (from_edge(seat, 114), TOP_ROW), 20)
    for index in range(needed):
        centre = from_edge(seat, 166 + index * 33), TOP_ROW
        if index < wins:
            canvas.draw_circle(centre, 13, GOLD)
            canvas.draw_circle(centre, 10, "#c98a35", width=1.5)
            canvas.draw_texture("fx/spark.png", centre, (24, 24))
        else:
            canvas.draw_circle(centre, 12, PARCHMENT.with_alpha(0.3), width=2)


def draw_banner(
    canvas: tw.Canvas, title: str, note: str = "", shown: float = 1.0, seat: int | None = None
) -> None:
    """An announcement over the arches, `shown` from 0 to 1, with the portrait of a seat if one is given."""
    if (shown := tw.clamp(shown)) <= 0:
        return
    wide = max(canvas.get_string_width(title, 36, True), canvas.get_string_width(note, 17)) + 64
    y, room = 474 + 24 * (1 - tw.smoothstep(0, 1, shown)), 0 if seat is None else 56
    edge = GOLD if seat is None else TEAM_COLORS[seat]
    draw_plate(canvas, (MIDDLE, y), (wide + room, 92 if note else 66), edge.with_alpha(shown))
    draw_text(canvas, title, (MIDDLE + room / 2, y + 14 * bool(note)), 36, GOLD.with_alpha(shown))
    canvas.draw_string(note, (MIDDLE + room / 2, y - 24), 17, PARCHMENT.with_alpha(shown), align="center")
    if seat is not None:
        draw_portrait(canvas, seat, (MIDDLE - wide / 2 - 8, y), 112, shown)


def steering_prompt(seat: int) -> str:
    keys = list(dict.fromkeys(tw.Input.get_prompt(way, seat) for way in ("up", "left", "down", "right")))
    if keys == ["Up", "Left", "Down", "Right"]:
        return "Arrows"
    return ("" if all(len(key) < 2 for key in keys) else " ").join(keys).strip()
