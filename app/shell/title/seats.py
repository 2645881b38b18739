"""The page before a match: its mode, who plays, and its options."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.replays import Setup
from tidewright.projects.game import Game
from tidewright.projects.options import choose_options
from tidewright.shell import routes
from tidewright.shell.pages.art import game_title, mode_title, picture_of
from tidewright.shell.pages.page import MARGIN, Page, PageStack
from tidewright.shell.rulebook.page import open_rulebook
from tidewright.shell.title.assignment import SeatAssignment
from tidewright.shell.title.background import TitleBackground
from tidewright.shell.title.ladder import LadderPage
from tidewright.shell.title.saves import SavesPage, saves_of
from tidewright.shell.title.seat_rows import SeatRow, option_choices, option_note
from tidewright.shell.widgets.controls import Chooser, ShellButton, draw_cover, draw_page_panel
from tidewright.shell.widgets.rich_text import fitted
from tidewright.systems.input.seating import HALVES, ControlEvent, Device
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.containers import VBoxContainer
from tidewright.systems.ui.control import Control
from tidewright.systems.ui.menu import Choice
from tidewright.systems.ui.scroll import ScrollContainer

JOINING = {"key:space": "key", "key:enter": "key2", "key:num_enter": "key2"}
FORM_LEFT, FORM_WIDTH, FORM_TOP, FORM_HEIGHT = 494.0, 692.0, 600.0, 388.0
COVER, GAP = Vector2(352, 198), 7.0


class SeatsPage(Page):
    """`last` is a match that has just been played, whose seats and devices it starts from."""

    def __init__(
        self, screen: PageStack, background: TitleBackground, modes: Sequence[Game], last: Setup | None = None
    ) -> None:
        super().__init__(screen, game_title(modes[0]))
        self.caption = f"Seats - {self.title}"
        self._background, self._modes = background, {game.mode: game for game in modes}
        mode = last.game.mode if last else self.context.settings["menu", "modes", modes[0].name]
        self.game = self._modes.get(mode, modes[0])
        self.assignment = SeatAssignment(0, 0)
        self.chosen: dict[str, str] = {}
        self._made: list[Control] = []
        self._column = VBoxContainer(separation=GAP)
        form = ScrollContainer(children=[self._column])
        self.place(form, FORM_LEFT, FORM_TOP - FORM_HEIGHT, FORM_WIDTH + 14, FORM_HEIGHT)
        if len(modes) > 1:
            names = {mode: mode_title(game) for mode, game in self._modes.items()}
            self._column.add_child(Chooser("Mode", names, lambda: self.game.mode, self._switch))
        self.start_button = self.place(ShellButton("Start", self.start, font_size=24), 690, 92, 300, 56)
        self._default_focus = self.start_button
        if saves := saves_of(modes):
            offer = ShellButton(f"Saves ({len(saves)})", lambda: screen.push(SavesPage(screen, modes, saves)))
            self.place(offer, 1006, 97, 180, 46)
        _, _, *self._seat_hints, self._lone_hint = self.add_hints(
            ("Arrows", "D-pad", "Change"),
            ("Space / Enter", "A", "Join"),
            ("Backspace", "B", "Leave a seat"),
            ("Enter", "A", "Choose"),
        )
        self._fill(last)

    def start(self, tutorial: bool = False) -> None:
        with self.screen.reporting():
            self.screen.go(routes.Play(self._setup(tutorial)))

    def intercept(self, event: ControlEvent) -> bool:
        """A device's first press takes a seat, and its later ones work the page."""
        if event.value < 1:
            return False
        claims = self.assignment.claims
        if event.control in ("pad:b", "key:backspace"):
            own = [one for one in claims if (one == event.pad if event.pad else one in HALVES)]
            for device in own[-1:]:
                self.assignment.leave(device)
                self.context.cues.play("shell/back.wav")
            return bool(own)
        by_pad = event.control in ("pad:a", "pad:start")
        joining: Device | None = event.pad if by_pad else JOINING.get(event.control)
        if joining is not None and self._join(joining):
            return True
        if event.control == "pad:start":
            self.start()
        return event.control == "pad:start"

    def back(self) -> None:
        self._remember()
        super().back()

    def show_error(self, problem: str) -> None:
        self._problem = problem

    def _join(self, device: Device) -> bool:
        focus, assignment = self._gui.focus, self.assignment
        if isinstance(focus, SeatRow) and focus.just_given:  # the press confirms that choice
            self.start_button.grab_focus()
            return True
        row = focus.seat if isinstance(focus, SeatRow) else None
        invited = assignment.claims or (focus is self.start_button and assignment.awaits_a_player)
        if row is None and not invited:
            return False
        if assignment.join(device, row) is not None:
            self._problem = ""
            self.context.cues.play("shell/join.wav")
            self._background.ripple(FORM_LEFT + FORM_WIDTH / 2, 1.5)
            if isinstance(device, int):
                self.context.rumble(device, 0.5, 0.3, 0.15)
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
        game, settings, joined = self.game, self.context.settings, self.assignment.claims
        players = settings["matches", game.name, game.mode, "players"]
        last = None if last and last.challenge else last
        if last is not None and not last.tutorial:
            players, joined = last.players, dict(last.devices or {})
        seats = len(game.seats)
        self.assignment = SeatAssignment(seats, game.fewest_seats or seats, players, bool(game.rules))
        for device, seat in joined.items():
            self.assignment.join(device, seat)
        self._cover = picture_of(game, game.cover or next(iter(self._modes.values())).cover)
        self._problem = ""
        for hint in self._seat_hints:
            hint.visible = seats > 1
        self._lone_hint.visible = seats == 1
        while self._made:
            self._made.pop().free()
        room = FORM_HEIGHT + GAP - (46 + GAP) * (len(game.options) + (len(self._modes) > 1))
        height = clamp(room // seats - GAP, 48.0, 112.0)
        rows: list[Control] = [SeatRow(self, game, self.assignment, seat, height) for seat in range(seats)]
        self.chosen = {}
        for option in game.options:
            choices = option_choices(game, option)
            kept = settings["matches", game.name, game.mode, "options", option.name]
            wanted = [(last.options or {}).get(option.name) if last else None, kept, *choices]
            self.chosen[option.name] = next(value for value in wanted if value in choices)
            get, put = partial(self.chosen.get, option.name), partial(self._choose, option.name)
            rows.append(Chooser(option.label, choices, get, put, option_note(game, option)))
        self._made = [self._column.add_child(row) for row in rows]
        self._buttons_top = 90.0
        for label, choose in reversed(self._side_choices()):
            button = ShellButton(label, choose, font_size=18)
            self._made.append(self.place(button, MARGIN + 22, self._buttons_top, COVER.x, 42))
            self._buttons_top += 48

    def _side_choices(self) -> list[Choice]:
        """The other things that can be done with this game."""
        game, screen = self.game, self.screen
        choices: list[Choice] = []
        if game.tutorial is not None:
            choices.append(("Tutorial", partial(self.start, tutorial=True)))
        if game.challenges:
            choices.append(("Challenges", lambda: screen.push(LadderPage(screen, game))))
        if game.rulebook:
            choices.append(("Rulebook", lambda: open_rulebook(screen, game, self.context.controls(game))))
        if game.rules and len(game.seats) > 1:
            choices.append(("Host on the network", self._host))
        return choices

    def _host(self) -> None:
        self.assignment.make_room_for_a_guest()
        self.start()

    def _choose(self, name: str, value: str) -> None:
        """A file's mistakes are shown as it is chosen, if the rules can find them."""
        self.chosen[name], self._problem = value, ""
        with self.screen.reporting():
            options = choose_options(self.game.options, self.chosen)
            if self.game.rules is not None:
                self.game.rules(len(self.assignment.present), options)

    def _setup(self, tutorial: bool) -> Setup:
        game, assignment, backend = self.game, self.assignment, self.screen.backend
        self._remember()
        if tutorial:
            return Setup(game, assignment.present, backend=backend, tutorial=True)
        for seat in () if game.rules else assignment.humans:
            if not assignment.devices_of(seat, self.context.connected):
                raise TidewrightError(
                    f"{game.seats[seat]} needs a pad. Plug one in, or give the seat to a bot."
                )
        options, devices = choose_options(game.options, self.chosen), dict(assignment.claims)
        return Setup(game, assignment.present, backend=backend, options=options, devices=devices)

    def _remember(self) -> None:
        game, settings = self.game, self.context.settings
        settings["menu", "game"], settings["menu", "modes", game.name] = game.name, game.mode
        settings["matches", game.name, game.mode, "players"] = self.assignment.present
        for name, value in self.chosen.items():
            settings["matches", game.name, game.mode, "options", name] = value

    def _process(self, delta: float) -> None:
        super()._process(delta)
        by_button = self.start_button.has_focus() and self._gui.hovered is not self.start_button
        self.start_button.text = "Take a seat" if by_button and self.assignment.awaits_a_player else "Start"
        for device in list(self.assignment.claims):
            if isinstance(device, int) and device not in self.context.connected:
                self.assignment.leave(device)

    def _command(self, name: str) -> bool:
        """Below the rows comes Start, though a button at the side may be nearer."""
        rows = self._column.get_children()
        if name == "down" and rows[-1] is self._gui.focus:
            self.start_button.grab_focus()
            return True
        return super()._command(name)

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (MARGIN, 70), (COVER.x + 44, 554))
        draw_cover(canvas, self._cover, Vector2(MARGIN + 22, FORM_TOP - COVER.y), COVER, theme.GOLD)
        text, top = self.game.summary or next(iter(self._modes.values())).summary, FORM_TOP - COVER.y - 14
        summary = fitted(text[:400], 18 * canvas.text_scale, (COVER.x, top - self._buttons_top))
        summary.draw(canvas, (MARGIN + 22, top), theme.PARCHMENT, theme.GOLD, COVER.x)
        draw_page_panel(canvas, (FORM_LEFT - 18, 70), (FORM_WIDTH + 42, 554))
        self._draw_note(canvas, (FORM_LEFT, 204), FORM_WIDTH, self._advice())

    def _advice(self) -> str:
        assignment = self.assignment
        if len(assignment.players) == 1 or not assignment.humans:
            return "" if assignment.humans else "Bots will play while you watch."
        if len(assignment.claims) == len(assignment.players):
            return "Everyone has a seat."
        if self.game.rules:
            return "Players can share one keyboard, mouse or pad, or each join with their own."
        ways = "A on a pad, Space for the left of the keyboard, or Enter for the right"
        return f"{'Others may join' if assignment.claims else 'Join'} with {ways}."
