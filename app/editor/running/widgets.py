"""What the bars of a game in play and of its timeline share."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.matches.replays import clock
from tidewright.systems.overlays.overlays import Overlays

OVERLAYS_WIDTH = 102.0
BARE_COMBO = imgui.ComboFlags_.no_arrow_button | imgui.ComboFlags_.height_largest


def time_text(tick: int, turn_based: bool) -> str:
    return f"Move {tick}" if turn_based else f"{clock(tick)}.{tick % TICK_RATE * 100 // TICK_RATE:02}"


def begin_row() -> None:
    imgui.set_cursor_pos((8, imgui.get_cursor_pos_y() + 2))
    imgui.align_text_to_frame_padding()


def label(text: str, color: Color, like: str = "") -> None:
    """It takes the room of `like`, or else its own with any digits, so that a row does not jitter."""
    start, widest = imgui.get_cursor_pos_x(), "".join("0" if one.isdigit() else one for one in like or text)
    colored(text, color)
    imgui.same_line(start + imgui.calc_text_size(widest).x + 10)


def keep_right(width: float) -> None:
    """The rest of the row is so wide."""
    imgui.set_cursor_pos_x(max(imgui.get_window_width() - width - 8, imgui.get_cursor_pos_x()))


def choose_overlay(overlays: Overlays) -> None:
    imgui.set_next_item_width(OVERLAYS_WIDTH)
    shown = f"{style.icon('layer-group')} {(overlays.shown or 'No overlay').capitalize()}"
    if not imgui.begin_combo("##Overlay", shown, BARE_COMBO):
        tip("Overlay\nShows the water's fields, forces or colliders. (F3)")
        return
    overlays.get_tree().world.activate()
    for name in (None, *overlays.offered()):
        if imgui.selectable((name or "No overlay").capitalize(), name == overlays.shown)[0]:
            paused = overlays.paused
            overlays.show(name)
            overlays.paused = paused
    imgui.end_combo()


def keys_are_free() -> bool:
    """Whether no menu, dialog or text box of the editor's is using them."""
    return not (imgui.get_io().want_text_input or imgui.is_popup_open("", imgui.PopupFlags_.any_popup))
