"""What one game adds to the engine."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint
from pathlib import Path

from tidewright.ecs.files.text import shown
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.catalog import entry_of, find_game
from tidewright.projects.game import Game
from tidewright.projects.tree_builder import load_translations
from tidewright.tools.shipping.collector import FileCollector

GAME_FOLDER = Path("game")


@dataclass
class Bundle:
    name: str
    collector: FileCollector
    root: Path
    """The author's folder that becomes `within`, in the bundle."""
    within: Path = Path()
    entry: str = ""
    """An installed game's entry point."""
    target: str = ""
    """Or else the path in the bundle of what to play."""
    packages: list[str] = field(default_factory=list)
    locales: list[str] = field(default_factory=list)
    """Those that the game is translated into."""

    @property
    def files(self) -> dict[Path, Path]:
        """Each path in the bundle, and the author's file that goes there."""
        found = self.collector.files
        return {self.within / place.relative_to(self.root): file for place, file in found.items()}


def bundle_of(target: str, include: Sequence[Path] = (), exclude: Sequence[Path] = ()) -> Bundle:
    game = find_game(target)
    try:
        if entry := entry_of(target):
            bundle = _package(game, entry, include, exclude)
        else:
            bundle = _project(game, Path(target).expanduser().resolve(), include, exclude)
    except OSError as error:
        raise InvalidValueError(
            f"{error.filename} cannot be read ({error.strerror}). Leave it out with --exclude."
        ) from None
    bundle.locales = load_translations(game).offered
    return bundle


def _project(game: Game, path: Path, include: Sequence[Path], exclude: Sequence[Path]) -> Bundle:
    own = Path(game.folder or path).resolve()
    folder = own if path.is_relative_to(own) else path.parent
    if Path.home().resolve().is_relative_to(folder) or not own.is_relative_to(folder):
        raise InvalidValueError(
            f"Every file in {folder} would be shipped. Give the game a folder of its own."
        )
    collector = FileCollector(folder, own, exclude)
    collector.collect(folder, include)
    if path.is_file():
        collector.need(path)
    # A project with no name takes its folder's, so that ships too.
    root = folder.parent if collector.top == folder else collector.top
    target = GAME_FOLDER / path.relative_to(root)
    return Bundle(game.name, collector, root, GAME_FOLDER, target=target.as_posix())


def _package(game: Game, entry: EntryPoint, include: Sequence[Path], exclude: Sequence[Path]) -> Bundle:
    module = sys.modules[entry.module]
    file, package = Path(str(module.__file__)).absolute(), module.__package__
    depth = len(package.split(".")) if package else 0
    # An editable install may map a package to a folder of another name.
    within = Path(*package.split(".")) if package else Path()
    collector = FileCollector(file.parent, Path(game.folder or file.parent).absolute(), exclude)
    collector.collect(file.parent if package else file, include)
    climb = len(file.parent.relative_to(collector.top).parts)
    if climb > depth:
        strays = (one for one in collector.files if not one.is_relative_to(file.parents[depth]))
        outside = shown(next(strays, collector.top))
        raise InvalidValueError(f"{entry.name} names {outside}, which is outside its package. Move it in.")
    within = Path(*within.parts[: depth - climb])
    packages = [package or entry.module]
    return Bundle(entry.name, collector, collector.top, within, entry.value, packages=packages)
