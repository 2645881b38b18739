"""What the nodes that run by the clock share, and the system that advances them."""

from __future__ import annotations

import math
import numbers
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from tidewright.ecs import guard
from tidewright.ecs.errors import InvalidValueError
from tidewright.ecs.node import Node
from tidewright.ecs.schedule import Stage, System
from tidewright.ecs.tree import Tree

SLACK = 1e-9
"""Seconds. Sixty sixtieths must add up to one second, whichever way they round."""
MAX_ROUNDS = 1000
"""How often a loop may come round in one tick."""
_RUNNING = "_advance"
_FOR_SHOW = "by a cosmetic timer, tween or animation. Use one that is not cosmetic"


class Clocked(Node):
    """A node that is advanced each tick while it runs, and costs nothing while it does not."""

    _running = False
    _started_on = -1

    def _advance(self, delta: float) -> None:
        raise NotImplementedError

    def _autostart(self) -> None:
        """Called once, after the script's `_ready`."""

    def _restrained(self) -> AbstractContextManager[None]:
        """Keeps a cosmetic node from changing the simulation."""
        return guard.read_only(guard.reason or _FOR_SHOW) if self._in_cosmetic else nullcontext()

    def _run(self) -> None:
        """Start counting. The tick in progress, if any, does not count: a second is always 60 ticks."""
        self._running = True
        self._started_on = self._tree.tick if self._tree and self._tree._stepping else -1
        self._enrol()

    def _halt(self) -> None:
        self._running, self._started_on = False, -1
        self._enrol()

    def _enrol(self) -> None:
        if self._tree is not None:
            (self._tree._callers.add if self._running else self._tree._callers.discard)(_RUNNING, self)

    def _attached(self) -> None:
        super()._attached()
        self._enrol()
        if not self._is_ready and not self.ready.is_connected(self._autostart):
            self.ready.connect(self._autostart, one_shot=True, transient=True)

    def _detaching(self) -> None:
        super()._detaching()
        self.get_tree()._callers.discard(_RUNNING, self)


class AnimationSystem(System):
    """Advances the running timers, tweens and animations, in tree order."""

    stage = Stage.SCRIPTS
    runs_while_paused = True

    def update(self, delta: float) -> None:
        node: Any
        for node in self.tree._running(_RUNNING):
            if not node._running or node._started_on == self.tree.tick:
                continue
            with node._restrained():
                node._advance(delta)


def animation_plugin(tree: Tree) -> None:
    tree.add_system(AnimationSystem())


def seconds(value: Any, what: str, *, positive: bool = False) -> float:
    """`value` as a finite time that is not negative."""
    number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if number and 0 <= value < math.inf and (value > 0 or not positive):
        return float(value)
    least = "above 0" if positive else "from 0 up"
    raise InvalidValueError(f"{what} must be a number of seconds {least}, not {value!r}.")
