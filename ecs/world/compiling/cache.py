"""Keeps the kernels' code in one file for each install, which new code replaces.

The file holds its install's path on a line, then a checksum of the key and the code, then the code. So one
that is stale, damaged or still being written is simply not found, and writers need no lock.
"""

from __future__ import annotations

import hashlib
import os
import platform
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

INSTALL = Path(__file__).resolve().parent
if INSTALL.parents[3].name.startswith("__editable__"):
    # A checkout's copy in build/, made where Windows allows no links. Every edit empties that folder.
    INSTALL = INSTALL.parents[5] / INSTALL.relative_to(INSTALL.parents[2])
_NAME = f"{sys.implementation.cache_tag}-{sys.platform}-{platform.machine()}.kernels"
INSTALLED = INSTALL / "__pycache__" / _NAME
USERS_FOLDER = platformdirs.user_cache_path("tidewright", appauthor=False)
PLACES = INSTALLED, USERS_FOLDER / f"{hashlib.sha256(bytes(INSTALL)).hexdigest()[:16]}-{_NAME}"
"""The second is for an install that is read-only."""


class Found(NamedTuple):
    code: bytes
    place: Path


def read(key: bytes) -> Found | None:
    for place in PLACES:
        with suppress(OSError):
            body = place.read_bytes().partition(b"\n")[2]
            if body[:32] == _checksum(key, body[32:]):
                return Found(body[32:], place)
    return None


def write(key: bytes, code: bytes) -> bool:
    """False if no place can be written."""
    for place in PLACES:
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(contents(key, code, bytes(INSTALL)))
            _forget_removed_installs()
            return True
    return False


def contents(key: bytes, code: bytes, install: bytes = b"") -> bytes:
    return install + b"\n" + _checksum(key, code) + code


def _checksum(key: bytes, code: bytes) -> bytes:
    return hashlib.sha256(key + code).digest()


def _forget_removed_installs() -> None:
    for place in USERS_FOLDER.glob("*.kernels"):
        with suppress(OSError, ValueError):
            install, whole, _ = place.read_bytes().partition(b"\n")
            if whole and not Path(os.fsdecode(install)).exists():
                place.unlink()
