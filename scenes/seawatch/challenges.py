"""The ladder. A medal is for seamanship: it counts the rounds taken, never people."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.seawatch.rules import tasks
from tidewright.scenes.seawatch.rules.state import Season


def _challenge(name: str, title: str, text: str, silver: int, gold: int, seed: int = 1) -> tw.Challenge:
    """Bronze is for finishing in time."""
    task = tasks.TASKS[name]

    def score(season: Season) -> int | None:
        return season.round if task.done(season) else None

    players = "human" + ",bot:hard" * (len(task.ships) - 1)
    medals = task.last_round, silver, gold
    return tw.Challenge(name, title, text, score, medals, unit="rounds", players=players, seed=seed)


CHALLENGES = (
    _challenge(
        "first-call",
        "The first call",
        "A boat is calling off the Balearics. Take on stores, end a move on **its hex**, and bring its "
        "people to any port.",
        6,
        4,
    ),
    _challenge(
        "drift",
        "Set and drift",
        "The current is carrying a boat along the Libyan coast. Follow its **arrow** with your eye, and "
        "steer for where it will be.",
        9,
        7,
    ),
    _challenge(
        "storm",
        "The long way round",
        "A storm lies between you and a boat off Malta. A move ends in a **rough** sea, so the straight "
        "course is not the quickest.",
        6,
        4,
    ),
    _challenge(
        "log",
        "Reading the log",
        "Thirty people are aboard, with food for three days. Two ports are equally near. Read **their "
        "answers**, at the top left, before you choose.",
        3,
        2,
    ),
    _challenge(
        "stores",
        "Enough for everyone",
        "Forty people are far from any port. **Stay in port** until you have the medicine and the food to "
        "bring them back with **nobody ill**.",
        7,
        5,
    ),
    _challenge(
        "stand-off",
        "The stand-off",
        "Malta and Lampedusa are refusing ships, and you have no fuel to go farther. Each round that you "
        "**wait off one port** makes a yes likelier.",
        6,
        5,
        seed=3,
    ),
    _challenge(
        "last-fuel",
        "The last of the fuel",
        "You have only the fuel to reach port. **Staying** with {stay} costs none, and the current is "
        "bringing the boat your way.",
        8,
        6,
    ),
    _challenge(
        "alongside",
        "Alongside",
        "Thirty people aboard are ill, and the food is gone. Reach **Halcyon** today, and offer a trade: "
        "she has food, and cannot refuse to take people.",
        3,
        2,
    ),
    _challenge(
        "two-calls",
        "Two calls",
        "Two boats are calling, and both must be reached. The **dots** round each count the rounds of "
        "contact. The nearer can wait longer.",
        6,
        4,
    ),
    _challenge(
        "central-route",
        "The central route",
        "Three boats, a storm and two reluctant ports. Plan the order, land people when you must, and "
        "remember that you can **break through** once.",
        14,
        11,
    ),
)
