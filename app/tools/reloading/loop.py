"""`play --reload`: a loop that swaps in each saved version of a game, and outlives its mistakes."""

from __future__ import annotations

import sys
import textwrap
import traceback
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tidewright.ecs.files.folders import folder_of
from tidewright.ecs.files.packed import load_scene
from tidewright.ecs.scene.internal import entity_of, walk
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import StateError, TidewrightError
from tidewright.matches.match import DEFAULT_BOT, Match
from tidewright.matches.replays import Setup
from tidewright.projects.game import Game
from tidewright.projects.progress_keeper import ProgressKeeper
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.scripts import explain
from tidewright.shell.loop import Loop
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.router import screen_for
from tidewright.shell.settings import Settings
from tidewright.shell.widgets.badges import MUTED, draw_badge
from tidewright.systems.render.camera import SCREEN, CanvasLayer
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.marks import RELOADED
from tidewright.systems.tiles.level import TiledMap, files_of
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided
from tidewright.tools.inspector.inspector import Inspector
from tidewright.tools.reloading.state import InitialState, transfer_state
from tidewright.tools.reloading.versions import IMAGES, Version, Watcher, forget_modules

POLL_SECONDS = 0.15
NOTE_SECONDS = 2.5
ERROR_LINES, ERROR_COLUMNS = 9, 135
STILL_RUNNING = "The last version that worked is still running."
WAITING = "The game is waiting for the next save."


@dataclass
class Status:
    note: str = ""
    note_seconds: float = 0.0
    error: str = ""
    outcome: str = ""


class StatusPanel(Node2D):
    def __init__(self, status: Status) -> None:
        super().__init__(z_index=100)
        self.status = status

    def _draw(self, canvas: Canvas) -> None:
        status = self.status
        if not status.error:
            if status.note_seconds > 0:
                draw_badge(canvas, status.note, (SCREEN.x / 2, 80), 16, theme.SHALLOWS)
            return
        lines = [
            part
            for line in status.error.splitlines()
            if line.strip(" ^~")
            for part in textwrap.wrap(line, ERROR_COLUMNS, subsequent_indent="    ")
        ][-ERROR_LINES:]
        width, height = SCREEN.x - 80, 72 + 23 * len(lines)
        canvas.draw_rect((40, 24), (width, height), theme.INK.with_alpha(0.96), radius=14)
        canvas.draw_rect((40, 24), (width, height), theme.EMBER, radius=14, width=2)
        top = 24 + height - 30
        canvas.draw_string("Mend this and save", (64, top), 20, theme.EMBER, bold=True)
        canvas.draw_string(status.outcome, (16 + width, top), 16, MUTED, align="right")
        for index, line in enumerate(lines):
            canvas.draw_string(elided(line, 16, width - 48), (64, top - 35 - 23 * index), 16, theme.PARCHMENT)


class ReloadingLoop(Loop):
    """`find` loads the game afresh."""

    def __init__(
        self, screen: LiveScreen, find: Callable[[], Game], settings: Settings | None = None
    ) -> None:
        folder = Path(screen.setup.game.folder or Path.cwd()).resolve()
        self.status, self._find, self._watcher = Status(), find, Watcher(folder)
        self._version = Version(screen.setup.game, folder)
        self._fallback: Version | None = None
        self._initial: InitialState | None = None
        self._shown: LiveScreen | None = None
        self._halted = False
        self._until_poll = 0.0
        self._blank: SceneTree | None = None
        super().__init__(screen, settings, Inspector)

    def frame(self, seconds: float) -> None:
        if not isinstance(self.screen, LiveScreen) or self.screen.setup.game.name != self._version.game.name:
            # A menu, a replay or another game is on screen; changes wait for this game's next match.
            super().frame(seconds)
            return
        if self.screen is not self._shown:
            at_start = self.screen.tree.tick == 0
            self._adopt(self.screen, InitialState(self.screen.match.tree) if at_start else self._initial)
        self.status.note_seconds -= seconds
        self._until_poll -= seconds
        if self._until_poll <= 0:
            self._until_poll = POLL_SECONDS
            if changed := self._watcher.changes():
                self._reload(changed)
        try:
            super().frame(0.0 if self._halted else seconds)
        except Exception as error:
            if self._halted:
                self._draw_error_alone()
            else:
                self._fall_back(error)

    def close(self) -> None:
        try:
            super().close()
        finally:
            if self._blank is not None:
                self._blank.close()

    def _adopt(self, screen: LiveScreen, initial: InitialState | None) -> None:
        self._shown, self._initial, self._halted = screen, initial, False
        screen.tree.world.activate()
        screen.interface.add_child(StatusPanel(self.status))

    def _reload(self, changed: set[Path]) -> None:
        kit, folder = self.renderer.kit, self._version.folder
        programs = dict(kit.programs)
        self.renderer.forget_authors_files(pictures=any(file.suffix.lower() in IMAGES for file in changed))
        try:
            forget_modules(folder)
            version = Version(self._find(), folder)
            working = self._fallback if self._halted else self._version
            for file in sorted(changed):
                _check_scene(file)
            note = self._swap(version, changed)
        except (Exception, SystemExit) as error:
            kit.programs.update(programs)
            self._version.reinstate()
            self._report(error, WAITING if self._halted else STILL_RUNNING)
            return
        self._fallback = working
        self.status.error, self.status.note, self.status.note_seconds = "", note, NOTE_SECONDS
        print(f"{note} ({', '.join(sorted(file.name for file in changed))})", file=sys.stderr)

    def _fall_back(self, error: Exception) -> None:
        fallback, self._fallback, self._halted = self._fallback, None, True
        if fallback is not None:
            try:
                fallback.reinstate()
                self._swap(fallback)
            except Exception:  # the older scripts no longer fit the files or the state
                self._version.reinstate()
        self._report(error, WAITING if self._halted else STILL_RUNNING)

    def _report(self, error: BaseException, outcome: str) -> None:
        expected = isinstance(error, TidewrightError)
        whole = str(error) if expected else "".join(traceback.format_exception(error))
        message = (explain(error) or whole).rstrip()
        print(f"tidewright: {message}", file=sys.stderr)
        self.status.error, self.status.outcome = message.replace(f"{self._version.folder}/", ""), outcome

    def _swap(self, version: Version, changed: Collection[Path] = ()) -> str:
        """Raises, with the running game untouched, unless the version survives a tick and a frame."""
        old, game = self._shown, version.game
        assert old is not None
        players = old.setup.players[: len(game.seats)]
        players += [DEFAULT_BOT] * ((game.fewest_seats or len(game.seats)) - len(players))
        setup = replace(old.setup, game=game, players=players, resume=None)
        state, why = None, "the match had ended" if old.tree.finished else "its state no longer fits"
        if setup.tutorial or game.rules or old.match.host:
            why = "it is a tutorial" if setup.tutorial else "it is turn-based"
        else:
            with suppress(StateError):
                state = None if old.tree.finished else old.tree.snapshot()
        seed, before = old.match.seed, self._initial
        with suppress(StateError):  # which may be the very mistake that this version mends
            old.match.progress.store()
        with ExitStack() as trials:
            trial = trials.enter_context(_unrecorded(setup, old.match))
            initial = InitialState(trial.tree)
            if players != old.setup.players or not before or initial.shape != before.shape:
                state, why = None, "its nodes have changed" if state else why
            elif state is not None:
                try:
                    transfer_state(state, before, trial.tree, initial)
                except StateError:
                    trial, state = trials.enter_context(_unrecorded(setup, old.match)), None
            display_tree = trial.display_tree
            trial.step()
            trial.tree.snapshot()
            self.renderer.capture(display_tree, (320, 180))
        if state is None or before is None:
            screen = screen_for(replace(setup.again(), seed=seed), old.overlays.shown)
            old.match.abandon()
            initial = InitialState(screen.match.tree)  # it began with today's progress
        else:
            match = _unrecorded(setup, old.match)
            transfer_state(state, before, match.tree, InitialState(match.tree))
            match.release_actions()
            _renew_later_scene(match.tree, initial, changed)
            match.succeed(old.match)
            screen = screen_for(replace(setup, devices=old.seating.claims), old.overlays.shown, match)
            if (recorder := old.match.recorder) is not None and recorder.recording:
                old.match.recorder, match.recorder = None, recorder
                recorder.move_to(match.tree, RELOADED)
        screen.setup, self._version = setup, version
        self._adopt(screen, initial)
        self.switch_to(screen)
        return "Reloaded" if state else f"Restarted, since {why}"

    def _draw_error_alone(self) -> None:
        """The game itself cannot be drawn."""
        if self._blank is None:
            self._blank = SceneTree()
            self._blank.root.add_child(CanvasLayer(children=[StatusPanel(self.status)]))
        self.game_window.draw(self._blank, 1.0, 0.0)
        self.game_window.present()


def _unrecorded(setup: Setup, old: Match) -> Match:
    """A match that begins as `old` did."""
    if setup.tutorial:
        return Match.tutorial(setup.game, setup.backend)
    keeper = ProgressKeeper(old.progress.begun, live=True)
    return Match(setup.game, old.seed, setup.players, setup.backend, options=setup.options, keeper=keeper)


def _check_scene(file: Path) -> None:
    """Raise now for a mistake in a scene that the game would only make later."""
    if file.suffix == ".toml" and file.is_file() and b"[[node]]" in file.read_bytes():
        load_scene(file).instantiate().free()


def _renew_later_scene(tree: SceneTree, initial: InitialState, changed: Collection[Path]) -> None:
    """A scene that `change_scene` led to has no tick 0 to compare with, so an edited one begins again."""
    scene = tree.current_scene
    if scene is not None and scene.scene_file_path and entity_of(scene) != initial.scene:
        for file in changed:
            if file.as_posix().endswith(f"/{scene.scene_file_path}"):
                tree.change_scene(load_scene(file).instantiate())
                return
        maps = (node for node in walk(scene) if isinstance(node, TiledMap))
        if any(files_of(one) & {file.resolve() for file in changed} for one in maps):
            tree.change_scene(load_scene(folder_of(tree) / scene.scene_file_path).instantiate())
