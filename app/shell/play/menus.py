"""The menus of a match: a column while it is paused, and a bar beneath its ending."""

from __future__ import annotations

from collections.abc import Sequence

from tidewright.ecs.world.vector import Vector2
from tidewright.shell.pages.page import Hint, Page, PageStack
from tidewright.shell.widgets.controls import WARNING, ShellButton, draw_page_panel
from tidewright.shell.widgets.rich_text import fitted
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render import glyphs
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import menu, theme
from tidewright.systems.ui.labels import elided

_STEPS = {"up": -1, "left": -1, "down": 1, "right": 1}


class MatchMenu(Page):
    """Start closes it, as Esc and B do."""

    def __init__(self, screen: PageStack, title: str, choices: Sequence[menu.Choice]) -> None:
        super().__init__(screen, title)
        self.choices = choices
        self._buttons = [ShellButton(label, choose) for label, choose in choices]

    def intercept(self, event: ControlEvent) -> bool:
        if closes := event.control == "pad:start" and event.value > 0:
            self.back()
        return closes

    def _command(self, name: str) -> bool:
        if name not in _STEPS:
            return super()._command(name)
        index = next((index for index, button in enumerate(self._buttons) if button.has_focus()), 0)
        self._buttons[(index + _STEPS[name]) % len(self._buttons)].grab_focus()
        return True


class PauseMenu(MatchMenu):
    WIDTH, PITCH = 440.0, 55.0

    def __init__(self, screen: PageStack, choices: Sequence[menu.Choice]) -> None:
        super().__init__(screen, "Paused", choices)
        self.reason = ""
        """Why the game paused by itself."""
        self._tall = 132 + self.PITCH * len(choices)
        self._corner = (SCREEN - (self.WIDTH, self._tall)) / 2 + (0, 8)
        for index, button in enumerate(reversed(self._buttons)):
            self.place(button, *self._corner + (44, 34 + self.PITCH * index), self.WIDTH - 88, 46)
        self._default_focus = self._buttons[0]

    def _draw(self, canvas: Canvas) -> None:
        top = Vector2(SCREEN.x / 2, self._corner.y + self._tall)
        self._dim(canvas, theme.INK.with_alpha(0.45))
        draw_page_panel(canvas, self._corner, (self.WIDTH, self._tall))
        canvas.draw_texture("shell/crest.png", top + (0, 8), (300, 90))
        canvas.draw_string(self.title, top - (0, 68), 34, theme.PARCHMENT, align="center", bold=True)
        if self.reason:
            label = fitted(self.reason, 19 * canvas.text_scale, (1100, self._corner.y - 36))
            low = Vector2((SCREEN.x - label.width) / 2 - 24, self._corner.y - label.height - 34)
            canvas.draw_rect(low, (label.width + 48, label.height + 18), theme.INK, radius=22)
            canvas.draw_rect(low, (label.width + 48, label.height + 18), WARNING, radius=22, width=2)
            label.draw(canvas, low + (24, label.height + 9), theme.PARCHMENT, theme.GOLD)


class EndingMenu(MatchMenu):
    """It lies along the foot of the screen, clear of the game's own ending."""

    def __init__(
        self, screen: PageStack, title: str, icon: str, choices: Sequence[menu.Choice], away: str
    ) -> None:
        super().__init__(screen, title, choices)
        widths = [max(glyphs.text_width(label, 20, True) + 52, 150) for label, _ in choices]
        self._icon, self._wide = icon, max(sum(widths) + 12 * (len(widths) - 1), 700) + 64
        left = (SCREEN.x - sum(widths) - 12 * (len(widths) - 1)) / 2
        for button, width in zip(self._buttons, widths, strict=True):
            left += self.place(button, left, 44, width, 48).size.x + 12
        hint = Hint(screen.context, "Esc", "B", away, self.back)
        width, height = hint._get_minimum_size()
        self.place(hint, (SCREEN.x + self._wide) / 2 - 32 - width, 110, width, height)
        self._room = self._wide - width - 150

    def _draw(self, canvas: Canvas) -> None:
        corner = Vector2((SCREEN.x - self._wide) / 2, 20)
        draw_page_panel(canvas, corner, (self._wide, 148))
        self._draw_icon(canvas, corner + (60, 109))
        title = elided(self.title, 32, self._room, True)
        canvas.draw_string(title, corner + (100, 108), 32, theme.PARCHMENT, bold=True)

    def _draw_icon(self, canvas: Canvas, middle: Vector2) -> None:
        canvas.draw_texture(self._icon or "shell/flourish.png", middle, (56, 56))
