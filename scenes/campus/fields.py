"""Takes checked values out of a map file's tables. Every error says which table it is in."""

from __future__ import annotations

import difflib
import functools
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any, NoReturn

import numpy as np

import tidewright as tw
from tidewright.scenes.campus.chart import HEIGHT, WIDTH, Place
from tidewright.scenes.campus.geometry import Points, crosses_itself

LONGEST_NAME, MOST_POINTS = 24, 64


def tidy(name: str) -> str:
    composed = unicodedata.normalize("NFC", name)
    letters = (" " if unicodedata.category(one) == "Cc" else one for one in composed)
    return " ".join("".join(letters).split())


@functools.lru_cache(maxsize=256)
def _spelling(name: str) -> str:
    """What two names share if they differ only in case, spacing or the style of an apostrophe."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace("\u2019", "'")


def _hint(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(word[:60], known, 1))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


class Fields:
    def __init__(self, table: Any, where: str) -> None:
        self.table, self.where = table, where
        if not isinstance(table, dict):
            self.fail(f"this must be a table, not {table!r:.40}.")

    def fail(self, cause: str) -> NoReturn:
        raise tw.InvalidValueError(f"In the map{self.where}: {cause}")

    def only(self, *keys: str) -> None:
        for key in self.table:
            if key not in keys:
                self.fail(f"there is no setting {key!r:.40} here.{_hint(key, keys)}")

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self.table and default is None:
            self.fail(f"{key} is missing.")
        return self.table.get(key, default)

    def name(self) -> str:
        name = self.get("name")
        if not (isinstance(name, str) and 0 < len(tidy(name)) <= LONGEST_NAME):
            self.fail(f"name must be text of 1 to {LONGEST_NAME} characters, not {name!r:.40}.")
        return tidy(name)

    def one_of(self, key: str, value: Any, known: Collection[str]) -> str:
        alike = [one for one in known if isinstance(value, str) and _spelling(one) == _spelling(value)]
        if not alike:
            choices = f" It is {' or '.join(map(repr, known))}."
            hint = choices if len(known) < 4 else _hint(str(value), known)
            self.fail(f"{key} has {value!r:.40}, which is not known.{hint}")
        return tidy(value) if tidy(value) in alike else alike[0]

    def number(self, key: str, least: float, most: float, default: float) -> float:
        value = self.get(key, default)
        if not (_is_number(value) and least <= value <= most):
            self.fail(f"{key} must be a number from {least} to {most}, not {value!r:.40}.")
        return float(value)

    def items(self, key: str, least: int, most: int) -> list[Any]:
        items = self.get(key, None if least else [])
        if not isinstance(items, list):
            self.fail(f"{key} must be a list, not {items!r:.40}.")
        if not least <= len(items) <= most:
            wanted = least if least == most else f"{least} to {most}"
            self.fail(f"{key} must have {wanted} entries, not {len(items)}.")
        return items

    def tables(self, key: str, least: int, most: int) -> list[Fields]:
        return [Fields(one, f", {key} {n}") for n, one in enumerate(self.items(key, least, most), 1)]

    def place(self, key: str, default: Place | None = None) -> Place:
        return self._place(key, self.get(key, default and list(default)))

    def route(self, key: str, least: int = 2, most: int = MOST_POINTS) -> Points:
        items = self.items(key, least, most)
        points = [self._place(f"point {n} of {key}", one) for n, one in enumerate(items, 1)]
        if len(set(points)) < least:
            self.fail(f"{key} needs at least {least} different points.")
        return np.array(points)

    def outline(self, key: str, most: int = MOST_POINTS) -> Points:
        if crosses_itself(outline := self.route(key, 3, most)):
            self.fail(f"{key} crosses itself. Give its corners in order, going round.")
        return outline

    def _place(self, what: str, value: Any) -> Place:
        if not (isinstance(value, list) and len(value) == 2 and all(map(_is_number, value))):
            self.fail(f"{what} must be two numbers, [x, y], not {value!r:.40}.")
        if not (0 <= value[0] <= WIDTH and 0 <= value[1] <= HEIGHT):
            self.fail(f"{what} is {value!r:.40}, which is off the {WIDTH}x{HEIGHT} picture.")
        return float(value[0]), float(value[1])
