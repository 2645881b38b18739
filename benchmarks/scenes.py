"""What a frame and a tick cost in each shipped game while bots play it, alone or beside another checkout.

python run.py bench scenes [GAME ...] [--seconds N] [--beside CHECKOUT] [--only thread|llvmpipe]

A frame is all that the main loop does at 60 frames a second: input, one tick, recording, sound, drawing
and showing. The main thread's times are processor times with LP_NO_RAST=1, under which llvmpipe fills no
pixels, and with the `numpy` water. The whole frame is on the wall clock, with the water that `auto` chooses.
Each checkout plays in a process of its own, and they take turns, so that a busy machine slows both alike.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.results import Result, report
from tidewright.projects.catalog import listings
from tidewright.projects.game import Game

SECONDS, TURN_SECONDS = 20, 2
Frame = dict[str, float]
Row = tuple[str, Callable[[Frame], float], float | None]
"""What is measured, its seconds in a frame, and the most that it may be of the first release's."""
ROWS: dict[str, list[Row]] = {
    "thread": [
        ("the main thread's frame", lambda frame: frame["frame"], 0.5),
        ("the same without its tick", lambda frame: frame["frame"] - frame["tick"], 0.5),
        ("a tick without the solver", lambda frame: frame["tick"] - frame["solver"], 0.4),
        ("the solver", lambda frame: frame["solver"], None),
    ],
    "llvmpipe": [("the whole frame, with its pixels", lambda frame: frame["wall"], 1.0)],
}


@contextmanager
def player(python: Path, game: Game, kind: str) -> Iterator[Callable[[], list[Frame]]]:
    """Starts `scene_player.py`, and gives a function that plays its next turn."""
    backend, settings = ("numpy", {"LP_NO_RAST": "1"}) if kind == "thread" else ("auto", {})
    start = "import runpy, sys; runpy.run_path(sys.argv[1])['main'](*sys.argv[2:])"
    script = Path(__file__).with_name("scene_player.py")
    command = [python, "-P", "-c", start, script, game.name, game.mode, backend]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, env=os.environ | settings, stderr=errors, **pipes) as process,
    ):

        def answer() -> str:
            if not (line := process.stdout.readline()):
                errors.seek(0)
                raise SystemExit(f"{python} could not play {game.name}:\n{errors.read()}")
            return line

        def turn() -> list[Frame]:
            print(file=process.stdin)
            return json.loads(answer())

        answer()
        yield turn


def measure(game: Game, kind: str, seconds: float, pythons: Sequence[Path]) -> Iterator[Result]:
    frames: list[list[Frame]] = [[] for _ in pythons]
    with ExitStack() as stack:
        turns = [stack.enter_context(player(python, game, kind)) for python in pythons]
        for _ in range(max(round(seconds / TURN_SECONDS), 1)):
            for own, turn in zip(frames, turns, strict=True):
                own += turn()
    name = f"{game.name} {game.mode}".removesuffix(" default")
    for what, part, most in ROWS[kind]:
        ours, *others = (statistics.median(map(part, own)) * 1e3 for own in frames)
        if others:
            yield Result(f"{name}: {what}", f"{ours:.2f} ms", f"{others[0]:.2f} ms", ours / others[0], most)
        else:
            yield Result(f"{name}: {what}", f"{ours:.2f} ms", "name a checkout with --beside", None)


def targets(
    names: Sequence[str] = (), seconds: float = SECONDS, beside: Path | None = None, only: str | None = None
) -> Iterator[Result]:
    pythons = [Path(sys.executable)]
    if beside is not None:
        pythons.append(beside.absolute() / ".venv" / "bin" / "python")
    for listing in listings():
        for game in listing.load():
            if not names or {game.name, f"{game.name}-{game.mode}"} & set(names):
                for kind in [only] if only else ROWS:
                    yield from measure(game, kind, seconds, pythons)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", help="such as duel, or duel-board; by default, all")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="of each match")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="the peer, which has its own .venv")
    parser.add_argument("--only", choices=ROWS, help="only the main thread's times, or only whole frames")
    options = parser.parse_args()
    raise SystemExit(report(targets(options.games, options.seconds, options.beside, options.only)))
