"""The page before a match: its mode, who plays, and its options."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tidewright.ecs.errors import TidewrightError
from tidewright.ecs.vector import Vector2
from tidewright.game import Game
from tidewright.options import choose_options
from tidewright.replays import Setup
from tidewright.screens.pages.art import game_title, mode_title, picture_of, seat_icon
from tidewright.screens.pages.book import open_rulebook
from tidewright.screens.pages.page import MARGIN, Hint, Page
from tidewright.screens.pages.saves import SavesPage, saves_of
from tidewright.screens.pages.seat_rows import SeatRow, option_choices, option_note
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.seating import HALVES, ControlEvent, Device, Seating
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.shell.lineup import REMOTE, Lineup
from tidewright.systems.shell.prose import Prose
from tidewright.systems.shell.widgets import Choice, Chooser, draw_cover, draw_slab
from tidewright.systems.ui import theme
from tidewright.systems.ui.containers import VBoxContainer
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.scroll import ScrollContainer

if TYPE_CHECKING:
    from tidewright.screens.title import TitleScreen

JOINING = {"key:space": "key", "key:enter": "key2", "key:num_enter": "key2"}
FORM_LEFT, FORM_WIDTH, FORM_TOP, FORM_HEIGHT = 494.0, 692.0, 600.0, 388.0
COVER, GAP = Vector2(352, 198), 7.0


class SeatsPage(Page):
    """`last` is a match that has just been played, whose seats and devices it starts from."""

    def __init__(self, screen: TitleScreen, modes: Sequence[Game], last: Setup | None = None) -> None:
        super().__init__(screen, game_title(modes[0]))
        self.caption = f"Seats - {self.title}"
        self._title_screen, self._modes = screen, {game.mode: game for game in modes}
        mode = last.game.mode if last else self.desk.settings["menu", "modes", modes[0].name]
        self.game = self._modes.get(mode, modes[0])
        self.lineup = Lineup(0, 0)
        self.chosen: dict[str, str] = {}
        self._made: list[Control] = []
        self._column = VBoxContainer(separation=GAP)
        self.place(
            ScrollContainer(children=[self._column]),
            FORM_LEFT,
            FORM_TOP - FORM_HEIGHT,
            FORM_WIDTH + 14,
            FORM_HEIGHT,
        )
        if len(modes) > 1:
            names = {mode: mode_title(game) for mode, game in self._modes.items()}
            self._column.add_child(Chooser("Mode", names, lambda: self.game.mode, self._switch))
        self.start_button = self.place(Choice("Start", self.start, font_size=24), 690, 92, 300, 56)
        self._resting = self.start_button
        if saves := saves_of(modes):
            offer = Choice(f"Saves ({len(saves)})", lambda: screen.push(SavesPage(screen, modes, saves)))
            self.place(offer, 1006, 97, 180, 46)
        _, _, *self._seat_hints = self.add_hints(
            ("Arrows", "D-pad", "Change"), ("Space / Enter", "A", "Join"), ("Backspace", "B", "Leave a seat")
        )
        lone = Hint(self.desk, "Enter", "A", "Choose")
        self._lone_hint = self.place(lone, *self._seat_hints[0].position, *lone._get_minimum_size())
        self._fill(last)

    def start(self) -> None:
        self._title_screen.play(self._setup)

    def intercept(self, event: ControlEvent) -> bool:
        """A device's first press takes a seat, and its later ones work the page."""
        if event.value < 1:
            return False
        claims = self.lineup.claims
        if event.control in ("pad:b", "key:backspace"):
            own = [one for one in claims if (one == event.pad if event.pad else one in HALVES)]
            for device in own[-1:]:
                self.lineup.leave(device)
                self.desk.cues.play("shell/back.wav")
            return bool(own)
        joining: Device | None = (
            event.pad if event.control in ("pad:a", "pad:start") else JOINING.get(event.control)
        )
        if joining is not None and self._join(joining):
            return True
        if event.control == "pad:start":
            self.start()
        return event.control == "pad:start"

    def back(self) -> None:
        self._remember()
        super().back()

    def complain(self, problem: str) -> None:
        self._problem = problem

    def sharing(self) -> Seating:
        """The devices as a real-time match would share them out."""
        seating = Seating(InputMap({}), self.lineup.humans, self.lineup.claims)
        seating.set_pads(self.desk.connected)
        return seating

    @property
    def _awaits_a_player(self) -> bool:
        return bool(self.lineup.humans) and len(self.lineup.players) > 1 and not self.lineup.claims

    def _join(self, device: Device) -> bool:
        focus, lineup = self._gui.focus, self.lineup
        if isinstance(focus, SeatRow) and focus.just_given:  # the press confirms that choice
            self.start_button.grab_focus()
            return True
        row = focus.seat if isinstance(focus, SeatRow) else None
        if row is None and not (lineup.claims or (focus is self.start_button and self._awaits_a_player)):
            return False
        if lineup.join(device, row) is not None:
            self._problem = ""
            self.desk.cues.play("shell/join.wav")
            self._title_screen.sea.ripple(FORM_LEFT + FORM_WIDTH / 2, 1.5)
            if isinstance(device, int):
                self.desk.rumble(device, 0.5, 0.3, 0.15)
        elif row is None:
            return False
        if row is not None:
            self.start_button.grab_focus()
        return True

    def _switch(self, mode: str) -> None:
        self._remember()
        self.game = self._modes[mode]
        self._fill(None)

    def _fill(self, last: Setup | None) -> None:
        game, settings, joined = self.game, self.desk.settings, self.lineup.claims
        players = settings["matches", game.name, game.mode, "players"]
        if last is not None and not last.tutorial:
            players, joined = last.players, dict(last.devices or {})
        self.lineup = Lineup(len(game.seats), game.fewest_seats or len(game.seats), players, bool(game.rules))
        for device, seat in joined.items():
            self.lineup.join(device, seat)
        self._cover, self._problem = (
            picture_of(game, game.cover or next(iter(self._modes.values())).cover),
            "",
        )
        for hint in self._seat_hints:
            hint.visible = len(game.seats) > 1
        self._lone_hint.visible = len(game.seats) == 1
        while self._made:
            self._made.pop().free()
        room = FORM_HEIGHT + GAP - (46 + GAP) * (len(game.options) + (len(self._modes) > 1))
        height = min(max(room // len(game.seats) - GAP, 48.0), 112.0)
        rows: list[Control] = [
            SeatRow(self, seat, seat_icon(game, seat), height) for seat in range(len(game.seats))
        ]
        self.chosen = {}
        for option in game.options:
            choices = option_choices(game, option)
            kept = settings["matches", game.name, game.mode, "options", option.name]
            wanted = [(last.options or {}).get(option.name) if last else None, kept, *choices]
            self.chosen[option.name] = next(value for value in wanted if value in choices)
            get, put = partial(self.chosen.get, option.name), partial(self._choose, option.name)
            rows.append(Chooser(option.label, choices, get, put, option_note(game, option)))
        self._made = [self._column.add_child(row) for row in rows]
        for index, (label, choose) in enumerate(reversed(self._side_choices())):
            self._made.append(self.place(Choice(label, choose), MARGIN + 22, 96 + 56 * index, COVER.x, 46))

    def _side_choices(self) -> list[tuple[str, Callable[[], None]]]:
        """The other things that can be done with this game."""
        game, screen = self.game, self._title_screen
        choices: list[tuple[str, Callable[[], None]]] = []
        if game.tutorial is not None:
            choices.append(("Tutorial", lambda: screen.play(partial(self._setup, tutorial=True))))
        if game.rulebook:
            choices.append(("Rulebook", lambda: open_rulebook(screen, game, self.desk.controls(game))))
        if game.rules and len(game.seats) > 1:
            choices.append(("Host on the network", self._host))
        return choices

    def _host(self) -> None:
        """Guests get the seats that are set aside for them, or else the first that has no player."""
        lineup = self.lineup
        if REMOTE not in lineup.players:
            lineup.seat(
                next((seat for seat in range(len(lineup.players)) if seat not in lineup.humans), 1), REMOTE
            )
        self.start()

    def _choose(self, name: str, value: str) -> None:
        """A file's mistakes are shown as it is chosen, if the rules can find them."""
        self.chosen[name], self._problem = value, ""
        try:
            options = choose_options(self.game.options, self.chosen)
            if self.game.rules is not None:
                self.game.rules(len(self.lineup.present), options)
        except Exception as error:  # a game's own code, given a player's own file
            self.desk.complain(error, self.complain)

    def _setup(self, tutorial: bool = False) -> Setup:
        game, lineup, backend = self.game, self.lineup, self._title_screen.backend
        self._remember()
        if tutorial:
            return Setup(game, lineup.present, backend=backend, tutorial=True)
        for seat in () if game.rules else lineup.humans:
            if not self.sharing().devices_of(seat):
                raise TidewrightError(
                    f"{game.seats[seat]} needs a pad. Plug one in, or give the seat to a bot."
                )
        options = choose_options(game.options, self.chosen)
        return Setup(game, lineup.present, backend=backend, options=options, devices=dict(lineup.claims))

    def _remember(self) -> None:
        game, settings = self.game, self.desk.settings
        settings["menu", "game"], settings["menu", "modes", game.name] = game.name, game.mode
        settings["matches", game.name, game.mode, "players"] = self.lineup.present
        for name, value in self.chosen.items():
            settings["matches", game.name, game.mode, "options", name] = value

    def _process(self, delta: float) -> None:
        super()._process(delta)
        by_button = self.start_button._focused and not self.start_button._hovered
        self.start_button.text = "Take a seat" if by_button and self._awaits_a_player else "Start"
        for device in list(self.lineup.claims):
            if isinstance(device, int) and device not in self.desk.connected:
                self.lineup.leave(device)

    def _command(self, name: str) -> bool:
        """Below the rows comes Start, though a button at the side may be nearer."""
        rows = self._column.get_children()
        if name == "down" and rows[-1] is self._gui.focus:
            self.start_button.grab_focus()
            return True
        return super()._command(name)

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_slab(canvas, (MARGIN, 70), (COVER.x + 44, 554))
        draw_cover(canvas, self._cover, Vector2(MARGIN + 22, FORM_TOP - COVER.y), COVER, theme.GOLD)
        summary = Prose((self.game.summary or next(iter(self._modes.values())).summary)[:220], 18, COVER.x)
        summary.draw(canvas, (MARGIN + 22, FORM_TOP - COVER.y - 20), theme.PARCHMENT, theme.GOLD, COVER.x)
        draw_slab(canvas, (FORM_LEFT - 18, 70), (FORM_WIDTH + 42, 554))
        self._draw_note(canvas, (FORM_LEFT, 204), FORM_WIDTH, self._advice())

    def _advice(self) -> str:
        lineup = self.lineup
        if len(lineup.players) == 1 or not lineup.humans:
            return "" if lineup.humans else "Bots will play while you watch."
        if len(lineup.claims) == len(lineup.players):
            return "Everyone has a seat."
        if self.game.rules:
            return "Players can share one keyboard, mouse or pad, or each join with their own."
        ways = "A on a pad, Space for the left of the keyboard, or Enter for the right"
        return f"{'Others may join' if lineup.claims else 'Join'} with {ways}."
