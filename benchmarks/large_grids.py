"""How much of a device the solver can use: `python run.py bench large_grids`.

Run alone, it opens OpenGL through EGL even where there is a display, so a server's GPU needs no set-up.
PYGLET_HEADLESS_DEVICE picks one of several. Software rendering gets a sixteenth of the cells and hulls.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np

import tidewright as tw
from benchmarks.liquid import dam_break, tick_time
from benchmarks.results import Result, report
from benchmarks.solver import race
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.gpu.context import GpuUnavailableError, gpu
from tidewright.systems.water.solver import choose_backend

SIDE, HULLS = 4096, 10_000
DEPTH, CELL_SIZE = 2.0, 0.25  # m
CHECKED_TICKS = 12
BYTES_A_CELL = 32
"""The least that a step can move: a texel of four floats read, and one written. Two passes move 80."""
COPY_BYTES = 256 << 20  # more than any cache
ROUNDS = 5


def swell(side: int) -> np.ndarray:
    """Depths with waves everywhere, so that nothing sleeps."""
    return np.broadcast_to(DEPTH + 0.05 * tw.cos(np.arange(side) / 7), (side, side))


def finished(work: Callable[[], object], repeats: int) -> Callable[[], None]:
    def job() -> None:
        for _ in range(repeats):
            work()
        gpu().gl.finish()

    job()  # compiles, and touches the memory
    return job


def measure(backend: str, side: int) -> tuple[float, float]:
    """Steps a second, and the bytes a second that a copy reads and writes in turns with them."""
    context = gpu().gl
    repeats = 1 if gpu().software else 50  # a GPU needs a queue of work, or waiting for it is what is timed
    water = tw.Water(np.zeros((side, side)), swell(side), CELL_SIZE, 1 / tw.TICK_RATE, backend=backend)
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


def fleet(backend: str, side: int, hulls: int) -> tw.SceneTree:
    """A default `Water2D`, so dispersive and foaming, with boats under way all over it."""
    tree, random = tw.SceneTree(backend=backend), np.random.default_rng(0)
    tree.root.add_child(
        tw.Water2D(bed=np.zeros((side, side)), initial_depth=swell(side), cell_size=CELL_SIZE)
    )
    places, speeds = random.uniform(2, side * CELL_SIZE - 2, (hulls, 2)), random.uniform(-2, 2, (hulls, 2))
    for place, speed in zip(places.tolist(), speeds.tolist(), strict=True):
        moving = tw.Transform(position=place), tw.Velocity(linear=speed)
        tree.world.spawn(*moving, tw.Body(mass=300), tw.Hull(), tw.Drag(), tw.Wake())
    return tree


def results(backend: str) -> Iterator[Result]:
    software = gpu().software
    side, hulls, ticks = (SIDE // 4, HULLS // 16, 12) if software else (SIDE, HULLS, 240)
    steps, bandwidth = measure(backend, side)
    updates = steps * side * side
    yield Result(
        f"{backend}: a plain step of {side}x{side}, as a share of the memory bandwidth",
        f"{updates / 1e6:,.0f} million cell updates a second, {updates * BYTES_A_CELL / 1e9:,.1f} GB/s",
        f"a copy: {bandwidth / 1e9:,.1f} GB/s on {gpu().renderer}",
        updates * BYTES_A_CELL / bandwidth,
        at_least=None if software else 0.5,
    )
    with fleet("numpy", side, hulls) as twin:
        twin.step(CHECKED_TICKS)
        expected = twin.state_hash()
    with fleet(backend, side, hulls) as tree:
        tree.step(CHECKED_TICKS)
        found = tree.state_hash()
        yield Result(
            f"its hash after {CHECKED_TICKS} ticks is the CPU's",
            found,
            expected,
            float(found == expected),
            at_least=1,
        )
        started = time.perf_counter()
        tree.step(ticks)
        seconds = (time.perf_counter() - started) / ticks
    what = f"a tick of it with dispersion and {hulls:,} hulls, as a share of real time"
    yield Result(
        what,
        f"{1000 * seconds:.1f} ms",
        "1/60 s",
        1 / (seconds * tw.TICK_RATE),
        at_least=None if software else 1,
    )


def poured() -> Iterator[Result]:
    """A million particles, or on software a sixteenth of that."""
    times, hashes = 6.25 if gpu().software else 100, []
    for backend in ("numpy", "compute"):
        with dam_break(backend, times, bodies=20) as tree:
            tree.step(CHECKED_TICKS)
            hashes.append(tree.state_hash())
    seconds = tick_time(dam_break("compute", times, bodies=20), 12 if gpu().software else 240, rounds=1)
    what = f"compute: a tick of {times * 10_000:,.0f} liquid particles, as a share of real time"
    yield Result(what, f"{1000 * seconds:.1f} ms", "1/60 s", 1 / (seconds * tw.TICK_RATE))
    same = float(hashes[0] == hashes[1])
    yield Result(f"its hash after {CHECKED_TICKS} ticks is the CPU's", hashes[1], hashes[0], same, at_least=1)


def targets() -> Iterator[Result]:
    try:
        yield from poured()
    except GpuUnavailableError as error:
        yield Result("compute: liquid", "", str(error), None)
    for backend in ("compute", "fragment"):
        try:
            choose_backend(backend)
            yield from results(backend)
        except (GpuUnavailableError, InvalidValueError) as error:
            yield Result(f"{backend}: large grids", "", str(error), None)
        else:
            return


def main() -> int:
    os.environ.setdefault("TIDEWRIGHT_HEADLESS", "1")
    return report(targets())


if __name__ == "__main__":
    sys.exit(main())
