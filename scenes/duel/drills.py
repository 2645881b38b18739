"""The scripts of the challenges in which the player is the only gunner."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.pearls import Pearl
from tidewright.scenes.duel.ships import Ship, launch_ship

if TYPE_CHECKING:
    from tidewright.scenes.duel.duel import Duel

PLAYER, ENEMY = 0, 1
LAST_WAVE = 6.0
"""Seconds after the last shot by which it has done all that it will."""


@dataclass(frozen=True)
class Drill:
    seconds: float
    enemies: tuple[float, ...] = ()
    """The x at which each starts. One that is beyond its harbour is launched when it would have got there."""
    friends: tuple[float, ...] = ()
    pearls: tuple[tuple[float, float], ...] = ()
    """The time and the x of each."""
    season: int = tuning.SUMMER
    power: int = 0
    shots: int | None = None
    starred: bool = False
    """Whether the enemies have stars."""

    def lay_out(self, duel: Duel) -> None:
        duel.clear_sea()
        duel.seasons.start_in(self.season)
        duel.deadline = self.seconds
        duel.castles[PLAYER].power, duel.castles[PLAYER].shots_left = self.power, self.shots
        duel.castles[ENEMY].shots_left = 0
        self._launch(duel, -1e9, 0.0)

    def run(self, duel: Duel, delta: float) -> bool:
        """False once it is over."""
        now, castle, world = duel.phase_time, duel.castles[PLAYER], duel.get_tree().world
        waiting = self._launch(duel, now - delta, now)
        for time, x in self.pearls:
            waiting += time > now
            if now - delta < time <= now:
                duel.raise_pearl(x)
        if castle.shots_left == 0:
            duel.deadline = min(duel.deadline, now + LAST_WAVE)
        teams = world.view(Ship)[Ship.team].tolist()
        afloat = ENEMY in teams if self.enemies else teams
        return now < duel.deadline and bool(waiting or afloat or world.query(Pearl))

    def _launch(self, duel: Duel, since: float, now: float) -> int:
        """Those that have fallen due. Returns how many are still to come."""
        world, waiting = duel.get_tree().world, 0
        for team, fleet in ((PLAYER, self.friends), (ENEMY, self.enemies)):
            for x in fleet:
                due = (tuning.HARBOUR - tuning.from_edge(team, x)) / tuning.SHIP_SPEED
                waiting += due > now
                if since < due <= now:
                    place = tuning.from_edge(team, tuning.HARBOUR) if due > 0 else x
                    ship = launch_ship(world, team, place, duel.ship_speed, duel.level)
                    world.get(ship, Ship).star = self.starred and team == ENEMY
        return waiting


def pairs(*leaders: float, way: int = 1) -> tuple[float, ...]:
    """Each leader with a second ship astern, which for the enemy is to the right."""
    return tuple(x + way * astern for x in leaders for astern in (0.0, 3.3))


DRILLS = {
    "range": Drill(40, enemies=(22, 29, 36, 43, 50, 57), shots=7),
    "friends": Drill(35, enemies=(24, 30, 36, 42, 48, 54), friends=(20, 13, 6, -1, -8), shots=7),
    "waves": Drill(40, enemies=pairs(24, 37, 50), shots=4),
    "backwash": Drill(40, enemies=pairs(27, 39, 51), friends=pairs(17, 4, -9, way=-1), shots=5),
    "convoy": Drill(21, friends=(8,)),
    "pearls": Drill(32, pearls=((0.1, 18), (5, 21), (10, 19), (15, 24), (20, 20))),
    "lightning": Drill(
        25, enemies=(*pairs(26, 38), 45), friends=pairs(19, 9, way=-1), season=tuning.FALL, power=2, shots=3
    ),
    "reef": Drill(45, enemies=pairs(28, 38, 48, 58), shots=6),
    "deep": Drill(45, enemies=pairs(27, 38, 49), starred=True),
}
