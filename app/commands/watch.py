"""Play a replay back, or with no file, browse the ones that were kept."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tidewright.commands import flags
from tidewright.commands.window import require_display, show
from tidewright.matches.replays import game_finder, open_replay
from tidewright.shell.viewer.browser import BrowserScreen
from tidewright.shell.viewer.viewer import ViewerScreen

_ALTERNATIVE = "`tidewright export` and `tidewright verify` need none"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", nargs="?")
    flags.add_backend(parser)
    flags.add_overlay(parser)
    flags.add_project(parser)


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
