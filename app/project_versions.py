"""Notices saved files, and loads a game afresh without losing the version that works."""

from __future__ import annotations

import importlib
import importlib.util
import linecache
import sys
from pathlib import Path
from types import ModuleType

from tidewright.ecs import registry
from tidewright.ecs.scene_file import folders
from tidewright.game import Game
from tidewright.project_scripts import PREFIX, project_files

IMAGES = (".png", ".jpg", ".jpeg", ".webp")
WATCHED = (".py", ".toml", ".glsl", ".tmx", ".tmj", ".tsx", ".tsj", *IMAGES)


class Watcher:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._reported = self._latest = self._stamps()

    def changes(self) -> set[Path]:
        """Files are reported once two calls find them alike, since an editor may save in several steps."""
        before, self._latest = self._latest, self._stamps()
        if self._latest != before:
            return set()
        reported, self._reported = self._reported, self._latest
        return {file for file, _ in reported.items() ^ self._latest.items()}

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        stamps = {}
        for file in project_files(self.folder):
            try:
                if file.suffix.lower() in WATCHED:
                    status = file.stat()
                    stamps[file] = status.st_mtime_ns, status.st_size
            except OSError:  # gone since it was listed
                continue
        return stamps


class Version:
    """A game, with what its type names and modules meant when it was loaded."""

    def __init__(self, game: Game, folder: Path) -> None:
        self.game, self.folder = game, folder
        self._names, self._own = dict(registry._by_name), dict(folders._own_types)
        self._modules = _installed_modules(folder)

    def reinstate(self) -> None:
        registry._by_name.update(self._names)
        folders._own_types.update(self._own)
        sys.modules.update(self._modules)


def forget_modules(folder: Path) -> None:
    """An installed game is an ordinary package, which Python would otherwise not import again."""
    for name, module in _installed_modules(folder).items():
        del sys.modules[name]
        try:  # bytecode misses an edit of the same size in the same second
            Path(importlib.util.cache_from_source(str(module.__file__))).unlink(missing_ok=True)
        except OSError:
            continue
    importlib.invalidate_caches()
    linecache.checkcache()


def _installed_modules(folder: Path) -> dict[str, ModuleType]:
    sources = {file.resolve() for file in project_files(folder) if file.suffix == ".py"}
    names = {file.name for file in sources}
    found = {}
    for name, module in list(sys.modules.items()):
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        engine = name.partition(".")[0] == "tidewright" and not name.startswith("tidewright.scenes.")
        if (
            not (engine or name.startswith((PREFIX, "__")))
            and file.name in names
            and file.resolve() in sources
        ):
            found[name] = module
    return found
