"""Where everything lies. The floor is in metres, and the interface in screen units, 40 to a metre."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.playtime.rules.catalog import HAND, TOYS
from tidewright.scenes.playtime.rules.grid import SIZE, Tile, seen_by

NAMES, TEAMS, COLORS = ("Sunny", "Luna"), ("red", "blue"), ("#e2503f", "#3d7fe0")
UNITS_A_METRE = 40
TILE = 2.0
MIDDLE = tw.Vector2(16, 9.1)
DRAFT_COLUMNS = 5


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def corner(self) -> tw.Vector2:
        return tw.Vector2(self.x, self.y)

    @property
    def size(self) -> tw.Vector2:
        return tw.Vector2(self.width, self.height)

    @property
    def centre(self) -> tw.Vector2:
        return self.corner + self.size / 2

    def grown(self, by: float) -> Box:
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def holds(self, point: tw.Vector2 | None) -> bool:
        return (
            point is not None and 0 <= point.x - self.x <= self.width and 0 <= point.y - self.y <= self.height
        )


# In each pair, the near seat's comes first.
BANNERS = Box(978, 252, 290, 44), Box(978, 664, 290, 44)
HANDS = (
    [Box(976 + 99 * slot, 108, 95, 132) for slot in range(HAND)],
    [Box(980 + 66 * slot, 568, 62, 86) for slot in range(HAND)],
)
PILES = Box(1192, 12, 62, 86), Box(1202, 568, 62, 86)
BUTTON, LIGHT = Box(978, 20, 202, 68), Box(980, 520, 194, 38)
NOTE = Box(978, 308, 290, 104)
CHESTS = tw.Vector2(4, 1.95), tw.Vector2(4, 16.1)
DRAFT = {
    kind: Box(353 + 116 * (index % DRAFT_COLUMNS), 358 - 200 * (index // DRAFT_COLUMNS), 110, 190)
    for index, kind in enumerate(TOYS)
}


@dataclass(frozen=True)
class Rug:
    """Turns the rules' tiles and aims into places on the floor, with the `home` seat's row at the bottom."""

    home: int = 0

    def place(self, tile: Tile) -> tw.Vector2:
        x, y = seen_by(self.home, tile)
        return MIDDLE + (TILE * (x - SIZE // 2), TILE * (y - SIZE // 2))

    def tile(self, point: tw.Vector2) -> Tile:
        """It may be off the rug."""
        x, y = (math.floor(part / TILE + SIZE / 2) for part in point - MIDDLE)
        return seen_by(self.home, (x, y))

    def aim(self, direction: tw.Vector2) -> int:
        return (round(math.degrees(direction.angle())) + 180 * self.home) % 360

    def angle(self, aim: int) -> float:
        return math.radians(aim + 180 * self.home)

    def chest(self, seat: int) -> tw.Vector2:
        return CHESTS[seat != self.home]
