"""Run bot matches with no window, printing a line of JSON for each."""

from __future__ import annotations

import contextlib
import io
import json
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tidewright import terminal
from tidewright.catalog import find_game
from tidewright.commands import options as flags
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.schedule import TICK_RATE
from tidewright.match import DEFAULT_BOT, Match, parse_players
from tidewright.systems.debug.overlays import Overlays
from tidewright.systems.gpu.context import gpu
from tidewright.systems.replay import library
from tidewright.systems.replay.format import SHOW, TICK, describe
from tidewright.systems.replay.kinds import REPLAY, sealed_kind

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
    players = parse_players(options.players, game, first=DEFAULT_BOT)
    if not all(player.startswith("bot:") for player in players):
        raise InvalidValueError("--players: simulate has a bot in every seat; use `play` for a human.")
    seeds = range(options.seed or 0, (options.seed or 0) + options.matches)
    _check_outputs(options.record, options.screenshot, seeds)
    chosen = flags.chosen(game, options)
    limit = game.simulate_ticks if options.ticks is None else options.ticks
    for index, seed in enumerate(seeds):
        record, picture = (
            _numbered(path, seed, options.matches) for path in (options.record, options.screenshot)
        )
        label = f"{game.name} {index + 1}/{options.matches}"
        start = partial(Match, game, seed, players, options.backend, options=chosen)
        play = partial(_play, limit=limit, label=label, picture=picture, overlay=options.overlay)
        with start(record=record) as match:
            try:
                summary = play(match)
            except Exception as error:
                if record is None and match.crash is error:
                    error.add_note(
                        _record_crash(start, play, library.new_replay_path(game.name, seed), error)
                    )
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
        library.set_standing(path, library.Standing.SPARE)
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
        _save_picture(match, picture, overlay)
    with match.blaming(TICK):  # state that cannot be saved
        return match.summary()


def _numbered(path: Path | None, seed: int, matches: int) -> Path | None:
    """With several matches, each file's name gets its seed."""
    return path if path is None or matches == 1 or not path.name else path.with_stem(f"{path.stem}-{seed}")


def _check_outputs(record: Path | None, picture: Path | None, seeds: range) -> None:
    """Fail before the first match, not after it."""
    if record and picture and os.path.realpath(record) == os.path.realpath(picture):
        raise InvalidValueError(f"--record and --screenshot both name {record}.")
    for path, kind in ((record, REPLAY), (picture, sealed_kind("PNG"))):
        for seed in seeds if path else ():
            if numbered := _numbered(path, seed, len(seeds)):
                kind.check(numbered)
    if picture:
        gpu()


def _save_picture(match: Match, path: Path, overlay: str | None) -> None:
    from tidewright.systems.render.gl.renderer import renderer
    from tidewright.systems.replay.video import save_picture

    with match.blaming(SHOW):
        if overlay:
            match.stage.root.add_child(Overlays()).show(overlay)
        picture = renderer().capture(match.stage)
    save_picture(path, picture, "PNG")
