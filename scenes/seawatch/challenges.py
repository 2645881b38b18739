"""The ladder. A medal is for seamanship: it counts the rounds taken to bring everyone ashore, never people."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch.rules import tasks
from tidewright.scenes.seawatch.rules.state import Season


def rounds_taken(season: Season) -> int | None:
    return season.round if tasks.done(season) else None


def rounds_with_nobody_ill(season: Season) -> int | None:
    return None if any(answer.ill for answer in season.answers) else rounds_taken(season)


def _challenge(name: str, title: str, text: str, silver: int, gold: int, seed: int = 1) -> tw.Challenge:
    """Bronze is for finishing in time."""
    task = tasks.TASKS[name]
    score = rounds_with_nobody_ill if name == "stores" else rounds_taken
    players = "human" + ",bot:hard" * (len(task.ships) - 1)
    medals = task.last_round, silver, gold
    return tw.Challenge(name, title, text, score, medals, unit="rounds", players=players, seed=seed)


CHALLENGES = ()
