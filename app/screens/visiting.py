"""A match that another computer hosts."""

from __future__ import annotations

import sys

from tidewright.guest import Guest
from tidewright.replays import game_finder, open_replay
from tidewright.screens.chips import Notice
from tidewright.screens.pages.menus import EndingMenu, PauseMenu
from tidewright.screens.screen import Screen
from tidewright.screens.seated import SeatedScreen
from tidewright.screens.viewer import ViewerScreen
from tidewright.systems.turns.presenter import Presenter
from tidewright.systems.ui import theme
from tidewright.systems.ui.menu import Choice


class GuestScreen(SeatedScreen):
    """No menu stops the match, since the others play on."""

    networked = True

    def __init__(self, guest: Guest, overlay: str | None = None) -> None:
        assert guest.game is not None and guest.stage is not None
        super().__init__(guest.game, guest.stage, [guest.seat], {}, guest.backend, overlay)
        self.guest, self._overlay, self._told = guest, overlay, False
        self._successor: Guest | None = None
        self.interface.add_child(Notice(self._news, 650, 17, theme.GOLD))

    @property
    def over(self) -> bool:
        return self.tree.finished and not self.tree.world.resource(Presenter).busy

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

    @property
    def _finishing(self) -> bool:
        return self.tree.world.resource(Presenter).referee.over

    def _tell_ending(self) -> None:
        if not (self.pages or self._finishing):
            self._told = True
            self.open_menu()
        elif self._ending_shown:  # its menu may offer a rematch that will never come
            self._told = True
            self.desk.say(self.guest.ending)
            if self.pages and isinstance(self.pages[-1], EndingMenu):
                self.pop()
            if not self.pages:
                self.open_menu()

    def _follow_the_host(self) -> None:
        successor = self._successor = self._successor or self.guest.again()
        successor.poll()
        self.tree.world.activate()
        if successor.stage is not None:
            self._successor = None
            self.go(lambda: GuestScreen(successor, self._overlay))
        elif successor.ending:
            self.guest.ending, self.guest.superseded = successor.ending, False

    def _news(self) -> str:
        guest = self.guest
        if self.pages or self._finishing:
            return ""
        if guest.absent and guest.client.connected and not guest.ending:
            return f"Waiting for {' and '.join(self._game.seats[seat] for seat in guest.absent)} to join"
        return guest.reason_to_wait

    def _pause_choices(self) -> list[Choice]:
        quit_: Choice = ("Quit", lambda: self.go(lambda: None))
        if self.guest.ending:
            return [("Leave to the menu", self._leave), ("Look at the board", self.pop), quit_]
        return [("Resume", self.pop), *self._reference_choices(), ("Leave to the menu", self._leave), quit_]

    def _ending_choices(self) -> list[Choice]:
        watch: Choice = ("Watch the replay", lambda: self.go(self._viewer))
        stay: Choice = ("Wait for a rematch", self.pop)
        return [stay] * (not self.guest.ending) + [watch] * bool(self.guest.replay) + [("Menu", self._leave)]

    def _viewer(self) -> Screen:
        assert self.guest.replay is not None
        game, playback = open_replay(self.guest.replay, self._backend, game_finder(known=self._game))
        return ViewerScreen(game, playback, self.overlays.shown, self._title, self._backend)
