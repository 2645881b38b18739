"""A list of choices for keyboard, mouse or pad."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from tidewright.ecs.world import guard
from tidewright.systems.audio.cues import cue
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.buttons import Button
from tidewright.systems.ui.containers import PanelContainer, VBoxContainer
from tidewright.systems.ui.control import Control, MouseFilter
from tidewright.systems.ui.labels import Label, TextureRect

Choice = tuple[str, Callable[[], None]]
_ICON = "shell/flourish.png"
_STEPS = {"up": -1, "key:w": -1, "down": 1, "key:s": 1}


class Menu(Control):
    """The engine's own modal menu. Its choices may start other matches, so no guard applies to them."""

    mouse_filter: MouseFilter = "stop"
    _modal = True

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(anchors_preset="full_rect", auto_translate_mode="disabled")
        self.choices = choices
        self._buttons = [Button(text=label, custom_minimum_size=(300, 46)) for label, _ in choices]
        for button, (_, choose) in zip(self._buttons, choices, strict=True):
            button.button_down.connect(functools.partial(self._take, choose))
        heading = Label(
            text=title, font_size=32, bold=True, horizontal_alignment="center", vertical_alignment="center",
            custom_minimum_size=(0, 56),
        )  # fmt: skip
        icon = TextureRect(texture=_ICON, size=(76, 76), anchors_preset="center_top", offset_top=76)
        column = VBoxContainer(children=[heading, *self._buttons])
        self.add_child(
            PanelContainer(
                anchors_preset="center", offset_bottom=25, offset_top=25, margin=40, margin_top=34,
                margin_bottom=30, children=[column, Control(children=[icon])],
            )
        )  # fmt: skip

    def _ready(self) -> None:
        self._gui.release_all()
        self._return_focus = self._gui.remember_focus()
        if self._buttons:
            self._buttons[0].grab_focus()

    def _process(self, delta: float) -> None:
        if self._buttons and self._gui.focus is None:
            self._buttons[0].grab_focus()

    def _exit_tree(self) -> None:
        self._modal = False
        self._return_focus()

    def _command(self, name: str) -> bool:
        if name in _STEPS:
            index = next((index for index, button in enumerate(self._buttons) if button._focused), 0)
            self._buttons[(index + _STEPS[name]) % len(self._buttons)].grab_focus()
        return name in _STEPS

    def _draw(self, canvas: Canvas) -> None:
        canvas.draw_rect((-2, -2), self._size + (4, 4), theme.INK.with_alpha(0.6))

    def _take(self, choose: Callable[[], None]) -> None:
        cue(self, "ui_accept.wav")
        with guard.read_only(""):
            choose()
