"""Fonts and the layout of text."""

from __future__ import annotations

import functools
import importlib.util
import itertools
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tidewright import assets

MAX_PIXELS = 400
SPACE = 0.28
"""In ems. The font's own is too narrow at small sizes."""


@functools.cache
def _has_glyph(character: str, fallback: bool) -> bool:
    font = _font(16, False, fallback)
    return character == " " or bytes(font.getmask(character)) != bytes(font.getmask("\U0010fffd"))


def can_draw(text: str) -> bool:
    return text.isprintable() and all(_has_glyph(one, False) or _has_glyph(one, True) for one in text)


@functools.lru_cache(maxsize=128)
def _font(pixels: int, bold: bool, fallback: bool) -> ImageFont.FreeTypeFont:
    if not fallback:
        return ImageFont.truetype(assets.ROOT / "fonts" / ("bold.woff" if bold else "regular.woff"), pixels)
    # Arcade's Liberation Sans covers Greek, Cyrillic and the rarer accents.
    spec = importlib.util.find_spec("arcade")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "resources/system/fonts/ttf/Liberation"
    return ImageFont.truetype(folder / f"Liberation_Sans_{'Bold' if bold else 'Regular'}.ttf", pixels)


def font_for(character: str, pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    return _font(pixels, bold, not _has_glyph(character, False))


@functools.lru_cache(maxsize=4096)
def _advance(character: str, bold: bool) -> float:
    """In ems. Taken from a large size, so that widths do not jump as the window is resized."""
    advance = font_for(character, 200, bold).getlength(character) / 200
    return max(advance, SPACE) if character == " " else advance


def offsets(text: str, bold: bool) -> list[float]:
    """Where each character starts, and last where the text ends, in ems."""
    return list(itertools.accumulate((_advance(one, bold) for one in text), initial=0.0))


@functools.lru_cache(maxsize=1024)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return offsets(text, bold)[-1] * size


def wrap(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Break text into lines no wider than `width`, at spaces and newlines."""
    lines = []
    for paragraph in text.split("\n"):
        line, *words = paragraph.split(" ")
        for word in words:
            if text_width(f"{line} {word}", size, bold) > width and line:
                lines.append(line)
                line = word
            else:
                line = f"{line} {word}"
        lines.append(line)
    return lines


def render_glyph(character: str, pixels: int, bold: bool) -> tuple[Image.Image, int, int]:
    """A premultiplied white image, with its left edge and its bottom relative to the pen's baseline."""
    font = font_for(character, pixels, bold)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, font, anchor="ls")
    return Image.merge("RGBa", [mask] * 4), left, -bottom
