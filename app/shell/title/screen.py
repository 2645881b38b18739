"""The menu, over live water."""

from __future__ import annotations

from collections.abc import Callable

from tidewright.matches.replays import Setup
from tidewright.projects.catalog import Listing, is_installed, listings, shipped_modes, shipped_title
from tidewright.projects.scene_tree import SceneTree
from tidewright.shell.context import ShellContext
from tidewright.shell.screen import Screen
from tidewright.shell.title.background import TitleBackground
from tidewright.shell.title.home import HomePage
from tidewright.shell.title.ladder import LadderPage
from tidewright.shell.title.seats import SeatsPage
from tidewright.shell.viewer.listing import unfinished
from tidewright.systems.audio.music import MusicPlayer
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.render.plugin import Display


class TitleScreen(Screen):
    """Given the `last` match, it opens at that game's seats."""

    editable = warms_up = False
    dimming = (0.62, 0.5)

    def __init__(self, backend: str = "auto", last: Setup | None = None) -> None:
        # One row of cells is quicker on the CPU, and there are no shaders to wait for.
        super().__init__(SceneTree(backend="numpy"), "", backend, None)
        self._last = last
        self.background = self.tree.root.add_child(TitleBackground())
        self.listings: list[Listing] = []
        self._frames = 0
        self.on_opening: Callable[[], None] = lambda: None

    def open(self, context: ShellContext) -> None:
        """Only now has the last match been closed, and so saved."""
        super().open(context)
        own = {name: Listing(name, [game]) for name, game in context.played.items() if not is_installed(game)}
        self.listings = [*own.values(), *(one for one in listings() if one.name not in own)]
        games = [*context.played.values(), *shipped_modes()]
        self.tree.world.resource(Display).expands = any(game.stretch_aspect == "expand" for game in games)
        named = {listing.name: listing for listing in self.listings}
        save = next((replay for replay in unfinished() if replay.header.game in named), None)
        self.push(HomePage(self, self.background, self.listings, save))
        if self._last is not None and self._last.game.name in named:
            self.push(SeatsPage(self, self.background, named[self._last.game.name].load(), self._last))
            if self._last.challenge:
                self.push(LadderPage(self, self._last.game))
        self.on_opening()

    def deliver(self, event: ControlEvent) -> None:
        """The inspector and the overlays are for games."""
        if event.control not in ("key:f1", "key:f3", "pad:back"):
            super().deliver(event)

    def update(self, seconds: float) -> None:
        """The games are imported one a frame, once the window is up."""
        self._frames += 1
        if self._frames == 2 and not shipped_title():  # a shipped game has only its author's music
            self.tree.root.add_child(MusicPlayer(stream="music/menu.ogg"))
        waiting = [listing for listing in self.listings if not listing.loaded]
        if waiting and self._frames > 2:
            waiting[0].load()
        self.tree.step(self.ticks_due(seconds))
        for page in self.pages[-1:]:
            page.poll()
