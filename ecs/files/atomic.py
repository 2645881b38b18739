"""Writes a file so that it is either as it was, or complete."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".part"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file beside `path` to write, which takes its place unless the block raises."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}{path.suffix}{PARTIAL_SUFFIX}")
    temporary.touch()
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, check: Callable[[Path], object] | None = None) -> None:
    """`check` is given the finished file, and may raise to keep it from taking the place of `path`."""
    with replacing(path) as temporary:
        temporary.write_bytes(data)
        if check is not None:
            check(temporary)
