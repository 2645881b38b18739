"""Reads gettext's .po files and Godot's .csv files. What could be read in two ways is refused."""

from __future__ import annotations

import csv
import functools
import gettext
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polib
from babel.messages.plurals import PLURALS

from tidewright.ecs.files.text import SceneError, decode, read_bytes, shown
from tidewright.systems.translation import locales
from tidewright.systems.translation.catalog import Catalog, Entry, key_of

_PO_LINE = re.compile(
    r'(?:(msgctxt|msgid|msgid_plural|msgstr|msgstr\[\d\])\s*)?("(?:[^"\\]|\\[ntrvbf"\\])*")'
)
_PO_FOLLOWERS = {"msgctxt": ("msgid",), "msgid": ("msgstr", "msgid_plural"), "msgid_plural": ("msgstr[0]",)}
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_CONTEXT, _PLURAL, _RULE = "?context", "?plural", "?pluralrule"


def read(path: Path) -> list[Catalog]:
    return _read(path, read_bytes(path))


@functools.lru_cache(maxsize=64)  # each match and each replay builds a tree
def _read(path: Path, data: bytes) -> list[Catalog]:
    if path.suffix.lower() not in (".po", ".csv"):
        raise SceneError(f"{shown(path)}: a translation is a .po or a .csv file.")
    text = decode(data, path)
    if "\0" in text:
        raise SceneError(f"{shown(path)}: this is not UTF-8 text. It may be in UTF-16; save it as UTF-8.")
    return [_read_po(path, text)] if path.suffix.lower() == ".po" else _read_csv(shown(path), text)


class _Builder:
    def __init__(self, locale: str, rule: str, place: str) -> None:
        """`rule` is as in a Plural-Forms header. With none, it is the language's usual one."""
        self.count, formula = PLURALS.get(locale) or PLURALS.get(locale.partition("_")[0], (2, "n != 1"))
        try:
            if rule.strip():
                match = re.fullmatch(r"\s*(?:nplurals\s*=\s*(\d)\s*;\s*plural\s*=)?([^;]+);?\s*", rule)
                if match is None:
                    raise ValueError
                self.count, formula = int(match[1] or 0), match[2]
            form_of = gettext.c2py(formula.strip())
            forms = set(map(form_of, range(1001)))
            self.count = self.count or max(forms) + 1
            if not forms <= set(range(self.count)):
                raise ValueError
        except (ValueError, ArithmeticError, SyntaxError):
            example = "nplurals=2; plural=(n != 1);"
            raise SceneError(f"{place}: {rule!r} is not a rule for plurals, such as {example!r}.") from None
        self.catalog = Catalog(locale, form_of)

    def add(self, place: str, context: str, message: str, plural: str, forms: Sequence[str]) -> None:
        if not any(form.strip() for form in forms):
            return  # not yet translated
        given, locale = [form for form in forms if form], self.catalog.locale
        alike = self.count == 1 and len(set(given)) == 1
        if plural and not alike and not (len(given) == self.count and all(forms[: self.count])):
            raise SceneError(
                f"{place}: {message!r} has {len(given)} plural forms in {locale}, whose rule has "
                f"{self.count}. Give each form in turn, or state another rule."
            )
        entry = Entry(tuple(given), (message, plural) if plural else (message,), place)
        first = self.catalog.entries.setdefault(key_of(message, context), entry)
        if first.forms != entry.forms:
            raise SceneError(
                f"{place}: {message!r} is already translated differently into {locale}, at {first.place}. "
                "Remove one, or give each a context."
            )


def _locale(name: str) -> str:
    locale = locales.standardized(name)
    return locale if locale and locales.is_known(locale) else ""


def _read_po(path: Path, text: str) -> Catalog:
    name, (lines, starts) = shown(path), _po_lines(shown(path), text)
    entries = polib.pofile("\n".join(["", *lines]))
    header = {key.lower(): value for key, value in entries.metadata.items()}
    stated = header.get("language", "")
    guesses = (
        [stated] if stated else [path.stem, path.parent.parent.name * (path.parent.name == "LC_MESSAGES")]
    )
    if not (locale := next(filter(None, map(_locale, guesses)), "")):
        cause = f"{stated!r} is not a language's code" if stated else "it does not name its language"
        raise SceneError(f'{name}: {cause}. Its header needs a line such as "Language: pt_BR\\n".')
    builder = _Builder(locale, header.get("plural-forms", ""), name)
    for entry in entries:
        if entry.msgid and not entry.fuzzy:
            forms = [*entry.msgstr_plural.values()] or [entry.msgstr]
            place = f"{name}:{next((start for start in starts if start >= entry.linenum - 1), 1)}"
            builder.add(place, entry.msgctxt or "", entry.msgid, entry.msgid_plural, forms)
    return builder.catalog


def _po_lines(name: str, text: str) -> tuple[list[str], list[int]]:
    """The lines for polib, which takes a missing quote or msgstr in silence, and where each msgid is."""
    lines, starts, last, flags = [], [], "", ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            flags = "" if line.startswith("#~") else line if re.match(r"#,.*\bfuzzy\b", line) else flags
            lines.append("")
            continue
        if not (match := _PO_LINE.fullmatch(line)) or not (match[1] or last):
            raise SceneError(
                f'{name}:{number}: {line[:60]!r} is not a line of a .po file, such as msgid "Text". '
                'Check its quotes, and write " and \\ within them as \\" and \\\\.'
            )
        if keyword := match[1]:
            further = [f"msgstr[{int(last[7]) + 1}]"] if last.startswith("msgstr[") else []
            if keyword not in (expected := _PO_FOLLOWERS.get(last, ("msgid", "msgctxt", *further))):
                raise SceneError(f"{name}:{number}: {' or '.join(expected)} should come here, not {keyword}.")
            starts += [number] * (keyword == "msgid")
            if flags and keyword in ("msgid", "msgctxt"):
                lines[-1], flags = "#, fuzzy", ""
            last = keyword
        lines.append(f"{keyword or ''} {match[2]}")
    if not last.startswith("msgstr"):
        raise SceneError(f"{name}: it ends without a msgstr, so it is empty or cut short.")
    return lines, starts


def _read_csv(name: str, text: str) -> list[Catalog]:
    (top, header), *rows = _csv_rows(name, text)
    header = [cell.strip() for cell in header]
    columns: dict[str, int] = {}
    for column, title in list(enumerate(header))[1:]:
        if title.startswith("_") or not (title or any(any(row[column : column + 1]) for _, row in rows)):
            continue
        if not (known := title.lower() if title.lower() in (_CONTEXT, _PLURAL) else _locale(title)):
            raise SceneError(
                f"{name}:{top}: column {column + 1} is headed {title!r}, which is not a language's code "
                "such as de or pt_BR. The headings go in the first row, with the keys in the first column. "
                "Start the heading of a column of notes with _."
            )
        if columns.setdefault(known, column) != column:
            raise SceneError(f"{name}:{top}: two columns are headed {known}.")
    width = max(columns.values(), default=0) + 1
    context, plural = columns.pop(_CONTEXT, None), columns.pop(_PLURAL, None)
    if not columns:
        raise SceneError(f"{name}:{top}: the first row should name the languages, as in keys,en,de.")
    rules = [""] * width
    messages: list[tuple[str, list[list[str]]]] = []
    for number, row in rows:
        if len(row) < width or (len(row) > len(header) and any(row[len(header) :])):
            raise SceneError(
                f"{name}:{number}: this row has {len(row)} cells, and the first has {len(header)}. "
                "Give each language a cell, and put quotes round any text that has the separator in it."
            )
        if row[0].strip() == _RULE:
            rules = row
        elif row[0].strip():
            messages.append((f"{name}:{number}", [row]))
        elif messages and plural is not None and messages[-1][1][0][plural]:
            messages[-1][1].append(row)
        elif any(row[column] for column in columns.values()):
            raise SceneError(f"{name}:{number}: this row has no key, and follows no row with a {_PLURAL}.")
    catalogs = []
    for locale, column in columns.items():
        builder = _Builder(locale, rules[column], name)
        for place, (first, *more) in messages:
            extras = ["" if one is None else first[one].strip() for one in (context, plural)]
            forms = [_unescaped(row[column]) for row in (first, *more)]
            builder.add(place, extras[0], first[0], extras[1], forms)
        # A space that strays into a key cannot be seen in a spreadsheet.
        for (meaning, key), entry in list(builder.catalog.entries.items()):
            builder.catalog.entries.setdefault((meaning, key.strip()), entry)
        catalogs.append(builder.catalog)
    return catalogs


def _csv_rows(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line. The first row shows which separator is in use."""
    first = next((line for line in text.split("\n") if line.strip(',;\t "')), None)
    if first is None:
        raise SceneError(f"{name} is empty. Its first row should name the languages, as in keys,en,de.")
    separator, start = max(",;\t", key=first.count), 1
    spaced = f"{separator} " in first
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise SceneError(
            f'{name}:{start}: {error}. Check its quotes, and write " within them as "".'
        ) from None


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text)
