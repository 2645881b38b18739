"""Small widgets that several docks use."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.editor.gui import style

TIP_WIDTH = 380.0


def tip(text: str) -> None:
    """For the last item."""
    if text and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(TIP_WIDTH)
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def colored(text: str, color: Color, wrapped: bool = False) -> None:
    imgui.push_style_color(imgui.Col_.text, style.rgba(color))
    imgui.push_text_wrap_pos(0.0 if wrapped else -1.0)
    imgui.text_unformatted(text)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def icon_button(icon: str, name: str, help: str = "", on: bool = False, enabled: bool = True) -> bool:
    """Flat until it is hovered or `on`. Its `name` and `help` make its tip."""
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(imgui.Col_.button, style.rgba(style.CHOSEN.with_alpha(float(on))))
    imgui.push_style_color(imgui.Col_.text, style.rgba(style.ACCENT if on else style.TEXT))
    pressed = imgui.button(f"{style.icon(icon)}###{name}")
    imgui.pop_style_color(2)
    imgui.end_disabled()
    tip(f"{name}\n{help}".strip())
    return pressed


def divider() -> None:
    """Between groups of a row of buttons."""
    imgui.same_line()
    imgui.internal.separator_ex(imgui.internal.SeparatorFlags_.vertical)
    imgui.same_line()


def begin_dropdown(name: str) -> bool:
    """A popup beneath the last item."""
    imgui.set_next_window_pos((imgui.get_item_rect_min().x, imgui.get_item_rect_max().y + 2))
    return imgui.begin_popup(name)
