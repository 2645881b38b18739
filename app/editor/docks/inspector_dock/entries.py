"""Numbers, text and colours, which take a while to enter and are committed once."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from imgui_bundle import imgui

from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.scalars import clamp
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock.slots import Slot, tidy
from tidewright.editor.gui import style
from tidewright.tools.inspector import values

_ANGLES = {"rad": "°", "rad/s": "°/s"}
_PICKER = imgui.ColorEditFlags_.alpha_bar | imgui.ColorEditFlags_.no_side_preview | imgui.ColorEditFlags_.hdr


@dataclass
class _Typing:
    id: int
    slot: Slot
    first: str
    text: str
    parse: Callable[[str], Any]
    begun: bool = True
    """False until its box has the keyboard."""
    frame: int = 0
    """The last in which it was drawn."""


@dataclass
class _Drag:
    id: int
    value: Any
    step: float = 0.0
    limits: tuple[float, ...] = ()
    raw: Any = None
    """What was last shown."""


def _step(value: float, unit: str, quantity: Quantity, whole: bool) -> float:
    """For each pixel of a drag."""
    if unit.startswith("°"):
        return 1.0
    span = quantity.high - quantity.low
    size = span if 0 < span <= 10 else 3 * abs(value) or 1
    step = 10.0 ** (math.floor(math.log10(size)) - 2)
    return max(step, 0.1) if whole else clamp(step, 0.01, 0.1) if unit == "m" else step


def _color_raw(channels: list[float]) -> Any:
    if all(0 <= part <= 1 for part in channels):
        return values.show(Color(*channels))
    return [round(max(part, 0.0), 3) for part in channels]


class Entries:
    """One is typed in or dragged at a time."""

    def __init__(self, refuse: Callable[[str, str], None], cancel: Callable[[], None]) -> None:
        """`refuse` is given a slot's id and the cause. `cancel` takes back what a drag has shown."""
        self._refuse, self._cancel = refuse, cancel
        self._typing: _Typing | None = None
        self._drag: _Drag | None = None
        self._tabbed = -1
        """The frame in which the next box is to take the keyboard."""
        self.opening = ""
        """The id of a number that was None, and was clicked so as to be typed."""

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def settle(self) -> None:
        """Call once a frame. What was typed counts even if its row has gone with the selection."""
        if self._typing and self._typing.frame < imgui.get_frame_count() - 1:
            self._accept()
        if self._drag and not (imgui.is_any_item_active() or imgui.is_mouse_released(0)):
            self._abandon()

    def number(self, slot: Slot, quantity: Quantity, whole: bool, width: float, axis: Color | None) -> None:
        id, angle = imgui.get_id(f"##{slot.id}"), quantity.unit in _ANGLES
        unit, value = _ANGLES.get(quantity.unit, quantity.unit), math.degrees(slot.raw) if angle else slot.raw

        def stored(shown: float) -> float:
            return tidy(clamp(math.radians(shown) if angle else shown, quantity.low, quantity.high), whole)

        def parse(text: str) -> float:
            default = slot.info.default if slot.info else None
            unbounded = any(isinstance(one, float) and math.isinf(one) for one in (slot.raw, default))
            return stored(values.parse(text.strip().removesuffix(unit), 0 if whole else 0.0, unbounded))

        exact = f"{value:.12g}" if angle else repr(tidy(value, whole))
        if self._takes_tab() or self.opening == slot.id:
            self.opening = ""
            self._begin(_Typing(id, slot, exact, exact, parse, begun=False))
        if self._typing and self._typing.id == id:
            self.text(slot, width, exact, parse)
            return
        drag = self._drag if self._drag and self._drag.id == id else None
        if drag and drag.raw is not None:
            value = math.degrees(drag.raw) if angle else drag.raw
        pressed = rows.well(slot.id, values.show(value), width, style.DIM if slot.mixed else style.TEXT, unit)
        if axis:
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            stripe = (low.x, low.y + 4), (low.x + 2, high.y - 4)
            imgui.get_window_draw_list().add_rect_filled(*stripe, style.packed(axis), 1)
        if imgui.is_item_hovered() or drag:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if imgui.is_item_active() and imgui.is_mouse_dragging(0, 3):
            start = value if math.isfinite(value) else 0.0
            limits = tuple(math.degrees(end) if angle else end for end in (quantity.low, quantity.high))
            self._drag = drag or _Drag(id, start, _step(start, unit, quantity, whole), limits)
            self._dragged(self._drag, slot, stored, first=drag is None)
        elif drag and not imgui.is_item_active():
            self._drag = None
            slot.put(drag.raw)
        elif pressed:
            self._begin(_Typing(id, slot, exact, exact, parse, begun=False))

    def text(
        self, slot: Slot, width: float, text: str, parse: Callable[[str], Any] = str, lines: int = 1
    ) -> None:
        label = f"##{slot.id}"
        id = imgui.get_id(label)
        typing = self._typing if self._typing and self._typing.id == id else None
        if (typing and not typing.begun) or self._takes_tab():
            imgui.set_keyboard_focus_here()
        shown = typing.text if typing else text
        imgui.push_style_color(
            imgui.Col_.text, style.rgba(style.DIM if slot.mixed and not typing else style.TEXT)
        )
        if lines > 1:
            height = imgui.get_frame_height() + (lines - 1) * imgui.get_text_line_height()
            shown = imgui.input_text_multiline(
                label, shown, (width, height), imgui.InputTextFlags_.word_wrap
            )[1]
        else:
            imgui.set_next_item_width(width)
            flags = imgui.InputTextFlags_.auto_select_all | imgui.InputTextFlags_.elide_left
            shown = imgui.input_text(label, shown, flags)[1]
        imgui.pop_style_color()
        if imgui.is_item_active():
            typing = typing or self._begin(_Typing(id, slot, text, text, parse))
            typing.begun = True
        if typing is None:
            return
        typing.text = shown
        typing.frame = imgui.get_frame_count()
        if imgui.is_key_pressed(imgui.Key.escape, False):
            self._typing = None
        elif typing.begun and imgui.is_key_pressed(imgui.Key.tab, False) and not imgui.get_io().key_shift:
            self._tabbed = imgui.get_frame_count()
            self._accept()
        elif typing.begun and not imgui.is_item_active():
            self._accept(insisted=slot.mixed and imgui.is_key_pressed(imgui.Key.enter, False))

    def color(self, slot: Slot, color: Color, width: float) -> None:
        id = imgui.get_id(f"##{slot.id}")
        drag = self._drag if self._drag and self._drag.id == id else None
        color = Color(*drag.value) if drag else color
        fill = style.WELL.lerp(Color(*(min(part, 1.0) for part in color[:3])), min(color.a, 1.0))
        ink = style.BACKGROUND if 0.3 * fill.r + 0.6 * fill.g + 0.1 * fill.b > 0.5 else style.TEXT
        opened = rows.well(slot.id, values.show(color), width, ink, fill=fill)
        if not rows.begin_dropdown(slot.id, opened, 11):
            return
        imgui.set_next_item_width(250)
        moved, channels = imgui.color_picker4("##Colour", list(color), _PICKER)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            self._abandon()
        elif moved or drag:
            raw, done = _color_raw(list(channels)), not imgui.is_any_item_active()
            self._drag = None if done else _Drag(id, list(channels), raw=raw)
            if done or not drag or raw != drag.raw:
                slot.put(raw, final=done)
        rows.end_dropdown()

    def _dragged(self, drag: _Drag, slot: Slot, stored: Callable[[float], float], first: bool) -> None:
        io = imgui.get_io()
        if imgui.is_key_pressed(imgui.Key.escape, False):
            self._abandon()
            return
        step = drag.step / 10 if io.key_shift else drag.step
        places = 0 if io.key_ctrl else max(-round(math.log10(step)), 0)
        moved = drag.value + step * (imgui.get_mouse_drag_delta(0, 0).x if first else io.mouse_delta.x)
        drag.value = clamp(moved, *drag.limits)
        if (raw := stored(round(drag.value, places))) != drag.raw:
            drag.raw = raw
            slot.put(raw, final=False)

    def _abandon(self) -> None:
        imgui.internal.clear_active_id()
        self._drag = None
        self._cancel()

    def _takes_tab(self) -> bool:
        if takes := self._tabbed == imgui.get_frame_count():
            self._tabbed = -1
        return takes

    def _begin(self, typing: _Typing) -> _Typing:
        self._accept()
        self._typing, typing.frame = typing, imgui.get_frame_count()
        return typing

    def _accept(self, insisted: bool = False) -> None:
        typing, self._typing = self._typing, None
        if typing and typing.text != typing.first:
            try:
                typing.slot.put(typing.parse(typing.text))
            except InvalidValueError as error:
                self._refuse(typing.slot.id, str(error))
        elif typing and insisted:
            typing.slot.put(typing.slot.raw)
