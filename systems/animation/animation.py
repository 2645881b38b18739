"""Animations as plain data."""

from __future__ import annotations

import bisect
import itertools
from dataclasses import dataclass, field
from typing import Any, Literal

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.units import Seconds
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.systems.animation import values
from tidewright.systems.animation.clock import SLACK, seconds
from tidewright.systems.animation.easing import EASES, TRANSITIONS, eased, one_of


@saved()
@dataclass
class PropertyTrack:
    """One property over time. `path` is "Node/Path:property", and `keys` are (seconds, value) in order.

    Numbers, vectors and colours move between keys along `transition`; "step" makes them jump, as text does.
    """

    path: str
    keys: list[tuple[float, Any]]
    transition: str = "linear"
    ease: str = "in_out"

    def __post_init__(self) -> None:
        if not self.path.partition(":")[2]:
            raise InvalidValueError(f'A track\'s path is "Node:property" or ".:property", not {self.path!r}.')
        if not self.keys or not all(isinstance(key, list | tuple) and len(key) == 2 for key in self.keys):
            raise InvalidValueError(f"The keys of {self.path!r} must be one or more [seconds, value] pairs.")
        self.keys = [(seconds(time, f"A key's time in {self.path!r}"), value) for time, value in self.keys]
        if any(later[0] < earlier[0] for earlier, later in itertools.pairwise(self.keys)):
            raise InvalidValueError(f"The keys of {self.path!r} must be in order of time.")
        one_of(self.transition, [*TRANSITIONS, "step"], "transition")
        one_of(self.ease, EASES, "ease")

    def _check(self, root: Node) -> None:
        path, _, name = self.path.partition(":")
        node = root.get_node(path or ".")
        for _, value in self.keys:
            values.like(values.current(node, name), value, f"{name} of {node!r}")

    def _apply(self, root: Node, time: float, period: float | None) -> None:
        """With a `period`, the last key leads on to the first."""
        path, _, name = self.path.partition(":")
        if (node := root.get_node_or_null(path or ".")) is None:
            return
        keys = self.keys
        after = bisect.bisect_right(keys, time + SLACK, key=lambda key: key[0])
        (begins, start), (ends, end) = keys[after - 1], keys[after % len(keys)]
        if after == 0:
            begins, start = (ends, end) if period is None else (begins - period, start)
        elif after == len(keys):
            ends, end = (begins, start) if period is None else (ends + period, end)
        now = values.current(node, name)
        value = values.like(now, start, self.path)
        if ends > begins and self.transition != "step":
            weight = eased((time - begins) / (ends - begins), self.transition, self.ease)
            value = values.blend(value, values.like(now, end, self.path), weight)
        values.write(node, name, value)


@saved()
@dataclass
class MethodTrack:
    """Calls "Node/Path:method" with `args` as the animation passes each of `times`, in seconds."""

    path: str
    times: list[float]
    args: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.path.partition(":")[2]:
            raise InvalidValueError(f'A call\'s path is "Node:method" or ".:method", not {self.path!r}.')
        self.times = [seconds(time, f"A time of {self.path!r}") for time in self.times]

    def _check(self, root: Node) -> None:
        path, _, name = self.path.partition(":")
        if not callable(getattr(node := root.get_node(path or "."), name, None)):
            raise InvalidValueError(f"{node!r} has no method {name!r}.")

    def _call(self, root: Node) -> None:
        path, _, name = self.path.partition(":")
        if (node := root.get_node_or_null(path or ".")) is not None:
            getattr(node, name)(*self.args)


@saved()
@dataclass
class Animation:
    """What an `AnimationPlayer` plays. With no `length`, in seconds, it ends at its last key or call."""

    tracks: list[PropertyTrack] = field(default_factory=list)
    calls: list[MethodTrack] = field(default_factory=list)
    length: Seconds[float | None] = None
    loop_mode: Literal["none", "linear", "pingpong"] = "none"

    def __post_init__(self) -> None:
        for given, kind in ((self.tracks, PropertyTrack), (self.calls, MethodTrack)):
            for track in given:
                if not isinstance(track, kind):
                    raise InvalidValueError(f"An animation needs a {kind.__name__} here, not {track!r}.")
        one_of(self.loop_mode, ("none", "linear", "pingpong"), "loop mode")
        seconds(self._length(), "An animation's length", positive=self.loop_mode != "none")

    def _length(self) -> float:
        if self.length is not None:
            return self.length
        times = [track.keys[-1][0] for track in self.tracks] + [t for call in self.calls for t in call.times]
        return max(times, default=0.0)
