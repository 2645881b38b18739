"""Plays a game with no window, for an author's tests."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from PIL.Image import Image
from platformdirs.testing import isolated_dirs

from tidewright.ecs.files.packed import PackedScene, document_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Point
from tidewright.matches.challenges import find_challenge, options_of, players_of, score_of
from tidewright.matches.host import Host
from tidewright.matches.match import HUMAN, Match, parse_players
from tidewright.projects.catalog import find_game
from tidewright.projects.game import Game
from tidewright.projects.options import choose_options
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tutorial import Lesson
from tidewright.systems.input.events import action_event, pointer_event
from tidewright.systems.render.camera import follow_camera
from tidewright.systems.translation.server import preference
from tidewright.systems.turns.records import Command
from tidewright.systems.turns.referee import Referee

__all__ = ["GameRunner"]
MOST_PIXELS = 8192


class GameRunner:
    """A game at tick 0, which moves only when it is stepped. Close it, or use it in a `with` statement.

    `target` is whatever `tidewright play` takes, or a `Game`, `PackedScene`, node or node class. The test
    plays every seat, unless `players` says otherwise: "human,bot:hard". `record` names a replay to write.
    With `tutorial`, the game's tutorial says who plays. With `user_data`, a folder, the game keeps its
    `Progress` and `UserData` there, as in a live match. It never reads or writes the player's own files.
    `progress` gives fields of the game's `Progress` to begin with. A `challenge` sets the seed, the options
    and the seats; `players` then names who has the person's.
    """

    def __init__(
        self,
        target: str | Path | Game | PackedScene | Node | Callable[[], Node],
        *,
        mode: str | None = None,
        seed: int = 0,
        players: str | None = None,
        backend: str = "auto",
        record: str | Path | None = None,
        options: Mapping[str, str | Path] | None = None,
        tutorial: bool = False,
        user_data: str | Path | None = None,
        progress: Mapping[str, Any] | None = None,
        challenge: str | None = None,
    ) -> None:
        game = _game_of(target, mode)
        path, chosen = None if record is None else Path(record), choose_options(game.options, options or {})
        if challenge is None:
            seats = parse_players(players, game, HUMAN) if players else [HUMAN] * len(game.seats)
        else:
            found, player = find_challenge(game, challenge), parse_players(players, game, HUMAN)[0]
            seats, seed, chosen = players_of(game, found, player), found.seed, options_of(game, found)
        data, self._language = Path(user_data) if user_data else None, preference.chosen
        # A match finds the player's data folder as it starts. A test must not depend on what is there.
        with TemporaryDirectory() as empty, isolated_dirs(empty):
            if tutorial and progress:
                raise InvalidValueError("A tutorial always begins with a new player's progress.")
            if tutorial:
                self._match = Match.tutorial(game, backend, data)
            else:
                self._match = Match(
                    game, seed, seats, backend, path, options=chosen, user_data=data, progress=progress
                )
        self._match.display_tree.world.activate()

    @property
    def tree(self) -> SceneTree:
        """The tree on screen."""
        return self._match.display_tree

    @property
    def referee(self) -> Referee[Any]:
        """A turn-based game's rule state and dice. After changing the state, call `refresh`."""
        return self._host.referee

    def refresh(self) -> None:
        """Make a turn-based game's table show the rule state as it stands."""
        self._host.restrict(None)

    def play(self, command: Command, *, seat: int = 0) -> None:
        """Give a turn-based game's command, which the next ticks animate. An illegal one raises."""
        self._host.play(seat, command)

    @property
    def score(self) -> float | None:
        """The challenge's, once it is finished; None if it was failed."""
        return score_of(self._match)

    @property
    def lesson(self) -> Lesson | None:
        """The tutorial's lesson; None once it is done."""
        return self._match.lessons.lesson if self._match.lessons else None

    def confirm(self) -> None:
        """Go on from a lesson that has no `until`."""
        if self._match.lessons is None or not self._match.lessons.holding:
            raise InvalidValueError("No lesson is waiting to be confirmed.")
        self._match.lessons.confirm()

    @property
    def scene(self) -> Any:
        """The root of the current scene."""
        return self.tree.current_scene

    def step(self, ticks: int = 1) -> None:
        """Run ticks of 1/60 s, each followed by `_process`."""
        for _ in range(ticks):
            self._match.step()
            self.tree.process_frame(1 / TICK_RATE)
            follow_camera(self.tree, 1 / TICK_RATE)

    def step_until(self, condition: Callable[[], object], ticks: int = 10 * TICK_RATE) -> int:
        """Step until `condition()` holds, and return the ticks that it took. Fails the test after `ticks`."""
        taken = 0
        while not condition():
            if taken >= ticks:
                raise AssertionError(f"The condition still does not hold after {ticks} ticks.")
            self.step()
            taken += 1
        return taken

    def press(self, action: str, strength: float = 1.0, *, seat: int = 0) -> None:
        """Hold an action from the next tick, with a strength from 0 to 1."""
        self.tree.input_map.check(action)
        self._match.send([action_event(self._checked(seat), action, strength)])

    def release(self, action: str, *, seat: int = 0) -> None:
        self.press(action, 0.0, seat=seat)

    def tap(self, action: str, *, seat: int = 0) -> None:
        """Press and release an action, so that it is held for the next tick alone."""
        self.press(action, seat=seat)
        self.release(action, seat=seat)

    def point(self, position: Point, *, seat: int = 0) -> None:
        """Move a seat's pointer to a point of the world, in metres."""
        self._match.send([pointer_event(self._checked(seat), position)])

    def screenshot(self, path: str | Path | None = None, *, size: tuple[int, int] = (1280, 720)) -> Image:
        """The latest tick as a Pillow image, also saved if there is a `path`.

        It is what a window of `size` pixels would show, with any bars.
        It replaces only a picture that the engine made, and nobody has edited.
        """
        from tidewright.systems.replay.video import capture, save_picture  # slow to import

        match size:
            case (int(width), int(height)) if 0 < min(size) <= max(size) <= MOST_PIXELS:
                picture = capture(self.tree, (width, height))
            case _:
                raise InvalidValueError(f"size is two whole numbers from 1 to {MOST_PIXELS}, not {size!r}.")
        if path is not None:
            save_picture(Path(path), picture)
        return picture

    def close(self) -> None:
        self._match.close()
        preference.chosen = self._language  # or one test's language would be the next one's

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _host(self) -> Host:
        if self._match.host is None:
            raise InvalidValueError(f"{self._match.game.name} is not a turn-based game.")
        return self._match.host

    def _checked(self, seat: int) -> int:
        seats = [0] if self._match.host else self._match.humans  # at a table, all act as seat 0
        if seat not in seats:
            raise InvalidValueError(f"The test does not play seat {seat!r}; its seats are {seats}.")
        return seat


def _game_of(target: str | Path | Game | PackedScene | Node | Callable[[], Node], mode: str | None) -> Game:
    if isinstance(target, str | Path):
        return find_game(target, mode)
    if mode is not None:
        raise InvalidValueError("A mode goes with a game's name or path.")
    if isinstance(target, PackedScene):
        return find_game(document_of(target).source.path)
    if isinstance(target, Node):
        return Game("test", lambda: target)
    return target if isinstance(target, Game) else Game("test", target)
