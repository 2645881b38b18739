"""A game's own data that outlives a match, such as high scores."""

from __future__ import annotations

import contextlib
import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tidewright.ecs.drafts import write_whole
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.tree import active_tree
from tidewright.systems.input.display_only import check_display_only
from tidewright.systems.replay.library import replay_folder, unused_path

MAX_BYTES = 4_000_000


@dataclass(frozen=True)
class DataFolder:
    """Where a tree's game keeps its data. A tree without one has none."""

    path: Path
    writable: bool = False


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
        """Whether a person is playing this match live from its start. Nothing else may save."""
        return (folder := self._folder()) is not None and folder.writable

    def load(self, parse: Callable[[Any, int], Any] | None = None) -> Any:
        """The data, or None. `parse(data, version)` may check it, upgrade it, and return something else.

        A broken file, or one for which `parse` raises a `ValueError`, `TypeError`, `LookupError` or
        `ArithmeticError`, counts as missing. In a live match it is also set aside.
        """
        if (folder := self._folder()) is None:
            return None
        path = folder.path / f"{self._name}.json"
        try:
            data, version = _read(path)
            if version > self._version:
                return None
            return data if parse is None else parse(data, version)
        except OSError:
            return None
        except _BROKEN as error:
            if folder.writable:
                with contextlib.suppress(OSError):
                    _set_aside(path, error)
            return None

    def save(self, data: Any) -> bool:
        """Replace the file, whole or not at all, and return whether that was done."""
        folder = self._folder()
        try:
            text = json.dumps(
                {"version": self._version, "data": data}, allow_nan=False, separators=(",", ":")
            )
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
            if self._is_newer(path):
                return False
            write_whole(path, text.encode())
        except OSError as error:
            print(f"tidewright: {path} could not be saved: {error}", file=sys.stderr)
            return False
        return True

    def _is_newer(self, path: Path) -> bool:
        try:
            return _read(path)[1] > self._version
        except FileNotFoundError:
            return False
        except _BROKEN as error:
            _set_aside(path, error)
            return False

    def _folder(self) -> DataFolder | None:
        tree = active_tree()
        check_display_only(tree, "User data", "Use it from a cosmetic node")
        return tree.world.resource(DataFolder) if tree.world.has_resource(DataFolder) else None


_BROKEN = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def _read(path: Path) -> tuple[Any, int]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it has more than {MAX_BYTES:,} bytes")
    whole = json.loads(path.read_text(encoding="utf-8-sig"))
    if type(whole["version"]) is not int:
        raise ValueError("its version is not a whole number")
    return whole["data"], whole["version"]


def _set_aside(path: Path, error: Exception) -> None:
    aside = unused_path(path.with_suffix(".broken"))
    path.rename(aside)
    print(f"tidewright: {path} cannot be used ({error!r}), so it is now {aside.name}.", file=sys.stderr)
