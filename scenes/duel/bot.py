"""The duel's bots. They see what a player sees, and use a player's four actions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

import tidewright as tw
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.duel import Duel
from tidewright.scenes.duel.pearls import Pearl
from tidewright.scenes.duel.ships import Ship
from tidewright.scenes.duel.tactics import (
    LANDINGS,
    TARGETS,
    SeenSea,
    SeenShip,
    Skill,
    shot_worth,
    special_worth,
)


class Sight(NamedTuple):
    """What the screen shows one seat."""

    fighting: bool
    aim: float
    reload: float
    power: int
    sparing: bool
    """Whether its shots are counted."""
    sea: Callable[[], SeenSea]
    """Looks over the whole sea, which costs more."""


def look(duel: Duel, seat: int) -> Sight:
    castle = duel.castles[seat]
    fighting, sparing = duel.phase == "fight" and castle.shots_left != 0, castle.shots_left is not None
    return Sight(fighting, castle.aim, castle.reload, castle.power, sparing, partial(_see, duel, seat))


def _see(duel: Duel, seat: int) -> SeenSea:
    ships = duel.get_tree().world.view(Ship, tw.Transform, tw.Velocity)
    places, speeds = ships[tw.Transform.position][:, 0], ships[tw.Velocity.linear][:, 0]
    columns = ships[Ship.team], places, speeds, ships[Ship.star], ships[Ship.flood], ships[Ship.hauling]
    seen = list(map(SeenShip, *(column.tolist() for column in columns)))
    floes = [(floe.left, floe.right) for floe in duel.floes]
    pearls = [place.position.x for _, _, place in duel.get_tree().world.query(Pearl, tw.Transform)]
    bed = duel.sea.solver.bed[0].astype(float) + duel.sea.global_position.y
    depths = duel.level - tw.interp(LANDINGS, (np.arange(len(bed)) + 0.5) * duel.sea.cell_size, bed)
    season = duel.seasons.of_castle(seat)
    return SeenSea(seat, season, duel.ship_speed, seen, floes, pearls, duel.currents, depths)


SKILLS = {
    "easy": Skill(lead=0.85, error=1.3, hesitation=1.5),
    "normal": Skill(lead=1.0, error=0.7, hesitation=0.7, wary=True),
    "hard": Skill(lead=1.0, error=0.1, hesitation=0.0, uses_waves=True),
}
PLANS_AHEAD = 1.2
"""Seconds before a shot at which it starts to aim."""
RETHINK = 0.4
GOOD_SPECIAL, PATIENCE_WITH_POWER = 0.6, 16.0
"""How much more than a shot a cast must be worth, and the seconds in which that falls to nothing."""
GOOD_SHOT = 0.4
"""The worth that it waits for when its shots are counted."""
NEAR, ON_TARGET, GENTLY = 0.6, 0.12, 0.6
TICK = 1 / tw.TICK_RATE


class DuelBot(tw.Bot):
    """Picks a target now and then, and between times only moves its aim or rests, which costs little."""

    _target = tuning.WIDTH / 2
    _action = "fire"
    _error = _until_shot = _power_age = _since_plan = 0.0
    _rest = 0

    def think(self, look: Callable[[], Sight]) -> Mapping[str, float]:
        if self.level not in SKILLS:
            return super().think(look)
        self._since_plan += TICK
        self._power_age += TICK
        self._until_shot -= TICK
        if self._rest > 0:
            self._rest -= 1
            return {}
        sight, skill = look(), SKILLS[self.level]
        self._power_age = self._power_age if sight.power else 0.0
        if not sight.fighting:
            return self._rest_for(0.2)
        wait = max(sight.reload, self._until_shot)
        if self._since_plan >= RETHINK and not self._plan(sight, skill, wait):
            return self._rest_for(RETHINK / 2)
        off = self._target - sight.aim
        if abs(off) > ON_TARGET:
            return {"right" if off > 0 else "left": 1.0 if abs(off) > NEAR else GENTLY}
        if wait > 0:
            return self._rest_for(min(wait, RETHINK - self._since_plan))
        self._until_shot = tuning.RELOAD + self.rng.randf() * 2 * skill.hesitation
        self._error, self._since_plan = self.rng.randfn(0, skill.error), RETHINK
        return {self._action: 1.0}

    def _rest_for(self, seconds: float) -> Mapping[str, float]:
        self._rest = int(seconds * tw.TICK_RATE) - 1
        return {}

    def _plan(self, sight: Sight, skill: Skill, wait: float) -> bool:
        """Choose what to do next, and where. False if it is best to wait."""
        if wait > PLANS_AHEAD:
            return False
        sea = sight.sea()
        self._action, worth = "fire", shot_worth(sea, skill, wait)
        if sight.power:
            patience = max(1 - self._power_age / PATIENCE_WITH_POWER, 0.0) * (sight.power < tuning.MOST_POWER)
            if (special := special_worth(sea, skill, wait)).max() > worth.max() + GOOD_SPECIAL * patience:
                self._action, worth = "cast", special
        if worth.max() <= GOOD_SHOT * sight.sparing:
            return False
        best = float(TARGETS[worth.argmax()]) + self._error
        self._target, self._since_plan = tw.clamp(best, float(TARGETS[0]), float(TARGETS[-1])), 0.0
        return True
