"""What the player's keyboard layout puts on each key. Keys are named by their place on a US keyboard."""

from __future__ import annotations

import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

PUNCTUATION = {
    "comma": ",", "period": ".", "slash": "/", "backslash": "\\", "semicolon": ";", "apostrophe": "'",
    "minus": "-", "equal": "=", "bracketleft": "[", "bracketright": "]", "grave": "`",
}  # fmt: skip
US_CHARACTERS = {one: one for one in string.ascii_lowercase + string.digits} | PUNCTUATION
INTERNATIONAL = ("intl_backslash", "intl_ro", "intl_yen")
"""Keys that a US keyboard lacks: beside the left Shift, beside the right Shift, and beside Backspace."""

Characters = Mapping[str, tuple[str, str]]
"""What each key types, alone and with Shift. A dead key has its accent."""


@dataclass(frozen=True)
class Layout:
    """With no arguments, a US keyboard."""

    labels: Mapping[str, str] = field(default_factory=dict)
    latin: Characters = field(default_factory=dict)
    """What shortcuts go by: the layout itself, or the Latin one that goes with another alphabet."""

    @classmethod
    def of(cls, typed: Characters, latin: Characters, can_draw: Callable[[str], bool]) -> Layout:
        labels = {key: _label(key, *characters) for key, characters in typed.items()}
        return cls({key: label for key, label in labels.items() if label and can_draw(label)}, latin)

    def key_for(self, symbol: str) -> str:
        """The key that types a symbol, such as "z" or "comma". One that no key types keeps its US place."""
        character = US_CHARACTERS.get(symbol)
        keys = (key for shift in (0, 1) for key, typed in self.latin.items() if typed[shift] == character)
        return next(keys, symbol)


_current = Layout()


def current_layout() -> Layout:
    """The window's, and US with no window. It is for display and devices, and never for the simulation."""
    return _current


def set_layout(layout: Layout) -> None:
    global _current
    _current = layout


def has_latin_letters(typed: Characters) -> bool:
    return {plain for plain, _ in typed.values()} >= set("acvx")


def _label(key: str, plain: str, shifted: str) -> str:
    if key.isdigit() and shifted.isdecimal() and not plain.isdecimal():
        return shifted  # the French and Czech number rows
    if (plain, shifted) in (("i", "\u0130"), ("\u0131", "I")):
        return shifted  # Turkish has two letters i
    capital = plain.upper()
    return (capital if capital.lower() == plain else plain).strip()  # ß is not SS
