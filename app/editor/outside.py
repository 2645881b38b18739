"""Opens a file in the author's own program."""

from __future__ import annotations

from pathlib import Path


def open_outside(file: Path, line: int = 0) -> None:
    raise NotImplementedError
