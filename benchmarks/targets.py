"""Every speed target beside its peer, in one run: `python run.py bench`. It exits with 1 if one is missed."""

import platform
import sys
from collections.abc import Iterator

from benchmarks import (
    bodies,
    dam_breaks,
    editor,
    floating,
    large_grids,
    lights,
    liquid,
    navigation,
    replay,
    scenes,
    solver,
    startup,
    tiles,
)
from benchmarks.results import Result, report
from tidewright.systems.gpu.context import gpu


def targets() -> Iterator[Result]:
    waters = dam_breaks, solver, large_grids, floating, liquid
    for benchmark in (*waters, bodies, tiles, lights, navigation, startup, scenes, editor):
        yield from benchmark.targets()
    yield replay.rollback()


if __name__ == "__main__":
    rendering = "software rendering" if gpu().software else "a GPU"
    where = "offscreen through EGL" if gpu().headless else "in a window"
    print(f"{gpu().renderer}, which is {rendering}, {where}; Python {platform.python_version()}\n")
    sys.exit(report(targets()))
