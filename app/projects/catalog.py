"""Finds games: by name, or from an author's folder or file."""

from __future__ import annotations

import dataclasses
import functools
import traceback
from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from weakref import WeakKeyDictionary

from tidewright.ecs.files.document import read_document
from tidewright.ecs.files.folders import PROJECT_FILE, home_of
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError, suggestion
from tidewright.projects.game import Game
from tidewright.projects.project import Project, listed, load_lone_scene, load_script

DEFAULT_GAME, LAST_GAME = "duel", "sandbox"
sources: WeakKeyDictionary[Game, Path] = WeakKeyDictionary()
"""The folder or file that each game which is not installed came from."""
GROUP = "tidewright.games"
_shipped: dict[str, EntryPoint] = {}


def find_game(target: str | Path, mode: str | None = None) -> Game:
    """What a player named: an installed game, a project folder, a scene file or a script, which is run."""
    if isinstance(target, str) and target in _installed():
        return find_installed(target, mode)
    try:
        path = Path(target).expanduser().resolve()
        exists = bool(str(target)) and path.exists()
    except (OSError, RuntimeError, ValueError) as error:
        raise InvalidValueError(f"{str(target)!r:.100} cannot name a game or a file ({error}).") from None
    if not exists:
        nearby = [str(Path(target).parent / other.name) for other in path.parent.glob(f"*{path.suffix}")]
        if Path(target).name == target and not path.suffix:
            projects = [name for name in nearby if Path(name, PROJECT_FILE).is_file()]
            hint = suggestion(str(target), [*_installed(), *projects])
            raise InvalidValueError(f"There is no game {target!r}.{hint}")
        raise InvalidValueError(f"There is no file or folder {target}.{suggestion(str(target), nearby)}")
    game = _in_mode(str(target), games_at(path), mode)
    sources[game] = path
    return game


def find_installed(name: str, mode: str | None = None) -> Game:
    """An installed game, in `mode` or else its first. The name may come from a stranger's file."""
    if (entry := entry_of(name)) is None:
        raise InvalidValueError(f"There is no game {name!r}.{suggestion(name, _installed())}")
    return _in_mode(name, _offered(entry), mode)


@dataclasses.dataclass
class Listing:
    """A game in the menu. It is imported when first asked for, and may turn out to be broken."""

    name: str
    modes: list[Game] = dataclasses.field(default_factory=list)
    problem: str = ""

    @property
    def loaded(self) -> bool:
        return bool(self.modes or self.problem)

    @property
    def title(self) -> str:
        return (self.modes[0].title if self.modes else "") or self.name.replace("_", " ").capitalize()

    def load(self) -> list[Game]:
        if not self.loaded:
            try:
                self.modes = _offered(_installed()[self.name])
            except TidewrightError as error:
                self.problem = str(error)
        return self.modes


def listings() -> list[Listing]:
    """The installed games, none of them imported yet."""
    names = sorted(_installed(), key=lambda name: (name != DEFAULT_GAME, name == LAST_GAME, name))
    return [Listing(name) for name in names]


def is_installed(game: Game) -> bool:
    return game.name in _installed() and game in Listing(game.name).load()


def entry_of(name: str) -> EntryPoint | None:
    return _installed().get(name)


def offer_only(entry: EntryPoint) -> None:
    """For a shipped folder, which has none of the engine's own games. Call it before any is sought."""
    _shipped[entry.name] = entry


def shipped_modes() -> list[Game]:
    """The one game's, if this is a shipped folder."""
    return [game for entry in _shipped.values() for game in _offered(entry)]


@functools.cache
def shipped_title() -> str:
    return next((Listing(game.name, [game]).title for game in shipped_modes()), "")


@functools.cache
def _installed() -> dict[str, EntryPoint]:
    return _shipped or {entry.name: entry for entry in entry_points(group=GROUP)}


def _offered(entry: EntryPoint) -> list[Game]:
    try:
        games = listed(entry.load())
    except (Exception, SystemExit) as error:  # a game is anyone's code
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f" ({Path(frame.filename).name}, line {frame.lineno})" * frame.filename.endswith(".py")
        cause = f"{type(error).__name__}: {error}{place}"
        raise InvalidValueError(f"The game {entry.name!r} cannot be loaded. {cause}") from error
    if not games or not all(isinstance(game, Game) for game in games):
        raise InvalidValueError(f"{entry.value} is neither a tw.Game nor a list of them.")
    return games


def _in_mode(name: str, games: Iterable[Game], mode: str | None) -> Game:
    modes = {game.mode: game for game in games}
    if mode is not None and mode not in modes:
        raise InvalidValueError(f"{name} has no mode {mode!r}.{suggestion(mode, modes)}")
    return modes[mode or next(iter(modes))]


def games_at(path: Path) -> list[Game]:
    if path.is_dir() or path.name == PROJECT_FILE:
        return [Project(path if path.is_dir() else path.parent).game()]
    if path.suffix == ".py":
        return load_script(path)
    home = home_of(path)
    if (home / PROJECT_FILE).is_file():
        return [Project(home).game(path)]
    games = _installed_holders(path, read_document(path).source.content)
    games = [dataclasses.replace(game, scene=path, folder=_real_folder(game, path)) for game in games]
    return games or [load_lone_scene(path)]


def game_folder_of(scene: Path) -> Path:
    """Where the game's files begin. An installed game's scene may lie in a package within it."""
    games = [] if (home_of(scene) / PROJECT_FILE).is_file() else _installed_holders(scene, "")
    return next(filter(None, (_real_folder(game, scene) for game in games)), home_of(scene))


def _installed_holders(file: Path, content: str) -> list[Game]:
    """The modes of the installed game that has this scene, from the one that opens with it."""
    for name, entry in _installed().items():
        # Its own scene plays with its actions and systems; any other may borrow its types.
        if name in file.parent.parts or f'"{name}.' in content or f"'{name}." in content:
            games = [game for game in _offered(entry) if _real_folder(game, file)]
            if games:
                return sorted(games, key=lambda game: game.scene_file != file)
    return []


def _real_folder(game: Game, file: Path) -> Path | None:
    """None unless it holds the file. An editable install may be a folder of links to the real files."""
    for folder in file.parents:
        if game.folder is not None and (game.folder / file.relative_to(folder)).resolve() == file:
            return folder
    return None
