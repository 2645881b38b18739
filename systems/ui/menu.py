"""A list of choices for keyboard, mouse or pad."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tidewright.ecs.node2d import Node2D
from tidewright.ecs.vector import Vector2
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme

Choice = tuple[str, Callable[[], None]]
BUTTON = Vector2(300, 46)
PITCH = 56
_STEPS = dict.fromkeys(("key:up", "key:w", "pad:dpad_up", "pad:stick_up"), -1) | dict.fromkeys(
    ("key:down", "key:s", "pad:dpad_down", "pad:stick_down"), 1
)


class Menu(Node2D):
    cosmetic = True

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__()
        self.title, self.choices, self.focus = title, choices, 0
        self._hovering = False
        self._held: set[str] = set()

    def control(self, event: ControlEvent) -> None:
        was_held = event.control in self._held
        (self._held.add if event.value > 0.5 else self._held.discard)(event.control)
        if was_held or event.value <= 0.5:
            return
        if event.control in _STEPS:
            self.focus = (self.focus + _STEPS[event.control]) % len(self.choices)
        elif event.control in ("key:enter", "key:space", "pad:a") or (
            event.control == "mouse:left" and self._hovering
        ):
            self.choices[self.focus][1]()

    def point(self, position: Vector2) -> None:
        self._hovering = False
        for index in range(len(self.choices)):
            x, y = position - self._corner(index)
            if 0 <= x <= BUTTON.x and 0 <= y <= BUTTON.y:
                self.focus, self._hovering = index, True

    def _corner(self, index: int) -> Vector2:
        return (SCREEN - BUTTON) / 2 + (0, ((len(self.choices) - 1) / 2 - index) * PITCH - 10)

    def _draw(self, canvas: Canvas) -> None:
        canvas.draw_rect((-2, -2), SCREEN + (4, 4), theme.INK.with_alpha(0.35))
        bottom, top = self._corner(len(self.choices) - 1).y - 30, self._corner(0).y + BUTTON.y + 100
        theme.draw_panel(canvas, (SCREEN.x / 2 - 190, bottom), (380, top - bottom), radius=22)
        canvas.draw_texture("ui/icon.png", (SCREEN.x / 2, top + 4), (76, 76))
        canvas.draw_string(
            self.title, (SCREEN.x / 2, top - 62), 32, theme.PARCHMENT, align="center", bold=True
        )
        for index, (label, _) in enumerate(self.choices):
            corner, focused = self._corner(index), index == self.focus
            if focused:
                canvas.draw_rect(corner, BUTTON, theme.GOLD.with_alpha(0.4), radius=23, softness=8)
                canvas.draw_rect(corner, BUTTON, "#ffdb85", radius=23, bottom_color="#ffab45")
            else:
                canvas.draw_rect(corner, BUTTON, theme.FAINT, radius=23, width=1.5)
            color = theme.INK if focused else theme.PARCHMENT
            canvas.draw_string(label, corner + BUTTON / 2, 20, color, align="center", bold=True)
