"""The system's fonts, for the characters in names and text that the interface's own font lacks."""

from __future__ import annotations

from pathlib import Path

from imgui_bundle import imgui

from tidewright.editor.gui import style
from tidewright.systems.text import system_fonts

SCALE = 1.2
"""ImGui sizes a font by its lines, which are tall in these."""


class FallbackFonts:
    """Each is loaded when it is first needed, as one may be tens of megabytes."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._loaded: set[tuple[Path, int]] = set()

    def cover(self, text: str) -> None:
        """Call it between frames."""
        fonts = imgui.get_io().fonts
        for letter in () if text.isascii() else sorted(set(text) - self._seen):
            self._seen.add(letter)
            if not letter.isprintable() or fonts.fonts[0].is_glyph_in_font(ord(letter)):
                continue
            found = system_fonts.best(letter, emoji=False, bold=False, locale="")
            if found and not found.font.colored and (found.file, found.face.index) not in self._loaded:
                self._loaded.add((found.file, found.face.index))
                config = imgui.ImFontConfig()
                config.merge_mode, config.font_no = True, found.face.index
                fonts.add_font_from_file_ttf(str(found.file), style.FONT_SIZE * SCALE, config)
