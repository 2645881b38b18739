"""A bot that tries each tool in turn, for `tidewright simulate sandbox`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

import tidewright as tw
from tidewright.scenes.sandbox.sandbox import Sandbox

# The tool, where to point it, the action, and for how many seconds.
TOUR = (
    ("dye", (55.5, 26.5), "fire", 0.5),
    ("fireball", (31.0, 19.0), "fire", 0.1),
    ("dam", (45.0, 22.0), "fire", 0.1),
    ("crate", (44.0, 24.0), "fire", 1.3),
    ("freeze", (9.0, 12.0), "fire", 0.5),
    ("fireball", (16.0, 9.0), "other", 0.1),
    ("boat", (34.0, 21.0), "fire", 5.0),
    ("raise", (38.0, 12.0), "fire", 1.0),
    ("dig", (51.0, 12.0), "fire", 0.6),
    ("dye", (30.0, 28.0), "other", 0.1),
    ("storm", (30.0, 28.0), "fire", 0.1),
    ("dye", (12.0, 30.0), "fire", 3.0),
    ("boat", (20.0, 12.0), "fire", 6.0),
    ("freeze", (9.0, 12.0), "other", 0.5),
)


class Visitor(tw.Bot):
    _plan: Iterator[Mapping[str, float]] | None = None

    def think(self, look: Callable[[], Sandbox]) -> Mapping[str, float]:
        if self.level == "random":
            return super().think(look)
        self._plan = self._plan or self._tour(look)
        return next(self._plan)

    def _tour(self, look: Callable[[], Sandbox]) -> Iterator[Mapping[str, float]]:
        while True:
            for tool, (x, y), action, seconds in TOUR:
                place = tw.Vector2(x + self.rng.randf_range(-1, 1), y + self.rng.randf_range(-1, 1))
                yield {"fireball": 1.0}  # with the boat in hand, the stick would steer
                while (way := place - look().pointer).length() > 0.4:
                    way = way.normalized()
                    yield {"left": -way.x, "right": way.x, "down": -way.y, "up": way.y}
                yield {tool: 1.0}
                for _ in range(round(seconds * tw.TICK_RATE)):
                    yield {action: 1.0}
