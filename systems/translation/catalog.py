"""One language's messages."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

Key = tuple[str, str]
"""A context, and a message."""


class Entry(NamedTuple):
    forms: tuple[str, ...]
    """One, or one for each plural form."""
    source: tuple[str, ...]
    """The message and its plural, as the game writes them."""
    place: str
    """The file and line."""


@dataclass
class Catalog:
    locale: str
    form_of: Callable[[int], int]
    entries: dict[Key, Entry] = field(default_factory=dict)

    def get(self, key: Key, count: int | None) -> str | None:
        if (entry := self.entries.get(key)) is None:
            return None
        return entry.forms[0 if count is None else min(self.form_of(count), len(entry.forms) - 1)]


def key_of(message: str, context: str) -> Key:
    """An accent matches however an editor has saved it."""
    return unicodedata.normalize("NFC", context), unicodedata.normalize("NFC", message)
