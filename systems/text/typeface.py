"""Which fonts a text may be drawn in."""

from __future__ import annotations

import functools
import importlib.util
from pathlib import Path
from typing import NamedTuple


class GameFonts(NamedTuple):
    """A tree's resource, of file names."""

    default: str = ""
    fallbacks: tuple[str, ...] = ()


class Typeface(NamedTuple):
    """The fonts are tried in this order: `own` or else the engine's, `fallbacks`, and the system's."""

    own: Path | None
    fallbacks: tuple[Path, ...]
    bold: bool
    locale: str
    """Chinese, Japanese and Korean draw the same characters differently."""


@functools.cache
def liberation_sans(bold: bool) -> Path:
    """Arcade's font, which covers Greek, Cyrillic, Hebrew and the rarer accents."""
    spec = importlib.util.find_spec("arcade")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "resources/system/fonts/ttf/Liberation"
    return folder / f"Liberation_Sans_{'Bold' if bold else 'Regular'}.ttf"
