"""Warns of what is probably a slip, at the author's own line. What is certainly one is an error instead."""

from __future__ import annotations

import inspect
import linecache
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

SILENCER = re.compile(r"#\s*slip:\s*ignore\b")
MOST_FILES = 2000


class SlipWarning(UserWarning):
    """A line that runs, but probably does not do what was meant. End it with `# slip: ignore` if it does."""


class Place(NamedTuple):
    file: str
    line: int
    module: str

    def __str__(self) -> str:
        path = Path(self.file)
        return f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}:{self.line}"


_shown: dict[str, dict[Any, Any]] = {}
"""Python's record, for each module, of the warnings that it need not repeat."""


def warn(message: str, place: Place | None = None) -> None:
    """With no `place`, it is the author's line that is running."""
    place = place or running_place()
    if place and not SILENCER.search(linecache.getline(place.file, place.line)):
        shown = _shown.setdefault(place.module, {})
        warnings.warn_explicit(message, SlipWarning, place.file, place.line, place.module, shown)


def is_ours(module: str) -> bool:
    """Whether it is the engine's or Python's, and so nothing that an author could mend."""
    package = module.partition(".")[0]
    return package in ("tidewright", "esper") or package in sys.stdlib_module_names


def authors_frames() -> Iterator[FrameType]:
    """Innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if not is_ours(frame.f_globals.get("__name__", "")):
            yield frame
        frame = frame.f_back


def running_place() -> Place | None:
    for frame in authors_frames():
        return Place(frame.f_code.co_filename, frame.f_lineno, frame.f_globals.get("__name__", ""))
    return None


def place_of(function: Any) -> Place:
    code = inspect.unwrap(function).__code__
    return Place(code.co_filename, code.co_firstlineno, function.__module__)


def place_in(file: Path, pattern: str) -> Place:
    """The first line of a file that has a pattern."""
    linecache.checkcache(str(file))
    lines = enumerate(linecache.getlines(str(file)), start=1)
    return Place(
        str(file), next((number for number, line in lines if re.search(pattern, line)), 1), file.stem
    )


def place_of_field(owner: type, name: str) -> Place:
    file = str(_file_of(sys.modules.get(owner.__module__)))
    lines = list(enumerate(linecache.getlines(file), start=1))
    first = next((number for number, line in lines if re.match(rf"\s*class {owner.__name__}\b", line)), 1)
    found = (number for number, line in lines[first:] if re.match(rf"\s+{name}\s*[:=,]", line))
    return Place(file, next(found, first), owner.__module__)


def is_used(name: str, module: str) -> bool:
    """Whether the scripts of a module's package read an attribute, or they or its scene files quote it."""
    use = re.compile(rf"""\.{name}\b(?!\s*(:[^=\n]+)?[-+*/]?=[^=])|["']{name}["']""")
    return any(name in text and use.search(text) for text in texts_round(module))


def texts_round(module: str) -> Iterator[str]:
    """The loaded scripts of a module's package, or else of its folder, and the scene files beside them."""
    package, home = module.partition(".")[0], _file_of(sys.modules.get(module)).parent
    folders = set()
    for name, other in list(sys.modules.items()):
        near = name.partition(".")[0] == package or (package == module and _file_of(other).parent == home)
        if near and (file := _file_of(other)).suffix == ".py":
            folders.add(file.parent)
            yield "".join(linecache.getlines(str(file)))
    for file in (file for folder in folders for file in folder.glob("*.toml") if file.is_file()):
        yield file.read_text("utf-8", "replace")


def project_texts(module: str) -> Iterator[str | None]:
    """`texts_round`, then the project's other scripts and scenes. It ends with None if there are too many."""
    yield from texts_round(module)
    folders = _file_of(sys.modules.get(module)).resolve().parents
    project = next((one for one in folders if (one / "project.toml").is_file()), None)
    depth = (getattr(sys.modules.get(module), "__package__", None) or "").count(".")
    top = project or folders[min(depth, len(folders) - 1)]
    count = 0
    for folder, inner, names in os.walk(top):
        inner[:] = [] if "pyvenv.cfg" in names else [one for one in inner if not one.startswith(".")]
        if (count := count + 1 + len(names)) > MOST_FILES:
            yield None
            return
        for file in (Path(folder, name) for name in names if name.endswith((".py", ".toml"))):
            try:
                yield file.read_text("utf-8", "replace") if file.is_file() else ""
            except OSError:
                yield None


def _file_of(module: object) -> Path:
    return Path(vars(module).get("__file__") or "") if inspect.ismodule(module) else Path()


def plain_spelling(name: str) -> str:
    return name.lower().replace("_", "").replace("colour", "color").replace("centre", "center")


def is_one_key_off(typed: str, meant: str) -> bool:
    """Whether a letter is missing, extra or wrong, or two are swapped."""
    if typed == meant or abs(len(typed) - len(meant)) > 1:
        return False
    same = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), len(meant))
    typed, meant = typed[min(same, len(typed)) :], meant[min(same, len(typed)) :]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (meant, meant[1:]) or meant in (swapped, meant[:1] + typed)
