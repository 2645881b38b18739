"""A row of key caps, each with what it does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.vector import Point
from tidewright.systems.render.canvas import Canvas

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

    def get_width(self, canvas: Canvas, prompts: Prompts) -> float:
        widths = [canvas.get_prompt_width(key, self.font_size, text=text) for key, text in prompts if key]
        return sum(widths) + self.separation * (len(widths) - 1) + sum(self.margins) if widths else 0.0

    def draw(self, canvas: Canvas, prompts: Prompts, position: Point, anchor: float = 0.0) -> float:
        """Returns its width. An `anchor` of 0 puts its left end at `position`, and 1 its right."""
        width = self.get_width(canvas, prompts)
        x, y, em = position[0] - width * anchor, position[1], self.font_size
        if width and self.color is not None:
            canvas.draw_rect((x, y - em - 6), (width, 2 * em + 10), self.color, radius=14)
        x += self.margins[0]
        for key, text in prompts:
            if key:
                x += canvas.draw_prompt(key, (x, y), em, text=text) + self.separation
        return width
