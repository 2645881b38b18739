"""Seeded random games: what must hold after every command."""

import dataclasses
import random

import numpy as np
import pytest

import tidewright as tw
from tidewright import turns
from tidewright.scenes.seawatch.navigator import Navigator
from tidewright.scenes.seawatch.rules import board
from tidewright.scenes.seawatch.rules import commands as do
from tidewright.scenes.seawatch.rules import events as ev
from tidewright.scenes.seawatch.rules.play import Seawatch
from tidewright.scenes.seawatch.rules.refusals import OFFERS_A_TURN
from tidewright.scenes.seawatch.rules.state import LAST_ROUND, SLOTS, VERY_ROUGH, Patrol, slots_for

MOST_COMMANDS = 8 + 4 * LAST_ROUND * (5 + 2 * OFFERS_A_TURN)


def any_command(rng):
    def amounts(count):
        return [rng.choice((0, 0, 0, 1, 1, -1, -1, 2, 3, -4, 9, 10**12)) for _ in range(count)]

    return rng.choice(
        (
            do.ChooseCharacter(rng.choice(("doctor", "", "Seawolfe"))),
            do.ChoosePort(rng.choice((4, 90, 0))),
            do.Restock(*amounts(3)),
            do.Sail(rng.randint(-2, 143)),
            do.Sail("4"),
            do.Offer(rng.randint(-1, 4), *amounts(4)),
            *(do.Stay(), do.Ask(), do.BreakThrough(), do.Reply(True), do.EndTurn()),
        )
    )


def facts(referee):
    state = referee.state
    return repr(dataclasses.replace(state, sea={}, answers=state.answers[-1:])), referee.dice.rolled


class Ledger:
    """Counts from the events alone what the ships should hold between them."""

    def __init__(self):
        self.goods, self.found, self.saved, self.lost = np.zeros(3, int), 0, 0, 0
        self.adrift = 0

    def note(self, event, fuel, doubled):
        """`fuel` is the ship's before the command, and `doubled` has the hexes that take two."""
        match event:
            case ev.Restocked():
                self.goods += event.goods
            case ev.Moved():
                self.goods[0] -= 0 if event.towed else min(1 + (event.way[-1] in doubled), fuel)
            case ev.Fed():
                self.goods[1] -= event.eaten
                self.lost += event.lost
            case ev.Searched():
                self.goods[2] -= event.medicine
                self.found += event.found
                self.adrift -= event.found
            case ev.CallHeard():
                self.adrift += event.people
            case ev.ContactLost():
                self.adrift -= event.people
            case ev.Entered():
                self.saved += event.landed

    def check(self, ships, slot_size):
        columns = zip(*((*one.hold, one.people, one.saved, one.lost) for one in ships), strict=True)
        aboard = self.found - self.saved - self.lost
        assert [*map(sum, columns)] == [*self.goods.tolist(), aboard, self.saved, self.lost]
        for one in ships:
            assert min(*one.hold, one.people) >= 0 and slots_for(one.hold, slot_size) <= SLOTS
            assert one.people or not one.ill
            assert not one.docked or (not one.people and one.hex in (0, *board.PORTS))


def play_at_random(seed, seen):
    """One in nine has weather, which is most of a game's cost."""
    rng, ledger = random.Random(seed), Ledger()
    options = {"weather": "off" if seed % 9 else "on", "slots": rng.choice("45")}
    rules = Seawatch(1 + seed % 4, options | {"rules": "board" if seed % 5 in (0, 2) else "calls"})
    referee = turns.Referee(rules, seed)
    state, has_calls = referee.state, isinstance(referee.state, Patrol)
    ledger.adrift = sum(call.people for call in state.calls) if has_calls else 0
    for count in range(MOST_COMMANDS):
        if referee.over:
            return count
        (seat,) = referee.waiting
        command, sender = any_command(rng), rng.choice((seat, seat, rng.randrange(rules.seats)))
        if reason := referee.check(sender, command):
            if rng.random() < 0.1:
                before = facts(referee)
                with pytest.raises(turns.IllegalCommandError) as error:
                    referee.play(sender, command)
                assert (str(error.value), facts(referee)) == (reason, before)
            assert reason.endswith(".")
            command = rng.choice(referee.legal(seat))
        fuel, doubled = state.ships[seat].fuel, ()
        if has_calls and isinstance(command, do.Sail) and state.roughness_at(command.to) == VERY_ROUGH:
            doubled = (command.to,)
        for event in referee.play(seat, command):
            ledger.note(event, fuel, doubled)
            seen.add(type(event))
        ledger.check(state.ships, rules.slot_size)
        if has_calls:
            assert ledger.adrift == sum(call.people for call in state.calls)
            assert not any(call.hex in board.PORTS for call in state.calls)
    raise AssertionError(f"Game {seed} did not end.")


def check_games(seeds):
    seen = set()
    commands = sum(play_at_random(seed, seen) for seed in seeds)
    print(f"{len(seeds)} random games, {commands} commands")
    assert seen == {
        *ev.ShipEvent.__subclasses__(),
        ev.RoundBegan,
        ev.CallHeard,
        ev.ContactLost,
        ev.SeasonEnded,
    }


def test_a_few_random_games_conserve_people_and_goods_and_end():
    check_games(range(1, 10))


@pytest.mark.slow
def test_hundreds_of_random_games_conserve_people_and_goods_and_end():
    check_games(range(1000, 1400))


@pytest.mark.parametrize("seed", range(2))
def test_nothing_that_a_seat_or_a_bot_is_given_depends_on_the_attitudes(seed):
    rules, asked = Seawatch(4, {"weather": "off"}), 0
    referee = turns.Referee(rules, seed)
    while not referee.over:
        (seat,) = referee.waiting
        other = turns.copy_state(referee.state)
        other.attitudes = {port: (attitude + 37) % 100 for port, attitude in other.attitudes.items()}
        twin = turns.Referee(rules, state=other)
        twin._position.dice = turns.copy_state(referee.dice)
        given = [(one.view(seat), one.view(None), one.legal(seat)) for one in (referee, twin)]
        assert given[0] == given[1]
        assert given[0][0].attitudes == {}
        command = Navigator(rules, seat, "hard", tw.RandomNumberGenerator(seed)).choose(*given[0][::2])
        events, twins = referee.play(seat, command), twin.play(seat, command)
        if isinstance(command, do.Ask):  # whose answer is a yes or a no, and no more
            asked += 1
            assert vars(events[0]).keys() <= {"seat", "port", "landed", "broke_through"}
        else:
            assert events == twins
    assert asked > 3


def test_a_view_shares_nothing_with_the_state():
    referee = turns.Referee(Seawatch(2))
    view, before = referee.view(0), facts(referee)
    view.ships[0].fuel, view.storms[0].x, view.quiet[1] = 9, 0, 1
    assert (view.sea, facts(referee)) == ({}, before)
