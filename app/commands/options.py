"""Flags that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

from tidewright.game import Game
from tidewright.options import choose_options
from tidewright.systems.debug.catalog import OVERLAY_NAMES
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


def add_options(parser: argparse.ArgumentParser) -> None:
    def pair(text: str) -> tuple[str, str]:
        name, equals, value = text.partition("=")
        if not equals:
            raise argparse.ArgumentTypeError(f"needs NAME=VALUE, such as bouts=1, not {text!r}")
        return name.strip(), value.strip()

    parser.add_argument(
        "--option",
        type=pair,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of the game's options",
    )


def chosen(game: Game, options: argparse.Namespace) -> dict[str, str]:
    """The values of the game's options."""
    return choose_options(game.options, dict(options.option))


def add_target(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="TARGET", help="a game such as duel, a project folder or a scene file"
    )
    parser.add_argument("--mode", help="one of the game's modes")


def add_match(parser: argparse.ArgumentParser) -> None:
    add_target(parser)
    parser.add_argument("--players", help="such as human,bot:hard; levels: random, easy, normal, hard")
    parser.add_argument("--seed", type=int, help="the same seed and inputs give the same match")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write the replay here")
    add_options(parser)
    add_backend(parser)
    add_overlay(parser)
