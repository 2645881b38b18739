"""Bot matches on every sea: each level beats the one below, waves pay, and blind play does not."""

import dataclasses
import functools
import statistics

import numpy as np
import pytest

import tidewright as tw
from tests.balance import Tally
from tests.blind_play import best_habit, blind_match, habits
from tidewright.matches.match import Match
from tidewright.scenes.duel import REALTIME, bot, waters
from tidewright.scenes.duel.ships import Ship

LONGEST_BOUT = 240.0
ONLY_HITS = "hard, aiming only for hits"
SEAS = list(waters.SEAS)
SERIES = {
    ("normal", "easy"): range(2000, 2024),
    ("hard", "normal"): range(5200, 5224),
    ("hard", ONLY_HITS): range(1000, 1036),
    ("easy", "random"): range(3000, 3012),
    ("hard", "random"): range(4000, 4012),
}


@pytest.fixture(autouse=True)
def only_hits(monkeypatch):
    monkeypatch.setitem(bot.SKILLS, ONLY_HITS, dataclasses.replace(bot.SKILLS["hard"], uses_waves=False))


def options_for(seed):
    """Each sea has two seeds in a row, one for each seat."""
    return {"bouts": "1", "sea": SEAS[seed // 2 % len(SEAS)]}


@functools.cache
def play(first, second, seed):
    """The winning seat, and the seconds that it took. `first` is on the left with an even seed."""
    players = [f"bot:{level}" for level in (first, second)[:: 1 - 2 * (seed % 2)]]
    with Match(REALTIME, seed, players, "numpy", options=options_for(seed)) as match:
        tree, duel = match.tree, match.tree.current_scene
        duel.get_node("Look").free()
        while not tree.finished:
            match.step()
            if tree.tick % 20 == 0:
                tilts = tree.world.view(Ship, tw.Transform)[tw.Transform.rotation]
                assert np.abs(tilts).max(initial=0) < 1.5, f"a ship has capsized with seed {seed}"
                assert duel.phase_time < LONGEST_BOUT, f"the bout does not end with seed {seed}"
        assert tree.winner is not None
        return tree.winner, tree.tick / tw.TICK_RATE


def series(first, second):
    results = {seed: play(first, second, seed) for seed in SERIES[first, second]}
    print(f"mean match {statistics.mean(seconds for _, seconds in results.values()):.0f} s")
    wins = sum(winner == seed % 2 for seed, (winner, _) in results.items())
    return Tally(f"{first} beats {second}", wins, len(results))


def test_hard_beats_random_play():
    assert play("hard", "random", 1)[0] == 1


@pytest.mark.slow
def test_the_best_blind_habit_seldom_beats_normal():
    def merit(habit, seed):
        """Lives, and ships sunk, by the middle of a bout."""
        half = dataclasses.replace(REALTIME, simulate_ticks=35 * tw.TICK_RATE)
        with blind_match(half, habit, ["blind", "bot:normal"], seed, options_for(2 * seed)) as match:
            blind, normal = (
                2 * castle.lives + castle.record.sunk - castle.record.backfires
                for castle in match.tree.current_scene.castles
            )
            return blind - normal

    habit = best_habit(habits(list(REALTIME.actions), [("left", "right")], 20, seed=1), merit)
    tally = Tally(f"{habit} beats normal")
    for seed in range(7100, 7130):
        with blind_match(REALTIME, habit, ["blind", "bot:normal"], seed, options_for(2 * seed)) as match:
            tally.add(match.tree.winner == 0)
    tally.check(0.0, 0.149)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stronger", "weaker", "least"),
    [
        ("hard", "normal", 0.6),
        ("normal", "easy", 0.6),
        ("easy", "random", 0.6),
        ("hard", "random", 0.85),
        ("hard", ONLY_HITS, 0.6),
    ],
)
def test_the_stronger_level_wins(stronger, weaker, least):
    tally = series(stronger, weaker)
    tally.check(least)
    assert tally.interval[0] > 0.5


@pytest.mark.slow
def test_the_front_favours_neither_seat():
    """test_seas.py shows that all else is the same in a mirror."""
    close = [pair for pair in SERIES if "random" not in pair]
    winners = [play(*pair, seed)[0] for pair in close for seed in SERIES[pair]]
    Tally("the left seat wins", winners.count(0), len(winners)).check(0.4, 0.6)
