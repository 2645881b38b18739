"""The state of a match, and what follows from a ship's own part of it."""

from __future__ import annotations

import functools
from typing import Any, Literal

from tidewright import turns
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.captains import CHARACTERS, Character
from tidewright.scenes.seawatch.rules.commands import Offer

Goods = tuple[int, int, int]
Phase = Literal["character", "port", "restock", "sail", "act", "reply", "over"]
Verdict = Literal["admitted", "refused", "broke through"]

GOODS = ("fuel", "food", "medicine")
SLOTS = 8
STONE = 10
"""People."""
GOAL = 10
"""Stones saved, less stones lost."""
LAST_ROUND = 50
FAIR_WEATHER_CHANCE = 30
CHANCES = (15, 20, 27, 36)
"""Of distress in per cent, by the sea's roughness."""
SEA_STATES = ("calm", "moderate", "rough", "very rough")
ROUGH, VERY_ROUGH = 2, 3
LARGEST_GROUP = 4
SIGHTINGS = ((90, 85, 75, 60), (45, 40, 30, 20))
"""The chance of finding a boat from the hex of its call, and from the next, by the roughness at the call."""
STAND_OFF = 15
"""Points of a central port's chance, for each round in which it has kept a ship waiting."""


def slots_for(goods: Goods, slot_size: int) -> int:
    return sum(-(-units // slot_size) for units in goods)


def shifted(goods: Goods, change: Goods, sign: int = 1) -> Goods:
    return goods[0] + sign * change[0], goods[1] + sign * change[1], goods[2] + sign * change[2]


def meal(people: int, food: int, ill: bool) -> tuple[int, int, bool]:
    """The people, the food and whether they are ill, after a round at sea."""
    if food >= people:
        return people, food - people, ill
    return (food, 0, food > 0) if ill else (people, 0, True)


class Ship(turns.State):
    character: str = ""
    home: int = 0
    hex: int = 0
    fuel: int = 0
    food: int = 0
    medicine: int = 0
    people: int = 0
    ill: bool = False
    docked: bool = True
    restocks: int = 0
    """Since it last entered a port."""
    last_port: int = 0
    broke_through: bool = False
    saved: int = 0
    lost: int = 0

    @property
    def traits(self) -> Character:
        return CHARACTERS[self.character]

    @property
    def hold(self) -> Goods:
        return self.fuel, self.food, self.medicine

    @hold.setter
    def hold(self, goods: Goods) -> None:
        self.fuel, self.food, self.medicine = goods

    @property
    def score(self) -> int:
        return self.saved - self.lost

    @property
    def ration(self) -> int:
        """The units that the port gives this round."""
        return max(self.traits.first_restock - 2 * self.restocks, 0)

    @property
    def allowance(self) -> int:
        """The ration; or after the last, one fuel for a ship that has none, so that it can leave."""
        return self.ration or int(self.fuel == 0)

    def may_enter(self, port: int) -> bool:
        return self.traits.returns_to_port or port != self.last_port

    def nearest_port(self, start: int) -> int:
        return next(port for port in board.ports_by_distance(start) if self.may_enter(port))

    def ends_on(self, to: int) -> int:
        """Where a move to a hex ends. A ship that stays at sea with no fuel is towed one hex instead."""
        if self.docked or self.fuel:
            return to
        return board.route(self.hex, self.nearest_port(self.hex))[:2][-1]

    def medicine_for(self, stones: int) -> int:
        return -(-stones // self.traits.stones_a_medicine)


class Storm(turns.State):
    """Its place, and its drift in a round, are in centimetres of the chart."""

    x: int
    y: int
    drift_x: int
    drift_y: int
    rounds_left: int


class Answer(turns.State):
    """What a port said to a ship with people aboard."""

    round: int
    port: int
    seat: int
    people: int
    ill: bool
    verdict: Verdict


class Call(turns.State):
    """A boat in distress, where it is thought to be."""

    hex: int
    people: int
    last_round: int
    """After it, contact is lost."""


class Season(turns.State):
    """A match of the board game."""

    ships: list[Ship]
    phase: Phase = "character"
    seat: int = 0
    round: int = 0
    asks: int = 0
    offers: int = 0
    offer: Offer | None = None
    quiet: dict[int, int] = {}
    """The last round in which each searched hex is quiet."""
    answers: list[Answer] = []
    storms: list[Storm] = []
    roughness: tuple[int, ...] = ()
    """Of each hex from the first, from 0 to 3. Empty with no weather."""
    sea: dict[str, Any] = {}
    """The water that decides the roughness. No view has it."""
    attitudes: dict[int, int] = {}
    """Each port's chance to admit, in per cent. No view has them."""

    def note(self, verdict: Verdict) -> None:
        """Log a port's answer to the ship whose turn it is."""
        ship = self.ships[self.seat]
        self.answers.append(Answer(self.round, ship.hex, self.seat, ship.people, ship.ill, verdict))

    def roughness_at(self, number: int) -> int:
        return self.roughness[number - 1] if self.roughness else 0

    def chance_at(self, number: int) -> int:
        """That a ship which ends its move there finds people in distress, in per cent."""
        if number in board.PORTS or number in self.quiet:
            return 0
        return CHANCES[self.roughness[number - 1]] if self.roughness else FAIR_WEATHER_CHANCE

    @property
    def barriers(self) -> frozenset[int]:
        """The hexes at which a move must end."""
        return frozenset()

    def reach(self, ship: Ship) -> int:
        return ship.traits.reach

    def passages(self, ship: Ship) -> dict[int, tuple[int, ...]]:
        return board.passages(ship.hex, self.reach(ship), self.barriers)

    def fuel_for(self, ship: Ship, to: int) -> int:
        return int(to != ship.hex)

    def stand_off(self, port: int) -> int:
        """What each round of waiting adds to a port's chance."""
        return 0

    def pressure(self, seat: int, port: int, now: int) -> int:
        """What a ship's waiting has added by a round, since it last landed people."""
        refused: set[int] = set()
        for answer in self.answers:
            if answer.seat != seat or answer.round >= now:
                continue
            if answer.verdict != "refused":
                refused.clear()
            elif answer.port == port:
                refused.add(answer.round)
        return self.stand_off(port) * len(refused)


class Patrol(Season):
    """A match with distress calls."""

    calls: list[Call] = []
    drift: tuple[int, ...] = ()
    """For each hex from the first, where a boat in it will be next round."""
    unreached: int = 0
    """The boats with which contact was lost."""

    def drifted(self, number: int, rounds: int = 1) -> int:
        """Beyond one round it is a forecast, since storms change the current."""
        for _ in range(rounds):
            number = self.drift[number - 1]
        return number

    def sighting(self, call: Call, start: int) -> int:
        away = board.distances(start)[call.hex]
        return 0 if away > 1 or start in board.PORTS else SIGHTINGS[away][self.roughness_at(call.hex)]

    def sought_from(self, number: int) -> Call | None:
        """The boat that a ship would search for there: the likeliest to be found, and then the oldest."""
        call = max(self.calls, key=lambda one: self.sighting(one, number), default=None)
        return call if call and self.sighting(call, number) else None

    def chance_at(self, number: int) -> int:
        call = self.sought_from(number)
        return self.sighting(call, number) if call else 0

    @property
    def barriers(self) -> frozenset[int]:
        return _rough_hexes(self.roughness)

    def reach(self, ship: Ship) -> int:
        """A strong engine is no help in a rough sea."""
        return Character.reach if ship.hex in self.barriers else ship.traits.reach

    def fuel_for(self, ship: Ship, to: int) -> int:
        return 0 if to == ship.hex else min(1 + (self.roughness_at(to) == VERY_ROUGH), ship.fuel)

    def stand_off(self, port: int) -> int:
        return STAND_OFF * (port in board.CENTRAL_PORTS)


@functools.lru_cache(maxsize=16)
def _rough_hexes(roughness: tuple[int, ...]) -> frozenset[int]:
    return frozenset(number for number, level in enumerate(roughness, 1) if level >= ROUGH)
