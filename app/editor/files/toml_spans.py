"""Where the lines, keys and values of valid TOML lie in its text. tomllib says what they mean."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

Key = tuple[str | int, ...]

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_NAME = r"""(?:[\w-]+|"(?:\\.|[^"\\])*"|'[^']*')"""
_KEY = re.compile(rf"[ \t]*({_NAME}(?:[ \t]*\.[ \t]*{_NAME})*)[ \t]*=[ \t]*")
_HEADER = re.compile(rf"[ \t]*(\[\[?)[ \t]*({_NAME}(?:[ \t]*\.[ \t]*{_NAME})*)[ \t]*\]\]?")
_SCALAR = re.compile(rf"{_STRING}|[^\s,\]}}#]+(?: \d\d:[^\s,\]}}#]+)?", re.DOTALL)
_GAP = re.compile(r"(?:[\s,]|#[^\r\n]*)*")
_REST_OF_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")


class Span(NamedTuple):
    """A value. `first` is where its key begins, if it has one."""

    first: int
    start: int
    end: int
    key: Key
    items: tuple[Span, ...]


class Line(NamedTuple):
    """A header, a key with its value, or else a blank line or a comment. A value may run over several."""

    start: int
    end: int
    header: Key = ()
    repeats: bool = False
    """Whether the header has double brackets."""
    value: Span | None = None


def lines_of(text: str) -> Iterator[Line]:
    start = 0
    while start < len(text):
        if header := _HEADER.match(text, start):
            line = Line(start, _line_end(text, header.end()), _steps(header[2]), len(header[1]) == 2)
        elif key := _KEY.match(text, start):
            value = _span(text, key.start(1), key.end(), _steps(key[1]))
            line = Line(start, _line_end(text, value.end), value=value)
        else:
            line = Line(start, _line_end(text, start))
        yield line
        start = line.end


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    assert found
    return found.end()


def _line_end(text: str, start: int) -> int:
    return _end(_REST_OF_LINE, text, start)


def _span(text: str, first: int, start: int, key: Key) -> Span:
    if text[start] not in "[{":
        return Span(first, start, _end(_SCALAR, text, start), key, ())
    items: list[Span] = []
    place = _end(_GAP, text, start + 1)
    while text[place] not in "]}":
        if text[start] == "{" and (name := _KEY.match(text, place)):
            items.append(_span(text, place, name.end(), _steps(name[1])))
        else:
            items.append(_span(text, place, place, (len(items),)))
        place = _end(_GAP, text, items[-1].end)
    return Span(first, start, place + 1, key, tuple(items))


@functools.lru_cache(maxsize=4096)
def _steps(dotted: str) -> Key:
    steps, table = [], tomllib.loads(f"{dotted} = 0")
    while isinstance(table, dict):
        ((step, table),) = table.items()
        steps.append(step)
    return tuple(steps)
