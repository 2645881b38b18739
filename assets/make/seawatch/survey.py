"""Derives the Mediterranean's coast from Natural Earth, and the game's board from that coast.

    python -m tidewright.assets.make.seawatch.survey land-10m.json scenes/seawatch/board.json

The first file comes in the npm package `world-atlas`. Places are in metres of the game's 32x18 m view.
"""

from __future__ import annotations

import argparse
import functools
import itertools
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

Point = tuple[float, float]
Points = NDArray[np.float64]

COAST = Path(__file__).with_name("coast.json")
WINDOW = ((-15.0, 24.0), (39.0, 50.0))
"""Degrees east and north."""
TILT = 0.0489
"""Radians. Turned by this much, the sea's rows give the six ports the numbers of the original board."""
PIXELS = 40
ACROSS, DOWN, FIRST = 1.158, 0.970, (0.53, 17.058)
HEXES = (
    "..............o...........",
    "..............oo..........",
    "........o.oo...oo.........",
    ".......ooo..o...oo........",
    ".......oooo.oo....o...oo..",
    ".....ooooo..oooo.oo...oo..",
    ".....oooooo.ooooo.oo...oo.",
    "....oooooooooo..oooo..ooo.",
    "....ooooooo..oo.ooooooooo.",
    "....o........ooooooooo.oo.",
    ".............ooooooooooooo",
    "............ooooooooooooo.",
    "..............ooooooo.oooo",
    "................oooo......",
    "...................o......",
)
"""Odd rows lie half a hex to the right."""
CELL, BED_CORNER, BED_CELLS = 0.25, (0.0, 2.25), (129, 63)


def project(east: float, north: float) -> Point:
    x, y = (east + 6.3) * 0.875 - 16, (north - 46) * 0.975 + 9
    return 16 + x * math.cos(TILT) - y * math.sin(TILT), 9 + x * math.sin(TILT) + y * math.cos(TILT)


def cut_coast(topology: dict[str, Any]) -> list[list[int]]:
    """The outlines of land in the window, thinned, as steps in hundredths of a degree."""
    transform = topology["transform"]
    arcs = [np.cumsum(arc, 0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
    outlines = []
    for land in topology["objects"]["land"]["geometries"]:
        for shore, *_lakes in land["arcs"]:
            points = np.concatenate([arcs[arc] if arc >= 0 else arcs[~arc][::-1] for arc in shore])
            if ((points > WINDOW[0]) & (points < WINDOW[1])).all(axis=1).any():
                kept = _thinned(np.clip(points, *WINDOW))
                if len(kept) > 5:
                    steps = np.diff(np.round(kept * 100).astype(int), axis=0, prepend=[[0, 0]])
                    outlines.append(steps.ravel().tolist())
    return outlines


def _thinned(points: Points) -> Points:
    kept = [points[0]]
    for point in points:
        if math.dist(point, kept[-1]) > 0.055:
            kept.append(point)
    path = np.array(kept)
    on_frame = (path == WINDOW[0]) | (path == WINDOW[1])
    along_frame = (on_frame & (path == np.roll(path, 1, 0)) & (path == np.roll(path, -1, 0))).any(axis=1)
    return np.asarray(path[~along_frame])


@functools.cache
def shores() -> list[list[Point]]:
    outlines = json.loads(COAST.read_text(encoding="utf-8"))
    places = (np.cumsum(np.reshape(steps, (-1, 2)), 0) / 100 for steps in outlines)
    return [[project(east, north) for east, north in outline.tolist()] for outline in places]


@functools.cache
def offing() -> Points:
    """Each pixel's distance from land in metres, up to 0.9, from the lower left. It is 0 on land."""
    image = Image.new("L", (34 * PIXELS, 18 * PIXELS), 255)
    for shore in shores():
        ImageDraw.Draw(image).polygon([(x * PIXELS, y * PIXELS) for x, y in shore], fill=0)
    sea, distance = np.array(image) > 0, np.zeros(image.size[::-1])
    for step in range(36):
        distance += sea / PIXELS
        rim = np.pad(sea, 1, mode="edge")
        sea = sea & rim[:-2, 1:-1] & rim[2:, 1:-1] & rim[1:-1, :-2] & rim[1:-1, 2:]
        if step % 2:
            sea &= rim[:-2, :-2] & rim[2:, 2:] & rim[2:, :-2] & rim[:-2, 2:]
    return distance


def offing_at(points: Points) -> Points:
    columns, rows = (np.asarray(points) * PIXELS).astype(int).T
    return np.asarray(offing()[rows, columns])


def centres() -> list[Point]:
    """Of the hexes, in the order of their numbers."""
    return [
        (round(FIRST[0] + (column + row % 2 / 2) * ACROSS, 3), round(FIRST[1] - row * DOWN, 3))
        for row, marks in enumerate(HEXES)
        for column, mark in enumerate(marks)
        if mark == "o"
    ]


def corners(centre: Point) -> list[Point]:
    steps = ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1))
    return [(centre[0] + x * ACROSS / 2, centre[1] + y * DOWN / 3) for x, y in steps]


def _berth(centre: Point) -> Points:
    """Where a ship lies in a hex: in open water, and otherwise near the middle."""
    offsets = np.array([(x, y) for x in range(-10, 11) for y in range(-10, 11) if x * x + y * y <= 100]) / 20
    merit = np.minimum(offing_at(centre + offsets), 0.25) - 0.3 * np.hypot(*offsets.T)
    return np.asarray(centre + offsets[merit.argmax()])


def _gate(first: Point, second: Point) -> list[float] | None:
    """Where a ship crosses between two neighbours, unless land parts them."""
    middle, (x, y) = np.add(first, second) / 2, np.subtract(second, first)
    best, gate = -math.inf, middle
    for aside in np.linspace(-0.3, 0.3, 13):
        point = middle + np.array([-y, x]) * aside
        course = np.concatenate([np.linspace(_berth(centre), point, 24) for centre in (first, second)])
        depths = offing_at(course)
        merit = np.minimum(depths, 0.15).mean() - 0.02 * abs(aside) - (depths == 0).mean()
        if (depths == 0).sum() <= 4 and merit > best:
            best, gate = merit, point
    return None if best == -math.inf else [round(float(value), 2) for value in gate]


def _soundings() -> list[str]:
    """The bed from the bottom row up: 0 is land, and 1 to 9 are ever deeper."""
    (columns, rows), side = BED_CELLS, round(CELL * PIXELS)
    shelf = np.where(offing() > 0, 0.2 + 0.8 * offing() / offing().max(), 0)
    smooth = Image.fromarray((shelf * 255).astype(np.uint8)).filter(ImageFilter.BoxBlur(side // 2))
    bottom = round(BED_CORNER[1] * PIXELS) + side // 2
    cells = np.array(smooth)[bottom::side, side // 2 :: side][:rows, :columns]
    return ["".join(map(str, row)) for row in np.ceil((cells - 8.0).clip(0) / 247 * 9).astype(int)]


def board() -> dict[str, Any]:
    hexes = centres()
    near = (
        (first + 1, second + 1, _gate(hexes[first], hexes[second]))
        for first, second in itertools.combinations(range(len(hexes)), 2)
        if math.dist(hexes[first], hexes[second]) < 1.2 * ACROSS
    )
    return {
        "spacing": [ACROSS, DOWN],
        "hexes": [[*centre, *_berth(centre).round(2).tolist()] for centre in hexes],
        "gates": [[first, second, *gate] for first, second, gate in near if gate],
        "bed_corner": list(BED_CORNER),
        "bed_cell": CELL,
        "soundings": _soundings(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive Seawatch's coast and board from Natural Earth.")
    parser.add_argument("land", type=Path, help="land-10m.json, from the npm package world-atlas")
    parser.add_argument("board", type=Path, help="where to write the board")
    paths = parser.parse_args()
    try:
        coast = cut_coast(json.loads(paths.land.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"{paths.land} is not a TopoJSON file of land: {error!r}")
    COAST.write_text(json.dumps(coast, separators=(",", ":")) + "\n", encoding="utf-8")
    paths.board.write_text(json.dumps(board(), separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
