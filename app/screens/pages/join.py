"""Asks for a host's address and a code, with keys on screen for a pad."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tidewright.ecs import guard
from tidewright.screens.pages.page import Page
from tidewright.screens.visiting import GuestScreen
from tidewright.systems.input.seating import ControlEvent
from tidewright.systems.net.addresses import Address, parse_address
from tidewright.systems.net.messages import NetworkError
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.shell.widgets import Choice, draw_slab
from tidewright.systems.ui import theme
from tidewright.systems.ui.line_edit import LineEdit

if TYPE_CHECKING:
    from tidewright.guest import Guest
    from tidewright.screens.screen import Screen

LEFT, WIDTH, FIELD_Y, KEY = 290.0, 700.0, 506.0, 70.0
KEYS = ("1234567890", "ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ.:-")


class JoinPage(Page):
    """`dial` starts a connection, and the page goes to the table once the host has given a seat."""

    def __init__(self, screen: Screen, dial: Callable[[Address, str], Guest], address: str = "") -> None:
        super().__init__(screen, "Join a match")
        self._dial = dial
        self.guest: Guest | None = None
        last = address or self.desk.settings["menu", "host"]
        self.address = LineEdit(text=last, placeholder_text="192.168.1.5", max_length=280, font_size=26)
        self.code = LineEdit(placeholder_text="ABC-123", max_length=12, font_size=26)
        self._field = self._resting = self.code if last else self.address
        for field, left, width in ((self.address, LEFT, 450), (self.code, LEFT + 470, 226)):
            self.place(field, left, FIELD_Y, width, 52).text_submitted.connect(self._submitted)
        for row, letters in enumerate(KEYS):
            for column, letter in enumerate(letters):
                self._add_key(letter, column, row, partial(self._enter, letter))
        self._add_key("Del", 9, 3, self._delete)
        self.place(Choice("Join", self.join, font_size=24), 490, 168, 300, 54)
        self.add_hints(
            ("Tab", "Y", "Other field", self._other_field), ("Backspace", "X", "Delete", self._delete)
        )

    def join(self) -> None:
        self.leave()
        try:
            address, code = parse_address(self.address.text)
            if not (code := code or self.code.text.strip()):
                raise NetworkError("Enter the code that the host's screen shows for your seat.")
            self.guest, self._problem = self._dial(address, code), ""
            self.desk.settings["menu", "host"] = str(address)
        except NetworkError as error:
            self._problem = str(error)

    def poll(self) -> None:
        if self.guest is not None:
            self.screen.go(partial(self._visit, self.guest))

    def _visit(self, guest: Guest) -> Screen:
        guest.poll()
        if guest.ending:
            self.complain(guest.ending)
        if guest.ending or guest.stage is None:
            return self.screen
        self.guest = None
        return GuestScreen(guest)

    def complain(self, problem: str) -> None:
        self._problem = problem
        self.desk.cues.play("shell/refuse.wav")
        self.leave()

    def leave(self) -> None:
        guest, self.guest = self.guest, None
        if guest is not None:
            guest.close()
            self.screen.tree.world.activate()

    def intercept(self, event: ControlEvent) -> bool:
        act = {"pad:x": self._delete, "pad:y": self._other_field, "pad:start": self.join}.get(event.control)
        if act is not None and event.value:
            act()
        return act is not None

    def back(self) -> None:
        self.leave()
        super().back()

    def _add_key(self, label: str, column: int, row: int, press: Callable[[], None]) -> None:
        self.place(
            Choice(label, press, font_size=16 if label[1:] else 21),
            LEFT + KEY * column,
            430 - 60 * row,
            KEY - 4,
            52,
        )

    def _submitted(self, text: str) -> None:
        with guard.read_only(""):
            if self.desk.device == "pad":
                self._gui._run("down")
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
        draw_slab(canvas, (LEFT - 32, 90), (WIDTH + 60, 530))
        for field, label in ((self.address, "The host's address"), (self.code, "Your code")):
            color = theme.GOLD if field is self._field else theme.PARCHMENT
            canvas.draw_string(label, (field.position.x + 4, FIELD_Y + 74), 19, color, bold=True)
        waiting = f"Calling {self.guest.client.address}..." if self.guest else "The host's screen shows both."
        self._draw_note(canvas, (LEFT, 150), WIDTH, waiting)
