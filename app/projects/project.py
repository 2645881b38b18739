"""Makes a `Game` of a project folder or a one-file script. docs/making/projects.md describes both."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from tidewright.ecs.files.document import read_scene_bytes
from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.ecs.files.text import SceneError, read_toml, shown
from tidewright.ecs.files.values import BadValueError, Reader, blaming
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.system import Plugin
from tidewright.ecs.scene.value_types import value_type
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.projects.game import Game, StretchAspect
from tidewright.projects.scripts import Scripts, script_files
from tidewright.systems.input.bindings import DEFAULT_ACTIONS, InputMap
from tidewright.systems.input.bots import Bot

FORMAT = 1
KEYS: dict[str, Any] = {
    "format": int, "name": str, "title": str, "scene": str, "seats": list[str], "scripts": list[str],
    "actions": dict[str, list[str] | str], "autoloads": list[str], "plugins": list[str], "bot": str,
    "view": str, "simulate_ticks": int, "stretch_aspect": StretchAspect,
    "summary": str, "cover": str, "seat_icons": list[str], "rulebook": str,
    "translations": list[str], "fallback_locale": str, "font": str, "fallback_fonts": list[str],
}  # fmt: skip


class Project:
    """The project in a resolved folder."""

    def __init__(self, folder: Path, document: dict[str, Any] | None = None) -> None:
        """`document` stands in for its parsed file."""
        self.folder, self.file = folder, folder / PROJECT_FILE
        if not self.file.is_file():
            raise SceneError(f"{shown(folder)} has no {PROJECT_FILE}; `tidewright new DIR` makes a project.")
        document = read_toml(self.file) if document is None else document
        self.keys: dict[str, Any] = {}
        for key in sorted(document, key=lambda key: key != "format"):
            with self._blaming(key):
                if key not in KEYS:
                    raise BadValueError(f"a project has no such key.{suggestion(key, KEYS)}")
                self.keys[key] = Reader(self.file).read(document[key], value_type(KEYS[key]))
                if key == "format" and self.keys[key] != FORMAT:
                    newer = self.keys[key] > FORMAT
                    advice = "it needs a newer Tidewright" if newer else f"write format = {FORMAT}"
                    raise BadValueError(f"this Tidewright reads only format {FORMAT}; {advice}.")
        self.scripts = Scripts(folder)

    def _blaming(self, key: str) -> AbstractContextManager[None]:
        return blaming(key, lambda place, cause: SceneError(f"{shown(self.file)}: key {place!r}: {cause}"))

    def game(self, scene: Path | None = None) -> Game:
        """With `scene` in place of its main one, if given."""
        keys, settings = self.keys, self.settings()
        with self._blaming("scripts"):
            files = [self._script(name) for name in keys.get("scripts", ())]
        self.scripts.load(files if "scripts" in keys else script_files(self.folder))
        with self._blaming("scene"):
            main = scene or self._scene(keys.get("scene", "main.toml"))
        with self._blaming("autoloads"):
            settings["autoloads"] = [self._scene(name) for name in keys.get("autoloads", ())]
        with self._blaming("plugins"):
            members = [self._member(name, "function", callable) for name in keys.get("plugins", ())]
        for key, what, fits in (("bot", "tw.Bot class", _subclass_of(Bot)), ("view", "function", callable)):
            if key in keys:
                with self._blaming(key):
                    settings[key] = self._member(keys[key], what, fits)
        plugins = (self.scripts.plugin, *members)
        return Game(scene=main, plugins=plugins, folder=self.folder, **settings)

    def settings(self) -> dict[str, Any]:
        """Those that need no script."""
        plain = ("title", "seats", "simulate_ticks", "summary", "cover", "seat_icons", "rulebook")
        look = ("stretch_aspect", "translations", "fallback_locale", "font", "fallback_fonts")
        settings = {key: self.keys[key] for key in (*plain, *look) if key in self.keys}
        settings["name"] = self.keys.get("name", plain_name(self.folder.name))
        checks = {
            "name": (settings["name"] == plain_name(settings["name"]), "letters, digits, '-' and '_' only"),
            "seats": (settings.get("seats", True), "at least one name"),
            "simulate_ticks": (settings.get("simulate_ticks", 1) > 0, "a number above 0"),
        }
        for key, (holds, wanted) in checks.items():
            with self._blaming(key):
                if not holds:
                    raise BadValueError(f"needs {wanted}.")
        with self._blaming("actions"):
            settings["actions"] = InputMap(self.keys.get("actions", DEFAULT_ACTIONS)).actions
        return settings

    def _script(self, name: str) -> Path:
        file = (self.folder / name).resolve()
        if not (file.suffix == ".py" and draft_or(file).is_file() and file.is_relative_to(self.folder)):
            known = (one.relative_to(self.folder).as_posix() for one in script_files(self.folder))
            raise BadValueError(f"the project has no script {name!r}.{suggestion(name, known)}")
        return file

    def _scene(self, name: str) -> Any:
        if not name.lower().endswith(".toml"):
            return self._member(name, "node class", _subclass_of(Node))
        read_scene_bytes(self.folder / name)
        return self.folder / name

    def _member(self, name: str, what: str, fits: Callable[[Any], bool]) -> Any:
        """`Name` from any script, or `script.Name`."""
        found: dict[str, list[Any]] = {}
        for script, module in self.scripts.modules.items():
            for key, value in vars(module).items():
                if fits(value):
                    found[f"{script}.{key}"] = [value]
                    if value not in found.setdefault(key, []):
                        found[key].append(value)
        if name not in found:
            raise BadValueError(f"no script has a {what} {name!r}.{suggestion(name, found)}")
        if len(found[name]) > 1:
            raise BadValueError(f"several scripts have a {name!r}; write it as script.{name}.")
        return found[name][0]


def plain_name(name: str) -> str:
    """A game's name also names its replay files."""
    return re.sub(r"[^\w-]+", "-", name).strip("-") or "game"


def _subclass_of(base: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, type) and issubclass(value, base)


def load_script(file: Path) -> list[Game]:
    """The games that a script defines, or else a game of its `Main`, or else of its last node class."""
    scripts = Scripts(file.parent)
    scripts.load([file])
    (module,) = scripts.modules.values()
    members = list(vars(module).values())
    games = [one for value in members for one in listed(value) if isinstance(one, Game)]
    if not games:
        own = [one for one in members if _subclass_of(Node)(one) and one.__module__ == module.__name__]
        if (main := vars(module).get("Main", own[-1] if own else None)) is None:
            raise InvalidValueError(f"{shown(file)} defines neither a tw.Game nor a node class to play.")
        games = [Game(plain_name(file.stem), main, title=file.stem.replace("_", " ").capitalize())]
    return [_with_scripts(game, scripts) for game in games]


def load_lone_scene(file: Path) -> Game:
    """A scene outside any project, with the script of the same name if there is one."""
    scripts = Scripts(file.parent)
    scripts.load([script] if (script := file.with_suffix(".py")).is_file() else [])
    game = Game(plain_name(file.stem), file)
    return _with_scripts(game, scripts) if scripts.modules else dataclasses.replace(game, folder=file.parent)


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _with_scripts(game: Game, scripts: Scripts) -> Game:
    plugins: tuple[Plugin, ...] = (scripts.plugin, *game.plugins)
    given = {"scene": vars(game)["_scene"], "autoloads": vars(game)["_autoloads"]}  # not yet tied to a folder
    return dataclasses.replace(game, plugins=plugins, folder=game.folder or scripts.folder, **given)
