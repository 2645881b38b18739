"""Run bot matches with no window, printing a line of JSON for each."""

from __future__ import annotations

import contextlib
import io
import json
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tidewright import terminal
from tidewright.commands import flags
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.matches.challenges import challenge_in, score_of
from tidewright.matches.match import DEFAULT_BOT, Match
from tidewright.projects.catalog import find_game
from tidewright.systems.gpu.context import gpu
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.replay import library, video
from tidewright.systems.replay.format import SHOW, TICK, describe
from tidewright.systems.replay.outputs import sealed_kind

PROGRESS_SECONDS = 2.0


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_match(parser)
    parser.add_argument(
        "--ticks", type=flags.at_least(0), metavar="N", help="stop after N ticks: 1/60 s each, or one command"
    )
    parser.add_argument(
        "--matches", type=flags.at_least(1), default=1, metavar="N", help="match k uses seed + k"
    )
    parser.add_argument("--screenshot", type=Path, metavar="PNG", help="save the last frame, 1280x720")


def run(options: Namespace) -> int:
    game = find_game(options.target, options.mode)
    players = flags.bot_players(game, options)
    seeds = range(options.seed or 0, (options.seed or 0) + options.matches)
    chosen: Mapping[str, str] | None = flags.chosen(game, options)
    if options.challenge is not None:
        if options.matches > 1:
            raise InvalidValueError("--matches does not go with --challenge, which is the same each time.")
        setup = flags.challenge_setup(game, options, DEFAULT_BOT)
        players, chosen, seeds = setup.players, setup.options, range(setup.seed or 0, (setup.seed or 0) + 1)
    if options.record or options.screenshot:
        for seed in seeds:  # fail before the first match, not after it
            _checked_outputs(options, seed)
    limit = game.simulate_ticks if options.ticks is None else options.ticks
    for number, seed in enumerate(seeds, 1):
        record, picture = _checked_outputs(options, seed)
        label = f"{game.name} {number}/{options.matches}"
        start = partial(Match, game, seed, players, options.backend, options=chosen)
        play = partial(_play, limit=limit, label=label, picture=picture, overlay=options.overlay)
        with start(record=record) as match:
            try:
                summary = play(match)
            except Exception as error:
                if record is None and match.crash is error:
                    new_path = library.new_replay_path(game.name, seed)
                    error.add_note(_record_crash(start, play, new_path, error))
                raise
        print(json.dumps(summary), flush=True)
        for path in filter(None, (record, picture)):
            print(f"Saved {path}", file=sys.stderr)
    return 0


def _record_crash(
    start: Callable[..., Match], play: Callable[[Match], object], path: Path, error: Exception
) -> str:
    """Bots play the same match again, so that only one which crashes pays for being recorded."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), start(record=path) as match:
            play(match)
    except Exception as again:
        library.set_retention(path, library.Retention.PRUNABLE)
        library.prune(keep=path)
        notes = getattr(again, "__notes__", [])
        if type(again) is type(error) and notes:
            return str(notes[-1])
        if describe(again) == describe(error):
            return "The crash could not be recorded, for the same reason."
        return f"The crash could not be recorded, because of {describe(again)}"
    path.unlink(missing_ok=True)
    synctest = terminal.inline(terminal.engine("synctest"))
    return f"The same match did not crash a second time, so there is no replay. Try {synctest}."


def _play(match: Match, limit: int, label: str, picture: Path | None, overlay: str | None) -> dict[str, Any]:
    reported = time.monotonic()
    while not match.tree.finished and match.tree.tick < limit:
        match.step()
        if time.monotonic() - reported > PROGRESS_SECONDS:
            reported = time.monotonic()
            played = f"{match.tree.tick} moves" if match.host else f"{match.tree.tick // TICK_RATE} s"
            print(f"{label}: {played} played", file=sys.stderr)
    if picture:
        with match.blaming(SHOW):
            if overlay:
                match.display_tree.root.add_child(Overlays()).show(overlay)
            frame = video.capture(match.display_tree)
        video.save_picture(picture, frame, "PNG")
    with match.blaming(TICK):  # state that cannot be saved
        summary = match.summary()
    if challenge := challenge_in(match.game, match.tree.options):
        summary |= {"score": (score := score_of(match)), "medal": challenge.medal(score)}
    return summary


def _checked_outputs(options: Namespace, seed: int) -> tuple[Path | None, Path | None]:
    """A match's replay and screenshot. With several matches, each file's name gets its seed."""
    record, picture = (
        path.with_stem(f"{path.stem}-{seed}") if path and path.name and options.matches > 1 else path
        for path in (options.record, options.screenshot)
    )
    if record and picture and os.path.realpath(record) == os.path.realpath(picture):
        raise InvalidValueError(f"--record and --screenshot both name {options.record}.")
    if record:
        library.check_record(record)
    if picture:
        sealed_kind("PNG").check(picture)
        gpu()
    return record, picture
