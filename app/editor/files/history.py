"""Undo and redo, as changes to the bytes of files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tidewright.editor.files.scene_text import NodePath


class Place(NamedTuple):
    scene: Path
    selection: tuple[NodePath, ...] = ()


class Splice(NamedTuple):
    """Only the middle that differs is kept, so an edit to a large scene costs little. None is no file."""

    start: int
    before: bytes | None
    after: bytes | None

    @classmethod
    def between(cls, before: bytes | None, after: bytes | None) -> Splice:
        if before is None or after is None:
            return cls(0, before, after)
        start = _alike(before, after)
        end = _alike(before[start:][::-1], after[start:][::-1])
        return cls(start, before[start : len(before) - end], after[start : len(after) - end])

    def reversed(self) -> Splice:
        return Splice(self.start, self.after, self.before)

    def applied(self, data: bytes | None) -> bytes | None:
        if data is None or self.before is None or self.after is None:
            return self.after
        return data[: self.start] + self.after + data[self.start + len(self.before) :]


def _alike(first: bytes, second: bytes) -> int:
    count = min(len(first), len(second))
    differing = np.frombuffer(first, np.uint8, count) != np.frombuffer(second, np.uint8, count)
    return int(differing.argmax()) if differing.any() else count


@dataclass
class Edit:
    label: str
    splices: dict[Path, Splice]
    before: Place | None = None
    after: Place | None = None
    """These two say what was on screen, so that undoing and redoing can show the place."""

    def reversed(self) -> Edit:
        splices = {file: splice.reversed() for file, splice in self.splices.items()}
        return Edit(self.label, splices, self.after, self.before)
