"""A map, once it has been read. Its places are pixels of a 1280x720 picture, from the top left."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

import tidewright as tw
from tidewright.scenes.campus.geometry import Points

WIDTH, HEIGHT = 1280, 720
BEER, KNOWLEDGE = "beer", "knowledge"
Place = tuple[float, float]

SCENERY = {
    "bar": (96, 80),
    "blossom": (56, 60),
    "brick_halls": (88, 72),
    "bush": (32, 28),
    "central_hall": (128, 104),
    "church": (88, 88),
    "college": (108, 72),
    "concert_hall": (96, 68),
    "copper_beech": (56, 60),
    "cottages": (88, 64),
    "cow": (40, 32),
    "deckchairs": (80, 56),
    "gazebo": (64, 72),
    "glasshouse": (80, 60),
    "goose": (28, 32),
    "laboratory": (88, 76),
    "library": (112, 88),
    "long_boi": (28, 48),
    "manor": (120, 96),
    "oak": (56, 60),
    "observatory": (88, 76),
    "offices": (88, 76),
    "pine": (40, 64),
    "pitch": (104, 60),
    "reeds": (28, 28),
    "shops": (88, 64),
    "sports_hall": (112, 72),
    "topiary": (80, 64),
    "track": (104, 60),
    "treehouse": (88, 76),
    "water_tower": (56, 88),
    "willow": (64, 64),
}
"""Each kind of scenery, with the width and height of its picture."""


@dataclass(frozen=True, eq=False)
class Sector:
    name: str
    outline: Points
    stand: Place
    label: Place
    landmark: str
    """BEER, KNOWLEDGE or nothing."""


@dataclass(frozen=True, eq=False)
class Crossing:
    """A way over the lake, whose route runs from the first sector to the second."""

    between: tuple[int, int]
    route: Points
    by_boat: bool


@dataclass(frozen=True)
class Scenery:
    kind: str
    at: Place
    """The middle of its foot."""
    size: float = 1.0


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    sectors: tuple[Sector, ...]
    neighbours: tuple[tuple[int, ...], ...]
    crossings: tuple[Crossing, ...]
    lake: Points
    scenery: tuple[Scenery, ...]
    roads: tuple[Points, ...]
    paths: tuple[Points, ...]
    trees: int
    geese: int

    @functools.cached_property
    def landmarks(self) -> tuple[int, ...]:
        return tuple(index for index, sector in enumerate(self.sectors) if sector.landmark)

    @functools.cached_property
    def distances(self) -> tuple[dict[int, int], ...]:
        """From each sector, the fewest moves to every sector that can be reached."""
        sectors = range(len(self.sectors))
        return tuple(tw.distances_from(sector, self.neighbours.__getitem__) for sector in sectors)

    def index(self, name: str) -> int:
        return [sector.name for sector in self.sectors].index(name)

    def crossing(self, source: int, target: int) -> Crossing | None:
        return next((one for one in self.crossings if {*one.between} == {source, target}), None)

    def way(self, source: int, target: int) -> Points:
        """The route over the lake from one sector to another, which is empty if they meet on land."""
        if (crossing := self.crossing(source, target)) is None:
            return np.zeros((0, 2))
        return crossing.route if crossing.between[0] == source else crossing.route[::-1]
