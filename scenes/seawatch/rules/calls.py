"""Boats in distress: where their calls come from, how they drift, and when contact is lost."""

from __future__ import annotations

from collections.abc import Iterator

from tidewright import turns
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.state import LARGEST_GROUP, Call, Patrol

WESTERN_ROUTE = (17, 18, 27, 28, 41, 55, 70, 71)
CENTRAL_ROUTE = (76, 88, 112, 113, 114, 115, 116, 125, 126, 127, 128, 137)
EASTERN_ROUTE = (51, 68, 83, 84, 96, 107, 111, 121)
ROUTES = (WESTERN_ROUTE, CENTRAL_ROUTE, CENTRAL_ROUTE, EASTERN_ROUTE)
"""The hexes that calls come from. Half are on the central route."""
CONTACT = (6, 7, 8, 9)
"""The rounds for which a boat stays in contact."""
CALL_CHANCE = 22
"""In per cent, for each captain in each round, and for one more."""


def open_watch(patrol: Patrol, dice: turns.Dice) -> None:
    """Every route has a call, so that no home port starts without one."""
    for route in (WESTERN_ROUTE, CENTRAL_ROUTE, EASTERN_ROUTE):
        _hear(patrol, route, dice)


def drift(patrol: Patrol) -> Iterator[turns.Event]:
    """Between rounds, and before the weather changes, so that boats go where the chart said."""
    for call in list(patrol.calls):
        call.hex = patrol.drifted(call.hex)
        if call.last_round < patrol.round:
            patrol.calls.remove(call)
            patrol.unreached += 1
            yield ev.ContactLost(call.hex, call.people)


def listen(patrol: Patrol, dice: turns.Dice) -> Iterator[turns.Event]:
    for _ in range(len(patrol.ships) + 1):
        if dice.chance(CALL_CHANCE) and (call := _hear(patrol, dice.pick(ROUTES), dice)):
            yield ev.CallHeard(call.hex, call.people)


def _hear(patrol: Patrol, route: tuple[int, ...], dice: turns.Dice) -> Call | None:
    free = [number for number in route if all(call.hex != number for call in patrol.calls)]
    if not free:
        return None
    # Boats founder where the sea is rough.
    place = dice.pick([number for number in free for _ in range(1 + patrol.roughness_at(number))])
    patrol.calls.append(Call(place, dice.roll(LARGEST_GROUP), max(patrol.round, 1) + dice.pick(CONTACT) - 1))
    return patrol.calls[-1]
