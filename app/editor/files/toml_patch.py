"""Changes TOML text to mean other data, and touches only what must change.

tomlkit would regroup tables that alternate, and takes seconds over a large scene.
"""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import MISSING
from typing import Any

from tidewright.ecs.files.text import LINE_WIDTH, assignment, dotted, inline
from tidewright.editor.files.toml_spans import Key, Line, Span, lines_of

Table = dict[str, Any]
_SPREAD = ("components", "properties", "without", "actions", "edges")
"""Tables that get a line for each key."""
MARK, DOS_END = "\ufeff", "\x1a"
_NEWLINE = re.compile(r"\r\n|\r|\n")


def parse(text: str) -> Table:
    return tomllib.loads(_NEWLINE.sub("\n", text))


def newline_of(text: str) -> str:
    return found[0] if (found := _NEWLINE.search(text)) else "\n"


def value_at(data: Any, key: Key) -> Any:
    """`MISSING` if there is none."""
    for step in key:
        steps = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
        if step not in steps:
            return MISSING
        data = data[step]
    return data


def with_value(data: Any, key: Key, value: Any) -> Any:
    """A copy, with tables made as needed. `MISSING` removes the key."""
    if not key:
        return value
    step: Any = key[0]
    inner = value_at(data, (step,))
    if inner is MISSING and value is MISSING:
        return data
    copy: Any = list(data) if isinstance(step, int) else dict(data) if isinstance(data, dict) else {}
    copy[step] = with_value(inner, key[1:], value)
    if copy[step] is MISSING:
        del copy[step]
    return copy


def is_same(first: Any, second: Any) -> bool:
    """3 is 3.0, but true is not 1."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(is_same(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(is_same, first, second))
    return bool(isinstance(first, bool) == isinstance(second, bool) and (first is second or first == second))


def patched(text: str, new: Table, newline: str) -> str:
    """`text`, changed so that it parses as `new`."""
    old = parse(text)
    kept: list[str] = []
    ends: dict[Key, int] = {(): 0}  # where in `kept` a line is added to each table that has a header
    held: set[Key] = set()
    for line, table, key in _keyed(text):
        source = text[line.start : line.end]
        if (line.header or line.value) and not _table_survives(table, old, new):
            continue
        if line.value:
            if (value := value_at(new, key)) is MISSING:
                if "#" in (rest := text[line.value.end : line.end]):  # its comment stays
                    kept.append(text[line.start : line.value.first] + rest.lstrip())
                continue
            written = _patched_value(text, line.value, value_at(old, key), value, newline)
            source = text[line.start : line.value.start] + written + text[line.value.end : line.end]
            held.add(key)
        kept.append(source)
        if line.header or line.value:
            ends[table] = len(kept)
    opened = {key[:count] for key in (*held, *ends) for count in range(len(key) + 1)}
    added: dict[int, list[str]] = {}
    for key, value in _missing(new, (), held, opened):
        table = max((one for one in ends if key[: len(one)] == one), key=len)
        lines = assignment(dotted(map(str, key[len(table) :])), value, spread=key[-1] in _SPREAD)
        added.setdefault(ends[table], []).extend(line + newline for line in lines)
    for place in sorted(added, reverse=True):
        unended = place and not kept[place - 1].endswith(("\n", "\r"))
        kept[place:place] = [newline * unended, *added[place]]
    return "".join(kept)


def patched_file(data: bytes, new: Table) -> bytes:
    """With its byte order mark and its line endings."""
    whole = data.decode()
    text = whole.removeprefix(MARK).removesuffix(DOS_END)
    body = patched(text, new, newline_of(text))
    return (MARK * whole.startswith(MARK) + body + DOS_END * whole.endswith(DOS_END)).encode()


def _keyed(text: str) -> Iterator[tuple[Line, Key, Key]]:
    """Each line, with the whole keys of its table and of its value."""
    table: Key = ()
    counts: Counter[Key] = Counter()
    for line in lines_of(text):
        if line.header:
            table = ()
            for number, step in enumerate(line.header, start=1):
                table = (*table, step)
                if line.repeats and number == len(line.header):
                    counts[table] += 1
                if counts[table]:
                    table = (*table, counts[table] - 1)
        yield line, table, (*table, *(line.value.key if line.value else ()))


def _table_survives(table: Key, old: Table, new: Table) -> bool:
    """A list of tables that changes its length is written afresh."""
    for count, step in enumerate(table):
        before, after = value_at(old, table[:count]), value_at(new, table[:count])
        if isinstance(step, int) and not (
            isinstance(after, list) and len(after) == len(before) and all(type(one) is dict for one in after)
        ):
            return False
    return isinstance(value_at(new, table), dict)


def _missing(data: Any, key: Key, held: set[Key], opened: set[Key]) -> Iterator[tuple[Key, Any]]:
    for step, value in data.items() if isinstance(data, dict) else enumerate(data):
        if (inner := (*key, step)) not in opened:
            yield inner, value
        elif inner not in held:
            yield from _missing(value, inner, held, opened)


def _patched_value(text: str, span: Span, old: Any, new: Any, newline: str) -> str:
    if is_same(old, new):
        return text[span.start : span.end]
    if span.items and new and type(old) is type(new) and all(len(item.key) == 1 for item in span.items):
        return _patched_items(text, span, old, new, newline)
    written = inline(new)
    if isinstance(new, list) and len(written) > LINE_WIDTH:
        return newline.join(["[", *(f"    {inline(item)}," for item in new), "]"])
    return written


def _patched_items(text: str, span: Span, old: Any, new: Any, newline: str) -> str:
    """Each item that stays keeps its spelling, and the comment that follows it."""
    items = {item.key[0]: item for item in span.items}
    pairs = (
        [(key if key in old else None, key) for key in new] if isinstance(new, dict) else _aligned(old, new)
    )
    opening, closing = text[span.start : span.items[0].first], text[span.items[-1].end : span.end]
    indent = _NEWLINE.split(opening)[-1] if _NEWLINE.search(opening) else None
    usual = ", " if indent is None else f",{newline}{indent}"
    gaps: dict[Any, str] = {
        one.key[0]: text[one.end : after.first]
        for one, after in zip(span.items, span.items[1:], strict=False)
    }
    # The last item's comment stays with it, wherever it now stands.
    last = re.fullmatch(r"([ \t]*,?)([ \t]*#[^\r\n]*)(.*)", closing, re.DOTALL)
    if last and pairs[-1][0] != span.items[-1].key[0]:
        gaps[span.items[-1].key[0]], closing = f",{last[2]}{newline}{indent or ''}", last[1] + last[3]
    parts = [opening]
    for number, (was, now) in enumerate(pairs, start=1):
        if was is None:
            parts.append((f"{dotted([now])} = " if isinstance(new, dict) else "") + inline(new[now]))
        else:
            item = items[was]
            parts.append(
                text[item.first : item.start] + _patched_value(text, item, old[was], new[now], newline)
            )
        if number < len(pairs):
            parts.append(gaps.get(was, usual))
        elif comment := re.search(r"[ \t]*#[^\r\n]*", gaps.get(was, "")):
            comma, ending = "," * closing.startswith(","), closing.removeprefix(",")
            closing = comma + comment[0] + newline * (not _NEWLINE.search(ending)) + ending
    return "".join(parts) + closing


def _aligned(old: list[Any], new: list[Any]) -> list[tuple[Any, Any]]:
    """For each new item, the index of the old one that it replaces, or None, and its own."""
    shorter, alike = min(len(old), len(new)), 0
    while alike < shorter and is_same(old[-1 - alike], new[-1 - alike]):
        alike += 1
    head = [(index if index < len(old) - alike else None, index) for index in range(len(new) - alike)]
    return head + [(len(old) - back, len(new) - back) for back in range(alike, 0, -1)]
