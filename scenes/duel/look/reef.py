"""The sea bed's foreground, drawn over the water."""

from __future__ import annotations

import math
from typing import Any

import tidewright as tw

KELP = (11.6, 12.3, 17.5, 29.5, 35.6, 36.4)
# Picture, x and scale, which is negative to mirror it.
CLUMPS = ((1, 8.6, 1.15), (2, 20.5, 0.8), (1, 26.8, -0.62), (2, 39.6, -1.2))


class Reef(tw.Node2D):
    """Its `Scenery` makes it."""

    cosmetic = True
    scenery: Any = None

    def _draw(self, canvas: tw.Canvas) -> None:
        time = tw.get_time(self)
        for index, x in enumerate(KELP):
            sway, tall = 0.1 * math.sin(time * 0.9 + x), 2.3 + index % 3 * 0.45
            tint = self.scenery.light_at(x).lerp("#2a7890", 0.4)
            canvas.draw_texture(
                "duel/kelp.png", (x - sway * tall / 2, tall / 2 - 0.2), (1, tall), tint, rotation=sway
            )
        for picture, x, scale in CLUMPS:
            size = 7 * scale, 3 * abs(scale)
            canvas.draw_texture(
                f"duel/reef_{picture}.png", (x, size[1] / 2 - 0.15), size, self.scenery.light_at(x)
            )
