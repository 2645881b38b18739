"""A game's rulebook, as an open book."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from tidewright.ecs.world.vector import Vector2
from tidewright.projects.game import Game
from tidewright.shell.pages.art import game_title, locate
from tidewright.shell.pages.page import MARGIN, Page, PageStack
from tidewright.shell.rulebook.chapter_view import RULE, STRONG, ChapterView
from tidewright.shell.rulebook.parser import Chapter, read_rulebook
from tidewright.shell.widgets.controls import MUTED, draw_page_panel
from tidewright.systems.input.bindings import InputMap
from tidewright.systems.input.layout import Layout, current_layout
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.ui import theme
from tidewright.systems.ui.labels import elided, size_within

CONTENTS_WIDTH, CONTENTS_TOP, CONTENTS_LINES, LINE = 270.0, 598.0, 13, 39.0
PAPER_LEFT, PAPER = MARGIN + CONTENTS_WIDTH + 14, Vector2(842, 526)
_TURNS = {"left": -1, "right": 1, "pad:left_shoulder": -1, "pad:right_shoulder": 1}
_PAST_THE_END = {"up": -1, "down": 1, "key:pageup": -1, "key:pagedown": 1}


def open_rulebook(screen: PageStack, game: Game, controls: InputMap) -> None:
    with screen.reporting():
        chapters = read_rulebook(Path(locate(game, game.rulebook)))
        screen.push(RulebookPage(screen, game, chapters, controls))


class RulebookPage(Page):
    def __init__(self, screen: PageStack, game: Game, chapters: list[Chapter], controls: InputMap) -> None:
        super().__init__(screen, f"{game_title(game)} rulebook")
        self.chapters, self.number, self._game, self._controls = chapters, 0, game, controls
        self.chapter_view = self.place(ChapterView(), PAPER_LEFT + 40, 102, PAPER.x - 62, 424)
        self._laid_out: tuple[int, str, Layout, float] | None = None
        *_, self._scroll_hint = self.add_hints(
            ("Left", "LB", "Previous page", partial(self.turn, -1)),
            ("Right", "RB", "Next page", partial(self.turn, 1)),
            ("Up / Down", "D-pad", "Scroll"),
        )

    def turn(self, pages: int) -> None:
        if pages and 0 <= self.number + pages < len(self.chapters):
            self.number += pages
            self.chapter_view.scroll_vertical = 0
            self.context.cues.play("shell/page.wav")

    @property
    def _listed(self) -> range:
        first = max(min(self.number - CONTENTS_LINES // 2, len(self.chapters) - CONTENTS_LINES), 0)
        return range(first, min(first + CONTENTS_LINES, len(self.chapters)))

    def _listed_at(self, point: Vector2 | None) -> int | None:
        if point is None or not MARGIN < point.x < PAPER_LEFT:
            return None
        number = self._listed.start + int((CONTENTS_TOP - point.y) // LINE)
        return number if number in self._listed else None

    def _press(self, point: Vector2 | None) -> None:
        if (number := self._listed_at(point)) is not None:
            self.turn(number - self.number)

    def _command(self, name: str) -> bool:
        """Reading on past the foot of a page turns it, but a key that is merely held does not."""
        if name in _TURNS or (name in _PAST_THE_END and not self._gui.repeating):
            self.turn((_TURNS | _PAST_THE_END)[name])
        return name in _TURNS or name in _PAST_THE_END or super()._command(name)

    def _process(self, delta: float) -> None:
        super()._process(delta)
        wanted = self.number, self.context.device, current_layout(), self.get_tree().text_scale
        if self._laid_out != wanted:
            self._laid_out = wanted
            prompt = partial(self.context.prompt, self._controls)
            self.chapter_view.open(self.chapters[self.number], prompt, partial(locate, self._game))
            self._scroll_hint.visible = self.chapter_view.can_scroll()

    def _draw(self, canvas: Canvas) -> None:
        super()._draw(canvas)
        draw_page_panel(canvas, (MARGIN, 70), (1140, 554))
        room = CONTENTS_WIDTH - 50
        size = min(size_within(one.title, 17, canvas.text_scale, room, True) for one in self.chapters)
        for line, number in enumerate(self._listed):
            middle, chosen = Vector2(MARGIN + 16, CONTENTS_TOP - LINE * (line + 0.5)), number == self.number
            if chosen or number == self._listed_at(self._gui.pointer):
                fill = theme.PARCHMENT.with_alpha(1.0 if chosen else 0.1)
                canvas.draw_rect(middle - (0, 17), (CONTENTS_WIDTH + 20, 34), fill, radius=12)
            faint, ink = (RULE, theme.INK) if chosen else (MUTED, theme.PARCHMENT)
            canvas.draw_string(str(number + 1), middle + (20, 0), 14, faint, align="center")
            title = elided(self.chapters[number].title, size, room, chosen)
            canvas.draw_string(title, middle + (40, 0), size, ink, bold=chosen)
        paper = theme.PARCHMENT
        canvas.draw_rect((PAPER_LEFT, 84), PAPER, paper, radius=14, bottom_color=paper.lerp("#ecd3a0", 0.38))
        left, right = PAPER_LEFT + 40, PAPER_LEFT + PAPER.x - 44
        title = elided(self.chapters[self.number].title, 30, 660, True)
        canvas.draw_string(title, (left, 570), 30, STRONG, bold=True)
        progress = f"{self.number + 1} of {len(self.chapters)}"
        canvas.draw_string(progress, (right, 568), 15, RULE, align="right")
        canvas.draw_line((left, 540), (right, 540), RULE.with_alpha(0.45), 1.5)
