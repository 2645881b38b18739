"""One playing of a game: its tree, who sits in each seat, and its recording."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from tidewright.ecs.errors import InvalidValueError, suggestion
from tidewright.ecs.random import RandomNumberGenerator
from tidewright.game import Game
from tidewright.scene_tree import SceneTree
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.bots import LEVELS, BotSeat
from tidewright.systems.input.events import InputEvent
from tidewright.systems.replay.reader import Header
from tidewright.systems.replay.recorder import Recorder
from tidewright.systems.water.solver import choose_backend

HUMAN = "human"
DEFAULT_BOT = "bot:normal"


def parse_players(text: str | None, game: Game, first: str) -> list[str]:
    """Such as "human,bot:hard". Unnamed seats get a bot, but the first gets `first` if none is named."""
    players = [first] if text is None else [part.strip().lower() for part in text.split(",")]
    players = [DEFAULT_BOT if player == "bot" else player for player in players]
    valid = [HUMAN, *(f"bot:{level}" for level in LEVELS)]
    for player in players:
        if player not in valid:
            raise InvalidValueError(f"--players: {player!r} is not a player.{suggestion(player, valid)}")
    if len(players) > len(game.seats):
        raise InvalidValueError(f"--players names {len(players)}, but {game.name} seats {len(game.seats)}.")
    return players + [DEFAULT_BOT] * (len(game.seats) - len(players))


def build_tree(game: Game, seed: int, backend: str) -> SceneTree:
    """A game at tick 0."""
    tree = SceneTree(seed, backend=backend, actions=game.actions, plugins=game.plugins, folder=game.folder)
    for autoload in game.autoloads:
        tree.root.add_child(autoload())
    tree.change_scene(game.scene())
    return tree


class Match:
    def __init__(
        self, game: Game, seed: int, players: Sequence[str], backend: str = "auto", record: Path | None = None
    ) -> None:
        choice = choose_backend(backend)
        self.game, self.seed, self.players, self.backend = game, seed, list(players), choice.name
        self.tree = build_tree(game, seed, choice.name)
        self.humans = [seat for seat, player in enumerate(players) if player == HUMAN]
        self._bots = [self._seat_bot(seat) for seat in range(len(players)) if seat not in self.humans]
        self.recorder: Recorder | None = None
        if record is not None:
            device = "" if choice.exact else gpu().renderer
            header = Header(
                game.name, game.mode, seed, self.players, choice.name, version("tidewright"), device
            )
            self.recorder = self.tree.add_system(Recorder(record, header))
            self.recorder.begin()

    def _seat_bot(self, seat: int) -> BotSeat:
        level, rng = self.players[seat].removeprefix("bot:"), RandomNumberGenerator(self.seed, f"bot {seat}")
        bot = self.game.bot(seat, level, rng, list(self.game.actions))
        return BotSeat(bot, self.tree.input_map, functools.partial(self._look, seat))

    def _look(self, seat: int) -> Any:
        return self.game.view(self.tree.current_scene, seat)

    def send(self, events: Iterable[InputEvent]) -> None:
        """Queue events for the next tick."""
        self.tree.world.resource(InputPort).queue.extend(events)

    def step(self) -> None:
        self.tree.world.activate()
        for bot in self._bots:
            self.send(bot.events())
        self.tree.step()

    def summary(self) -> dict[str, Any]:
        tree = self.tree
        return {
            "game": self.game.name,
            "mode": self.game.mode,
            "seed": self.seed,
            "backend": self.backend,
            "ticks": tree.tick,
            "finished": tree.finished,
            "winner": tree.winner,
            "hash": tree.state_hash(),
        }

    def close(self) -> None:
        try:
            if self.recorder is not None:
                self.recorder.close()
        finally:
            self.tree.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
