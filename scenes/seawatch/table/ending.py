"""The last page of a match, which counts everyone."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch import look
from tidewright.scenes.seawatch.rules.state import GOAL, LAST_ROUND, STONE, Season

WIDTH, ROW = 700, 50
CREDITS = (
    "A game by Gerhard Pölsterl, Ingrid Ecker, Ruxandra Diaconu, Viviane Elmenreich and Wilfried Elmenreich.",
    "It has no connection with Sea-Watch e.V., whose work inspired it.",
)


def summary(season: Season, winner: int | None) -> tuple[str, str, str]:
    """Everyone saved; everyone else; and how the match ended."""
    saved, lost, aboard = (
        STONE * sum(getattr(ship, name) for ship in season.ships) for name in ("saved", "lost", "people")
    )
    others = f"{lost} people died on the way." if lost else "Nobody who was taken aboard was lost."
    if winner is None:
        result = f"The season ended after {LAST_ROUND} rounds, with no winner."
    elif season.ships[winner].score >= GOAL:
        result = f"{look.SHIPS[winner]} reached the goal of {GOAL * STONE} in round {season.round}."
    else:
        result = f"The season ended after {LAST_ROUND} rounds, with {look.SHIPS[winner]} ahead."
    return f"{saved} people reached safety", others + f" {aboard} are still at sea." * bool(aboard), result


class Ending(tw.Node2D):
    season: Season | None = None
    folded = False
    """Whether the player has put it away, to see the chart."""

    def present(self, season: Season, winner: int | None) -> None:
        self.season, self.lines, self.visible = season, summary(season, winner), True
        self.winner, self.folded = winner, False
        self._height = 196 + ROW * len(season.ships)
        self.position = (640 - WIDTH / 2, 385 - self._height / 2)

    def _draw(self, canvas: tw.Canvas) -> None:
        if self.season is None or self.folded:
            return
        top, middle = self._height, WIDTH / 2
        look.draw_panel(canvas, (WIDTH, top))
        if key := tw.Input.get_prompt("stay"):
            x = WIDTH - 12 - canvas.get_prompt_width(key, 11, text="Hide")
            canvas.draw_prompt(key, (x, top - 22), 11, text="Hide")
        canvas.draw_string(self.lines[0], (middle, top - 40), 32, look.PARCHMENT, align="center", bold=True)
        canvas.draw_string(self.lines[1], (middle, top - 76), 16, look.DIM, align="center")
        for seat, ship in enumerate(self.season.ships):
            y = top - 122 - seat * ROW
            if seat == self.winner:
                gilt = look.GOLD.with_alpha(0.14)
                canvas.draw_rect((16, y - ROW / 2), (WIDTH - 28, ROW), gilt, radius=ROW / 2)
            canvas.draw_texture(look.portrait(ship.character), (52, y), (46, 46))
            canvas.draw_string(look.SHIPS[seat], (84, y), 17, look.SHIP_COLORS[seat], bold=True)
            pitch = min(28.0, 350 / max(ship.saved, 1))
            for stone in range(ship.saved):
                canvas.draw_texture(look.PEOPLE, (186 + stone * pitch, y), (30, 30))
            saved = f"{ship.saved * STONE} saved"
            canvas.draw_string(saved, (612, y), 15, look.SAFE, align="right", bold=True)
            canvas.draw_string(f"{ship.lost * STONE} lost", (676, y), 14, look.DIM, align="right")
        canvas.draw_string(self.lines[2], (middle, 78), 17, look.GOLD, align="center", bold=True)
        for index, line in enumerate(CREDITS):
            canvas.draw_string(line, (middle, 42 - 19 * index), 12, look.DIM, align="center")
