"""The order of one tick."""

from enum import IntEnum
from typing import TypeVar

import esper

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
