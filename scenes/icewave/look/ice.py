"""Draws the floes."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tidewright as tw
from tidewright.scenes.icewave.floes import RADIUS, Floe
from tidewright.scenes.icewave.look.lens import FACING

REACHES = (1.1, 0.85, 1.05, 0.8, 1.15, 0.9, 1.0)
"""From the middle to each corner, in radii."""
IN_VIEW_Y, THICKNESS = 14.0, 0.14


class Ice(tw.Node2D):
    cosmetic = True
    floes: Sequence[Floe] = ()

    def _draw(self, canvas: tw.Canvas) -> None:
        for floe in (one for one in self.floes if one.position.y < IN_VIEW_Y):
            centre = FACING.on_screen(*floe.position, floe.surface)
            size, step = FACING.scale_at(floe.position.y, floe.surface), math.tau / len(REACHES)
            corners = [
                tw.Vector2.from_angle(index * step + floe.age) * (1.0, 0.7) * (reach * RADIUS * size)
                for index, reach in enumerate(REACHES)
            ]
            layers = (
                (1.2, -0.3, "#0a2a4066"),
                (1.0, 0.0, "#5fa6c8"),
                (1.0, 0.5, "#9fd3e8"),
                (1.0, 1.0, "#eef8fc"),
            )
            for share, up, color in (*layers, (0.55, 1.1, "#ffffff")):
                canvas.draw_polygon(
                    [centre + one * share + (0, up * THICKNESS * size) for one in corners], color
                )
