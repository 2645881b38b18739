"""A whole tick of awake crates beside Box2D 3's step: `python run.py bench bodies`.

Both have 1 m crates that never sleep, on one thread, and Box2D has its usual four substeps. The crates stand
in stacks of five, or in pyramids of 990. All the scenes take turns, a few ticks each, and the times are the
thread's own. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable, Iterator

import pyb2d3 as b2

import tidewright as tw
from benchmarks.results import Result, report

FEW, MANY = 1000, 10_000
SETTLING_TICKS, TURNS, TICKS_A_TURN = 120, 15, 20
MOST_RATIO, MOST_SPIKE, MOST_GROWTH = 3, 2, 12
Places = list[tuple[float, float]]


def stacks(count: int) -> Places:
    return [(2.0 * (index // 5), 0.5 + index % 5) for index in range(count)]


def pyramids(count: int) -> Places:
    one = [(1.05 * (index + row / 2), 0.5 + row) for row in range(44) for index in range(44 - row)]
    return [(x + 50 * number, y) for number in range(count // 1000) for x, y in one]


def ours(places: Places) -> tw.SceneTree:
    tree, width = tw.SceneTree(), max(x for x, _ in places) + 10
    tree.root.add_child(tw.StaticBody2D(shape=tw.RectangleShape2D((2 * width, 1)), position=(0, -0.5)))
    for place in places:
        tree.root.add_child(tw.RigidBody2D(position=place, can_sleep=False))
    return tree


def box2d(places: Places) -> b2.World:
    world, width = b2.World(gravity=(0, -9.81)), max(x for x, _ in places) + 10
    world.sleeping_enabled = False
    world.create_static_body(position=(0, -0.5)).create_shape(b2.shape_def(), b2.box(width, 0.5))
    for place in places:
        world.create_dynamic_body(position=place).create_shape(b2.shape_def(density=160), b2.box(0.5, 0.5))
    return world


def in_turns(*actions: Callable[[], object], repeats: int = 1) -> list[list[float]]:
    """The milliseconds of each call. The first of a turn only warms the cache."""
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(TURNS):
        for action, kept in zip(actions, times, strict=True):
            action()
            for _ in range(TICKS_A_TURN):
                started = time.thread_time()
                for _ in range(repeats):
                    action()
                kept.append((time.thread_time() - started) * 1e3 / repeats)
    return times


def each_tick(tree: tw.SceneTree) -> list[float]:
    """The same ticks are run three times, and each keeps its best, so that the machine's hiccups drop out."""
    start, runs = tree.snapshot(), []
    for _ in range(3):
        tree.restore(start)
        runs += in_turns(tree.step)
    return list(map(min, *runs))


def ticks(name: str, layout: Callable[[int], Places]) -> Iterator[Result]:
    world, count = box2d(layout(FEW)), len(layout(FEW))
    with ours(layout(FEW)) as few, ours(layout(MANY)) as many:
        steps = few.step, many.step, lambda: world.step(1 / 60, 4)
        for step in steps * SETTLING_TICKS:
            step()
        little, much, peer = map(statistics.median, in_turns(*steps))
        each = each_tick(few)
    what, slowest, median = f"{count:,} awake crates in {name}", max(each), statistics.median(each)
    yield Result(f"a tick of {what}", f"{little:.2f} ms", f"Box2D: {peer:.2f} ms", little / peer, MOST_RATIO)
    yield Result(
        "the slowest of 300 such ticks",
        f"{slowest:.2f} ms",
        f"their median: {median:.2f} ms",
        slowest / median,
        MOST_SPIKE,
    )
    yield Result("ten times as many", f"{much:.1f} ms", f"{little:.2f} ms", much / little, MOST_GROWTH)


def queries() -> Iterator[Result]:
    """Among 100 crates. They have no target, and Box2D's Python binding has no slide."""
    world = box2d(stacks(100))
    with ours(stacks(100)) as tree:
        hero = tree.root.add_child(tw.CharacterBody2D(position=(-3, 0.501)))

        def slide() -> None:
            hero.velocity = (3 if hero.position.x < -3 else -3, -0.2)
            hero.move_and_slide()

        rays = (
            lambda: tw.intersect_ray(tree, (4.0, 9.0), (4.1, -9.0)),
            lambda: world.cast_ray_closest((4, 9), (0.1, -18)),
        )
        ray, peer, slid = (statistics.median(one) * 1e3 for one in in_turns(*rays, slide, repeats=20))
    yield Result("a ray", f"{ray:.0f} µs", f"Box2D: {peer:.1f} µs", ray / peer)
    yield Result("a character's slide", f"{slid:.0f} µs", "Box2D's ray", slid / peer)


def targets() -> Iterator[Result]:
    yield from ticks("stacks", stacks)
    yield from ticks("a pyramid", pyramids)
    yield from queries()


if __name__ == "__main__":
    sys.exit(report(targets()))
