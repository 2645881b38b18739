"""Keeps unsaved work in the user's folder, where it outlives a crash and where loading reads it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.files.drafts import drafts
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.project import plain_name
from tidewright.systems.replay.library import replay_folder
from tidewright.systems.storage.locks import BusyError, Lock

INDEX = "unsaved.json"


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
        self._drafts = self.folder / "drafts"
        self._drafts.mkdir(parents=True, exist_ok=True)
        try:
            self._lock = Lock(self.folder / INDEX)
        except BusyError:
            raise InvalidValueError(f"{project} is already open in another editor.") from None

    def read(self) -> dict[Path, Draft]:
        index = self.folder / INDEX
        listed = json.loads(index.read_bytes()) if index.is_file() else {}
        found = {Path(file): (self._drafts / name, base) for file, (name, base) in listed.items()}
        return {
            file: Draft(draft.read_bytes(), base) for file, (draft, base) in found.items() if draft.is_file()
        }

    def keep(self, unsaved: Mapping[Path, Draft]) -> None:
        """A draft is named by its content, so the index never names one that is half written."""
        places = {file: self._drafts / (digest(draft.data) + file.suffix) for file, draft in unsaved.items()}
        for file, place in places.items():
            if not place.is_file():
                write_whole(place, unsaved[file].data)
        listed = {str(file): (place.name, unsaved[file].base) for file, place in places.items()}
        write_whole(self.folder / INDEX, json.dumps(listed).encode())
        drafts.clear()
        drafts.update(places)
        for old in set(self._drafts.iterdir()) - set(places.values()):
            old.unlink()

    def close(self) -> None:
        drafts.clear()
        self._lock.release()
