"""Hides the table while the screen passes from one player to another."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.systems.render.camera import CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.menu import Menu

LAYER = 900


class _Prompt(Menu):
    def _draw(self, canvas: Canvas) -> None:
        canvas.draw_texture("shell/curtain.png", self._size / 2, self._size + (8, 8))
        advice = "Everyone else, look away."
        canvas.draw_string(
            advice, self._size / 2 - (0, 98), 20, theme.PARCHMENT, align="center", shadow=theme.INK
        )


class Handover(CanvasLayer):
    def __init__(self, name: str, confirmed: Callable[[], None]) -> None:
        super().__init__(layer=LAYER)
        self._confirmed = confirmed
        self.add_child(_Prompt(f"Pass to {name}", [(f"I am {name}", self._confirm)]))

    def _confirm(self) -> None:
        self.queue_free()
        self._confirmed()
