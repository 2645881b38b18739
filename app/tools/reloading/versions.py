"""Notices saved files, and loads a game afresh without losing the version that works."""

from __future__ import annotations

import importlib
import importlib.util
import linecache
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from tidewright.ecs.files import folders
from tidewright.ecs.world import registry
from tidewright.projects.game import Game
from tidewright.projects.scripts import PREFIX, file_of, project_files
from tidewright.systems.replay.reader import stamp_of
from tidewright.systems.storage import start_files
from tidewright.systems.tiles.tiled import files_read

IMAGES = (".png", ".jpg", ".jpeg", ".webp")
MAPS = (".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".json", ".tiled-project")
WATCHED = (".py", ".toml", ".po", ".csv", ".glsl", *MAPS, *IMAGES, *start_files.SUFFIXES)
Stamps = dict[Path, tuple[int, int]]


class Watcher:
    def __init__(self, folder: Path, files: Callable[[], Iterable[Path]] | None = None) -> None:
        """`files` lists those to watch, in place of the folder's."""
        self.folder, self._files = folder, files or (lambda: project_files(folder))
        self._reported = self._latest = self._stamps()

    def changes(self) -> set[Path]:
        """Files are reported once two calls find them alike, since an editor may save in several steps."""
        before, self._latest = self._latest, self._stamps()
        if _differing(before, self._latest):
            return set()
        reported, self._reported = self._reported, self._latest
        return _differing(reported, self._latest)

    def _stamps(self) -> Stamps:
        stamps = {}
        for file in self._files():
            if file.suffix.lower() in WATCHED:
                with suppress(OSError):  # gone since it was listed
                    stamps[file] = stamp_of(file.stat())
        return stamps


def _differing(old: Stamps, new: Stamps) -> set[Path]:
    """JSON counts only if it is a map's, since a game may write some of its own as it runs."""
    files = {file for file, _ in old.items() ^ new.items()}
    return {file for file in files if file.suffix.lower() != ".json" or file.resolve() in files_read}


class Version:
    """A game, with what its type names and modules meant when it was loaded."""

    def __init__(self, game: Game, folder: Path) -> None:
        self.game, self.folder = game, folder
        self._names, self._own = dict(registry.registered()), dict(folders.own_types)
        self._modules = _installed_modules(folder)

    def reinstate(self) -> None:
        registry.registered().update(self._names)
        folders.own_types.update(self._own)
        sys.modules.update(self._modules)


def forget_modules(folder: Path) -> None:
    """An installed game is an ordinary package, which Python would otherwise not import again."""
    for name, module in _installed_modules(folder).items():
        del sys.modules[name]
        with suppress(OSError):  # bytecode misses an edit of the same size in the same second
            Path(importlib.util.cache_from_source(str(module.__file__))).unlink()
    importlib.invalidate_caches()
    linecache.checkcache()


def _installed_modules(folder: Path) -> dict[str, ModuleType]:
    # A lone file's folder may be the home folder, with all of Python beneath it.
    files = project_files(folder) if folders.is_home(folder) else folder.glob("*.py")
    sources = {file.resolve() for file in files if file.suffix == ".py"}
    names = {file.name for file in sources}
    found = {}
    for name, module in list(sys.modules.items()):
        engine = name.partition(".")[0] == "tidewright" and not name.startswith("tidewright.scenes.")
        if engine or name.startswith((PREFIX, "__")):
            continue
        if (file := file_of(module)).name in names and file.resolve() in sources:
            found[name] = module
    return found
