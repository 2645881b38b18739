"""The round, and what each port has said to ships with people aboard."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import GOAL, LAST_ROUND, STONE, Answer, Season
from tidewright.scenes.seawatch.table.layout import GAP, Layout

WIDTH, HEIGHT, ROW = 250, 192, 21


class PortLog(tw.Node2D):
    last_round, has_task, width = LAST_ROUND, False, float(WIDTH)

    def _ready(self) -> None:
        self.title = ""
        self.answers: dict[int, list[Answer]] = {}
        self._followed = 0

    def arrange(self, layout: Layout) -> None:
        layout.place(self, (layout.left + GAP, layout.top - GAP - HEIGHT * layout.scale))
        self.width = layout.width_for(WIDTH)

    def follow(self, season: Season) -> None:
        self._followed += 1
        late = f" of {self.last_round}" * (self.has_task or season.round > self.last_round - 15)
        self.title = f"Round {season.round}{late}" if season.round else "Seawatch"
        self.answers = {port: [one for one in season.answers if one.port == port] for port in board.PORTS}

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(self._draw_log, key=(self._followed, self.width))

    def _draw_log(self, canvas: tw.Canvas) -> None:
        width = self.width
        look.draw_panel(canvas, (width, HEIGHT))
        canvas.draw_string(self.title, (13, HEIGHT - 20), 17, look.GOLD, bold=True)
        if canvas.get_string_width(self.title, 17, True) < width - 112:
            canvas.draw_string("Ports' answers", (width - 13, HEIGHT - 20), 12, look.DIM, align="right")
        goal = "Bring everyone ashore" if self.has_task else f"Save {GOAL * STONE} more than are lost"
        canvas.draw_string(goal, (width / 2, 16), 12, look.SAFE, align="center")
        for row, (port, answers) in enumerate(self.answers.items()):
            y = HEIGHT - 47 - row * ROW
            if row % 2 == 0:
                canvas.draw_rect((7, y - ROW / 2), (width - 14, ROW), look.WELL.with_alpha(0.4), radius=6)
            canvas.draw_string(board.PORTS[port], (13, y), 13, look.PARCHMENT)
            for column, answer in enumerate(answers[-min(int((width - 130) / 19), 5) :]):
                picture = f"seawatch/{answer.verdict.replace('broke through', 'breakthrough')}.png"
                canvas.draw_texture(picture, (105 + column * 19, y), (19, 19))
            if landed := sum(answer.people for answer in answers if answer.verdict != "refused"):
                if width == WIDTH:
                    canvas.draw_texture(look.PEOPLE, (203, y), (16, 16))
                canvas.draw_string(str(landed * STONE), (width - 13, y), 12, look.PARCHMENT, align="right")
