"""Agents that roam a yard of rocks, on land and afloat: ten times as many, beside the usual number."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator

import numpy as np

import tidewright as tw
from benchmarks.results import Result, report
from tidewright.systems.water.plugin import WaterSystem

WIDTH, HEIGHT, ROCKS, TICKS = 96.0, 54.0, 80, 600


class Rover(tw.Node2D):
    """Goes from one random place to the next."""

    draft: float = 0.0
    travelled: float = 0.0

    def _ready(self) -> None:
        self.agent = self.add_child(tw.NavigationAgent2D(draft=self.draft, max_speed=6))

    def _physics_process(self, delta: float) -> None:
        if self.agent.is_navigation_finished():
            rng = self.get_tree().rng
            self.agent.target_position = rng.randf() * WIDTH, rng.randf() * HEIGHT
        place = self.position.move_toward(self.agent.get_next_path_position(), 6 * delta)
        self.position, self.travelled = place, self.travelled + place.distance_to(self.position)


def yard(agents: int, afloat: bool) -> tw.SceneTree:
    tree, rng = tw.SceneTree(seed=1, backend="numpy"), np.random.default_rng(1)
    if afloat:
        current = np.broadcast_to((1.0, 0.0), (int(2 * HEIGHT), int(2 * WIDTH), 2))
        tree.root.add_child(tw.Water2D(size=(WIDTH, HEIGHT), cell_size=0.5, initial_velocity=current))
        tree.remove_system(WaterSystem)  # its cost would hide the agents'
    for x, y, size in rng.random((ROCKS, 3)).tolist():
        shape = tw.RectangleShape2D((1 + 5 * size, 6 - 5 * size))
        tree.root.add_child(tw.StaticBody2D(position=(x * WIDTH, y * HEIGHT), shape=shape))
    for x, y in rng.random((agents, 2)).tolist():
        tree.root.add_child(Rover(position=(x * WIDTH, y * HEIGHT), draft=0.5 * afloat))
    return tree


def measure(agents: int, afloat: bool) -> tuple[float, float, float]:
    """The processor's ms for the mean tick and the worst, and the share of the time spent under way."""
    runs = []
    for _ in range(3):
        tree, times = yard(agents, afloat), []
        tree.step()
        for _ in range(TICKS):
            started = time.thread_time()
            tree.step()
            times.append(1000 * (time.thread_time() - started))
        moving = sum(rover.travelled for rover in tree.root.find_children(Rover)) / (6 * TICKS / 60)
        tree.close()
        runs.append(times)
    best = np.min(runs, axis=0)
    return float(best.mean()), float(best.max()), moving / max(agents, 1)


def targets() -> Iterator[Result]:
    for where, afloat in (("on land", False), ("in a current", True)):
        empty, few, many = (measure(agents, afloat) for agents in (0, 20, 200))
        ours, peer = (
            f"{mean - empty[0]:.2f} ms a tick, {worst:.1f} at worst; under way {moving:.0%} of the time"
            for mean, worst, moving in (many, few)
        )
        ratio = (many[0] - empty[0]) / many[2] / ((few[0] - empty[0]) / few[2])
        yield Result(f"200 agents {where}, for the way made", ours, f"20 agents: {peer}", ratio, at_most=10)


if __name__ == "__main__":
    sys.exit(report(targets()))
