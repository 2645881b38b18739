"""Connects replay files with the games that they were recorded in."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.matches.challenges import challenge_in, options_of, players_of
from tidewright.matches.first_scene import check_first_scene
from tidewright.matches.match import DEFAULT_BOT, HUMAN, REMOTE, Match, Resume, saved_tick
from tidewright.matches.playback import MatchPlayback, TurnPlayback
from tidewright.projects.catalog import entry_of, find_game, find_installed, sources
from tidewright.projects.challenge import Challenge
from tidewright.projects.game import Game
from tidewright.projects.options import as_recorded
from tidewright.projects.progress_keeper import ProgressKeeper
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import build_tree
from tidewright.projects.user_data import data_folder
from tidewright.systems.input.bots import LEVELS
from tidewright.systems.input.seating import Device
from tidewright.systems.net.addresses import Invitation
from tidewright.systems.replay import library
from tidewright.systems.replay.format import RecordingError, ReplayError
from tidewright.systems.replay.library import Retention
from tidewright.systems.replay.reader import Replay
from tidewright.systems.storage.locks import is_locked
from tidewright.systems.water.solver import choose_backend

GameFinder = Callable[[Replay], Game]


def game_finder(project: Path | None = None, known: Game | None = None, by_name: bool = False) -> GameFinder:
    """Looks among installed games, and what the player has chosen to run: never where a file says.

    A project that has been renamed still opens its replays, unless `by_name`.
    """
    if project is not None and not project.exists():
        raise InvalidValueError(f"--project: there is nothing at {project}.")

    def find(replay: Replay) -> Game:
        name, mode = replay.header.game, replay.header.mode
        if known is not None and (known.name, known.mode) == (name, mode):
            return known
        own = None if project is None else find_game(project)
        try:
            if own is None or own.name != name:
                return find_installed(name, mode)
        except InvalidValueError as error:
            if own is None or by_name:
                advice = "A replay of your own game opens with --project DIR."
                cause = error if entry_of(name) else f"There is no game {name!r}."
                raise ReplayError(f"{replay.path}: {cause} {advice}") from None
        return own if own.mode == mode else find_game(sources[own], mode)

    return find


def tree_for(game: Game, replay: Replay, backend: str) -> SceneTree:
    header = replay.header
    if header.turn_based != (game.rules is not None):
        raise ReplayError(f"{replay.path}: it was recorded in a different kind of game from {game.name}.")
    backend, seats, keeper = (
        choose_backend(backend).name,
        seats_in(game, replay),
        ProgressKeeper(header.progress),
    )
    with guard.reopen():
        options = as_recorded(game.options, header.options)
        tree = build_tree(game, header.seed, backend, options, seats, keeper=keeper)
    try:
        check_first_scene(game, replay, tree)
    except ReplayError:
        tree.close()
        raise
    return tree


def seats_in(game: Game, replay: Replay) -> int:
    return clamp(len(replay.header.players), game.fewest_seats or len(game.seats), len(game.seats))


def open_replay(path: Path, backend: str, find: GameFinder | None = None) -> tuple[Game, MatchPlayback]:
    replay = Replay(path)
    game = (find or game_finder())(replay)
    tree = tree_for(game, replay, backend)
    try:
        return game, TurnPlayback(replay, tree, game) if game.rules else MatchPlayback(replay, tree)
    except BaseException:
        tree.close()
        raise


def clock(ticks: int) -> str:
    minutes, seconds = divmod(ticks // TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"


def moment(replay: Replay, tick: int) -> str:
    """Such as "1:15", or in a turn-based game "move 12"."""
    return f"move {tick}" if replay.header.turn_based else clock(tick)


def length(replay: Replay) -> str:
    moves = f"{replay.ticks} move{'s' * (replay.ticks != 1)}"
    return moves if replay.header.turn_based else clock(replay.ticks)


def outcome(replay: Replay) -> str:
    """Such as "Red wins"."""
    result, seats = replay.result, replay.header.seats
    if result is None or not result.finished:
        return "Unfinished"
    if result.winner is None:
        return "Match over"
    return f"{seats[result.winner] if 0 <= result.winner < len(seats) else f'Seat {result.winner}'} wins"


@dataclass(frozen=True)
class Setup:
    """How to start a match. With no `record`, it goes into the player's replay folder."""

    game: Game
    players: list[str]
    seed: int | None = None
    backend: str = "auto"
    record: Path | None = None
    resume: Resume | None = None
    options: Mapping[str, str] | None = None
    devices: Mapping[Device, int] | None = None
    """The seat that each device has joined."""
    tutorial: bool = False
    """Whether to start the game's tutorial, which has its own players, seed and options."""
    invitation: Invitation = field(default_factory=Invitation)
    """Where the match is hosted, if any player is remote."""

    @classmethod
    def of_challenge(
        cls, game: Game, challenge: Challenge, backend: str = "auto", player: str = HUMAN
    ) -> Setup:
        players = players_of(game, challenge, player)
        return cls(game, players, challenge.seed, backend, options=options_of(game, challenge))

    @property
    def challenge(self) -> Challenge | None:
        return challenge_in(self.game, self.options)

    def start(self) -> Match:
        if self.tutorial:
            return Match.tutorial(self.game, self.backend, data_folder(self.game.name))
        if self.resume is not None:
            return self._continue(_reopened(self.resume))
        # A guest could try every short seed against their own hand.
        seeds = 2**63 if REMOTE in self.players else 10**6
        seed = secrets.randbelow(seeds) if self.seed is None else self.seed
        try:
            return self._begin(seed)
        except TidewrightError:
            raise
        except Exception as error:
            error.add_note(
                f"The match crashed before its first tick. To repeat that, play with --seed {seed}."
            )
            raise

    def _match(self, seed: int, path: Path | None, resume: Resume | None) -> Match:
        game, data = self.game, data_folder(self.game.name)
        return Match(
            game, seed, self.players, self.backend, path, resume, self.options, data, self.invitation
        )

    def _begin(self, seed: int, resume: Resume | None = None) -> Match:
        """With a recording of its own."""
        if self.record:
            library.check_record(self.record, resume.replay.path if resume else None)
            return self._match(seed, self.record, resume)
        try:
            match = self._match(seed, library.new_replay_path(self.game.name, seed), resume)
        except RecordingError as error:
            match = self._match(seed, None, resume)
            match.tell(f"{error} Playing without a recording.")
        if match.recorder is not None:
            match.recorder.retention = Retention.SAVE
        return match

    def _continue(self, resume: Resume) -> Match:
        replay, when = resume.replay, moment(resume.replay, resume.tick)
        # A file that was being written when it was opened looks cut off.
        busy = is_locked(replay.path) or (replay.damage and replay.changed)
        if not (busy or replay.damage or self.record) and (extended := self._extend(resume)):
            return extended
        match = self._begin(replay.header.seed, resume)
        successor = match.recorder is not None and resume.tick >= saved_tick(replay)
        if match.recorder is not None and successor:
            match.recorder.was_save = library.retention_of(replay.path) is not Retention.PRUNABLE
        if resume.tick == saved_tick(replay) < replay.ticks:
            why = "so its last seconds cannot be played again as they were"
            match.tell(f"Another release recorded this match, {why}. It is saved up to {when}.")
        if busy:
            match.tell(f"Another window is playing this match, so this one plays a copy, from {when}.")
        elif replay.damage:
            kept = f"Play goes on from {when}, and the file is kept as it is."
            match.tell(f"{replay.path.name} is damaged: {replay.damage}. {kept}")
            if successor and not self.record and library.in_library(replay.path):
                library.set_retention(replay.path, Retention.RECOVERED)
        return match

    def _extend(self, resume: Resume) -> Match | None:
        """The engine's own save grows when it is continued. A starred one, or the player's copy, stays."""
        replay, path = resume.replay, resume.replay.path
        before = library.retention_of(path)
        ours = library.in_library(path) and before is not Retention.UNMANAGED
        if resume != Resume(replay, replay.ticks) or not ours or library.is_starred(path):
            return None
        try:
            match = self._match(replay.header.seed, path, resume)
        except RecordingError:  # another window has it, or the game has lost some of what it holds
            return None
        assert match.recorder is not None
        match.recorder.retention = Retention.SAVE
        match.recorder.was_save = before is not Retention.PRUNABLE
        return match

    def again(self) -> Setup:
        seed = None if self.seed is None else self.seed + 1
        if challenge := self.challenge:
            return replace(Setup.of_challenge(self.game, challenge, self.backend), devices=self.devices)
        return replace(self, seed=seed, record=self.record and library.unused_path(self.record), resume=None)


def _reopened(resume: Resume) -> Resume:
    """Another window may have written the file since it was opened, and so moved its chunks."""
    if not resume.replay.changed:
        return resume
    replay = Replay(resume.replay.path)
    if replay.header != resume.replay.header or replay.ticks < resume.tick:
        raise ReplayError(f"{replay.path}: it has been recorded over since it was opened.")
    return replace(resume, replay=replay)


def resume_setup(
    game: Game, replay: Replay, backend: str, tick: int | None = None, seat: int | None = None
) -> Setup:
    """Play on from `tick`, or the end. Given a `seat`, the player has it and bots have the rest."""
    seats, options = seats_in(game, replay), as_recorded(game.options, replay.header.options)
    if seat is not None and not 0 <= seat < seats:
        raise InvalidValueError(f"--seat: this match has seats 0 to {seats - 1}, not {seat}.")
    tick = saved_tick(replay) if tick is None else replay.outside_gaps(tick)
    recorded = (replay.players(tick) + [DEFAULT_BOT] * seats)[:seats]
    kept = [f"bot:{level}" for level in LEVELS]
    if seat is None:
        kept += [HUMAN, REMOTE] if tick == replay.ticks else [HUMAN]
    players = [player if player in kept else DEFAULT_BOT for player in recorded]
    resume = Resume(replay, tick)
    if HUMAN not in players and REMOTE not in players:
        players[seat or 0] = HUMAN
        resume = Resume(replay, tick, f"{game.seats[seat or 0]} taken over")
    return Setup(game, players, None, backend, resume=resume, options=options)
