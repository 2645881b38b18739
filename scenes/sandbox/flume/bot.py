"""A bot that shows off each of the flume's tools."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

import tidewright as tw
from tidewright.scenes.sandbox.flume.flume import Flume

Held = Iterator[Mapping[str, float]]

BOWL = ((14.6, 12.6), (15.1, 11.0), (16.3, 10.2), (17.9, 10.2), (19.1, 11.0), (19.6, 12.6))
# The tool, the action, the places to hold it through, the seconds to hold it at the last, and then to watch.
TOUR = (
    ("wall", "fire", BOWL, 0.0, 0.0),
    ("pour", "other", ((17.0, 15.0),), 0.0, 0.0),
    ("pour", "fire", ((16.4, 15.0), (17.8, 15.0)), 2.9, 0.0),
    ("ship", "fire", ((17.1, 13.4),), 0.0, 2.0),
    ("wall", "other", ((17.1, 10.0),), 0.0, 1.0),
    ("plug", "fire", ((25.6, 11.8),), 0.0, 2.0),
    ("fireball", "other", ((15.2, 11.0),), 0.0, 1.5),
    ("crate", "fire", ((13.5, 15.0), (21.0, 15.0)), 0.0, 0.0),
    ("crate", "other", ((12.6, 9.0),), 0.0, 0.0),
    ("plug", "other", ((25.6, 11.8),), 0.0, 0.0),
    ("wheel", "other", ((12.0, 12.0),), 2.5, 0.0),
    ("wheel", "fire", ((12.0, 12.0),), 1.5, 0.0),
    ("wall", "other", BOWL, 0.0, 0.0),
    ("fireball", "fire", ((14.0, 5.0),), 0.0, 1.0),
    ("fireball", "other", ((12.5, 4.4),), 0.0, 3.0),
    ("ship", "other", ((12.5, 9.0),), 0.0, 3.0),
    ("paddle", "fire", ((8.0, 6.5),), 0.0, 6.5),
    ("plug", "fire", ((7.6, 3.2),), 0.0, 7.0),
    ("reset", "fire", ((17.0, 12.0),), 0.0, 1.0),
)


class Miller(tw.Bot):
    _plan: Held | None = None

    def think(self, look: Callable[[], Flume]) -> Mapping[str, float]:
        if self.level == "random":
            return super().think(look)
        self._plan = self._plan or self._tour(look)
        return next(self._plan)

    def _tour(self, look: Callable[[], Flume]) -> Held:
        while True:
            for tool, action, places, hold, watch in TOUR:
                yield {tool: 1.0}
                yield from self._go(look, places[0], {})
                for place in places[1:]:
                    yield from self._go(look, place, {action: 1.0})
                yield from [{action: 1.0}] * (1 + round(hold * tw.TICK_RATE))
                yield from [{}] * round(watch * tw.TICK_RATE)

    def _go(self, look: Callable[[], Flume], place: tuple[float, float], held: dict[str, float]) -> Held:
        while (way := tw.Vector2(*place) - look().pointer).length() > 0.15:
            way = way.normalized()
            yield {"left": -way.x, "right": way.x, "down": -way.y, "up": way.y, **held}
