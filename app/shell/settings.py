"""The player's settings, and the TOML file that keeps them. docs/playing/shell.md gives its format."""

from __future__ import annotations

import operator
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
import tomlkit

from tidewright.ecs.files import text
from tidewright.ecs.world.errors import TidewrightError, suggestion
from tidewright.matches.replays import Setup
from tidewright.shell.window.quality import AUTO, QUALITIES
from tidewright.systems.input.bindings import CONTROLS, InputMap, by_position
from tidewright.systems.net.addresses import DEFAULT_PORT, Invitation
from tidewright.systems.replay import library
from tidewright.systems.translation.locales import standardized

VERSION = 1
LONGEST_FILE = 256 * 1024
SPEEDS, TEXT_SIZES = (50, 70, 85, 100, 125, 150), (100, 115, 130)
"""In per cent."""
Key = tuple[str, ...]
Table = dict[str, Any]
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"' r"|'''.*?'{3,5}|'[^']*'|(#[^\n]*)", re.DOTALL
)


class Field(NamedTuple):
    default: Any
    fault: Callable[[Any], str]
    """What a value should have been, or "" if it is fine."""


def _percent(value: Any) -> str:
    return "" if type(value) in (int, float) and value in range(101) else "a whole number from 0 to 100"


def _one_of(choices: tuple[int, ...]) -> Callable[[Any], str]:
    return lambda value: "" if value in choices else f"one of {', '.join(map(str, choices))}"


def _port(value: Any) -> str:
    return "" if type(value) is int and 0 <= value < 2**16 else "a whole number from 0 to 65535"


def _switch(value: Any) -> str:
    return "" if isinstance(value, bool) else "true or false"


def _text(value: Any) -> str:
    return "" if isinstance(value, str) else "text in quotes"


def _texts(value: Any) -> str:
    return "" if isinstance(value, list) and not any(map(_text, value)) else "a list of text in quotes"


def _quality(value: Any) -> str:
    return "" if value in (AUTO, *QUALITIES) else '"auto", "low", "medium" or "high"'


def _language(value: Any) -> str:
    return (
        "" if value == "" or (not _text(value) and standardized(value)) else 'a code such as "de" or "pt_BR"'
    )


def _controls(value: Any) -> str:
    if _texts(value):
        return 'a list of controls, such as ["key:space", "pad:a"]'
    for unknown in (control for control in value if control not in CONTROLS):
        return f"known controls, unlike {unknown!r:.40}.{suggestion(unknown, CONTROLS)}"
    return ""


FIELDS: dict[Key, Field] = {
    ("sound", "master"): Field(100, _percent),
    ("sound", "effects"): Field(100, _percent),
    ("sound", "ambience"): Field(100, _percent),
    ("sound", "music"): Field(None, _percent),  # until it is set, it follows the ambience
    ("play", "speed"): Field(100, _one_of(SPEEDS)),
    ("text", "size"): Field(100, _one_of(TEXT_SIZES)),
    ("display", "color_blind"): Field(False, _switch),
    ("display", "full_screen"): Field(False, _switch),
    ("display", "quality"): Field(AUTO, _quality),
    ("display", "reduced_motion"): Field(False, _switch),
    ("text", "language"): Field("", _language),
    ("pads", "rumble"): Field(True, _switch),
    ("bindings", "*", "*", "*"): Field(None, _controls),
    ("controls", "*", "*", "*"): Field(None, _controls),  # the same, with keys named by what they type
    ("menu", "game"): Field("", _text),
    ("menu", "host"): Field("", _text),
    ("menu", "modes", "*"): Field("", _text),
    ("hosted", "replay"): Field("", _text),
    ("hosted", "port"): Field(DEFAULT_PORT, _port),
    ("hosted", "lan"): Field(False, _switch),
    ("matches", "*", "*", "players"): Field(None, _texts),
    ("matches", "*", "*", "options", "*"): Field(None, _text),
}


def settings_path() -> Path:
    return platformdirs.user_config_path(library.HOME, appauthor=False) / "settings.toml"


class Settings:
    """Values by key, such as `settings["sound", "master"]`. With no `path`, they last only for this run."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.messages: list[str] = []
        """What the player has yet to be told about the file."""
        self._changes: dict[Key, Any] = {}
        self._unwritable: dict[Key, str] = {}
        """Paths that are not UTF-8, which TOML cannot hold. They last only for this run."""
        self._document: Table = {}
        self._source = ""
        """The file's text when it was last sound TOML, for its comments."""
        self._reload()

    def __getitem__(self, key: Key) -> Any:
        value: Any = self._document
        for name in key:
            value = value.get(name) if isinstance(value, dict) else None
        if (value := self._unwritable.get(key, value)) is not None:
            return value
        return next(field.default for pattern, field in FIELDS.items() if _matches(pattern, key))

    def __setitem__(self, key: Key, value: Any) -> None:
        """None goes back to the default."""
        if self[key] != value:
            self._unwritable.pop(key, None)
            if isinstance(value, str) and _SURROGATE.search(value):
                self._unwritable[key], value = value, None
            self._changes[key] = value
            _put(self._document, key, value)

    def volume(self, name: str) -> float:
        """In per cent."""
        volume = self["sound", name]
        return float(self["sound", "ambience"] if volume is None else volume)

    def apply_controls(self, game: str, mode: str, input_map: InputMap) -> None:
        def stored(table: str) -> dict[str, list[str]]:
            found = {action: self[table, game, mode, action] for action in input_map.actions}
            return {action: controls for action, controls in found.items() if controls is not None}

        bindings = stored("bindings")
        symbolic = {action: keys for action, keys in stored("controls").items() if action not in bindings}
        input_map.load_dict(by_position(symbolic, input_map.defaults) | bindings)

    def keep_controls(self, game: str, mode: str, input_map: InputMap) -> None:
        """Only what differs is kept, so that the rest follows the game's later releases."""
        for action, controls in input_map.actions.items():
            changed = set(controls) != set(input_map.defaults[action])
            self["bindings", game, mode, action] = list(controls) if changed else None
            self["controls", game, mode, action] = None

    def keep_invitation(self, replay: Path, invitation: Invitation) -> None:
        """It is kept here and not in the replay, since a stranger's replay must open no port."""
        self["hosted", "replay"] = str(replay.absolute())
        self["hosted", "port"], self["hosted", "lan"] = invitation.port, invitation.lan

    def with_invitation(self, setup: Setup) -> Setup:
        """If `setup` continues the latest network match, it listens where that did."""
        if setup.resume is None or str(setup.resume.replay.path.absolute()) != self["hosted", "replay"]:
            return setup
        return replace(setup, invitation=Invitation(self["hosted", "port"], self["hosted", "lan"]))

    def save(self) -> None:
        """Write what has changed onto the file as it now stands, which someone else may have edited."""
        if self._changes:
            self._reload()
            self._write()
            self._changes.clear()

    def _write(self) -> None:
        try:
            if self.path is not None:
                _write(self.path, self._document, self._source)
        except TidewrightError as error:
            self._stop_saving(str(error).rpartition(".toml ")[2].removesuffix("."))

    def _reload(self) -> None:
        if (path := self.path) is None:
            return
        faults: list[str] = []
        try:
            source = _read(path)
            document, self._source = text.parse(source, path), source
        except FileNotFoundError:
            document = dict(self._document)
        except OSError as error:
            self._stop_saving(f"cannot be read ({error.strerror or error})")
            return
        except TidewrightError as error:
            document, faults = dict(self._document), [str(error).replace(text.shown(path), path.name, 1)]
        version = document.get("version", VERSION)
        if type(version) is not int or version < 1:
            faults.append(f"version must be a whole number, such as {VERSION}.")
            version = document["version"] = VERSION
        faults += _drop_faults(document, ())
        for key, value in self._changes.items():
            _put(document, key, value)
        self._document = document
        if version > VERSION:
            self._stop_saving("is from a newer Tidewright, so it is left as it is")
        elif faults:
            self._set_aside(path, faults)

    def _set_aside(self, path: Path, faults: list[str]) -> None:
        aside = library.unused_path(path.with_name(f"{path.stem}.broken{path.suffix}"))
        more = f" There {'is 1' if len(faults) == 2 else f'are {len(faults) - 1}'} more." * (len(faults) > 1)
        try:
            path.rename(aside)
        except OSError as error:
            self._stop_saving(f"has a mistake ({faults[0]}) and cannot be moved ({error.strerror})")
            return
        self.messages.append(f"Your settings file has a mistake: {faults[0]}{more} It is kept as {aside}.")
        self._write()

    def _stop_saving(self, why: str) -> None:
        self.messages.append(f"{self.path} {why}. Changes to the settings will last until you quit.")
        self.path = None


def _matches(pattern: Key, key: Key) -> bool:
    return len(pattern) == len(key) and all(one in ("*", key[n]) for n, one in enumerate(pattern))


def _drop_faults(table: Table, above: Key) -> Iterator[str]:
    """Takes out each value that is known and wrong, and says what it should be. Unknown keys stay."""
    for name, value in list(table.items()):
        key = (*above, name)
        pattern = next((pattern for pattern in FIELDS if _matches(pattern[: len(key)], key)), None)
        if pattern is None:
            continue
        if len(pattern) > len(key) and isinstance(value, dict):
            yield from _drop_faults(value, key)
        elif wanted := FIELDS[pattern].fault(value) if len(pattern) == len(key) else "a table":
            del table[name]
            yield f"{'.'.join(key):.80} must be {wanted}{'' if wanted.endswith(('.', '?')) else '.'}"


def _put(table: Table, key: Key, value: Any) -> None:
    name, inner = key[0], key[1:]
    if inner:
        _put(table.setdefault(name, {}), inner, value)
    else:
        table[name] = value
    if table[name] in (None, {}):
        del table[name]


def _read(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise OSError("it is not a file")
    with path.open("rb") as file:
        content = file.read(LONGEST_FILE + 1)
    if len(content) > LONGEST_FILE:
        raise TidewrightError(f"it is longer than {LONGEST_FILE >> 10} KB.")
    return text.decode(content, path)


def _write(path: Path, document: Table, before: str) -> None:
    """Every plain setting is written, so that a person who opens the file sees what there is."""
    whole: Table = {"version": VERSION}
    for key, field in FIELDS.items():
        if key[0] in ("sound", "display", "pads"):
            _put(whole, key, field.default)
    for name, value in document.items():
        whole[name] = whole[name] | value if isinstance(whole.get(name), dict) else value
    content = _edited(before, whole)
    orphans = _comments(before) - _comments(content)  # of keys that have gone, for instance
    content = "\n".join([content.rstrip("\n"), *orphans.elements(), ""])
    text.write_atomically(path.resolve(), content.encode())  # a link stays a link


def _comments(source: str) -> Counter[str]:
    return Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(source) if comment)


def _edited(source: str, values: Table) -> str:
    """`source` with these values, and its own comments and layout."""
    prune = "#" not in source  # or a table that is emptied stays, as it may hold comments
    with suppress(ValueError, tomlkit.exceptions.TOMLKitError):
        document: Any = tomlkit.parse(source)
        for (*above, name), value in _differences(tomllib.loads(source), values, prune):
            table = reduce(operator.getitem, above, document)
            if value is None:
                del table[name]
            else:
                table[name] = value
        edited = tomlkit.dumps(document)
        if not any(_differences(tomllib.loads(edited), values, prune)):
            return edited
    return tomlkit.dumps(values)  # tomlkit misplaces a table that is added beneath dotted keys


def _differences(old: Table, new: Table, prune: bool, *above: str) -> Iterator[tuple[Key, Any]]:
    """Each key with its new value, or None."""
    for name in old | new:
        value = new.get(name)
        if isinstance(old.get(name), dict) and (isinstance(value, dict) or (value is None and not prune)):
            yield from _differences(old[name], value or {}, prune, *above, name)
        elif repr(old.get(name)) != repr(value):  # since 0 == False
            yield (*above, name), value
