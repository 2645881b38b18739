"""One playing of a game: its tree, who sits in each seat, and its recording."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from tidewright import terminal
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, suggestion
from tidewright.ecs.world.random import RandomNumberGenerator
from tidewright.matches.first_scene import check_first_scene
from tidewright.matches.host import Host
from tidewright.matches.lessons import IDLE, Lessons
from tidewright.projects.catalog import sources
from tidewright.projects.game import Game
from tidewright.projects.options import as_recorded, choose_options
from tidewright.projects.progress_keeper import ProgressKeeper
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import build_tree
from tidewright.projects.user_data import DataFolder
from tidewright.systems.gpu.context import gpu
from tidewright.systems.input.actions import ActionState, InputPort
from tidewright.systems.input.bots import LEVELS, Bot, BotSeat
from tidewright.systems.input.events import InputEvent, action_event
from tidewright.systems.net.addresses import Invitation
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.crash import Trail, add_crash
from tidewright.systems.replay.format import Crash, Header, RecordingError, ReplayError, describe
from tidewright.systems.replay.library import Retention
from tidewright.systems.replay.marks import SEATS
from tidewright.systems.replay.origin import Origin
from tidewright.systems.replay.playback import simulate_tick
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.recorder import Recorder
from tidewright.systems.replay.restorer import Restorer
from tidewright.systems.turns.presenter import HUMAN as HUMAN
from tidewright.systems.turns.presenter import REMOTE as REMOTE
from tidewright.systems.water.solver import choose_backend

DEFAULT_BOT = "bot:normal"
CONTINUED, PLAYED_ON, PROGRESS_LOADED = "Continued", "Played on", "Progress loaded"


def parse_players(text: str | None, game: Game, first: str, also: Sequence[str] = ()) -> list[str]:
    """Such as "human,bot:hard". Unnamed seats get a bot, but the first gets `first` if none is named.

    A game that may leave seats out has as many as are named.
    """
    players = [first] if text is None else [part.strip().lower() for part in text.split(",")]
    players = [DEFAULT_BOT if player == "bot" else player for player in players]
    valid = [HUMAN, *(f"bot:{level}" for level in LEVELS), *([REMOTE] if game.rules else []), *also]
    for player in players:
        if player not in valid:
            raise InvalidValueError(f"--players: {player!r} is not a player.{suggestion(player, valid)}")
    if len(players) > len(game.seats):
        raise InvalidValueError(f"--players names {len(players)}, but {game.name} seats {len(game.seats)}.")
    seats = len(game.seats) if text is None else game.fewest_seats or len(game.seats)
    return players + [DEFAULT_BOT] * (seats - len(players))


def real_time_bots(game: Game, tree: SceneTree, players: Sequence[str]) -> list[BotSeat]:
    def seat_bot(seat: int) -> BotSeat:
        assert issubclass(game.bot, Bot)
        level = players[seat].removeprefix("bot:")
        bot = game.bot(seat, level, RandomNumberGenerator(tree.seed, f"bot {seat}"), list(game.actions))
        return BotSeat(bot, tree.input_map, lambda: game.view(tree.current_scene, seat))

    return [seat_bot(seat) for seat, player in enumerate(players) if player.startswith("bot:")]


def saved_tick(replay: Replay) -> int:
    """Where Continue starts. A recording that was killed or crashed has inputs after its last state.

    Another release's physics would make something else of those, which the player never saw.
    """
    if replay.header.turn_based or not replay.origin(replay.ticks).other_simulation:
        return replay.ticks
    return replay.latest_state(replay.ticks)[1]


@dataclass(frozen=True)
class Resume:
    """A moment of a replay to play on from. `label` marks it on the new replay's timeline."""

    replay: Replay
    tick: int
    label: str = CONTINUED

    @property
    def continues(self) -> bool:
        """Whether this is its players' own match from where they left it: never rewound, nor taken over."""
        labels = {self.label, *(mark.label for mark in self.replay.marks() if mark.kind == SEATS)}
        return labels == {CONTINUED} and self.tick >= saved_tick(self.replay)


class _Blaming(NamedTuple):
    """A context. A tick enters three, for which generators would be slow."""

    match: Match
    source: str
    tick: int | None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception):
            self.match.blame(error, self.source, self.tick)


class Match(AbstractContextManager["Match"]):
    """`tree` is the simulation, which is recorded. `display_tree` is drawn: in real time, the same tree."""

    def __init__(
        self,
        game: Game,
        seed: int,
        players: Sequence[str],
        backend: str = "auto",
        record: Path | None = None,
        resume: Resume | None = None,
        options: Mapping[str, str] | None = None,
        user_data: Path | None = None,
        invitation: Invitation | None = None,
        progress: Mapping[str, Any] | None = None,
        keeper: ProgressKeeper | None = None,
    ) -> None:
        """Unless there is a `keeper`, its progress is that in `user_data`, changed by `progress`."""
        choice = choose_backend(backend)
        self.game, self.seed, self.players, self.backend = game, seed, list(players), choice.name
        options = options if resume is None else as_recorded(game.options, resume.replay.header.options)
        data = None if user_data is None else DataFolder(user_data, resume is None and HUMAN in players)
        begun = None if resume is None or game.rules else resume.replay.header.progress
        saves = data is not None and data.writable
        self.progress = keeper or ProgressKeeper(begun, data, saves=saves, live=True, given=progress)
        with guard.reopen(resume is not None):
            self.tree = build_tree(game, seed, choice.name, options, len(players), data, self.progress)
        self.humans = [seat for seat, player in enumerate(players) if player == HUMAN]
        self.recorder: Recorder | None = None
        self.host: Host | None = None
        self.lessons: Lessons | None = None
        self.trail = Trail()
        self.notice = ""
        """What the player should be told as it starts."""
        self._crashed: tuple[Exception, Crash] | None = None
        self._seated = 0 if resume is None else resume.tick
        self._own_backend = backend != "auto"
        try:
            self._bots = [] if game.rules else real_time_bots(game, self.tree, players)
            self.host = Host(game, self.tree, self.players, self._run_tick) if game.rules else None
            if record is not None:
                self.recorder = self.tree.add_system(Recorder(record))
            if resume is not None:
                self._catch_up(resume)
                if data is not None:
                    self.allow_user_data()
            elif self.recorder is not None:
                self.recorder.begin(self._header("" if choice.exact else gpu().renderer))
            if invitation is not None and self.host is not None and REMOTE in players:
                self.host.show()
                self.host.open_seats(invitation)
            if self.recorder is not None:
                self.recorder.publish()  # last, so that a match that cannot start replaces no file
        except BaseException as error:
            if self.recorder is not None:
                self.recorder.fail(error)
            self.progress.saves = False
            self.close()
            raise

    @classmethod
    def tutorial(cls, game: Game, backend: str = "auto", user_data: Path | None = None) -> Self:
        """The game's tutorial, at its first lesson. Its script may do anything, so it is not recorded.

        For the same reason it has a new player's progress, and keeps none.
        """
        if (tutorial := game.tutorial) is None:
            raise InvalidValueError(f"{game.title or game.name} has no tutorial.")
        players = parse_players(tutorial.players, game, HUMAN, also=[IDLE])
        options = choose_options(game.options, tutorial.options)
        keeper = ProgressKeeper(live=True)
        match = cls(
            game, tutorial.seed, players, backend, options=options, user_data=user_data, keeper=keeper
        )
        try:
            match.lessons = Lessons(tutorial, match.display_tree, match.host)
        except BaseException:
            match.close()
            raise
        return match

    @property
    def display_tree(self) -> SceneTree:
        """A turn-based game builds it when first asked; until then each step is a bot's command."""
        return self.tree if self.host is None else self.host.show()

    def allow_user_data(self) -> None:
        """Call once it has caught up, as what the game would save on the way is stale."""
        self.tree.world.resource(DataFolder).writable = bool(self.humans)

    def succeed(self, other: Match) -> None:
        """Go on saving as `other` did, whose state this one has been given."""
        self.allow_user_data()
        if other.progress.saves:
            self.progress.carry_on(self.tree.world.resource(DataFolder))

    def abandon(self) -> None:
        """Another match takes its place, so its recording is no save, unless it was one already."""
        if self.recorder is not None and self.recorder.retention is not None and not self.recorder.was_save:
            self.recorder.retention = Retention.PRUNABLE

    def _header(self, device: str) -> Header:
        game = self.game
        setup = game.name, game.mode, self.seed, self.players, self.backend, Origin.here()
        seats, options = tuple(game.seats[: len(self.players)]), dict(self.tree.options)
        progress = dict(self.progress.begun or {})
        return Header(*setup, device, game.title, seats, options, game.rules is not None, progress)

    def _catch_up(self, resume: Resume) -> None:
        """The new recording starts as a copy of the old, so that it holds the whole match."""
        replay, tick, tree, recorder = resume.replay, resume.tick, self.tree, self.recorder
        check_first_scene(self.game, replay, tree)
        restorer, (kind, start) = Restorer(replay, tree), replay.latest_state(tick)
        restorer.restore(kind, start)
        if recorder is not None:
            recorder.branch(replay, kind, restorer.initial, restorer.base)
        while tree.tick < tick:
            simulate_tick(replay, tree)
        if tree.finished:
            raise ReplayError(f"{replay.path}: the match is over by tick {tick}, so it cannot be played on.")
        if restorer.lost:
            if recorder is not None and recorder.path.resolve() == replay.path.resolve():
                raise RecordingError(f"{replay.path}: {restorer.note} So it will not be replaced.")
            self.tell(f"{restorer.note} The save is kept as it is.")
        label = self._resume_progress(resume)
        if recorder is not None:
            recorder.seat(self.players, label)
        self.release_actions()

    def _resume_progress(self, resume: Resume) -> str:
        """Returns the label for the timeline, by which a later match knows if it may save or score."""
        keeper = self.progress
        # A table's progress is only known once it is built.
        if keeper.kind is None and not (self.game.rules or self.game.challenges):
            return resume.label
        if not resume.continues:
            if keeper.kind is not None and keeper.folder is not None and self.humans:
                self.tell("This match was taken over from a replay, so it leaves your progress as it is.")
            return PLAYED_ON if resume.label == CONTINUED else resume.label
        saves = keeper.folder if self.humans else None
        if saves and keeper.carry_on(saves) and self.recorder is not None:
            self.recorder.jump(PROGRESS_LOADED)
        return resume.label

    def tell(self, notice: str) -> None:
        self.notice = f"{self.notice} {notice}".strip()
        print(f"tidewright: {notice}", file=sys.stderr)

    def release_actions(self) -> None:
        """Whoever held them in a restored state is no longer there to let go."""
        held, port = self.tree.world.resource(ActionState).held, self.tree.world.resource(InputPort)
        port.queue += [action_event(seat, action, 0.0) for seat, action in held]

    def send(self, events: Iterable[InputEvent]) -> None:
        """Queue events for the next tick."""
        self.display_tree.world.resource(InputPort).queue.extend(events)

    def step(self) -> None:
        self._crashed = None
        host, lessons = self.host, self.lessons
        with self.blaming(wire.SHOW):
            if host is None and not (lessons and lessons.holding):
                self._run_tick()
            elif host is not None and host.display_tree is not None:
                host.step_display_tree()
            if lessons is not None and not (host and host.busy):
                lessons.update()
            if host is not None and not (lessons and lessons.holding):
                host.step_guests()
                with self.blaming(wire.BOT):
                    host.step_bots()
                if host.hosting is not None and self.tree.finished and self.recorder is not None:
                    host.hosting.share_replay(self.recorder.path)

    def blaming(self, source: str, tick: int | None = None) -> _Blaming:
        return _Blaming(self, source, tick)

    def blame(self, error: Exception, source: str = wire.SHOW, tick: int | None = None) -> None:
        """Unless the match goes on, `close` puts this crash in the replay, and a note on `error` says how."""
        if self._crashed is None or self._crashed[0] is not error:
            display_tree, trail = self.host and self.host.display_tree, self.trail
            when = self.tree.tick if tick is None else tick
            shown = display_tree.tick if display_tree else None
            self._crashed = error, Crash(source, when, [*trail.inputs], self._seated, [*trail.entries], shown)
            if self.recorder is not None:
                self.recorder.fail(error)

    def _run_tick(self) -> None:
        tree, recorder, tick = self.tree, self.recorder, self.tree.tick + 1
        tree.world.activate()
        if recorder is not None and recorder.failure:
            recorder.jump("Error")  # no playback could repeat a tick that was half done
            self.trail.inputs.clear()
        if self.host is None and self.progress.refresh() and recorder is not None:
            recorder.jump(PROGRESS_LOADED)
        with self.blaming(wire.BOT):
            for bot in self._bots:
                self.send(bot.events())
        if self.host is not None and self.host.display_tree is not None:
            self.trail.command(self.host.display_tree.tick)
        with self.blaming(wire.TICK, tick):
            try:
                tree.step()
            except BaseException as error:  # Ctrl+C is no crash, but it too leaves the tick half done
                if recorder is not None:
                    recorder.fail(error)
                raise
            finally:
                if recorder is not None and recorder.tick < tick:
                    self.trail.miss(tick, tree.world.resource(InputPort).entered)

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

    @property
    def crash(self) -> Exception | None:
        """What the game raised in its latest step or frame."""
        return self._crashed[0] if self._crashed else None

    def close(self) -> None:
        recorder, crashed, self._crashed = self.recorder, self._crashed, None
        try:
            self.progress.close()
            if recorder is not None and crashed is not None and recorder.failure:  # a jump has not mended it
                crashed[0].add_note(self._keep_crash(recorder, *crashed))
            elif recorder is not None:
                recorder.close()
        finally:
            if recorder is not None:
                recorder.release()
            if self.host is not None:
                self.host.close()
            self.tree.close()

    def _keep_crash(self, recorder: Recorder, error: Exception, crash: Crash) -> str:
        """Returns what to tell the player."""
        recorder.close()
        when = f"The game crashed at {'move' if self.game.rules else 'tick'} {crash.tick}."
        try:
            if recorder.problem:
                raise ReplayError(recorder.problem)
            add_crash(recorder.path, describe(error), crash)
        except ReplayError as failure:
            return f"{when} The replay could not keep the crash. {failure}"
        path = recorder.path.absolute()
        return f"{when} Its replay is {path}\nTo repeat the crash, run:\n{self.command('verify', path)}"

    def command(self, name: str, replay: Path) -> str:
        """A command on this match's replay, for the player to type."""
        words = [name, str(replay.absolute())]
        words += ["--project", str(sources[self.game])] if self.game in sources else []
        words += ["--backend", self.backend] if self._own_backend else []
        return terminal.block(terminal.engine(*words))

    def __exit__(self, *exception: object) -> None:
        self.close()
