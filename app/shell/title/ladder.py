"""A game's challenges, with the player's medals."""

from __future__ import annotations

from functools import partial

from tidewright.ecs.world.vector import Vector2
from tidewright.matches.challenges import Ladder
from tidewright.matches.replays import Setup
from tidewright.projects.challenge import MEDALS, Challenge
from tidewright.projects.game import Game
from tidewright.projects.user_data import DataFolder, data_folder
from tidewright.shell import routes
from tidewright.shell.pages.art import game_title
from tidewright.shell.pages.page import MARGIN, Page, PageStack
from tidewright.shell.widgets.controls import MUTED, Clickable, draw_page_panel
from tidewright.shell.widgets.medals import draw_medal
from tidewright.shell.widgets.rich_text import fitted
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.containers import VBoxContainer
from tidewright.systems.ui.control import FocusMode
from tidewright.systems.ui.labels import elided, size_within
from tidewright.systems.ui.scroll import ScrollContainer

LIST_WIDTH, CARD_LEFT, CARD_WIDTH = 560.0, 720.0, 460.0
LOCKED = "Earn a medal in an earlier challenge to open this one."


class ChallengeRow(Clickable):
    focus_mode: FocusMode = "all"

    def __init__(self, page: LadderPage, challenge: Challenge, number: int) -> None:
        super().__init__(partial(page.start, challenge), custom_minimum_size=(0, 45))
        self._ladder, self.challenge, self._number = page.ladder, challenge, number

    def _draw(self, canvas: Canvas) -> None:
        (width, height), challenge, ladder = self._size, self.challenge, self._ladder
        fill = theme.GOLD.with_alpha(0.14) if self._focused else theme.PARCHMENT.with_alpha(0.05)
        canvas.draw_rect((0, 0), self._size, fill, radius=14)
        if self._focused:
            canvas.draw_rect((0, 0), self._size, theme.GOLD, radius=14, width=2)
        ink = theme.PARCHMENT.with_alpha(1.0 if ladder.is_open(challenge) else 0.35)
        scale, best = canvas.text_scale, ladder.best(challenge)
        canvas.draw_string(str(self._number), (26, height / 2), 17 * scale, MUTED, align="center", bold=True)
        score = "" if best is None else challenge.shown(best)
        canvas.draw_string(score, (width - 56, height / 2), 16 * scale, MUTED, align="right")
        room = width - 120 - canvas.get_string_width(score, 16 * scale)
        size = size_within(challenge.title, 19, scale, room, True)
        canvas.draw_string(elided(challenge.title, size, room, True), (52, height / 2), size, ink, bold=True)
        if ladder.is_open(challenge):
            draw_medal(canvas, Vector2(width - 28, height / 2), 16, ladder.medal(challenge))


class LadderPage(Page):
    def __init__(self, screen: PageStack, game: Game) -> None:
        super().__init__(screen, f"{game_title(game)}: challenges")
        self.game, self.ladder = game, Ladder(game, DataFolder(data_folder(game.name)))
        self._controls = self.context.controls(game)
        self.rows = [ChallengeRow(self, one, number) for number, one in enumerate(game.challenges, start=1)]
        column = VBoxContainer(separation=6, children=self.rows)
        self.place(ScrollContainer(children=[column]), MARGIN + 22, 92, LIST_WIDTH, 510)
        self._default_focus = self._row = min(self.rows, key=lambda row: self.ladder.medal(row.challenge) > 0)
        self.add_hints(("Enter", "A", "Play"))

    def start(self, challenge: Challenge) -> None:
        self.context.cues.play("ui_accept.wav" if self.ladder.is_open(challenge) else "shell/refuse.wav")
        if self.ladder.is_open(challenge):
            with self.screen.reporting():
                self.screen.go(routes.Play(Setup.of_challenge(self.game, challenge, self.screen.backend)))

    def _process(self, delta: float) -> None:
        super()._process(delta)
        if isinstance(self._gui.focus, ChallengeRow):
            self._row = self._gui.focus

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (MARGIN, 70), (LIST_WIDTH + 44, 554))
        draw_page_panel(canvas, (CARD_LEFT - 30, 70), (CARD_WIDTH + 60, 554))
        challenge, ladder, scale = self._row.challenge, self.ladder, canvas.text_scale
        canvas.draw_string(
            elided(challenge.title, 30, CARD_WIDTH, True), (CARD_LEFT, 574), 30, theme.GOLD, bold=True
        )
        text = challenge.text if ladder.is_open(challenge) else LOCKED
        body = fitted(text, 20 * scale, (CARD_WIDTH, 260), partial(self.context.prompt, self._controls))
        body.draw(canvas, (CARD_LEFT, 540), theme.PARCHMENT, theme.GOLD)
        marks = [challenge.shown(mark) for mark in challenge.medals]
        size = min(size_within(mark, 16, 1.25 * scale, CARD_WIDTH / 3 - 12, True) for mark in marks)
        for medal, mark in enumerate(marks, start=1):
            middle = Vector2(CARD_LEFT + CARD_WIDTH * (medal - 0.5) / 3, 226)
            draw_medal(canvas, middle, 38, medal)
            if medal > ladder.medal(challenge):
                canvas.draw_circle(middle - (0, 1), 41, theme.INK.with_alpha(0.6))
            canvas.draw_string(MEDALS[medal], middle - (0, 62), 16 * scale, MUTED, align="center")
            canvas.draw_string(mark, middle - (0, 92), size, theme.PARCHMENT, align="center", bold=True)
