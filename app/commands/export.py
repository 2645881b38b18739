"""Write a replay as .gif, .webp or .mp4, or its last frame as .png."""

from __future__ import annotations

import itertools
import re
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

from PIL.Image import Image

from tidewright.commands import flags
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.matches.playback import MatchPlayback
from tidewright.matches.replays import game_finder, moment, open_replay, outcome
from tidewright.systems.gpu.context import gpu
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.replay import video
from tidewright.systems.replay.format import KEYFRAME_PERIOD

LONGEST_SIDE = 4096
RUN_UP_TICKS, RUN_UP_STRIDE = 90, 3
BAR_LENGTH = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("out", type=Path, metavar="OUT", help=", ".join(video.FORMATS))
    parser.add_argument(
        "--start", type=flags.time_in_ticks, default=0, metavar="TIME", help="such as 75 or 1:15; or a move"
    )
    parser.add_argument("--end", type=flags.time_in_ticks, metavar="TIME", help="by default the replay's end")
    parser.add_argument("--size", type=_size, metavar="WxH", help="640x360 for .gif and .webp, else 1280x720")
    parser.add_argument("--fps", type=flags.at_least(1), help="20 for .gif and .webp, 30 for .mp4")
    flags.add_overlay(parser)
    flags.add_backend(parser)
    flags.add_project(parser)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})[xX](\d{1,5})", text)
    if not found or not all(16 <= int(side) <= LONGEST_SIDE for side in found.groups()):
        raise ArgumentTypeError(f"needs sides from 16 to {LONGEST_SIDE}, such as 640x360, not {text!r}")
    return int(found[1]), int(found[2])


def run(options: Namespace) -> int:
    form = video.format_of(options.out)
    size, fps = options.size or form.size, options.fps or form.fps
    video.check(options.out, size, fps)
    game, playback = open_replay(options.file, options.backend, game_finder(options.project))
    with playback:
        replay, tree = playback.replay, playback.tree
        start = flags.tick_within("--start", options.start, replay)
        end = replay.ticks if options.end is None else min(flags.tick_of(options.end, replay), replay.ticks)
        if end < start:
            raise InvalidValueError("--end comes before --start.")
        gpu()
        if options.overlay:
            playback.display_tree.root.add_child(Overlays()).show(options.overlay)
        if game.rules is None:
            ticks = [end] if form.still else frame_ticks(start, end, fps)
            frames = _frames(playback, ticks, size)
        else:
            start = end if form.still else start
            duration = 0 if form.still else _showing_time(playback, start, end) + TICK_RATE
            ticks = frame_ticks(0, duration, fps)
            frames = _turn_frames(playback, start, end, ticks, size)
        video.save(options.out, _with_progress(frames, len(ticks)), len(ticks), fps)
        for note in playback.notes():
            print(f"{replay.path}: {note}", file=sys.stderr)
        ending = f"; {outcome(replay).lower() if tree.winner is None else outcome(replay)}" * tree.finished
        reached = f"{moment(replay, tree.tick)}, tick {tree.tick}"
        print(f"Saved {options.out} (up to {reached}{ending})", file=sys.stderr)
    return 0


def frame_ticks(start: int, end: int, fps: int) -> list[int]:
    """The last is always `end`, where the result is."""
    count = -(-(end - start) * fps // TICK_RATE)
    return [start + frame * TICK_RATE // fps for frame in range(count)] + [end]


def _frames(playback: MatchPlayback, ticks: list[int], size: tuple[int, int]) -> Iterator[Image]:
    # A run-up puts spray and smoke in the air, and shows whether the game still agrees with the recording.
    tree = playback.tree
    playback.seek(ticks[0] - KEYFRAME_PERIOD)
    run_up = range(max(ticks[0] - RUN_UP_TICKS, 0), ticks[0], RUN_UP_STRIDE)
    for tick in (*run_up, *ticks):
        before = tree.tick
        while tree.tick < tick and not playback.ended:
            playback.step()
        picture = video.capture(tree, size, min(tree.tick - before, TICK_RATE) / TICK_RATE)
        if tick >= ticks[0]:
            yield picture


def _showing_time(playback: MatchPlayback, start: int, end: int) -> int:
    """The sixtieths of a second that these commands' animations take, found by playing them unseen."""
    playback.seek(start)
    playback.settle()
    began = playback.display_tree.tick
    while not playback.has_shown(end):
        playback.run()
    return playback.display_tree.tick - began


def _turn_frames(
    playback: MatchPlayback, start: int, end: int, times: list[int], size: tuple[int, int]
) -> Iterator[Image]:
    playback.seek(start)
    playback.settle()
    for before, now in itertools.pairwise([0, *times]):
        for _ in range(now - before):
            playback.display_tree.step() if playback.has_shown(end) else playback.run()
        yield video.capture(playback.display_tree, size, (now - before) / TICK_RATE)


def _with_progress(frames: Iterator[Image], count: int) -> Iterator[Image]:
    """A bar that redraws itself on a terminal, and takes a line each tenth of the way in a log."""
    started, shown, terminal = time.monotonic(), 0, sys.stderr.isatty()
    for done, frame in enumerate(frames, 1):
        started = time.monotonic() if done == 1 else started  # the run-up is no guide to the rest
        if count > 1 and (part := done * (200 if terminal else 10) // count) > shown:
            shown, bar = part, "#" * (done * BAR_LENGTH // count)
            left = (time.monotonic() - started) * (count - done) / max(done - 1, 1)
            line = f"[{bar:-<{BAR_LENGTH}}] {done / count:4.0%}  frame {done} of {count}, {left:.0f} s left"
            print(line, end="   \r" if terminal and done < count else "   \n", file=sys.stderr, flush=True)
        yield frame
