"""What a frame and a tick cost in each shipped game while bots play it, against an empty Arcade frame.

python run.py bench scenes [GAME ...] [--seconds N]

A frame is all that the main loop does: input, the ticks that are due at 40 frames a second, recording,
sound, drawing and showing it. A first pass finds the busiest two seconds and the longest frame. A second
plays those seconds again, in turns with empty frames, so that chance has not chosen the figure.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path

from benchmarks.results import Result, report
from tidewright.matches.match import DEFAULT_BOT
from tidewright.matches.replays import Setup
from tidewright.projects.catalog import listings
from tidewright.projects.game import Game
from tidewright.shell.loop import Loop, settle_memory
from tidewright.shell.play.live import LiveScreen
from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.plugin import WaterSystem

RATE = 40
SECONDS, LOADING_FRAMES, BUSY_FRAMES = 60, 10, 2 * RATE
QUALITY = ("display", "quality")


def timed(job: Callable[[], object]) -> float:
    """Milliseconds, until the GPU has finished."""
    started = time.perf_counter()
    job()
    gpu().gl.finish()
    return (time.perf_counter() - started) * 1e3


def empty_frame() -> None:
    gpu().window.clear()
    gpu().window.flip()


@contextmanager
def playing(game: Game) -> Iterator[Loop]:
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(StringIO()):
        setup = Setup(game, [DEFAULT_BOT] * len(game.seats), 1, "auto", Path(folder) / "match.replay")
        loop = Loop(LiveScreen(setup))
        settle_memory()
        gpu().window.set_vsync(False)
        try:
            yield loop
        finally:
            loop.close()


def survey(game: Game, seconds: float) -> tuple[list[float], list[str]]:
    """Each frame's time, and the quality that the machine had chosen for it."""
    frames: list[float] = []
    qualities = []
    with playing(game) as loop:
        while len(frames) < seconds * RATE and not loop.screen.pages:
            qualities.append(loop.context.auto_quality.choice)
            frames.append(timed(lambda: loop.frame(1 / RATE)))
            loop.context.auto_quality.observe(frames[-1] / 1e3)
    return frames, qualities


def busiest(frames: Sequence[float], qualities: Sequence[str]) -> int:
    """The first frame of the slowest stretch, once the quality has settled."""
    settled = statistics.mode(qualities)
    starts = range(LOADING_FRAMES, len(frames) - BUSY_FRAMES, 10)
    steady = [start for start in starts if set(qualities[start : start + BUSY_FRAMES]) == {settled}]
    return max(steady or starts, key=lambda start: statistics.median(frames[start : start + BUSY_FRAMES]))


def replay_moment(game: Game, start: int, quality: str) -> dict[str, float]:
    """Median milliseconds of: a frame at `quality`, one at "high", an empty one, a tick and its solver."""
    times: dict[str, list[float]] = {name: [] for name in (quality, "high", "empty", "tick", "solver")}
    with playing(game) as loop:
        match, draw = loop.screen.match, loop.game_window.draw
        loop.game_window.draw = lambda tree, blend, seconds: tree.process_frame(seconds)
        for _ in range(start - LOADING_FRAMES):
            loop.frame(1 / RATE)
        loop.game_window.draw, step = draw, match.step

        def timed_step() -> None:
            whole = timed(step)
            times["solver"].append(match.display_tree.get_system(WaterSystem).seconds * 1e3)
            times["tick"].append(whole - times["solver"][-1])

        match.step = timed_step
        for number in range(-LOADING_FRAMES, BUSY_FRAMES):
            loop.context.settings[QUALITY] = name = (quality, "high")[number // 2 % 2]
            frame = timed(lambda: loop.frame(1 / RATE))
            if number >= 0:
                times[name].append(frame)
                times["empty"].append([timed(empty_frame) for _ in range(3)][-1])
    return {name: statistics.median(series) for name, series in times.items()}


def measure(game: Game, seconds: float) -> Iterator[Result]:
    name = f"{game.name} {game.mode}".removesuffix(" default")
    frames, qualities = survey(game, seconds)
    start, quality = busiest(frames, qualities), statistics.mode(qualities)
    ms = replay_moment(game, start, quality)
    ours = f"{ms[quality]:.1f} ms at {quality}" + (f", {ms['high']:.1f} at high" * (quality != "high"))
    yield Result(
        f"{name}: busiest frame", ours, f"empty: {ms['empty']:.2f} ms", ms[quality] / ms["empty"], 12
    )
    longest, median = max(frames[LOADING_FRAMES:]), statistics.median(frames)
    ours = f"{longest:.0f} ms, at {frames.index(longest) / RATE:.1f} s"
    yield Result(f"{name}: longest frame", ours, f"median: {median:.1f} ms", longest / median, 4)
    ours, solver = f"{ms['tick']:.2f} ms", f"its solver: {ms['solver']:.2f} ms"
    yield Result(f"{name}: tick without the solver", ours, solver, ms["tick"], 2)


def targets(names: Sequence[str] = (), seconds: float = SECONDS) -> Iterator[Result]:
    for listing in listings():
        for game in listing.load():
            if not names or {game.name, f"{game.name}-{game.mode}"} & set(names):
                yield from measure(game, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", help="such as duel, or duel-board; by default, all")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="of each match, at least 3")
    options = parser.parse_args()
    raise SystemExit(report(targets(options.games, max(options.seconds, 3))))
