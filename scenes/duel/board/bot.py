"""The board's bots. Each gives every ship a worth, and takes the order that it expects to gain most from."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import tidewright as tw
from tidewright import turns
from tidewright.scenes.duel.board import pieces
from tidewright.scenes.duel.board.pieces import CELLS, HOMES, WAYS, Board, Boat, Cast, Fire
from tidewright.scenes.duel.board.rules import blast_push
from tidewright.scenes.duel.tuning import FALL, SPRING, SUMMER, WINTER


@dataclass(frozen=True)
class Skill:
    careless: float
    """How often it fires without looking."""
    patience: float
    """What a ship is worth, against one that is a round nearer to the castle."""
    spares_friends: bool = True
    counts_waves: bool = False
    hoards: float = 0.0
    """How much more than a fireball a special must gain, unless the token is about to be rolled for again."""


SKILLS = {
    "easy": Skill(careless=0.58, patience=1.0, spares_friends=False),
    "normal": Skill(careless=0.17, patience=0.97),
    "hard": Skill(careless=0.0, patience=0.78, counts_waves=True, hoards=0.8),
}
STAR_WORTH = 0.35
ICE_DELAY_ROUNDS = 2


class BoardBot(turns.Bot):
    def choose(self, view: Board, legal: Sequence[turns.Command]) -> turns.Command:
        if self.level not in SKILLS:
            return self.rng.pick(legal)
        skill = SKILLS[self.level]
        if self.rng.randf() < skill.careless:
            return Fire(self.rng.randi_range(1, CELLS))
        judge = _Judge(view, self.seat, skill)
        impacts = {cell: judge.impact(cell) for cell in range(1, CELLS + 1)}
        reserve = 0.0 if pieces.token_before(view.round + 1) else skill.hoards

        def gain(order: turns.Command) -> float:
            assert isinstance(order, Fire | Cast)
            if isinstance(order, Cast):
                return judge.special(order.cell) - reserve
            landings = (pieces.landing(self.seat, order.cell, face) for face in range(1, 7))
            return math.fsum(impacts.get(cell, 0.0) for cell in landings) / 6

        gains = [gain(order) for order in legal]
        best = max(gains)
        return self.rng.pick([order for order, one in zip(legal, gains, strict=True) if one > best - 1e-9])


_power = functools.cache(tw.pow)


@dataclass(frozen=True)
class _Judge:
    board: Board
    seat: int
    skill: Skill

    def worth(self, boat: Boat, cell: int) -> float:
        """To this seat, of a boat on that cell."""
        rounds = ((HOMES[1 - boat.team] - cell) * WAYS[boat.team]) // pieces.SPEED + 1
        side = -1.0 if boat.team != self.seat else float(self.skill.spares_friends)
        return side * _power(self.skill.patience, rounds)

    def push(self, boat: Boat, by: int) -> float:
        return self.worth(boat, self.board.reach(boat, by)) - self.worth(boat, boat.cell)

    def impact(self, cell: int) -> float:
        if struck := self.board.on(cell):
            return -math.fsum(self.worth(boat, cell) * (STAR_WORTH if boat.star else 1) for boat in struck)
        if not self.skill.counts_waves or self.board.frozen(cell):
            return 0.0
        tossed = math.fsum(
            self.push(boat, by) / 2 for boat in self.board.on(cell - 1, cell + 1) for by in (-2, 2)
        )
        nudged = self.board.on(cell - 2, cell + 2)
        return tossed + math.fsum(self.push(boat, (boat.cell - cell) // 2) for boat in nudged)

    def special(self, leftmost: int) -> float:
        board, season = self.board, self.board.season_of(self.seat)
        cells = pieces.covered(season, leftmost)
        beneath = board.on(*cells)
        if season == SPRING:
            friends = [boat for boat in beneath if boat.team == self.seat and not boat.star]
            return STAR_WORTH * math.fsum(self.worth(boat, boat.cell) for boat in friends)
        gain = -math.fsum(self.worth(b, b.cell) for b in beneath if season != FALL or b.team != self.seat)
        for boat in board.boats if self.skill.counts_waves else ():
            if season == SUMMER and (by := blast_push(cells, boat.cell)):
                gain += self.push(boat, by)
            elif season == WINTER:
                gain += self._held_up(boat, cells)
        return gain

    def _held_up(self, boat: Boat, cells: tuple[int, ...]) -> float:
        way = WAYS[boat.team]
        room = min((cell - boat.cell) * way for cell in cells) - 1
        lost = ICE_DELAY_ROUNDS * pieces.SPEED - room if room >= 0 else 0
        return self.worth(boat, boat.cell - way * max(lost, 0)) - self.worth(boat, boat.cell)
