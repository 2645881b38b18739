"""The woodland round the map, which a window that is not 16:9 shows."""

from __future__ import annotations

import math
import random

import tidewright as tw
from tidewright.scenes.campus.chart import HEIGHT, SCENERY, WIDTH
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.ground import TREES

FLOOR, SHADE = "#3c7257", "#b4c4cc"
ACROSS, UP = 40, 30
"""Pixels between trees."""


class Woods(tw.Node2D):
    def _ready(self) -> None:
        self.get_tree().background_color = FLOOR

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(self._draw_trees, self.get_tree().get_visible_rect())

    def _draw_trees(self, canvas: tw.Canvas, screen: tw.Rect2) -> None:
        (left, bottom), (right, top) = screen.position, screen.end
        for row in range(math.ceil(top / UP), math.floor(bottom / UP) - 2, -1):
            for column in range(math.floor(left / ACROSS) - 1, math.ceil(right / ACROSS) + 1):
                x, y = ACROSS * (column + row % 2 / 2), UP * row
                if (left < -1 and not 0 < x < WIDTH) or (bottom < -1 and not 0 <= y < HEIGHT):
                    rng = random.Random(1000 * row + column)  # so that a tree stays as the window grows
                    kind, scale = rng.choice(TREES), rng.uniform(0.85, 1.1)
                    place = x + rng.uniform(-9, 9), y + rng.uniform(-6, 6) + 10
                    canvas.draw_texture(style.art(kind), place, tw.Vector2(*SCENERY[kind]) * scale, SHADE)
