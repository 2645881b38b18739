"""Unicode's rules for where characters end, where lines may break, and which way text runs."""

from __future__ import annotations

import functools
import itertools
import re
import unicodedata

LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\u200e", "\u200f"
"""Invisible marks. At the start of a line, they set its direction."""
_TURNING = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
_UNDRAWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def one_line(text: str) -> str:
    """Control characters, which fonts draw as boxes, become spaces. Joiners and direction marks stay."""
    return text if text.isprintable() else _UNDRAWABLE.sub(" ", text)


def graphemes(text: str) -> list[str]:
    """What a reader takes for characters: a letter with its accents, or a whole emoji."""
    if text.isascii():
        return list(text)
    import unicode_segmentation_rs

    return unicode_segmentation_rs.graphemes(text, True)


def boundaries(text: str) -> list[int]:
    """Where each grapheme starts, and last where the text ends."""
    return list(itertools.accumulate(map(len, graphemes(text)), initial=0))


def unbreakable_parts(text: str) -> list[str]:
    """A line may break after any of these, by UAX #14. Each has its trailing spaces."""
    import unicode_segmentation_rs

    return unicode_segmentation_rs.line_break_units(text)


@functools.lru_cache(maxsize=1024)
def is_right_to_left(text: str) -> bool:
    """Whether its first letter is."""
    if not _has_turns(text):
        return False
    import bidi

    return bool(bidi.get_base_level(text))


def directed(part: str, right_to_left: bool) -> str:
    """Part of a paragraph, made to run the paragraph's way whatever it starts with."""
    mark = RIGHT_TO_LEFT if right_to_left else LEFT_TO_RIGHT
    return part if is_right_to_left(part) == right_to_left else mark + part


def levels(text: str) -> list[int]:
    """Each character's embedding level, by UAX #9. An odd one runs right to left."""
    if not _has_turns(text):
        return [0] * len(text)
    import bidi

    # The library's one way to give levels: a description of its result, with a level for each byte.
    described = bidi.get_display(text, debug=True)
    listed = described[described.rindex(" levels: [") : described.rindex(" paragraphs: [")]
    of_bytes = re.findall(r"\d+", listed)
    starts = itertools.accumulate((len(one.encode()) for one in text[:-1]), initial=0)
    return [int(of_bytes[start]) for start in starts]


def visual_order(run_levels: list[int]) -> list[int]:
    """The runs' numbers from left to right."""
    order = list(range(len(run_levels)))
    for level in range(max(run_levels, default=0), 0, -1):
        deep = [one >= level for one in run_levels]
        groups = [(turned, list(runs)) for turned, runs in itertools.groupby(order, deep.__getitem__)]
        order = [run for turned, runs in groups for run in (runs[::-1] if turned else runs)]
    return order


def _has_turns(text: str) -> bool:
    return not text.isascii() and not _TURNING.isdisjoint(map(unicodedata.bidirectional, text))
