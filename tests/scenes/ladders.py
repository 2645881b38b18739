"""Plays a turn-based game's challenges, and its blind habits, with no table."""

import itertools
import random

from tests.blind_play import best_habit
from tidewright import turns
from tidewright.matches.challenges import options_of, players_of


def score(game, challenge, level, bot=None):
    levels = [player.removeprefix("bot:") for player in players_of(game, challenge, f"bot:{level}")]
    rules = game.rules(len(levels), options_of(game, challenge))
    referee = turns.play_out(rules, bot or game.bot, levels, challenge.seed, most=2000)
    assert referee.over
    return challenge.score(referee.state)


def by_rote(game, habit):
    """A bot whose level "blind" takes commands from these shares of the way down their list, in turn."""

    class Blind(game.bot):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.shares = itertools.cycle(habit)

        def choose(self, view, legal):
            if self.level != "blind":
                return super().choose(view, legal)
            return legal[round(next(self.shares) * (len(legal) - 1))]

    return Blind


def blind_wins(game, margin, seeds):
    """Whether the best of 32 habits, by `margin(state, seat)`, beats normal bots on each seed."""
    rng, seats = random.Random(1), len(game.seats)
    habits = [(0.0,), (1.0,), *(tuple(rng.random() for _ in range(1 + n % 4)) for n in range(30))]

    def play(habit, seed):
        levels = ["blind" if seat == seed % seats else "normal" for seat in range(seats)]
        return turns.play_out(game.rules(seats), by_rote(game, habit), levels, seed).state

    best = best_habit(habits, lambda habit, seed: margin(play(habit, seed), seed % seats))
    return [play(best, seed).winner == seed % seats for seed in seeds]
