"""What the shell's pages share: focus, a heading, a way back, and prompts for the device in use."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.shell.context import ShellContext
from tidewright.shell.routes import Route
from tidewright.shell.widgets.controls import MUTED, WARNING, Clickable, Row
from tidewright.shell.widgets.rich_text import fitted
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render import glyphs
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.plugin import Display
from tidewright.systems.ui import theme
from tidewright.systems.ui.containers import HBoxContainer
from tidewright.systems.ui.control import Control, MouseFilter
from tidewright.systems.ui.labels import elided

C = TypeVar("C", bound=Control)
FADE_SECONDS = 0.14
MARGIN, NOTE_HEIGHT = 70.0, 50.0
_LEFT_HAND = {"key:w": "up", "key:a": "left", "key:s": "down", "key:d": "right"}


def draw_heading(canvas: Canvas, title: str, left: float = MARGIN) -> None:
    title = elided(title, 38, 1000, True)
    canvas.draw_texture("shell/flourish.png", (left + 24, 669), (56, 56))
    canvas.draw_string(title, (left + 64, 668), 38, theme.PARCHMENT, bold=True, shadow=theme.INK)


class Hint(Clickable):
    """A key cap and what it does. If it has an `act`, the mouse can click it."""

    def __init__(
        self, context: ShellContext, key: str, pad: str, text: str, act: Callable[[], None] | None = None
    ) -> None:
        super().__init__(act or (lambda: None), mouse_filter="stop" if act else "ignore")
        self._context, self._key, self._pad, self._text = context, key, pad, text
        self._cap = max(glyphs.text_width(label, 13, True) + 13 for label in (key, pad, "M"))

    def _get_minimum_size(self) -> Point:
        return (self._cap + glyphs.text_width(self._text, 16)) * self._palette.scale + 32, 36

    def _draw(self, canvas: Canvas) -> None:
        label = self._pad if self._context.device == "pad" else self._key
        if self.mouse_filter == "stop":
            canvas.draw_rect((0, 0), self._size, theme.INK.with_alpha(0.7), radius=18)
            edge = theme.GOLD if self._hovered else theme.FAINT
            canvas.draw_rect((0, 0), self._size, edge, radius=18, width=1.3)
        scale = self._palette.scale
        left = 12 + (self._cap - canvas.get_prompt_width(label, 13)) * scale / 2
        left += canvas.draw_prompt(label, (left, 19), 13 * scale) + 8
        canvas.draw_string(self._text, (left, 18), 16 * scale, theme.PARCHMENT, shadow=theme.INK)


class PageStack(Protocol):
    """What a page may ask of the screen that it is on."""

    tree: Tree
    context: ShellContext
    backend: str
    dimming: tuple[float, float]

    def push(self, page: Page) -> None: ...
    def pop(self) -> None: ...
    def go(self, route: Route) -> None: ...
    def reporting(self) -> AbstractContextManager[None]: ...


class Page(Control):
    """Fills the screen, and keeps focus to itself."""

    mouse_filter: MouseFilter = "stop"
    _modal = True

    def __init__(self, screen: PageStack, title: str) -> None:
        super().__init__(size=SCREEN)
        self.screen, self.title, self.caption = screen, title, title
        self._default_focus: Control | None = None
        """Where focus goes when the page is shown."""
        self._problem = ""
        self._shown_at = 0.0

    @property
    def context(self) -> ShellContext:
        return self.screen.context

    def place(self, control: C, left: float, bottom: float, width: float, height: float) -> C:
        control.position, control.size = Vector2(left, bottom), Vector2(width, height)
        return self.add_child(control)

    def place_hint(self, corner: Point, *hint: Any) -> Hint:
        made = Hint(self.context, *hint)
        return self.place(made, corner[0], corner[1], *made._get_minimum_size())

    def add_hints(self, *hints: tuple[Any, ...]) -> list[Hint]:
        """Along the foot of the screen, after the way back."""
        made = [Hint(self.context, *hint) for hint in (("Esc", "B", "Back", self.back), *hints)]
        self.place(HBoxContainer(separation=10, children=made), MARGIN, 16, SCREEN.x - 2 * MARGIN, 36)
        return made

    def cover(self) -> None:
        self._default_focus, self.visible = self._gui.focus or self._default_focus, False

    def uncover(self) -> None:
        self.visible, self._shown_at = True, self._gui.seconds
        self._hold_focus()

    def intercept(self, event: ControlEvent) -> bool:
        """Sees each event before the controls do, and says whether it has used it."""
        return False

    def back(self) -> None:
        self.context.cues.play("shell/back.wav")
        self.screen.pop()

    def poll(self) -> None:
        """Called each frame on the top page, outside the tree's own frame, so it may close itself."""

    def show_error(self, problem: str) -> None:
        self.context.notify(problem)

    def _hold_focus(self) -> None:
        able = self._gui.focusable()
        if able and self._gui.focus not in able:
            (self._default_focus if self._default_focus in able else able[0]).grab_focus()

    def _process(self, delta: float) -> None:
        """It keeps time by the controls' clock, as a game may have slowed its own."""
        age, focus = self._gui.seconds - self._shown_at, self._gui.focus
        self.modulate = Color(a=1.0 if self.get_tree().reduced_motion else min(0.4 + age / FADE_SECONDS, 1.0))
        if self.visible and (focus is None or self._gui.is_behind(focus, self)):
            self._hold_focus()

    def _command(self, name: str) -> bool:
        if name in _LEFT_HAND:
            return self._gui.run_command(_LEFT_HAND[name])
        if name == "cancel":
            with guard.read_only(""):
                self.back()
        return name == "cancel"

    def _draw(self, canvas: Canvas) -> None:
        top, bottom = map(theme.INK.with_alpha, self.screen.dimming)
        self._dim(canvas, top, bottom)
        draw_heading(canvas, self.title)

    def _dim(self, canvas: Canvas, top: Color, bottom: Color | None = None) -> None:
        corner, size = self.get_tree().world.resource(Display).screen
        canvas.draw_rect(corner - (2, 2), size + (4, 4), top, bottom_color=bottom)

    def _draw_note(self, canvas: Canvas, top_left: Point, width: float, note: str = "") -> None:
        """What is wrong, or else help for the row that has focus."""
        focus = self._gui.focus
        text = (self._problem or (focus.note if isinstance(focus, Row) else "") or note)[:340]
        label = fitted(text, 16 * canvas.text_scale, (width, NOTE_HEIGHT))
        label.draw(canvas, top_left, WARNING if self._problem else MUTED, theme.GOLD, width)
