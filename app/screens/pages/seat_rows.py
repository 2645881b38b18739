"""The rows of the seat page: one for each seat, and what each option offers."""

from __future__ import annotations

import contextlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tidewright.ecs.color import Color
from tidewright.ecs.vector import Vector2
from tidewright.game import Game
from tidewright.options import Option
from tidewright.systems.input.seating import Device
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.shell.lineup import ABSENT, HUMAN, NAMES
from tidewright.systems.shell.widgets import MUTED, WARNING, Chooser
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided
from tidewright.systems.user_data import data_folder

if TYPE_CHECKING:
    from tidewright.screens.pages.seats import SeatsPage

MOST_FILES, TALL_ROW = 200, 76
STRENGTHS = {"bot:easy": 1, "bot:normal": 2, "bot:hard": 3}


def option_choices(game: Game, option: Option) -> dict[str, str]:
    files: list[Path] = []
    if option.suffix:
        with contextlib.suppress(OSError):
            data_folder(game.name).mkdir(parents=True, exist_ok=True)  # so that the player finds it there
            files = [
                one for one in data_folder(game.name).iterdir() if one.name.lower().endswith(option.suffix)
            ]
    return {**option.choices, **{str(file): file.name for file in sorted(files)[:MOST_FILES]}}


def option_note(game: Game, option: Option) -> str:
    own = f" Your own {option.suffix} files go in {data_folder(game.name)}" if option.suffix else ""
    return f"{option.help}{own}".strip()


class SeatRow(Chooser):
    def __init__(self, page: SeatsPage, seat: int, icon: str, height: float) -> None:
        lineup = page.lineup
        choices = {player: NAMES[player] for player in lineup.choices(seat)}
        get = partial(lineup.players.__getitem__, seat)
        super().__init__(page.game.seats[seat], choices, get, partial(lineup.seat, seat), height=height)
        self.seat, self._page, self._icon = seat, page, icon
        self.just_given = False
        """Whether the seat has been given to a bot, a guest or nobody since the row gained focus."""
        self.focus_exited.connect(self._forget)

    def _forget(self) -> None:
        self.just_given = False

    def _step(self, way: int) -> None:
        self._page.complain("")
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
        name = elided(self._label, size, 290 if tall else 135, True)
        canvas.draw_string(
            name, (left, middle + 17 * tall), size, theme.PARCHMENT.with_alpha(tint.a), bold=True
        )
        place = Vector2(left + 22, middle - 19) if tall else Vector2(left + 164, middle)
        if player == HUMAN:
            picture, text, color = self._hands()
            joined = color == theme.GOLD
            canvas.draw_texture(f"shell/{picture}.png", place, (45, 30), Color(a=1.0 if joined else 0.55))
            canvas.draw_string(text, place + (32, 0), 16, color, bold=joined)
        for index in range(STRENGTHS.get(player, 0)):
            canvas.draw_texture("shell/cog.png", place + (25 * index - 9, 0), (28, 28), rotation=0.39 * index)

    def _hands(self) -> tuple[str, str, Color]:
        page = self._page
        shared, device = page.sharing().devices_of(self.seat), page.lineup.device_of(self.seat)
        if device is not None:
            return *self._named(device, shared), theme.GOLD
        if len(page.lineup.humans) == 1 or page.game.rules:
            return "pad" if page.desk.device == "pad" else "keys", "Any device", MUTED
        return (*self._named(shared[-1], shared), MUTED) if shared else ("pad", "Needs a pad", WARNING)

    def _named(self, device: Device, shared: list[Device]) -> tuple[str, str]:
        if isinstance(device, int):
            pads = self._page.desk.connected
            return "pad", f"Pad {pads.index(device) + 1}" if device in pads else "Pad"
        if "key" in shared and "key2" in shared:
            return "keys", "Keyboard"
        return "keys", "Left keys" if device == "key" else "Right keys"
