"""Keeps unsaved work in the user's folder, where it outlives a crash and where loading reads it."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.files.drafts import drafts
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.project import plain_name
from tidewright.systems.replay.library import replay_folder
from tidewright.systems.storage.locks import BusyError, Lock, is_locked

INDEX = "unsaved.json"
_DAMAGED = (OSError, ValueError, TypeError, KeyError, AttributeError)


class Draft(NamedTuple):
    data: bytes
    base: str
    """The digest of the file that it was made from."""


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()[:24]


def editor_folder() -> Path:
    return replay_folder().parent / "editor"


class Recovery:
    """One editor has a project at a time."""

    def __init__(self, project: Path) -> None:
        self.folder = editor_folder() / f"{plain_name(project.name)[:40]}-{digest(bytes(project))[:8]}"
        self.fault = ""
        """Why the latest edits are not safe from a crash, if they are not."""
        self.lost: list[str] = []
        """The names of what `read` found damaged."""
        self._project, self._inode = project, project.stat().st_ino
        self._drafts = self.folder / "drafts"
        self._kept: dict[Path, tuple[Path, str]] = {}
        try:
            if not self.folder.exists() and (former := self._before_a_move()):
                former.rename(self.folder)
            self._drafts.mkdir(parents=True, exist_ok=True)
            self._lock = Lock(self.folder / INDEX)
        except BusyError:
            raise InvalidValueError(f"{project} is already open in another editor.") from None
        except OSError as error:
            raise InvalidValueError(
                f"The editor keeps unsaved work in {self.folder}, which cannot be written ({error.strerror})."
            ) from None

    def read(self) -> dict[Path, Draft]:
        """If any of it is damaged, a copy of it all is put aside, in `damaged`."""
        found = {}
        try:
            index = self.folder / INDEX
            for name, (draft, base) in (_read_index(index)["files"] if index.exists() else {}).items():
                place, file = self._drafts / draft, (self._project / name).resolve()
                if place.is_file() and draft == _draft_name(file, data := place.read_bytes()):
                    found[file] = Draft(data, base)
                else:
                    self.lost.append(file.name)
        except _DAMAGED:
            self.lost.append("some files")
        if self.lost:
            with suppress(OSError):
                shutil.copytree(self._drafts, self.folder / "damaged", dirs_exist_ok=True)
        return found

    def keep(self, unsaved: Mapping[Path, Draft]) -> None:
        """A draft is named by its content, so the index never names one that is half written.

        It raises nothing, so that a full disk here does not stop a save to another.
        """
        older = {file: one for file, one in self._kept.items() if file in unsaved}
        kept, self.fault = dict(older), ""
        try:
            for file, draft in unsaved.items():
                if not (place := self._drafts / _draft_name(file, draft.data)).is_file():
                    write_whole(place, draft.data)
                kept[file] = place, draft.base
            files = {self._name(file): (place.name, base) for file, (place, base) in kept.items()}
            index = {"project": str(self._project), "inode": self._inode, "files": files}
            write_whole(self.folder / INDEX, json.dumps(index).encode())
        except OSError as error:
            self.fault, kept = error.strerror or str(error), older
        self._kept = kept
        drafts.clear()
        drafts.update((file, place) for file, (place, _) in kept.items())
        with suppress(OSError):
            if self.fault and not unsaved:
                (self.folder / INDEX).unlink()
            if not (self.fault and unsaved):
                for old in set(self._drafts.iterdir()) - set(drafts.values()):
                    old.unlink()

    def close(self) -> None:
        drafts.clear()
        self._lock.release()

    def _name(self, file: Path) -> str:
        return str(file.relative_to(self._project) if file.is_relative_to(self._project) else file)

    def _before_a_move(self) -> Path | None:
        """The folder that it had under another name. A new folder may be given a deleted one's inode."""
        for file in editor_folder().glob(f"*/{INDEX}"):
            with suppress(*_DAMAGED):
                index = _read_index(file)
                if index["inode"] == self._inode and not (Path(index["project"]).exists() or is_locked(file)):
                    bases = ((self._project / name, base) for name, (_, base) in index["files"].items())
                    if any(one.is_file() and digest(one.read_bytes()) == base for one, base in bases):
                        return file.parent
        return None


def _read_index(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _draft_name(file: Path, data: bytes) -> str:
    return digest(data) + file.suffix
