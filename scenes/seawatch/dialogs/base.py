"""What all dialogs share: a panel, buttons that any device can press, and a line of prompts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules.state import Season, Ship

if TYPE_CHECKING:
    from tidewright.scenes.seawatch.table.table import SeaTable

Choice = tuple[str, turns.Command | Callable[[], Any]]
"""A button's text, and its order or what else it does."""

WIDTH, EDGE, GAP = 556, 14, 8
FOOT = 36
"""The height of the line of prompts."""
CAPS = {"confirm": 52, "back": 78}
"""The room for the key caps that are wider than a letter."""


class Prompt(tw.Button):
    """An action's control and its meaning. The mouse can press it too."""

    focus_mode = "none"
    hint: str = ""

    def _get_minimum_size(self) -> tw.Point:
        return 0, 26

    def _draw(self, canvas: tw.Canvas) -> None:
        if label := tw.Input.get_prompt(self.action):
            fast = self.action == "hurry" and cast("AtTable", self.get_parent()).table.hurrying
            canvas.draw_prompt(label, (0, 14), 11, text="Slow down" if fast else self.hint)


class AtTable(tw.Control):
    @property
    def table(self) -> SeaTable:
        return cast("SeaTable", self.get_node("../.."))


class Dialog(AtTable):
    """A panel over the desert, at the lower left."""

    theme = look.THEME
    mouse_filter = "stop"
    title: str = ""
    notice: str = ""
    """A refusal or a warning, which takes the place of `remark`."""
    remark: str = ""
    height: float = 128
    narrows = False
    """Whether it must leave the sea in sight, however large the text."""

    @property
    def season(self) -> Season:
        return cast("Season", self.table.view)

    @property
    def seat(self) -> int:
        return self.season.offer.to if self.season.offer else self.season.seat

    @property
    def ship(self) -> Ship:
        return self.season.ships[self.seat]

    def _ready(self) -> None:
        layout = self.table.layout
        layout.place(self, layout.over_cards)
        self.size = (layout.width_for(WIDTH) if self.narrows else WIDTH, self.height)
        self.build()

    def build(self) -> None:
        """Add the controls, and focus the first."""

    def heed(self, event: tw.InputEvent) -> None:
        """Act on input that no button took."""
        if event.is_action_pressed("back"):
            self.table.undo()

    def prompt(self, *meanings: tuple[str, str]) -> None:
        """Set out the line of prompts, with one for undoing if that is possible."""
        left = EDGE
        for action, hint in (*meanings, *[("undo", "Undo")] * self.table.can_undo):
            width = CAPS.get(action, 34) + 7 * len(hint)
            prompt = self.add_child(Prompt(action=action, hint=hint, position=(left, 5), size=(width, 26)))
            prompt.mouse_filter = "ignore" if action == "confirm" else "stop"
            left += width + 14

    def button(self, button: tw.Button, box: Sequence[float], press: Callable[[], Any]) -> tw.Button:
        button.position, button.size = (box[0], box[1]), (box[2], box[3])
        button.pressed.connect(press)
        button.focus_entered.connect(partial(look.play, "ui_move"))
        return self.add_child(button)

    def stepper(self, kind: int, box: Sequence[float], change: Callable[[int, int], None]) -> Stepper:
        left, y, width = box
        stepper = self.add_child(Stepper(kind=kind, position=(left, y), size=(width, 35)))
        side = min(35, (width - 44) / 2)
        for text, step, x in (("\N{MINUS SIGN}", -1, left), ("+", 1, left + width - side)):
            button = _Nudge(f"{look.CARGO[kind]} {'more' if step > 0 else 'less'}", text=text)
            self.button(button, (x, y, side, 35), partial(change, kind, step))
        return stepper

    def row(self, choices: Sequence[Choice], y: float) -> list[tw.Button]:
        """Buttons side by side. One whose command would be refused is disabled."""
        width = (self.size.x - 2 * EDGE + GAP) / len(choices)
        buttons = []
        for index, (text, deed) in enumerate(choices):
            refused = isinstance(deed, turns.Command) and bool(self.table.check(deed))
            press = partial(self.table.submit, deed) if isinstance(deed, turns.Command) else deed
            box = EDGE + index * width, y, width - GAP, 36
            buttons.append(self.button(tw.Button(text=text, disabled=refused), box, press))
        return buttons

    @staticmethod
    def focus_first(buttons: Sequence[tw.Button]) -> None:
        if usable := [button for button in buttons if not button.disabled]:
            usable[0].grab_focus()

    def _draw(self, canvas: tw.Canvas) -> None:
        (width, top), color = self.size, look.ship_color(self, self.seat)
        look.draw_panel(canvas, (width, top), color, 2)
        name = f"{look.SHIPS[self.seat]}:"
        canvas.draw_string(name, (EDGE, top - 21), 17, color, bold=True)
        left = EDGE + canvas.get_string_width(name, 17, True) + 7
        room = width - EDGE - left
        look.draw_fitted(canvas, self.title, (left, top - 21), 17, look.PARCHMENT, room, bold=True)
        color = look.DANGER if self.notice else look.DIM
        look.draw_fitted(canvas, self.notice or self.remark, (EDGE, top - 44), 14, color, width - 2 * EDGE)


class Stepper(tw.Control):
    """An amount of one kind of cargo, between a minus and a plus."""

    kind: int = 0
    caption: str = ""

    def _draw(self, canvas: tw.Canvas) -> None:
        width, height = self.size
        canvas.draw_rect((0, 0), (width, height), look.WELL, radius=10)
        left = (width - 24 - canvas.get_string_width(self.caption, 14, True)) / 2
        canvas.draw_texture(look.ICONS[self.kind], (left + 10, height / 2), (22, 22))
        canvas.draw_string(self.caption, (left + 24, height / 2), 14, look.PARCHMENT, bold=True)


class _Nudge(tw.Button):
    def _get_minimum_size(self) -> tw.Point:
        return 0, 0
