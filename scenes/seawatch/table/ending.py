"""The last page of a match, which counts everyone."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look, outlook
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.state import GOAL, LAST_ROUND, STONE, Patrol, Season
from tidewright.scenes.seawatch.table.layout import Layout

WIDTH, ROW, OVER_MENU = 700, 50, 176
CREDITS = (
    "A game by Gerhard Pölsterl, Ingrid Ecker, Ruxandra Diaconu, Viviane Elmenreich and Wilfried Elmenreich.",
    "It has no connection with Sea-Watch e.V., whose work inspired it.",
)


def summary(season: Season, rules: Seawatch) -> tuple[str, str, str]:
    """Everyone saved; everyone else; and how the match ended."""
    saved, lost, aboard = (
        STONE * sum(getattr(ship, name) for ship in season.ships) for name in ("saved", "lost", "people")
    )
    others = f"{lost} people died on the way." if lost else "Nobody who was taken aboard was lost."
    others += f" {aboard} are still at sea." * bool(aboard)
    if isinstance(season, Patrol) and (boats := season.unreached + len(season.calls)):
        others += f" {outlook.counted(boats, 'call')} went unanswered."
    if rules.task and rules.task.done(season):
        result = f"Everyone was ashore in round {season.round}."
    elif rules.task:
        result = rules.task.failure(season) or f"Not everyone was ashore by round {season.round}."
    elif (winner := rules.winner(season)) is None:
        result = f"The season ended after {LAST_ROUND} rounds, with no winner."
    elif season.ships[winner].score >= GOAL:
        result = f"{look.SHIPS[winner]} reached the goal of {GOAL * STONE} in round {season.round}."
    else:
        result = f"The season ended after {LAST_ROUND} rounds, with {look.SHIPS[winner]} ahead."
    return f"{f'{saved} people' if saved else 'Nobody'} reached safety", others, result


class Ending(tw.Node2D):
    season: Season | None = None
    _height = 0
    folded = False
    """Whether the player has put it away, to see the chart."""

    def present(self, season: Season, rules: Seawatch) -> None:
        self.season, self.lines, self.visible = season, summary(season, rules), True
        self.winner, self.folded = rules.winner(season), False
        self._height = 196 + ROW * len(season.ships)
        self.arrange(Layout.of(self))

    def arrange(self, layout: Layout) -> None:
        layout.place(
            self, (640 - layout.scale * WIDTH / 2, max(385 - layout.scale * self._height / 2, OVER_MENU))
        )

    def _draw(self, canvas: tw.Canvas) -> None:
        if self.season is None or self.folded:
            return
        top, middle = self._height, WIDTH / 2
        look.draw_panel(canvas, (WIDTH, top))
        if key := tw.Input.get_prompt("stay"):
            x = WIDTH - 12 - canvas.get_prompt_width(key, 11, text="Hide")
            canvas.draw_prompt(key, (x, top - 22), 11, text="Hide")
        canvas.draw_string(self.lines[0], (middle, top - 40), 32, look.PARCHMENT, align="center", bold=True)
        size = min(16, 16 * (WIDTH - 30) // canvas.get_string_width(self.lines[1], 16))
        canvas.draw_string(self.lines[1], (middle, top - 76), size, look.DIM, align="center")
        for seat, ship in enumerate(self.season.ships):
            y = top - 122 - seat * ROW
            if seat == self.winner:
                gilt = look.GOLD.with_alpha(0.14)
                canvas.draw_rect((16, y - ROW / 2), (WIDTH - 28, ROW), gilt, radius=ROW / 2)
            canvas.draw_texture(look.portrait(ship.character), (52, y), (46, 46))
            canvas.draw_string(look.SHIPS[seat], (84, y), 17, look.ship_color(self, seat), bold=True)
            pitch = min(28.0, 350 / max(ship.saved, 1))
            for stone in range(ship.saved):
                canvas.draw_texture(look.PEOPLE, (186 + stone * pitch, y), (30, 30))
            saved = f"{ship.saved * STONE} saved"
            canvas.draw_string(saved, (612, y), 15, look.SAFE, align="right", bold=True)
            canvas.draw_string(f"{ship.lost * STONE} lost", (676, y), 14, look.DIM, align="right")
        canvas.draw_string(self.lines[2], (middle, 78), 17, look.GOLD, align="center", bold=True)
        for index, line in enumerate(CREDITS):
            canvas.draw_string(line, (middle, 42 - 19 * index), 12, look.DIM, align="center")
