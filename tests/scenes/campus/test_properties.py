"""Random legal games keep their invariants, refuse what is illegal, and end."""

import random
from collections import Counter

import pytest

from tidewright import turns
from tidewright.scenes.campus import state as s
from tidewright.scenes.campus.rules import Conquest

OPTIONS = [
    {"map": name, "domination": on, "lake": lake}
    for lake in ("calm", "gales")
    for name in ("york", "mill_pond")
    for on in ("on", "off")
]
MOST_COMMANDS = s.LAST_ROUND * 4 * s.MOVES_A_TURN


def follow(units, event):
    """Keep a second record of the units, {sector: (seat, level)}, from the events alone."""
    match event:
        case s.Spawned(sector, seat):
            assert sector not in units
            units[sector] = seat, 1
        case s.Moved(source, target):
            assert target not in units
            units[target] = units.pop(source)
        case s.Swapped(source, target):
            assert units[source][0] == units[target][0]
            units[source], units[target] = units[target], units[source]
        case s.Captured(sector, seat):
            units[sector] = seat, min(units[sector][1] + 1, 5)
        case s.Flooded(sectors):
            for sector in sectors:
                units.pop(sector, None)
        case s.Fought():
            assert all(1 <= roll <= 5 + level for roll, level in zip(event.rolls, event.levels, strict=True))
            del units[event.target if event.won else event.source]


def try_illegal(referee, rng, legal):
    state, count = referee.state, len(referee.state.levels)
    seat = rng.choice([state.seat, rng.randrange(4)])
    command = s.Move(rng.choice([*state.units(seat), rng.randint(-1, count)]), rng.randint(-1, count))
    if seat != state.seat or command not in legal:
        before = turns.copy_state(state), referee.dice.rolled
        with pytest.raises(turns.IllegalCommandError, match=r"^[A-Z].+\.$"):
            referee.play(seat, command)
        assert (referee.state, referee.dice.rolled) == before


def play_randomly(seed):
    rng, referee = random.Random(seed), turns.Referee(Conquest(4, OPTIONS[seed % len(OPTIONS)]), seed)
    units = {start: (seat, 1) for seat, start in enumerate(referee.state.starts)}
    for _ in range(MOST_COMMANDS):
        (seat,) = referee.waiting
        legal = referee.legal(seat)
        if rng.random() < 0.2:
            try_illegal(referee, rng, legal)
        for event in referee.play(seat, rng.choice(legal)):
            follow(units, event)
        state = referee.state
        assert units == {n: (state.owners[n], level) for n, level in enumerate(state.levels) if level}
        alive = {seat for seat, _ in units.values()} | {state.owners[n] for n in state.chart.landmarks}
        assert alive == set(state.order(0)) == set(state.owners) - {s.NOBODY}
        if referee.over:
            assert referee.winner in alive or (referee.winner, state.ending) == (None, "time")
            assert referee.check(seat, s.Pass()) == "The match is over."
            return state.ending
        assert state.seat in alive and state.moves in (1, 2)
    raise AssertionError(f"Seed {seed} has not ended.")


def test_a_few_random_games():
    assert {play_randomly(seed) for seed in range(24)} == {"conquest", "domination", "time"}


@pytest.mark.slow
def test_hundreds_of_random_games():
    endings = Counter((seed % len(OPTIONS), play_randomly(seed)) for seed in range(1000, 1320))
    for (kind, ending), count in sorted(endings.items()):
        print(OPTIONS[kind], ending, count)
    assert {ending for kind, ending in endings if kind % 2} <= {"conquest", "time"}
