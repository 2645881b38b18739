"""Entities, sprites and idle nodes, each against a peer in the same run: `python -m benchmarks.entities`.

Times are CPU time. The two sides take turns, and each keeps its best round, so that a busy machine
hurts neither more than the other. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import contextlib
import gc
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from unittest import mock

import esper
import numpy as np

import tidewright as tw
from tidewright.systems.storage.files import Files

ENTITIES, CHURN, SPRITES, IDLE_NODES = 100_000, 100, 10_000, 10_000
DELTA = 1 / tw.TICK_RATE
SIZE = (1280, 720)
IMAGE = "fx/drop.png"
Step = Callable[[], object]


def race(*runners: tuple[Step, int], rounds: int = 5) -> list[float]:
    """For each step and how often to repeat it, the mean milliseconds of a step in its best round."""
    best = [float("inf")] * len(runners)
    for _ in range(rounds):
        for index, (step, repeats) in enumerate(runners):
            step()
            started = time.process_time()
            for _ in range(repeats):
                step()
            best[index] = min(best[index], (time.process_time() - started) / repeats * 1000)
    return best


class Population:
    """Who is alive. Both sides use one, and so kill the same entities, picked at random."""

    def __init__(self, entities: list[int]) -> None:
        self.entities, self._random = np.array(entities), np.random.default_rng(1)

    def replace(self, born: Any) -> list[int]:
        places = self._random.choice(len(self.entities), CHURN, replace=False)
        dying: list[int] = self.entities[places].tolist()
        self.entities[places] = born
        return dying


@dataclass(slots=True)
class Position:
    x: float
    y: float


@dataclass(slots=True)
class Speed:
    x: float
    y: float


def esper_entities(velocities: list[list[float]]) -> Step:
    class Movement(esper.Processor):
        def process(self, delta: float) -> None:
            for _, (position, speed) in esper.get_components(Position, Speed):
                position.x += speed.x * delta
                position.y += speed.y * delta

    def spawn(count: int) -> list[int]:
        return [esper.create_entity(Position(0.0, 0.0), Speed(x, y)) for x, y in velocities[:count]]

    def step() -> None:
        esper.switch_world("plain")
        for entity in population.replace(spawn(CHURN)):
            esper.delete_entity(entity)
        esper.process(DELTA)

    esper.switch_world("plain")
    esper.add_processor(Movement())
    population = Population(spawn(ENTITIES))
    return step


def tidewright_entities(tree: tw.SceneTree, velocities: Any) -> Step:
    def spawn(count: int) -> Any:
        values = {tw.Velocity.linear: velocities[:count]}
        return tree.world.spawn_many(count, tw.Transform(), tw.Velocity(), values=values).entities

    def step() -> None:
        tree.world.despawn(population.replace(spawn(CHURN)))
        tree.step()

    population = Population(spawn(ENTITIES))
    return step


def entities() -> bool:
    """Our side is a whole tick of a `SceneTree`, in rounds long enough to pay for compacting the tables."""
    velocities = np.random.default_rng(0).uniform(-1, 1, (ENTITIES, 2))
    with tw.SceneTree(backend="numpy") as tree:
        steps = (esper_entities(velocities.tolist()), 5), (tidewright_entities(tree, velocities), 400)
        gc.collect()
        gc.freeze()  # or each side's collections would walk the other's objects
        theirs, ours = race(*steps)
        gc.disable()
        (uncollected,) = race(steps[0])
        gc.enable()
        gc.unfreeze()
        moved = tree.world.view(tw.Transform)[tw.Transform.position]
        assert len(moved) == ENTITIES and moved.any(axis=1).all()
    esper.switch_world("default")
    esper.delete_world("plain")
    print(f"{ENTITIES:,} moving entities, {CHURN} spawning and {CHURN} dying each tick")
    report("esper dataclasses", theirs)
    report("the same with garbage collection off", uncollected)
    report("Tidewright", ours, f"{theirs / ours:.0f} and {uncollected / ours:.0f} times as fast")
    return verdict("at least 30 times as fast as esper dataclasses", theirs / ours >= 30)


def arcade_sprites(places: Any, velocities: Any, target: Any) -> Step:
    import arcade

    texture, sprites = arcade.load_texture(Files().find(IMAGE)), arcade.SpriteList[arcade.Sprite]()
    for (x, y), velocity in zip(places.tolist(), velocities.tolist(), strict=True):
        sprites.append(sprite := arcade.Sprite(texture, 8 / texture.width, x * 40, y * 40))
        sprite.velocity = velocity[0] * 40, velocity[1] * 40

    def step() -> Any:
        for sprite in sprites:  # one write of `position` is quicker than Sprite.update or center_x and _y
            (x, y), (across, up) = sprite.position, sprite.velocity
            sprite.position = x + across * DELTA, y + up * DELTA
        with target.activate():
            target.clear()
            sprites.draw()
        return target

    return step


def tidewright_sprites(tree: tw.SceneTree, places: Any, velocities: Any, nodes: bool) -> Step:
    from tidewright.systems.render.gl.renderer import renderer

    look: dict[str, Any] = {"texture": IMAGE, "size": (0.2, 0.2)}
    if nodes:
        parent = tree.root.add_child(tw.Node2D())
        for place, velocity in zip(places.tolist(), velocities.tolist(), strict=True):
            parent.add_child(tw.Sprite2D(position=place, components=[tw.Velocity(linear=velocity)], **look))
    else:
        values = {tw.Transform.position: places, tw.Velocity.linear: velocities}
        tree.world.spawn_many(SPRITES, tw.Transform(), tw.Velocity(), tw.Sprite(**look), values=values)

    def step() -> Any:
        tree.step()
        return renderer().draw(tree, SIZE, 0.5, DELTA).framebuffer

    return step


@contextlib.contextmanager
def without_draw_calls() -> Iterator[None]:
    """Skip the calls in which software GL does a GPU's work on the CPU. Buffers are still uploaded."""
    from arcade.gl import Geometry
    from pyglet import gl

    def skip(*arguments: object, **keywords: object) -> None:
        pass

    calls = dict.fromkeys(("glClear", "glDrawArraysInstanced", "glDrawArraysInstancedBaseInstance"), skip)
    with mock.patch.object(Geometry, "render", skip), mock.patch.multiple(gl, **calls):
        yield


def sprites() -> bool:
    """Each side moves the sprites and hands them to OpenGL. Ours runs a whole tick and a whole frame."""
    from tidewright.systems.render.gl.renderer import renderer

    context, random = renderer().context, np.random.default_rng(0)
    target = context.framebuffer(color_attachments=[context.texture(SIZE)])
    scene = random.uniform((2, 2), (30, 16), (SPRITES, 2)), random.uniform(-0.2, 0.2, (SPRITES, 2))

    def finished(step: Step) -> Step:
        return lambda: (step(), context.finish())

    with tw.SceneTree(backend="numpy") as bare, tw.SceneTree(backend="numpy") as with_nodes:
        steps = [
            arcade_sprites(*scene, target),
            tidewright_sprites(bare, *scene, nodes=False),
            tidewright_sprites(with_nodes, *scene, nodes=True),
        ]
        for step in steps:
            pixels = np.frombuffer(step().read(viewport=(0, 0, *SIZE), components=4), np.uint8).reshape(-1, 4)
            assert (pixels[:, 2] > 128).mean() > 0.05, "a side has not drawn its sprites"
        drawn = race(*((finished(step), 10) for step in steps), rounds=3)
        with without_draw_calls():
            submitted = race(*((step, 30) for step in steps), rounds=7)
    for title, (theirs, *ours) in (
        (f"{SPRITES:,} sprites moved and submitted, up to the draw call", submitted),
        (f"The same, drawn as well, on {context.info.RENDERER} (all threads)", drawn),
    ):
        print(title)
        report("Arcade loop", theirs)
        for name, own in zip(("Tidewright entities", "Tidewright Sprite2D nodes"), ours, strict=True):
            report(name, own, f"{own / theirs:.2f} of Arcade's time")
    return verdict("at most 0.20 of Arcade's time to submit", max(submitted[1:]) <= submitted[0] / 5)


def idle_nodes() -> bool:
    class Busy(tw.Node):
        def _physics_process(self, delta: float) -> None:
            pass

    kinds = {"Node": tw.Node, "Timer": tw.Timer, "Sprite2D": tw.Sprite2D, "with a callback": Busy}
    with contextlib.ExitStack() as stack:
        trees = [stack.enter_context(tw.SceneTree(backend="numpy")) for _ in range(len(kinds) + 1)]
        for tree, kind in zip(trees[1:], kinds.values(), strict=True):
            for _ in range(IDLE_NODES):
                tree.root.add_child(kind())
        empty, *filled = race(*((tree.step, 10 if tree is trees[-1] else 500) for tree in trees), rounds=9)
    print(f"A tick with {IDLE_NODES:,} idle nodes")
    report("empty tree", empty)
    for name, own in zip(kinds, filled, strict=True):
        report(name, own, f"{(own - empty) / IDLE_NODES * 1e6:+.1f} ns a node")
    return verdict("under 1% of the cost of an empty callback", max(filled[:-1]) - empty < filled[-1] / 100)


def report(name: str, milliseconds: float, remark: str = "") -> None:
    print(f"  {name:<38}{milliseconds:9.3f} ms  {remark}".rstrip())


def verdict(target: str, met: bool) -> bool:
    print(f"  Target, {target}: {'met' if met else 'MISSED'}\n", flush=True)
    return met


if __name__ == "__main__":
    sys.exit(not all([entities(), sprites(), idle_nodes()]))
