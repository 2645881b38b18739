"""Bots. Each weighs a move by how many people it could then expect to bring safely ashore."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch import outlook
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.loadouts import loadout
from tidewright.scenes.seawatch.rules.play import PITY, cannot_decline, exchange, partners
from tidewright.scenes.seawatch.rules.state import (
    FAIR_WEATHER_CHANCE,
    GOAL,
    LARGEST_GROUP,
    Goods,
    Season,
    Ship,
    meal,
)

IDLE_ROUND, HOMEWARD_ROUND, UNIT = 0.35, 0.1, 0.06
"""In stones: the cost of a round with no search and of one on the way to port, and the worth of goods."""
MEAN_GROUP = (1 + LARGEST_GROUP) / 2


@dataclass(frozen=True)
class Skill:
    shares: Goods
    least_stores: int
    """It stays in port for more while it has fewer units than this."""
    blur: float
    """How far its judgement of a move may be out, in stones."""
    minds_quiet: bool = True
    reads_sea: bool = False
    reads_log: bool = False


SKILLS = {
    "easy": Skill((4, 3, 3), 0, 0.9, minds_quiet=False),
    "normal": Skill((4, 4, 2), 12, 0.3),
    "hard": Skill((4, 9, 1), 14, 0.02, reads_sea=True, reads_log=True),
}


@functools.lru_cache(maxsize=1 << 16)
def _landing(
    people: int, food: int, ill: bool, rounds: int, percent: int, rise: int, asks: int, needed: int
) -> float:
    """The worth of reaching a port in so many rounds, and asking until it gives way."""
    worth = -HOMEWARD_ROUND * max(rounds - 1, 0) - IDLE_ROUND * (rounds > 0)
    aboard, unanswered = people, 1.0
    for _ in range(rounds):
        aboard, food, ill = meal(aboard, food, ill)
    for waited in range(8):
        refusal = tw.pow(1 - min(percent + rise * waited + PITY * ill, 100) / 100, asks) if aboard else 0.0
        gained = 2 * aboard - people
        worth += unanswered * (1 - refusal) * (needed + 1.5 if gained >= needed else gained)
        unanswered *= refusal
        worth -= unanswered * IDLE_ROUND
        aboard, food, ill = meal(aboard, food, ill)
    return worth + unanswered * (2 * aboard - people)


class Captain(turns.Bot):
    """Plays the board game."""

    def choose(self, view: Season, legal: Sequence[turns.Command]) -> turns.Command:
        if self.level not in SKILLS or view.phase in ("character", "port"):
            return self.rng.pick(legal)
        self.skill, self.season, ship = SKILLS[self.level], view, view.ships[self.seat]
        if view.phase == "restock":
            return self._restock(ship)
        self.odds = {
            port: self._odds(port) + view.pressure(self.seat, port, view.round) for port in board.PORTS
        }
        if view.offer is not None:
            return do.Reply(self._gains(view.offer)[1] > 0)
        if view.phase == "act":
            return self._act(ship, legal)
        return self._sail(ship, legal)

    def _restock(self, ship: Ship) -> do.Restock:
        return loadout(ship, self.skill.shares, self.rules.slot_size)

    def _sail(self, ship: Ship, legal: Sequence[turns.Command]) -> turns.Command:
        if ship.docked and ship.allowance and sum(ship.hold) < self.skill.least_stores:
            return do.Stay()
        return max(legal, key=lambda move: self._weigh(ship, move) + self.skill.blur * self.rng.randf())

    def _odds(self, port: int) -> int:
        """In per cent, rounded so that `_landing` has seen most of them before."""
        if self.skill.reads_log:
            return 5 * round(20 * outlook.admission(self.season, port))
        refusals = sum(one.port == port and one.verdict == "refused" for one in self.season.answers[-8:])
        return max((35 if port in board.CENTRAL_PORTS else 60) - 10 * refusals, 10)

    def _homeward(self, ship: Ship, at: int, fuel: int, found: int = 0, arrived: bool = False) -> float:
        """The worth of making for the best port from a hex, with `found` more stones aboard."""
        traits, aboard, worths = ship.traits, ship.people + found, []
        ill = ship.ill or ship.medicine < ship.medicine_for(found)
        surprise = traits.breaks_through and not ship.broke_through and aboard >= 4
        ports = [at] if arrived else [one for one in board.ports_by_distance(at) if ship.may_enter(one)]
        for port in ports[:3]:
            rounds = max(self._rounds(at, port, fuel, traits.reach), not arrived)
            chances = 90 if surprise else self.odds[port], self.season.stand_off(port), traits.asks
            worths.append(_landing(aboard, ship.food, ill, rounds, *chances, GOAL - ship.score))
            if not fuel:  # the tug does not ask where to go
                break
        return max(worths)

    def _rounds(self, start: int, end: int, fuel: int, reach: int) -> int:
        return outlook.rounds_to_cover(board.distances(start)[end], fuel, reach)

    def _chance(self, at: int) -> float:
        if self.skill.reads_sea:
            return self.season.chance_at(at) / 100
        return 0.0 if self.skill.minds_quiet and not self.season.chance_at(at) else FAIR_WEATHER_CHANCE / 100

    def _weigh(self, ship: Ship, move: turns.Command) -> float:
        to = move.to if isinstance(move, do.Sail) else ship.ends_on(ship.hex)
        fuel = ship.fuel - 1 if isinstance(move, do.Sail) else ship.fuel
        if ship.docked and to == ship.hex:
            return -9.0
        if to in board.PORTS and ship.may_enter(to):
            return self._homeward(ship, to, fuel, arrived=True) + UNIT * fuel
        chance = 0.0 if to in board.PORTS else self._chance(to)
        rescue = math.fsum(self._homeward(ship, to, fuel, found) for found in range(1, LARGEST_GROUP + 1))
        worth = (1 - chance) * self._homeward(ship, to, fuel) + chance * rescue / LARGEST_GROUP
        if self.skill.reads_sea and fuel > 1 and ship.people < 3:
            onward = max(map(self.season.chance_at, board.within(to, ship.traits.reach)))
            worth += 0.5 * MEAN_GROUP * (onward - FAIR_WEATHER_CHANCE) / 100
        return worth + UNIT * fuel

    def _act(self, ship: Ship, legal: Sequence[turns.Command]) -> turns.Command:
        if do.BreakThrough() in legal:
            starving = outlook.survivors(ship.people, ship.food, ship.ill, 1) < ship.people
            if starving or ship.people >= 4 or ship.score + ship.people >= GOAL:
                return do.BreakThrough()
        if do.Ask() in legal:
            return do.Ask()
        return (None if self.season.offers else self._best_offer(ship)) or do.EndTurn()

    def _gains(self, offer: do.Offer) -> tuple[float, float]:
        """What an exchange is worth to the captain who offers it, and to the other."""
        before = self.season.ships[self.season.seat], self.season.ships[offer.to]
        after = dataclasses.replace(before[0]), dataclasses.replace(before[1])
        exchange(*after, offer)
        mine, theirs = (self._worth(new) - self._worth(old) for new, old in zip(after, before, strict=True))
        return mine, theirs

    def _worth(self, ship: Ship) -> float:
        stores = UNIT * sum(ship.hold)
        return stores if ship.docked else stores + self._homeward(ship, ship.hex, ship.fuel)

    def _best_offer(self, ship: Ship) -> do.Offer | None:
        """One that helps this ship, and that the other has reason to take."""
        wishes = [(0, 0, 0, stones) for stones in range(1, ship.people + 1)]
        for units in (1, 2, 3):
            wishes += [(units + 1, -units, 0, 0), (0, -units, units + 1, 0), (0, -2 * units, 0, 1)]
            wishes += [(-1, units, 0, 0), (-1, 0, units, 0)]
        best, least = None, 0.15
        for offer in (do.Offer(to, *wish) for to in partners(self.season) for wish in wishes):
            if not self.rules.check(self.season, self.seat, offer):
                mine, theirs = self._gains(offer)
                # People are never sent to starve on a ship that cannot refuse them.
                forced = cannot_decline(self.season.ships[offer.to], offer) and mine + theirs > 0
                if mine > least and (theirs > 0 or forced):
                    best, least = offer, mine
        return best
