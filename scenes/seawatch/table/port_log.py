"""The round, and what each port has said to ships with people aboard."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.state import GOAL, LAST_ROUND, STONE, Answer, Season

WIDTH, HEIGHT, ROW = 250, 192, 21
SHOWN = 5
"""The latest answers of each port."""


class PortLog(tw.Node2D):
    def _ready(self) -> None:
        self.position = (8, 712 - HEIGHT)
        self.title = ""
        self.answers: dict[int, list[Answer]] = {}
        self._followed = 0

    def follow(self, season: Season) -> None:
        self._followed += 1
        late = f" of {LAST_ROUND}" * (season.round > LAST_ROUND - 15)
        self.title = f"Round {season.round}{late}" if season.round else "Seawatch"
        self.answers = {port: [one for one in season.answers if one.port == port] for port in board.PORTS}

    def _draw(self, canvas: tw.Canvas) -> None:
        canvas.draw_cached(self._draw_log, key=self._followed)

    def _draw_log(self, canvas: tw.Canvas) -> None:
        look.draw_panel(canvas, (WIDTH, HEIGHT))
        canvas.draw_string(self.title, (13, HEIGHT - 20), 17, look.GOLD, bold=True)
        canvas.draw_string("Ports' answers", (WIDTH - 13, HEIGHT - 20), 12, look.DIM, align="right")
        goal = f"To win, save {GOAL * STONE} more than you lose"
        canvas.draw_string(goal, (WIDTH / 2, 16), 12, look.SAFE, align="center")
        for row, (port, answers) in enumerate(self.answers.items()):
            y = HEIGHT - 47 - row * ROW
            if row % 2 == 0:
                canvas.draw_rect((7, y - ROW / 2), (WIDTH - 14, ROW), look.WELL.with_alpha(0.4), radius=6)
            canvas.draw_string(board.PORTS[port], (13, y), 13, look.PARCHMENT)
            if not answers:
                canvas.draw_string("not asked yet", (98, y), 11, look.DIM.with_alpha(0.6))
            for column, answer in enumerate(answers[-SHOWN:]):
                picture = f"seawatch/{answer.verdict.replace('broke through', 'breakthrough')}.png"
                canvas.draw_texture(picture, (105 + column * 19, y), (19, 19))
            if landed := sum(answer.people for answer in answers if answer.verdict != "refused"):
                canvas.draw_texture(look.PEOPLE, (203, y), (16, 16))
                canvas.draw_string(str(landed * STONE), (213, y), 12, look.PARCHMENT)
