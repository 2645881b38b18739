"""One line of text that the player can edit."""

from __future__ import annotations

from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.layout import current_layout
from tidewright.systems.render import glyphs
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui.checks import checked
from tidewright.systems.ui.clipping import clipped
from tidewright.systems.ui.control import FocusMode, MouseFilter, SizeFlags
from tidewright.systems.ui.labels import TextControl, one_line

LONGEST = 4096
BLINK_SECONDS = 0.55


class LineEdit(TextControl):
    """While it has focus it takes the whole keyboard. Shift selects; Ctrl+A, C, X and V are as usual."""

    focus_mode: FocusMode = "all"
    mouse_filter: MouseFilter = "stop"
    size_flags_vertical: SizeFlags = "shrink_center"
    placeholder_text: str = ""
    max_length: int = 0
    """The most characters that the player may enter. 0 allows 4,096."""
    editable: bool = True

    text_changed = Signal[str]()
    """The player changed the text."""
    text_submitted = Signal[str]()
    """The player pressed Enter."""

    _takes_text = _focus_on_click = True
    _text = ""
    _caret = _mark = 0  # the selection lies between these
    _slide = _touched = 0.0

    @property
    def text(self) -> str:
        self._check_read("text")
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        self._text = one_line(checked(self, LineEdit, "text", text))
        self._caret = self._mark = len(self._text)

    def select_all(self) -> None:
        self._mark, self._caret = 0, len(self._text)

    def _get_minimum_size(self) -> Point:
        return 6 * self._em, 2 * self._em

    def _move(self, index: int, selecting: bool) -> None:
        self._caret, self._touched = min(max(index, 0), len(self._text)), self._gui.seconds
        if not selecting:
            self._mark = self._caret

    def _type(self, text: str) -> None:
        """Replace the selection."""
        if not self.editable:
            return
        (start, end), before = sorted((self._mark, self._caret)), self._text
        room = (self.max_length if self.max_length > 0 else LONGEST) - len(before) + end - start
        text = one_line(text[: max(room, 0)])
        self._text = before[:start] + text + before[end:]
        self._move(start + len(text), selecting=False)
        if self._text != before:
            self._emit("text_changed", self._text)

    def _command(self, name: str) -> bool:
        gui, (start, end) = self._gui, sorted((self._mark, self._caret))
        if gui.is_down("lctrl", "rctrl", "lcommand", "rcommand") and not gui.is_down("ralt"):
            name = {f"key:{current_layout().key_for(one)}": f"ctrl+{one}" for one in "acvx"}.get(name, name)
        match name:
            case "left" | "right" if start < end and not gui.shift:
                self._move(start if name == "left" else end, selecting=False)
            case "left" | "right":
                self._move(self._caret + (1 if name == "right" else -1), gui.shift)
            case "key:home" | "key:end":
                self._move(len(self._text) * (name == "key:end"), gui.shift)
            case "key:backspace" | "key:delete":
                if start == end and self.editable:
                    self._move(start + (1 if name == "key:delete" else -1), selecting=True)
                self._type("")
            case "ctrl+a":
                self.select_all()
            case "ctrl+c" | "ctrl+x" if start < end:
                gui.clipboard.set_clipboard_text(self._text[start:end])
                if name == "ctrl+x":
                    self._type("")
            case "ctrl+v":
                self._type(gui.clipboard.get_clipboard_text())
            case _:
                return False
        return True

    def _index_at(self, point: Vector2) -> int:
        x, offsets = (point.x - self._em / 2 + self._slide) / self._em, glyphs.offsets(self._text, False)
        return min(range(len(offsets)), key=lambda index: abs(offsets[index] - x))

    def _press(self, point: Vector2 | None) -> None:
        if point is None:
            self._emit("text_submitted", self._text)
        else:
            self._move(self._index_at(point), self._gui.shift)

    def _drag(self, point: Vector2) -> None:
        self._move(self._index_at(point), selecting=True)

    def _draw(self, canvas: Canvas) -> None:
        palette, em, size, focused = self._palette, self._em, self._size, self._focused
        radius, room = min(palette.radius, em / 2), size.x - em
        if focused:
            palette.draw_glow(canvas, (0, 0), size, radius)
        canvas.draw_rect((0, 0), size, palette.well.with_alpha(1.0), radius=radius)
        rim = palette.accent if focused else palette.dim if self._hovered else palette.faint
        canvas.draw_rect((0, 0), size, rim, radius=radius, width=1.5)
        offsets = glyphs.offsets(self._text, False)
        caret, mark = offsets[self._caret] * em, offsets[self._mark] * em
        slide = min(max(self._slide, caret - room), caret, max(offsets[-1] * em - room, 0.0))
        self._slide = slide if focused else 0.0
        left, bottom = em / 2 - self._slide, size.y / 2 - 0.6 * em
        with clipped(canvas, Rect2(Vector2(em / 2 - 2, 0), Vector2(room + 4, size.y))):
            if focused and caret != mark:
                corner, span = (left + min(caret, mark), bottom), (abs(caret - mark), 1.2 * em)
                canvas.draw_rect(corner, span, palette.accent.with_alpha(0.3), radius=2)
            color = palette.text if self._text and self.editable else palette.dim
            canvas.draw_string(self._text or one_line(self.placeholder_text), (left, size.y / 2), em, color)
            if focused and (self._gui.seconds - self._touched) / BLINK_SECONDS % 2 < 1:
                canvas.draw_rect((left + caret - 0.75, bottom), (1.5, 1.2 * em), palette.accent)
