"""Where a player waits who starts a match before the kernels have been compiled."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.ecs.world.compiling import library
from tidewright.ecs.world.kernels import KERNELS
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.widgets.controls import draw_page_panel
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.ranges import ProgressBar

LEFT, WIDTH = 340.0, 600.0
NOTE = "The engine is being compiled. This happens once, and takes up to a minute."


class CompilingPage(Page):
    """It closes by itself, and calls `proceed`, unless the player has gone back."""

    def __init__(self, screen: PageStack, proceed: Callable[[], None]) -> None:
        super().__init__(screen, "Getting ready")
        self._proceed = proceed
        self.bar = self.place(ProgressBar(max_value=len(KERNELS)), LEFT, 380, WIDTH, 30)
        self.add_hints()

    def intercept(self, event: ControlEvent) -> bool:
        """No control has focus, to hear of these."""
        cancels = event.control in ("key:escape", "pad:b") and event.value > 0
        if cancels:
            self.back()
        return cancels

    def poll(self) -> None:
        self.bar.value = library.prepare().compiled
        if library.prepare().code.done():
            screen, proceed = self.screen, self._proceed
            screen.pop()
            with screen.reporting():
                library.load()
                proceed()

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (LEFT - 30, 305), (WIDTH + 60, 135))
        self._draw_note(canvas, (LEFT, 358), WIDTH, NOTE)
