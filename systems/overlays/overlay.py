"""What all overlays share."""

from __future__ import annotations

import math

import numpy as np

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.liquid.patch import all_liquids
from tidewright.systems.render.canvas import Align, Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.water.node import all_waters

ABOVE_THE_GAME = 4000


class Overlay(Node2D):
    """Draws on the world in `_draw`, and fills the legend's panel."""

    WIDTH = 300.0
    unit = 1.0
    """Scales its arrows. The editor sets it, as it shows more or less than the screen."""

    def _ready(self) -> None:
        self.z_index = ABOVE_THE_GAME

    def _display(self) -> Display:
        return self.get_tree().world.resource(Display)

    def _metres_per_unit(self) -> float:
        return self._display().view.scale.x * self.unit

    def title(self) -> str:
        raise NotImplementedError

    def legend_height(self) -> float:
        raise NotImplementedError

    def draw_legend(self, canvas: Canvas, top_left: Vector2) -> None:
        raise NotImplementedError

    def draw_cursor(self, canvas: Canvas) -> None:
        """Draw on the screen, outside the panel."""

    def over_sky(self) -> bool:
        """Whether the top middle of the screen is likely to be free for the legend."""
        tree = self.get_tree()
        return bool(all_liquids(tree)) or any(water.side_view for water in all_waters(tree))


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))


def draw_arrows(
    canvas: Canvas, starts: Floats, vectors: Floats, color: ColorLike, pixels: float = 2.0
) -> None:
    """Arrows with a dark edge, so that they read on any colour. Those too short to see are left out."""
    pixel = 1 / canvas.pixels_per_unit
    lengths = np.hypot(*vectors.T)
    seen = lengths > 2 * pixel
    starts, vectors, lengths = starts[seen], vectors[seen], lengths[seen, None]
    tips, back = starts + vectors, -vectors / lengths * np.minimum(lengths * 0.45, (3 + 2 * pixels) * pixel)
    barb = back[:, ::-1] * (-0.6, 0.6)
    tails = np.concatenate((starts, tips + back + barb, tips + back - barb))
    for shade, width in ((theme.INK.with_alpha(0.7), pixels + 1.6), (color, pixels)):
        canvas.draw_multiline(tails, np.tile(tips, (3, 1)), shade, width * pixel)


def draw_key(canvas: Canvas, place: Vector2, color: ColorLike, text: str, length: float = 22.0) -> None:
    draw_arrows(canvas, np.array([place]), np.array([(length, 0.0)]), color)
    draw_label(canvas, text, place + (length + 8, 0))


def draw_label(canvas: Canvas, text: str, place: Vector2, align: Align = "left") -> None:
    canvas.draw_string(text, place, 13, theme.PARCHMENT, align=align)
