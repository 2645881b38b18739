"""Connects replay files with the games that they were recorded in."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path

import platformdirs

from tidewright.catalog import find_installed
from tidewright.ecs.errors import InvalidValueError
from tidewright.game import Game
from tidewright.match import build_tree
from tidewright.systems.replay.format import SUFFIX, ReplayError
from tidewright.systems.replay.playback import Playback
from tidewright.systems.replay.reader import Replay
from tidewright.systems.water.solver import choose_backend


def replay_folder() -> Path:
    return platformdirs.user_data_path("tidewright", appauthor=False) / "replays"


def unused_path(wanted: Path) -> Path:
    path, number = wanted, 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path


def new_replay_path(game: Game) -> Path:
    return unused_path(replay_folder() / f"{game.name}-{datetime.now():%Y%m%d-%H%M%S}{SUFFIX}")


def open_replay(path: Path, backend: str) -> tuple[Game, Playback]:
    replay = Replay(path)
    try:
        game = find_installed(replay.header.game, replay.header.mode)
    except InvalidValueError as error:
        raise ReplayError(f"{path}: {error}") from None
    return game, Playback(replay, build_tree(game, replay.header.seed, choose_backend(backend).name))
