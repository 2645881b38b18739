"""Finds games by name."""

from __future__ import annotations

from importlib.metadata import entry_points

from tidewright.ecs.errors import InvalidValueError, suggestion
from tidewright.game import Game

DEFAULT_GAME = "duel"


def find_game(target: str, mode: str | None = None) -> Game:
    """What a player named on the command line."""
    return find_installed(target, mode)


def find_installed(name: str, mode: str | None = None) -> Game:
    """An installed game, in `mode` or else its first. The name may come from a stranger's file."""
    installed = {entry.name: entry for entry in entry_points(group="tidewright.games")}
    if name not in installed:
        raise InvalidValueError(f"There is no game {name!r}.{suggestion(name, installed)}")
    offered = installed[name].load()
    modes: dict[str, Game] = {
        game.mode: game for game in ([offered] if isinstance(offered, Game) else offered)
    }
    if mode is not None and mode not in modes:
        raise InvalidValueError(f"{name} has no mode {mode!r}.{suggestion(mode, modes)}")
    return modes[mode or next(iter(modes))]
