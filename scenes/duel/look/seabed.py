"""The bed that the waves feel, and the currents over it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.look.climate import CLIMATES, Climate
from tidewright.scenes.duel.look.scenery import Scenery
from tidewright.scenes.duel.waters import current_at

STEP = 0.6
LAYERS = ((0.0, "#e6dcae", 0.3), (0.16, "#b9b48c", 0.45), (0.8, "#8c8c78", 0.55), (1.8, "#5c6468", 0.62))
"""How far beneath the bed each band of sand begins, its colour, and how much the water tints it."""


class Seabed(tw.Node2D):
    cosmetic = True
    scenery: Scenery | None = None
    heights: tuple[float, ...] = ()
    """The y of the bed, every `STEP` from the left edge."""
    currents: Sequence[float] = ()
    level: float = tuning.SEA_LEVEL

    def use_sea(self, sea: tw.Water2D) -> None:
        bed = (sea.solver.bed[0] + sea.global_position.y).tolist()
        cells = (int(index * STEP / sea.cell_size) for index in range(round(tuning.WIDTH / STEP) + 1))
        self.heights = tuple(bed[min(cell, len(bed) - 1)] for cell in cells)

    def _draw(self, canvas: tw.Canvas) -> None:
        if self.scenery is not None and self.heights:
            season = self.scenery.right if self.scenery.front < tuning.WIDTH / 2 else self.scenery.left
            canvas.draw_cached(_draw_bed, self.heights, CLIMATES[season])
            self._draw_currents(canvas)

    def _draw_currents(self, canvas: tw.Canvas) -> None:
        """Chevrons that slide the way the water flows."""
        time = tw.get_time(self)
        for index in range(12):
            life, x = (time * 0.5 + index * 0.37) % 1, 7.5 + index * 3
            flow = current_at(self.currents, x)
            if (alpha := tw.clamp(abs(flow) * 4 - 0.7) * math.sin(math.pi * life)) > 0:
                way, y = math.copysign(0.25, flow), self.level - 0.6 - 0.25 * (index % 2)
                for tip in (x + 8 * way * (life - 0.5) + gap * way for gap in (0, 1.3)):
                    points = [(tip - way, y + 0.2), (tip, y), (tip - way, y - 0.2)]
                    canvas.draw_polyline(points, (1, 1, 1, 0.7 * alpha), 0.08)


def _draw_bed(canvas: tw.Canvas, heights: tuple[float, ...], climate: Climate) -> None:
    light = climate.light
    for below, code, tinted in LAYERS:
        sand = tw.Color.of(code)
        color = tw.Color(sand.r * light.r, sand.g * light.g, sand.b * light.b).lerp(climate.depths, tinted)
        tops = [y - below * (1 + 0.14 * math.sin(index * 0.5 + below * 4)) for index, y in enumerate(heights)]
        for index in range(len(tops) - 1):
            left, right = index * STEP, (index + 1) * STEP
            canvas.draw_polygon(
                [(left, -5), (right, -5), (right, tops[index + 1]), (left, tops[index])], color
            )
    for index, y in enumerate(heights):
        shallow = y > tuning.SEA_LEVEL - 1.5
        if index % (4 if shallow else 13) == 2:
            scale = min(0.3 * (tuning.SEA_LEVEL - y), 0.5) * (-1) ** (index // 4)
            place, size = (index * STEP, y + 1.5 * abs(scale) - 0.2), (7 * scale, 3 * abs(scale))
            canvas.draw_texture(
                f"duel/reef_{index // 4 % 2 + 1}.png", place, size, light.lerp("#58a8b0", 0.35)
            )
