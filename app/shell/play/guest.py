"""A match that another computer hosts."""

from __future__ import annotations

import sys

from tidewright.matches.guest import Guest
from tidewright.shell import routes
from tidewright.shell.play.base import PlayScreen
from tidewright.shell.play.menus import EndingMenu, PauseMenu
from tidewright.shell.widgets.badges import Notice
from tidewright.systems.turns.presenter import Presenter
from tidewright.systems.ui import theme
from tidewright.systems.ui.menu import Choice


class GuestScreen(PlayScreen):
    """No menu stops the match, since the others play on."""

    networked = True

    def __init__(self, guest: Guest, overlay: str | None = None) -> None:
        assert guest.game is not None and guest.display_tree is not None
        try:
            super().__init__(guest.game, guest.display_tree, [guest.seat], {}, guest.backend, overlay)
        except BaseException:
            guest.close()  # or it would hold its seat with nobody to play it
            raise
        self.guest, self._told = guest, False
        self._presenter = self.tree.world.resource(Presenter)
        self._successor: Guest | None = None
        self.interface.add_child(Notice(self._news, 650, 17, theme.GOLD))

    @property
    def over(self) -> bool:
        return self.tree.finished and not self._presenter.busy

    def update(self, seconds: float) -> None:
        guest = self.guest
        self._seat_pads()
        self._run(self.ticks_due(seconds), guest.step)
        if guest.superseded:
            self._follow_the_host()
        elif guest.ending and not self._told:
            self._tell_ending()
        if guest.ending and isinstance(self.menu, PauseMenu):
            self.menu.title, self.menu.reason = "Match stopped", guest.ending

    def close(self) -> None:
        for guest in filter(None, (self.guest, self._successor)):
            guest.close()
        if self.guest.replay or self.guest.problem:
            print(self.guest.problem or f"Saved {self.guest.replay}", file=sys.stderr)

    def _tell_ending(self) -> None:
        if not (self.pages or self._presenter.referee.over):
            self._told = True
            self.open_menu()
        elif self._ending_shown:  # its menu may offer a rematch that will never come
            self._told = True
            self.context.notify(self.guest.ending)
            if self.pages and isinstance(self.pages[-1], EndingMenu):
                self.pop()
            if not self.pages:
                self.open_menu()

    def _follow_the_host(self) -> None:
        successor = self._successor = self._successor or self.guest.again()
        successor.poll()
        self.tree.world.activate()
        if successor.display_tree is not None:
            self._successor = None
            self.go(routes.Join(successor, self.overlays.shown))
        elif successor.ending:
            self.guest.ending, self.guest.superseded = successor.ending, False

    def _news(self) -> str:
        guest = self.guest
        if self.pages or self._presenter.referee.over:
            return ""
        if guest.absent and guest.client.connected and not guest.ending:
            return f"Waiting for {' and '.join(self._game.seats[seat] for seat in guest.absent)} to join"
        return guest.reason_to_wait

    def _pause_choices(self) -> list[Choice]:
        leave: Choice = ("Leave to the menu", self._leave)
        if self.guest.ending:
            return [leave, ("Look at the board", self.pop), ("Quit", self._quit)]
        return [("Resume", self.pop), *self._reference_choices(), leave, ("Quit", self._quit)]

    def _ending_choices(self) -> list[Choice]:
        choices: list[Choice] = [] if self.guest.ending else [("Wait for a rematch", self.pop)]
        if replay := self.guest.replay:
            choices.append(("Watch the replay", lambda: self._watch(replay)))
        return [*choices, ("Menu", self._leave)]
