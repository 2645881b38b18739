"""Turns a line into glyphs: splits it into runs of one font, script and direction, and shapes each."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import uharfbuzz as hb

from tidewright.systems.text import fonts, segments, system_fonts
from tidewright.systems.text.fonts import EM, Font
from tidewright.systems.text.line import Cell, Glyph, Line
from tidewright.systems.text.typeface import Typeface, liberation_sans

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e0fff]"
)
"""No font needs these, as they only steer the shaping."""
_AS_EMOJI, _AS_TEXT = "\ufe0f", "\ufe0e"
PlainAdvance = Callable[[str, bool], float | None]
"""The width of a character that the engine's font draws with no shaping, if it is one."""


class _Run(NamedTuple):
    level: int
    script: str | None
    font: Font | None


@functools.lru_cache(maxsize=1024)
def shape(text: str, typeface: Typeface, plain_advance: PlainAdvance) -> Line:
    text = segments.one_line(text)
    starts, levels = segments.boundaries(text), segments.levels(text)
    letters = [unicodedata.normalize("NFC", text[start:end]) for start, end in itertools.pairwise(starts)]
    kinds: list[_Run] = []
    for letter, start in zip(letters, starts, strict=False):
        before = kinds[-1] if kinds and kinds[-1].level == levels[start] else _Run(0, None, None)
        script = _script(letter[0]) or before.script
        if not _INVISIBLE.sub("", letter) and before.font:
            font: Font | None = before.font
        elif typeface.own is None and levels[start] % 2 == 0 and plain_advance(letter, typeface.bold):
            font = None
        elif before.font and _is_mark_of(letter, before.font, typeface):
            font = before.font
        else:
            font = _font_for(letter, typeface)
        kinds.append(_Run(levels[start], script, font))
    runs = [(run, list(members)) for run, members in itertools.groupby(range(len(kinds)), kinds.__getitem__)]
    glyphs: list[Glyph] = []
    cells: list[Cell] = []
    pen = 0.0
    for number in segments.visual_order([run.level for run, _ in runs]):
        run, members = runs[number]
        if run.font is None:
            widths = [plain_advance(letters[one], typeface.bold) or 0.0 for one in members]
            lefts = itertools.accumulate(widths, initial=pen)
            glyphs += [Glyph(None, ord(letters[one]), x, 0.0) for one, x in zip(members, lefts, strict=False)]
        else:
            widths = _shape_run(letters, members, run, run.font, typeface.locale, pen, glyphs)
        for member, width in list(zip(members, widths, strict=True))[:: -1 if run.level % 2 else 1]:
            cells.append(Cell(starts[member], starts[member + 1], pen, pen + width, run.level % 2 == 1))
            pen += width
    return Line(glyphs, sorted(cells), pen)


def _shape_run(
    letters: list[str],
    members: list[int],
    run: _Run,
    font: Font,
    locale: str,
    pen: float,
    glyphs: list[Glyph],
) -> list[float]:
    """Adds to `glyphs`, and returns each member's width. The letters of a ligature share its width."""
    first, end = members[0], members[-1] + 1
    before, after = "".join(letters[max(first - 2, 0) : first]), "".join(letters[end : end + 2])
    starts = list(itertools.accumulate(map(len, letters[first:end]), initial=len(before)))
    buffer = hb.Buffer()
    # Its neighbours go too, so that Arabic joins across a change of font.
    whole = before + "".join(letters[first:end]) + after
    buffer.add_codepoints(list(map(ord, whole)), len(before), starts[-1] - len(before))
    buffer.direction, buffer.language = "rtl" if run.level % 2 else "ltr", locale.replace("_", "-") or "en"
    buffer.guess_segment_properties()
    hb.shape(font.shaper, buffer)
    advances = {0: 0.0}
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        glyphs.append(Glyph(font, info.codepoint, pen + place.x_offset / EM, place.y_offset / EM))
        letter = bisect.bisect_right(starts, info.cluster) - 1
        advances[letter] = advances.get(letter, 0.0) + place.x_advance / EM
        pen += place.x_advance / EM
    spans = itertools.pairwise([*sorted(advances), len(members)])
    return [advances[start] / (stop - start) for start, stop in spans for _ in range(start, stop)]


@functools.lru_cache(maxsize=8192)
def _script(character: str) -> str | None:
    """None for one that scripts share, such as a comma."""
    buffer = hb.Buffer()
    buffer.add_str(character)
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return script


def _is_mark_of(letter: str, font: Font, typeface: Typeface) -> bool:
    """Punctuation stays in the font of the word before it, which is drawn to match."""
    is_own = typeface.own is not None and fonts.load(typeface.own, typeface.bold).has(letter)
    return unicodedata.category(letter[0])[0] == "P" and not is_own and not font.colored and font.has(letter)


@functools.lru_cache(maxsize=8192)
def _font_for(letter: str, typeface: Typeface) -> Font:
    """The first font that has all of a grapheme, or else its base, or else draws a box."""
    own = [] if typeface.own is None else [typeface.own]
    paths = [*own, *typeface.fallbacks, liberation_sans(typeface.bold)]
    chain = [fonts.load(path, typeface.bold) for path in paths]
    emoji, visible = _is_emoji(letter), _INVISIBLE.sub("", letter)
    for needed in (visible, visible[0]) if visible else ():
        able = [font for font in chain if font.has(needed) or font.has(unicodedata.normalize("NFD", needed))]
        # A text font's own heart or star gives way to the picture that an emoji asks for.
        wanted = [font for font in able if font.colored] if emoji and len(letter) > 1 else able
        if font := (
            wanted[0] if wanted else system_fonts.find(needed, emoji, typeface.bold, typeface.locale)
        ):
            return font if font.colored or not able else able[0]
        if able:
            return able[0]
    return chain[-1]


def _is_emoji(letter: str) -> bool:
    base = letter[0]
    wide_symbol = unicodedata.category(base) == "So" and unicodedata.east_asian_width(base) == "W"
    pictured = "\U0001f000" <= base < "\U0001fb00" or (wide_symbol and base < "\u2e80")
    return _AS_TEXT not in letter and (pictured or _AS_EMOJI in letter)
