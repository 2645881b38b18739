"""Text and TOML files, in and out."""

from __future__ import annotations

import functools
import io
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.world.errors import InvalidValueError

MAX_BYTES = 8 * 2**20
MAX_VALUE_NESTING = 32
LINE_WIDTH = 100
# tomllib takes quadratic time over one of these.
_ENDLESS_KEY = re.compile(r"""(?:^|[{,])[ \t\[]*+(?:[\w"'-]++[ \t]*+\.[ \t]*+){64}""", re.MULTILINE)


class SceneError(InvalidValueError):
    """A scene or project file is wrong. The message names the file and the place."""


def shown(path: Path) -> str:
    """A path as an error names it: from the working folder, if it is inside."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def read_bytes(path: Path) -> bytes:
    try:
        if not (file := draft_or(path)).is_file():
            raise SceneError(f"{shown(path)} is not a file.")
        if file.stat().st_size > MAX_BYTES:
            raise SceneError(f"{shown(path)} is larger than the limit of 8 MB.")
        return file.read_bytes()
    except OSError as error:
        raise SceneError(f"{shown(path)} cannot be read ({error.strerror}).") from None


def decode(data: bytes, path: Path) -> str:
    """UTF-8, with or without a byte order mark, and with any line ending. DOS ends a file with Ctrl-Z."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read().removesuffix("\x1a")
    except UnicodeDecodeError as error:
        *above, before = error.object[: error.start].split(b"\n")
        raise SceneError(
            f"{shown(path)}:{len(above) + 1}: this is not UTF-8 text: byte {len(before) + 1} of the line is "
            f"{error.object[error.start]:#04x}. It may be in UTF-16 or a code page; save the file as UTF-8."
        ) from None


def read_toml(path: Path) -> dict[str, Any]:
    return parse(decode(read_bytes(path), path), path)


def parse(text: str, path: Path) -> dict[str, Any]:
    too_deep = SceneError(f"{shown(path)}: a value is nested more than {MAX_VALUE_NESTING} deep.")
    if _ENDLESS_KEY.search(text):
        raise too_deep
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise SceneError(f"{shown(path)} is not valid TOML: {error}.") from None
    level: list[Any] = [document]
    for _ in range(MAX_VALUE_NESTING + 3):
        inner = (item for one in level for item in (one.values() if isinstance(one, dict) else one))
        level = [item for item in inner if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return document


def table(header: str, items: Mapping[str, Any]) -> str:
    """A table with a line for each value, so that a change to one touches one line."""
    lines = [header]
    for key, value in items.items():
        lines += assignment(_key(key), value, spread=key in ("components", "properties", "without"))
    return "\n".join(lines) + "\n"


def assignment(key: str, value: Any, spread: bool = False) -> list[str]:
    line = f"{key} = {inline(value)}"
    if isinstance(value, dict) and value and (spread or len(line) > LINE_WIDTH):
        return [line for inner, item in value.items() for line in assignment(f"{key}.{_key(inner)}", item)]
    if isinstance(value, list) and len(line) > LINE_WIDTH:
        return [f"{key} = [", *(f"    {inline(item)}," for item in value), "]"]
    return [line]


def dotted(steps: Iterable[str]) -> str:
    return ".".join(map(_key, steps))


@functools.lru_cache(maxsize=1024)
def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    written: str = tomlkit.item(value).as_string()
    return written


def write_atomically(path: Path, data: bytes) -> None:
    """The file is either as it was, or complete."""
    try:
        write_whole(path, data)
    except OSError as error:
        raise SceneError(f"{shown(path)} cannot be written ({error.strerror}).") from None
