"""The settings, which apply as they are changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tidewright.catalog import Listing
from tidewright.game import Game
from tidewright.screens.pages.controls import ControlsPage
from tidewright.screens.pages.page import Page
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.shell.quality import AUTO, QUALITIES
from tidewright.systems.shell.widgets import Choice, Chooser, Percent, Switch, draw_slab
from tidewright.systems.ui.containers import VBoxContainer

if TYPE_CHECKING:
    from tidewright.screens.screen import Screen

LEFT, WIDTH = 310.0, 660.0


class SettingsPage(Page):
    """`games` are those whose controls may be changed: in a match, only its own."""

    def __init__(self, screen: Screen, games: Sequence[Listing] | Game) -> None:
        super().__init__(screen, "Settings")
        self._games = games
        qualities = {name: name.capitalize() for name in (AUTO, *reversed(QUALITIES))}
        rows = [
            Percent("Volume", *self._kept("sound", "master"), "All sound."),
            Percent("Effects", *self._kept("sound", "effects"), "Shots, splashes, dice and menus."),
            Percent(
                "Ambience and music", *self._kept("sound", "ambience"), "The sea, the wind and any music."
            ),
            Switch("Full screen", *self._kept("display", "full_screen"), "F11 does this too, at any time."),
            Chooser(
                "Quality",
                qualities,
                *self._kept("display", "quality"),
                "Lower means softer water and less spray. Auto follows the frame rate.",
            ),
            Switch(
                "Reduced motion",
                *self._kept("display", "reduced_motion"),
                "No shaking or flashing, and calm menus.",
            ),
            Switch("Rumble", self._kept("pads", "rumble")[0], self._set_rumble, "For pads that have motors."),
        ]
        self.place(VBoxContainer(separation=8, children=rows), LEFT, 226, WIDTH, 370)
        self.place(Choice("Controls", self._remap), 490, 166, 300, 46)
        self.add_hints(("Arrows", "D-pad", "Change"))

    def _kept(self, *key: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        settings = self.desk.settings
        return partial(settings.__getitem__, key), partial(settings.__setitem__, key)

    def _set_rumble(self, on: bool) -> None:
        self.desk.settings["pads", "rumble"] = on
        for pad in self.desk.connected:
            self.desk.rumble(pad, 0.6, 0.4, 0.25)

    def _remap(self) -> None:
        if isinstance(self._games, Game):
            self.screen.push(ControlsPage(self.screen, [self._games], playing=True))
        elif games := [game for listing in self._games for game in listing.load()]:
            self.screen.push(ControlsPage(self.screen, games, playing=False))

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_slab(canvas, (LEFT - 28, 84), (WIDTH + 56, 540))
        self._draw_note(canvas, (LEFT, 142), WIDTH, "Choose each game's keys and buttons.")
