"""Play a replay back."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.commands import options as flags
from tidewright.replays import open_replay
from tidewright.screens.loop import require_display, show
from tidewright.screens.viewer import ViewerScreen


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    flags.add_backend(parser)
    flags.add_overlay(parser)


def run(options: Namespace) -> int:
    game, playback = open_replay(options.file, options.backend)
    require_display("`tidewright verify` checks a replay without one")
    show(ViewerScreen(game, playback, options.overlay))
    return 0
