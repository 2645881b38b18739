"""Brief drawings, such as a meteor or a bolt. Each takes a place, a team, and its progress from 0 to 1."""

from __future__ import annotations

import functools
import math
from random import Random

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import CLIMATES, GLOW, GOLD, INK, SPARK, TEAM_COLORS, ease_out, shine
from tidewright.scenes.duel.specials import reach

FIRE, STORM, FROST = (climate.magic for climate in CLIMATES[: tuning.SPRING])
VIOLET = tw.Color.of("#9a78ff")
CLOUD_BASE = 13.0
"""Above the place that is struck."""


def _stand(canvas: tw.Canvas, picture: str, foot: tw.Vector2, size: tw.Point, color: tw.Color) -> None:
    """Draw a picture whose foot is 45% of its height below its centre."""
    canvas.draw_texture(f"duel/{picture}.png", foot + (0, size[1] * 0.45), size, color)


def _ring(canvas: tw.Canvas, place: tw.Vector2, size: tw.Point, color: tw.Color, life: float) -> None:
    if life < 1:
        grown = tw.Vector2(*size) * ease_out(life)
        canvas.draw_texture("fx/ring.png", place, grown, color.with_alpha((1 - life) ** 2))


def _warn(canvas: tw.Canvas, place: tw.Vector2, team: int, season: int, life: float) -> None:
    """The caster's spire glows, and a ring closes on the place."""
    color, width = CLIMATES[season].magic, 2.2 * reach(season)
    spire, swell = (tuning.from_edge(team, 2.5), 20.3), math.sin(life * math.pi)
    canvas.draw_texture("duel/rays.png", spire, (5, 5), color.with_alpha(swell), rotation=-life)
    canvas.draw_texture(SPARK, spire, (1.8 * swell, 1.8 * swell), rotation=life * 2, additive=True)
    shown = tw.clamp(life * 4)
    _stand(canvas, "beam", place, (width * 1.2, 5), color.with_alpha(0.7 * shown))
    canvas.draw_texture("fx/ring.png", place, (width * (2 - ease_out(life)), 1), color.with_alpha(shown))


def meteor_at(place: tw.Vector2, team: int, life: float) -> tw.Vector2:
    return place + tw.Vector2(-13 * tuning.heading(team), 22) * (1 - math.pow(life, 1.3))


def meteor(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    _warn(canvas, place, team, tuning.SUMMER, life)
    head, way = meteor_at(place, team, life), meteor_at(place, team, 0).direction_to(place)
    canvas.draw_texture(GLOW, head, (8, 8), FIRE.with_alpha(0.8))
    canvas.draw_texture("duel/meteor.png", head - way * 4.95, (13.5, 3.9), rotation=way.angle())


def blast(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    grown, fade = ease_out(life * 3.5), tw.clamp(2.2 - 2.6 * life)
    for side in (-1, 1):
        tall = 8.5 * math.sin(math.pi * life**0.55)
        foot, lean = place + (side * (2.4 + 2.6 * life), -0.4), -side * 0.45
        middle = foot + tw.Vector2(0, tall * 0.45).rotated(lean)
        white = 1, 1, 1, tw.clamp(3 - 3 * life)
        canvas.draw_texture("duel/plume.png", middle, (5, tall), white, rotation=lean)
    size = 3 + 9 * grown + life
    cooling = (1, tw.clamp(1.4 - life), tw.clamp(1.3 - life * 1.5), fade)
    canvas.draw_texture("duel/blast.png", place + (0, size * 0.3 + life**2 * 2 - 0.6), (size, size), cooling)
    _ring(canvas, place, (24, 5), tw.Color(1, 0.96, 0.8), life * 1.6)


def _thunderhead(canvas: tw.Canvas, place: tw.Vector2, width: float, alpha: float, glow: float) -> None:
    base, size = place + (0, CLOUD_BASE), (width, width / 3)
    canvas.draw_texture("duel/thunderhead.png", base + (0, width * 0.12), size, (1, 1, 1, alpha))
    shine(canvas, base + (0, 0.4), (10, 4.5), STORM, glow)


def gathering(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    _warn(canvas, place, team, tuning.FALL, life)
    _thunderhead(canvas, place, 9 + 6 * ease_out(life), tw.clamp(life * 3), life * 0.5)


@functools.lru_cache(maxsize=8)
def _forks(x: float) -> list[tuple[np.ndarray, float]]:
    """Lines about the struck place, each with its weight: a trunk, forks to each end of the reach, twigs."""
    rng = Random(x)

    def jagged(start: tw.Vector2, end: tw.Vector2, depth: int) -> list[tw.Vector2]:
        if depth == 0:
            return [start]
        along, across = start.lerp(end, rng.uniform(0.35, 0.65)), (end - start).rotated(math.pi / 2)
        kink = along + across * rng.uniform(-1, 1) * 0.05 * (6.5 - depth)
        return jagged(start, kink, depth - 1) + jagged(kink, end, depth - 1)

    trunk = [*jagged(tw.Vector2(0, CLOUD_BASE), tw.Vector2(), 5), tw.Vector2()]
    lines = [(trunk, 1.0)]
    for side, joint in ((-1, 9), (1, 14)):
        foot = tw.Vector2(side * reach(tuning.FALL), 0)
        lines.append(([*jagged(trunk[joint], foot, 4), foot], 0.6))
    for index in range(9):
        root = rng.choice(lines[index % 3][0][1:11])
        tip = root + ((-1) ** index * rng.uniform(1.2, 3.2), -rng.uniform(1, 3))
        lines.append((jagged(root, tip, 3), 0.28))
    return [(np.array(points), weight) for points, weight in lines]


def lightning(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    bright = tw.clamp(1.7 - 2.6 * life)
    _thunderhead(canvas, place, 15 + life, tw.clamp(3 - 3 * life), bright)
    if bright > 0:
        shine(canvas, place + (0, 0.3), (11, 3.5), STORM, 0.6 * bright)
        for x, y in _forks(place.x)[0][0][3::6].tolist():
            shine(canvas, place + (x, y), (5, 6.5), STORM, 0.4 * bright)
        for color, width in ((VIOLET.with_alpha(0.6 * bright), 0.4), ((1, 1, 1, bright), 0.2)):
            for points, weight in _forks(place.x):
                canvas.draw_polyline(points + place, color, width * weight)


def snowflake(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    _warn(canvas, place, team, tuning.WINTER, life)
    middle, shown = place + (0, 13 * (1 - life**2)), tw.clamp(life * 5)
    shine(canvas, middle, (7, 7), FROST, 0.7 * shown)
    canvas.draw_texture("duel/flake.png", middle, (3.2, 3.2), (1, 1, 1, shown), rotation=life * 4)


def frost(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    _stand(canvas, "beam", place, (7.5, 12), FROST.with_alpha(1 - life))
    _ring(canvas, place, (20, 3.4), FROST, life)
    size, middle = 3.2 + 1.2 * ease_out(life), place + (0, 2 + 6.5 * ease_out(life))
    fade = tw.clamp(2 - 2 * life)
    canvas.draw_texture("duel/rays.png", middle, (size * 2.2, size * 2.2), FROST.with_alpha(0.6 * fade))
    canvas.draw_texture("duel/flake.png", middle, (size, size), (1, 1, 1, fade), rotation=life)


def melting(canvas: tw.Canvas, place: tw.Vector2, side: int, life: float) -> None:
    """A piece of a floe, which topples to one `side` (0 or 1) and slips under."""
    way = -tuning.heading(side)
    middle, tint = place + (way * life, 0.7 - 2.2 * life**2), (1, 1, 1, tw.clamp(2 - 2 * life))
    canvas.draw_texture(f"duel/crystals_{side + 1}.png", middle, (2.4, 2.6), tint, rotation=-way * life)


def _spiral(canvas: tw.Canvas, place: tw.Vector2, rise: float, turn: float, alpha: float) -> None:
    for index in range(9):
        angle, side = index * 2.4 + turn, 0.55 + 0.25 * (index % 3)
        middle = place + (reach(tuning.SPRING) * math.cos(angle), rise + index * 0.75 + 0.5 * math.sin(angle))

        canvas.draw_texture("duel/star.png", middle, (side, side), (1, 1, 1, alpha), rotation=angle)


def _great_star(canvas: tw.Canvas, middle: tw.Vector2, size: float, turn: float, alpha: float) -> None:
    canvas.draw_texture("duel/rays.png", middle, (size * 2.6,) * 2, (1, 0.98, 0.8, alpha), rotation=-turn)
    canvas.draw_texture("duel/star.png", middle, (size, size), (1, 1, 1, alpha), rotation=turn)


def starfall(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    _warn(canvas, place, team, tuning.SPRING, life)
    _spiral(canvas, place, 11 - 8 * life, 5 * life, tw.clamp(life * 4))
    _great_star(canvas, place + (0, 19 - 8 * life), 3 * life, 5 * (life - 1), tw.clamp(life * 4))


def blessing(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    fade = tw.clamp(2 - 2 * life)
    _stand(canvas, "beam", place, (7.5, 17), tw.Color(1, 0.72, 0.2, fade))
    _stand(canvas, "beam", place, (3.6, 18), tw.Color(1, 1, 0.85, fade))
    _ring(canvas, place, (15, 2.6), GOLD, life)
    _spiral(canvas, place, 3 + life, 5 + 3 * ease_out(life), fade)
    _great_star(canvas, place + (0, 11 + life), 3 + ease_out(life), 0.2 * math.sin(life * 7), fade)


def glare(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    """The one sudden light, which is left out for players who ask for reduced motion."""
    shine(canvas, place + (0, 5), (22, 24), tw.Color(0.9, 0.85, 1), 0.6 * (1 - life) ** 2)


def splash(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    size = 2.6 + 2.2 * life, 5.2 * math.sin(math.pi * life**0.6)
    _stand(canvas, "plume", place - (0, 0.7), size, tw.Color(1, 1, 1, tw.clamp(2.5 - 2.5 * life)))


def explosion(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    size = 1.2 + 2.8 * ease_out(life * 2)
    shine(canvas, place, (6, 6), FIRE, 0.6 * (1 - life))
    middle = place + (0, size * 0.2 + life * 0.6)
    canvas.draw_texture("duel/blast.png", middle, (size, size), (1, 1, 1, tw.clamp(2 - 2 * life)))


def shield(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    _ring(canvas, place + (0, 1.1), (7, 7), GOLD, 0.2 + 0.8 * life)


def backfire(canvas: tw.Canvas, place: tw.Vector2, team: int, scale: float, life: float) -> None:
    x, y = place + (0, 4 + 1.2 * ease_out(life))
    alpha, plate = tw.clamp(4 - 4 * life), ((x - 1.9 * scale, y - 0.55), (3.8 * scale, 1.1))
    canvas.draw_rect(*plate, INK.with_alpha(0.85 * alpha), radius=0.55)
    canvas.draw_rect(*plate, TEAM_COLORS[team].with_alpha(alpha), radius=0.55, width=0.07)
    canvas.draw_string("Backfire!", (x, y), 0.65 * scale, (1, 1, 1, alpha), align="center", bold=True)


def life_lost(canvas: tw.Canvas, place: tw.Vector2, team: int, life: float) -> None:
    middle, alpha = place + (tuning.heading(team) * 4.2, 3.5 + 1.6 * ease_out(life)), tw.clamp(4 - 4 * life)
    side = 2.4 * ease_out(life * 7)
    canvas.draw_texture("ui/heart.png", middle, (side, side), (1, 1, 1, alpha))
    ink = INK.with_alpha(alpha)
    canvas.draw_string("-1", middle + (0, 0.1), 1.0, (1, 1, 1, alpha), align="center", bold=True, shadow=ink)


WIND_UPS = (meteor, gathering, snowflake, starfall)
STRIKES = (blast, lightning, frost, blessing)
