"""A list to search and choose from, in a popup or a dialog."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from imgui_bundle import imgui

from tidewright.editor.docks.inspector_dock import rows
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import tip

WIDTH, MOST_ROWS = 320.0, 12


class Choice(NamedTuple):
    label: str
    value: Any
    remark: str = ""
    help: str = ""
    enabled: bool = True
    decorate: Callable[[], None] | None = None
    """Draws over the right end of its row."""


class Picker:
    def __init__(self, choices: Iterable[Choice] = (), hint: str = "Search") -> None:
        self.hint, self.query = hint, ""
        self._all = self._shown = list(choices)
        self._cursor = 0

    def draw(self, height: int = MOST_ROWS, chosen: Any = None, takes_text: bool = False) -> Choice | None:
        """With `takes_text`, Enter gives what was typed."""
        if (query := rows.search_box(self.hint, self.hint, self.query)) != self.query:
            found = (one for one in self._all if rows.matches(query, one.label))
            self._shown = sorted(found, key=lambda one: not one.label.lower().startswith(query.lower()))
            self.query, self._cursor = query, 0
        typing = imgui.is_item_active()
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
        down, up = (
            typing and imgui.is_key_pressed(key) for key in (imgui.Key.down_arrow, imgui.Key.up_arrow)
        )
        shown = self._shown
        if takes_text and query.strip() and all(one.label != query.strip() for one in shown[:1]):
            shown = [Choice(query.strip(), query.strip(), "new"), *shown]
        self._cursor = max(min(self._cursor + down - up, len(shown) - 1), 0)
        result = shown[self._cursor] if entered and shown else None
        pitch = imgui.get_frame_height() + rows.GAP
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(rows.GAP, rows.GAP))
        imgui.begin_child(f"{self.hint} list", (0, pitch * height))
        if down or up:
            imgui.set_scroll_y(pitch * (self._cursor - height // 2))
        clipper = imgui.ListClipper()
        clipper.begin(len(shown), pitch)
        while clipper.step():
            for index in range(clipper.display_start, clipper.display_end):
                lit = index == self._cursor if typing else shown[index].value == chosen
                result = shown[index] if self._row(shown[index], index, lit) else result
        if not shown:
            rows.note("Type a name." if takes_text else "Nothing matches.")
        imgui.end_child()
        imgui.pop_style_var()
        return result if result and result.enabled else None

    def _row(self, choice: Choice, index: int, lit: bool) -> bool:
        imgui.push_id(index)
        flags, side = imgui.SelectableFlags_.no_auto_close_popups, imgui.get_frame_height()
        clicked = imgui.selectable(f"##{choice.label}", lit, flags, (0, side))[0]
        imgui.pop_id()
        left, right = imgui.get_item_rect_min().x + rows.PAD, imgui.get_item_rect_max().x - rows.PAD
        right -= side * bool(choice.decorate)
        rows.clipped(choice.label, style.TEXT if choice.enabled else style.DIM, left, right)
        if (left := left + imgui.calc_text_size(choice.label).x + 10) < right - 30:
            rows.clipped(choice.remark, style.DIM, left, right)
        if choice.decorate:
            choice.decorate()
        tip(choice.help)
        return clicked


class Popups:
    """One picker is open at a time."""

    def __init__(self) -> None:
        self._picker, self._height = Picker(), 1

    def pick(
        self, id: str, opened: bool, choices: Callable[[], Iterable[Choice]], takes_text: bool = False
    ) -> Choice | None:
        """Call it after the button, which `opened` it in this frame or not."""
        if opened:
            listed = list(choices())
            self._picker = Picker(listed, "Name" if takes_text else "Search")
            self._height = min(len(listed) + takes_text, MOST_ROWS)
        if not rows.begin_dropdown(id, opened, self._height + 1, WIDTH):
            return None
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        result = self._picker.draw(max(self._height, 2), takes_text=takes_text)
        rows.end_dropdown(result is not None)
        return result
