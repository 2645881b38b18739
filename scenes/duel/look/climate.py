"""The colours that each season gives to things that move, and small helpers that all the views share."""

from __future__ import annotations

from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.duel import tuning

INK, PARCHMENT, GOLD = (tw.Color.of(code) for code in ("#14233c", "#fbf1dc", "#ffd166"))
TEAM_COLORS = tuple(tw.Color.of(code) for code in tuning.TEAM_COLORS)
GLOW, SPARK = "fx/glow.png", "fx/spark.png"


class Climate(NamedTuple):
    light: tw.Color
    shallows: tw.Color
    depths: tw.Color
    cloud: tw.Color
    mist: tw.Color
    magic: tw.Color


CLIMATES = tuple(
    Climate(*map(tw.Color.of, codes.split()))
    for codes in (
        "#ffffff #48dcd8 #0b5c96 #fffffff0 #fff8d8a0 #ffb03c",
        "#f0cfc0 #5f9c94 #122c44 #6a507060 #ffbe7890 #c3adff",
        "#b9c4f2 #5494cc #0d1f52 #6a78b820 #e4f2ffb0 #9fe8ff",
        "#fff4f4 #86e6cf #1a6c8c #ffeef4e6 #ffe6f0b0 #ffa8d4",
    )
)


def ease_out(value: float) -> float:
    return 1 - (1 - tw.clamp(value)) ** 3


def wrapped(x: float, margin: float) -> float:
    """Brings what leaves one side of the scene, by `margin`, in at the other."""
    return (x + margin) % (tuning.WIDTH + 2 * margin) - margin


def shine(canvas: tw.Canvas, place: tw.Point, size: tw.Point, color: tw.Color, strength: float) -> None:
    """Add a soft pool of light."""
    canvas.draw_texture(GLOW, place, size, color.with_alpha(tw.clamp(strength)), additive=True)
