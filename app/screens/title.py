"""The menu, over live water. The screens that it leads to are imported late, so that it opens sooner."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tidewright.catalog import Listing, find_installed, is_installed, listings
from tidewright.game import Game
from tidewright.replays import Setup, game_finder, resume_setup
from tidewright.scene_tree import SceneTree
from tidewright.screens.desk import Desk
from tidewright.screens.hosted import hosted_as_before
from tidewright.screens.pages.home import HomePage
from tidewright.screens.pages.seats import SeatsPage
from tidewright.screens.screen import Screen
from tidewright.screens.seascape import Seascape
from tidewright.screens.shelf import unfinished
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.replay.reader import Replay

if TYPE_CHECKING:
    from tidewright.guest import Guest
    from tidewright.systems.net.addresses import Address


class TitleScreen(Screen):
    """`backend` is for the matches that it starts. Given the `last` match, it opens at that game's seats."""

    editable = warms_up = False
    dimming = (0.62, 0.5)

    def __init__(self, backend: str = "auto", last: Setup | None = None) -> None:
        # One row of cells is quicker on the CPU, and there are no shaders to wait for.
        super().__init__(SceneTree(backend="numpy"), "", None)
        self.backend, self._last = backend, last
        self.sea = self.tree.root.add_child(Seascape())
        self.listings: list[Listing] = []
        self._frames = 0
        self.on_opening: Callable[[], None] = lambda: None

    def open(self, desk: Desk) -> None:
        """Only now has the last match been closed, and so saved."""
        super().open(desk)
        guests = {name: Listing(name, [game]) for name, game in desk.played.items() if not is_installed(game)}
        self.listings = [*guests.values(), *(one for one in listings() if one.name not in guests)]
        named = {listing.name: listing for listing in self.listings}
        save = next((replay for replay in unfinished() if replay.header.game in named), None)
        self.push(HomePage(self, self.listings, save))
        if self._last is not None and self._last.game.name in named:
            self.push(SeatsPage(self, named[self._last.game.name].load(), self._last))
        self.on_opening()

    def deliver(self, event: ControlEvent) -> None:
        """The inspector and the overlays are for games."""
        if event.control not in ("key:f1", "key:f3", "pad:back"):
            super().deliver(event)

    def update(self, seconds: float) -> None:
        """The games are imported one a frame, once the window is up."""
        self._frames += 1
        waiting = [listing for listing in self.listings if not listing.loaded]
        if waiting and self._frames > 2:
            waiting[0].load()
        self.tree.step(self.ticks_due(seconds))
        for page in self.pages[-1:]:
            page.poll()

    def choose(self, listing: Listing) -> None:
        if listing.load():
            self.push(SeatsPage(self, listing.modes))
        else:
            self.desk.cues.play("shell/refuse.wav")

    def play(self, setup: Callable[[], Setup]) -> None:
        from tidewright.screens.live import screen_for

        self.go(lambda: screen_for(setup()))

    def resume(self, path: Path) -> None:
        def setup() -> Setup:
            replay = Replay(path)
            return hosted_as_before(
                resume_setup(self._game_of(replay), replay, self.backend), self.desk.settings
            )

        self.play(setup)

    def join(self, dial: Callable[[Address, str], Guest] | None = None, address: str = "") -> None:
        from tidewright.guest import Guest
        from tidewright.screens.pages.join import JoinPage

        dial = dial or partial(Guest, find=self._game_called, backend=self.backend)
        self.push(JoinPage(self, dial, address))

    def close(self) -> None:
        for page in self.pages:
            page.leave()
        super().close()

    def _game_called(self, name: str, mode: str) -> Game:
        played = self.desk.played.get(name)
        return played if played is not None and played.mode == mode else find_installed(name, mode)

    def browse(self) -> None:
        from tidewright.screens.browser import BrowserScreen

        self.go(lambda: BrowserScreen(self._game_of, self.backend, None, lambda: TitleScreen(self.backend)))

    def _game_of(self, replay: Replay) -> Game:
        return game_finder(known=self.desk.played.get(replay.header.game))(replay)
