"""A game's own data that outlives a match, such as high scores."""

from __future__ import annotations

import contextlib
import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from tidewright.ecs.files.atomic import write_whole
from tidewright.ecs.scene import loaded_fields
from tidewright.ecs.scene.tree import active_tree
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects import data_leaks
from tidewright.systems.input.display_only import check_display_only
from tidewright.systems.replay.library import replay_folder, unused_path
from tidewright.systems.storage.locks import Lock

MAX_BYTES = 4_000_000
PATIENCE = 2.0
"""Seconds to wait for another window's save."""
_ABSENT: Any = object()


class _Seen(NamedTuple):
    """A file as the game last knew it."""

    text: bytes | None = None
    error: Exception | None = None
    """Why the game was given nothing for it."""


@dataclass
class DataFolder:
    """Where a tree's game keeps its data. A tree without one has none."""

    path: Path
    writable: bool = False
    seen: dict[str, _Seen] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """For a screen to show, and remove."""
    _said: set[str] = field(default_factory=set)

    def report(self, problem: str) -> None:
        if problem not in self._said:  # a game may try to save on every frame
            self._said.add(problem)
            self.problems.append(problem)
            print(f"tidewright: {problem}", file=sys.stderr)


def data_folder(game: str) -> Path:
    return replay_folder().parent / "games" / quote(game, safe="").replace(".", "%2E")


class UserData:
    """One JSON file of the running game's own, in the player's data folder. It is for cosmetic code only.

    Raise `version` when the data changes shape. A file of a later version is neither read nor replaced.
    """

    def __init__(self, name: str, version: int = 1) -> None:
        if not (isinstance(name, str) and re.fullmatch(r"[a-z0-9_-]{1,60}", name)):
            raise InvalidValueError(f"User data is named with up to 60 of a-z, 0-9, - and _, not {name!r}.")
        if type(version) is not int or version < 1:
            raise InvalidValueError(f"The version of user data is a whole number from 1, not {version!r}.")
        self._name, self._version = name, version

    @property
    def writable(self) -> bool:
        """Whether a person is playing now, and a continued match has caught up. Nothing else may save."""
        return (folder := self._folder()) is not None and folder.writable

    def load(self, parse: Callable[[Any, int], Any] | None = None) -> Any:
        """The data, or None. `parse(data, version)` may check it, upgrade it, and return something else.

        A broken file, or one for which `parse` raises a `ValueError`, `TypeError`, `LookupError` or
        `ArithmeticError`, counts as missing. In a live match it is also set aside.
        """
        if (folder := self._folder()) is None:
            return None
        data_leaks.follow_load()
        path, text = folder.path / f"{self._name}.json", None
        try:
            text = _read(path)
            folder.seen[self._name] = _Seen(text)
            if text is None:
                return None
            data, version = _unpack(text)
            if version > self._version:
                return None
            loaded = data if parse is None else parse(data, version)
            loaded_fields.offer((data, loaded))
            return loaded
        except OSError as error:
            folder.seen[self._name] = _Seen(None, error)
        except _BROKEN as error:
            folder.seen[self._name] = _Seen(text, error)
            if folder.writable:
                with contextlib.suppress(OSError), Lock(path, PATIENCE):
                    self._stored(folder, path)
        return None

    def save(self, data: Any) -> bool:
        """Replace the file, whole or not at all, and return whether that was done.

        Keys that another window has changed since this one's `load` or `save`, and this one has not, stay.
        """
        folder = self._folder()
        try:
            text = _pack(data, self._version)
        except (TypeError, ValueError, RecursionError) as error:
            raise InvalidValueError(f"The user data {self._name!r} cannot be JSON: {error}.") from None
        if len(text) > MAX_BYTES:
            raise InvalidValueError(
                f"The user data {self._name!r} has {len(text):,} bytes; the limit is {MAX_BYTES:,}."
            )
        if folder is None or not folder.writable:
            return False
        path = folder.path / f"{self._name}.json"
        try:
            with Lock(path, PATIENCE):
                stored, version = self._stored(folder, path)
                if version > self._version:
                    return False
                whole = self._with_others(folder, text, stored) if version == self._version else text
                write_whole(path, whole)
        except OSError as error:
            folder.report(f"{path} could not be saved: {error.strerror or error}")
            return False
        folder.seen[self._name] = _Seen(text)
        return True

    def _stored(self, folder: DataFolder, path: Path) -> tuple[Any, int]:
        """The data and version now on disk; version 0 if there is none, or it has had to be set aside."""
        if (text := _read(path)) is None:
            return _ABSENT, 0
        seen = folder.seen.get(self._name, _Seen())
        if isinstance(seen.error, OSError):
            raise OSError("the game could not load what it holds")
        error = seen.error if text == seen.text else None
        if error is None:
            try:
                return _unpack(text)
            except _BROKEN as broken:
                error = broken
        aside = unused_path(path.with_suffix(".broken"))
        path.rename(aside)
        folder.report(f"{path} cannot be used ({error!r:.200}), so it is now {aside.name}.")
        return _ABSENT, 0

    def _with_others(self, folder: DataFolder, text: bytes, stored: Any) -> bytes:
        if (seen := folder.seen.get(self._name)) is None:
            return text
        known, version = (_ABSENT, 0) if seen.text is None or seen.error else _unpack(seen.text)
        merged = _merge(known if version == self._version else _ABSENT, _unpack(text)[0], stored)
        whole = json.dumps({"version": self._version, "data": merged}, separators=(",", ":")).encode()
        if len(whole) > MAX_BYTES:
            raise OSError(f"with another window's data it would pass {MAX_BYTES:,} bytes")
        return whole

    def _folder(self) -> DataFolder | None:
        tree = active_tree()
        check_display_only(tree, "User data", "Use it from a cosmetic node, or keep it in a tw.Progress")
        return tree.world.resource(DataFolder) if tree.world.has_resource(DataFolder) else None


_BROKEN = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return None


def _pack(data: Any, version: int) -> bytes:
    return json.dumps({"version": version, "data": data}, allow_nan=False, separators=(",", ":")).encode()


def _unpack(text: bytes) -> tuple[Any, int]:
    if len(text) > MAX_BYTES:
        raise ValueError(f"it has more than {MAX_BYTES:,} bytes")
    whole = json.loads(text.decode("utf-8-sig"))
    if type(whole["version"]) is not int:
        raise ValueError("its version is not a whole number")
    return whole["data"], whole["version"]


def _merge(known: Any, ours: Any, theirs: Any) -> Any:
    """Each side's changes to what was `known`, key by key. If both changed a value, ours is later."""
    if theirs == known:
        return ours
    if ours == known:
        return theirs
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return ours
    sides = known if isinstance(known, dict) else {}, ours, theirs
    merged = {key: _merge(*(side.get(key, _ABSENT) for side in sides)) for key in ours | theirs}
    return {key: value for key, value in merged.items() if value is not _ABSENT}
