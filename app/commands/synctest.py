"""Play with bots while rolling back, and name state that a save would lose and maths that is not portable."""

from __future__ import annotations

import functools
from argparse import ArgumentParser, Namespace

from tidewright.commands import flags
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.matches.match import Match
from tidewright.projects.catalog import find_game
from tidewright.projects.tree_builder import build_tree
from tidewright.systems.input.bots import Bot
from tidewright.systems.replay.platform_maths import PlatformCalls
from tidewright.systems.replay.synctest import Desync, sync_test
from tidewright.systems.turns.bots import Bot as TurnBot

MOST_SUSPECTS = 12


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_game(parser)
    parser.add_argument("--players", help="such as bot:random,bot:hard")
    parser.add_argument("--seed", type=int, default=0)
    about = "stop after about N ticks"
    parser.add_argument("--ticks", type=flags.at_least(1), default=20 * TICK_RATE, metavar="N", help=about)


def run(options: Namespace) -> int:
    game = find_game(options.target, options.mode)
    players = flags.bot_players(game, options)
    calls = PlatformCalls(game.folder, bots=(Bot, TurnBot))  # a replay holds what a bot did, not why
    with calls.watching():
        match = Match(game, options.seed, players, options.backend, options=flags.chosen(game, options))
    with match:
        tree, step = match.tree, calls.watching()(match.step)
        fresh = functools.partial(build_tree, game, options.seed, match.backend, tree.options, tree.seats)
        desync = None
        while tree.tick < options.ticks and not tree.finished:
            if desync := sync_test(tree, step, fresh, 1 if game.rules else TICK_RATE):
                _report(game.name, desync)
                break
        else:
            print(f"{game.name}: all {tree.tick} ticks repeat exactly after a restore.")
    if calls.found:
        print(f"{game.name}: the simulation uses maths whose last bits differ between machines:")
        for call in sorted(calls.found):
            print(f"  {call.file}:{call.line}: {call.what}; use {call.instead}")
    return 1 if desync or calls.found else 0


def _report(game: str, desync: Desync) -> None:
    restore = f"restoring tick {desync.restored_tick} {desync.how}"
    print(f"{game}: after {restore}, tick {desync.tick} differs in {desync.detail}.")
    if desync.suspects:
        print("These are not saved, and were different after the restore:")
        print(*(f"  {name}" for name in desync.suspects[:MOST_SUSPECTS]), sep="\n")
        print("Keep such state in a node's field or a tw.Component, and draw randomness from tree.rng.")
    else:
        print("Look for what the game reads besides its saved state: a clock, a closure, a cosmetic node.")
