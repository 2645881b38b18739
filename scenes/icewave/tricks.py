"""Finds tricks in what a surfer does, and scores them."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.icewave import river
from tidewright.scenes.icewave.events import events_of
from tidewright.scenes.icewave.surfer import Phase, Surfer
from tidewright.scenes.icewave.surges import HALF_WIDTH, surges_of

TURNS = {"Carve": 60, "Bottom turn": 90, "Lip turn": 120, "Bank turn": 150}
AIRS = {"Air": 80, "Big air": 120, "Surge air": 200}
SPINS = {"180": 160, "360": 300, "540": 500, "720": 800}
TRICKS = TURNS | AIRS | SPINS
CARVE_SPEED = 1.5
"""A turn counts when the board has gone this fast across the river, first one way and then the other."""
TURN_TIME = 2.0
NEAR_BANK, NEAR_LIP, NEAR_TROUGH = 1.8, 1.7, 1.2
AIR_TIME, BIG_AIR_TIME = 0.4, 0.8
STANDING_SHARE = 0.3
"""What an air is worth if it neither crosses the river at carving speed nor clears a surge."""
SPRAY_POINTS = 30
"""A second, at full spray."""
COMBO_TIME, BEST_COMBO = 3.0, 5
REPEAT_SHARE, MEMORY = 0.5, 4
"""A trick is worth this share again for each time that it is among the last few."""
THRILLING_POINTS, BOREDOM = 3000.0, 0.15


class Score(tw.Component):
    tricks: int = 0
    spray: float = 0.0
    combo: int = 0
    """What the last trick was multiplied by, or 0 when no combo is going."""
    combo_time: float = 0.0
    """The seconds left in which to add to it."""
    recent: list[str] = []
    excitement: float = 0.0
    """The audience's, from 0 to 1."""
    way: int = 0
    """The way that it last crossed the river at speed: -1, 1, or 0 for neither."""
    turn_time: float = 0.0
    apex: tw.Vector2 = tw.Vector2()
    over_surge: bool = False

    @property
    def points(self) -> int:
        return self.tricks + int(self.spray)

    def award(self, trick: str, share: float = 1.0) -> int:
        """Score a trick, and return its points. The same again keeps a combo, but adds nothing to it."""
        if not self.combo or self.recent[-1:] != [trick]:
            self.combo = min(self.combo + 1, BEST_COMBO)
        points = round(TRICKS[trick] * share * tw.pow(REPEAT_SHARE, self.recent.count(trick)) * self.combo)
        self.tricks, self.combo_time = self.tricks + points, COMBO_TIME
        self.recent = [*self.recent, trick][-MEMORY:]
        self.thrill(points / THRILLING_POINTS)
        return points

    def thrill(self, amount: float) -> None:
        self.excitement = min(self.excitement + amount, 1.0)

    def break_combo(self) -> None:
        self.combo, self.combo_time = 0, 0.0


def turn_name(apex: tw.Vector2) -> str:
    if min(apex.x, river.WIDTH - apex.x) < NEAR_BANK:
        return "Bank turn"
    if apex.y < river.CREST_Y + NEAR_LIP:
        return "Lip turn"
    return "Bottom turn" if apex.y > river.TROUGH_Y - NEAR_TROUGH else "Carve"


def air_name(seconds: float, half_turns: int, *, over_surge: bool) -> str | None:
    if half_turns:
        return str(180 * min(half_turns, 4))
    if seconds < AIR_TIME:
        return None
    return "Surge air" if over_surge else "Big air" if seconds >= BIG_AIR_TIME else "Air"


def score_air(tree: tw.Tree, surfer: Surfer, score: Score, seconds: float, half_turns: int) -> None:
    if trick := air_name(seconds, half_turns, over_surge=score.over_surge):
        share = 1.0 if score.over_surge or abs(surfer.velocity.x) >= CARVE_SPEED else STANDING_SHARE
        events_of(tree).tricked.emit(surfer.seat, trick, score.award(trick, share))
        if half_turns > 1:
            tw.mark_event(f"Landed a {trick}")


class TrickSystem(tw.System):
    """Scores spray and turns, and runs the combo's clock. Airs are scored when they land."""

    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        for _, surfer, score in self.world.query(Surfer, Score):
            score.excitement *= 1 - BOREDOM * delta
            if surfer.phase is Phase.AIRBORNE:
                score.over_surge |= any(
                    abs(surge.y - surfer.position.y) < 0.5 and abs(surge.x - surfer.position.x) < HALF_WIDTH
                    for surge in surges_of(self.tree)
                )
            elif surfer.phase is Phase.RIDING:
                score.spray += SPRAY_POINTS * surfer.spray * delta
                score.over_surge, score.combo_time = False, score.combo_time - delta
                if score.combo_time <= 0:
                    score.break_combo()
                self._watch_turn(surfer, score, delta)
            else:
                score.way = 0

    def _watch_turn(self, surfer: Surfer, score: Score, delta: float) -> None:
        speed = surfer.velocity.x
        score.turn_time += delta
        if (surfer.position.x - score.apex.x) * score.way > 0:
            score.apex = surfer.position
        if abs(speed) >= CARVE_SPEED:
            way = 1 if speed > 0 else -1
            # Bouncing off a bank or a rival is over too quickly to be a turn.
            if way == -score.way and 0.3 < score.turn_time < TURN_TIME:
                trick = turn_name(score.apex)
                events_of(self.tree).tricked.emit(surfer.seat, trick, score.award(trick))
            score.way, score.turn_time, score.apex = way, 0.0, surfer.position
