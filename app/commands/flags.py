"""Flags that several commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.matches.challenges import find_challenge
from tidewright.matches.match import DEFAULT_BOT, parse_players
from tidewright.matches.replays import Setup
from tidewright.projects.game import Game
from tidewright.projects.options import choose_options
from tidewright.systems.overlays.catalog import OVERLAY_NAMES
from tidewright.systems.replay.reader import Replay
from tidewright.systems.water.solver import BACKENDS


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"needs a whole number from {least} up, not {text!r}")
        return int(text)

    return whole_number


def add_backend(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", choices=BACKENDS, default="auto", help="what runs the water")


def add_overlay(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overlay", choices=OVERLAY_NAMES, metavar="NAME", help=", ".join(OVERLAY_NAMES))


def _name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"needs NAME=VALUE, such as bouts=1, not {text!r}")
    return name.strip(), value.strip()


def chosen(game: Game, options: argparse.Namespace) -> dict[str, str]:
    """The values of the game's options."""
    return choose_options(game.options, dict(options.option))


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="TARGET", help="a game such as duel, a project folder or a scene file"
    )
    parser.add_argument("--mode", help="one of the game's modes")
    about = "one of the game's options"
    parser.add_argument(
        "--option", type=_name_and_value, action="append", default=[], metavar="NAME=VALUE", help=about
    )
    add_backend(parser)


def add_match(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--players", help="such as human,bot:hard; levels: random, easy, normal, hard")
    parser.add_argument("--seed", type=int, help="the same seed and inputs give the same match")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write the replay here")
    parser.add_argument("--challenge", metavar="NAME", help="one of the game's challenges")
    add_overlay(parser)


def challenge_setup(game: Game, options: argparse.Namespace, player: str) -> Setup:
    """`--players` may name another for the person's seat."""
    if options.seed is not None or options.option or "," in (options.players or ""):
        raise InvalidValueError("--challenge sets the seed, the options and the other seats itself.")
    challenge, player = (
        find_challenge(game, options.challenge),
        parse_players(options.players, game, player)[0],
    )
    return replace(Setup.of_challenge(game, challenge, options.backend, player), record=options.record)


def bot_players(game: Game, options: argparse.Namespace) -> list[str]:
    players = parse_players(options.players, game, first=DEFAULT_BOT)
    if not all(player.startswith("bot:") for player in players):
        raise InvalidValueError(
            f"--players: {options.command} has a bot in every seat; use `play` for a human."
        )
    return players


def add_project(parser: argparse.ArgumentParser) -> None:
    about = "the game's folder, scene or script, if it is not installed"
    parser.add_argument("--project", type=Path, metavar="DIR", help=about)


def time_in_ticks(text: str) -> int:
    if not (found := re.fullmatch(r"(?:(\d{1,6}):)?(\d{1,8}(?:\.\d*)?|\.\d+)", text)):
        raise argparse.ArgumentTypeError(f"needs a time such as 75, 12.5 or 1:15, not {text!r}")
    return round((int(found[1] or 0) * 60 + float(found[2])) * TICK_RATE)


def tick_of(time: int, replay: Replay) -> int:
    """In a turn-based game, what reads as seconds is a count of moves."""
    return time // TICK_RATE if replay.header.turn_based else time


def tick_within(flag: str, time: int, replay: Replay) -> int:
    if (tick := tick_of(time, replay)) <= replay.ticks:
        return tick
    if replay.header.turn_based:
        raise InvalidValueError(f"{flag}: {replay.path} has {replay.ticks} moves, so it has no move {tick}.")
    length, asked = replay.ticks / TICK_RATE, tick / TICK_RATE
    raise InvalidValueError(f"{flag}: {replay.path} lasts {length:.2f} s, so it has no {asked:g} s.")
