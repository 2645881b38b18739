"""What one game adds to the engine."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint
from pathlib import Path

from tidewright.catalog import entry_of, find_game
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.scene_file.text import shown
from tidewright.game import Game
from tidewright.shipped import GAME_FOLDER
from tidewright.shipping.packing import Packing


@dataclass
class Cargo:
    name: str
    packing: Packing
    root: Path
    """The author's folder that becomes `within`, in the bundle."""
    within: Path = Path()
    entry: str = ""
    """An installed game's entry point."""
    target: str = ""
    """Or else what to play, within `GAME_FOLDER`."""
    packages: list[str] = field(default_factory=list)

    @property
    def files(self) -> dict[Path, Path]:
        """Each path in the bundle, and the author's file that goes there."""
        return {
            self.within / place.relative_to(self.root): file for place, file in self.packing.files.items()
        }


def cargo_of(target: str, include: Sequence[Path] = (), exclude: Sequence[Path] = ()) -> Cargo:
    game = find_game(target)
    try:
        if entry := entry_of(target):
            return _package(game, entry, include, exclude)
        return _project(game, Path(target).expanduser().resolve(), include, exclude)
    except OSError as error:
        raise InvalidValueError(
            f"{error.filename} cannot be read ({error.strerror}). Leave it out with --exclude."
        ) from None


def _project(game: Game, path: Path, include: Sequence[Path], exclude: Sequence[Path]) -> Cargo:
    own = Path(game.folder or path).resolve()
    folder = own if path.is_relative_to(own) else path.parent
    if Path.home().resolve().is_relative_to(folder) or not own.is_relative_to(folder):
        raise InvalidValueError(
            f"Every file in {folder} would be shipped. Give the game a folder of its own."
        )
    packing = Packing(folder, own, exclude)
    packing.pack(folder, include)
    if path.is_file():
        packing.need(path)
    # A project with no name takes its folder's, so that ships too.
    root = folder.parent if packing.top == folder else packing.top
    return Cargo(game.name, packing, root, GAME_FOLDER, target=path.relative_to(root).as_posix())


def _package(game: Game, entry: EntryPoint, include: Sequence[Path], exclude: Sequence[Path]) -> Cargo:
    module = sys.modules[entry.module]
    file, package = Path(str(module.__file__)).absolute(), module.__package__
    depth = len(package.split(".")) if package else 0
    # An editable install may map a package to a folder of another name.
    within = Path(*package.split(".")) if package else Path()
    packing = Packing(file.parent, Path(game.folder or file.parent).absolute(), exclude)
    packing.pack(file.parent if package else file, include)
    climb = len(file.parent.relative_to(packing.top).parts)
    if climb > depth:
        outside = next(
            (one for one in packing.files if not one.is_relative_to(file.parents[depth])), packing.top
        )
        raise InvalidValueError(
            f"{entry.name} names {shown(outside)}, which is outside its package. Move it in."
        )
    within = Path(*within.parts[: depth - climb])
    return Cargo(entry.name, packing, packing.top, within, entry.value, packages=[package or entry.module])
