"""The order of one tick, and the systems that fill it."""

from enum import IntEnum
from typing import TypeVar, cast

import esper

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.store import Store

TICK_RATE = 60
Processor = esper.Processor
S = TypeVar("S", bound=Processor)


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


class Schedule:
    """A world's systems, which esper runs in order of stage."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, system: Processor, stage: Stage) -> None:
        self._store.activate()
        if esper.get_processor(type(system)) is not None:
            raise InvalidValueError(f"This tree already has a {type(system).__name__}.")
        esper.add_processor(system, priority=-stage)
        self._store.changes.add_system(system)

    def remove(self, kind: type[Processor]) -> None:
        self.get(kind)
        esper.remove_processor(kind)
        self._store.changes.remove_system(kind)

    def get(self, kind: type[S]) -> S:
        self._store.activate()
        if (system := esper.get_processor(kind)) is None:
            raise InvalidValueError(f"This tree has no {kind.__name__}.")
        return cast(S, system)

    def systems(self) -> list[Processor]:
        self._store.activate()
        return list(esper._processors)

    def run(self, delta: float) -> None:
        self._store.activate()
        esper.process(delta)
