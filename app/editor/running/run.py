"""One run: the game that was loaded for it, and its files, which lie outside the project."""

from __future__ import annotations

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

from tidewright.ecs.files.folders import PROJECT_FILE
from tidewright.editor.editor import Editor
from tidewright.editor.files.recovery import INDEX, editor_folder
from tidewright.editor.problems import Problem
from tidewright.matches.match import HUMAN, PLAYED_ON, Match, Resume, parse_players
from tidewright.projects.catalog import entry_of, find_installed, games_at
from tidewright.projects.game import Game
from tidewright.projects.user_data import data_folder
from tidewright.shell.settings import Settings, settings_path
from tidewright.systems.replay.reader import Replay
from tidewright.systems.storage.locks import is_locked
from tidewright.tools.reloading.versions import Version, forget_modules

RUNS = "runs"


def sweep(editor: Editor) -> None:
    """Clear away this editor's runs, and those of editors that were killed."""
    for runs in editor_folder().glob(f"*/{RUNS}"):
        if runs.parent == editor.workspace.recovery.folder or not is_locked(runs.parent / INDEX):
            shutil.rmtree(runs, ignore_errors=True)


def load_game(editor: Editor, scene: Path | None) -> Game:
    """With no `scene`, the project. Its scripts are imported afresh, so that no global outlives a run."""
    staged = editor.stage.game
    forget_modules(editor.folder)
    if scene is None and (editor.folder / PROJECT_FILE).is_file():
        return games_at(editor.folder)[0]
    if scene is None and entry_of(staged.name) and (editor.folder / "__init__.py").is_file():
        return find_installed(staged.name, staged.mode)
    games = games_at(scene or editor.scene)
    return next((game for game in games if game.mode == staged.mode), games[0])


@dataclass(eq=False)
class Run:
    """The game gets copies of the author's settings and user data, which it may change as it likes."""

    version: Version
    scene: Path | None
    """The one that was played in place of the project's."""
    folder: Path
    tick: int | None = None
    """Where its timeline was left."""
    failure: Problem | None = None
    outdated: str = ""
    """Why it cannot be opened again."""

    @classmethod
    def of(cls, editor: Editor, scene: Path | None) -> Run:
        version = Version(load_game(editor, scene), editor.folder)
        (folder := editor.workspace.recovery.folder / RUNS / secrets.token_hex(4)).mkdir(parents=True)
        return cls(version, scene, folder)

    @property
    def game(self) -> Game:
        return self.version.game

    @property
    def replay(self) -> Path:
        return self.folder / "run.replay"

    def start(self, backend: str, earlier: Run | None = None) -> Match:
        """The first seat is the author's. It plays on from where the `earlier` run's timeline was left."""
        game, data = self.game, self.folder / "data"
        if (stored := earlier.folder / "data" if earlier else data_folder(game.name)).is_dir():
            shutil.copytree(stored, data)
        seed, resume = secrets.randbelow(10**6), None
        if earlier is not None:
            resume = Resume(Replay(earlier.replay), earlier.tick or 0, PLAYED_ON)
            seed = resume.replay.header.seed
        players = parse_players(None, game, HUMAN)
        return Match(game, seed, players, backend, self.replay, resume, user_data=data)

    def settings(self) -> Settings:
        copy = self.folder / "settings.toml"
        if settings_path().is_file():
            shutil.copyfile(settings_path(), copy)
        return Settings(copy)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
