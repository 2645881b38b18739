"""The duel's bots. They see what a player sees, and use a player's three actions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.ships import Ship


@dataclass(frozen=True)
class Sight:
    aim: float
    reload: float
    teams: NDArray[np.int64]
    places: NDArray[np.float64]


def look(duel: Duel, seat: int) -> Sight:
    castle, ships = duel.castles[seat], duel.get_tree().world.view(Ship, tw.Transform)
    return Sight(
        castle.aim, castle.reload, ships[Ship.team].copy(), ships[tw.Transform.position][:, 0].copy()
    )


@dataclass(frozen=True)
class Skill:
    lead: float
    """The share of a ship's travel during the flight that it allows for."""
    error: float
    """The deviation of its aim, in metres."""
    hesitation: float
    """The longest wait, in seconds, after the mortar is ready."""
    cares_for_friends: bool
    uses_waves: bool = False


SKILLS = {
    "easy": Skill(lead=0.6, error=1.5, hesitation=2.0, cares_for_friends=False),
    "normal": Skill(lead=0.9, error=0.8, hesitation=1.0, cares_for_friends=True),
    "hard": Skill(lead=1.0, error=0.1, hesitation=0.0, cares_for_friends=True, uses_waves=True),
}
TARGETS = np.arange(tuning.NEAREST_AIM, tuning.WIDTH - tuning.NEAREST_AIM + 0.01, 0.25)
# About how far a miss carries a ship beside it, and the distance at which that has halved, in metres.
WAVE_PUSH, WAVE_REACH = 2.5, 9.0
WORTH_OF_A_METRE = 0.04
RETHINK_TICKS = 15
PLANS_AHEAD = 1.0
"""Seconds before the mortar is ready at which it starts to aim."""


class DuelBot(tw.Bot):
    _target = tuning.WIDTH / 2
    _error = _patience = 0.0
    _ticks = 0

    def think(self, look: Callable[[], Sight]) -> Mapping[str, float]:
        if self.level not in SKILLS:
            return super().think(look)
        skill, sight = SKILLS[self.level], look()
        self._ticks += 1
        if sight.reload > PLANS_AHEAD:
            self._error, self._patience = self.rng.randfn(0, skill.error), self.rng.randf() * skill.hesitation
            return {}
        if self._ticks % RETHINK_TICKS == 0:
            best = float(TARGETS[np.argmax(self._worth(sight, skill))]) + self._error
            self._target = min(max(best, float(TARGETS[0])), float(TARGETS[-1]))
        if sight.reload == 0:
            self._patience -= 1 / tw.TICK_RATE
        off = self._target - sight.aim
        if abs(off) > tuning.AIM_SPEED / tw.TICK_RATE * 0.6:
            return {"right" if off > 0 else "left": 1.0}
        return {"fire": 1.0} if self._patience < 0 else {}

    def _worth(self, sight: Sight, skill: Skill) -> NDArray[np.float64]:
        """For each target, the expected harm to the enemy less that to friends."""
        way = np.where(sight.teams == 0, 1.0, -1.0)
        time = np.array([tuning.flight_time(self.seat, x) + sight.reload for x in TARGETS.tolist()])[:, None]
        spread = np.array([tuning.scatter(self.seat, x) for x in TARGETS.tolist()])[:, None]
        places = sight.places + way * tuning.SHIP_SPEED * time * skill.lead
        reach, offset = tuning.SHIP_SIZE[0] / 2, places - TARGETS[:, None]
        overlap = np.minimum(offset + reach, spread) - np.maximum(offset - reach, -spread)
        chance = np.maximum(overlap, 0.0) / (2 * spread)
        progress = 0.5 + way * (places - tuning.WIDTH / 2) / (tuning.WIDTH - 2 * tuning.SHORE)
        threat = np.where(progress < 1, 0.2 + progress * progress, 0.0)
        side = np.where(sight.teams == self.seat, -1.0 * skill.cares_for_friends, 1.0)
        # Among equal chances, prefer to have the ship in the middle of the band.
        worth = ((chance - 0.01 * np.abs(offset) * (chance > 0)) * threat * side).sum(axis=1)
        if skill.uses_waves:
            set_back = -way * np.sign(offset) * WAVE_PUSH / (1 + (offset / WAVE_REACH) ** 2)
            miss = 1 - np.minimum(chance.sum(axis=1), 1.0)
            worth += miss * (set_back * WORTH_OF_A_METRE * threat * side).sum(axis=1)
        return np.asarray(worth)
