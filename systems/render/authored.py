"""Checks an author's shader and its parameters, and says where a mistake is."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tidewright import shaders
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError

# Mesa writes "0:12(3):", NVIDIA "0(12) :", and AMD and Apple "ERROR: 0:12:".
_PLACE = re.compile(r"(?:ERROR: )?\b\d+(?::(\d+)(?:\(\d+\))?|\((\d+)\) ?): *(.*)")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_UNIFORMS = re.compile(r"\buniform\s+(?:(?:high|medium|low)p\s+)?(\w+)\s*(\[\w+\])?\s*([^;{]+);")
_PLAIN = {float, int}
_NUMBERS = re.compile(r"(float|int|uint|bool)|([iub]?)vec([234])|mat([234])")


class Uniform(NamedTuple):
    kind: str
    length: int | None
    """Of an array; 0 if its length is not a plain number."""


def explain(log: str, path: Path, lines_before: int) -> str:
    """A compiler's log as a message, given how many of the engine's lines came before the author's."""
    places = [f"{file}, line {number}" for file, number, _ in shaders.source_lines(path, set())]
    log = log.split("\n----")[0]
    mistakes = []
    for match in _PLACE.finditer(log):
        if places and "warning" not in match[3]:
            index = int(match[1] or match[2]) - lines_before - 1
            mistakes.append(f"{places[min(max(index, 0), len(places) - 1)]}: {match[3]}")
    return "\n".join(mistakes[:3]) or f"{path} does not compile: {log.strip()}"


def without_comments(source: str) -> str:
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), source)


def declared_uniforms(source: str) -> dict[str, Uniform]:
    """Read from the text, since the compiler forgets those that go unused."""
    found = {}
    for kind, common_length, declarations in _UNIFORMS.findall(without_comments(source)):
        while (bare := re.sub(r"\([^()]*\)", "", declarations)) != declarations:
            declarations = bare
        for name, length in re.findall(r"(?:^|,)\s*(\w+)\s*(\[\s*\w+\s*\])?", declarations):
            size = (length or common_length).strip("[ ]")
            found[name] = Uniform(kind, (int(size) if size.isdigit() else 0) if size else None)
    return found


def is_ready(value: Any, uniform: Uniform) -> bool:
    """Whether a parameter needs no converting, as most do not."""
    if uniform.length is not None:
        fits = isinstance(value, list | tuple) and uniform.length in (0, len(value))
        return fits and uniform.kind == "float" and set(map(type, value)) <= _PLAIN
    if isinstance(value, tuple):
        return uniform.kind == f"vec{len(value)}" and set(map(type, value)) <= _PLAIN
    return uniform.kind == "float" and type(value) in _PLAIN


def converted(value: Any, uniform: Uniform, where: str) -> Any:
    """A parameter as the flat numbers that its uniform takes."""
    kind, length = uniform
    if not (match := _NUMBERS.fullmatch(kind)):
        raise InvalidValueError(f"{where} is a {kind}, which cannot be a parameter.")
    width = int(match[3] or 0) or int(match[4] or 1) ** 2
    base = (match[1] or match[2] or "float")[0]
    try:
        entries = [value] if length is None else list(value)
        numbers = np.array([_color(entry, width) if kind in ("vec3", "vec4") else entry for entry in entries])
        if (
            numbers.dtype.kind in {"f": "iuf", "b": "b"}.get(base, "iu")
            and numbers.size == width * (length or len(entries)) == width * len(entries)
            and not (base == "u" and (numbers < 0).any())
        ):
            flat = numbers.astype(float if base == "f" else int).ravel().tolist()
            return flat[0] if length is None and width == 1 else flat
    except (TypeError, ValueError):
        pass
    declared = kind if length is None else f"{kind}[{length or ''}]"
    raise InvalidValueError(f"{where} is a {declared}, so it cannot take {str(repr(value))[:60]}.")


def _color(value: Any, width: int) -> Any:
    return Color.of(value)[:width] if isinstance(value, str | Color) else value
