"""The order of one tick, and the systems and plugins that fill it."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from time import perf_counter
from typing import TYPE_CHECKING, ClassVar

import esper

from tidewright.ecs import class_values, registry

if TYPE_CHECKING:
    from tidewright.ecs.tree import Tree
    from tidewright.ecs.world import World

TICK_RATE = 60


class Stage(IntEnum):
    """The parts of a tick, in order. Within a stage, systems run in the order they were added."""

    INPUT = 10
    """Recorded events update the actions and reach `_input`."""
    SCRIPTS = 20
    """`_physics_process`, timers and tweens."""
    GAME = 30
    """A game's own systems."""
    DISTURB_WATER = 40
    STEP_WATER = 50
    SAMPLE_WATER = 60
    FORCES = 70
    ACCELERATE = 75
    """The tick's forces become velocities."""
    MOVE = 80
    COLLIDE = 90
    """Things have moved, and contacts are known."""
    DEFERRED = 100
    """Deferred signals and calls, then frees."""
    RECORD = 110
    """The tick is complete and counted."""


class System(esper.Processor):
    """An esper processor with a place in the tick. Override `update`, and keep state in components."""

    stage: ClassVar[Stage] = Stage.GAME
    runs_while_paused: ClassVar[bool] = False
    tree: Tree
    world: World
    seconds: float = 0.0
    """Wall time of its last run, for the timings overlay."""
    _transient: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._transient = registry.take_transient_fields(cls)
        class_values.prepare(cls)

    def update(self, delta: float) -> None:
        """Do one tick's work; `delta` is in seconds."""
        raise NotImplementedError(f"{type(self).__name__} must define update(self, delta).")

    def process(self, delta: float) -> None:
        started = perf_counter()
        if self.runs_while_paused or not self.tree.paused:
            self.update(delta)
            self.world.activate()  # in case it stepped another tree
        self.seconds = perf_counter() - started


Plugin = Callable[["Tree"], None]
"""A function that adds one capability's systems and resources to a tree."""
