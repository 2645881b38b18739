"""Bot matches: each level beats the one below, waves pay, and neither side is favoured."""

import dataclasses
import statistics

import numpy as np
import pytest

import tidewright as tw
from tests.balance import Tally
from tidewright.matches.match import Match
from tidewright.scenes.duel import REALTIME, bot
from tidewright.scenes.duel.ships import Ship

MATCHES = 100
LONGEST_BOUT = 240.0
ONLY_HITS = "hard, aiming only for hits"


@pytest.fixture(autouse=True)
def only_hits(monkeypatch):
    monkeypatch.setitem(bot.SKILLS, ONLY_HITS, dataclasses.replace(bot.SKILLS["hard"], uses_waves=False))


def play(seed, levels, bouts="1"):
    """The winning seat, and the seconds that each bout took."""
    players, lengths = [f"bot:{level}" for level in levels], []
    with Match(REALTIME, seed, players, options={"bouts": bouts}) as match:
        tree, duel = match.tree, match.tree.current_scene
        duel.get_node("Look").free()
        while not tree.finished:
            fought = duel.phase_time if duel.phase == "fight" else None
            match.step()
            if fought is not None and duel.phase == "over":
                lengths.append(fought)
            if tree.tick % 20 == 0:
                tilts = tree.world.view(Ship, tw.Transform)[tw.Transform.rotation]
                assert np.abs(tilts).max(initial=0) < 1.5, f"a ship has capsized with seed {seed}"
                assert duel.phase_time < LONGEST_BOUT, f"the bout does not end with seed {seed}"
        return tree.winner, lengths


def series(name, first, second, seeds, bouts="1"):
    """How often `first` wins, with seats swapped each match; or, between equals, how often the left does."""
    tally, lengths = Tally(name), []
    for seed in seeds:
        seat = 0 if first == second else seed % 2
        winner, seconds = play(seed, (first, second)[:: 1 - 2 * seat], bouts)
        assert winner is not None
        tally.add(winner == seat)
        lengths += seconds
        if tally.total % 10 == 0:
            print(f"  so far, {tally}; mean bout {statistics.mean(lengths):.0f} s", flush=True)
    mean, least, most = statistics.mean(lengths), min(lengths), max(lengths)
    print(f"{len(lengths)} bouts of {least:.0f} to {most:.0f} s, mean {mean:.0f} s")
    return tally


def test_hard_beats_random_play():
    series("hard beats random", "hard", "random", [3]).check(least=1.0)


@pytest.mark.slow
def test_waves_beat_aiming_only_for_hits():
    tally = series("waves beat only hits", "hard", ONLY_HITS, range(1000, 1000 + MATCHES))
    tally.check(least=0.6)
    assert tally.interval[0] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stronger", "weaker", "least", "seed"),
    [
        ("normal", "easy", 0.6, 2000),
        ("easy", "random", 0.6, 3000),
        ("hard", "random", 0.85, 4000),
        ("hard", "normal", 0.6, 5000),
    ],
)
def test_the_stronger_level_wins(stronger, weaker, least, seed):
    series(f"{stronger} beats {weaker}", stronger, weaker, range(seed, seed + MATCHES)).check(least)


@pytest.mark.slow
def test_equal_bots_win_as_often_from_each_side():
    series("the left seat wins", "normal", "normal", range(6000, 6000 + MATCHES), bouts="3").check(0.4, 0.6)
