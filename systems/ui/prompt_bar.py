"""A row of key caps, each with what it does."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from tidewright.ecs.world.color import Color, ColorLike
from tidewright.ecs.world.messages import shown_text
from tidewright.ecs.world.vector import Point
from tidewright.systems.render.canvas import Canvas, prompt_width
from tidewright.systems.translation.server import shown_locale
from tidewright.systems.ui.theme import enlarged

Prompts = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class PromptBar:
    """Draws pairs of a control's name, from `Input.get_prompt`, and its text. Nameless ones are left out."""

    color: ColorLike | None = "#14233cc7"
    """Of the plate behind them, if there is to be one."""
    font_size: float = 13.0
    separation: float = 14.0
    margins: Point = (14.0, 14.0)
    """Left and right."""
    max_width: float = 1240.0
    """The player's Text size enlarges it no further."""

    def get_width(self, canvas: Canvas, prompts: Prompts) -> float:
        return self._fitted(canvas, _shown(prompts))[1]

    def draw(self, canvas: Canvas, prompts: Prompts, position: Point, anchor: float = 0.0) -> float:
        """Returns its width. An `anchor` of 0 puts its left end at `position`, and 1 its right."""
        em, width = self._fitted(canvas, pairs := _shown(prompts))
        color, look = self.color and Color.of(self.color), (em, self.separation, self.margins[0])
        canvas.draw_cached(_draw, pairs, position[0] - width * anchor, position[1], width, color, *look)
        return width

    def _fitted(self, canvas: Canvas, prompts: Prompts) -> tuple[float, float]:
        """Its font size and its width."""
        rest = self.separation, sum(self.margins), prompts, shown_locale()
        em = enlarged(self.font_size, canvas.text_scale)
        while (width := _width(em, *rest)) > self.max_width and em > self.font_size:
            em = max(em - 0.5, self.font_size)
        return em, width


def _shown(prompts: Prompts) -> Prompts:
    return tuple([(key, shown_text(text)) for key, text in prompts])


@functools.lru_cache(maxsize=64)
def _width(em: float, separation: float, margins: float, prompts: Prompts, _locale: str) -> float:
    widths = [prompt_width(key, em, text) for key, text in prompts if key]
    return sum(widths) + separation * (len(widths) - 1) + margins if widths else 0.0


def _draw(
    canvas: Canvas,
    prompts: Prompts,
    x: float,
    y: float,
    width: float,
    color: Color | None,
    em: float,
    separation: float,
    margin: float,
) -> None:
    if width and color:
        canvas.draw_rect((x, y - em - 6), (width, 2 * em + 10), color, radius=14)
    x += margin
    for key, text in prompts:
        if key:
            x += canvas.draw_prompt(key, (x, y), em, text=text) + separation
