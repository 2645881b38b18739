"""Measures rollback, recording and seeking: `python run.py bench replay [river] [MINUTES]`.

Exits with 1 if a seek in the last minute of a long replay costs 1.5 times one in the first, or if memory
grows by 1 MB between them. Times are the main thread's processor time, so other work hardly affects them.
`river` instead records a river 2 km long, still and then flowing, which takes longer than it would to play.
"""

import gc
import itertools
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import tidewright as tw
from benchmarks.results import Result, report
from tidewright.matches.match import DEFAULT_BOT, Match
from tidewright.matches.replays import game_finder, open_replay
from tidewright.projects.catalog import find_installed
from tidewright.systems.replay.format import HASH_PERIOD, KEYFRAME_PERIOD
from tidewright.systems.replay.recorder import Recorder

MINUTE = 60 * tw.TICK_RATE


class Pond(tw.Node):
    """Never ends, and is as busy in one minute as in any other."""

    def _ready(self) -> None:
        self.water = self.add_child(tw.Water2D(side_view=True, cell_size=0.5, level=2.0, dispersive=False))

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().tick % 90 == 0:
            self.water.splash((self.get_tree().rng.randf_range(4, 28), 2), 2.0, 0.2)


POND = tw.Game("pond", Pond)


class Sea(tw.Node):
    """1024x512 cells, with waves everywhere."""

    def _ready(self) -> None:
        water = self.add_child(tw.Water2D(size=(256, 128), dispersive=False))
        for x, y in np.random.default_rng(0).uniform(0, (256, 128), (260, 2)):
            water.splash((x, y), 2.5, 0.2)


class River(tw.Node):
    """8000x192 cells, of which some 400,000 are wet, and one boat under way."""

    fall: float = 0.0

    def _ready(self) -> None:
        x, y = np.arange(0.125, 2000, 0.25), np.arange(0.125, 48, 0.25)[:, None]
        out = (y - 24 - 4 * tw.sin(x / 57)) / 6.25
        channel = 3 * out * out / (1 + out * out)
        bed = channel + 0.2 * tw.sin(x / 7) * tw.sin(y / 5) * np.clip(channel - 2, 0, 1) - self.fall * x
        depth, roughness = np.maximum(1.5 - channel, 0), 0.03
        speed = tw.pow(depth, 2 / 3) * np.sqrt(self.fall) / roughness  # Manning's steady flow
        water = tw.Water2D(bed=bed, initial_depth=depth, manning=roughness, friction=0.0, dispersive=False)
        if self.fall:
            water.initial_velocity = np.stack((speed, 0 * speed), axis=-1)
            water.edges = {"left": tw.FixedLevel(1.5), "right": tw.FixedLevel(1.5 - self.fall * 2000)}
        self.add_child(water)
        self.boat = self.add_child(tw.RigidBody2D(position=(20, 25), shape=tw.RectangleShape2D((2.9, 1.3))))

    def _physics_process(self, delta: float) -> None:
        x, y = self.boat.position
        self.boat.linear_velocity = (2.5, 24 + 4 * tw.sin(x / 57) - y)


def milliseconds(job: Callable[..., object], *arguments: object) -> float:
    started = time.thread_time()
    job(*arguments)
    return (time.thread_time() - started) * 1000


def rollback() -> Result:
    game, times = find_installed("duel"), []
    with Match(game, 1, [DEFAULT_BOT] * len(game.seats), "numpy") as match:
        tree = match.tree
        for _ in range(40):
            for _ in range(30):
                match.step()
            saving, state = milliseconds(tree.snapshot), tree.snapshot()
            plain = milliseconds(tree.step, 8)
            restoring = milliseconds(tree.restore, state)
            times.append((saving, restoring, restoring + milliseconds(tree.step, 8), plain))
    saving, restoring, whole, plain = map(statistics.median, zip(*times, strict=True))
    ours = f"{whole:.1f} ms, of which restoring {restoring:.1f}; a snapshot {saving:.1f}"
    peer = f"the ticks alone: {plain:.1f} ms"
    return Result("restoring the duel and playing eight ticks", ours, peer, whole / plain)


def stall(path: Path) -> Result:
    times = []
    with Match(tw.Game("sea", Sea), 1, ["bot:random"], "numpy", path) as match:
        for _ in range(2 * KEYFRAME_PERIOD):
            match.step()
            times.append(match.tree.get_system(Recorder).seconds * 1000)
    usual = statistics.median(times[HASH_PERIOD - 1 :: HASH_PERIOD])
    ours, frame = f"{max(times):.1f} ms on the wall clock; usually {usual:.1f}", 1000 / tw.TICK_RATE
    return Result("the longest wait to record 1024x512 cells", ours, "1/60 s", max(times) / frame, 1)


def river(path: Path, minutes: float, fall: float) -> Iterator[Result]:
    game = tw.Game("river", lambda: River(fall=fall))
    with Match(game, 1, ["bot:random"], "numpy", path) as match:
        for _ in range(round(minutes * MINUTE)):
            match.step()
    _, playback = open_replay(path, "numpy", game_finder(known=game))
    replay = playback.replay
    # Ticks slow down as the wake grows, so the slowest seek is the last of some length.
    lasts, seeks = {end - start: end for start, end in itertools.pairwise(replay.keyframes)}, []
    with playback.tree:
        for gap, end in lasts.items():
            started = time.perf_counter()
            playback.seek(end - 1)
            seeks.append((time.perf_counter() - started, gap))
    seconds, gap = max(seeks)
    name, size = f"{minutes:g} minutes of a {'flowing' if fall else 'still'} river", path.stat().st_size / 1e6
    yield Result(f"{name}: MB", f"{len(replay.keyframes.ticks)} keyframes", "", size, 100)
    yield Result(f"{name}: the longest seek, in seconds", f"{gap - 1} ticks", "", seconds, 2)


def shipped(name: str, path: Path) -> None:
    game, ticks, at_keyframes = find_installed(name), [], []
    with Match(game, 1, [DEFAULT_BOT] * len(game.seats), "numpy", path) as match:
        while match.tree.tick < MINUTE // 2:
            cost = milliseconds(match.step)
            (ticks if match.tree.tick % KEYFRAME_PERIOD else at_keyframes).append(cost)
    _, playback = open_replay(path, "numpy")
    with playback.tree:
        seek = milliseconds(playback.seek, 4 * KEYFRAME_PERIOD - 1)
        first, *later = (milliseconds(playback.step_back) for _ in range(40))
    print(
        f"{name}: a tick takes {statistics.median(ticks):.1f} ms, and with a keyframe at most "
        f"{max(at_keyframes):.1f} ms; the longest seek {seek:.0f} ms; the first step back {first:.0f} ms, "
        f"and then {statistics.median(later):.1f} ms"
    )


def record_long(path: Path, minutes: int) -> int:
    """Returns how many more of Python's memory blocks are in use at the end than after a minute."""
    blocks = []
    with Match(POND, 1, ["bot:random"], "numpy", path) as match:
        for _ in range(minutes):
            for _ in range(MINUTE):
                match.step()
            time.sleep(0.1)  # for the writer to empty its queue
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    return blocks[-1] - blocks[0]


def seek_cost(path: Path, minute: int, offset: int) -> float:
    _, playback = open_replay(path, "numpy", game_finder(known=POND))
    with playback.tree:
        return milliseconds(playback.seek, (minute - 1) * MINUTE + offset * KEYFRAME_PERIOD + 150)


def memory_while_watching(path: Path, minutes: int) -> float:
    """In MB, having visited every minute up to `minutes`, with the cache full."""
    tracemalloc.start()
    _, playback = open_replay(path, "numpy", game_finder(known=POND))
    with playback.tree:
        for minute in range(minutes):
            playback.seek(minute * MINUTE + 70)
        playback.seek(minutes * MINUTE - 1, keep=250)
        gc.collect()
        used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return used / 1e6


def main(minutes: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short"), Path(folder, "long")
        missed = report([rollback(), stall(short)])
        for name in ("duel", "sandbox"):
            shipped(name, short)
        record_long(short, 1)
        print(f"recording: {record_long(long, minutes):+} memory blocks from minute 1 to minute {minutes}")
        pairs = [(seek_cost(long, 1, offset), seek_cost(long, minutes, offset)) for offset in range(1, 12)]
        early, late = (statistics.median(costs) for costs in zip(*pairs, strict=True))
        print(f"seeking: {early:.0f} ms in minute 1, {late:.0f} ms in minute {minutes} ({late / early:.2f}x)")
        small, large = memory_while_watching(short, 1), memory_while_watching(long, minutes)
        print(f"watching: {small:.2f} MB for 1 minute, {large:.2f} MB for {minutes}")
    return missed or int(late > 1.5 * early or large > small + 1)


def main_river(minutes: float) -> int:
    with tempfile.TemporaryDirectory() as folder:
        return report(row for fall in (0.0, 3e-4) for row in river(Path(folder, f"{fall}"), minutes, fall))


if __name__ == "__main__":
    if sys.argv[1:2] == ["river"]:
        sys.exit(main_river(float(sys.argv[2]) if sys.argv[2:] else 10))
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 30))
