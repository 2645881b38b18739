"""The folder in which every match is kept: what is in it, the stars, and what is cleared away."""

from __future__ import annotations

import contextlib
import enum
import json
import re
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs

from tidewright.ecs.files.atomic import PARTIAL_SUFFIX
from tidewright.systems.replay.format import SUFFIX, RecordingError, ReplayError, cannot_record
from tidewright.systems.replay.outputs import REPLAY
from tidewright.systems.replay.reader import Replay, stamp_of
from tidewright.systems.storage import locks

HOME = "tidewright"
"""Names the player's folders. A shipped game has its own."""
KEPT_REPLAYS = 50
KEPT_BYTES = 10**9
DRAFT_LIFETIME = 24 * 3600
NOTES = ".notes"
"""The folder, among the replays, that says which of them the engine made."""


class Retention(enum.StrEnum):
    """What the folder's limits may do with a replay. The values are stored."""

    UNMANAGED = "theirs"
    """Not known to be the engine's own, so never pruned."""
    SAVE = "save"
    PRUNABLE = "spare"
    """Finished, or abandoned by a restart. Nothing else is pruned."""
    RECOVERED = "recovered"
    """Damaged, and continued in another file."""


def replay_folder() -> Path:
    return platformdirs.user_data_path(HOME, appauthor=False) / "replays"


def unused_path(wanted: Path) -> Path:
    path, number = wanted, 1
    while path.exists() or locks.is_locked(path):
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path


def new_replay_path(game: str, seed: int) -> Path:
    name = re.sub(r"[^\w-]+", "_", game)[:40]
    return unused_path(replay_folder() / f"{name}-{datetime.now():%Y%m%d-%H%M%S}-{seed % 10**6}{SUFFIX}")


def claim(path: Path) -> locks.Lock:
    """Hold this while writing a replay, in the folder or not."""
    try:
        return locks.Lock(path)
    except OSError as error:
        raise cannot_record(path, error.strerror) from None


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
            with locks.Lock(self.path):
                self._unlink()
        except OSError as error:
            raise ReplayError(f"{self.path}: cannot be deleted ({error.strerror}).") from None

    def _unlink(self) -> None:
        for path in (self.path, _star(self.path), _note(self.path), self.thumbnail):
            path.unlink(missing_ok=True)


def _star(path: Path) -> Path:
    return path.with_suffix(".star")


def is_starred(path: Path) -> bool:
    return _star(path).exists()


def in_library(path: Path) -> bool:
    return path.absolute().parent == replay_folder().absolute()


def _note(path: Path) -> Path:
    return path.parent / NOTES / f"{path.name}.json"


def set_retention(path: Path, retention: Retention) -> None:
    """It holds for the file as it is now: not for a copy, nor once it is renamed or written."""
    with contextlib.suppress(OSError):  # with no note, the file is only kept for longer
        _note(path).parent.mkdir(exist_ok=True)
        _note(path).write_text(json.dumps([retention, *stamp_of(path.stat())]), encoding="utf-8")


def retention_of(path: Path) -> Retention:
    with contextlib.suppress(OSError, ValueError, TypeError):
        retention, *stamp = json.loads(_note(path).read_text(encoding="utf-8-sig"))
        if tuple(stamp) == stamp_of(path.stat()):
            return Retention(retention)
    return Retention.UNMANAGED


def _is_prunable(path: Path) -> bool:
    return retention_of(path) is Retention.PRUNABLE and not is_starred(path)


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
    """Delete the prunable replays past the limits: the oldest by number, then the largest by size."""
    prunable = [entry for entry in entries() if entry.path.name != keep.name and _is_prunable(entry.path)]
    room = KEPT_REPLAYS - _is_prunable(keep)
    latest, doomed = sorted(prunable[:room], key=lambda entry: entry.size), prunable[room:]
    size = sum(entry.size for entry in latest)
    while size > KEPT_BYTES:
        doomed.append(latest.pop())
        size -= doomed[-1].size
    for entry in doomed:
        with contextlib.suppress(OSError), locks.Lock(entry.path, patience=0):
            if _is_damaged(entry.path):
                _note(entry.path).unlink()
            elif _is_prunable(entry.path):  # another window may have continued it meanwhile
                entry._unlink()
    with contextlib.suppress(OSError):
        _sweep(replay_folder())


def check_record(path: Path, source: Path | None = None) -> None:
    """Raise unless a recording may replace what is at `path`. It may be continuing `source`."""
    REPLAY.check(path)
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        result = Replay(path).result
    except ReplayError as error:
        raise RecordingError(f"{error} So it will not be replaced.") from None
    is_save = in_library(path) and not (_is_prunable(path) or (result and result.finished))
    if is_save or is_starred(path) or (source and path.samefile(source)):
        raise RecordingError(f"{path}: this is a save, so it will not be replaced. Choose another name.")


def _is_damaged(path: Path) -> bool:
    try:
        return bool(Replay(path).damage)
    except ReplayError:
        return True


def _sweep(folder: Path) -> None:
    """Clear away what belonged to replays that have gone, and what killed processes left."""
    pictures = [one for one in (folder / "thumbnails").glob("*") if re.fullmatch(r".+\.\d+\.png", one.name)]
    extras = {*pictures, *(folder / NOTES).glob("*.json")}
    for path in extras - {path for entry in entries() for path in (entry.thumbnail, _note(entry.path))}:
        path.unlink()
    for path in folder.glob(f".*{SUFFIX}{locks.SUFFIX}"):
        locks.is_locked(path.with_name(path.stem.removeprefix(".")))
    for path in folder.glob(f".*{SUFFIX}{PARTIAL_SUFFIX}"):
        if time.time() - path.stat().st_mtime > DRAFT_LIFETIME:
            path.unlink()
