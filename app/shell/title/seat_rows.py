"""The rows of the seat page: one for each seat, and what each option offers."""

from __future__ import annotations

import contextlib
from functools import partial

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.matches.match import HUMAN
from tidewright.projects.game import Game
from tidewright.projects.options import Option
from tidewright.projects.user_data import data_folder
from tidewright.shell.pages.art import seat_icon
from tidewright.shell.pages.page import Page
from tidewright.shell.title.assignment import ABSENT, NAMES, SeatAssignment
from tidewright.shell.widgets.controls import MUTED, WARNING, Chooser
from tidewright.systems.input.seating import Device
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided

MOST_FILES, TALL_ROW = 200, 76
STRENGTHS = {"bot:easy": 1, "bot:normal": 2, "bot:hard": 3}


def option_choices(game: Game, option: Option) -> dict[str, str]:
    folder, files = data_folder(game.name), []
    if option.suffix:
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)  # so that the player finds it there
            files = [one for one in folder.iterdir() if one.name.lower().endswith(option.suffix)]
    return {**option.choices, **{str(file): file.name for file in sorted(files)[:MOST_FILES]}}


def option_note(game: Game, option: Option) -> str:
    own = f" Your own {option.suffix} files go in {data_folder(game.name)}" if option.suffix else ""
    return f"{option.help}{own}".strip()


class SeatRow(Chooser):
    def __init__(self, page: Page, game: Game, assignment: SeatAssignment, seat: int, height: float) -> None:
        choices = {player: NAMES[player] for player in assignment.choices(seat)}
        get = partial(assignment.players.__getitem__, seat)
        super().__init__(game.seats[seat], choices, get, partial(assignment.seat, seat))
        self.custom_minimum_size = Vector2(0, height)
        self.seat, self._page, self._game, self._assignment = seat, page, game, assignment
        self._icon = seat_icon(game, seat)
        self.just_given = False
        """Whether the seat has been given to a bot, a guest or nobody since the row gained focus."""
        self.focus_exited.connect(self._forget)

    def _forget(self) -> None:
        self.just_given = False

    def _step(self, way: int) -> None:
        self._page.show_error("")
        super()._step(way)
        self.just_given = self._get() != HUMAN

    def _draw_label(self, canvas: Canvas) -> None:
        """A tall row has the name above the device, and a short one beside it."""
        player, middle, tall = self._get(), self._size.y / 2, self._size.y >= TALL_ROW
        tint, side = Color(a=0.35 if player == ABSENT else 1.0), min(self._size.y - 10, 88)
        badge = Vector2(14 + side / 2, middle)
        if self._icon:
            canvas.draw_texture(self._icon, badge, (side, side), tint)
        else:
            canvas.draw_circle(badge, side * 0.4, theme.GOLD.with_alpha(tint.a))
            canvas.draw_string(str(self.seat + 1), badge, side * 0.45, theme.INK, align="center", bold=True)
        left, size = side + 28, 26 if tall else 20
        name, ink = elided(self._label, size, 290 if tall else 135, True), theme.PARCHMENT.with_alpha(tint.a)
        canvas.draw_string(name, (left, middle + 17 * tall), size, ink, bold=True)
        place = Vector2(left + 22, middle - 19) if tall else Vector2(left + 164, middle)
        if player == HUMAN:
            picture, text, color = self._device_label()
            joined = color == theme.GOLD
            canvas.draw_texture(f"shell/{picture}.png", place, (45, 30), Color(a=1.0 if joined else 0.55))
            canvas.draw_string(text, place + (32, 0), 16, color, bold=joined)
        for index in range(STRENGTHS.get(player, 0)):
            canvas.draw_texture("shell/cog.png", place + (25 * index - 9, 0), (28, 28), rotation=0.39 * index)

    def _device_label(self) -> tuple[str, str, Color]:
        context, assignment = self._page.context, self._assignment
        shared = assignment.devices_of(self.seat, context.connected)
        if (device := assignment.device_of(self.seat)) is not None:
            return *self._named(device, shared), theme.GOLD
        if len(assignment.humans) == 1 or self._game.rules:
            return "pad" if context.device == "pad" else "keys", "Any device", MUTED
        return (*self._named(shared[-1], shared), MUTED) if shared else ("pad", "Needs a pad", WARNING)

    def _named(self, device: Device, shared: list[Device]) -> tuple[str, str]:
        if isinstance(device, int):
            pads = self._page.context.connected
            return "pad", f"Pad {pads.index(device) + 1}" if device in pads else "Pad"
        if "key" in shared and "key2" in shared:
            return "keys", "Keyboard"
        return "keys", "Left keys" if device == "key" else "Right keys"
