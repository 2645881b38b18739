"""Paints a map's ground from its data: lawns, roads, paths, borders and banks, and where trees may grow."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from tidewright.scenes.campus.chart import HEIGHT, SCENERY, WIDTH, Chart, Place, Scenery
from tidewright.scenes.campus.geometry import Points, ring, spaced

Pixels = NDArray[np.uint8]
SIZE = (WIDTH, HEIGHT)
NO_SECTOR = 255
TREES = ("oak",) * 6 + ("pine",) * 3 + ("bush",) * 4 + ("blossom", "copper_beech")


@dataclass(frozen=True)
class Ground:
    """Pictures of the whole map, for the shaders, and its plants."""

    colors: Pixels
    """Alpha is how much of an owner's colour the ground takes."""
    sectors: Pixels
    """The sector at each pixel."""
    edges: Pixels
    """How near each pixel is to a border or the shore."""
    shore: Pixels
    """Red rises through a half at the waterline, green is the depth, blue the boats' lanes, alpha grain."""
    plants: tuple[Scenery, ...]

    def sector_at(self, place: Place) -> int | None:
        if not (0 <= place[0] < WIDTH and 0 <= place[1] < HEIGHT):
            return None
        sector = int(self.sectors[int(place[1]), int(place[0])])
        return None if sector == NO_SECTOR else sector


def _wavy(outline: Points) -> Points:
    """As if drawn by hand. The shift depends only on the place, so neighbours still fit together."""
    corners = ring(outline)
    points = np.vstack([spaced(corners[edge : edge + 2], 8) for edge in range(len(outline))])
    x, y = points.T
    shift = np.stack([np.sin(y / 17 + x / 61) + np.sin(y / 41), np.sin(x / 21 + y / 53) + np.sin(x / 47)], 1)
    room = np.minimum(points, SIZE - points)
    return np.asarray(np.where(room < 1, points + np.sign(points - 1) * 30, points + 2.6 * shift))


def _strokes(routes: Iterable[Points], width: float) -> Image.Image:
    mask = Image.new("L", (2 * WIDTH, 2 * HEIGHT))
    pen = ImageDraw.Draw(mask)
    for route in routes:
        pen.line((2 * route).ravel().tolist(), 255, round(2 * width), "curve" if width > 4 else None)
    return mask.reduce(2)


def _dashes(routes: Iterable[Points], length: float) -> list[Points]:
    marks = [spaced(route, length) for route in routes]
    return [points[start : start + 2] for points in marks for start in range(0, len(points) - 1, 2)]


def _blur(mask: Image.Image, radius: float) -> Image.Image:
    return mask.reduce(2).filter(ImageFilter.GaussianBlur(radius / 2)).resize(SIZE, Image.Resampling.BILINEAR)


def _gain(mask: Image.Image, gain: float, most: float = 1.0) -> Image.Image:
    return mask.point([round(min(level * gain, 255) * most) for level in range(256)])


def _noise(rng: np.random.Generator, across: float, down: float) -> Image.Image:
    """Blotches of about this many pixels."""
    coarse = rng.integers(0, 256, (int(HEIGHT / down) + 2, int(WIDTH / across) + 2), np.uint8)
    return Image.fromarray(coarse).resize(SIZE, Image.Resampling.BICUBIC)


def _lawn(rng: np.random.Generator) -> Image.Image:
    tone = Image.blend(Image.blend(_noise(rng, 130, 90), _noise(rng, 34, 20), 0.3), _noise(rng, 2, 4), 0.16)
    sun = Image.fromarray(np.array([[130, 255], [0, 130]], np.uint8)).resize(SIZE, Image.Resampling.BILINEAR)
    lawn = ImageOps.colorize(Image.blend(tone, sun, 0.25), "#2f6a55", "#e2e283", "#80b458")
    pen = ImageDraw.Draw(lawn, "RGBA")
    for x, y in rng.uniform((0, 0), SIZE, (1100, 2)).tolist():
        pen.line([x - 2, y - 3, x, y, x + 2, y - 4], "#2f6a5555")
    for bed in rng.uniform((0, 0), SIZE, (70, 2)):
        color = str(rng.choice(("#fffaf0", "#ffe27a", "#ffd0da")))
        for x, y in (bed + rng.normal(0, (9, 5), (7, 2))).tolist():
            pen.ellipse([x, y, x + 1.6, y + 1.6], color)
    return lawn


def _plants(chart: Chart, rng: np.random.Generator, taken: Image.Image, wild: Image.Image) -> list[Scenery]:
    """Reeds along the shore, and trees wherever they hide nothing; thickest on land outside any sector."""
    clear = Image.new("L", SIZE)
    pen = ImageDraw.Draw(clear)
    for sector in chart.sectors:
        (x, y), (label_x, label_y), half = sector.stand, sector.label, 4 * len(sector.name) + 22
        pen.rectangle([x - 34, y - 22, x + 34, y + 38], 255)
        pen.rectangle([label_x - half, label_y - 8, label_x + half, label_y + 16], 255)
    for item in chart.scenery:
        (x, y), (width, height) = item.at, np.multiply(SCENERY[item.kind], item.size)
        half = max(width / 2 + 4, 32)
        pen.rectangle([x - half, y - height / 2, x + half, y + 34], 255)
    for crossing in chart.crossings:
        for x, y in crossing.route[[0, -1]].tolist():
            pen.ellipse([x - 30, y - 26, x + 30, y + 44], 255)
    plants = [
        Scenery("reeds", (x, y + 2), rng.uniform(0.8, 1.2))
        for x, y in spaced(ring(chart.lake), 13, 400).tolist()
        if rng.random() < 0.45 and not clear.getpixel((min(x, WIDTH - 1), min(y, HEIGHT - 1)))
    ]
    clear.paste(255, mask=taken)
    spots = rng.uniform((0, 0), SIZE, (6000, 2))
    columns, rows = spots.T.astype(int)
    thickets = np.asarray(_noise(rng, 70, 70))[rows, columns] + 0.3 * np.asarray(wild)[rows, columns]
    trees: list[Scenery] = []
    for x, y in spots[np.argsort(-thickets, kind="stable")].tolist():
        if len(trees) < chart.trees and not clear.getpixel((x, y)):
            trees.append(Scenery(TREES[rng.integers(len(TREES))], (x, y), rng.uniform(0.62, 0.92)))
            pen.ellipse([x - 21, y - 15, x + 21, y + 15], 255)
    return plants + trees


@functools.lru_cache(maxsize=2)
def paint_ground(chart: Chart) -> Ground:
    rng, outlines = np.random.default_rng(1), [_wavy(sector.outline) for sector in chart.sectors]
    sectors, lake = Image.new("L", SIZE, NO_SECTOR), Image.new("L", (2 * WIDTH, 2 * HEIGHT))
    for number, outline in enumerate(outlines):
        ImageDraw.Draw(sectors).polygon(outline.ravel().tolist(), number)
    ImageDraw.Draw(lake).polygon((2 * chart.lake).ravel().tolist(), 255)
    lake = lake.reduce(2)
    wild = sectors.point([255 * (number == NO_SECTOR) for number in range(256)])
    roads, paths = _strokes(chart.roads, 13), _strokes(chart.paths, 6)
    borders, shore = _strokes(map(ring, outlines), 2.5), _blur(lake, 5)
    bank, verges = _gain(shore, 7), _blur(ImageChops.lighter(roads, paths), 2)

    colors = _lawn(rng)
    for color, mask in (
        ("#2a5a50", _gain(_blur(wild, 6), 1, 0.5)),
        ("#35705a", _gain(_blur(lake, 16), 2, 0.5)),
        ("#4d7a50", _gain(verges, 2, 0.6)),
        ("#ecd9a8", _gain(paths, 1, 0.85)),
        ("#a9a3ac", roads),
        ("#f4efe2", _gain(_strokes(_dashes(chart.roads, 8), 1), 1, 0.7)),
        ("#23404f", _gain(_blur(borders, 2), 2, 0.6)),
        ("#fff8e0", borders),
        ("#e6cf9c", bank),
        ("#8a7f78", _gain(shore.point([max(level - 80, 0) for level in range(256)]), 5)),
    ):
        colors.paste(color, mask=mask)
    grain = _noise(rng, 1.5, 1.5)
    colors.paste("#2c2654", mask=_gain(grain, 1, 0.07))
    untinted = functools.reduce(ImageChops.lighter, (borders, bank, _gain(verges, 1, 0.6)))
    colors.putalpha(ImageOps.invert(untinted))

    edges = ImageChops.lighter(_gain(_blur(borders, 6), 8), _gain(_blur(lake, 9), 5))
    lanes = _strokes(_dashes((one.route for one in chart.crossings if one.by_boat), 7), 2)
    ripples = Image.blend(_noise(rng, 22, 7), _noise(rng, 7, 3), 0.35)
    # A tree just below a border would hide it.
    behind = [ImageChops.offset(_blur(borders, 2), 0, down) for down in (0, 12, 24)]
    taken = _gain(functools.reduce(ImageChops.lighter, (bank, verges, *behind)), 255)
    return Ground(
        np.asarray(colors),
        np.asarray(sectors),
        np.asarray(edges),
        np.asarray(Image.merge("RGBA", (shore, _blur(lake, 17), lanes, ripples))),
        tuple(_plants(chart, rng, taken, wild)),
    )
