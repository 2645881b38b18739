"""A list to search and choose from, in a popup or a dialog."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.editor.docks import rows
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.editor.workbench import Workbench

WIDTH, DIALOG_WIDTH, INDENT, HELP_HEIGHT = 320.0, 560.0, 16.0, 104.0
MOST_ROWS = 12


class Choice(NamedTuple):
    label: str
    value: Any
    remark: str = ""
    help: str = ""
    enabled: bool = True
    decorate: Callable[[], None] | None = None
    """Draws over the right end of its row."""
    icon: tuple[str, Color] | None = None
    depth: int = 0
    is_own: bool = False
    """The project's come before the engine's."""


def _rank(choice: Choice, query: str) -> int | None:
    """Lower is better, and None is no match."""
    name, words = choice.label.lower(), query.lower().split()
    wanted = "".join(words)
    tests = (
        wanted in (name, name.removesuffix("2d")),
        name.startswith(wanted),
        rows.matches(query, name),
        all(re.search(rf"\b{re.escape(word)}", choice.help.lower()) for word in words),
        re.match(".*?".join(map(re.escape, wanted[:12])), name),
    )
    return next((number for number, passed in enumerate(tests) if passed), None)


class Picker:
    def __init__(self, choices: Iterable[Choice] = (), hint: str = "Search") -> None:
        self.hint, self.query = hint, ""
        self.current: Choice | None = None
        """The one that Enter would take."""
        self._all = self._shown = list(choices)
        self._cursor = 0

    def draw(
        self, height: int = MOST_ROWS, chosen: Any = None, takes_text: bool = False, clicks: int = 1
    ) -> Choice | None:
        """With `takes_text`, Enter gives what was typed. Fewer `clicks` than it asks move the cursor."""
        if typed := (query := rows.search_box(self.hint, self.hint, self.query)) != self.query:
            self._find(query)
        typing = imgui.is_item_active()
        entered = imgui.is_item_deactivated() and is_entered()
        down, up = (
            typing and imgui.is_key_pressed(key) for key in (imgui.Key.down_arrow, imgui.Key.up_arrow)
        )
        shown = self._shown
        if takes_text and query.strip() and all(one.label != query.strip() for one in shown[:1]):
            shown = [Choice(query.strip(), query.strip(), "new"), *shown]
        self._cursor = max(min(self._cursor + down - up, len(shown) - 1), 0)
        pitch = imgui.get_frame_height() + rows.GAP
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(rows.GAP, rows.GAP))
        imgui.begin_child(f"{self.hint} list", (0, pitch * height))
        if typed or down or up:
            imgui.set_scroll_y(max(pitch * (self._cursor - height // 2), 0))
        clipper = imgui.ListClipper()
        clipper.begin(len(shown), pitch)
        while clipper.step():
            for index in range(clipper.display_start, clipper.display_end):
                lit = index == self._cursor if typing or clicks > 1 else shown[index].value == chosen
                if self._row(shown[index], index, lit):
                    self._cursor = index
                    entered |= imgui.get_io().mouse_clicked_last_count[0] >= clicks
        if not shown:
            rows.note("Type a name." if takes_text else "Nothing matches.")
        imgui.end_child()
        imgui.pop_style_var()
        self.current = shown[self._cursor] if shown else None
        return self.current if entered and self.current and self.current.enabled else None

    def _find(self, query: str) -> None:
        ranks = ((_rank(choice, query), choice) for choice in self._all)
        found = [(number, choice._replace(depth=0)) for number, choice in ranks if number is not None]
        found.sort(key=lambda pair: (not pair[1].enabled, pair[0], not pair[1].is_own, len(pair[1].label)))
        self._shown = [choice for _, choice in found] if query.strip() else self._all
        self.query, self._cursor = query, 0

    def _row(self, choice: Choice, index: int, lit: bool) -> bool:
        imgui.push_id(index)
        flags, side = imgui.SelectableFlags_.no_auto_close_popups, imgui.get_frame_height()
        clicked = imgui.selectable(f"##{choice.label}", lit, flags, (0, side))[0]
        imgui.pop_id()
        left = imgui.get_item_rect_min().x + rows.PAD + INDENT * choice.depth
        right = imgui.get_item_rect_max().x - rows.PAD - side * bool(choice.decorate)
        if choice.icon:
            rows.clipped(*choice.icon, left, right)
            left += side
        rows.clipped(choice.label, style.TEXT if choice.enabled else style.DIM, left, right)
        if (left := left + imgui.calc_text_size(choice.label).x + 10) < right - 30:
            rows.clipped(choice.remark, style.DIM, left, right)
        if choice.decorate:
            choice.decorate()
        tip(choice.help)
        return clicked


def is_entered() -> bool:
    return any(imgui.is_key_pressed(key, False) for key in (imgui.Key.enter, imgui.Key.keypad_enter))


def ask_to_pick(
    bench: Workbench, title: str, choices: Sequence[Choice], verb: str, take: Callable[[Any], object]
) -> None:
    """A dialog, with the help of the current choice beneath the list."""
    picker, has_help = Picker(choices), any(choice.help for choice in choices)

    def draw() -> bool:
        if not (imgui.is_any_item_active() or imgui.is_any_mouse_down() or imgui.is_mouse_released(0)):
            imgui.set_keyboard_focus_here()
        room = imgui.get_main_viewport().size.y * 0.85 - HELP_HEIGHT - 130
        lines = min(len(choices) + 1, int(room / (imgui.get_frame_height() + rows.GAP)), 2 * MOST_ROWS)
        taken, choice = picker.draw(max(lines, 3), clicks=2), picker.current
        imgui.separator()
        if has_help:
            imgui.begin_child("Help", (0, HELP_HEIGHT if len(choices) > 20 else HELP_HEIGHT / 2))
            if choice:
                colored(choice.label, style.ACCENT)
                colored(choice.help, style.TEXT if choice.enabled else style.ERROR, wrapped=True)
            imgui.end_child()
        imgui.begin_disabled(not (choice and choice.enabled))
        taken = choice if imgui.button(verb, (90, 0)) else taken
        imgui.end_disabled()
        if taken:
            with bench.editor.reporting():
                take(taken.value)
        imgui.same_line()
        return imgui.button("Cancel") or bool(taken)

    bench.dialogs.show(title, draw, DIALOG_WIDTH)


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
