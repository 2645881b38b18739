"""The hexes of the Mediterranean, numbered from 1 at the top left, and the ways between them."""

from __future__ import annotations

import functools
import json
from pathlib import Path

import numpy as np

import tidewright as tw

_BOARD = json.loads((Path(__file__).parent.parent / "board.json").read_text(encoding="utf-8"))

PORTS = {4: "Marseille", 22: "Thessaloniki", 52: "Alicante", 90: "Malta", 97: "Crete", 100: "Lampedusa"}
HOME_PORTS = (52, 4, 22, 97)
CENTRAL_PORTS = (90, 100)

ACROSS, DOWN = _BOARD["spacing"]
CENTRES: dict[int, tw.Point] = {number: (x, y) for number, (x, y, _, _) in enumerate(_BOARD["hexes"], 1)}
_PLACES = np.array(list(CENTRES.values()))
BERTHS: dict[int, tw.Point] = {number: (x, y) for number, (_, _, x, y) in enumerate(_BOARD["hexes"], 1)}
"""Where a ship lies in each hex, clear of the coast."""
GATES: dict[tuple[int, int], tw.Point] = {
    pair: (x, y) for first, second, x, y in _BOARD["gates"] for pair in ((first, second), (second, first))
}
"""Where a ship crosses between two hexes. Those that land parts have none, and are not neighbours."""
NEIGHBOURS = {here: tuple(sorted(to for start, to in GATES if start == here)) for here in CENTRES}

SOUNDINGS = np.array([list(map(int, row)) for row in _BOARD["soundings"]])
"""The bed, from the lower left: 0 is land, and 1 to 9 are ever deeper."""
BED_CORNER: tw.Point = tuple(_BOARD["bed_corner"])
BED_CELL: float = _BOARD["bed_cell"]


@functools.cache
def distances(start: int) -> dict[int, int]:
    """The hexes to sail to every other, nearest first."""
    return tw.distances_from(start, NEIGHBOURS.__getitem__)


@functools.cache
def within(start: int, reach: int) -> tuple[int, ...]:
    return tuple(passages(start, reach, frozenset()))


def route(start: int, end: int) -> tuple[int, ...]:
    """A shortest way, with both its ends."""
    way, left = [start], distances(end)
    while way[-1] != end:
        way.append(min(NEIGHBOURS[way[-1]], key=lambda step: (left[step], _apart(step, end))))
    return tuple(way)


@functools.lru_cache(maxsize=4096)
def passages(start: int, reach: int, barriers: frozenset[int]) -> dict[int, tuple[int, ...]]:
    """The way to each hex within reach, for a ship that can enter a barrier but not sail on from it."""
    ways: dict[int, tuple[int, ...]] = {start: (start,)}
    edge = [start]
    for _ in range(reach):
        onward = [(to, here) for here in edge for to in NEIGHBOURS[here] if to not in ways]
        for to, here in onward:
            ways.setdefault(to, (*ways[here], to))
        edge = [to for to in dict(onward) if to not in barriers]
    return {to: ways[to] for to in sorted(ways) if to != start}


@functools.lru_cache(maxsize=256)
def moves_from(start: int, reach: int, barriers: frozenset[int]) -> dict[int, int]:
    """The fewest moves to every hex, if the barriers stay as they are."""
    return tw.distances_from(start, lambda here: passages(here, reach, barriers))


def _apart(first: int, second: int) -> int:
    (x, y), (to_x, to_y) = CENTRES[first], CENTRES[second]
    return round(10 * ((x - to_x) * (x - to_x) + (y - to_y) * (y - to_y)))


@functools.cache
def ports_by_distance(start: int) -> tuple[int, ...]:
    return tuple(sorted(PORTS, key=lambda port: (distances(start)[port], port)))


def corners(number: int) -> list[tw.Point]:
    x, y = CENTRES[number]
    steps = ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1))
    return [(x + right * ACROSS / 2, y + up * DOWN / 3) for right, up in steps]


def hex_at(point: tw.Point) -> int | None:
    offsets = _PLACES - tuple(point)
    nearest = 1 + int((offsets * offsets).sum(axis=1).argmin())
    return nearest if tw.Vector2(*point).distance_to(CENTRES[nearest]) < 0.58 * ACROSS else None


def whereabouts(number: int) -> str:
    """Such as "south-east of Malta"."""
    port = ports_by_distance(number)[0]
    east, north = np.subtract(CENTRES[number], CENTRES[port]).tolist()
    ways = (
        ("north" if north > 0 else "south") * (2 * abs(north) > abs(east)),
        ("east" if east > 0 else "west") * (3 * abs(east) > 2 * abs(north)),
    )
    return f"{'-'.join(filter(None, ways))} of {PORTS[port]}"


def name_of(number: int) -> str:
    return PORTS.get(number, f"hex {number}")
