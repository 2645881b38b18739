"""The small diagram of a board from above, with the rider's weight against the water's force."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.icewave.look import style
from tidewright.scenes.icewave.look.riders import board_outline
from tidewright.scenes.icewave.look.style import EMBER, GOLD, INK, PARCHMENT, SHALLOWS, Screen
from tidewright.scenes.icewave.riding import TIPPING_ROLL
from tidewright.scenes.icewave.surfer import STANCE, Phase, Surfer

BOARD_SCALE, POINT_SCALE = tw.Vector2(128, 80), tw.Vector2(170, -110)
"""Screen units a metre. The two points are magnified about the stance, as their gap is a hand's width.
The nose is down, as on the river."""


def draw_weight(canvas: tw.Canvas, centre: tw.Point, radius: float) -> None:
    canvas.draw_circle(centre, radius + 1.5, INK)
    canvas.draw_circle(centre, radius, GOLD)


def draw_water(canvas: tw.Canvas, centre: tw.Point, radius: float) -> None:
    canvas.draw_circle(centre, radius, SHALLOWS, width=max(radius / 4, 2))


def centre_of(screen: Screen, seat: int) -> tw.Vector2:
    return tw.Vector2(screen.from_edge(seat, 72), screen.bottom + 112)


def _draw_board(canvas: tw.Canvas, screen: Screen, seat: int, centre: tw.Vector2, middle: tw.Vector2) -> None:
    team, outline = style.TEAM_COLORS[seat], [middle + point for point in board_outline(seat, BOARD_SCALE)]
    style.draw_plate(canvas, centre, (116, 204), team)
    canvas.draw_polygon(outline, INK.lerp(team, 0.62).with_alpha(0.95))
    canvas.draw_polyline([*outline, outline[0]], PARCHMENT.with_alpha(0.8), 1.5)
    canvas.draw_line(middle - (0, 68), middle + (0, 68), PARCHMENT.with_alpha(0.25), 1)
    canvas.draw_line(middle + (-28, 14), middle + (28, 14), PARCHMENT.with_alpha(0.25), 1)
    for label, draw, y in (("Weight", draw_weight, -62), ("Water", draw_water, -84)):
        draw(canvas, centre + (-35, y), 5)
        canvas.draw_string(label, centre + (-23, y), screen.em(14), PARCHMENT)


def draw_balance(canvas: tw.Canvas, screen: Screen, surfer: Surfer) -> None:
    centre, danger = centre_of(screen, surfer.seat), tw.clamp(abs(surfer.roll) / TIPPING_ROLL * 2 - 0.8)
    middle = centre + (0, 23)
    canvas.draw_cached(_draw_board, screen, surfer.seat, centre, middle)
    if abs(surfer.roll) > 0.05 and surfer.afloat:  # the rail that is going under
        way, sweep = 0.0 if surfer.roll > 0 else math.pi, min(abs(surfer.roll) / TIPPING_ROLL, 1.0) * 0.8
        canvas.draw_arc(middle, 50, way - sweep, way + sweep, PARCHMENT.lerp(EMBER, danger), 4)
    weight, water = (
        middle + (tw.clamp(offset.x, -30, 30), tw.clamp(offset.y + 14, -56, 56))
        for offset in ((point - STANCE) * POINT_SCALE for point in (surfer.weight, surfer.pressure))
    )
    if surfer.phase is not Phase.AIRBORNE:
        canvas.draw_line(water, weight, PARCHMENT, 2.5)
        draw_water(canvas, water, 12)
    draw_weight(canvas, weight, 6.5)
