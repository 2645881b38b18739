"""Shows the particles of each `Liquid2D`."""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.patch import all_liquids, lattice_of, spray_of
from tidewright.systems.overlays.overlay import Overlay, draw_label
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

MOST_DOTS = 20_000
COLORS = {"Liquid": "#0b1730", "Spray": "#ff7a3c"}
DOT = 0.3
"""Cells across."""


class ParticleOverlay(Overlay):
    counts: dict[str, int] = {}
    _stride = 1

    def title(self) -> str:
        return "Particles"

    def _draw(self, canvas: Canvas) -> None:
        view, self.counts, dots = self._display().view, dict.fromkeys(COLORS, 0), []
        corners = np.array([view.to_outer(corner) for corner in self._display().corners()])
        for liquid in all_liquids(self.get_tree()):
            places, spray = liquid.positions, spray_of(liquid)
            seen = ((places >= corners.min(axis=0)) & (places <= corners.max(axis=0))).all(axis=1)
            width = max(DOT * lattice_of(liquid).cell_size, 2 / canvas.pixels_per_unit)
            for name, chosen in zip(COLORS, (~spray, spray), strict=True):
                self.counts[name] += int(chosen.sum())
                dots.append((places[chosen & seen], COLORS[name], width))
        self._stride = max(math.ceil(sum(len(places) for places, *_ in dots) / MOST_DOTS), 1)
        for places, color, width in dots:
            some = places[:: self._stride]
            canvas.draw_multiline(some, some, color, width)

    def legend_height(self) -> float:
        return 42

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        if not (liquids := all_liquids(self.get_tree())):
            draw_label(canvas, "There is no liquid here now.", top_left - (0, 8))
            return
        for index, (name, count) in enumerate(self.counts.items()):
            place = top_left + (6 + 150 * index, -8)
            canvas.draw_circle(place, 6, theme.SHALLOWS)
            canvas.draw_circle(place, 4, COLORS[name])
            draw_label(canvas, f"{name}: {count:,}", place + (14, 0))
        note = f"{sum(liquid.volume for liquid in liquids):,.2f} m³"
        draw_label(canvas, note + f"; 1 in {self._stride} is drawn" * (self._stride > 1), top_left - (0, 28))
