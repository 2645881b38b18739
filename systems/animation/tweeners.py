"""The steps of a tween."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType
from typing import Any, ClassVar, Self

from tidewright.ecs.scene import handlers
from tidewright.ecs.scene.internal import in_cosmetic, is_simulated
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.systems.animation import values
from tidewright.systems.animation.clock import SLACK, seconds
from tidewright.systems.animation.easing import EASES, TRANSITIONS, eased, one_of


@saved()
@dataclass
class Target:
    """A node that a tween acts on. A simulated tween saves a cosmetic one only by its path."""

    node: Node | None = None
    path: str = ""
    for_show: Node | None = None
    _transient: ClassVar[frozenset[str]] = frozenset({"for_show"})

    @staticmethod
    def of(node: Node, runner: Node) -> Target:
        if not (is_simulated(runner) and in_cosmetic(node)):
            return Target(node)
        path = node.get_path()  # a numbered name depends on the frames drawn, so it cannot be saved
        return Target(None, "" if "@" in path else path, node)

    def find(self, runner: Node) -> Node | None:
        node = self.node or self.for_show or runner.get_node_or_null(self.path)
        return node if is_instance_valid(node) else None


@saved()
@dataclass
class Call:
    """Something to call: a node's method by name, or else any function, which cannot be saved."""

    target: Target | None = None
    method: str = ""
    args: tuple[Any, ...] = ()
    keywords: dict[str, Any] | None = None
    function: Callable[..., object] | None = None

    @staticmethod
    def of(callback: Callable[..., object], runner: Node) -> Call:
        if not callable(callback):
            raise InvalidValueError(f"A tween needs something to call, not {callback!r}.")
        handlers.check_runs(callback)
        partial = functools.partial(callback)
        if isinstance(method := partial.func, MethodType) and isinstance(owner := method.__self__, Node):
            name = method.__name__
            if getattr(owner, name, None) == method:  # else a restore could not find it
                return Call(Target.of(owner, runner), name, partial.args, partial.keywords)
        handlers.check_savable(
            runner, "a tween", callback, "make the tween from a cosmetic node", lambda: True
        )
        return Call(function=callback)

    def run(self, runner: Node, *more: object) -> None:
        if self.function is not None:
            self.function(*more)
        elif self.target and (node := self.target.find(runner)):
            getattr(node, self.method)(*self.args, *more, **(self.keywords or {}))


@saved()
@dataclass(eq=False)
class Tweener:
    """One step of a `Tween`. By itself it only waits."""

    duration: float = 0.0
    delay: float = 0.0
    transition: str = "linear"
    ease: str = "in_out"
    begun: bool = False
    done: bool = False

    def set_delay(self, delay: float) -> Self:
        """Wait `delay` seconds first."""
        self.delay = seconds(delay, "A tween's delay")
        return self

    def set_trans(self, transition: str) -> Self:
        """The curve, such as `Tween.TRANS_SINE` or "sine"."""
        self.transition = one_of(transition, TRANSITIONS, "transition")
        return self

    def set_ease(self, ease: str) -> Self:
        """Which end of the curve is gentle: "in", "out", "in_out" or "out_in"."""
        self.ease = one_of(ease, EASES, "ease")
        return self

    def _seek(self, runner: Node, time: float) -> None:
        time -= self.delay
        if not self.done and time >= -SLACK:
            first, self.begun, self.done = not self.begun, True, time >= self.duration - SLACK
            weight = 1.0 if self.done else eased(time / self.duration, self.transition, self.ease)
            self._apply(runner, weight, first)

    def _apply(self, runner: Node, weight: float, first: bool) -> None:
        pass


@saved()
@dataclass(eq=False, kw_only=True)
class CallbackTweener(Tweener):
    call: Call

    def _apply(self, runner: Node, weight: float, first: bool) -> None:
        self.call.run(runner)


@saved()
@dataclass(eq=False, kw_only=True)
class MethodTweener(Tweener):
    call: Call
    start: Any = None
    end: Any = None

    def _apply(self, runner: Node, weight: float, first: bool) -> None:
        self.call.run(runner, values.blend(self.start, self.end, weight))


@saved()
@dataclass(eq=False, kw_only=True)
class PropertyTweener(Tweener):
    target: Target
    path: str = ""
    end: Any = None
    relative: bool = False
    fixed_start: Any = None
    start: Any = None
    cosmetic_start: Any = None
    _transient: ClassVar[frozenset[str]] = frozenset({"cosmetic_start"})

    def as_relative(self) -> Self:
        """Add the final value to the starting one, afresh in each loop."""
        self.relative = True
        return self

    def from_(self, value: Any) -> Self:
        """Start from `value`, and not from what the property holds when this step begins."""
        self.fixed_start = values.like(self.end, value, f"The tweened {self.path}")
        return self

    def from_current(self) -> Self:
        """Start from what the property holds now."""
        if self.target.node is None:
            raise InvalidValueError(
                "A simulated tween cannot keep a cosmetic node's value; use from_(value)."
            )
        return self.from_(values.current(self.target.node, self.path))

    def _apply(self, runner: Node, weight: float, first: bool) -> None:
        if (node := self.target.find(runner)) is None:
            return
        cosmetic = self.target.node is None
        start = self.cosmetic_start if cosmetic else self.start
        if first or start is None:
            start = values.current(node, self.path) if self.fixed_start is None else self.fixed_start
            setattr(self, "cosmetic_start" if cosmetic else "start", start)
        end = values.plus(start, self.end) if self.relative else self.end
        values.write(node, self.path, values.blend(start, end, weight))
