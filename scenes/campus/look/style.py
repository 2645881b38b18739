"""Colours, and the three frames: the map's pixels (y down), the screen's (y up) and the world's metres."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

import tidewright as tw
from tidewright.scenes.campus.chart import HEIGHT, Place
from tidewright.scenes.campus.geometry import Points

PIXELS_A_METRE = 40
IN_PIXELS = tw.Vector2(1, 1) / PIXELS_A_METRE
"""The scale of a node that draws in the screen's pixels."""
INK, PARCHMENT, GOLD, EMBER, LEAF = map(tw.Color.of, ("#14233c", "#fbf1dc", "#ffc857", "#ff7a3c", "#a5e07a"))
MUTED = tw.Color.of("#aebbd0")
TEAM_COLORS = tuple(map(tw.Color.of, ("#f0503f", "#3d86f0", "#ffc530", "#b95ae0", "#2c2c38")))
"""By livery. The last is the Mice's for colour blindness, since their purple would be the Owls' blue."""
FOXES, MICE = 0, 3
CHALK = tw.Color.of("#fff8fc")

# What is drawn over what. Units take their order from how far down the screen they are.
GROUND, WATER, AFLOAT, BRIDGES, SCENERY, SIGNS, UNITS, SPRAY, CHIPS = -4, -3, -2, -1, 0, 1, 10, 900, 901


def livery(node: tw.Node, seat: int) -> int:
    """Which colour and pictures a seat has."""
    return seat + (seat == MICE and node.get_tree().color_blind)


def team_color(node: tw.Node, seat: int) -> tw.Color:
    return TEAM_COLORS[livery(node, seat)]


def ground_color(node: tw.Node, seat: int) -> tw.Color:
    """To a colour-blind eye, the Foxes' red is the lawn's green."""
    return CHALK if seat == FOXES and node.get_tree().color_blind else team_color(node, seat)


def fitted(canvas: tw.Canvas, text: str, size: float, width: float, bold: bool = False) -> float:
    """The largest size, up to `size`, at which a text fits."""
    return min(size, size * width / max(canvas.get_string_width(text, size, bold), 1))


def on_screen(place: Place) -> tw.Vector2:
    return tw.Vector2(place[0], HEIGHT - place[1])


def in_world(place: Place) -> tw.Vector2:
    return on_screen(place) / PIXELS_A_METRE


def route_in_world(route: ArrayLike) -> Points:
    return np.asarray((np.asarray(route) * (1, -1) + (0, HEIGHT)) / PIXELS_A_METRE)


def on_map(point: tw.Vector2) -> Place:
    return point.x * PIXELS_A_METRE, HEIGHT - point.y * PIXELS_A_METRE


def art(name: str) -> str:
    return f"campus/{name}.png"


def sprite(name: str, size: Place, foot: float | None = None) -> tw.Sprite:
    """A picture `size` pixels large, which stands on a point `foot` pixels above its lower edge."""
    lift = 0.0 if foot is None else size[1] / 2 - foot
    metres, offset = tw.Vector2(*size) / PIXELS_A_METRE, tw.Vector2(0, lift / PIXELS_A_METRE)
    return tw.Sprite(texture=art(name), size=metres, offset=offset)


def percent(odds: Fraction) -> str:
    return f"{float(odds):.0%}"


def odds_color(odds: Fraction) -> tw.Color:
    return LEAF if odds >= 0.6 else GOLD if odds >= 0.4 else EMBER


def draw_panel(canvas: tw.Canvas, corner: Place, size: Place, edge: tw.Color, radius: float = 16) -> None:
    top = INK.lerp("#3d5a8a", 0.25)
    canvas.draw_rect(corner, size, top, radius=radius, bottom_color=INK)
    canvas.draw_rect(corner, size, edge, radius=radius, width=2)
