"""The names, colours and small drawings that the whole interface shares."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.seawatch.rules.state import GOODS, STONE

INK, DEEP, FOAM = tw.Color.of("#14233c"), tw.Color.of("#153a5a"), tw.Color.of("#f4fbf7")
PARCHMENT, GOLD, DIM = tw.Color.of("#fbf1dc"), tw.Color.of("#ffc857"), tw.Color.of("#a9bccb")
SAFE, DANGER, WELL = tw.Color.of("#9fe0a0"), tw.Color.of("#ff9f7c"), tw.Color.of("#0d182b")

SHIPS = ("Petrel", "Halcyon", "Marigold", "Juniper")
SHIP_COLORS = tuple(map(tw.Color.of, ("#ff7563", "#6fb2f2", "#ffdd6b", "#73d08a")))
SHIP_PICTURES = tuple(f"seawatch/ship_{name.lower()}.png" for name in SHIPS)
CARGO = (*GOODS, "people")
ICONS = tuple(f"seawatch/{name}.png" for name in CARGO)
PEOPLE = ICONS[3]
THEME = tw.Theme(font_size=15, corner_radius=10)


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


def draw_fitted(
    canvas: tw.Canvas, text: str, at: tw.Point, size: float, color: tw.Color, room: float, bold: bool = False
) -> None:
    """A line, in a smaller type if it is wider than `room`."""
    while size > 8 and canvas.get_string_width(text, size, bold) > room:
        size -= 1
    canvas.draw_string(text, at, size, color, bold=bold)
