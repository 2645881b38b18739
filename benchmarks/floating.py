"""What 1,000 floating bodies cost beside 10, in both views: `python run.py bench floating`.

Crates drift on the waves of the same water, or are all towed through it. The time is all that passes between
them and it in a tick: their wakes, worked out and put into the water; reading the water back; sampling it;
and the forces. It is the median by the wall clock, and the two trees take turns, a tick each. The exit
status is 1 if a target is missed.
"""

from __future__ import annotations

import itertools
import statistics
import sys

import numpy as np

import tidewright as tw
from benchmarks.results import Result, report
from tidewright.systems.gpu.context import gpu
from tidewright.systems.physics.buoyancy import BuoyancySystem
from tidewright.systems.physics.probes import ProbeSystem
from tidewright.systems.water.node import all_waters
from tidewright.systems.water.wake import WakeSystem

FEW, MANY, MOST_RATIO = 10, 1000, 3
SETTLING_TICKS, TIMED_TICKS = 40, 240
CRATE, CELL, LEVEL, WAVE_HEIGHT, TOWING_SPEED = 0.4, 0.25, 1.5, 0.15, 1.5
# Just room for all the crates, in metres: more water would add to both times, and so flatter the ratio.
ROW, POND = (512.0, CELL), (32.0, 18.0)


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


def afloat(count: int, side_view: bool, under_way: bool) -> tw.SceneTree:
    """Crates with the hull, drag and wake of a `RigidBody2D`, and no contacts, scattered over a swell."""
    length, width = ROW if side_view else POND
    y, x = (np.indices((round(width / CELL), round(length / CELL))) + 0.5) * CELL
    depth = LEVEL + WAVE_HEIGHT * np.cos(x * np.pi / 4) * np.cos(y * np.pi / 6)
    tree = tw.SceneTree()
    tree.root.add_child(
        tw.Water2D(side_view=side_view, cell_size=CELL, level=LEVEL, bed=0 * depth, initial_depth=depth)
    )
    places = np.random.default_rng(1).uniform(1, (length - 1, POND[1] - 1), (count, 2))
    if side_view:
        places[:, 1] = LEVEL
    hull, body = tw.Hull(size=(CRATE, CRATE), thickness=CRATE), tw.Body(mass=400 * CRATE**3)
    parts = tw.Transform(), tw.Velocity(), body, hull, tw.Drag(), tw.Wake()
    tree.world.spawn_many(count, *parts, values={tw.Transform.position: places})
    if under_way:
        tree.add_system(Towing())
    tree.add_system(Waiting())
    return tree


def milliseconds(side_view: bool, under_way: bool) -> tuple[float, float]:
    """The median cost of the few and of the many."""
    with afloat(FEW, side_view, under_way) as few, afloat(MANY, side_view, under_way) as many:
        costs: dict[tw.SceneTree, list[float]] = {few: [], many: []}
        for _ in range(SETTLING_TICKS + TIMED_TICKS):
            for tree, seconds in costs.items():
                tree.step()
                seconds.append(sum(tree.get_system(kind).seconds for kind in TIMED))
        little, much = (statistics.median(seconds[SETTLING_TICKS:]) * 1e3 for seconds in costs.values())
    return little, much


def targets() -> list[Result]:
    results = []
    for side_view, under_way in itertools.product((True, False), (False, True)):
        few, many = milliseconds(side_view, under_way)
        case = (
            f"{'from the side' if side_view else 'from above'}, {'making wakes' if under_way else 'adrift'}"
        )
        what = f"{MANY:,} floating bodies, {case}"
        results.append(Result(what, f"{many:.2f} ms", f"{FEW} bodies: {few:.2f} ms", many / few, MOST_RATIO))
    return results


if __name__ == "__main__":
    sys.exit(report(targets()))
