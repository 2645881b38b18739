"""What floating bodies cost, and what a tick reads from the GPU: `python run.py bench floating`.

Crates are towed through waves, in both views. The time is all that passes between them and the water in a
tick: their wakes, worked out and put into it; the sums of its forces; reading those; and applying them.
It is the median by the wall clock, and the two trees take turns, a tick each. It is measured on the CPU's
back end and on `compute`, where software GL does the passes on the processor too.

The reads are counted on `compute`, in a sandbox that a bot plays. Its tools ask the water questions of their
own, with `sample` and `freeze`, so the count is the median tick's, and the size is the greatest. The exit
status is 1 if a target is missed.
"""

from __future__ import annotations

import math
import statistics
import sys
from collections.abc import Iterator

import numpy as np

import tidewright as tw
from benchmarks.reads import counting_reads
from benchmarks.results import Result, report
from tidewright.scenes.sandbox import BAY
from tidewright.systems.gpu.context import GpuUnavailableError, gpu
from tidewright.systems.physics.buoyancy import BuoyancySystem
from tidewright.systems.physics.probes import ProbeSystem
from tidewright.systems.water.node import all_waters
from tidewright.systems.water.solver import choose_backend
from tidewright.systems.water.solver.checks import MAX_SIDE
from tidewright.systems.water.wake import WakeSystem
from tidewright.testing import GameRunner

FEW, MANY, MOST_RATIO = 1000, 10_000, 10
SETTLING_TICKS, TIMED_TICKS, COUNTED_TICKS = 40, 80, 1200
MOST_KILOBYTES = 32
CRATE, CELL, LEVEL, WAVE_HEIGHT, TOWING_SPEED = 0.4, 0.25, 1.5, 0.15, 1.5
# Just room for the few, in metres. The many have as much room each, but for the limit on a row.
ROW, POND = 512.0, (32.0, 18.0)


class Towing(tw.System):
    """Keeps every crate moving to and fro, fast enough to leave a wake with foam."""

    def update(self, delta: float) -> None:
        crates = self.world.view(tw.Velocity, tw.Hull)
        velocities = crates[tw.Velocity.linear]
        velocities[:, 0] = TOWING_SPEED * (-1) ** (self.tree.tick // 20 + crates.entities)
        crates[tw.Velocity.linear] = velocities


class Waiting(tw.System):
    """Lets the GPU finish the solver's step, so that the first read is not charged for it."""

    stage = tw.Stage.STEP_WATER

    def update(self, delta: float) -> None:
        if any(water.solver.backend != "numpy" for water in all_waters(self.tree)):
            gpu().gl.finish()


TIMED = (WakeSystem, ProbeSystem, BuoyancySystem)


def afloat(count: int, side_view: bool, backend: str) -> tw.SceneTree:
    """Crates with the hull, drag and wake of a `RigidBody2D`, and no contacts, scattered over a swell."""
    scale = max(count / FEW, 1)
    row, pond = min(ROW * scale, MAX_SIDE * CELL), np.multiply(POND, math.sqrt(scale))
    length, width = (row, CELL) if side_view else pond
    y, x = (np.indices((round(width / CELL), round(length / CELL))) + 0.5) * CELL
    depth = LEVEL + WAVE_HEIGHT * np.cos(x * np.pi / 4) * np.cos(y * np.pi / 6)
    tree = tw.SceneTree(backend=backend)
    tree.root.add_child(
        tw.Water2D(side_view=side_view, cell_size=CELL, level=LEVEL, bed=0 * depth, initial_depth=depth)
    )
    places = np.random.default_rng(1).uniform(1, (length - 1, pond[1] - 1), (count, 2))
    if side_view:
        places[:, 1] = LEVEL
    hull, body = tw.Hull(size=(CRATE, CRATE), thickness=CRATE), tw.Body(mass=400 * CRATE**3)
    parts = tw.Transform(), tw.Velocity(), body, hull, tw.Drag(), tw.Wake()
    tree.world.spawn_many(count, *parts, values={tw.Transform.position: places})
    tree.add_system(Towing())
    tree.add_system(Waiting())
    return tree


def milliseconds(side_view: bool, backend: str) -> tuple[float, float]:
    """The median cost of the few and of the many."""
    with afloat(FEW, side_view, backend) as few, afloat(MANY, side_view, backend) as many:
        costs: dict[tw.SceneTree, list[float]] = {few: [], many: []}
        for _ in range(SETTLING_TICKS + TIMED_TICKS):
            for tree, seconds in costs.items():
                tree.step()
                seconds.append(sum(tree.get_system(kind).seconds for kind in TIMED))
        little, much = (statistics.median(seconds[SETTLING_TICKS:]) * 1e3 for seconds in costs.values())
    return little, much


def sandbox_reads(backend: str) -> list[list[int]]:
    """The bytes of each blocking read, in each tick."""
    ticks = []
    with GameRunner(BAY, seed=1, players="bot:hard", backend=backend) as game, counting_reads() as sizes:
        game.step(SETTLING_TICKS)
        for _ in range(COUNTED_TICKS):
            sizes.clear()
            game.step()
            ticks.append(sizes.copy())
    return ticks


def costs_on(backend: str) -> Iterator[Result]:
    for side_view, view in ((True, "from the side"), (False, "from above")):
        few, many = milliseconds(side_view, backend)
        what = f"{backend}: {MANY:,} floating bodies making wakes, {view}"
        yield Result(what, f"{many:.2f} ms", f"{FEW:,} bodies: {few:.2f} ms", many / few, MOST_RATIO)


def reads_on(backend: str) -> Iterator[Result]:
    ticks = sandbox_reads(backend)
    reads, most = statistics.median(map(len, ticks)), max(map(sum, ticks)) / 1e3
    more = f"more in {sum(len(sizes) > reads for sizes in ticks) / len(ticks):.0%} of ticks"
    yield Result(f"{backend}: blocking reads in a sandbox tick", f"{reads:g}; {more}", "none", reads, 1, 1)
    yield Result(
        f"{backend}: kilobytes read in a sandbox tick", f"{most:.1f} at most", "none", most, MOST_KILOBYTES
    )


def targets() -> Iterator[Result]:
    yield from costs_on("numpy")
    try:
        choose_backend("compute")
    except (GpuUnavailableError, tw.InvalidValueError) as error:
        yield Result("compute: floating bodies, and reads in a sandbox tick", "", str(error), None)
        return
    yield from costs_on("compute")
    yield from reads_on("compute")


if __name__ == "__main__":
    sys.exit(report(targets()))
