"""Draws rows as a tree, and takes the mouse and the arrow keys. Only the rows in sight cost anything."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Generic, Literal

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.docks.scene_dock.listing import K, Look, Mark, Rows
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import tip

ROW, INDENT, ARROW, ICON, MARK = 23.0, 13.0, 15.0, 23.0, 20.0
LEAST_NAME = 70.0
"""Indents stop growing where they would leave a name less than this."""
UNFOLD_SECONDS, SCROLL_SPEED = 0.7, 500.0
Zone = Literal["before", "into", "after"]


class TreeView(Generic[K]):
    """It changes nothing but folds and the selection. A subclass that edits overrides the hooks."""

    def __init__(self, rows: Rows[K]) -> None:
        self.rows = rows
        self.renaming: K | None = None
        self._draft: str | None = None
        self._selection: list[K] = []
        self._chosen: set[K] = set()
        self._anchor: K | None = None
        """Where a range starts. It ends at the last of the selection."""
        self._sought: K | None = None
        self._doubled, self._drawn = False, 0
        self._lingering: tuple[K | None, float] = None, 0.0
        self._later: list[Callable[[], object]] = []

    def offer(self, key: K, look: Look) -> None:
        """The row is ImGui's last item."""

    def accept(self, key: K | None, zone: Zone) -> None:
        """Something is dragged over the last item: a row, or the room beneath them."""

    def ask_rename(self, key: K) -> None: ...
    def rename(self, key: K, name: str) -> None: ...
    def draw_menu(self) -> None: ...

    def later(self, action: Callable[[], object]) -> None:
        """Once the rows have been drawn, since an edit changes them."""
        self._later.append(action)

    def start_renaming(self, key: K) -> None:
        self.renaming, self._draft = key, None
        self.scroll_to(key)

    def scroll_to(self, key: K) -> None:
        self._sought = key
        self.rows.reveal(key)

    def is_chosen(self, key: K) -> bool:
        return key in self._chosen

    def draw(self) -> None:
        rows, self._later = self.rows, []
        imgui.begin_child("Nodes", window_flags=imgui.WindowFlags_.no_nav_inputs)
        rows.refresh()
        self._take_keys()
        self._follow_selection()
        rows.refresh()
        was_hidden, self._drawn = self._drawn < imgui.get_frame_count() - 1, imgui.get_frame_count()
        if self.renaming not in rows.index or (was_hidden and self._draft is not None):
            self.renaming = None
        self._scroll()
        top, clipper = imgui.get_cursor_pos_y(), imgui.ListClipper()
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(0, 0))
        clipper.begin(len(rows.rows), ROW)
        if self.renaming is not None:
            clipper.include_item_by_index(rows.index[self.renaming])
        while clipper.step():
            for key, depth in rows.rows[clipper.display_start : clipper.display_end]:
                imgui.push_id(str(key))
                self._draw_row(key, depth)
                imgui.pop_id()
        imgui.set_cursor_pos_y(top + ROW * len(rows.rows))
        self._draw_room()
        imgui.pop_style_var()
        if imgui.is_window_hovered() and imgui.is_mouse_released(1):
            imgui.open_popup("Menu")
        self.draw_menu()
        imgui.end_child()
        for action in self._later:
            action()

    def _follow_selection(self) -> None:
        selection = self.rows.selection()
        if selection is not self._selection and selection != self._selection:
            if fresh := [key for key in selection if key not in self._chosen]:
                for key in fresh:
                    self.rows.reveal(key)
                self._sought = fresh[-1]
            self._chosen = set(selection)
            if self._anchor not in self._chosen:
                self._anchor = selection[-1] if selection else None
        self._selection = selection

    def _scroll(self) -> None:
        scroll, height = imgui.get_scroll_y(), imgui.get_window_height()
        if self._sought is not None and self._sought in self.rows.index:
            y = ROW * self.rows.index[self._sought]
            if not scroll - ROW <= y <= scroll + height:
                imgui.set_scroll_y(y - height / 2)
            else:
                imgui.set_scroll_y(min(y, max(scroll, y + ROW - height)))
        self._sought = None
        if self._is_dragged_over(imgui.is_window_hovered):
            y = imgui.get_mouse_pos().y - imgui.get_window_pos().y
            if way := (y > height - ROW) - (y < ROW):
                imgui.set_scroll_y(scroll + way * SCROLL_SPEED * imgui.get_io().delta_time)

    @staticmethod
    def _is_dragged_over(is_hovered: Callable[[int], bool]) -> bool:
        held = imgui.internal.is_drag_drop_active()
        return held and is_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)

    def _choose(self, key: K, extend: bool = False, toggle: bool = False) -> None:
        rows = self.rows
        if extend and self._anchor is not None and self._anchor in rows.index:
            first, last = rows.index[self._anchor], rows.index[key]
            step = 1 if last >= first else -1
            rows.select([rows.rows[number][0] for number in range(first, last + step, step)])
            return
        others = [one for one in self._selection if one != key] if toggle else []
        self._anchor = key
        rows.select(others if toggle and key in self._chosen else [*others, key])

    def _take_keys(self) -> None:
        """While the dock has the focus, they are its own and not the viewport's."""

        def pressed(key: imgui.Key, modifier: int = 0) -> bool:
            flags = imgui.InputFlags_.repeat | imgui.InputFlags_.route_from_root_window
            return imgui.shortcut(key.value | modifier, flags) and not imgui.get_io().want_text_input

        rows, keys, page = self.rows, imgui.Key, int(imgui.get_window_height() / ROW) - 1
        if not rows.rows:
            return
        here = rows.index.get(self._selection[-1], -1) if self._selection else -1
        places = {keys.up_arrow: here - 1, keys.down_arrow: here + 1, keys.page_up: here - page}
        places |= {keys.page_down: here + page, keys.home: 0, keys.end: len(rows.rows)}
        for key, place in places.items():
            for modifier in (0, keys.mod_shift.value):
                if pressed(key, modifier):
                    self._sought = rows.rows[min(max(place, 0), len(rows.rows) - 1)][0]
                    self._choose(self._sought, extend=bool(modifier))
        left, right, row = pressed(keys.left_arrow), pressed(keys.right_arrow), rows.rows[max(here, 0)][0]
        if (left or right) and rows.has_children(row) and rows.is_open(row) == left and not rows.search:
            rows.fold(row, right)
        elif left and (parent := rows.parent(row)) is not None:
            self._choose(parent)
        elif right and rows.has_children(row) and here + 1 < len(rows.rows):
            self._choose(rows.rows[here + 1][0])

    def _draw_row(self, key: K, depth: int) -> None:
        rows, look, canvas = self.rows, self.rows.look(key), imgui.get_window_draw_list()
        corner, width = Vector2(*imgui.get_cursor_screen_pos()), imgui.get_content_region_avail().x
        end = corner + (width, ROW)
        deepest = max(int((width - ARROW - ICON - LEAST_NAME - 2 * MARK) / INDENT), 1)
        left, right = corner.x + INDENT * min(depth, deepest), end.x - MARK * len(look.marks)
        hovered = imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(corner, end)
        if key in self._chosen or hovered:
            color = style.CHOSEN if key in self._chosen else style.RAISED.with_alpha(0.6)
            canvas.add_rect_filled(corner, end, style.packed(color), 3)
        for level in range(min(depth, deepest)):
            x = round(corner.x + INDENT * level + ARROW / 2)
            canvas.add_rect_filled((x, corner.y), (x + 1, end.y), style.packed(style.DIM.with_alpha(0.16)))
        if rows.has_children(key) and not rows.search:
            is_open = rows.is_open(key)
            imgui.set_cursor_screen_pos((left, corner.y))
            if imgui.invisible_button(f"{'Fold' if is_open else 'Unfold'} {look.name}", (ARROW, ROW)):
                rows.fold(key, not is_open, deep=imgui.get_io().key_shift)
            _draw_icon(
                style.icon("angle-down" if is_open else "angle-right"), left, ARROW, corner.y, style.DIM
            )
        left += ARROW
        is_dim = look.is_dim or (bool(rows.search) and not rows.matches(key))
        _draw_icon(look.icon[0], left, ICON - 4, corner.y, look.icon[1].with_alpha(0.55 if is_dim else 1.0))
        if key == self.renaming:
            imgui.set_cursor_screen_pos((left + ICON - 3, corner.y))
            self._draw_name_box(key, look.name)
        else:
            imgui.set_cursor_screen_pos((left, corner.y))
            pressed = imgui.invisible_button(look.name, (max(right - left, 1), ROW))
            self._take_mouse(key, look, pressed, Vector2(left, corner.y), end)
            _draw_name(look, Vector2(left + ICON, corner.y), right, style.DIM if is_dim else style.TEXT)
            for number, mark in enumerate(look.marks):
                self._draw_mark(mark, right + MARK * number, corner.y)
        imgui.set_cursor_screen_pos(corner)
        imgui.dummy((width, ROW))
        if hovered and imgui.is_mouse_clicked(1) and key not in self._chosen:
            self._choose(key)

    def _take_mouse(self, key: K, look: Look, pressed: bool, corner: Vector2, end: Vector2) -> None:
        """It is chosen on release, so that a node can be dragged to another's property."""
        io = imgui.get_io()
        if imgui.is_item_activated():
            self._doubled = imgui.is_mouse_double_clicked(0) and not (io.key_ctrl or io.key_shift)
        if pressed:
            self._choose(key, io.key_shift, io.key_ctrl)
            if self._doubled:
                self.later(functools.partial(self.ask_rename, key))
        tip(f"{look.name}\n{look.help}")
        self.offer(key, look)
        if not self._is_dragged_over(imgui.is_item_hovered):
            return
        share, rows = (io.mouse_pos.y - corner.y) / ROW, self.rows
        zone: Zone = "before" if share < 0.25 else "after" if share > 0.75 else "into"
        zone = "into" if rows.parent(key) is None else zone
        canvas, color = imgui.get_window_draw_list(), style.packed(style.ACCENT)
        if zone == "into":
            canvas.add_rect(corner - (2, 0), end, color, 3)
        else:
            inside = zone == "after" and rows.has_children(key) and rows.is_open(key)
            y = corner.y if zone == "before" else end.y
            canvas.add_rect_filled((corner.x + INDENT * inside, y - 1), (end.x, y + 1), color)
        if zone != "into" or self._lingering[0] != key:
            self._lingering = key, imgui.get_time()
        elif imgui.get_time() > self._lingering[1] + UNFOLD_SECONDS and not rows.is_open(key):
            rows.fold(key, True)
        self.accept(key, zone)

    def _draw_name_box(self, key: K, name: str) -> None:
        """Esc puts the old name back, which then changes nothing."""
        if self._draft is None:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(3, (ROW - style.FONT_SIZE) / 2))
        shown = name if self._draft is None else self._draft
        self._draft = imgui.input_text("##New name", shown, imgui.InputTextFlags_.auto_select_all)[1]
        imgui.pop_style_var()
        if imgui.is_item_deactivated():
            self.renaming = None
            if self._draft != name:
                self.later(functools.partial(self.rename, key, self._draft))

    def _draw_mark(self, mark: Mark, x: float, y: float) -> None:
        if mark.icon:
            imgui.set_cursor_screen_pos((x, y))
            if imgui.invisible_button(mark.label, (MARK, ROW)) and mark.run:
                self.later(mark.run)
            lit = mark.run and imgui.is_item_hovered()
            icon = style.icon(mark.icon)  # "%" is the text font's, which is lighter
            _draw_icon(icon, x, MARK, y, style.TEXT if lit else mark.color, 1.1 if icon == "%" else 0.88)
            tip(f"{mark.label}\n{mark.help}".strip())

    def _draw_room(self) -> None:
        """Beneath the rows."""
        corner, room = Vector2(*imgui.get_cursor_screen_pos()), imgui.get_content_region_avail()
        if imgui.invisible_button("Beneath the nodes", (max(room.x, 1), max(room.y, ROW))):
            self.rows.select([])
        if self._is_dragged_over(imgui.is_item_hovered):
            start, end = corner + (INDENT + ARROW, 0), corner + (room.x, 2)
            imgui.get_window_draw_list().add_rect_filled(start, end, style.packed(style.ACCENT))
            self.accept(None, "into")
        if hint := self.hint():
            font, color = imgui.get_font(), style.packed(style.DIM)
            imgui.get_window_draw_list().add_text(
                font, style.FONT_SIZE, corner + (4, 8), color, hint, wrap_width=room.x - 8
            )

    def hint(self) -> str:
        return "No node has that in its name or its class." * (bool(self.rows.search) and not self.rows.rows)


def _draw_icon(icon: str, x: float, width: float, y: float, color: Color, scale: float = 1.0) -> None:
    size = Vector2(*imgui.calc_text_size(icon)) * scale
    corner = Vector2(x, y) + (Vector2(width, ROW) - size) / 2
    font_size = imgui.get_font_size() * scale
    imgui.get_window_draw_list().add_text(imgui.get_font(), font_size, corner, style.packed(color), icon)


def _draw_name(look: Look, corner: Vector2, right: float, color: Color) -> None:
    x, y = corner.x, corner.y + (ROW - imgui.get_font_size()) / 2
    for text, tint in ((look.name.replace("##", "# #"), color), (look.note, style.DIM)):
        if text and x < right - 12:
            imgui.push_style_color(imgui.Col_.text, style.rgba(tint))
            size = imgui.calc_text_size(text)
            canvas, end = imgui.get_window_draw_list(), (right, y + ROW)
            imgui.internal.render_text_ellipsis(canvas, (x, y), end, right, text, size)
            imgui.pop_style_color()
            x += size.x + 7
