"""What a cosmetic script needs to follow the simulation from frame to frame."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import InvalidValueError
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
    _seen_tick: int = transient(-1)
    _queued: deque[tuple[int, Node, Callable[[], object]]] = transient(deque(maxlen=MOST_QUEUED))

    def relay(self, source: Node, signals: Iterable[str], target: Node, *, queued: bool = False) -> None:
        """Connect each named signal to the `on_<signal>` method of `target`.

        A `queued` call waits for `catch_up`, and is dropped after a jump, so that a seek makes no noise.
        """
        if isinstance(signals, str):
            raise InvalidValueError(f"relay needs a list of signals' names: write [{signals!r}].")
        for name in signals:
            handler = getattr(target, f"on_{name}")
            getattr(source, name).connect(partial(self._queue, target, handler) if queued else handler)

    def catch_up(self) -> int:
        """Make the queued calls, and return the ticks gained since the last time. Call it from `_process`."""
        before, self._seen_tick = self._seen_tick, self.get_tree().tick
        ticks = self._seen_tick - before
        self.jumped = not 0 <= ticks <= LONGEST_FRAME
        while self._queued:
            tick, target, call = self._queued.popleft()
            # A seek of a few ticks may have gone back to a keyframe, and so repeated older signals.
            if not self.jumped and tick >= before and is_instance_valid(target):
                call()
        return max(ticks, 0)

    def _queue(self, target: Node, handler: Callable[..., object], *args: object) -> None:
        if self.is_inside_tree():
            self._queued.append((self.get_tree().tick, target, partial(handler, *args)))

    def _attached(self) -> None:
        super()._attached()
        if self._seen_tick < 0:  # a restore attaches it again
            self._seen_tick = self.get_tree().tick
