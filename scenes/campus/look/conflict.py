"""The card for a conflict: its exact odds beforehand, and its rolls and bonuses afterwards."""

from __future__ import annotations

from typing import TYPE_CHECKING

import tidewright as tw
from tidewright.scenes.campus.chart import BEER, KNOWLEDGE
from tidewright.scenes.campus.look import style
from tidewright.scenes.campus.look.style import GOLD, INK, MUTED, PARCHMENT
from tidewright.scenes.campus.odds import bonuses, chance, sides
from tidewright.scenes.campus.state import RANKS, TEAMS, Fought

if TYPE_CHECKING:
    from tidewright.scenes.campus.table import CampusTable

WIDTH, HEIGHT = 500, 132
ROLLING, LINGERING = 0.65, 2.0
"""Seconds for which the dice tumble, and for which their result then stays."""


def totals(fight: Fought) -> list[int]:
    return [roll + bonus for roll, bonus in zip(fight.rolls, fight.bonuses, strict=True)]


class ConflictCard(tw.Node2D):
    table: CampusTable
    fight: Fought | None = None
    age: float = 0.0

    def roll(self, fight: Fought | None) -> None:
        self.fight, self.age = fight, 0.0

    @property
    def preview(self) -> Fought | None:
        """The attack that the player is pointing at, with no rolls yet."""
        cursor, view = self.table.cursor, self.table.view
        source, target = cursor.held, cursor.sector
        if source is None or target is None or target not in cursor.targets:
            return None
        if not view.levels[target] or view.owners[target] == view.seat:
            return None
        seats, levels = (view.seat, view.owners[target]), (view.levels[source], view.levels[target])
        return Fought(source, target, seats, levels, (0, 0), bonuses(view, source, target), False)

    @property
    def covers_foot(self) -> bool:
        """The card lies in whichever half of the screen the fight is not."""
        fight, stands = self.preview or self.fight, self.table.board.stands
        return fight is not None and stands[fight.source].y + stands[fight.target].y > 16

    @property
    def verdict(self) -> str:
        """The card's last line."""
        if (fight := self.preview or self.fight) is None:
            return ""
        if not all(fight.rolls):
            return "A tie goes to the defender. Attacking ends your turn."
        if self.age < ROLLING:
            return ""
        place, (attacker, defender) = self.table.board.chart.sectors[fight.target].name, fight.seats
        attack, defence = totals(fight)
        tie = "A tie: the" if attack == defence else "The"
        return f"The {TEAMS[attacker]} take {place}" if fight.won else f"{tie} {TEAMS[defender]} hold {place}"

    def _physics_process(self, delta: float) -> None:
        self.age += delta
        if self.age > ROLLING + LINGERING or self.table.cursor.held is not None:
            self.fight = None

    @property
    def _foot(self) -> float:
        return 40 if self.covers_foot else self.table.hud.strip_y - 18 - HEIGHT

    def _process(self, delta: float) -> None:
        """It is too crowded for larger words, so the whole card grows, away from the nearer edge."""
        scale, fixed = (
            self.get_tree().text_scale,
            tw.Vector2(640, self._foot + HEIGHT * (not self.covers_foot)),
        )
        self.scale, self.position = tw.Vector2(scale, scale), fixed * (1 - scale)
        self.reset_physics_interpolation()

    def _draw(self, canvas: tw.Canvas) -> None:
        if (fight := self.preview or self.fight) is None:
            return
        x, y = 640, self._foot
        style.draw_panel(canvas, (x - WIDTH / 2, y), (WIDTH, HEIGHT), GOLD)
        odds, rolled = chance(*fight.levels, fight.bonuses[0] - fight.bonuses[1]), all(fight.rolls)
        settled = rolled and self.age >= ROLLING
        for side in (0, 1):
            self._draw_side(canvas, fight, side, y, settled)
        if settled:
            attack, defence = totals(fight)
            headline, color = f"{attack} : {defence}", PARCHMENT
        else:
            headline, color = style.percent(odds), style.odds_color(odds)
        canvas.draw_string(headline, (x, y + 80), 32, color, align="center", bold=True)
        exact = f"{odds.numerator} in {odds.denominator}"
        note = f"odds were {exact}" if settled else f"{exact} to win"
        canvas.draw_string(note, (x, y + 51), 13, MUTED, align="center")
        size, color = (17, GOLD) if rolled else (13, MUTED)
        canvas.draw_string(self.verdict, (x, y + 18), size, color, align="center", bold=rolled)

    def _draw_side(self, canvas: tw.Canvas, fight: Fought, side: int, y: float, settled: bool) -> None:
        def at(outwards: float, up: float) -> tw.Vector2:
            return tw.Vector2(640 + (outwards if side else -outwards), y + up)

        seat, level, roll, tree = fight.seats[side], fight.levels[side], fight.rolls[side], self.get_tree()
        alpha = 0.45 if settled and fight.won == bool(side) else 1.0
        pale = style.team_color(self, seat).lerp("#ffffff", 0.55)
        canvas.draw_texture(
            style.art(f"unit_{style.livery(self, seat)}_{level}"), at(212, 72), (68, 88), (1, 1, 1, alpha)
        )
        title = f"{RANKS[level - 1]} {'defends' if side else 'attacks'}"
        canvas.draw_string(title, at(150, 116), 13, pale, align="center", bold=True)
        face, size, angle = f"1-{sides(level)}", 16, 0.0
        if roll:
            tumbling = 0.0 if settled or tree.reduced_motion else 1 - self.age / ROLLING
            shown = (roll + 3 * round(9 * tumbling**2) + side) % sides(level) + 1 if tumbling else "?"
            face, size, angle = str(roll if settled else shown), 26, 9 * tumbling**2 * (1 - 2 * side)
        canvas.draw_texture(style.art(f"d{sides(level)}"), at(148, 70), (66, 66), pale, rotation=angle)
        canvas.draw_string(face, at(148, 70), size, INK, align="center", bold=True)
        bonus = fight.bonuses[side]
        opacity, color = (1, PARCHMENT) if bonus else (0.4, MUTED)
        canvas.draw_texture(style.art((BEER, KNOWLEDGE)[side]), at(92, 84), (28, 28), (1, 1, 1, opacity))
        canvas.draw_string(f"+{bonus}", at(92, 56), 19, color, align="center", bold=True)
