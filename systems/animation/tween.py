"""Animation from code."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from tidewright.ecs.scene.internal import in_cosmetic
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.scene.signal import BoundSignal, Signal
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.systems.animation import values
from tidewright.systems.animation.clock import MAX_ROUNDS, SLACK, Clocked, seconds
from tidewright.systems.animation.easing import EASES, TRANSITIONS, one_of
from tidewright.systems.animation.tweeners import (
    Call,
    CallbackTweener,
    MethodTweener,
    PropertyTweener,
    Target,
    Tweener,
)

T = TypeVar("T", bound=Tweener)


class TweenRunner(Clocked):
    """Holds a tween's state, beneath the root, so that its node's own children stay as they were."""

    finished = Signal[()]()
    loop_finished = Signal[int]()
    step_finished = Signal[int]()

    _node: Node
    _steps: list[list[Tweener]] = []
    _step = _loops_done = 0
    _loops = 1
    _time = 0.0
    _speed = 1.0
    _transition = "linear"
    _ease = "in_out"
    _parallel = _joining = _ignore_time_scale = False

    def can_process(self) -> bool:
        return is_instance_valid(self._node) and self._node.is_inside_tree() and self._node.can_process()

    def _node_left(self) -> None:
        if not (is_instance_valid(self._node) and self._node.is_inside_tree()):  # else it was reparented
            self.end()

    def end(self) -> None:
        self._halt()
        self.queue_free()

    def _rewind(self) -> None:
        self._step = 0
        for step in self._steps:
            for tweener in step:
                tweener.begun = tweener.done = False

    def _advance(self, delta: float) -> None:
        self._time += (1 / TICK_RATE if self._ignore_time_scale else delta) * self._speed
        for _ in range(MAX_ROUNDS):
            if not self._play_steps():
                return
            self._loops_done += 1
            if not self._steps or 0 < self._loops <= self._loops_done:
                self._halt()
                self.finished.emit()
                if not self._freed and not self._running:
                    self.end()
                return
            self._rewind()
            self.loop_finished.emit(self._loops_done)
        self.end()
        raise InvalidValueError(f"A looping tween of {self._node!r} takes no time; add a tween_interval.")

    def _play_steps(self) -> bool:
        """Whether the last step has ended. Any callback may pause, stop or kill the tween."""
        while not self._freed and self._running:
            if self._step >= len(self._steps):
                return True
            index, step = self._step, self._steps[self._step]
            for tweener in step:
                tweener._seek(self, self._time)
                if self._freed or not self._running:
                    return False
            if not all(tweener.done for tweener in step):
                return False
            self._time -= max(tweener.delay + tweener.duration for tweener in step)
            self._time = self._time if self._time > SLACK else 0.0
            self._step += 1
            self.step_finished.emit(index)
        return False


@saved()
@dataclass(init=False)
class Tween:
    """Changes properties over time, one step after another. It starts by itself on the next tick.

    It pauses with `node`, ends when that leaves the tree, and is cosmetic if that is.
    """

    TRANS_LINEAR, TRANS_SINE, TRANS_QUAD, TRANS_CUBIC = "linear", "sine", "quad", "cubic"
    TRANS_QUART, TRANS_QUINT, TRANS_EXPO, TRANS_CIRC = "quart", "quint", "expo", "circ"
    TRANS_BACK, TRANS_ELASTIC, TRANS_BOUNCE, TRANS_SPRING = "back", "elastic", "bounce", "spring"
    EASE_IN, EASE_OUT, EASE_IN_OUT, EASE_OUT_IN = EASES

    _runner: TweenRunner

    def __init__(self, node: Node) -> None:
        if not isinstance(node, Node):
            raise InvalidValueError(f"A tween belongs to a node, as in Tween(self), not to {node!r}.")
        root, cosmetic = node.get_tree().root, in_cosmetic(node)
        # A clash of names between the two kinds would change the hash.
        self._runner = runner = TweenRunner("@CosmeticTween" if cosmetic else "@Tween", cosmetic=cosmetic)
        runner._node = node
        root.add_child(runner)._run()
        node.tree_exiting.connect(runner._node_left, deferred=True)

    @property
    def finished(self) -> BoundSignal[()]:
        """Emitted after the last loop, but not on `kill`."""
        return self._live().finished

    @property
    def loop_finished(self) -> BoundSignal[int]:
        """Carries how many loops are done. Not emitted for the last."""
        return self._live().loop_finished

    @property
    def step_finished(self) -> BoundSignal[int]:
        """Carries the step's index. Parallel tweeners are one step."""
        return self._live().step_finished

    def tween_property(self, node: Node, property: str, final_value: Any, duration: float) -> PropertyTweener:
        """Take a property, or a part such as "position:x" or "modulate:a", to a value in `duration` s."""
        if not isinstance(node, Node):
            raise InvalidValueError(f"tween_property takes a node, not {node!r}; see tween_method.")
        end = values.like(values.current(node, property), final_value, f"{property} of {node!r}")
        target = Target.of(node, self._live())
        return self._add(PropertyTweener(target=target, path=property, end=end), duration)

    def tween_interval(self, time: float) -> Tweener:
        """Wait `time` seconds."""
        return self._add(Tweener(), time)

    def tween_callback(self, callback: Callable[[], object]) -> Tweener:
        """Call a node's method, or a `functools.partial` of one. Other functions cannot be saved."""
        return self._add(CallbackTweener(call=Call.of(callback, self._live())), 0.0)

    def tween_method(self, method: Callable[[Any], object], start: Any, end: Any, duration: float) -> Tweener:
        """Call `method` each tick with a value that goes from `start` to `end` in `duration` seconds."""
        end = values.like(start, end, "tween_method")
        start = values.like(end, start, "tween_method")
        return self._add(MethodTweener(call=Call.of(method, self._live()), start=start, end=end), duration)

    def set_parallel(self, parallel: bool = True) -> Self:
        """Whether later tweeners run together with the one before."""
        self._live()._parallel = self._runner._joining = parallel
        return self

    def parallel(self) -> Self:
        """Run the next tweener together with the one before."""
        self._live()._joining = True
        return self

    def chain(self) -> Self:
        """After `set_parallel`, make the next tweener wait for those before."""
        self._live()._joining = False
        return self

    def set_loops(self, loops: int = 0) -> Self:
        """Run `loops` times; 0 is for ever."""
        if not isinstance(loops, int) or loops < 0:
            raise InvalidValueError(f"set_loops takes a count, or 0 for ever, not {loops!r}.")
        self._live()._loops = loops
        return self

    def set_trans(self, transition: str) -> Self:
        """The curve of the tweeners that are added from now on."""
        self._live()._transition = one_of(transition, TRANSITIONS, "transition")
        return self

    def set_ease(self, ease: str) -> Self:
        """The ease of the tweeners that are added from now on."""
        self._live()._ease = one_of(ease, EASES, "ease")
        return self

    def set_speed_scale(self, speed: float) -> Self:
        if not 0 <= speed < math.inf:
            raise InvalidValueError(f"A tween's speed is a number from 0 up, not {speed!r}.")
        self._live()._speed = float(speed)
        return self

    def set_ignore_time_scale(self, ignore: bool = True) -> Self:
        self._live()._ignore_time_scale = ignore
        return self

    def pause(self) -> None:
        if self.is_valid():
            self._runner._halt()

    def play(self) -> None:
        """Carry on after `pause` or `stop`."""
        if not self._live()._running:
            self._runner._run()

    def stop(self) -> None:
        """Pause, and go back to the first step. Properties stay as they are."""
        if self.is_valid():
            self._runner._halt()
            self._runner._rewind()
            self._runner._time, self._runner._loops_done = 0.0, 0

    def kill(self) -> None:
        """End it for good. This is harmless if it has ended."""
        if self.is_valid():
            self._runner.end()

    def is_valid(self) -> bool:
        """Whether it has neither finished nor been killed."""
        if not is_instance_valid(runner := self._runner) or runner.is_queued_for_deletion():
            return False
        return is_instance_valid(runner._node)

    def is_running(self) -> bool:
        return self.is_valid() and self._runner._running

    def _live(self) -> TweenRunner:
        if not self.is_valid():
            raise InvalidValueError("This tween has ended. Make a new one for each animation.")
        return self._runner

    def _add(self, tweener: T, duration: float) -> T:
        runner = self._live()
        tweener.duration = seconds(duration, "A tween's duration")
        tweener.transition, tweener.ease = runner._transition, runner._ease
        joining, runner._joining = runner._joining, runner._parallel
        if joining and runner._steps:
            runner._steps[-1].append(tweener)
        else:
            runner._steps.append([tweener])
        return tweener
