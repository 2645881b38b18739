"""Play a replay back, or with no file, browse the ones that were kept."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.commands import options as flags
from tidewright.commands.replay_options import add_project
from tidewright.replays import game_finder, open_replay
from tidewright.screens.browser import BrowserScreen
from tidewright.screens.loop import require_display, show
from tidewright.screens.viewer import ViewerScreen

_ALTERNATIVE = "`tidewright export` and `tidewright verify` need none"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", nargs="?")
    flags.add_backend(parser)
    flags.add_overlay(parser)
    add_project(parser)


def run(options: Namespace) -> int:
    if options.file is None:
        find = game_finder(options.project, by_name=True)
        require_display(_ALTERNATIVE)
        show(BrowserScreen(find, options.backend, options.overlay))
    else:
        game, playback = open_replay(options.file, options.backend, game_finder(options.project))
        require_display(_ALTERNATIVE)
        show(ViewerScreen(game, playback, options.overlay, backend=options.backend))
    return 0
