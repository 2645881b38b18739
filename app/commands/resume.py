"""Continue a match that was left, or take over a seat at any moment of a replay."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from tidewright.commands import flags
from tidewright.commands.window import require_display, show
from tidewright.matches.replays import GameFinder, game_finder, resume_setup
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.settings import Settings, settings_path
from tidewright.shell.viewer.listing import unfinished
from tidewright.systems.replay import library
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.reader import Replay


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", nargs="?", help="by default the latest unfinished")
    about = "such as 75 or 1:15, or a move; by default the end"
    parser.add_argument("--at", type=flags.time_in_ticks, metavar="TIME", help=about)
    parser.add_argument("--seat", type=flags.at_least(0), metavar="N", help="take this seat, counting from 0")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write the new replay here")
    flags.add_backend(parser)
    flags.add_overlay(parser)
    flags.add_project(parser)


def run(options: Namespace) -> int:
    replay = Replay(options.file or latest_save(game_finder(options.project, by_name=True)))
    game = game_finder(options.project)(replay)
    tick = None if options.at is None else flags.tick_within("--at", options.at, replay)
    if options.at is None and replay.result and replay.result.finished:
        raise ReplayError(f"{replay.path}: that match is over; choose an earlier moment with --at.")
    setup = resume_setup(game, replay, options.backend, tick, options.seat)
    require_display("a match can only be continued in a window")
    settings = Settings(settings_path())
    setup = settings.with_invitation(replace(setup, record=options.record))
    show(LiveScreen(setup, options.overlay), settings)
    return 0


def latest_save(find: GameFinder) -> Path:
    refusal = None
    for replay in unfinished():
        try:
            find(replay)
        except ReplayError as error:
            refusal = refusal or error
        else:
            return replay.path
    raise refusal or ReplayError(f"{library.replay_folder()} holds no unfinished match to continue.")
