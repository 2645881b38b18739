"""Finds tricks in what a surfer does."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.icewave import peak, river
from tidewright.scenes.icewave.events import events_of
from tidewright.scenes.icewave.floes import floes_of
from tidewright.scenes.icewave.riding import BANK_ROOM
from tidewright.scenes.icewave.score import AT_PEAK, BOREDOM, Score
from tidewright.scenes.icewave.surfer import Phase, Surfer
from tidewright.scenes.icewave.surges import HALF_WIDTH, surges_of

CARVE_SPEED = 1.5
"""A turn counts when the board has gone this fast across the river, first one way and then the other."""
TURN_TIME = 2.0
NEAR_BANK, NEAR_LIP, NEAR_TROUGH = 1.8, 1.7, 1.2
AIR_TIME, BIG_AIR_TIME = 0.4, 0.8
STANDING_SHARE = 0.3
"""What an air is worth if it neither crosses the river at carving speed nor clears something."""
GRAB_TIME, TUBE_TIME = 0.25, 1.2
TUBE_Y = river.CREST_Y + 2.1
SPRAY_REACH, SOAK_TIME = 2.2, 0.3
"""Spray carries so many metres, and so many seconds of it soak a bank."""
OVER_ICE = 1.1


def turn_name(apex: tw.Vector2) -> str:
    if min(apex.x, river.WIDTH - apex.x) < NEAR_BANK:
        return "Bank turn"
    if apex.y < river.CREST_Y + NEAR_LIP:
        return "Lip turn"
    return "Bottom turn" if apex.y > river.TROUGH_Y - NEAR_TROUGH else "Carve"


def air_names(score: Score, seconds: float, half_turns: int) -> list[str]:
    """One air may clear something, spin and grab."""
    if seconds < AIR_TIME and not half_turns:
        return []
    names = ["Ice hop"] * score.over_ice + ["Surge air"] * score.over_surge
    names += [str(180 * min(half_turns, 4))] * bool(half_turns)
    names += ["Nose grab" if score.grabbing > 0 else "Tail grab"] * (abs(score.grabbing) >= GRAB_TIME)
    return names or ["Big air" if seconds >= BIG_AIR_TIME else "Air"]


def score_air(tree: tw.Tree, surfer: Surfer, score: Score, seconds: float, half_turns: int) -> None:
    earned = score.over_surge or score.over_ice or abs(surfer.velocity.x) >= CARVE_SPEED
    share = 1.0 if earned else STANDING_SHARE
    for trick in air_names(score, seconds, half_turns):
        _award(tree, surfer, score, trick, share * (1 - surfer.stagger))
    if half_turns > 1:
        tw.mark_event(f"Landed a {180 * min(half_turns, 4)}")


def _award(tree: tw.Tree, surfer: Surfer, score: Score, trick: str, share: float = 1.0) -> None:
    share *= AT_PEAK if peak.is_at_peak(tree, surfer.position.x) else 1
    events_of(tree).tricked.emit(surfer.seat, trick, score.award(trick, share))


class TrickSystem(tw.System):
    """Scores what is done on the water, and runs the combo's clock. Airs are scored when they land."""

    stage = tw.Stage.COLLIDE

    def update(self, delta: float) -> None:
        for _, surfer, score in self.world.query(Surfer, Score):
            score.excitement *= 1 - BOREDOM * delta
            if surfer.phase is Phase.AIRBORNE:
                self._watch_air(surfer, score, delta)
                continue
            score.over_surge, score.over_ice, score.grabbing = False, False, 0.0
            if surfer.phase is not Phase.RIDING:
                score.way, score.tube_time, score.soaking = 0, 0.0, 0.0
                continue
            score.combo_time -= delta
            if score.combo and score.combo_time <= 0:
                events_of(self.tree).cashed.emit(surfer.seat, score.cash())
            self._watch_spray(surfer, score, delta)
            self._watch_tube(surfer, score, delta)
            self._watch_turn(surfer, score, delta)

    def _watch_air(self, surfer: Surfer, score: Score, delta: float) -> None:
        place, score.tube_time = surfer.position, 0.0
        score.over_surge |= any(
            abs(surge.y - place.y) < 0.5 and abs(surge.x - place.x) < HALF_WIDTH
            for surge in surges_of(self.tree)
        )
        score.over_ice |= any(floe.position.distance_to(place) < OVER_ICE for floe in floes_of(self.tree))
        if surfer.leapt and surfer.crouch > 0.5 and abs(surfer.lean.y) > 0.6:
            score.grabbing += delta if surfer.lean.y > 0 else -delta

    def _watch_spray(self, surfer: Surfer, score: Score, delta: float) -> None:
        score.add_spray(surfer.spray * delta)
        to_bank = surfer.position.x if surfer.carve > 0 else river.WIDTH - surfer.position.x
        before = score.soaking
        score.soaking = before + surfer.spray * delta if to_bank < SPRAY_REACH and surfer.spray > 0.5 else 0.0
        if before < SOAK_TIME <= score.soaking:
            _award(self.tree, surfer, score, "Soaker")

    def _watch_tube(self, surfer: Surfer, score: Score, delta: float) -> None:
        inside = (
            surfer.crouch > 0.7 and surfer.face_y < TUBE_Y and peak.is_at_peak(self.tree, surfer.position.x)
        )
        score.tube_time = score.tube_time + delta if inside else 0.0
        if score.tube_time >= TUBE_TIME:
            score.tube_time = 0.0
            _award(self.tree, surfer, score, "Tube")

    def _watch_turn(self, surfer: Surfer, score: Score, delta: float) -> None:
        speed, place = surfer.velocity.x, tw.Vector2(surfer.position.x, surfer.face_y)
        score.turn_time += delta
        if not BANK_ROOM < place.x < river.WIDTH - BANK_ROOM:
            score.way = 0  # a bounce is no turn
            return
        if (place.x - score.apex.x) * score.way > 0:
            score.apex = place
        if abs(speed) >= CARVE_SPEED:
            way = 1 if speed > 0 else -1
            # Bouncing off a rival is over too quickly to be a turn.
            if way == -score.way and 0.3 < score.turn_time < TURN_TIME:
                _award(self.tree, surfer, score, turn_name(score.apex))
            score.way, score.turn_time, score.apex = way, 0.0, place
