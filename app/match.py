"""One playing of a game: its tree, who sits in each seat, and its recording."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from tidewright.ecs.errors import InvalidValueError, suggestion
from tidewright.ecs.random import RandomNumberGenerator
from tidewright.game import Game
from tidewright.scene_tree import SceneTree
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.actions import ActionState, InputPort
from tidewright.systems.input.bots import LEVELS, BotSeat
from tidewright.systems.input.events import InputEvent, action_event
from tidewright.systems.physics.contacts import Contacts
from tidewright.systems.replay.format import KEYFRAME, Header, ReplayError
from tidewright.systems.replay.playback import restore_state, simulate_tick
from tidewright.systems.replay.reader import Replay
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


def rebuild_period(tree: SceneTree) -> int:
    """A restored state carries on exactly only from the ticks that this divides."""
    return max(1, int(tree.world.resource(Contacts).rebuild_period))


@dataclass(frozen=True)
class Resume:
    """A moment of a replay to play on from. `label` marks it on the new replay's timeline."""

    replay: Replay
    tick: int
    label: str = "Continued"


class Match:
    def __init__(
        self,
        game: Game,
        seed: int,
        players: Sequence[str],
        backend: str = "auto",
        record: Path | None = None,
        resume: Resume | None = None,
    ) -> None:
        choice = choose_backend(backend)
        self.game, self.seed, self.players, self.backend = game, seed, list(players), choice.name
        self.tree = build_tree(game, seed, choice.name)
        self.humans = [seat for seat, player in enumerate(players) if player == HUMAN]
        self.recorder: Recorder | None = None
        try:
            self._bots = [self._seat_bot(seat) for seat in range(len(players)) if seat not in self.humans]
            if record is not None:
                self.recorder = self.tree.add_system(Recorder(record))
            if resume is not None:
                self._catch_up(resume)
            elif self.recorder is not None:
                self.recorder.begin(self._header("" if choice.exact else gpu().renderer))
            if self.recorder is not None:
                self.recorder.publish()
        except BaseException as error:
            if self.recorder is not None:
                self.recorder.fail(error)
            self.close()
            raise

    def _header(self, device: str) -> Header:
        game, period = self.game, rebuild_period(self.tree)
        setup = game.name, game.mode, self.seed, self.players, self.backend, version("tidewright")
        return Header(*setup, period, device, game.title, tuple(game.seats))

    def _catch_up(self, resume: Resume) -> None:
        """The new recording starts as a copy of the old, so that it holds the whole match."""
        replay, tick, tree, recorder = resume.replay, resume.tick, self.tree, self.recorder
        restore_state(replay, tree, *replay.anchor(tick))
        if recorder is not None:
            recorder.branch(replay)
        simulated = tree.tick < tick
        while tree.tick < tick:
            simulate_tick(replay, tree)
        if simulated and tick in replay.keyframes and tree.state_hash() != replay.hash(tick):
            restore_state(replay, tree, KEYFRAME, tick)
            if recorder is not None:
                recorder.jump("Resynchronised")
        if tree.finished:
            raise ReplayError(f"{replay.path}: the match is over by tick {tick}, so it cannot be played on.")
        if recorder is not None:
            recorder.seat(self.players, resume.label)
        self.send(action_event(seat, action, 0.0) for seat, action in tree.world.resource(ActionState).held)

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
        if self.recorder is not None and self.recorder.failure:
            self.recorder.jump("Error")  # no playback could repeat a tick that was half done
        for bot in self._bots:
            self.send(bot.events())
        try:
            self.tree.step()
        except BaseException as error:
            if self.recorder is not None:
                self.recorder.fail(error)
            raise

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
