"""Runs a turn-based match: its bots, and the display tree in which people see it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from tidewright.projects.game import Game
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.tree_builder import display_tree_for
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.events import InputEvent
from tidewright.systems.net.addresses import Invitation
from tidewright.systems.turns.bots import Bot, Thinking, checked_choice, decide, seat_bots, think
from tidewright.systems.turns.clocks import TIME_RAN_OUT
from tidewright.systems.turns.plugin import TurnSystem
from tidewright.systems.turns.presenter import HURRY, Presenter
from tidewright.systems.turns.records import Command
from tidewright.systems.turns.referee import Referee
from tidewright.systems.turns.rules import IllegalCommandError
from tidewright.systems.turns.wire import pack_command

if TYPE_CHECKING:
    from tidewright.systems.net.hosting import Hosting

SLICES_A_TICK = 3
BOT_PAUSE_TICKS = 18
"""How long the table is still before a bot moves, so that people can follow."""


class Host:
    """`run_tick` runs a tick of `tree`, which holds the rules; each is one command."""

    def __init__(
        self, game: Game, tree: SceneTree, players: Sequence[str], run_tick: Callable[[], None]
    ) -> None:
        self._game, self._tree, self.players, self._run_tick = game, tree, players, run_tick
        self._turns = tree.get_system(TurnSystem)
        self.seat_bots(players)
        self.display_tree: SceneTree | None = None
        self.hosting: Hosting | None = None
        self._submitted: list[tuple[int, Command]] = []
        self._thinking: Thinking | None = None
        self._choice: Command | None = None
        self._still_ticks = 0

    @property
    def referee(self) -> Referee[Any]:
        return self._turns.referee

    @property
    def busy(self) -> bool:
        return self.display_tree is not None and self._presenter.busy

    @property
    def _presenter(self) -> Presenter:
        return self.show().world.resource(Presenter)

    def show(self) -> SceneTree:
        """Build the display tree. From now on a step is 1/60 s of it, and no longer one command."""
        if self.display_tree is None:
            self.display_tree = display_tree_for(self._game, self._tree, self.players, self._submit)
        return self.display_tree

    def play(self, seat: int, command: Command) -> None:
        """As an input, so that it is recorded. An illegal command gets no further than this."""
        if reason := self.referee.check(seat, command):
            raise IllegalCommandError(reason)
        self._tree.world.resource(InputPort).queue.append(InputEvent(seat, command=pack_command(command)))
        self._thinking = self._choice = None
        self._still_ticks = 0
        try:
            self._run_tick()
        finally:
            (self.display_tree or self._tree).world.activate()
        if self.hosting is not None:
            self.hosting.clocks.follow(seat, command)
            if self.display_tree is not None:
                self._presenter.time_left = math.inf  # until `step_guests` knows whose turn is on show

    def restrict(self, allow: Callable[[Command], bool] | None) -> None:
        """A tutorial has moved on, and may have changed the state."""
        self._presenter.allow = allow
        self._thinking = self._choice = None
        if not self.busy:
            self._presenter.jump()

    def seat_bots(self, players: Sequence[str]) -> None:
        self._bots = seat_bots(self._game.bot, self.referee.rules, players, self._tree.seed)

    def step_display_tree(self) -> None:
        self._play_submitted()
        self._presenter.step_tree()
        self._play_submitted()

    def open_seats(self, invitation: Invitation) -> Hosting:
        """Let people join the remote seats from other computers."""
        from tidewright.systems.net.hosting import Hosting  # websockets is slow to import

        game = self._game.name, self._game.mode
        self.hosting = Hosting(game, self._turns, self.players, self.play, invitation)
        self.step_guests()
        return self.hosting

    def step_guests(self) -> None:
        if (hosting := self.hosting) is None:
            return
        hosting.poll()
        late = hosting.step_clocks(self.busy)
        if self.display_tree is not None:
            presenter = self._presenter
            presenter.hold(hosting.reason_to_wait)
            presenter.time_left = hosting.clocks.time_left(presenter.viewer)
            if late in presenter.humans:
                presenter.answer(TIME_RAN_OUT)

    def close(self) -> None:
        if self.hosting is not None:
            self.hosting.close()
        if self.display_tree is not None:
            self.display_tree.close()

    def step_bots(self) -> None:
        """On screen, a bot thinks a little, and moves when the table is still. Unseen, it moves at once."""
        bot = next((self._bots[seat] for seat in self.referee.waiting if seat in self._bots), None)
        if bot is None or (self.hosting and not self.hosting.started):
            return
        if self.display_tree is None:
            self._move(bot, decide(bot, self.referee))
            return
        head_start = BOT_PAUSE_TICKS - BOT_PAUSE_TICKS // HURRY if self._presenter.hurried else 0
        self._still_ticks = head_start if self.busy else self._still_ticks + 1
        if self._choice is None:
            self._thinking = self._thinking or think(bot, self.referee)
            try:
                for _ in range(SLICES_A_TICK):
                    next(self._thinking)
            except StopIteration as done:
                self._choice = done.value
        if self._choice is not None and self._still_ticks >= BOT_PAUSE_TICKS:
            self._move(bot, self._choice)

    def _move(self, bot: Bot, command: Command) -> None:
        self.play(bot.seat, checked_choice(bot, self.referee, command))

    def _play_submitted(self) -> None:
        while self._submitted:
            seat, command = self._submitted.pop(0)
            check = self.hosting.refusal if self.hosting else self.referee.check
            if not (reason := check(seat, command)):
                self.play(seat, command)
            self._presenter.answer(reason)

    def _submit(self, seat: int, command: Command) -> None:
        """Kept until the display tree's tick has ended, as one tree cannot run inside another."""
        self._submitted.append((seat, command))
