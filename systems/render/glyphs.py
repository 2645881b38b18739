"""Measures, wraps and draws text.

Plain text, whose characters the engine's font draws one by one, is laid out here. Any other is shaped by
`systems/text`, which is only then imported.
"""

from __future__ import annotations

import functools
import itertools
import math
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFont

from tidewright import assets
from tidewright.ecs.scene.tree import open_trees
from tidewright.ecs.world.messages import shown_text
from tidewright.ecs.world.store import active_name
from tidewright.systems.storage.files import Files
from tidewright.systems.text import segments
from tidewright.systems.text.line import Bitmap, Cell, Glyph, Line
from tidewright.systems.text.typeface import GameFonts, Typeface, liberation_sans
from tidewright.systems.translation.server import shown_locale

if TYPE_CHECKING:
    from tidewright.systems.text.fonts import Font

MAX_PIXELS = 400
SPACE = 0.28
"""In ems. The font's own is too narrow at small sizes."""
_SPACES = " \u00a0"


@functools.cache
def _has_glyph(character: str, fallback: bool) -> bool:
    font = _font(16, False, fallback)
    return character in _SPACES or bytes(font.getmask(character)) != bytes(font.getmask("\U0010fffd"))


def can_draw(text: str) -> bool:
    """Whether the engine's own fonts can, whatever the system has."""
    return text.isprintable() and all(_has_glyph(one, False) or _has_glyph(one, True) for one in text)


@functools.lru_cache(maxsize=128)
def _font(pixels: int, bold: bool, fallback: bool) -> ImageFont.FreeTypeFont:
    own = assets.ROOT / "fonts" / ("bold.woff" if bold else "regular.woff")
    return ImageFont.truetype(liberation_sans(bold) if fallback else own, pixels)


def _font_for(character: str, pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    return _font(pixels, bold, not _has_glyph(character, False))


@functools.lru_cache(maxsize=4096)
def _advance(character: str, bold: bool) -> float:
    """In ems. Taken from a large size, so that widths do not jump as the window is resized."""
    advance = _font_for(character, 200, bold).getlength(character) / 200
    return max(advance, SPACE) if character in _SPACES else advance


@functools.lru_cache(maxsize=4096)
def _is_plain_character(character: str) -> bool:
    joins_or_turns = unicodedata.category(character)[0] in "MC" or segments.is_right_to_left(character)
    return not joins_or_turns and (_has_glyph(character, False) or _has_glyph(character, True))


def is_plain(text: str) -> bool:
    return text.isascii() or all(map(_is_plain_character, text))


def _plain_advance(letter: str, bold: bool) -> float | None:
    return _advance(letter, bold) if len(letter) == 1 and is_plain(letter) else None


def _typeface(bold: bool, font: str) -> Typeface:
    tree = open_trees.get(active_name())
    files = tree.world.resource(Files) if tree and tree.world.has_resource(Files) else Files()
    names = tree.world.resource(GameFonts).fallbacks if tree and tree.world.has_resource(GameFonts) else ()
    return Typeface(files.find(font) if font else None, tuple(map(files.find, names)), bold, shown_locale())


def lay_out(text: str, bold: bool = False, font: str = "") -> Line:
    if font or not is_plain(text):
        from tidewright.systems.text.shaping import shape

        return shape(text, _typeface(bold, font), _plain_advance)
    edges = _edges(text, bold)
    glyphs = [Glyph(None, ord(one), x, 0.0) for one, x in zip(text, edges, strict=False)]
    cells = [Cell(index, index + 1, *sides) for index, sides in enumerate(itertools.pairwise(edges))]
    return Line(glyphs, cells, edges[-1])


def inked(text: str, bold: bool, font: str) -> Sequence[tuple[Font | None, int, float, float]]:
    """Its glyphs but for spaces, with less work than `lay_out` if it is plain, as a score is each frame."""
    if font or not is_plain(text):
        return [one for one in lay_out(text, bold, font).glyphs if one.font or chr(one.number).strip()]
    return [(None, ord(one), x, 0.0) for one, x in zip(text, _edges(text, bold), strict=False) if one.strip()]


def most_pixels(text: str) -> int:
    """The size at which a line's glyphs take a quarter of the atlas. A player may paste in thousands."""
    return MAX_PIXELS if text.isascii() else min(int(2048 / math.sqrt(len(set(text)))), MAX_PIXELS)


def text_width(text: str, size: float, bold: bool = False, font: str = "") -> float:
    if type(text) is not str:
        text = shown_text(text)
    plain = None if font else _plain_width(text, bold)
    return (lay_out(text, bold, font).width if plain is None else plain) * size


@functools.lru_cache(maxsize=1024)
def _plain_width(text: str, bold: bool) -> float | None:
    return _edges(text, bold)[-1] if is_plain(text) else None


def _edges(text: str, bold: bool) -> list[float]:
    return list(itertools.accumulate(map(_advance, text, itertools.repeat(bold)), initial=0.0))


def fitting(text: str, size: float, width: float, bold: bool = False, font: str = "") -> int:
    """How many characters from its start fit, in whole graphemes."""
    lengths = lay_out(text, bold, font).lengths()
    return max((end for end, length in lengths.items() if length * size <= width), default=0)


def wrap(paragraph: str, size: float, width: float, bold: bool = False, font: str = "") -> list[str]:
    """Lines no wider than `width`. A word that is wider by itself is cut."""
    lines = []
    for line in _broken(paragraph, size, width, bold, font):
        start = 0
        if text_width(line, size, bold, font) > width:
            lengths = lay_out(line, bold, font).lengths()
            for last, end in itertools.pairwise(lengths):
                if last > start and (lengths[end] - lengths[start]) * size > width:
                    lines.append(line[start:last])
                    start = last
        lines.append(line[start:])
    return [segments.directed(line, segments.is_right_to_left(paragraph)) for line in lines]


def _broken(paragraph: str, size: float, width: float, bold: bool, font: str) -> list[str]:
    lines, (line, *words) = [], paragraph.split(" ")
    if is_plain(paragraph):
        for word in words:
            if text_width(f"{line} {word}", size, bold, font) > width and line:
                lines.append(line)
                line = word
            else:
                line = f"{line} {word}"
        return [*lines, line]
    lengths, start, end = lay_out(paragraph, bold, font).lengths(), 0, 0
    for part in segments.unbreakable_parts(paragraph):
        reach = lengths.get(end + len(part.rstrip(" \u3000")), 0.0)
        if end > start and end in lengths and (reach - lengths[start]) * size > width:
            lines.append(paragraph[start:end].rstrip(" \u3000"))
            start = end
        end += len(part)
    return [*lines, paragraph[start:]]


def render_glyph(shaped_in: Font | None, number: int, pixels: int, bold: bool) -> Bitmap:
    if shaped_in is not None:
        return shaped_in.draw(number, pixels)
    character = chr(number)
    font = _font_for(character, pixels, bold)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, font, anchor="ls")
    return Bitmap(Image.merge("RGBa", [mask] * 4), left, -bottom)
