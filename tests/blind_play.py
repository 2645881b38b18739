"""Searches for a way to win a real-time game without looking at it."""

import dataclasses
import random
from typing import NamedTuple

from tidewright.matches.match import Match

PERIODS = (8, 20, 35, 50, 70, 100, 140, 200, 300)


class Beat(NamedTuple):
    """An action is held for `held` ticks in every `period`, from tick `start`."""

    action: str
    period: int = 1
    held: int = 1
    start: int = 0

    def is_down(self, tick):
        return tick >= self.start and (tick - self.start) % self.period < self.held


def aim(action, ticks):
    """Held at first, and then left alone."""
    return Beat(action, 10**9, ticks)


def habits(actions, opposites, count, seed):
    """Doing nothing, holding each button, then seeded mixtures of holds, rhythms, rocking and fixed aims."""
    rng, buttons = random.Random(seed), [one for one in actions if not any(one in pair for pair in opposites)]
    found = [(), *((Beat(button),) for button in buttons)]
    while len(found) < count:
        beats = []
        for pair in opposites:
            period, (first, second) = rng.choice(PERIODS), rng.sample(pair, 2)
            held = max(round(period * rng.choice((0.2, 0.5, 1.0))), 1)
            rocking = [Beat(first, 2 * period, held), Beat(second, 2 * period, held, period)]
            beats += rng.choice([[], [aim(first, rng.randrange(5, 90))], rocking, rocking])
        for button in buttons:
            period = rng.choice(PERIODS)
            rhythm = Beat(button, period, max(round(period * rng.random()), 1), rng.randrange(period))
            beats += rng.choice([[], [Beat(button)], [rhythm], [rhythm]])
        found.append(tuple(beats))
    return found[:count]


def blind_match(game, habit, players, seed, options=None):
    """Played to its end. The habit has the seat that `players` gives as "blind"."""

    class Blind(game.bot):
        ticks = 0

        def think(self, look):
            if players[self.seat] != "blind":
                return super().think(look)
            self.ticks += 1
            return {beat.action: 1.0 for beat in habit if beat.is_down(self.ticks)}

    seats = ["bot:random" if player == "blind" else player for player in players]
    match = Match(dataclasses.replace(game, bot=Blind), seed, seats, "numpy", options=options)
    while not match.tree.finished and match.tree.tick < game.simulate_ticks:
        match.step()
    return match


def best_habit(candidates, merit):
    """By successive halving: the better half is tried again on a new seed. `merit(habit, seed)` is a number.

    Judge the winner on other seeds, since these have flattered it.
    """
    totals, seed = dict.fromkeys(candidates, 0.0), 0
    while len(totals) > 1:
        totals = {habit: total + merit(habit, seed) for habit, total in totals.items()}
        totals, seed = (
            {habit: totals[habit] for habit in sorted(totals, key=totals.get)[-(len(totals) // 2) :]},
            seed + 1,
        )
    return next(iter(totals))
