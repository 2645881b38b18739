"""What the bots see, and how they fare. The slow tests print the figures in docs/engine/balance.md."""

import copy
import dataclasses
import statistics
from collections import Counter

import pytest

import tidewright as tw
from tests.balance import Tally
from tests.scenes.campus.positions import FOXES, HARES, MICE, OWLS, YORK, match, move
from tests.scenes.ladders import blind_wins
from tidewright import turns
from tidewright.scenes.campus import GAME
from tidewright.scenes.campus.bot import Strategist
from tidewright.scenes.campus.rules import Conquest
from tidewright.scenes.campus.state import TEAMS

SEEDS = range(50_000, 51_000)


def choice(referee, level="hard"):
    bot = Strategist(referee.rules, FOXES, level, tw.RandomNumberGenerator(1))
    return bot.choose(referee.view(FOXES), referee.legal(FOXES))


def play(levels, seed, **options):
    return turns.play_out(Conquest(4, options), Strategist, levels, seed).state


def one_against_three(level, others, seeds, **options):
    wins = Tally(f"one {level} among {others}")
    for seed in seeds:
        wins.add(
            play([level if seat == seed % 4 else others for seat in range(4)], seed, **options).winner
            == seed % 4
        )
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
    one_against_three("hard", "random", SEEDS[:60]).check(least=0.7)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "others", "matches"), [("easy", "random", 40), ("normal", "easy", 60), ("hard", "normal", 240)]
)
@pytest.mark.parametrize("lake", ["calm", "gales"])
def test_each_level_beats_the_one_below(level, others, matches, lake):
    print(lake, wins := one_against_three(level, others, SEEDS[:matches], lake=lake))
    assert wins.interval[0] > 0.25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "lake", "matches"),
    [("easy", "calm", 1000), ("normal", "calm", 1000), ("hard", "calm", 1000), ("normal", "gales", 500)],
)
def test_among_equal_bots_every_start_seat_and_place_in_the_order_is_fair(level, lake, matches):
    states = [play([level] * 4, seed, lake=lake) for seed in SEEDS[:matches]]
    won = [state for state in states if state.winner is not None]
    print(
        f"{level}, {lake}: median {statistics.median(state.round for state in states)} rounds,",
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
    states = [play(["normal"] * 4, seed, domination="off") for seed in SEEDS[:40]]
    print(f"median {statistics.median(state.round for state in states)} rounds")
    Tally("won by conquest", sum(state.ending == "conquest" for state in states), len(states)).check(
        least=0.5
    )


@pytest.mark.slow
def test_on_mill_pond_every_start_seat_and_place_in_the_order_is_fair():
    states = [play(["normal"] * 4, seed, map="mill_pond") for seed in SEEDS]
    won = [state for state in states if state.winner is not None]
    print(f"median {statistics.median(state.round for state in states)} rounds")
    wins = Counter(state.chart.sectors[state.starts[state.winner]].name for state in won)
    wins += Counter(TEAMS[state.winner] for state in won)
    wins += Counter(f"place {(state.winner - state.first) % 4 + 1}" for state in won)
    assert len(wins) == 12
    for name, count in wins.items():
        Tally(name, count, len(states)).check(0.18, 0.32)


@pytest.mark.slow
def test_heeding_the_gales_changes_moves_and_wins_matches():
    wins, changed = (
        Tally("one that heeds the forecast among three that do not"),
        Tally("moves that it changed"),
    )

    class OnlyOneHeeds(Strategist):
        def choose(self, view, legal):
            heedless = dataclasses.replace(view, flood=[])
            if self.seat != seed % 4:
                return super().choose(heedless, legal)
            twin = Strategist(self.rules, self.seat, self.level, copy.deepcopy(self.rng))
            command = super().choose(view, legal)
            changed.add(command != twin.choose(heedless, legal))
            return command

    for seed in SEEDS[:200]:
        referee = turns.play_out(Conquest(4, {"lake": "gales"}), OnlyOneHeeds, ["normal"] * 4, seed)
        wins.add(referee.winner == seed % 4)
    print(wins, changed, sep="\n")
    assert wins.interval[0] > 0.25 and changed.share > 0.1


@pytest.mark.slow
def test_no_habit_wins_without_looking():
    wins = blind_wins(GAME, lambda state, seat: state.owners.count(seat), SEEDS[:40])
    Tally("the best blind habit", sum(wins), len(wins)).check(most=0.15)
