"""The ladder. All but the last are drills, which drills.py lays out."""

from __future__ import annotations

import tidewright as tw
from tidewright.scenes.duel.drills import DRILLS
from tidewright.scenes.duel.duel import Duel


def ships_gained(duel: Duel) -> float:
    record = duel.castles[0].record
    return record.sunk - record.backfires


def ships_hit(duel: Duel) -> float:
    return duel.castles[0].record.hit


def ships_swamped(duel: Duel) -> float:
    return duel.castles[0].record.swamped


def pearls_collected(duel: Duel) -> float:
    return duel.castles[0].record.pearls


def seconds_to_land(duel: Duel) -> float | None:
    return duel.deadline if duel.castles[0].record.landed == len(DRILLS[duel.drill].friends) else None


def lives_left(duel: Duel) -> float | None:
    return max(duel.castles[0].lives, 1) if duel.bout_winner == 0 else None


CHALLENGES = (
    tw.Challenge(
        "range",
        "Find the range",
        "Only direct hits count. A shot flies for two seconds, so aim where a ship **will be**.",
        ships_hit,
        (2, 4, 6),
        unit="ships",
    ),
    tw.Challenge(
        "friends",
        "Hold your fire",
        "A fireball sinks whatever it touches. Wait for the fleets to part: a **backfire** costs a point.",
        ships_gained,
        (2, 4, 5),
        unit="ships",
    ),
    tw.Challenge(
        "waves",
        "Make waves",
        "Only ships that a **wave** sinks count. Miss on purpose, **two ship lengths** in front of one.",
        ships_swamped,
        (2, 3, 4),
        unit="ships",
    ),
    tw.Challenge(
        "pearls",
        "Pearl fishing",
        "Five pearls will rise. Drop a shot just **beyond** each, to wash it home past your flag.",
        pearls_collected,
        (2, 4, 5),
        unit="pearls",
    ),
    tw.Challenge(
        "lightning",
        "Two bolts",
        "You have three shots, and {cast} makes two of them **lightning**. It spares your own "
        "ships, so wait for a crowd.",
        ships_gained,
        (3, 4, 5),
        unit="ships",
    ),
    tw.Challenge(
        "convoy",
        "A fair wind",
        "Land your ship sooner than the wind can. A miss just **in front** of a bow, or close "
        "astern, carries a ship on.",
        seconds_to_land,
        (20, 17, 14),
        unit="s",
    ),
    tw.Challenge(
        "backwash",
        "Backwash",
        "A wave goes **both ways**, and the walls throw it back. Sink their ships, and spare yours.",
        ships_gained,
        (2, 4, 5),
        unit="ships",
        options={"sea": "basin"},
    ),
    tw.Challenge(
        "reef",
        "Breakers",
        "Eight ships, six shots. A wave **rears up** as it climbs the reef, and dies on top of it.",
        ships_gained,
        (3, 5, 6),
        unit="ships",
        options={"sea": "reef"},
    ),
    tw.Challenge(
        "deep",
        "Stars over the deep",
        "Each of these ships has a **star**, and must be struck twice. Waves are little help over the deep.",
        ships_gained,
        (2, 3, 4),
        unit="ships",
        options={"sea": "deep"},
    ),
    tw.Challenge(
        "race",
        "Lord of the race",
        "Win a whole bout in the current, and keep as many lives as you can.",
        lives_left,
        (1, 3, 5),
        unit="lives",
        players="human,bot:easy",
        seed=2,
        options={"sea": "race", "bouts": "1"},
    ),
)
