"""Bot matches. The bots draft at random, so every toy meets every other."""

import itertools

import pytest

from tests.balance import Tally
from tests.scenes.ladders import blind_wins
from tidewright import turns
from tidewright.scenes.playtime import GAME
from tidewright.scenes.playtime.bot import Child
from tidewright.scenes.playtime.rules.catalog import TOYS
from tidewright.scenes.playtime.rules.playtime import Playtime

pytestmark = pytest.mark.slow
FIRST_SEED = 900_000


def contest(better, worse, matches):
    """They change seats each match, and a draw is not a win."""
    tally = Tally(f"{better} beats {worse}")
    for seed in range(FIRST_SEED, FIRST_SEED + matches):
        levels = [worse, better] if seed % 2 else [better, worse]
        tally.add(turns.play_out(Playtime(), Child, levels, seed).winner == seed % 2)
    return tally


def test_hard_beats_random():
    contest("hard", "random", 1000).check(least=0.85)


@pytest.mark.parametrize(("better", "worse"), list(itertools.pairwise(["hard", "normal", "easy", "random"])))
def test_the_levels_are_in_order(better, worse):
    tally = contest(better, worse, 200)
    print(tally)
    assert tally.interval[0] > 0.5


def test_neither_seat_nor_any_toy_is_favoured():
    first, toys = Tally("the first seat wins"), {kind: Tally(f"teams with the {kind} win") for kind in TOYS}
    for seed in range(FIRST_SEED, FIRST_SEED + 1000):
        state = turns.play_out(Playtime(), Child, ["hard", "hard"], seed).state
        if state.winner is not None:
            first.add(state.winner == 0)
            for toy in state.sides[0].toys + state.sides[1].toys:
                toys[toy.kind].add(toy.seat == state.winner)
    first.check(0.45, 0.55)
    for tally in toys.values():
        tally.check(0.4, 0.6)


def test_no_habit_wins_without_looking():
    def margin(state, seat):
        return state.sides[seat].knockouts - state.sides[1 - seat].knockouts

    wins = blind_wins(GAME, margin, range(FIRST_SEED, FIRST_SEED + 40))
    Tally("the best blind habit", sum(wins), len(wins)).check(most=0.15)
