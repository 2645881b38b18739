"""The player's own fonts, for characters that the game's lack. They are opened when one is first needed."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb

from tidewright.systems.text.fonts import BOLD, REGULAR, Font, can_be_drawn

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_USUAL = re.compile(
    r"noto ?sans|segoe ui|nirmala|leelawadee|yahei|jhenghei|yu gothic|malgun|hiragino sans|pingfang"
    r"|sd gothic|geeza|kohinoor|thonburi|apple symbols|color emoji"
)
"""The families in which each system draws its own interface."""
_UNUSUAL = re.compile(r"serif|mono|math|nastaliq|condensed|display|unifont")
_HAN = {
    "ja": r"\bjp\b|yu gothic|meiryo|hiragino sans(?! gb| cns)",
    "ko": r"\bkr\b|malgun|sd gothic",
    "zh_Hant": r"\b(tc|hk)\b|jhenghei",
    "zh": r"\bsc\b|yahei|sans gb",
}


class _Installed(NamedTuple):
    family: str
    face: Any
    font: Font
    weight: float
    slanted: bool
    file: Path


def folders() -> list[Path]:
    home = Path.home()
    if os.name == "nt":
        own = Path(os.environ.get("LOCALAPPDATA", home), "Microsoft/Windows/Fonts")
        return [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), own]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    shared = os.environ.get("XDG_DATA_DIRS", "").split(":")
    roots = [
        "/usr/share",
        "/usr/local/share",
        *shared,
        os.environ.get("XDG_DATA_HOME") or home / ".local/share",
    ]
    return [*dict.fromkeys(Path(root, "fonts") for root in roots if root), home / ".fonts"]


@functools.lru_cache(maxsize=8192)
def find(needed: str, emoji: bool, bold: bool, locale: str) -> Font | None:
    one = best(needed, emoji, bold, locale)
    return _weighted(one.face, BOLD if bold else REGULAR) if one else None


def best(needed: str, emoji: bool, bold: bool, locale: str) -> _Installed | None:
    """Of those that have every character."""
    script = unicodedata.name(needed[0], "?").split()[0].lower()
    traditional = re.match("zh_(Hant|TW|HK|MO)", locale)
    han, weight = _HAN.get("zh_Hant" if traditional else locale[:2], _HAN["ja"]), BOLD if bold else REGULAR

    def faults(one: _Installed) -> tuple[object, ...]:
        return (
            one.font.colored != emoji,
            one.slanted,
            bool(_UNUSUAL.search(one.family)),
            not _USUAL.search(one.family),
            script not in one.family,
            not re.search(han, one.family),
            "sans" not in one.family,
            abs(one.weight - weight),
            len(one.family),
        )

    able = [one for one in installed() if one.font.has(needed) and can_be_drawn(one.face)]
    return min(able, key=faults, default=None)


_weighted = functools.cache(Font)


@functools.cache
def installed() -> list[_Installed]:
    """The files are mapped, so only the pages that are looked at are read."""
    found = []
    for path in (one for folder in folders() for one in sorted(folder.rglob("*"))):
        if path.suffix.lower() in _SUFFIXES and "lastresort" not in path.name.lower():  # which is all boxes
            with contextlib.suppress(hb.HarfBuzzError, OSError, UnicodeError):
                blob = hb.Blob.from_file_path(path)
                for face in (hb.Face(blob, index) for index in range(hb.Face(blob).count)):
                    font, family = Font(face), face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
                    slanted = bool(font.shaper.get_style_value(hb.StyleTag.ITALIC))
                    found.append(_Installed(family.lower(), face, font, font.weight, slanted, path))
    return found
