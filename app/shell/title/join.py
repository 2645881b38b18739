"""Asks for a host's address and a code, with keys on screen for a pad."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tidewright.ecs.world import guard
from tidewright.matches.guest import Guest
from tidewright.projects.catalog import find_installed
from tidewright.projects.game import Game
from tidewright.shell import routes
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.widgets.controls import ShellButton, draw_page_panel
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.net.addresses import Address, NetworkError, parse_address
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.line_edit import LineEdit

LEFT, WIDTH, FIELD_Y, KEY = 290.0, 700.0, 506.0, 70.0
KEYS = ("1234567890", "ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ.:-")
MakeGuest = Callable[[Address, str], Guest]


class JoinPage(Page):
    """`make_guest` starts a connection, and the page goes to the table once the host has given a seat."""

    def __init__(self, screen: PageStack, make_guest: MakeGuest | None = None, address: str = "") -> None:
        super().__init__(screen, "Join a match")
        self._make_guest = make_guest or partial(Guest, find=self._game_called, backend=screen.backend)
        self.guest: Guest | None = None
        last = address or self.context.settings["menu", "host"]
        self.address = LineEdit(text=last, placeholder_text="192.168.1.5", max_length=280, font_size=26)
        self.code = LineEdit(placeholder_text="ABC-123", max_length=12, font_size=26)
        self._field = self._default_focus = self.code if last else self.address
        for field, left, width in ((self.address, LEFT, 450), (self.code, LEFT + 470, 226)):
            self.place(field, left, FIELD_Y, width, 52).text_submitted.connect(self._submitted)
        for row, letters in enumerate(KEYS):
            for column, letter in enumerate(letters):
                self._add_key(letter, column, row, partial(self._enter, letter))
        self._add_key("Del", 9, 3, self._delete)
        self.place(ShellButton("Join", self.join, font_size=24), 490, 168, 300, 54)
        self.add_hints(
            ("Tab", "Y", "Other field", self._other_field), ("Backspace", "X", "Delete", self._delete)
        )

    def join(self) -> None:
        self._disconnect()
        try:
            address, code = parse_address(self.address.text)
            if not (code := code or self.code.text.strip()):
                raise NetworkError("Enter the code that the host's screen shows for your seat.")
            self.guest, self._problem = self._make_guest(address, code), ""
            self.context.settings["menu", "host"] = str(address)
        except NetworkError as error:
            self._problem = str(error)

    def poll(self) -> None:
        if (guest := self.guest) is not None:
            with self.screen.reporting():
                guest.poll()
                if guest.ending:
                    self.show_error(guest.ending)
                elif guest.display_tree is not None:
                    self.guest = None
                    self.screen.go(routes.Join(guest))

    def show_error(self, problem: str) -> None:
        self._problem = problem
        self.context.cues.play("shell/refuse.wav")
        self._disconnect()

    def _disconnect(self) -> None:
        guest, self.guest = self.guest, None
        if guest is not None:
            guest.close()
            self.screen.tree.world.activate()

    def intercept(self, event: ControlEvent) -> bool:
        act = {"pad:x": self._delete, "pad:y": self._other_field, "pad:start": self.join}.get(event.control)
        if act is not None and event.value:
            act()
        return act is not None

    def _exit_tree(self) -> None:
        with guard.read_only(""):
            self._disconnect()

    def _game_called(self, name: str, mode: str) -> Game:
        played = self.context.played.get(name)
        return played if played is not None and played.mode == mode else find_installed(name, mode)

    def _add_key(self, label: str, column: int, row: int, press: Callable[[], None]) -> None:
        key = ShellButton(label, press, font_size=16 if label[1:] else 21)
        self.place(key, LEFT + KEY * column, 430 - 60 * row, KEY - 4, 52)

    def _submitted(self, text: str) -> None:
        with guard.read_only(""):
            if self.context.device == "pad":
                self._gui.run_command("down")
            elif self._field is self.address and not (self.code.text or "/" in text):
                self.code.grab_focus()
            else:
                self.join()

    def _enter(self, letter: str) -> None:
        self._field.text = (self._field.text + letter)[: self._field.max_length]

    def _delete(self) -> None:
        self._field.text = self._field.text[:-1]

    def _other_field(self) -> None:
        self._field = self.code if self._field is self.address else self.address
        if isinstance(self._gui.focus, LineEdit):
            self._field.grab_focus()

    def _process(self, delta: float) -> None:
        super()._process(delta)
        if isinstance(self._gui.focus, LineEdit):
            self._field = self._gui.focus

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (LEFT - 32, 90), (WIDTH + 60, 530))
        for field, label in ((self.address, "The host's address"), (self.code, "Your code")):
            color = theme.GOLD if field is self._field else theme.PARCHMENT
            canvas.draw_string(label, (field.position.x + 4, FIELD_Y + 74), 19, color, bold=True)
        waiting = f"Calling {self.guest.client.address}..." if self.guest else "The host's screen shows both."
        self._draw_note(canvas, (LEFT, 150), WIDTH, waiting)
