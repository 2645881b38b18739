"""A challenge in play: its goal at the start, and its medal at the end."""

from __future__ import annotations

from functools import partial

from tidewright.ecs.world.vector import Vector2
from tidewright.matches.challenges import Ladder, score_of
from tidewright.matches.match import Match, Resume
from tidewright.matches.replays import Setup
from tidewright.projects.challenge import MEDALS, Challenge
from tidewright.projects.user_data import DataFolder
from tidewright.shell import routes
from tidewright.shell.context import ShellContext
from tidewright.shell.pages.page import Page, PageStack
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.play.menus import EndingMenu
from tidewright.shell.widgets.controls import MUTED, ShellButton, draw_page_panel
from tidewright.shell.widgets.medals import draw_medal
from tidewright.shell.widgets.rich_text import fitted
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.replay.marks import EDITED, JUMP, RELOADED
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided, size_within
from tidewright.systems.ui.menu import Choice

WIDTH = 620.0


def _untouched(resume: Resume | None) -> bool:
    if resume is None:
        return True
    jumps = {mark.label for mark in resume.replay.marks() if mark.kind == JUMP}
    return resume.continues and not jumps & {EDITED, RELOADED}


class GoalPage(Page):
    def __init__(self, screen: PageStack, challenge: Challenge, controls: InputMap) -> None:
        super().__init__(screen, challenge.title)
        self._challenge = challenge
        size, prompt = 20 * self.context.text_scale, partial(self.context.prompt, controls)
        self._body = fitted(challenge.text, size, (WIDTH, 440), prompt)
        self._tall = self._body.height + 236
        self._corner = (SCREEN - (WIDTH + 60, self._tall)) / 2
        self._default_focus = self.place(ShellButton("Go", screen.pop), 540, self._corner.y + 26, 200, 46)

    def _draw(self, canvas: Canvas) -> None:
        top, challenge = Vector2(SCREEN.x / 2, self._corner.y + self._tall), self._challenge
        self._dim(canvas, theme.INK.with_alpha(0.35))
        draw_page_panel(canvas, self._corner, (WIDTH + 60, self._tall))
        canvas.draw_string(
            elided(self.title, 30, WIDTH, True), top - (0, 46), 30, theme.GOLD, align="center", bold=True
        )
        self._body.draw(canvas, top - (WIDTH / 2, 78), theme.PARCHMENT, theme.GOLD, WIDTH)
        marks = [challenge.shown(mark) for mark in challenge.medals]
        size = min(size_within(mark, 18, canvas.text_scale, 150, True) for mark in marks)
        for medal, mark in enumerate(marks, start=1):
            left = top.x + 210 * (medal - 2) - canvas.get_string_width(mark, size, True) / 2
            place = Vector2(left - 5, self._corner.y + 112)
            draw_medal(canvas, place, 18, medal)
            canvas.draw_string(mark, place + (28, 0), size, MUTED, bold=True)


class MedalMenu(EndingMenu):
    medal = 0

    def _draw_icon(self, canvas: Canvas, middle: Vector2) -> None:
        draw_medal(canvas, middle, 26, self.medal)


class ChallengeScreen(LiveScreen):
    """A match that was ever rewound, taken over from a replay, edited or reloaded earns no medal."""

    def __init__(self, setup: Setup, overlay: str | None = None, match: Match | None = None) -> None:
        super().__init__(setup, overlay, match)
        assert setup.challenge is not None
        self.challenge = setup.challenge
        self.ladder = Ladder(setup.game, self.match.tree.world.resource(DataFolder))
        self._counts = bool(self.match.humans) and match is None and _untouched(setup.resume)
        self._begins = setup.resume is None and match is None
        self._finished = False
        self._score: float | None = None

    def open(self, context: ShellContext) -> None:
        super().open(context)
        if self.match.humans and self._begins:
            self._show_goal()

    def edited(self) -> None:
        super().edited()
        self._counts = False

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._judge()

    def _judge(self) -> None:
        if self.match.tree.finished and not self._finished:
            self._finished, self._score = True, score_of(self.match)
            if self._score is not None and self._counts:
                self.ladder.enter(self.challenge, self._score)

    def _show_goal(self) -> None:
        self.push(GoalPage(self, self.challenge, self.seating.map))

    def _pause_choices(self) -> list[Choice]:
        resume, restart, *rest = super()._pause_choices()
        return [resume, restart, ("The goal", self._show_goal), ("Challenges", self._change_seats), *rest]

    def _ending_menu(self) -> EndingMenu:
        self._judge()
        challenge, score = self.challenge, self._score
        medal = challenge.medal(score)
        choices: list[Choice] = [
            ("Try again", self._restart),
            *self._replay_choice(),
            ("Challenges", self._change_seats),
        ]
        if following := self.ladder.following(challenge):
            onward = routes.Play(Setup.of_challenge(self._game, following, self.backend), self.overlays.shown)
            choices.insert(0 if medal else 1, ("Next", partial(self.go, onward)))
        title = "Not this time" if score is None else f"{MEDALS[medal]}: {challenge.shown(score)}"
        menu = MedalMenu(
            self, title + " (not kept)" * (score is not None and not self._counts), "", choices, "Hide"
        )
        menu.medal = medal
        return menu
