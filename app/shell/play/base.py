"""What any screen on which people play has: devices shared among seats, and the menus of a match."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.replays import Setup, game_finder
from tidewright.projects.game import Game
from tidewright.projects.scene_tree import SceneTree
from tidewright.projects.user_data import DataFolder
from tidewright.shell import routes
from tidewright.shell.context import ShellContext
from tidewright.shell.pages.art import game_title, seat_icon
from tidewright.shell.pages.settings import SettingsPage
from tidewright.shell.play.menu_button import MenuButton
from tidewright.shell.play.menus import EndingMenu, MatchMenu, PauseMenu
from tidewright.shell.rulebook.page import open_rulebook
from tidewright.shell.screen import Screen
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.events import InputEvent
from tidewright.systems.input.seating import ControlEvent, Device, Seating
from tidewright.systems.render.plugin import Display
from tidewright.systems.turns.seating import TableSeating
from tidewright.systems.ui.menu import Choice

CELEBRATION_TICKS = 3 * TICK_RATE
LAST_LOOK_TICKS = 7 * TICK_RATE
"""For a turn-based game, counted from the end of its last animation."""
PAUSE_CONTROLS = ("key:escape", "pad:start")


class PlayScreen(Screen):
    """`humans` are the seats of the people at this screen, and `joined` the seat of each device."""

    networked = False

    def __init__(
        self,
        game: Game,
        tree: SceneTree,
        humans: Sequence[int],
        joined: Mapping[Device, int],
        backend: str,
        overlay: str | None,
    ) -> None:
        super().__init__(tree, game_title(game), backend, overlay)
        self._game, self._humans = game, humans
        kind = TableSeating if game.rules else Seating
        self.seating = tree.world.resource(InputPort).seating = kind(tree.input_map, humans, joined)
        self._ticks_since_end, self._ending_ticks = 0, LAST_LOOK_TICKS if game.rules else CELEBRATION_TICKS
        self._ending_shown = False
        self.menu_button = self.interface.add_child(MenuButton(self, self.open_menu, lambda: self.over))
        self._return_focus = self.gui.remember_focus()

    @property
    def menu(self) -> MatchMenu | None:
        return next((page for page in self.pages if isinstance(page, MatchMenu)), None)

    @property
    def over(self) -> bool:
        """Whether the ending has begun on screen."""
        raise NotImplementedError

    def open(self, context: ShellContext) -> None:
        super().open(context)
        game = context.played[self._game.name] = self._game
        context.settings.apply_controls(game.name, game.mode, self.seating.map)
        self.seating.rumble_pad = context.rumble

    def control(self, event: ControlEvent) -> None:
        if self.pages:
            return
        if event.control in PAUSE_CONTROLS:
            if event.value:
                self.open_menu()
        else:
            self._seat_pads()
            self._send(self.seating.translate(event))

    def point(self, position: Vector2) -> None:
        super().point(position)
        if not self.pages:
            self.menu_button.wake()
            self._send(self.seating.point(self.tree.world.resource(Display).view.to_outer(position)))

    def lose_focus(self) -> None:
        self._cancel(self.seating.release_all())

    def open_menu(self) -> None:
        self.lose_focus()
        self._return_focus = self.gui.remember_focus()
        self._ending_shown = self.over
        self.context.cues.play("ui_accept.wav")
        self.push(self._ending_menu() if self.over else self._pause_menu())

    def pop(self) -> None:
        super().pop()
        if not self.pages:
            self._return_focus()

    def _reference_choices(self) -> list[Choice]:
        rulebook: Choice = ("Rulebook", lambda: open_rulebook(self, self._game, self.seating.map))
        settings: Choice = ("Settings", lambda: self.push(SettingsPage(self, self._game)))
        return [rulebook, settings] if self._game.rulebook else [settings]

    def _leave(self, last: Setup | None = None) -> None:
        self.context.settings["menu", "game"] = self._game.name
        self.go(routes.Title(last))

    def _watch(self, replay: Path, last: Setup | None = None) -> None:
        self.context.settings["menu", "game"] = self._game.name
        self.go(routes.Watch(replay, game_finder(known=self._game), self.overlays.shown, routes.Title(last)))

    def _quit(self) -> None:
        self.go(routes.QUIT)

    def _seat_pads(self) -> None:
        if self.context.pads is None:
            return
        before = list(self.seating.unplugged)
        self._cancel(self.seating.set_pads(self.context.connected))
        after = self.seating.unplugged
        if len(after) > len(before) and self._humans and not (self.pages or self.over):
            self.open_menu()
        if after != before and isinstance(self.menu, PauseMenu):
            self.menu.reason = self._pad_news(after[0] if after else before[0], missing=bool(after))

    def _pad_news(self, seat: int, missing: bool) -> str:
        name = "" if self._game.rules or len(self._humans) < 2 else self._game.seats[seat]
        if not missing:
            return f"{name or 'The game'} has a pad again."
        keys = ", or resume with the keyboard" if self.seating.devices_of(seat) else ""
        whose = name + ("'" if name.endswith("s") else "'s") if name else "A"
        return f"{whose} pad was unplugged. Plug one in to carry on{keys}."

    def _send(self, events: Iterable[InputEvent]) -> None:
        self.tree.world.resource(InputPort).queue.extend(events)

    def _cancel(self, releases: Iterable[InputEvent]) -> None:
        """Only a turn-based game is told that the player did not let go: a replay could not repeat that."""
        self._send(replace(event, canceled=self._game.rules is not None) for event in releases)

    def _run(self, ticks: int, step: Callable[[], None]) -> None:
        for _ in range(ticks):
            step()
            self._ticks_since_end += self.over
        problems = self.tree.world.resource(DataFolder).problems
        while problems:
            self.context.notify(problems.pop(0))
        if self._ticks_since_end >= self._ending_ticks and not (self._ending_shown or self.pages):
            self.open_menu()

    def _pause_menu(self) -> PauseMenu:
        menu = PauseMenu(self, self._pause_choices())
        if self.networked:
            menu.title = menu.caption = "Menu"
            menu.reason = "The match goes on while this menu is open."
        return menu

    def _pause_choices(self) -> list[Choice]:
        raise NotImplementedError

    def _ending_choices(self) -> list[Choice]:
        raise NotImplementedError

    def _ending_menu(self) -> EndingMenu:
        game, winner = self._game, self.tree.winner if self.tree.seats > 1 else None
        title = "Match over" if self.tree.seats > 1 else "Finished"
        if winner is not None and winner < len(game.seats):
            title = f"{game.seats[winner]} wins"
        away = "Look at the board" if game.rules else "Hide"
        return EndingMenu(self, title, seat_icon(game, winner), self._ending_choices(), away)
