"""The settings, which apply as they are changed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from tidewright.ecs.world.errors import TidewrightError
from tidewright.projects.catalog import Listing
from tidewright.projects.game import Game
from tidewright.projects.tree_builder import load_translations
from tidewright.shell.pages.controls import ControlsPage
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.settings import SPEEDS, TEXT_SIZES
from tidewright.shell.widgets.controls import Chooser, Percent, ShellButton, Switch, draw_page_panel
from tidewright.shell.window.quality import AUTO, QUALITIES
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.translation import locales
from tidewright.systems.translation.server import preference
from tidewright.systems.ui.containers import VBoxContainer
from tidewright.systems.ui.control import Control

LEFT, WIDTH, GAP = 110.0, 1060.0, 28.0


def _chosen_among(offered: list[str]) -> str:
    """The setting serves every game, so it may be a language that these lack."""
    return next(iter(locales.suiting(preference.chosen, offered)), "")


class SettingsPage(Page):
    """`games` are those whose controls may be changed: in a match, only its own."""

    def __init__(self, screen: PageStack, games: Sequence[Listing] | Game) -> None:
        super().__init__(screen, "Settings")
        self._games = games
        qualities = {name: name.capitalize() for name in (AUTO, *reversed(QUALITIES))}
        kept = self._kept
        softer = "Lower means softer water and less spray. Auto follows the frame rate."
        calmer = "No shaking or flashing, and calm menus."
        speeds, sizes = ({percent: f"{percent}%" for percent in each} for each in (SPEEDS, TEXT_SIZES))
        music = partial(self.context.settings.volume, "music")
        left: list[Control] = [
            Percent("Volume", *kept("sound", "master"), "All sound."),
            Percent("Effects", *kept("sound", "effects"), "Shots, splashes, dice and menus."),
            Percent("Ambience", kept("sound", "ambience")[0], self._set_ambience, "The sea and the wind."),
            Percent("Music", music, kept("sound", "music")[1], "Each game has its own."),
            Switch("Rumble", kept("pads", "rumble")[0], self._set_rumble, "For pads that have motors."),
            Chooser("Game speed", speeds, *kept("play", "speed"), "Of any match on this computer alone."),
        ]
        right: list[Control] = [
            Switch("Full screen", *kept("display", "full_screen"), "F11 does this too, at any time."),
            Chooser("Quality", qualities, *kept("display", "quality"), softer),
            Chooser("Text size", sizes, *kept("text", "size"), "Of prompts, cards, notes and rulebooks."),
            Switch(
                "Colour-blind palette",
                *kept("display", "color_blind"),
                "Teams in colours that all can tell apart.",
            ),
            Switch("Reduced motion", *kept("display", "reduced_motion"), calmer),
        ]
        if offered := self._languages():
            names = {"": "System"} | {locale: locales.own_name(locale) for locale in offered}
            chosen, note = partial(_chosen_among, offered), "Of the game's own text."
            right.append(Chooser("Language", names, chosen, partial(setattr, preference, "chosen"), note))
        controls = ShellButton("Controls", self._remap)
        self._rows: list[Control] = [*left, *right, controls]
        for column, rows in enumerate((left, right)):
            place = LEFT + column * (WIDTH + GAP) / 2, 256, (WIDTH - GAP) / 2, 340
            self.place(VBoxContainer(separation=10, children=rows), *place)
        self.place(controls, 490, 176, 300, 46)
        self.add_hints(("Arrows", "D-pad", "Change"))

    def _command(self, name: str) -> bool:
        """Left and right change a value, so up and down go through both columns."""
        if name in ("up", "down") and self._gui.focus in self._rows:
            index = self._rows.index(self._gui.focus) + (1 if name == "down" else -1)
            self._rows[index % len(self._rows)].grab_focus()
            return True
        return super()._command(name)

    def _set_ambience(self, percent: int) -> None:
        settings = self.context.settings
        settings["sound", "music"], settings["sound", "ambience"] = int(settings.volume("music")), percent

    def _languages(self) -> list[str]:
        """Of the games that are loaded already. One whose files are wrong says so when it is played."""
        games = (
            [self._games]
            if isinstance(self._games, Game)
            else [one for each in self._games for one in each.modes]
        )
        offered = []
        for game in games:
            with suppress(TidewrightError):
                offered += load_translations(game).offered
        return list(dict.fromkeys(offered))

    def _kept(self, *key: str) -> tuple[partial[Any], partial[None]]:
        """What reads the setting, and what writes it."""
        settings = self.context.settings
        return partial(settings.__getitem__, key), partial(settings.__setitem__, key)

    def _set_rumble(self, on: bool) -> None:
        self.context.settings["pads", "rumble"] = on
        for pad in self.context.connected:
            self.context.rumble(pad, 0.6, 0.4, 0.25)

    def _remap(self) -> None:
        if isinstance(self._games, Game):
            self.screen.push(ControlsPage(self.screen, [self._games], playing=True))
        elif games := [game for listing in self._games for game in listing.load()]:
            self.screen.push(ControlsPage(self.screen, games, playing=False))

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (LEFT - 28, 84), (WIDTH + 56, 540))
        self._draw_note(canvas, (LEFT, 142), WIDTH, "Choose each game's keys and buttons.")
