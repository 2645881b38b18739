"""The names, colours and small drawings that the whole interface shares."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.seawatch.rules.state import GOODS, STONE

INK, DEEP, FOAM = tw.Color.of("#14233c"), tw.Color.of("#153a5a"), tw.Color.of("#f4fbf7")
PARCHMENT, GOLD, DIM = tw.Color.of("#fbf1dc"), tw.Color.of("#ffc857"), tw.Color.of("#a9bccb")
SAFE, DANGER, WELL = tw.Color.of("#9fe0a0"), tw.Color.of("#ff9f7c"), tw.Color.of("#0d182b")
SIGNAL, REACH = tw.Color.of("#ffe9b8"), tw.Color.of("#b4f59c")

SHIPS = ("Petrel", "Halcyon", "Marigold", "Juniper")
SHIP_COLORS = tuple(map(tw.Color.of, ("#ff7563", "#6fb2f2", "#ffdd6b", "#73d08a")))
DISTINCT_COLORS = tuple(map(tw.Color.of, ("#f2703f", "#5aa2ff", "#ffe94f", "#e8fff4")))
"""The ships' colours for a player who is colour-blind."""
EMBLEMS = (
    ((-1, -0.8), (1, -0.8), (0, 1)),
    ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    ((-1.05, 0), (0, -1.05), (1.05, 0), (0, 1.05)),
    ((-1, -0.85), (0, -0.3), (1, -0.85), (1, 0.3), (0, 0.95), (-1, 0.3)),
)
SHIP_PICTURES = tuple(f"seawatch/ship_{name.lower()}.png" for name in SHIPS)
CARGO = (*GOODS, "people")
ICONS = tuple(f"seawatch/{name}.png" for name in CARGO)
PEOPLE = ICONS[3]
HEX = (1.32, 1.32)
"""The size of a hex's pictures."""
THEME = tw.Theme(font_size=15, corner_radius=10)


def ship_color(node: tw.Node, seat: int) -> tw.Color:
    return (DISTINCT_COLORS if node.get_tree().color_blind else SHIP_COLORS)[seat]


def play(sound: str) -> None:
    """Never twice quite alike. The bell for the dead keeps its pitch."""
    pitch = 1.0 if sound == "seawatch/toll" else 1.04
    tw.play_sound(sound, -1.25, random_pitch=pitch, random_volume_offset_db=1.25)


def portrait(character: str) -> str:
    return f"seawatch/captain_{character}.png"


def listed(amounts: Sequence[int]) -> str:
    """Such as "2 fuel, 1 food and 10 people". Amounts that are not above 0 are left out."""
    parts = [
        f"{amount * (STONE if name == 'people' else 1)} {name}"
        for name, amount in zip(CARGO, amounts, strict=False)
        if amount > 0
    ]
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:]))) or "nothing"


def fade_away(node: tw.Node2D, seconds: float) -> None:
    tween = node.create_tween()
    tween.tween_property(node, "modulate:a", 0.0, seconds)
    tween.tween_callback(node.queue_free)


def draw_panel(canvas: tw.Canvas, size: tw.Point, rim: tw.Color = GOLD, width: float = 1.5) -> None:
    canvas.draw_rect((0, 0), size, DEEP, radius=12, bottom_color=INK)
    # A rim in eight thin pieces costs software GL far less than a second rectangle.
    inset, (right, top) = width / 2, size
    for y in (inset, top - inset):
        canvas.draw_line((12, y), (right - 12, y), rim, width)
    for x in (inset, right - inset):
        canvas.draw_line((x, 12), (x, top - 12), rim, width)
    for quarter, corner in enumerate(((right - 12, top - 12), (12, top - 12), (12, 12), (right - 12, 12))):
        canvas.draw_arc(corner, 12, quarter * math.pi / 2, (quarter + 1) * math.pi / 2, rim, width)


def draw_emblem(canvas: tw.Canvas, seat: int, at: tw.Point, radius: float) -> None:
    for color, size in ((INK, 1.4 * radius), (DISTINCT_COLORS[seat], radius)):
        canvas.draw_polygon([(at[0] + x * size, at[1] + y * size) for x, y in EMBLEMS[seat]], color)


def draw_count(
    canvas: tw.Canvas, at: tw.Point, stones: int, color: tw.Color, scale: float, icon: bool
) -> None:
    """The people on a vessel, in metres of the chart."""
    middle, size = tw.Vector2(*at), tw.Vector2(*((0.86, 0.36) if icon else (0.48, 0.28))) * scale
    canvas.draw_rect(middle - size / 2, size, INK.with_alpha(0.9), radius=size.y / 2)
    if icon:
        canvas.draw_texture(PEOPLE, middle - (0.22 * scale, 0), (0.32 * scale, 0.32 * scale))
    place = middle + (0.14 * scale * icon, 0)
    canvas.draw_string(str(stones * STONE), place, 0.275 * scale, color, align="center", bold=True)


def draw_fitted(
    canvas: tw.Canvas, text: str, at: tw.Point, size: float, color: tw.Color, room: float, bold: bool = False
) -> None:
    """A line, in a smaller type if it is wider than `room`."""
    while size > 8 and canvas.get_string_width(text, size, bold) > room:
        size -= 0.5
    canvas.draw_string(text, at, size, color, bold=bold)
