"""Plays one game for `scenes.py`, which runs it with the Python of each checkout that it compares.

For each line of input it plays a second without drawing, then answers with the times of some frames.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.plugin import WaterSystem

try:
    from tidewright.matches.replays import Setup
    from tidewright.projects.catalog import listings
    from tidewright.shell.loop import Loop, settle_memory
    from tidewright.shell.play.live import LiveScreen

    CONTEXT, WINDOW = "context", "game_window"
except ImportError:  # the first release
    from tidewright.catalog import listings
    from tidewright.replays import Setup
    from tidewright.screens.live import LiveScreen
    from tidewright.screens.loop import Loop, settle_memory

    CONTEXT, WINDOW = "desk", "monitor"

RATE = 60
SKIPPED, UNTIMED, TIMED = 105, 3, 12
"""The frames of one turn, which is two seconds."""

spent = {"tick": 0.0, "solver": 0.0}


def counted(name: str, function: Callable[..., None]) -> Callable[..., None]:
    def wrapper(*arguments: Any) -> None:
        started = time.thread_time()
        function(*arguments)
        spent[name] += time.thread_time() - started

    return wrapper


def timed_frame(loop: Any) -> dict[str, float]:
    """Seconds: of the main thread's processor time, and on the wall clock until all is drawn."""
    spent.update(tick=0.0, solver=0.0)
    wall, started = time.perf_counter(), time.thread_time()
    loop.frame(1 / RATE)
    frame = time.thread_time() - started
    gpu().gl.finish()
    return {"frame": frame, "wall": time.perf_counter() - wall, **spent}


def turn(loop: Any) -> list[dict[str, float]]:
    window = getattr(loop, WINDOW)
    window.draw = lambda tree, blend, seconds: tree.process_frame(seconds)
    for _ in range(SKIPPED):
        loop.frame(1 / RATE)
    del window.draw
    frames = [timed_frame(loop) for _ in range(UNTIMED + TIMED)]
    return [] if loop.screen.pages else frames[UNTIMED:]


def open_game(name: str, mode: str, backend: str, folder: Path) -> Any:
    game = next(
        one for listing in listings() for one in listing.load() if (one.name, one.mode) == (name, mode)
    )
    loop = Loop(
        LiveScreen(Setup(game, ["bot:normal"] * len(game.seats), 1, backend, folder / "match.replay"))
    )
    getattr(loop, CONTEXT).settings["display", "quality"] = "high"
    gpu().window.set_vsync(False)
    loop.frame(1 / RATE)
    settle_memory()
    return loop


def main(name: str, mode: str, backend: str) -> None:
    WaterSystem.update = counted("solver", WaterSystem.update)
    with tempfile.TemporaryDirectory() as folder:
        loop = open_game(name, mode, backend, Path(folder))
        loop.screen.match.step = counted("tick", loop.screen.match.step)
        try:
            print(flush=True)
            for _ in sys.stdin:
                print(json.dumps(turn(loop)), flush=True)
        finally:
            loop.close()
