"""What a captain can foresee from what everyone knows. The warnings and the bots both use it."""

from __future__ import annotations

import math
from collections.abc import Iterator

import tidewright as tw
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules.play import FALL_A_STONE, PITY, RISE_A_ROUND, first_attitudes
from tidewright.scenes.seawatch.rules.refusals import BARRED
from tidewright.scenes.seawatch.rules.state import STONE, Season, Ship, meal

SHUT_OUT, STRANDING, HUNGER = range(3)
"""How grave each danger is. Starvation is graver still, by one for each stone lost."""


def rounds_to_cover(distance: int, fuel: int, reach: int) -> int:
    """Under power while the fuel lasts, and then under tow."""
    return -(-distance // reach) if fuel * reach >= distance else fuel + distance - fuel * reach


def survivors(people: int, food: int, ill: bool, rounds: int) -> int:
    for _ in range(rounds):
        people, food, ill = meal(people, food, ill)
    return people


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def rations(ship: Ship) -> str:
    """A day is a round."""
    if not ship.people:
        return f"{ship.food} food"
    days = ship.food // ship.people
    return f"food for {counted(days, 'day')}" if days else "too little food"


def warnings(season: Season, ship: Ship, to: int) -> list[str]:
    """The dangers of ending this round on a hex, the gravest first. They allow for no later rough sea."""
    return [words for _, words in _dangers(season, ship, to)]


def peril(season: Season, ship: Ship, to: int) -> list[int]:
    """Orders moves from the safest: by their gravest danger, and then by their next."""
    return [gravity for gravity, _ in _dangers(season, ship, to)]


def _dangers(season: Season, ship: Ship, to: int) -> Iterator[tuple[int, str]]:
    if ship.docked and to == ship.hex:
        return
    fuel, to = ship.fuel - season.fuel_for(ship, to), ship.ends_on(to)
    port = ship.nearest_port(to)
    distance, reach, name = board.distances(to)[port], ship.traits.reach, board.PORTS[port]
    rounds = rounds_to_cover(distance, fuel, reach)
    if lost := ship.people - survivors(ship.people, ship.food, ship.ill, rounds):
        yield HUNGER + lost, f"Starvation: {lost * STONE} people would die before you reach {name}."
    elif ship.people * rounds > ship.food:
        yield HUNGER, f"Hunger: the food would run out before you reach {name}."
    if fuel * reach < distance:
        needed, left = -(-distance // reach), fuel or "none"
        yield STRANDING, f"Stranding: {name} is {needed} fuel from there, and you would have {left}."
    if to in board.PORTS and not ship.may_enter(to):
        yield SHUT_OUT, BARRED


def next_meal(ship: Ship) -> str:
    """What another round at sea would cost, if anything."""
    people, _, ill = meal(ship.people, ship.food, ship.ill)
    if people < ship.people:
        return f"If the ship stays at sea, {(ship.people - people) * STONE} people will starve next round."
    return "If the ship stays at sea, the food will run out and all will fall ill." * (ill and not ship.ill)


def admission(season: Season, port: int) -> float:
    """The likely chance that a port admits people now, by Bayes' rule from the answers that it has given."""
    starts = first_attitudes(port)[::5]
    weights, asked, landed = [1.0] * len(starts), set[int](), 0

    def chances(now: int, pity: int) -> list[float]:
        drift = RISE_A_ROUND * (max(now, 1) - 1 - len(asked - {now})) - FALL_A_STONE * landed + pity
        return [tw.clamp((start + drift) / 100, 0.01, 0.99) for start in starts]

    for answer in season.answers:
        if answer.port == port:
            refused = answer.verdict == "refused"
            if answer.verdict != "broke through":
                waiting = season.pressure(answer.seat, port, answer.round)
                for index, chance in enumerate(chances(answer.round, PITY * answer.ill + waiting)):
                    weights[index] *= 1 - chance if refused else chance
            asked |= {answer.round} - {0}  # a challenge's log starts before its first round
            landed += 0 if refused else answer.people
    weighted = [weight * chance for weight, chance in zip(weights, chances(season.round, 0), strict=True)]
    return math.fsum(weighted) / math.fsum(weights)
