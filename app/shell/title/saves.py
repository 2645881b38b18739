"""A game's saves, to continue one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tidewright.matches.replays import moment
from tidewright.projects.game import Game
from tidewright.shell import routes
from tidewright.shell.pages.art import game_title, mode_title
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.viewer.listing import date_of, special_status, unfinished
from tidewright.shell.widgets.controls import ShellButton, draw_page_panel
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.reader import Replay
from tidewright.systems.ui.containers import VBoxContainer
from tidewright.systems.ui.scroll import ScrollContainer

LEFT, WIDTH, BOTTOM, HEIGHT = 290.0, 700.0, 150.0, 450.0


def saves_of(modes: Sequence[Game]) -> list[Replay]:
    wanted = {(game.name, game.mode) for game in modes}
    return [save for save in unfinished() if (save.header.game, save.header.mode) in wanted]


class SavesPage(Page):
    def __init__(self, screen: PageStack, modes: Sequence[Game], saves: Sequence[Replay]) -> None:
        super().__init__(screen, f"{game_title(modes[0])}: saves")
        names = {game.mode: mode_title(game) for game in modes} if len(modes) > 1 else {}
        column = VBoxContainer(separation=8)
        for save in saves:
            when, mode = date_of(save.stamp[1] / 1e9), names.get(save.header.mode)
            facts = [when, mode, f"at {moment(save, save.ticks)}", special_status(save)]
            label, route = "  ·  ".join(filter(None, facts)), routes.Resume(save.path, self.context.game_of)
            row = column.add_child(ShellButton(label, partial(screen.go, route), custom_minimum_size=(0, 48)))
            self._default_focus = self._default_focus or row
        self.place(ScrollContainer(children=[column]), LEFT, BOTTOM, WIDTH, HEIGHT)
        self.add_hints(("Enter", "A", "Continue"))

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (LEFT - 24, 70), (WIDTH + 48, 554))
        self._draw_note(canvas, (LEFT, BOTTOM - 18), WIDTH, "A save is kept until you delete it in Replays.")
