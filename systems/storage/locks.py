"""Keeps two windows from writing one file. A lock ends with its process, however that ends."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

SUFFIX = ".lock"


class BusyError(OSError):
    """Somebody else holds the lock."""


class Lock(contextlib.AbstractContextManager["Lock"]):
    """Held once it is made. The default `patience`, in seconds, outlasts another window's `is_locked`."""

    def __init__(self, path: Path, patience: float = 0.25) -> None:
        import filelock  # late, so that the menu opens sooner

        self._file = _lock_file(path)
        self._lock = filelock.FileLock(self._file, thread_local=False)
        try:
            if path.is_file() or not path.exists():  # a device or a pipe needs none
                self._lock.acquire(timeout=patience, poll_interval=0.005)
        except filelock.Timeout:
            raise BusyError(None, "another window is using it") from None

    def release(self) -> None:
        """Releasing twice is harmless."""
        if self._lock.is_locked:
            with contextlib.suppress(OSError):  # Windows refuses, and there the release removes it
                self._file.unlink()
            self._lock.release()

    def __exit__(self, *exception: object) -> None:
        self.release()


def is_locked(path: Path) -> bool:
    """Also clears away the lock file of a process that was killed."""
    try:
        if _lock_file(path).exists():
            Lock(path, patience=0).release()
    except OSError as error:
        return isinstance(error, BusyError)
    return False


def _lock_file(path: Path) -> Path:
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}{SUFFIX}")
