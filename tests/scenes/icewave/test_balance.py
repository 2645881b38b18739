"""Bot matches and scripted riders. The slow cases use seeds on which nothing was tuned."""

import random
import statistics
from collections import Counter

import pytest

from tests.balance import Tally
from tests.scenes.icewave.riverside import SlowHands, heard, match, place
from tidewright.scenes.icewave import ride, river
from tidewright.scenes.icewave.challenges import RUN_TIME

slow = pytest.mark.slow
AT_A_BANK, RIVERS = 1.5, list(river.REACHES)


def seeds(count):
    return range(1000, 1000 + count)


@pytest.mark.parametrize(("assist", "limit"), [("off", 10), ("on", 15)])
@pytest.mark.parametrize("runs", [1, pytest.param(30, marks=slow)])
def test_with_no_input_a_surfer_soon_falls(runs, assist, limit):
    fell, times = Tally(f"with assist {assist}, no input falls within {limit} s"), []
    for seed in seeds(runs):
        with match("solo", assist, RIVERS[seed % 3], seed=seed) as game:
            rng = random.Random(seed)
            if seed % 4:  # the marks alone give only two starts
                place(game, 0, rng.uniform(3, 9), rng.uniform(6.8, 8.4), speed=rng.uniform(-0.5, 0.5))
            while not game.scene.falls and game.scene.clock < limit:
                game.step()
            fell.add(game.scene.falls)
            times.append(game.scene.clock)
    print(f"after {min(times):.1f} to {max(times):.1f} s, median {statistics.median(times):.1f}")
    fell.check(least=1.0)


@pytest.mark.parametrize(("runs", "seconds"), [(1, 14), pytest.param(10, RUN_TIME, marks=slow)])
def test_unassisted_hard_rides_the_whole_run_and_reaches_both_banks(runs, seconds):
    rode, points = Tally(f"hard rides {seconds:g} s and reaches both banks"), []
    for seed in seeds(runs):
        with match("solo", "off", seed=seed, players="bot:hard") as game:
            run, places = game.scene, []
            while not run.falls and not game.tree.finished and run.clock < seconds:
                game.step()
                places.append(run.surfers[0].position.x)
            rode.add(not run.falls and min(places) < AT_A_BANK and max(places) > river.WIDTH - AT_A_BANK)
            points.append(run.scores[0].points)
    print(f"median score {statistics.median(points):.0f}")
    rode.check(least=0.9)


def lasts(assist, seed, limit):
    with match("solo", assist, seed=seed) as game:
        hands = SlowHands(game, seed)
        while not game.scene.falls and not game.tree.finished and game.scene.clock < limit:
            hands.step()
        return game.scene.clock


def test_with_assist_a_late_and_noisy_rider_lasts_twenty_seconds():
    assert lasts("on", 1, 20.0) >= 20


@slow
def test_with_assist_late_and_noisy_riders_last_twenty_seconds_at_the_median():
    helped, alone = ([lasts(assist, seed, 30.0) for seed in seeds(9)] for assist in ("on", "off"))
    for name, times in (("with assist", helped), ("without", alone)):
        lasted = Tally("last 20 s", sum(time >= 20 for time in times), len(times))
        print(f"{name}: median {statistics.median(times):.1f} s; {lasted}")
    assert statistics.median(helped) >= 20 and statistics.median(helped) > statistics.median(alone)


def contest(levels, matches):
    """How often the first level wins, on each river by turns. Every match must end within ten whole bouts."""
    won, causes = Tally(" beats ".join(levels)), Counter()
    for seed in seeds(matches):
        seat = seed % 2
        players = ",".join(f"bot:{level}" for level in (levels[::-1] if seat else levels))
        with match("versus", reach=RIVERS[seed % 3], seed=seed, players=players) as game:
            falls = heard(game, "fell")
            game.step_until(lambda game=game: game.tree.finished, round(10 * ride.BOUT_LIMIT * 60))
            won.add(game.tree.winner == seat)
            causes.update(cause for _, cause in falls)
    print(f"falls {dict(causes.most_common())}")
    return won


def test_hard_wins_a_deciding_bout_against_random():
    with match("versus", seed=1000, players="bot:hard,bot:random") as game:
        game.scene.wins = (2, 2)
        game.step_until(lambda: game.tree.finished, round(ride.BOUT_LIMIT * 60) + 2)
        assert game.tree.winner == 0


@slow
def test_hard_beats_random():
    contest(("hard", "random"), 12).check(least=0.85)


def equal_bouts(reach):
    won, lengths, unused = Tally(f"{reach}: seat 0 wins a bout"), [], iter(seeds(99))
    while won.total < 90:
        with match("versus", reach=reach, seed=next(unused), players="bot:normal,bot:normal") as game:
            versus, ended = game.scene, heard(game, "bout_ended")
            versus.events.bout_ended.connect(lambda _, at=versus: lengths.append(at.clock), transient=True)
            game.step_until(lambda game=game: game.tree.finished, round(10 * ride.BOUT_LIMIT * 60))
            for winner in (winner for (winner,) in ended if winner >= 0):
                won.add(winner == 0)
    print(f"bouts last {[round(length, 1) for length in statistics.quantiles(lengths)]} s at the quartiles")
    won.check(0.4, 0.6)
    assert 10 <= statistics.median(lengths) <= 25
    return won


@slow
def test_equal_bots_win_as_often_from_each_seat_in_short_bouts():
    rivers = [equal_bouts(reach) for reach in RIVERS]
    bout = sum(won.share * won.total for won in rivers) / sum(won.total for won in rivers)
    # A match magnifies an edge: it is won by three bouts to none, one or two.
    assert 0.4 <= bout**3 * (1 + 3 * (1 - bout) + 6 * (1 - bout) ** 2) <= 0.6


@slow
@pytest.mark.parametrize("levels", [("hard", "normal"), ("normal", "easy"), ("easy", "random")], ids="-".join)
def test_the_levels_are_in_order(levels):
    contest(levels, 18).check(least=0.6)
