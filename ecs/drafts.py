"""Writes a file so that it is either as it was, or complete."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_SUFFIX = ".part"


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a file beside `path` to write, which takes its place unless the block raises."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}{path.suffix}{DRAFT_SUFFIX}")
    draft.touch()
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, check: Callable[[Path], object] | None = None) -> None:
    """`check` is given the finished draft, and may raise to keep it from taking the place of `path`."""
    with drafting(path) as draft:
        draft.write_bytes(data)
        if check is not None:
            check(draft)
