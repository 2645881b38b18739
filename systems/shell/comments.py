"""Carries a person's comments from a TOML file into the one that replaces it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"' r"|'''.*?'{3,5}|'[^']*'|#[^\n]*|.", re.DOTALL
)


class Statement(NamedTuple):
    """A header or a setting. An empty `key` holds the comments after the last."""

    key: tuple[str, ...]
    code: str
    above: list[str]
    beside: str


def with_comments(old: str, new: str) -> str:
    """Both must be valid TOML. A comment stays with its key, or goes to the end if the key has gone."""
    commented: dict[tuple[str, ...], list[Statement]] = {}
    for statement in _statements(old):
        commented.setdefault(statement.key, []).append(statement)
    lines: list[str] = []
    for key, code, _, _ in _statements(new):
        was = commented[key].pop(0) if commented.get(key) else Statement(key, "", [], "")
        lines += [""] * (code.startswith("[") and bool(lines)) + was.above
        lines += [f"{code}  {was.beside}".rstrip()] * bool(code)
    lines += [
        line for left in commented.values() for one in left for line in (*one.above, one.beside) if line
    ]
    return "\n".join(lines) + "\n"


def _statements(text: str) -> Iterator[Statement]:
    table: tuple[str, ...] = ()
    code: list[str] = []
    above: list[str] = []
    name, comment, depth = "", "", 0
    for token in _TOKEN.findall(f"{text}\n"):
        if token.startswith("#"):
            comment = token.rstrip()
        elif token == "\n" and not depth and (whole := "".join(code).strip()):
            table = table if name else _path(whole)
            yield Statement((*table, *_path(f"{name} = 0")) if name else table, whole, above, comment)
            code, above, name, comment = [], [], "", ""
        else:
            above += [comment] * bool(comment)
            comment = ""
            name = name or ("".join(code) if token == "=" else "")
            depth += (token in ("[", "{")) - (token in ("]", "}"))
            code.append(token)
    yield Statement((), "", above, "")


def _path(statement: str) -> tuple[str, ...]:
    names, inner = [], tomllib.loads(statement.strip())
    while isinstance(inner, dict) and inner:
        names.append(next(iter(inner)))
        inner = inner[names[-1]]
    return tuple(names)
