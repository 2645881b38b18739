"""What lies on the sea besides whole ships: their stars, flood gauges and wrecks, and the ice."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import CLIMATES, GOLD, INK, SPARK, ease_out, shine

SHIELD = tw.Color.of("#ffc02e")
SHIP_ART = tw.Vector2(3.4, 5.6)
KEEL = tw.Vector2(-0.2, -0.35)
"""Where the art of a ship is torn."""


class Hulk(NamedTuple):
    team: int
    place: tw.Point
    """Where the whole ship's waterline would be. Lower it as the wreck sinks."""
    age: float
    """Seconds since it broke. It has faded after `tuning.SINKING_TIME`."""


class Wrecks(tw.Node2D):
    """Ships that break in two and go down, middle first."""

    cosmetic = True
    hulks: Sequence[Hulk] = ()

    def _draw(self, canvas: tw.Canvas) -> None:
        draw_hulks(canvas, self.hulks)


def draw_hulks(canvas: tw.Canvas, hulks: Sequence[Hulk]) -> None:
    for team, place, age in hulks:
        way, shade = tuning.heading(team), max(1 - age * 0.4, 0.6)
        tint = (shade, shade, shade, tw.clamp((tuning.SINKING_TIME - age) / 1.5))
        tear = KEEL * (way, 1) + place
        for end, side in (("stern", -way), ("bow", way)):
            # Each half hinges at the keel, thrown apart by the hit, and then rears as it floods.
            thrown = 0.9 * math.sin(math.pi * tw.clamp(age / 0.7)) ** 0.8
            turn = side * (0.95 * ease_out(age / 2.2) - thrown)
            apart = side * (0.75 * ease_out(age / 0.5) + 0.35 * age)
            hinge = tear + (apart, 0.5 * math.sin(math.pi * tw.clamp(age / 0.6)))
            middle = hinge - (KEEL * (way, 1)).rotated(turn)
            picture = f"duel/{end}_{tuning.TEAM_ART[team]}.png"
            canvas.draw_texture(picture, middle, SHIP_ART * (way, 1), tint, rotation=turn)
        for bubble in range(7):
            rise = (age * 0.7 + bubble / 7) % 1
            x, y = tear + (math.sin(bubble * 2.1) * 0.9 + 0.1 * math.sin(age * 6 + bubble), rise * 2.5)
            if y < tuning.SEA_LEVEL - 0.5:
                size = 0.18 + 0.06 * (bubble % 3)
                canvas.draw_texture("fx/ring.png", (x, y), (size, size), (1, 1, 1, tint[3]))


class Stars(tw.Node2D):
    """A star above each ship that has one, and its shield about the hull."""

    cosmetic = True
    places: Sequence[tw.Point] = ()
    """The middle of each such ship's waterline."""

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for x, y in self.places:
            sway, above = math.sin(time * 3 + x * 0.5), (x, y + 3.9)
            tint = SHIELD.with_alpha(0.85 + 0.15 * sway)
            canvas.draw_texture("fx/ring.png", (x, y + 1.1), (4.1, 4.1), tint)
            shine(canvas, above, (2.8, 2.8), GOLD, 0.5)
            canvas.draw_texture("duel/star.png", above, (1.5, 1.5), rotation=sway * 0.2)
            for turn in (time * 2, time * 2 + math.pi):
                place = tw.Vector2.from_angle(turn) * 1.8 + (x, y + 1.1)
                canvas.draw_texture(SPARK, place, (0.7, 0.7), "#fff6d0")


class Floods(tw.Node2D):
    """A gauge over each ship that has taken on water."""

    cosmetic = True
    levels: Sequence[tuple[float, float, float]] = ()
    """The x and y of each such ship's waterline, and how full it is, up to 1."""

    def _draw(self, canvas: tw.Canvas) -> None:
        for x, y, level in self.levels:
            color = "#ffb03c" if level > 2 / 3 else "#7fe3ff"
            canvas.draw_line((x - 0.6, y + 2.95), (x + 0.6, y + 2.95), INK.with_alpha(0.8), 0.32)
            canvas.draw_line((x - 0.6, y + 2.95), (x - 0.6 + 1.2 * level, y + 2.95), color, 0.18)


class Badges(tw.Node2D):
    """With the colour-blind palette, each ship's emblem on its hull."""

    cosmetic = True
    ships: Sequence[tuple[float, float, int]] = ()
    """The x and y of each one's waterline, and its team."""

    def _draw(self, canvas: tw.Canvas) -> None:
        for x, y, team in self.ships if self.get_tree().color_blind else ():
            canvas.draw_texture(f"ui/emblem_{tuning.TEAM_ART[team]}.png", (x, y + 0.1), (1.15, 1.15))


class Ice(tw.Node2D):
    """Spikes that crackle outwards over each floe. The sea draws the berg beneath, where it is frozen."""

    cosmetic = True
    floes: Sequence[tuple[float, float, float]] = ()
    """The left x, right x and age in seconds of each."""
    water: tw.Water2D | None = None
    """The sea on whose frozen waves the spikes stand. Without one they stand at sea level."""

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for left, right, age in self.floes:
            middle, half = (left + right) / 2, (right - left) / 2
            places = np.linspace(left + 0.65, right - 0.65, max(round(half * 2.1), 1))
            glow = CLIMATES[tuning.WINTER].magic
            shine(canvas, (middle, tuning.SEA_LEVEL + 0.5), (half * 2 + 4, 5), glow, 0.2)
            for index, (x, y) in enumerate(zip(places.tolist(), self._surface(places), strict=True)):
                out = abs(x - middle) / half
                grown = ease_out((age - 0.25 * out) / 0.22)
                tall = (1.4 - 0.7 * out - 0.28 * (index % 2)) * grown
                wide = (0.9 - 0.3 * out) * (-1) ** (index // 2)
                if grown > 0:
                    picture = f"duel/crystals_{index % 2 + 1}.png"
                    canvas.draw_texture(picture, (x, y + 1.2 * tall - 0.3), (3 * wide, 3 * tall))
                    glint = 1, 1, 1, max(math.sin(time * 2.3 + index * 2.6), 0) ** 6
                    canvas.draw_texture(SPARK, (x, y + 2.2 * tall - 0.3), (1.1, 1.1), glint, additive=True)

    def _surface(self, places: np.ndarray) -> list[float]:
        if self.water is None:
            return [tuning.SEA_LEVEL] * len(places)
        x, y = self.water.global_position
        found = self.water.solver.sample(np.stack((places - x, 0 * places), axis=1))
        return [height + y for height in found.surface.tolist()]
