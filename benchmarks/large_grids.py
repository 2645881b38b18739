"""How much of a device the solver can use: `python run.py bench large_grids`.

Run alone, it opens OpenGL through EGL even where there is a display, so a server's GPU needs no set-up.
PYGLET_HEADLESS_DEVICE picks one of several.
"""

import os
import sys
from collections.abc import Callable

import numpy as np

import tidewright as tw
from benchmarks.results import Result, report
from benchmarks.solver import race
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import gpu
from tidewright.systems.water.solver import choose_backend

SIDES = (1024, 4096)
DEPTH, CELL_SIZE = 2.0, 0.25  # m
STEPS_A_SECOND = 60
"""Real time is one step a tick, which is what `advance` takes in such a sea."""
BYTES_A_CELL = 32
"""The least that a step can move: a texel of four floats read, and one written. Two passes move 80."""
COPY_BYTES = 256 << 20  # more than any cache
ROUNDS = 5


def finished(work: Callable[[], object], repeats: int) -> Callable[[], None]:
    def job() -> None:
        for _ in range(repeats):
            work()
        gpu().gl.finish()

    job()  # compiles, and touches the memory
    return job


def measure(side: int) -> tuple[float, float]:
    """Steps a second, and the bytes a second that a copy reads and writes in turns with them."""
    context = gpu().gl
    repeats = 1 if gpu().software else 50  # a GPU needs a queue of work, or waiting for it is what is timed
    depth = np.broadcast_to(DEPTH, (side, side))
    water = tw.Water(np.broadcast_to(-DEPTH, depth.shape), depth, CELL_SIZE, 1 / STEPS_A_SECOND)
    for x, y in np.random.default_rng(0).uniform(0, side * CELL_SIZE, (16, 2)):
        water.splash((x, y), 8, 0.5)
    # Noise, because some GPUs compress memory that holds one value.
    source = context.buffer(np.random.default_rng(0).random(COPY_BYTES // 8))
    target = context.buffer(reserve=COPY_BYTES)
    try:
        jobs = {"step": water.step, "copy": lambda: context.copy_buffer(target, source)}
        seconds = race({name: finished(work, repeats) for name, work in jobs.items()}, ROUNDS)
    finally:
        for held in (water, source, target):
            held.release()
    return repeats / seconds["step"], 2 * COPY_BYTES * repeats / seconds["copy"]


def results(side: int) -> list[Result]:
    steps, bandwidth = measure(side)
    updates, software = steps * side * side, gpu().software
    device = f"{gpu().renderer}, which is software rendering" if software else gpu().renderer
    return [
        Result(
            f"{side}x{side}: share of the memory bandwidth, at {BYTES_A_CELL} bytes a cell",
            f"{updates / 1e6:,.0f} million cell updates a second, {updates * BYTES_A_CELL / 1e9:,.1f} GB/s",
            f"a copy: {bandwidth / 1e9:,.1f} GB/s on {device}",
            updates * BYTES_A_CELL / bandwidth,
        ),
        Result(
            f"{side}x{side}: share of real time" + (" (the aim of 1 is for a real GPU)" if software else ""),
            f"{steps:,.1f} steps a second",
            f"steps of 1/{STEPS_A_SECOND} s, in {DEPTH:g} m of water with {CELL_SIZE} m cells",
            steps / STEPS_A_SECOND,
            at_least=None if software else 1,
        ),
    ]


def targets(sides: tuple[int, ...] = SIDES[-1:]) -> list[Result]:
    choice = choose_backend()
    if choice.name == "numpy":
        return [Result("Large grids", "", choice.reason, None)]
    found = []
    for side in sides:
        try:
            found += results(side)
        except InvalidValueError as too_big:
            found.append(Result(f"{side}x{side}", "", str(too_big), None))
    return found


def main() -> int:
    os.environ.setdefault("TIDEWRIGHT_HEADLESS", "1")
    print(choose_backend().reason, end="\n\n")
    return report(targets(SIDES))


if __name__ == "__main__":
    sys.exit(main())
