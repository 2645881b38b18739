"""No habit of hands beats looking at the water. These use the default assist."""

import dataclasses
import statistics

import pytest

from tests.balance import Tally
from tests.blind_play import Beat, best_habit, blind_match, habits
from tidewright.scenes.icewave import ACTIONS, SOLO, VERSUS, river

pytestmark = pytest.mark.slow
RIVERS = list(river.REACHES)
ROCKING = Beat("left", 140, 70), Beat("right", 140, 70, 70), Beat("jump", 70, 5, 30)
HABITS = [ROCKING, *habits(list(ACTIONS), [("left", "right"), ("up", "down")], 23, seed=5)]
TRIAL_TICKS = 1320


def played(game, habit, players, seed, ticks=None):
    """The match, on each river by turns."""
    game = dataclasses.replace(game, simulate_ticks=ticks or game.simulate_ticks)
    return blind_match(game, habit, players, seed, {"river": RIVERS[seed % 3]})


def test_the_best_habit_seldom_beats_normal():
    def lead(habit, seed):
        with played(VERSUS, habit, ["blind", "bot:normal"], seed, TRIAL_TICKS) as match:
            own, others = match.tree.current_scene.wins
            return own - others

    habit, won = best_habit(HABITS, lead), Tally("the best habit beats normal")
    for seed in range(2000, 2024):
        with played(VERSUS, habit, ["blind", "bot:normal"][:: 1 - 2 * (seed % 2)], seed) as match:
            assert match.tree.finished
            won.add(match.tree.winner == seed % 2)
    print(habit, won)
    assert won.share < 0.15


def test_the_best_habit_scores_less_than_normal_and_the_levels_are_in_order():
    def points(habit, seed, player="blind", ticks=None):
        with played(SOLO, habit, [player], seed, ticks) as match:
            (score,) = match.tree.current_scene.scores
            return score.points + score.stake

    habit = best_habit(HABITS, lambda habit, seed: points(habit, seed, ticks=TRIAL_TICKS))
    medians = {}
    for player in ("blind", "bot:easy", "bot:normal", "bot:hard"):
        scores = sorted(points(habit, seed, player) for seed in range(2000, 2006))
        medians[player.removeprefix("bot:")] = statistics.median(scores)
        print(player, scores)
    print(habit, medians)
    assert max(medians["blind"], medians["easy"]) < medians["normal"] < medians["hard"]
