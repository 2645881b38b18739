"""Writes a file so that it is either as it was, or complete."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

DRAFT_SUFFIX = ".part"


def write_whole(path: Path, data: bytes, check: Callable[[Path], object] | None = None) -> None:
    """`check` is given the finished draft, and may raise to keep it from taking the place of `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}{path.suffix}{DRAFT_SUFFIX}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if check is not None:
            check(draft)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
