"""What the host shows its guests: where the match is, and each seat's code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tidewright.ecs.world.vector import Vector2
from tidewright.projects.game import Game
from tidewright.shell.pages.art import seat_icon
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.widgets.controls import MUTED, Switch, draw_page_panel
from tidewright.systems.net.addresses import NetworkError
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided

if TYPE_CHECKING:
    from tidewright.systems.net.hosting import Hosting

LEFT, WIDTH, TOP, ROW = 290.0, 700.0, 600.0, 76.0
LAN_NOTE = "While this is off, only this computer can join. Turn it on only on a network that you trust."
GRASS = "#a8e07a"


class LobbyPage(Page):
    """If it was opened to wait for guests, it closes by itself when the last has joined."""

    def __init__(self, screen: PageStack, game: Game, hosting: Hosting) -> None:
        super().__init__(screen, "Invite your guests")
        self.caption, self._game, self._hosting = "Guests", game, hosting
        self._waiting = bool(hosting.absent)
        self._foot = TOP - 170 - ROW * len(hosting.codes)
        switch = Switch("Open to the local network", lambda: hosting.invitation.lan, self._open, LAN_NOTE)
        self.place(switch, LEFT, self._foot, WIDTH, 46)
        self.add_hints()

    def poll(self) -> None:
        if self._waiting and not self._hosting.absent:
            self.context.cues.play("shell/join.wav")
            self.screen.pop()

    def _open(self, lan: bool) -> None:
        self._problem = ""
        try:
            self._hosting.open_to_lan(lan)
        except NetworkError as error:
            self._problem = str(error)

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        hosting, middle = self._hosting, LEFT + WIDTH / 2
        draw_page_panel(canvas, (LEFT - 30, self._foot - 70), (WIDTH + 60, TOP - self._foot + 94))
        advice = "Guests choose Join a host in the menu, and enter this address and their code."
        canvas.draw_string(advice, (middle, TOP - 14), 17, MUTED, align="center")
        address = elided(str(hosting.address), 44, WIDTH, True)
        canvas.draw_string(address, (middle, TOP - 66), 44, theme.PARCHMENT, align="center", bold=True)
        for index, (seat, code) in enumerate(hosting.codes.items()):
            left, here = Vector2(LEFT, TOP - 148 - ROW * index), seat not in hosting.absent
            canvas.draw_rect(left - (0, 34), (WIDTH, 68), theme.PARCHMENT.with_alpha(0.05), radius=14)
            canvas.draw_texture(seat_icon(self._game, seat) or "shell/flourish.png", left + (42, 0), (54, 54))
            name = elided(self._game.seats[seat], 22, 180, True)
            canvas.draw_string(name, left + (82, 0), 22, theme.PARCHMENT, bold=True)
            canvas.draw_string(code, (middle + 30, left.y), 40, theme.GOLD, align="center", bold=True)
            status, color = ("Joined", GRASS) if here else ("Waiting", MUTED)
            canvas.draw_string(status, left + (WIDTH - 22, 0), 19, color, align="right", bold=here)
        self._draw_note(canvas, (LEFT, self._foot - 16), WIDTH)
