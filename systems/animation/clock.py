"""What the nodes that run by the clock share, and the system that advances them."""

from __future__ import annotations

import math
import numbers
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from tidewright.ecs.scene.internal import in_cosmetic, tree_of
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.animation.journey import JourneySystem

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

    def _run(self) -> None:
        """Start counting. The tick in progress, if any, does not count: a second is always 60 ticks."""
        self._running = True
        self._started_on = self._tree.tick if self._tree and self._tree.stepping else -1
        _update_index(self)

    def _halt(self) -> None:
        self._running, self._started_on = False, -1
        _update_index(self)

    def _attached(self) -> None:
        super()._attached()
        _update_index(self)
        if not self._is_ready and not self.ready.is_connected(self._autostart):
            self.ready.connect(self._autostart, one_shot=True, transient=True)

    def _detaching(self) -> None:
        super()._detaching()
        self.get_tree().index.callbacks.discard(_RUNNING, self)


def _update_index(node: Clocked) -> None:
    if (tree := tree_of(node)) is None:
        return
    if node._running:
        tree.index.callbacks.add(_RUNNING, node)
    else:
        tree.index.callbacks.discard(_RUNNING, node)


def write_guard(node: Node) -> AbstractContextManager[None]:
    """Keeps a cosmetic node from changing the simulation."""
    return guard.read_only(guard.reason or _FOR_SHOW) if in_cosmetic(node) else nullcontext()


class AnimationSystem(System):
    """Advances the running timers, tweens and animations, in tree order."""

    stage = Stage.SCRIPTS
    runs_while_paused = True

    def update(self, delta: float) -> None:
        node: Any
        for node in self.tree.index.running(_RUNNING):
            if not node._running or node._started_on == self.tree.tick:
                continue
            with write_guard(node):
                node._advance(delta)


def animation_plugin(tree: Tree) -> None:
    """It needs no other plugin."""
    tree.add_system(AnimationSystem())
    tree.add_system(JourneySystem())


def seconds(value: Any, what: str, *, positive: bool = False) -> float:
    """`value` as a finite time that is not negative."""
    number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if number and 0 <= value < math.inf and (value > 0 or not positive):
        return float(value)
    least = "above 0" if positive else "from 0 up"
    raise InvalidValueError(f"{what} must be a number of seconds {least}, not {value!r}.")
