"""Measures recording and seeking: `python run.py bench replay [MINUTES]`.

Exits with 1 if a seek in the last minute of a long replay costs 1.5 times one in the first, or if memory
grows by 1 MB between them. Times are the main thread's processor time, so other work hardly affects them.
"""

import gc
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import tidewright as tw
from tidewright.matches.match import DEFAULT_BOT, Match
from tidewright.matches.replays import game_finder, open_replay
from tidewright.projects.catalog import find_installed
from tidewright.systems.replay.format import KEYFRAME_PERIOD

MINUTE = 60 * tw.TICK_RATE


class Pond(tw.Node):
    """Never ends, and is as busy in one minute as in any other."""

    def _ready(self) -> None:
        self.water = self.add_child(tw.Water2D(side_view=True, cell_size=0.5, level=2.0, dispersive=False))

    def _physics_process(self, delta: float) -> None:
        if self.get_tree().tick % 90 == 0:
            self.water.splash((self.get_tree().rng.randf_range(4, 28), 2), 2.0, 0.2)


POND = tw.Game("pond", Pond)


def milliseconds(job: Callable[..., object], *arguments: int) -> float:
    started = time.thread_time()
    job(*arguments)
    return (time.thread_time() - started) * 1000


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
        for name in ("duel", "sandbox"):
            shipped(name, short)
        record_long(short, 1)
        print(f"recording: {record_long(long, minutes):+} memory blocks from minute 1 to minute {minutes}")
        pairs = [(seek_cost(long, 1, offset), seek_cost(long, minutes, offset)) for offset in range(1, 12)]
        early, late = (statistics.median(costs) for costs in zip(*pairs, strict=True))
        print(f"seeking: {early:.0f} ms in minute 1, {late:.0f} ms in minute {minutes} ({late / early:.2f}x)")
        small, large = memory_while_watching(short, 1), memory_while_watching(long, minutes)
        print(f"watching: {small:.2f} MB for 1 minute, {large:.2f} MB for {minutes}")
    return int(late > 1.5 * early or large > small + 1)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 30))
