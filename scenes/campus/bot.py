"""The bots. Each scores its moves by the units, ground and landmarks that they win or put at risk."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tidewright import turns
from tidewright.scenes.campus.chart import BEER, KNOWLEDGE
from tidewright.scenes.campus.odds import chance
from tidewright.scenes.campus.state import (
    LANDMARKS_TO_DOMINATE,
    TEAMS,
    TOP_LEVEL,
    Campus,
    Move,
    Pass,
    StormyCampus,
)

UNIT = (0.0, 3.0, 3.7, 4.3, 4.8, 5.2)
"""What a unit of each level is worth. The other values are on the same scale."""
SECTOR, LANDMARK, SPAWN, VICTORY = 0.25, 16.0, 2.2, 60.0
STEP_NEARER = 0.55
DETOUR = 1
"""Knowledge is the better prize, and worth marching this many more moves for."""
KILL = 1.1
"""A rival's unit counts for a little more than one's own, or even fights would never be picked."""
PERIL = (1.0, 0.3, 0.05)
"""How much of a unit's worth is at stake on flooding ground, by the turns that it has after this one."""
WINS = {
    (attacker, defender, lead): float(chance(attacker, defender, lead))
    for attacker in range(1, TOP_LEVEL + 1)
    for defender in range(1, TOP_LEVEL + 1)
    for lead in range(-4, 5, 2)
}


@dataclass(frozen=True)
class Skill:
    blunders: float
    """The share of moves that are made at random."""
    noise: float
    wariness: float
    """How likely it thinks a rival is to take a chance at one of its landmarks."""
    plans: int
    """For how many of its best first moves it looks at the second."""


SKILLS = {
    "easy": Skill(0.3, 2.0, 0.0, 0),
    "normal": Skill(0.05, 1.0, 0.6, 0),
    "hard": Skill(0.0, 0.2, 0.8, 4),
}


class Outlook:
    """Scores one seat's moves, by making them on its own copy of the board and taking them back."""

    def __init__(self, view: Campus, wariness: float, domination: bool, prize: str = "") -> None:
        chart, seat = view.chart, view.seat
        self.seat, self.wariness, self.domination = seat, wariness, domination
        self.owners, self.levels = list(view.owners), list(view.levels)
        self.neighbours, self.landmarks = chart.neighbours, chart.landmarks
        self.beer = [view.bonus(one, BEER) for one in range(len(TEAMS))]
        self.knowledge = [view.bonus(one, KNOWLEDGE) for one in range(len(TEAMS))]
        self.held = [len(view.landmarks(one)) for one in range(len(TEAMS))]
        rivals = [sector for sector, level in enumerate(view.levels) if level and view.owners[sector] != seat]
        self.threats = {
            landmark: [
                (rival, [way for way in chart.neighbours[rival] if chart.distances[landmark][way] == 1])
                for rival in rivals
                if 0 < chart.distances[landmark][rival] <= 2
            ]
            for landmark in chart.landmarks
        }
        goals = [landmark for landmark in chart.landmarks if view.owners[landmark] != seat] or rivals
        goals = [chart.index(prize)] if prize else goals or list(chart.landmarks)
        maps = [(chart.distances[goal], DETOUR * (chart.sectors[goal].landmark == BEER)) for goal in goals]
        self.far = [min(far[sector] + extra for far, extra in maps) for sector in range(len(chart.sectors))]
        self.gates = {way for goal in goals for way in chart.neighbours[goal]}
        self.peril = [0.0] * len(chart.sectors)
        self.flood: list[int] = []
        if isinstance(view, StormyCampus):
            self.flood = view.flood
            for sector in view.flood:
                self.peril[sector] = PERIL[view.gale_round - view.round]

    def best(self, units: list[int], moves: int, plans: int) -> list[tuple[float, int, int]]:
        """Each move's score, source and target. Passing scores `holdings()`."""
        scored = [
            (self.score(source, target), source, target)
            for source in units
            for target in self.neighbours[source]
            if self.owners[target] != self.seat or self.levels[target] != self.levels[source]
        ]
        if moves < 2 or not plans:
            return scored
        steps = sorted((one for one in scored if not self._defended(one[2])), reverse=True)
        # A first step that leaves a landmark open, or leads to a prize, only shows its worth in the second.
        bold = [one for one in steps[plans:] if one[1] in self.landmarks or one[2] in self.gates][: 2 * plans]
        return scored + [(self._plan(units, a, b), a, b) for _, a, b in steps[:plans] + bold]

    def score(self, source: int, target: int) -> float:
        owners, levels = self.owners, self.levels
        before = owners[target], levels[source], levels[target]
        owner, attacker, defender = before
        if defender and owner != self.seat:
            wins = WINS[attacker, defender, self.beer[self.seat] - self.knowledge[owner]]
            levels[source] = 0
            lost = self.holdings() - UNIT[attacker] * (1 - self.peril[source])
            levels[source], levels[target] = attacker, 0
            won = (
                KILL * UNIT[defender] * (1 - self.peril[target] / 2)
                + self._step(source, target)
                + self.holdings()
            )
            score = wins * won + (1 - wins) * lost
        else:
            score = self._step(source, target) + self.holdings()
        owners[target], levels[source], levels[target] = before
        return score

    def holdings(self) -> float:
        """What the seat's landmarks are worth, less the risk of losing them before its next turn."""
        value, all_kept, count = 0.0, 1.0, 0
        for landmark in self.landmarks:
            if self.owners[landmark] == self.seat:
                kept = self._kept(landmark)
                value += kept * (LANDMARK if self.levels[landmark] else LANDMARK + SPAWN)
                all_kept, count = all_kept * kept, count + 1
        return value + VICTORY * all_kept * (self.domination and count >= LANDMARKS_TO_DOMINATE)

    def _plan(self, units: list[int], source: int, target: int) -> float:
        owners, levels = self.owners, self.levels
        before = owners[target], levels[source], levels[target]
        gain = self._step(source, target)
        near = {source, target, *self.gates, *self.landmarks, *self.flood} & {*units, target}
        near = {unit for unit in near if levels[unit]}
        second = max((score for score, _, _ in self.best(sorted(near), 1, 0)), default=0.0)
        gain += max(second, self.holdings())
        owners[target], levels[source], levels[target] = before
        return gain

    def _defended(self, sector: int) -> bool:
        return bool(self.levels[sector]) and self.owners[sector] != self.seat

    def _step(self, source: int, target: int) -> float:
        """Make a move that meets no rival, and return what it gains apart from the seat's own landmarks."""
        levels, owner = self.levels, self.owners[target]
        level, other = levels[source], levels[target]
        nearer = (self.far[source] - self.far[target]) * STEP_NEARER
        levels[source], levels[target] = other, level
        if other:
            saved = (self.peril[source] - self.peril[target]) * (UNIT[level] - UNIT[other])
            return nearer * (level - other) / TOP_LEVEL + saved
        gain = nearer * (0.5 + level / TOP_LEVEL)
        if owner != self.seat:
            self.owners[target], levels[target] = self.seat, min(level + 1, TOP_LEVEL)
            gain += SECTOR + UNIT[levels[target]] - UNIT[level]
            if target in self.landmarks:
                winning = self.domination and self.held[owner] >= LANDMARKS_TO_DOMINATE
                gain += 2.0 * self.held[owner] + VICTORY * winning
        return gain + self.peril[source] * UNIT[level] - self.peril[target] * UNIT[levels[target]]

    def _kept(self, landmark: int) -> float:
        owners, levels, kept = self.owners, self.levels, 1.0
        guard = levels[landmark]
        for rival, ways in self.threats[landmark] if self.wariness else ():
            owner, level = owners[rival], levels[rival]
            if not level or owner == self.seat:
                continue
            if landmark not in self.neighbours[rival]:
                if all(levels[way] and owners[way] != owner for way in ways):
                    continue
                level = min(level + 1, TOP_LEVEL)
            wins = WINS[level, guard, self.beer[owner] - self.knowledge[self.seat]] if guard else 1.0
            kept *= 1 - self.wariness * wins
        return kept


class Strategist(turns.Bot):
    def choose(self, view: Campus, legal: Sequence[turns.Command]) -> turns.Command:
        skill = SKILLS.get(self.level)
        if skill is None or self.rng.randf() < skill.blunders:
            return self.rng.pick(legal)
        prize = self.rules.trial.prize if self.rules.trial else ""
        outlook = Outlook(view, skill.wariness, self.rules.domination, prize)
        best: turns.Command = Pass()
        most = outlook.holdings()
        for score, source, target in outlook.best(view.units(self.seat), view.moves, skill.plans):
            if score + skill.noise > most and (score := score + skill.noise * self.rng.randf()) > most:
                best, most = Move(source, target), score
        return best
