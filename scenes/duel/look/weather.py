"""Rain, leaves, snow and petals. Each mote's place follows from the time alone, so a seek loses nothing."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import CLIMATES, SPARK

if TYPE_CHECKING:
    from tidewright.scenes.duel.look.scenery import Scenery

Floats = NDArray[np.float64]
SKY = tuning.HEIGHT - tuning.SEA_LEVEL + 3.0
"""Enough for a 16:10 window."""
MOTES = np.random.default_rng(1).random((300, 4))
"""For each: where it starts across and up, how near it is, and a phase."""
CARRIED = ((SPARK,), ("duel/leaf_1.png", "duel/leaf_2.png"), ("duel/flake.png",), ("duel/petal.png",))
"""What each season's wind carries."""
SNOW = ((0, 0.85, 0.08, 0.55), (0.85, 1.12, 0.13, 0.8), (1.12, 2, 0.2, 0.9))
"""For each layer of flakes: the least and greatest size, and their width and opacity."""


class Weather(tw.Node2D):
    """Its `Scenery` makes it."""

    cosmetic = True
    scenery: Scenery

    def _draw(self, canvas: tw.Canvas) -> None:
        seasons = {self.scenery.left, self.scenery.right}
        if tuning.FALL in seasons:
            self._tumble(canvas, tuning.FALL, self._motes(tuning.FALL, 34, (-5.5, -1.7), 0.9), 0.62)
        if tuning.SPRING in seasons:
            self._tumble(canvas, tuning.SPRING, self._motes(tuning.SPRING, 80, (-2.0, -1.1), 0.7), 0.42)
        if len(seasons) == 2:
            self._draw_gust(canvas, self.scenery)
        if tuning.FALL in seasons:
            rain = self._motes(tuning.FALL, 190, (-8.0, -22.0), 0.0)
            tails = rain[:, :2] + rain[:, 2:3] * (0.36, 1.0)
            canvas.draw_multiline(rain[:, :2], tails, (0.95, 0.88, 0.9, 0.3), 0.045)
        if tuning.WINTER in seasons:
            snow = self._motes(tuning.WINTER, 300, (-1.1, -1.9), 0.45)
            for low, high, width, alpha in SNOW:
                flakes = snow[(snow[:, 2] >= low) & (snow[:, 2] < high), :2]
                canvas.draw_multiline(flakes, flakes, (1, 1, 1, alpha), width)

    def _motes(self, season: int, count: int, wind: tw.Point, sway: float) -> Floats:
        """The x, y, size and phase of those that are on the season's side of the front."""
        scenery, time = self.scenery, tw.get_time(self)
        across, up, near, phase = MOTES[: round(count * self.get_tree().quality)].T
        size, phase = 0.6 + 0.6 * near, phase * math.tau
        x = (across * 50 + wind[0] * size * time + sway * np.sin(time * 1.1 + phase)) % 50 - 1
        y = (up * SKY + wind[1] * size * time) % SKY + tuning.SEA_LEVEL
        here = np.where(x + 2 * np.sin(phase) < scenery.front, scenery.left, scenery.right) == season
        return np.asarray(np.stack((x, y, size, phase), axis=1)[here])

    def _tumble(self, canvas: tw.Canvas, season: int, motes: Floats, width: float) -> None:
        time, pictures = tw.get_time(self), CARRIED[season]
        for x, y, size, phase in motes.tolist():
            side, flutter = width * size, 0.65 + 0.35 * math.sin(time * 3.3 + phase * 5)
            picture = pictures[int(phase * 9) % len(pictures)]
            canvas.draw_texture(picture, (x, y), (side, side * flutter), rotation=phase + time * (phase - 3))

    def _draw_gust(self, canvas: tw.Canvas, scenery: Scenery) -> None:
        """The coming season's motes, whirling up the front between curls of wind."""
        time = tw.get_time(self)
        across, up, near, phase = MOTES[: round(48 * self.get_tree().quality)].T
        x = scenery.front + (0.6 + 2.2 * across) * np.sin(time * 2.2 + phase * math.tau)
        y = (up * SKY + time * (1.5 + 2 * near)) % SKY + tuning.SEA_LEVEL
        motes = np.stack((x, y, 0.6 + 0.6 * near, phase * math.tau), axis=1)
        self._tumble(canvas, scenery.right, motes, 0.55)
        along = np.linspace(0, 1, 26)
        turn, colors = 6.5 * along**6, np.tile(CLIMATES[scenery.right].mist, (len(along) - 1, 1))
        curl = np.cumsum(np.stack((-np.cos(turn), np.sin(turn)), axis=1), axis=0) * (0.23, 0.2)
        for index in range(5):
            life = (time * 0.6 + index * 0.37) % 1
            points = curl + (scenery.front + 6 - 4 * life, 10.5 + index * 3.1)
            colors[:, 3] = 0.6 * along[1:] * math.sin(life * math.pi)
            canvas.draw_multiline(points[:-1], points[1:], colors, 0.07)
