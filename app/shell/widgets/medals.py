"""A challenge's medal."""

from __future__ import annotations

import math

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.shell.widgets.badges import draw_star
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

_METALS = (Color.of("#c9824a"), Color.of("#c8d4e0"), theme.GOLD)


def draw_medal(canvas: Canvas, center: Vector2, radius: float, medal: int) -> None:
    """It has a star for each rank, so that colour is not all that tells them apart. 0 is an empty place."""
    if not medal:
        canvas.draw_circle(center, radius, theme.INK.with_alpha(0.6))
        canvas.draw_circle(center, radius, theme.FAINT, width=1.5)
        return
    metal = _METALS[medal - 1]
    dark = metal.lerp(theme.INK, 0.55)
    canvas.draw_circle(center - (0, radius / 12), radius, dark)
    canvas.draw_rect(
        center - (radius, radius),
        (2 * radius, 2 * radius),
        metal.lerp("#fff", 0.35),
        radius=radius,
        bottom_color=metal,
    )
    canvas.draw_circle(center, radius * 0.86, dark.with_alpha(0.45), width=radius / 14)
    for star in range(medal):
        place = Vector2(0, radius * 0.38 * (medal > 1)).rotated(
            math.tau * star / medal + math.pi / 2 * (medal == 2)
        )
        draw_star(canvas, center + place, radius * (0.5 if medal == 1 else 0.27), dark, filled=True)
