"""Simulate a replay again, and name the first difference."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.commands import options as flags
from tidewright.replays import open_replay
from tidewright.systems.water.solver import choose_backend


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    flags.add_backend(parser)


def run(options: Namespace) -> int:
    _, playback = open_replay(options.file, options.backend)
    replay = playback.replay
    with playback.tree:
        difference = playback.verify()
    if replay.damage:
        print(f"{replay.path}: damaged after tick {replay.ticks} ({replay.damage}); checked up to there.")
    if difference is None:
        backends = f"recorded on {replay.header.backend}, checked on {choose_backend(options.backend).name}"
        print(
            f"{replay.path}: all {replay.ticks} ticks agree ({backends}); hash {replay.hashes[replay.ticks]}."
        )
        return 0
    since = f", having agreed at tick {difference.after_tick}" if difference.after_tick >= 0 else ""
    print(f"{replay.path}: differs at tick {difference.tick}{since}; {difference.detail}.")
    if replay.header.device:
        print(f"It was recorded on {replay.header.device}, whose water is exact only on that device.")
    return 1
