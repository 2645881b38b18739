"""The bot under either rules. With distress calls, it also weighs the boats that it could go on to reach."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from tidewright import turns
from tidewright.scenes.seawatch.bot import UNIT, Captain
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules.loadouts import loadout
from tidewright.scenes.seawatch.rules.state import Call, Goods, Patrol, Season, Ship, meal, shifted

RESERVE = 3
"""The food that it leaves out of its plans for a call, against an empty search or a refusal."""
PASSAGE_ROUND, HEX, NEXT_DAY = 0.16, 0.02, 0.9
"""In stones, the cost of a round and of a hex on the way to a call; and what a round's delay leaves of it."""


@dataclass(frozen=True)
class Seamanship:
    shares: Goods
    blur: float
    haste: float
    """What it adds to a call's worth for an empty ship, and so how readily it sails far or ill stocked."""
    reads_current: bool = True
    looks_round: bool = False
    """Whether it allows for rough seas on the way, and leaves a call to a nearer ship."""


SEAMANSHIP = {
    "easy": Seamanship((4, 3, 3), 1.5, 0.5, reads_current=False),
    "normal": Seamanship((5, 6, 2), 0.45, 0.5),
    "hard": Seamanship((5, 8, 2), 0.0, 0.0, looks_round=True),
}


def _need_near(patrol: Patrol, port: int) -> int:
    """The stones that are calling from a port's waters, less those that other ships there will take."""
    near = board.within(port, 7)
    calling = sum(call.people for call in patrol.calls if call.hex in near)
    return calling - 3 * sum(ship.home in near for ship in patrol.ships)


class Navigator(Captain):
    def choose(self, view: Season, legal: Sequence[turns.Command]) -> turns.Command:
        if view.phase == "port" and isinstance(view, Patrol) and self.level == "hard":
            ports = [one for one in legal if isinstance(one, do.ChoosePort)]
            return max(ports, key=lambda one: _need_near(view, one.port))
        return super().choose(view, legal)

    def _restock(self, ship: Ship) -> do.Restock:
        if not isinstance(self.season, Patrol):
            return super()._restock(ship)
        return loadout(ship, SEAMANSHIP[self.level].shares, self.rules.slot_size)

    def _rounds(self, start: int, end: int, fuel: int, reach: int) -> int:
        rounds = super()._rounds(start, end, fuel, reach)
        if SEAMANSHIP[self.level].looks_round and (barriers := self.season.barriers) and 0 < rounds < 4:
            return max(rounds, board.moves_from(end, reach, barriers)[start])
        return rounds

    def _sail(self, ship: Ship, legal: Sequence[turns.Command]) -> turns.Command:
        if not isinstance(self.season, Patrol):
            return super()._sail(ship, legal)
        self.patrol, self.seamanship = self.season, SEAMANSHIP[self.level]
        calls = self.patrol.calls
        if self.rules.task:  # where no boat may be left, so the most urgent comes first
            calls = sorted(calls, key=lambda call: call.last_round)[:1]
        self.tracks = [(call, self._track(call)) for call in calls]
        self._answers: dict[tuple[int, int, int, int], float] = {}
        blur = self.seamanship.blur
        return max(legal, key=lambda move: self._worth_of(ship, move) + blur * self.rng.randf())

    def _track(self, call: Call) -> list[int]:
        """Where it expects the boat, from this round to its last."""
        rounds = range(call.last_round - self.patrol.round + 1)
        return [self.patrol.drifted(call.hex, later * self.seamanship.reads_current) for later in rounds]

    def _worth_of(self, ship: Ship, move: turns.Command) -> float:
        to = move.to if isinstance(move, do.Sail) else ship.ends_on(ship.hex)
        fuel = ship.fuel - (self.patrol.fuel_for(ship, to) if isinstance(move, do.Sail) else 0)
        if to in board.PORTS and ship.may_enter(to) and ship.people:
            return self._homeward(ship, to, fuel, arrived=True) + UNIT * fuel
        if (ship.docked and to == ship.hex) or (to in board.PORTS and ship.may_enter(to)):
            restocks = ship.restocks if ship.docked and to == ship.hex else 0
            stocked = dataclasses.replace(ship, fuel=fuel, restocks=restocks)
            stocked.hold = shifted(stocked.hold, self._restock(stocked).goods)
            idle = -9.0 if self.rules.task and not ship.docked else 0.0
            return max(idle, self._onward(stocked, to, stocked.fuel)) + UNIT * min(stocked.fuel, fuel + 2)
        worth = max(self._homeward(ship, to, fuel), self._onward(ship, to, fuel))
        if (call := self.patrol.sought_from(to)) and any(call is one for one, _ in self.tracks):
            rescue = self._homeward(ship, to, fuel, call.people)
            worth += (rescue - worth) * self.patrol.sighting(call, to) / 100
        return worth + UNIT * fuel

    def _onward(self, ship: Ship, at: int, fuel: int) -> float:
        """The worth of going on from a hex to the best of the calls."""
        best, reach, distances = -99.0, ship.traits.reach, board.distances(at)
        for index, (call, track) in enumerate(self.tracks):
            for rounds, place in enumerate(track[1:], 1):
                if distances[place] > reach * min(rounds, fuel):
                    continue
                if (moves := self._rounds(at, place, fuel, reach)) <= min(rounds, fuel):
                    key = index, rounds, fuel - moves, ship.food
                    if key not in self._answers:
                        self._answers[key] = self._answer(ship, call, place, rounds, fuel - moves)
                    best = max(best, self._answers[key] - HEX * distances[place])
                    if fuel - moves > 1:  # otherwise a later meeting may save the fuel to get home
                        break
        return best + self.seamanship.haste * (not ship.people)

    def _answer(self, ship: Ship, call: Call, place: int, rounds: int, fuel: int) -> float:
        """The worth of meeting a boat at a hex in so many rounds, and then making for port."""
        later, chance = dataclasses.replace(ship, food=max(ship.food - RESERVE, 0)), 1.0
        for _ in range(rounds):
            later.people, later.food, later.ill = meal(later.people, later.food, later.ill)
            chance *= NEXT_DAY
        if self.seamanship.looks_round:
            for other in self.patrol.ships:
                nearer = board.distances(other.hex)[place] < rounds * other.traits.reach
                chance *= 0.5 if other is not ship and nearer and other.people < 3 else 1.0
        found, missed = (self._homeward(later, place, fuel, people) for people in (call.people, 0))
        return missed + chance * (found - missed) - PASSAGE_ROUND * rounds - (ship.people - later.people) * 2
