"""The folder in which every match is kept: what is in it, the stars, and what is cleared away."""

from __future__ import annotations

import contextlib
import re
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs

from tidewright.ecs.drafts import DRAFT_SUFFIX
from tidewright.systems.replay.format import SUFFIX, ReplayError

HOME = "tidewright"
"""Names the player's folders. A shipped game has its own."""
KEPT_REPLAYS = 50
KEPT_BYTES = 10**9
DRAFT_LIFETIME = 24 * 3600


def replay_folder() -> Path:
    return platformdirs.user_data_path(HOME, appauthor=False) / "replays"


def unused_path(wanted: Path) -> Path:
    path, number = wanted, 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path


def new_replay_path(game: str, seed: int) -> Path:
    name = re.sub(r"[^\w-]+", "_", game)[:40]
    return unused_path(replay_folder() / f"{name}-{datetime.now():%Y%m%d-%H%M%S}-{seed % 10**6}{SUFFIX}")


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int
    modified: float

    @property
    def starred(self) -> bool:
        return is_starred(self.path)

    @property
    def thumbnail(self) -> Path:
        """Where its picture is cached. The name changes with the file."""
        return self.path.parent / "thumbnails" / f"{self.path.stem}.{self.size}.png"

    def set_starred(self, starred: bool) -> None:
        try:
            _star(self.path).touch() if starred else _star(self.path).unlink(missing_ok=True)
        except OSError as error:
            raise ReplayError(f"{self.path}: cannot change its star ({error.strerror}).") from None

    def delete(self) -> None:
        try:
            for path in (self.path, _star(self.path), self.thumbnail):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise ReplayError(f"{self.path}: cannot be deleted ({error.strerror}).") from None


def _star(path: Path) -> Path:
    return path.with_suffix(".star")


def is_starred(path: Path) -> bool:
    return _star(path).exists()


def in_library(path: Path) -> bool:
    return path.absolute().parent == replay_folder().absolute()


def entries() -> list[Entry]:
    """Newest first."""
    found = []
    with contextlib.suppress(OSError):
        for path in replay_folder().glob(f"*{SUFFIX}"):
            with contextlib.suppress(OSError):  # another process may be clearing up too
                if path.is_file():
                    found.append(Entry(path, path.stat().st_size, path.stat().st_mtime))
    return sorted(found, key=lambda entry: (entry.modified, entry.path), reverse=True)


def prune(keep: Path) -> None:
    """Delete the oldest replays that are past the limits. Starred ones neither go nor count."""
    count = size = 0
    for entry in sorted(entries(), key=lambda entry: entry.path.name != keep.name):
        if not entry.starred:
            count, size = count + 1, size + entry.size
            if entry.path.name != keep.name and (count > KEPT_REPLAYS or size > KEPT_BYTES):
                with contextlib.suppress(ReplayError):
                    entry.delete()
    with contextlib.suppress(OSError):
        wanted = {entry.thumbnail for entry in entries()}
        for path in set((replay_folder() / "thumbnails").glob("*.png")) - wanted:
            path.unlink()
        for path in replay_folder().glob(f".*{SUFFIX}{DRAFT_SUFFIX}"):
            if time.time() - path.stat().st_mtime > DRAFT_LIFETIME:
                path.unlink()
