"""What the bots see, and how they fare. The slow tests print the figures in docs/engine/balance.md."""

import statistics
from collections import Counter

import pytest

import tidewright as tw
from tests.balance import Tally
from tests.scenes.campus.positions import FOXES, HARES, MICE, OWLS, YORK, match, move
from tidewright import turns
from tidewright.scenes.campus.bot import Strategist
from tidewright.scenes.campus.rules import Conquest
from tidewright.scenes.campus.state import TEAMS

SEEDS = range(50_000, 51_000)


def choice(referee, level="hard"):
    bot = Strategist(referee.rules, FOXES, level, tw.RandomNumberGenerator(1))
    return bot.choose(referee.view(FOXES), referee.legal(FOXES))


def play(levels, seed, **options):
    return turns.play_out(Conquest(4, options), Strategist, levels, seed).state


def one_against_three(level, others, seeds):
    wins = Tally(f"one {level} among {others}")
    for seed in seeds:
        wins.add(play([level if seat == seed % 4 else others for seat in range(4)], seed).winner == seed % 4)
    return wins


def test_hard_sees_an_open_landmark_two_moves_away():
    referee = match({"Derwent": (FOXES, 5), "Heslington Hall": (OWLS, 0), "St Paul's Church": (OWLS, 5)})
    assert choice(referee) == move("Derwent", "Topiary")


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_takes_long_odds_to_stop_a_win(level):
    pieces = {"Library": (OWLS, 3), "Sports Centre": (OWLS, 5), "Alcuin": (FOXES, 4)}
    referee = match({**pieces, "Halifax": (MICE, 1), "Biology": (HARES, 1)}, moves=1)
    assert choice(referee, level) == move("Alcuin", "Library")


def test_hard_beats_random_in_a_small_sample():
    one_against_three("hard", "random", range(12)).check(least=0.7)


@pytest.mark.slow
def test_hard_beats_random():
    one_against_three("hard", "random", SEEDS).check(least=0.7)


@pytest.mark.slow
@pytest.mark.parametrize(("level", "others"), [("easy", "random"), ("normal", "easy"), ("hard", "normal")])
def test_each_level_beats_the_one_below(level, others):
    print(wins := one_against_three(level, others, SEEDS))
    assert wins.interval[0] > 0.25


@pytest.mark.slow
@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_among_equal_bots_every_start_seat_and_place_in_the_order_is_fair(level):
    states = [play([level] * 4, seed) for seed in SEEDS]
    won = [state for state in states if state.winner is not None]
    print(
        f"{level}: median {statistics.median(state.round for state in states)} rounds,",
        Counter(s.ending for s in states),
    )
    wins = Counter(YORK.sectors[state.starts[state.winner]].name for state in won)
    wins.update(TEAMS[state.winner] for state in won)
    wins.update(f"turn {(state.winner - state.first) % 4 + 1}" for state in won)
    tallies = [Tally(f"{level}, {name}", count, len(states)) for name, count in sorted(wins.items())]
    print(*tallies, sep="\n")
    assert len(tallies) == 12 and all(0.18 <= tally.share <= 0.32 for tally in tallies)


@pytest.mark.slow
def test_bots_mostly_fight_to_the_end_without_domination():
    states = [play(["normal"] * 4, seed, domination="off") for seed in SEEDS[:300]]
    print(f"median {statistics.median(state.round for state in states)} rounds")
    Tally("won by conquest", sum(state.ending == "conquest" for state in states), len(states)).check(
        least=0.5
    )
