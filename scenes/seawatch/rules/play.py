"""The rules: whose turn it is, what they may do, and what comes of it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping

from tidewright import turns
from tidewright.scenes.seawatch.rules import board, calls, current, tasks, weather
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.captains import CHARACTERS
from tidewright.scenes.seawatch.rules.loadouts import LOADOUTS, loadout
from tidewright.scenes.seawatch.rules.refusals import PHASES, dealing, refusal
from tidewright.scenes.seawatch.rules.state import (
    GOAL,
    LARGEST_GROUP,
    LAST_ROUND,
    STONE,
    Patrol,
    Season,
    Ship,
    meal,
    shifted,
)

Events = Iterator[turns.Event]

QUIET_ROUNDS = 4
FALL_A_STONE, RISE_A_ROUND, PITY = 5, 2, 10
"""Points of a port's chance: for people landed, for a round in which nobody asks, and for the ill."""
SAMPLE_OFFERS = ((1, -1, 0, 0), (-1, 1, 0, 0), (0, 1, -1, 0), (0, 0, 0, 1), (0, 0, 0, -1), (0, 2, 0, 1))


def first_attitudes(port: int) -> range:
    return range(10, 51) if port in board.CENTRAL_PORTS else range(30, 91)


def exchange(ship: Ship, other: Ship, offer: do.Offer) -> None:
    ship.hold, other.hold = shifted(ship.hold, offer.goods, -1), shifted(other.hold, offer.goods)
    if offer.people:
        giver, taker = (ship, other) if offer.people > 0 else (other, ship)
        giver.people, taker.people = giver.people - abs(offer.people), taker.people + abs(offer.people)
        giver.ill, taker.ill = giver.ill and giver.people > 0, taker.ill or giver.ill


def cannot_decline(other: Ship, offer: do.Offer) -> bool:
    return other.traits.takes_everyone and offer.people > 0 and min(offer.goods) >= 0


def partners(season: Season) -> list[int]:
    return [seat for seat in range(len(season.ships)) if not dealing(season, seat)]


class Seawatch(turns.Rules[Season]):
    commands = tuple(kind for kinds, _ in PHASES.values() for kind in kinds)

    def __init__(self, seats: int = 4, options: Mapping[str, str] | None = None) -> None:
        super().__init__(seats, options)
        self.slot_size = int(self.options.get("slots", "4"))
        self.has_weather = self.options.get("weather", "on") == "on"
        self.has_calls = self.options.get("rules", "calls") == "calls"
        self.task = tasks.TASKS.get(self.options.get("challenge", ""))
        self.last_round = self.task.last_round if self.task else LAST_ROUND

    def start(self, dice: turns.Dice) -> Season:
        if self.task:
            return self.task.lay_out()
        season = (Patrol if self.has_calls else Season)([Ship() for _ in range(self.seats)])
        season.attitudes = {port: dice.pick(first_attitudes(port)) for port in board.PORTS}
        self._change_weather(season, dice)
        if isinstance(season, Patrol):
            calls.open_watch(season, dice)
        return season

    def _change_weather(self, state: Season, dice: turns.Dice) -> None:
        flow = weather.blow(state, dice) if self.has_weather else 0
        if isinstance(state, Patrol):
            state.drift = current.drifts(flow)

    def waiting(self, state: Season) -> list[int]:
        return [] if state.phase == "over" else [state.offer.to if state.offer else state.seat]

    def legal(self, state: Season, seat: int) -> list[turns.Command]:
        """All of them, but for restocking and offers, of which there is a sample."""
        ship = state.ships[seat]
        found: list[turns.Command]
        match state.phase:
            case "character":
                found = [*map(do.ChooseCharacter, CHARACTERS)]
            case "port":
                found = [*map(do.ChoosePort, board.HOME_PORTS)]
            case "restock":
                orders = [loadout(ship, shares, self.slot_size) for shares in LOADOUTS.values()]
                found = [*dict.fromkeys([*orders, do.Restock()])]
            case "sail":
                return [do.Stay(), *map(do.Sail, state.passages(ship) if ship.fuel else ())]
            case "act":
                offers = [do.Offer(to, *amounts) for to in partners(state) for amounts in SAMPLE_OFFERS]
                found = [do.Ask(), do.BreakThrough(), *offers, do.EndTurn()]
            case _:
                found = [do.Reply(True), do.Reply(False)]
        return [command for command in found if not self.check(state, seat, command)]

    def check(self, state: Season, seat: int, command: turns.Command) -> str:
        return refusal(state, command, self.slot_size)

    def apply(self, state: Season, seat: int, command: turns.Command, dice: turns.Dice) -> Events:
        ship = state.ships[seat]
        match command:
            case do.ChooseCharacter(character):
                ship.character = character
                state.phase, state.seat = ("character", seat + 1) if seat + 1 < self.seats else ("port", seat)
                yield ev.CharacterChosen(seat, character)
            case do.ChoosePort(port):
                ship.home = ship.hex = ship.last_port = port
                state.seat = max(seat - 1, 0)
                yield ev.PortChosen(seat, port)
                if seat == 0:
                    state.round = 1
                    yield ev.RoundBegan(1, state.roughness)
                    yield from _begin_turn(state, 0)
            case do.Restock():
                ship.hold = shifted(ship.hold, command.goods)
                ship.restocks = ship.restocks + 1
                state.phase = "sail"
                yield ev.Restocked(seat, command.goods)
            case do.Sail() | do.Stay():
                yield from _move(state, command.to if isinstance(command, do.Sail) else None, dice)
            case do.Ask():
                yield from _ask(state, dice)
            case do.BreakThrough():
                ship.broke_through = True
                yield from _enter(state, broke_through=True)
            case do.Offer():
                state.offers, state.offer, state.phase = state.offers + 1, command, "reply"
                yield ev.Offered(seat, command)
                if cannot_decline(state.ships[command.to], command):
                    yield from _settle_offer(state, accepted=True)
            case do.Reply(accept):
                yield from _settle_offer(state, accept)
        if self._is_decided(state):
            yield from self._end_season(state)
        elif isinstance(command, do.EndTurn) or (state.phase == "act" and not self._has_choice(state)):
            yield from self._next_turn(state, dice)

    def _is_decided(self, state: Season) -> bool:
        if self.task:
            return self.task.done(state) or bool(self.task.failure(state))
        return state.ships[state.seat].score >= GOAL

    def _has_choice(self, state: Season) -> bool:
        return bool(partners(state)) or not self.check(state, state.seat, do.Ask())

    def _next_turn(self, state: Season, dice: turns.Dice) -> Events:
        seat = (state.seat + 1) % self.seats
        if seat == 0:
            if state.round == self.last_round:
                yield from self._end_season(state)
                return
            asked = {answer.port for answer in state.answers if answer.round == state.round}
            for port in state.attitudes.keys() - asked:
                state.attitudes[port] = min(state.attitudes[port] + RISE_A_ROUND, 100)
            state.round += 1
            state.quiet = {number: last for number, last in state.quiet.items() if last >= state.round}
            if isinstance(state, Patrol):
                yield from calls.drift(state)
            if not self.task:
                self._change_weather(state, dice)
            yield ev.RoundBegan(state.round, state.roughness)
            if isinstance(state, Patrol) and not self.task:
                yield from calls.listen(state, dice)
        yield from _begin_turn(state, seat)
        if self.task and self.task.failure(state):
            yield from self._end_season(state)

    def _end_season(self, state: Season) -> Events:
        state.phase = "over"
        yield ev.SeasonEnded(self.winner(state))

    def winner(self, state: Season) -> int | None:
        """The best score, and then the most saved. A lone captain must reach the goal."""
        if self.task:
            return 0 if self.task.done(state) else None
        standings = [(ship.score, ship.saved) for ship in state.ships]
        best = max(standings)
        if standings.count(best) > 1 or (self.seats == 1 and best[0] < GOAL):
            return None
        return standings.index(best)

    def view(self, state: Season, seat: int | None) -> Season:
        return turns.copy_state(dataclasses.replace(state, attitudes={}, sea={}))

    def highlight(self, event: turns.Event) -> str:
        if isinstance(event, ev.Entered) and event.landed:
            return f"{event.landed * STONE} people safe in {board.PORTS[event.port]}"
        return f"{event.lost * STONE} people lost" if isinstance(event, ev.Fed) and event.lost else ""


def _begin_turn(season: Season, seat: int) -> Events:
    ship = season.ships[seat]
    season.seat, season.asks, season.offers = seat, 0, 0
    season.phase = "restock" if ship.docked and ship.allowance else "sail"
    yield ev.TurnBegan(seat)
    if ship.people:
        people, food, ill = meal(ship.people, ship.food, ship.ill)
        fed = ev.Fed(seat, ship.food - food, ill and not ship.ill, ship.people - people)
        ship.people, ship.food, ship.ill, ship.lost = people, food, ill, ship.lost + fed.lost
        yield fed


def _move(season: Season, to: int | None, dice: turns.Dice) -> Events:
    ship, start = season.ships[season.seat], season.ships[season.seat].hex
    season.phase = "act"
    if to is not None:
        way = season.passages(ship)[to]
        ship.hex, ship.fuel, ship.docked = to, ship.fuel - season.fuel_for(ship, to), False
        yield ev.Moved(season.seat, way)
    elif ship.docked:
        return
    elif ship.ends_on(start) != start:
        ship.hex = ship.ends_on(start)
        yield ev.Moved(season.seat, (start, ship.hex), towed=True)
    if ship.hex not in board.PORTS:
        yield from _search(season, dice)
    elif not ship.may_enter(ship.hex):
        yield ev.Barred(season.seat, ship.hex)
    elif not ship.people:
        yield from _enter(season)


def _search(season: Season, dice: turns.Dice) -> Events:
    """With distress calls, a ship that is near none is on passage, and does not search."""
    ship = season.ships[season.seat]
    chance = season.chance_at(ship.hex)
    report = ev.Searched(season.seat, ship.hex, season.roughness_at(ship.hex), chance)
    if not isinstance(season, Patrol):
        season.quiet.setdefault(ship.hex, season.round + QUIET_ROUNDS)
        yield (
            _take_aboard(ship, report, dice.roll(LARGEST_GROUP)) if chance and dice.chance(chance) else report
        )
    elif call := season.sought_from(ship.hex):
        if dice.chance(chance):
            season.calls.remove(call)
            report = _take_aboard(ship, report, call.people)
        yield report


def _take_aboard(ship: Ship, report: ev.Searched, found: int) -> ev.Searched:
    needed = ship.medicine_for(found)
    used = needed if ship.medicine >= needed else 0
    report = dataclasses.replace(report, found=found, medicine=used, fell_ill=not used and not ship.ill)
    ship.people, ship.medicine, ship.ill = ship.people + found, ship.medicine - used, ship.ill or not used
    return report


def _ask(season: Season, dice: turns.Dice) -> Events:
    ship = season.ships[season.seat]
    season.asks += 1
    chance = (
        season.attitudes[ship.hex] + PITY * ship.ill + season.pressure(season.seat, ship.hex, season.round)
    )
    if not ship.people or dice.chance(chance):
        yield from _enter(season)
    else:
        season.note("refused")
        yield ev.Refused(season.seat, ship.hex)


def _enter(season: Season, broke_through: bool = False) -> Events:
    ship = season.ships[season.seat]
    if landed := ship.people:
        season.note("broke through" if broke_through else "admitted")
        season.attitudes[ship.hex] = max(season.attitudes[ship.hex] - FALL_A_STONE * landed, 0)
    ship.saved, ship.people, ship.ill = ship.saved + landed, 0, False
    ship.docked, ship.restocks, ship.last_port = True, 0, ship.hex
    yield ev.Entered(season.seat, ship.hex, landed, broke_through)


def _settle_offer(season: Season, accepted: bool) -> Events:
    offer, season.offer, season.phase = season.offer, None, "act"
    assert offer is not None
    if accepted:
        exchange(season.ships[season.seat], season.ships[offer.to], offer)
    yield (ev.Traded if accepted else ev.Declined)(season.seat, offer)
