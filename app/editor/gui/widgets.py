"""Small widgets that several docks use."""

from __future__ import annotations

from collections.abc import Sequence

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


def searched_list(hint: str, search: str, names: Sequence[str], height: float = 220.0) -> tuple[str, str]:
    """For a popup. Gives what is typed, and the name that was clicked, or that Enter took; or else ""."""
    if imgui.is_window_appearing():
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-1)
    search = imgui.input_text_with_hint(f"##{hint}", hint, search)[1]
    matches = [name for name in names if all(word in name.lower() for word in search.lower().split())]
    matches.sort(key=lambda name: len(name) * bool(search))
    chosen = matches[0] if matches and imgui.is_key_pressed(imgui.Key.enter, False) else ""
    imgui.begin_child("Matches", (0, height))
    for name in matches:
        chosen = name if imgui.selectable(name, name is matches[0])[0] else chosen
    imgui.end_child()
    return search, chosen
