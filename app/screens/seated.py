"""What any screen on which people play has: devices shared among seats, and the menus of a match."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from tidewright.ecs.schedule import TICK_RATE
from tidewright.ecs.vector import Vector2
from tidewright.game import Game
from tidewright.replays import Setup
from tidewright.scene_tree import SceneTree
from tidewright.screens.desk import Desk
from tidewright.screens.menu_button import MenuButton
from tidewright.screens.pages.art import game_title, seat_icon
from tidewright.screens.pages.book import open_rulebook
from tidewright.screens.pages.menus import EndingMenu, MatchMenu, PauseMenu
from tidewright.screens.pages.settings import SettingsPage
from tidewright.screens.screen import Screen
from tidewright.systems.input.actions import InputPort
from tidewright.systems.input.events import InputEvent
from tidewright.systems.input.seating import ControlEvent, Device, Seating
from tidewright.systems.render.plugin import Display
from tidewright.systems.turns.seating import TableSeating
from tidewright.systems.ui.menu import Choice
from tidewright.systems.user_data import DataFolder

CELEBRATION_TICKS = 3 * TICK_RATE
LAST_LOOK_TICKS = 7 * TICK_RATE
"""For a turn-based game, counted from the end of its last animation."""
PAUSE_CONTROLS = ("key:escape", "pad:start")


class SeatedScreen(Screen):
    """`humans` are the seats of the people at this screen, and `joined` the seat of each device."""

    networked = False

    def __init__(
        self,
        game: Game,
        stage: SceneTree,
        humans: Sequence[int],
        joined: Mapping[Device, int],
        backend: str,
        overlay: str | None,
    ) -> None:
        super().__init__(stage, game_title(game), overlay)
        self._game, self._humans, self._backend = game, humans, backend
        kind = TableSeating if game.rules else Seating
        self.seating = stage.world.resource(InputPort).seating = kind(stage.input_map, humans, joined)
        self._ticks_since_end = 0
        self._ending_shown = False
        self.menu_button = self.interface.add_child(MenuButton(self))
        self._return_focus = self.gui.remember_focus()

    @property
    def menu(self) -> MatchMenu | None:
        return next((page for page in self.pages if isinstance(page, MatchMenu)), None)

    @property
    def over(self) -> bool:
        """Whether the ending has begun on screen."""
        raise NotImplementedError

    def open(self, desk: Desk) -> None:
        super().open(desk)
        game = desk.played[self._game.name] = self._game
        desk.settings.apply_controls(game.name, game.mode, self.seating.map)
        self.seating.rumble_pad = desk.rumble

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
        self.desk.cues.play("ui_accept.wav")
        self.push(self._ending_menu() if self.over else self._pause_menu())

    def pop(self) -> None:
        super().pop()
        if not self.pages:
            self._return_focus()

    def _ending_ticks(self) -> int:
        return LAST_LOOK_TICKS if self._game.rules else CELEBRATION_TICKS

    def _reference_choices(self) -> list[Choice]:
        game = self._game
        rulebook: Choice = ("Rulebook", lambda: open_rulebook(self, game, self.seating.map))
        return [
            *([rulebook] if game.rulebook else []),
            ("Settings", lambda: self.push(SettingsPage(self, game))),
        ]

    def _title(self, last: Setup | None = None) -> Screen:
        from tidewright.screens.title import TitleScreen  # which leads back here

        self.desk.settings["menu", "game"] = self._game.name
        return TitleScreen(self._backend, last)

    def _leave(self) -> None:
        self.go(self._title)

    def _seat_pads(self) -> None:
        if self.desk.pads is None:
            return
        before = list(self.seating.unplugged)
        self._cancel(self.seating.set_pads(self.desk.connected))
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
        """Only a stage is told that the player did not let go, as a replay could not repeat that."""
        self._send(replace(event, canceled=self._game.rules is not None) for event in releases)

    def _run(self, ticks: int, step: Callable[[], None]) -> None:
        for _ in range(ticks):
            step()
            self._ticks_since_end += self.over
        problems = self.tree.world.resource(DataFolder).problems
        while problems:
            self.desk.say(problems.pop(0))
        if self._ticks_since_end >= self._ending_ticks() and not (self._ending_shown or self.pages):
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
