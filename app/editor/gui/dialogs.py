"""Modal dialogs, one at a time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from imgui_bundle import imgui

from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored


class _Dialog(NamedTuple):
    title: str
    draw: Callable[[], bool]
    width: float


class Dialogs:
    def __init__(self) -> None:
        self._waiting: list[_Dialog] = []

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def show(self, title: str, draw: Callable[[], bool], width: float = 440.0) -> None:
        """`draw` returns True when it is done. Esc closes it too."""
        self._waiting.append(_Dialog(title, draw, width))

    def ask(self, title: str, question: str, answers: Mapping[str, Callable[[], object] | None]) -> None:
        def draw() -> bool:
            colored(question, style.TEXT, wrapped=True)
            imgui.spacing()
            for label, answer in answers.items():
                if imgui.button(label):
                    if answer:
                        answer()
                    return True
                imgui.same_line()
            return False

        self.show(title, draw)

    def draw(self) -> None:
        for dialog in self._waiting[:1]:
            screen = imgui.get_main_viewport()
            if not imgui.is_popup_open(dialog.title):
                imgui.open_popup(dialog.title)
            imgui.set_next_window_pos(screen.get_center(), imgui.Cond_.always, (0.5, 0.5))
            imgui.set_next_window_size((min(dialog.width, screen.size.x - 20), 0))
            imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(14, 12))
            imgui.push_style_var(imgui.StyleVar_.window_border_size, 1.0)
            flags = imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_saved_settings
            is_open = imgui.begin_popup_modal(dialog.title, None, flags)[0]
            imgui.pop_style_var(2)
            if is_open:
                if dialog.draw() or imgui.is_key_pressed(imgui.Key.escape, False):
                    self._waiting.remove(dialog)
                    imgui.close_current_popup()
                imgui.end_popup()
