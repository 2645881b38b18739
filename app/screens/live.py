"""A match being played."""

from __future__ import annotations

import secrets
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tidewright.ecs.schedule import TICK_RATE
from tidewright.ecs.vector import Vector2
from tidewright.game import Game
from tidewright.match import DEFAULT_BOT, HUMAN, Match
from tidewright.replays import new_replay_path, open_replay, unused_path
from tidewright.screens.screen import Screen
from tidewright.screens.viewer import ViewerScreen
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.seating import ControlEvent, Seating
from tidewright.systems.render.plugin import Display
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.ui.menu import Choice, Menu

if TYPE_CHECKING:
    from tidewright.systems.input.pads import Pads

CELEBRATION_TICKS = 3 * TICK_RATE
PAUSE_CONTROLS = ("key:escape", "pad:start")


@dataclass(frozen=True)
class Setup:
    game: Game
    players: list[str]
    seed: int | None = None
    backend: str = "auto"
    record: Path | None = None

    def start(self) -> Match:
        seed = secrets.randbelow(10**6) if self.seed is None else self.seed
        try:
            return Match(
                self.game, seed, self.players, self.backend, self.record or new_replay_path(self.game)
            )
        except ReplayError as error:
            if self.record:
                raise
            print(f"tidewright: {error} Playing without a recording.", file=sys.stderr)
            return Match(self.game, seed, self.players, self.backend)

    def again(self) -> Setup:
        seed = None if self.seed is None else self.seed + 1
        return replace(self, seed=seed, record=self.record and unused_path(self.record))


class LiveScreen(Screen):
    def __init__(self, setup: Setup, overlay: str | None = None) -> None:
        self.setup, self.match = setup, setup.start()
        super().__init__(self.match.tree, setup.game.title or setup.game.name, overlay)
        self.seating = Seating(self.match.tree.input_map, self.match.humans)
        self.tree.world.resource(InputPort).seating = self.seating
        self.menu: Menu | None = None
        self._pads: Pads | None = None
        self._ticks_since_finish = 0

    def open(self, pads: Pads) -> None:
        self._pads, self.seating.rumble_pad = pads, pads.rumble

    def control(self, event: ControlEvent) -> None:
        if event.control in PAUSE_CONTROLS and event.value:
            self._toggle_menu()
        elif self.menu is not None:
            self.menu.control(event)
        else:
            self._seat_pads()
            self.match.send(self.seating.translate(event))

    def point(self, position: Vector2) -> None:
        super().point(position)
        if self.menu is not None:
            self.menu.point(position)
        else:
            self.match.send(self.seating.point(self.tree.world.resource(Display).view.to_outer(position)))

    def lose_focus(self) -> None:
        self.match.send(self.seating.release_all())

    def update(self, seconds: float) -> None:
        self._seat_pads()
        paused = self.menu is not None and not self.tree.finished
        for _ in range(0 if paused else self.ticks_due(seconds)):
            self.match.step()
            self._ticks_since_finish += self.tree.finished
            if self._ticks_since_finish == CELEBRATION_TICKS and self.menu is None:
                self._toggle_menu()

    def close(self) -> None:
        self.match.close()
        if self.match.recorder is not None:
            print(f"Saved {self.match.recorder.path}", file=sys.stderr)

    def _seat_pads(self) -> None:
        if self._pads is not None:
            self.match.send(self.seating.set_pads(list(self._pads.connected)))

    def _toggle_menu(self) -> None:
        if self.menu is not None:
            self.menu.free()
            self.menu = None
            return
        self.lose_focus()
        if self.tree.finished:
            winner = self.tree.winner
            title = "Match over" if winner is None else f"{self.setup.game.seats[winner]} wins"
            choices: list[Choice] = [("Play again", lambda: self._restart(self.setup.players))]
            choices += [("Watch the replay", self._watch)] if self.match.recorder else []
        else:
            title = "Paused"
            choices = [("Resume", self._toggle_menu), ("Restart", lambda: self._restart(self.setup.players))]
        if len(self.setup.players) == 2:
            label, rival = (
                ("Play a bot", DEFAULT_BOT) if len(self.match.humans) == 2 else ("Two players", HUMAN)
            )
            choices.append((label, lambda: self._restart([HUMAN, rival])))
        self.menu = self.interface.add_child(Menu(title, [*choices, ("Quit", self._quit)]))

    def _restart(self, players: list[str]) -> None:
        self.next = LiveScreen(replace(self.setup.again(), players=players), self.overlays.shown)

    def _watch(self) -> None:
        assert self.match.recorder is not None
        game, playback = open_replay(self.match.recorder.path, self.setup.backend)
        self.next = ViewerScreen(game, playback, self.overlays.shown, lambda: LiveScreen(self.setup.again()))

    def _quit(self) -> None:
        self.next = None
