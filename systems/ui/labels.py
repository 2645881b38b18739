"""Controls that only show something: text, an image, a prompt."""

from __future__ import annotations

from typing import Literal

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.actions import InputPort
from tidewright.systems.render import glyphs
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.storage.files import Files
from tidewright.systems.storage.images import size_of
from tidewright.systems.ui.containers import Panel
from tidewright.systems.ui.control import Control, SizeFlags

LINE_HEIGHT = 1.3
_SHARES = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}


def one_line(text: str) -> str:
    """Control characters, which fonts draw as boxes, become spaces."""
    return text if text.isprintable() else "".join(one if one.isprintable() else " " for one in text)


def elided(text: str, size: float, width: float, bold: bool = False) -> str:
    """As much of a line as fits."""
    text = one_line(text[:400])
    if glyphs.text_width(text, size, bold) <= width:
        return text
    return text[: max(_fitting(text, size, width - size, bold), 0)].rstrip() + "…"


def _fitting(text: str, size: float, width: float, bold: bool) -> int:
    return sum(offset * size <= width for offset in glyphs.offsets(text, bold)) - 1


def image_size(tree: Tree, name: str) -> Vector2:
    return Vector2(*size_of(tree.world.resource(Files).find(name)))


class TextControl(Control):
    font_size: float | None = None
    """In screen units. None takes the theme's."""

    @property
    def _em(self) -> float:
        return self._palette.font_size if self.font_size is None else max(self.font_size, 1.0)


class Label(TextControl):
    """Plain text, on as many lines as it has. Nothing in it is read as markup."""

    size_flags_vertical: SizeFlags = "shrink_center"
    text: str = ""
    autowrap: bool = False
    """Whether lines break to fit the width, which must then come from a container, anchors or a size."""
    horizontal_alignment: Literal["left", "center", "right"] = "left"
    vertical_alignment: Literal["top", "center", "bottom"] = "top"
    font_color: ColorLike | None = None
    """None takes the theme's."""
    bold: bool = False
    _lines: tuple[str, ...] = ()

    def _break_lines(self) -> tuple[str, ...]:
        paragraphs = [one_line(line) for line in self.text.replace("\r\n", "\n").split("\n")]
        width, em = self._size.x, self._em
        if not self.autowrap or width < em:
            return tuple(paragraphs)
        lines = []
        for line in glyphs.wrap("\n".join(paragraphs), em, width, self.bold):
            # A word wider than the label is cut. No glyph is narrower than a tenth of an em.
            while (count := max(_fitting(line[: int(10 * width / em)], em, width, self.bold), 1)) < len(line):
                lines.append(line[:count])
                line = line[count:]
            lines.append(line)
        return tuple(lines)

    def _get_minimum_size(self) -> Point:
        self._lines, em = self._break_lines(), self._em
        width = em if self.autowrap else max(glyphs.text_width(line, em, self.bold) for line in self._lines)
        return width, len(self._lines) * LINE_HEIGHT * em

    def _place(self, position: Vector2, size: Vector2) -> None:
        if self.autowrap and size.x != self._size.x:
            self._invalidate()
        super()._place(position, size)

    def _draw(self, canvas: Canvas) -> None:
        em, (width, height), align = self._em, self._size, self.horizontal_alignment
        pitch, color = LINE_HEIGHT * em, self.font_color or self._palette.text
        top = height - (height - pitch * len(self._lines)) * _SHARES[self.vertical_alignment]
        on_panel = any(isinstance(one, Panel) for one in self._lineage())
        shadow = None if on_panel else self._palette.panel.with_alpha(0.8)
        for index, line in enumerate(self._lines):
            place = width * _SHARES[align], top - (index + 0.5) * pitch
            canvas.draw_string(line, place, em, color, align=align, bold=self.bold, shadow=shadow)


class TextureRect(Control):
    """An image. With no size or minimum size of its own, it is a screen unit to a pixel."""

    texture: str = ""
    """A file name, relative to the game's folder or to the engine's art."""
    stretch_mode: Literal["keep_aspect_centered", "scale"] = "keep_aspect_centered"
    _natural = ("", Vector2())

    def _get_minimum_size(self) -> Point:
        if self._natural[0] != self.texture:
            size = image_size(self.get_tree(), self.texture) if self.texture else Vector2()
            self._natural = self.texture, size
        return Vector2() if self.custom_minimum_size else self._wanted_size or self._natural[1]

    def _draw(self, canvas: Canvas) -> None:
        (texture, natural), size = self._natural, self._size
        if texture:
            if self.stretch_mode == "keep_aspect_centered":
                size = natural * min(size.x / natural.x, size.y / natural.y)
            canvas.draw_texture(texture, self._size / 2, size)


class ActionPrompt(TextControl):
    """A key cap for an action and some text. It follows remapping and the device that the seat last used.

    It is empty, and takes no room, for a bot's seat and in a replay.
    """

    size_flags_vertical: SizeFlags = "shrink_center"
    action: str = ""
    seat: int = 0
    text: str = ""
    _label = ""

    def _current(self) -> str:
        port = self.get_tree().world.resource(InputPort)
        if self.action:
            port.map.check(self.action)
        return port.seating.prompt(self.action, self.seat) if port.seating and self.action else ""

    def _process(self, delta: float) -> None:
        if self._current() != self._label:
            self._invalidate()

    def _get_minimum_size(self) -> Point:
        self._label, size = self._current(), 0.75 * self._em
        cap = max(glyphs.text_width(self._label, size, True) + size, size * 1.7)
        text = size / 2 + glyphs.text_width(one_line(self.text), size * 1.1) if self.text else 0.0
        return (cap + text, 2 * size) if self._label else (0.0, 0.0)

    def _draw(self, canvas: Canvas) -> None:
        if self._label:
            size, middle = 0.75 * self._em, self._size.y / 2
            left = canvas.draw_prompt(self._label, (0, middle), size) + size / 2
            palette, text = self._palette, one_line(self.text)
            canvas.draw_string(text, (left, middle), size * 1.1, palette.text, shadow=palette.panel)
