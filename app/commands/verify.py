"""Simulate a replay again, and name the first difference."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.commands import options as flags
from tidewright.commands.replay_options import add_project
from tidewright.replays import game_finder, tree_for
from tidewright.systems.replay.marks import JUMP
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify
from tidewright.systems.water.solver import choose_backend


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    flags.add_backend(parser)
    add_project(parser)


def run(options: Namespace) -> int:
    replay = Replay(options.file)
    with tree_for(game_finder(options.project)(replay), replay, options.backend) as tree:
        difference = verify(replay, tree)
        final_hash = tree.state_hash() if difference is None else ""
    reasons = {mark.tick: f" ({mark.label})" for mark in replay.marks() if mark.kind == JUMP}
    for tick in replay.jumps:
        if difference is None or tick < difference.tick:
            print(f"{replay.path}: took a jump at tick {tick}{reasons.get(tick, '')}.")
    if replay.damage:
        print(f"{replay.path}: damaged after tick {replay.ticks} ({replay.damage}); checked up to there.")
    if replay.result and replay.result.error:
        print(f"{replay.path}: the recording ended with {replay.result.error}")
    if difference is None:
        backends = f"recorded on {replay.header.backend}, checked on {choose_backend(options.backend).name}"
        print(f"{replay.path}: all {replay.ticks} ticks agree ({backends}); hash {final_hash}.")
        return 0
    since = f", having agreed at tick {difference.after_tick}" if difference.after_tick >= 0 else ""
    print(f"{replay.path}: differs at tick {difference.tick}{since}; {difference.detail}.")
    if replay.header.device:
        print(f"It was recorded on {replay.header.device}, whose water is exact only on that device.")
    return 1
