"""Controls that only show something: text, an image, a prompt."""

from __future__ import annotations

from typing import Literal

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.color import ColorLike
from tidewright.ecs.world.messages import shown_text
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.input.actions import InputPort
from tidewright.systems.render import glyphs
from tidewright.systems.render.canvas import Align, Canvas
from tidewright.systems.storage.files import Files
from tidewright.systems.storage.images import size_of
from tidewright.systems.text.segments import is_right_to_left, one_line
from tidewright.systems.text.typeface import GameFonts
from tidewright.systems.translation.server import translated, translations_of
from tidewright.systems.ui.containers import Panel
from tidewright.systems.ui.control import Control, SizeFlags
from tidewright.systems.ui.theme import enlarged

LINE_HEIGHT = 1.3
_SHARES = {"left": 0.0, "top": 0.0, "center": 0.5, "right": 1.0, "bottom": 1.0}
_MIRRORED: dict[Align, Align] = {"left": "right", "center": "center", "right": "left"}


def elided(text: str, size: float, width: float, bold: bool = False) -> str:
    """As much of a line as fits."""
    text = one_line(shown_text(text)[:400])
    if glyphs.text_width(text, size, bold) <= width:
        return text
    return text[: glyphs.fitting(text, size, width - size, bold)].rstrip() + "…"


def size_within(text: str, size: float, scale: float, width: float, bold: bool = False) -> float:
    """A line's font size, enlarged as far as its room allows."""
    fitting = 0.99 * size * width / max(glyphs.text_width(one_line(text[:400]), size, bold), 1.0)
    return max(size, min(enlarged(size, scale), fitting))


def image_size(tree: Tree, name: str) -> Vector2:
    return Vector2(*size_of(tree.world.resource(Files).find(name)))


class TextControl(Control):
    font_size: float | None = None
    """In screen units. None takes the theme's."""
    font: str = ""
    """A font file's name. "" takes the theme's, or else the game's."""
    _games_font = ""
    _has_translations = False

    def _attached(self) -> None:
        super()._attached()
        world = self.get_tree().world
        self._games_font = world.resource(GameFonts).default if world.has_resource(GameFonts) else ""
        self._has_translations = bool(translations_of(self._tree).by_locale)

    @property
    def _font(self) -> str:
        return self.font or self._palette.font or self._games_font

    def _shown(self, text: str) -> str:
        """In the player's language."""
        if not self._has_translations:
            return shown_text(text)
        modes = (one.auto_translate_mode for one in self._lineage())
        disabled = next((mode for mode in modes if mode != "inherit"), "") == "disabled"
        return shown_text(text) if disabled else translated(self._tree, text)

    def _text_varies(self) -> bool:
        return self._has_translations or not glyphs.is_plain(one_line(getattr(self, "text", "")))

    @property
    def _em(self) -> float:
        size, palette = self.font_size, self._palette
        return palette.font_size if size is None else enlarged(max(size, 1.0), palette.scale)


class Label(TextControl):
    """Plain text, on as many lines as it has. Nothing in it is read as markup."""

    size_flags_vertical: SizeFlags = "shrink_center"
    text: str = ""
    autowrap: bool = False
    """Whether lines break to fit the width, which must then come from a container, anchors or a size."""
    horizontal_alignment: Literal["left", "center", "right"] = "left"
    """Left and right change places for a paragraph that runs right to left."""
    vertical_alignment: Literal["top", "center", "bottom"] = "top"
    font_color: ColorLike | None = None
    """None takes the theme's."""
    bold: bool = False
    _lines: tuple[str, ...] = ()
    _only_drawn = ("modulate", "font_color")

    def _break_lines(self) -> tuple[str, ...]:
        paragraphs = [one_line(line) for line in self._shown(self.text).replace("\r\n", "\n").split("\n")]
        width, em, font = self._size.x, self._em, self._font
        if not self.autowrap or width < em:
            return tuple(paragraphs)
        return tuple(line for one in paragraphs for line in glyphs.wrap(one, em, width, self.bold, font))

    def _get_minimum_size(self) -> Point:
        self._lines, em, font = self._break_lines(), self._em, self._font
        widths = (glyphs.text_width(line, em, self.bold, font) for line in self._lines)
        return em if self.autowrap else max(widths), len(self._lines) * LINE_HEIGHT * em

    def _place(self, position: Vector2, size: Vector2) -> None:
        if self.autowrap and size.x != self._size.x:
            self._invalidate()
        super()._place(position, size)

    def _draw(self, canvas: Canvas) -> None:
        em, (width, height), font, side = self._em, self._size, self._font, self.horizontal_alignment
        pitch, color = LINE_HEIGHT * em, self.font_color or self._palette.text
        top = height - (height - pitch * len(self._lines)) * _SHARES[self.vertical_alignment]
        on_panel = any(isinstance(one, Panel) for one in self._lineage())
        shadow = None if on_panel else self._palette.panel.with_alpha(0.8)
        for index, line in enumerate(self._lines):
            align = _MIRRORED[side] if is_right_to_left(line) else side
            place = width * _SHARES[align], top - (index + 0.5) * pitch
            canvas.draw_string(line, place, em, color, align=align, bold=self.bold, shadow=shadow, font=font)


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
        text = one_line(self._shown(self.text))
        rest = size / 2 + glyphs.text_width(text, size * 1.1, font=self._font) if text else 0.0
        return (cap + rest, 2 * size) if self._label else (0.0, 0.0)

    def _draw(self, canvas: Canvas) -> None:
        if self._label:
            size, middle = 0.75 * self._em, self._size.y / 2
            left = canvas.draw_prompt(self._label, (0, middle), size) + size / 2
            palette, text, font = self._palette, one_line(self._shown(self.text)), self._font
            canvas.draw_string(
                text, (left, middle), size * 1.1, palette.text, shadow=palette.panel, font=font
            )
