"""The mouse's way to a match's menu, and after the match everyone's reminder of it."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.ecs.world.vector import Vector2
from tidewright.shell.screen import Screen
from tidewright.shell.widgets.controls import Clickable
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.prompt_bar import PromptBar

AWAKE_SECONDS = 2.5
ROUND, LONG = Vector2(30, 30), Vector2(112, 36)


class MenuButton(Clickable):
    """It lies in the very corner, and only while the mouse is moving, to keep clear of the game's own."""

    def __init__(self, screen: Screen, open_menu: Callable[[], None], over: Callable[[], bool]) -> None:
        super().__init__(open_menu, anchors_preset="bottom_right", anchor_margin=4, size=ROUND, visible=False)
        self._screen, self._over, self._sleeps_at = screen, over, 0.0

    def wake(self) -> None:
        self._sleeps_at, self.visible = self._gui.seconds + AWAKE_SECONDS, True

    def _process(self, delta: float) -> None:
        awake = self._hovered or self._gui.seconds < self._sleeps_at
        if (shown := not self._screen.pages and (awake or self._over())) != self.visible:
            self.visible = shown
        if self._over() and self._wanted_size != LONG:
            self.size = LONG

    def _draw(self, canvas: Canvas) -> None:
        size, color = self._size, theme.GOLD if self._hovered else theme.PARCHMENT
        canvas.draw_rect((0, 0), size, theme.INK.with_alpha(0.8), radius=size.y / 2)
        canvas.draw_rect((0, 0), size, color.with_alpha(0.6), radius=size.y / 2, width=1.3)
        if size == LONG:
            label = "Start" if self._screen.context.device == "pad" else "Esc"
            PromptBar(color=None).draw(canvas, [(label, "Menu")], (size.x / 2, 19), anchor=0.5)
        else:
            for left in (10, 16.5):
                canvas.draw_rect((left, 9), (3.5, 12), color, radius=1.5)
