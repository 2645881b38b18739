"""What a cosmetic script needs to follow the simulation from frame to frame."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import TICK_RATE

LONGEST_FRAME = 12
"""In ticks. A longer gap between two frames is taken for a seek."""
MOST_QUEUED = 256
"""A run with no frames never empties the queue."""


def get_time(node: Node) -> float:
    """The ticks of a node's tree, in seconds. What is drawn from it follows a replay's speed and seeks."""
    return node.get_tree().tick / TICK_RATE


class SimulationView(Node2D):
    """A cosmetic node that turns the simulation's state and signals into pictures and sound."""

    cosmetic = True
    jumped: bool = transient(False)
    """Whether `catch_up` found the tree moved backwards, or on by more than 12 ticks, as by a seek."""
    _seen_tick: int = transient(0)
    _queued: deque[Callable[[], object]] = transient(deque(maxlen=MOST_QUEUED))

    def relay(self, source: Node, signals: Iterable[str], target: Node, *, queued: bool = False) -> None:
        """Connect each named signal to the `on_<signal>` method of `target`.

        A `queued` call waits for `catch_up`, and is dropped after a jump, so that a seek makes no noise.
        """
        for name in signals:
            handler = getattr(target, f"on_{name}")
            getattr(source, name).connect(partial(self._queue, handler) if queued else handler)

    def catch_up(self) -> int:
        """Make the queued calls, and return the ticks gained since the last time. Call it from `_process`."""
        tick = self.get_tree().tick
        ticks, self._seen_tick = tick - self._seen_tick, tick
        self.jumped = not 0 <= ticks <= LONGEST_FRAME
        if self.jumped:
            self._queued.clear()
        while self._queued:
            self._queued.popleft()()
        return max(ticks, 0)

    def _queue(self, handler: Callable[..., object], *args: object) -> None:
        self._queued.append(partial(handler, *args))
