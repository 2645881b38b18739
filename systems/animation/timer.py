"""A countdown."""

from __future__ import annotations

from tidewright.ecs.scene.node import ProcessMode
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Seconds
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.systems.animation.clock import SLACK, Clocked, seconds


class Timer(Clocked):
    """Emits `timeout` every `wait_time` seconds, at most once a tick."""

    wait_time: Seconds[float] = 1.0
    one_shot: bool = False
    autostart: bool = False
    paused: bool = False
    ignore_time_scale: bool = False

    timeout = Signal[()]()

    _time_left = 0.0

    @property
    def time_left(self) -> float:
        """In seconds; 0 when stopped."""
        return max(self._time_left, 0.0)

    def start(self, time_sec: float | None = None) -> None:
        """Start afresh. `time_sec` becomes the new `wait_time`."""
        if time_sec is not None:
            self.wait_time = seconds(time_sec, f"The time of {self!r}", positive=True)
        self._time_left = seconds(self.wait_time, f"wait_time of {self!r}", positive=True)
        self._run()

    def stop(self) -> None:
        self._time_left = 0.0
        self._halt()

    def is_stopped(self) -> bool:
        return not self._running

    def _autostart(self) -> None:
        if self.autostart:
            self.start()

    def _advance(self, delta: float) -> None:
        if self.paused:
            return
        self._time_left -= 1 / TICK_RATE if self.ignore_time_scale else delta
        if self._time_left <= SLACK:
            if self.one_shot:
                self.stop()
            else:  # keeping the overshoot stops it from drifting
                wait = seconds(self.wait_time, f"wait_time of {self!r}", positive=True)
                self._time_left = max(self._time_left + wait, 0.0)
            self.timeout.emit()


def create_timer(
    tree: Tree, time_sec: float, process_always: bool, ignore_time_scale: bool, cosmetic: bool
) -> Timer:
    timer = Timer(
        "@CosmeticTimer" if cosmetic else "@Timer",  # a clash between the two would change the hash
        one_shot=True,
        ignore_time_scale=ignore_time_scale,
        process_mode=ProcessMode.ALWAYS if process_always else ProcessMode.PAUSABLE,
        cosmetic=cosmetic,
    )
    wait = max(seconds(time_sec, "The time of create_timer"), SLACK)
    tree.root.add_child(timer).start(wait)
    timer.timeout.connect(timer.queue_free)
    return timer
