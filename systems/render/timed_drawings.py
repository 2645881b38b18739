"""Drawings that last a moment, such as a flash or a rising score."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import TICK_RATE
from tidewright.systems.render.canvas import Canvas

Call = tuple[Callable[..., None], tuple[Hashable, ...]]


class TimedDrawings(Node2D):
    """Draws each thing that was started until its time is up, or a replay goes back to before it."""

    cosmetic = True
    _showing: dict[Call, tuple[int, float, float]] = transient({})
    """The tick of each start, with its age and seconds."""

    def start(self, seconds: float, draw: Callable[..., None], *args: Hashable, age: float = 0.0) -> None:
        """Call `draw(canvas, *args, progress)` each frame, as progress runs from 0 to 1.

        An `age` starts it so many seconds in; a negative one waits. Starting the same call again restarts it.
        """
        if not (callable(draw) and seconds > 0):
            raise InvalidValueError(f"start needs seconds above 0 and a function, not {seconds!r}, {draw!r}.")
        self._expire()
        try:
            self._showing[draw, args] = self.get_tree().tick, age, seconds
        except TypeError as error:
            raise InvalidValueError(f"Give a drawing fixed values, such as tuples ({error}).") from None

    def clear(self) -> None:
        self._showing.clear()

    def _expire(self) -> dict[Call, float]:
        """Forget what is over, and return the progress of the rest."""
        now, progress = self.get_tree().tick, {}
        for call, (tick, age, seconds) in list(self._showing.items()):
            if now >= tick and (age := age + (now - tick) / TICK_RATE) < seconds:
                progress[call] = age / seconds
            else:
                del self._showing[call]
        return progress

    def _draw(self, canvas: Canvas) -> None:
        for (draw, args), progress in self._expire().items():
            if progress >= 0:
                draw(canvas, *args, progress)
