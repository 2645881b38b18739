"""Play with bots while rolling back every second, and name any state that a save would lose."""

from __future__ import annotations

import functools
import math
from argparse import ArgumentParser, Namespace

from tidewright.catalog import find_game
from tidewright.commands import options as flags
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.schedule import TICK_RATE
from tidewright.match import DEFAULT_BOT, Match, parse_players
from tidewright.systems.replay.synctest import Escape, sync_test
from tidewright.trees import build_tree, rebuild_period

MOST_SUSPECTS = 12


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_target(parser)
    parser.add_argument("--players", help="such as bot:random,bot:hard")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--ticks",
        type=flags.at_least(1),
        default=20 * TICK_RATE,
        metavar="N",
        help="stop after about N ticks",
    )
    flags.add_options(parser)
    flags.add_backend(parser)


def run(options: Namespace) -> int:
    game = find_game(options.target, options.mode)
    players = parse_players(options.players, game, first=DEFAULT_BOT)
    if not all(player.startswith("bot:") for player in players):
        raise InvalidValueError("--players: synctest has a bot in every seat.")
    with Match(game, options.seed, players, options.backend, options=flags.chosen(game, options)) as match:
        tree, period = match.tree, rebuild_period(match.tree)
        fresh = functools.partial(build_tree, game, options.seed, match.backend, tree.options, tree.seats)
        while tree.tick < options.ticks and not tree.finished:
            window = 1 if game.rules else period * math.ceil(TICK_RATE / period)
            if escape := sync_test(tree, match.step, fresh, window):
                _report(game.name, escape)
                return 1
        print(f"{game.name}: all {tree.tick} ticks repeat exactly after a restore.")
    return 0


def _report(game: str, escape: Escape) -> None:
    print(
        f"{game}: after restoring tick {escape.restored_tick} {escape.how}, "
        f"tick {escape.tick} differs in {escape.detail}."
    )
    if escape.suspects:
        print("These are not saved, and were different after the restore:")
        print(*(f"  {name}" for name in escape.suspects[:MOST_SUSPECTS]), sep="\n")
        print("Keep such state in a node's field or a tw.Component, and draw randomness from tree.rng.")
    else:
        print("Look for what the game reads besides its saved state: a clock, a closure, a cosmetic node.")
