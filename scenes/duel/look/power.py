"""Pearls: adrift, and being hauled in."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import INK, PARCHMENT, SPARK, TEAM_COLORS, ease_out, shine

LUSTRE = tw.Color.of("#ff9ef0")


def draw_pearl(canvas: tw.Canvas, place: tw.Point, radius: float, time: float = 0.0) -> None:
    middle, glint = tw.Vector2(*place), radius * (2.2 + 0.7 * math.sin(time * 5))
    shine(canvas, middle, (radius * 7, radius * 7), LUSTRE, 0.6)
    canvas.draw_circle(middle, radius * 1.14, "#5a2a78")
    canvas.draw_circle(middle, radius, "#e9a8ee")
    canvas.draw_circle(middle + (-0.12 * radius, 0.14 * radius), radius * 0.78, "#fff0fb")
    canvas.draw_texture(SPARK, middle + (-0.35 * radius, 0.4 * radius), (glint, glint), additive=True)


class Pearls(tw.Node2D):
    cosmetic = True
    adrift: Sequence[tuple[float, float, float]] = ()
    """The x and y of each, and the seconds for which it has still to rise."""
    aboard: Sequence[tuple[float, float, int, float]] = ()
    """The x and y of each, its team, and the seconds for which it has still to be hauled."""
    level: float = tuning.SEA_LEVEL

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for seat in (0, 1) if self.adrift else ():
            x, top = tuning.from_edge(seat, tuning.HOME_WATER), self.level + 4.6
            canvas.draw_line((x, self.level - 0.4), (x, top), LUSTRE.with_alpha(0.55), 0.08)
            tip = x - 0.9 * tuning.heading(seat), top - 0.35
            canvas.draw_polygon([(x, top), tip, (x, top - 0.7)], TEAM_COLORS[seat])
        for x, y, rising in self.adrift:
            up = 1 - rising / tuning.PEARL_RISE
            canvas.draw_texture("duel/beam.png", (x, y + 2.7), (2.2, 6), LUSTRE.with_alpha(0.8))
            draw_pearl(canvas, (x, y + 0.3 - 1.6 * (1 - up)), 0.5 * ease_out(up * 5), time)
        for x, y, team, left in self.aboard:
            sweep = math.tau * (1 - left / tuning.HAUL_TIME)
            canvas.draw_circle((x, y), 0.72, INK.with_alpha(0.7))
            canvas.draw_circle((x, y), 0.72, TEAM_COLORS[team], width=0.07)
            canvas.draw_arc((x, y), 0.72, math.pi / 2 - sweep, math.pi / 2, PARCHMENT, 0.17)
            draw_pearl(canvas, (x, y), 0.38, time)


def homeward(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    """The streak that a collected pearl leaves on its way to the spire."""
    spire = tw.Vector2(tuning.from_edge(team, 2.5), 20.3)
    shine(canvas, spire, (6, 6), LUSTRE, 1 - life)
    for index in range(14):
        along, side = index / 13, 1.6 * tw.clamp(1 - 2 * life + index / 13)
        spot = place.lerp(spire, along) + (0, 3 * math.sin(math.pi * along))
        canvas.draw_texture(SPARK, spot, (side, side), LUSTRE.lerp("#ffffff", 0.5), rotation=index + life)
