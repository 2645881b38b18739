"""What is wrong with the project, and where."""

from __future__ import annotations

import re
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.slips import SlipWarning
from tidewright.editor.files.scene_text import NodePath
from tidewright.projects.scripts import explain

_PLACE = re.compile(r"((?:[A-Za-z]:)?[^:\n]+?\.(?:toml|py|glsl|tmx|tmj))(?::(\d+)|.*?at line (\d+))?")
MOST_SLIPS = 100


@dataclass(frozen=True)
class Problem:
    message: str
    file: Path | None = None
    line: int = 0
    node: NodePath | None = None
    """In the scene that is open."""
    is_warning: bool = False


def problem_of(error: BaseException, folder: Path, node: NodePath | None = None) -> Problem:
    """Its place is the last line of the project's that it passed through, or else the one that it names."""
    told = str(error) if isinstance(error, TidewrightError) else f"{type(error).__name__}: {error}"
    message = (explain(error) or told).replace(f"{folder}/", "")
    if isinstance(error, SyntaxError) and error.filename:
        return Problem(message, Path(error.filename), error.lineno or 0, node)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (file := Path(frame.filename).resolve()).is_relative_to(folder) and ".venv" not in file.parts:
            return Problem(message, file, frame.lineno or 0, node)
    if (named := _PLACE.match(str(error))) and len(named[1]) < 250:
        return Problem(message, Path(named[1]).resolve(), int(named[2] or named[3] or 0), node)
    return Problem(message, node=node)


@contextmanager
def noting_slips(problems: list[Problem]) -> Iterator[None]:
    """Adds each that is new, while there is room: a slip in a tick comes sixty times a second."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SlipWarning)
        try:
            yield
        finally:
            for one in (one for one in caught if one.category is SlipWarning):
                slip = Problem(str(one.message), Path(one.filename), one.lineno, is_warning=True)
                if len(problems) < MOST_SLIPS and slip not in problems:
                    problems.append(slip)
