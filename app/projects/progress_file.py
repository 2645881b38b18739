"""A player's progress on disk. Each version of its class has a file, so no version spoils another's."""

from __future__ import annotations

import contextlib
import json
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.progress import MAX_BYTES, Values, decode, encode, fields_of, version_of
from tidewright.projects.user_data import PATIENCE, DataFolder
from tidewright.systems.replay.library import unused_path
from tidewright.systems.storage.locks import Lock

LARGEST_FILE = 16 * MAX_BYTES
"""It may have other versions' keys."""
ABSENT: Any = object()


class Stored(NamedTuple):
    values: Values
    """The fields that can be used."""
    data: Values
    """As JSON, with the keys that this version of the game does not know."""
    damage: str = ""


class ProgressFile:
    def __init__(self, folder: DataFolder, kind: type) -> None:
        self._folder, self._kind, self._version = folder, kind, version_of(kind)
        self.path = self._path(self._version)
        self._read_at: object = None
        self._written: bytes | None = None

    @property
    def changed(self) -> bool:
        """Whether it may hold what `read` has not given, nor `write` been given."""
        return self._stamp() != self._read_at

    def read(self, backup: bool = False) -> Stored:
        """With `backup`, what is damaged comes from there. A match in play has newer values of its own."""
        self._read_at = self._stamp()
        try:
            version = self._latest()
            stored = self._parse(path := self._path(version), version)
            if stored.damage and backup:
                spare = self._parse(path.with_suffix(".bak"), version).values
                outcome = "Its backup stands in" if spare else "What cannot be read begins afresh"
                self._folder.report(f"{path} is damaged: {stored.damage}. {outcome}.")
                return stored._replace(values=spare | stored.values)
        except OSError as error:
            self._folder.report(f"{self.path} could not be read: {error.strerror or error}")
            return Stored({}, {})
        return stored

    def write(self, known: Values, ours: Values) -> bool:
        """Store what has changed since `known`, whole or not at all, and return whether that was done."""
        try:
            with Lock(self.path, PATIENCE):
                version = self._latest()
                stored = self._parse(self._path(version), version)
                merged = merge_fields(known, ours, stored.values)
                data = (stored.data if version == self._version else {}) | encode(self._kind, merged)
                if stored.damage and version == self._version:
                    shutil.copyfile(self.path, aside := unused_path(self.path.with_suffix(".broken")))
                    self._folder.report(f"The damaged {self.path.name} is kept as {aside.name}.")
                lines = (f"  {json.dumps(name)}: {json.dumps(item)}" for name, item in data.items())
                text = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
                write_whole(self.path, text)
                self._written, self._read_at = text, self._stamp() if merged == ours else ABSENT
        except OSError as error:
            self._folder.report(f"{self.path} could not be saved: {error.strerror or error}")
            return False
        return True

    def back_up(self) -> None:
        """Unless another window has written since, which then does it."""
        with contextlib.suppress(OSError):
            if self._written is not None and self.path.read_bytes() == self._written:
                write_whole(self.path.with_suffix(".bak"), self._written)

    def _path(self, version: int) -> Path:
        return self._folder.path / f"progress.{version}.json"  # no `UserData` has a dot in its name

    def _latest(self) -> int:
        """This version, or if it has no file yet, the last before it that has."""
        if self.path.exists():
            return self._version
        numbers = (path.name.split(".")[1] for path in self._folder.path.glob("progress.*.json"))
        earlier = (int(one) for one in numbers if one.isdecimal() and int(one) < self._version)
        return max(earlier, default=self._version)

    def _stamp(self) -> object:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _parse(self, path: Path, version: int) -> Stored:
        try:
            if path.stat().st_size > LARGEST_FILE:
                return Stored({}, {}, "it is too large")
            data = json.loads(path.read_bytes())
        except FileNotFoundError:
            return Stored({}, {})
        except (ValueError, RecursionError) as error:
            return Stored({}, {}, f"it is not JSON ({error!s:.100})")
        if not isinstance(data, dict):
            return Stored({}, {}, "it is not a JSON object")
        if len(json.dumps({name: data[name] for name in fields_of(self._kind) if name in data})) > MAX_BYTES:
            return Stored({}, {}, "it is too large")
        try:
            values, unfit = decode(self._kind, data, version)
        except Exception as error:  # to begin afresh would hide this file from a mended `_migrate`
            raise InvalidValueError(f"{path}: {self._kind.__name__}._migrate raised {error!r}.") from error
        return Stored(values, data, f"the game cannot use its {', '.join(unfit)}" if unfit else "")


def merge_fields(known: Values, ours: Values, theirs: Values) -> Values:
    """Each side's changes to what was `known`. A field that they lack is ours."""
    return {
        name: _merge(known.get(name, ABSENT), value, theirs[name]) if name in theirs else value
        for name, value in ours.items()
    }


def _merge(known: Any, ours: Any, theirs: Any) -> Any:
    if theirs in (known, ours):
        return ours
    if ours == known:
        return theirs
    sides = known, ours, theirs
    if type(ours) is type(theirs) is dict:
        sides = known if type(known) is dict else {}, ours, theirs
        merged = {key: _merge(*(side.get(key, ABSENT) for side in sides)) for key in ours | theirs}
        return {key: value for key, value in merged.items() if value is not ABSENT}
    if all(type(side) is set for side in sides):
        return (ours & theirs) | ((ours | theirs) - known)
    if all(type(side) is list for side in sides):
        if len(known) == len(ours) == len(theirs):
            return list(map(_merge, *sides))
        kept = [item for item in ours if item in theirs or item not in known]
        return kept + [item for item in theirs if item not in known and item not in ours]
    if all(type(side) in (int, float) for side in sides):  # a total, a level or a best time
        return max(ours, theirs, key=lambda number: abs(number - known))
    return theirs if ours is ABSENT else ours
