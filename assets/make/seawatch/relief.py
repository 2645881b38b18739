"""The land of the chart: its colours, rivers, mountains, woods and dunes. Places are (east, north)."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from PIL import Image, ImageDraw

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import GRASS, ROCK, SAND, SHADOW, WATER, WEED, WOOD, Material, rgb
from tidewright.assets.make.seawatch.survey import Point, project, shores
from tidewright.assets.make.shapes import between, blade, blob, box, line, lump, outline, oval, polygon

Stamp = tuple[float, float, Callable[[Canvas], None]]
SANDSTONE = Material("#5a4070", "#96627a", "#cf8f6c", "#efb97e", "#ffe3ac")
PEAK = Material("#48447c", "#7a6a9c", "#b294ab", "#e6bfae", "#ffe9cb")
SNOW = Material("#8f8cc4", "#b9b4dc", "#e6dff0", "#fff6ea", "#fffdf4")

RANGES: tuple[tuple[Material, float, tuple[Point, ...]], ...] = (
    (PEAK, 0.86, ((6.6, 44.4), (6.5, 45.2), (8.2, 45.8), (10.6, 45.8), (13.6, 46.0))),
    (PEAK, 0.62, ((-1.2, 42.8), (0.4, 42.5), (2.0, 42.2))),
    (PEAK, 0.42, ((9.6, 44.5), (11.8, 43.7), (13.4, 42.2), (15.0, 41.0), (16.0, 40.2))),
    (PEAK, 0.52, ((15.6, 44.8), (17.8, 43.7), (19.9, 42.4), (20.7, 40.6), (21.7, 38.9))),
    (PEAK, 0.5, ((21.6, 43.6), (23.4, 42.8), (26.2, 42.6))),
    (PEAK, 0.55, ((22.4, 45.1), (25.6, 45.2))),
    (PEAK, 0.38, ((2.4, 45.0), (3.7, 44.3))),
    (PEAK, 0.36, ((9.0, 42.3), (9.1, 41.9))),
    (PEAK, 0.34, ((9.1, 40.3), (9.1, 39.6))),
    (PEAK, 0.5, ((14.6, 37.45), (14.7, 37.4))),
    (PEAK, 0.34, ((22.0, 37.7), (22.3, 37.3))),
    (SANDSTONE, 0.52, ((-5.2, 36.8), (-3.4, 37.1), (-2.4, 38.0))),
    (SANDSTONE, 0.46, ((-5.8, 40.2), (-3.6, 40.9), (-1.2, 40.0))),
    (SANDSTONE, 0.72, ((-6.4, 31.6), (-3.6, 32.7), (0.4, 33.5), (4.0, 35.0), (8.6, 35.2))),
    (SANDSTONE, 0.44, ((-5.2, 34.7), (-3.2, 34.6), (1.4, 35.6), (5.4, 36.1), (8.8, 36.2))),
    (SANDSTONE, 0.38, ((10.2, 32.6), (11.4, 31.8), (13.8, 31.9))),
    (SANDSTONE, 0.34, ((20.9, 32.1), (22.4, 32.2))),
    (SANDSTONE, 0.5, ((28.2, 39.4), (29.6, 38.6), (28.8, 37.3), (30.2, 37.0))),
)
RIVERS: tuple[tuple[Point, ...], ...] = (
    ((4.9, 46.4), (4.8, 45.0), (4.7, 44.0), (4.6, 43.4)),
    ((-3.2, 42.8), (-1.6, 42.0), (-0.2, 41.3), (0.8, 40.7)),
    ((7.6, 44.9), (9.2, 45.1), (10.8, 45.0), (12.4, 44.95)),
    ((18.8, 46.0), (20.4, 44.9), (22.6, 44.4), (24.8, 43.7), (27.6, 44.1), (28.2, 45.3), (29.7, 45.2)),
    ((-3.0, 38.0), (-5.0, 37.8), (-6.3, 36.8)),
    ((0.9, 43.0), (1.3, 43.9), (-0.2, 44.6), (-0.7, 45.2)),
)


@functools.cache
def _land() -> Image.Image:
    """At 40 pixels a metre, from 8 m left of the view and 3 m below it."""
    image = Image.new("1", (48 * 40, 24 * 40))
    for shore in shores():
        ImageDraw.Draw(image).polygon([((x + 8) * 40, (y + 3) * 40) for x, y in shore], fill=1)
    return image


def inland(x: float, y: float, margin: float) -> bool:
    around = [(x + dx * margin, y + dy * margin) for dx in (-1, 0, 1) for dy in (-0.5, 0.6)]
    return all(_land().getpixel((int((east + 8) * 40), int((north + 3) * 40))) for east, north in around)


def _anywhere(rng: Random, south: float = -1.1) -> Point:
    return rng.uniform(-5.5, 37.5), rng.uniform(south, 19.1)


def _african(x: float, y: float) -> bool:
    return y < (8.3 if x < 3 else 9.35 if x < 15.6 else 6)


def _along(places: tuple[Point, ...], step: float) -> Iterator[Point]:
    for start, end in itertools.pairwise(project(*place) for place in places):
        count = max(round(math.dist(start, end) / step), 1)
        yield from (between(start, end, index / count) for index in range(count))
    yield project(*places[-1])


def paint_ground(canvas: Canvas, rng: Random) -> None:
    """Green in the north and sand in the south, mottled, with fields and rivers. Clip it to the land."""
    belts = ("#e3b376", "#edc78b", "#f0d59b", "#e3cd8c", "#c9c474", "#a5ba63", "#84b05c", "#6aa25c")
    canvas.fill(box(-6, -2, 38, 20), linear((16, 0), (15.6, 18), *map(rgb, belts)))
    for _ in range(900):
        (x, y), size = _anywhere(rng), rng.uniform(0.25, 0.9)
        tones = (SANDSTONE(0.3), SAND(0.7)) if _african(x, y + 1) else (GRASS(-0.25), GRASS(0.3), GRASS(0.8))
        canvas.fill(blob(lump(rng, x, y, size, size * 0.42)), rng.choice(tones).fade(0.2))
    for _ in range(200):
        x, y = _anywhere(rng, 8)
        if inland(x, y, 0.3):
            with canvas.at(x, y, rng.uniform(-0.35, 0.35)):
                canvas.fill(box(-0.2, -0.1, 0.2, 0.1, 0.04), GRASS(rng.uniform(0.5, 1), 0.6))
                for row in (-0.05, 0, 0.05):
                    canvas.stroke(line((-0.16, row), (0.16, row)), WOOD(0.2, 0.3), 0.014)
    for river in RIVERS:
        bends = [(x + rng.uniform(-0.07, 0.07), y + rng.uniform(-0.07, 0.07)) for x, y in _along(river, 0.2)]
        for index, (start, end) in enumerate(itertools.pairwise(bends)):
            canvas.stroke(line(start, end), WATER(0.25), 0.025 + 0.035 * index / len(bends))


def _mountain(canvas: Canvas, rng: Random, rock: Material, height: float) -> None:
    half, lean = height * rng.uniform(0.72, 0.92), height * rng.uniform(-0.12, 0.12)
    left = [(-half, 0), (-half * 0.62, height * rng.uniform(0.36, 0.5)), (-half * 0.4, height * 0.54)]
    right = [(half * 0.3, height * 0.7), (half * 0.5, height * rng.uniform(0.48, 0.62)), (half, 0)]
    body = polygon(
        [*left, (lean, height), *right, (half * 0.3, -height * 0.1), (-half * 0.4, -height * 0.08)]
    )
    ridge = [
        (lean, height),
        (lean - 0.1 * half, height * 0.64),
        (0.14 * half, height * 0.4),
        (-0.1 * half, -1),
    ]
    lit = polygon([*ridge, (2, -1), (2, height)])
    canvas.fill(oval(-half * 0.35, 0, half * 1.05, height * 0.17), SHADOW.fade(0.22), blur=0.04)
    canvas.fill(body, linear((0, -0.1 * height), (0, height), rock(-0.2, 0.75), rock(-0.3), rock(-0.45)))
    with canvas.inside(body):
        canvas.fill(lit, linear((0, 0), (0, height), rock(0.3), rock(0.7)))
        canvas.fill(blade((half * 0.46, height * 0.56), (half * 0.36, 0), half * 0.11), rock(-0.15, 0.7))
        canvas.fill(blade((-half * 0.42, height * 0.52), (-half * 0.5, 0), half * 0.09), rock(0.1, 0.7))
        if rock is PEAK and height > 0.5:
            hem = [(half * (step / 7 - 0.6), height * (0.58 + 0.13 * (step % 2))) for step in range(9)]
            cap = polygon([*hem, (half, 2), (-half, 2)])
            canvas.fill(cap, SNOW(-0.35))
            canvas.fill(cap & lit, SNOW(0.8))


def _tree(canvas: Canvas, rng: Random, y: float) -> None:
    size, light = rng.uniform(0.085, 0.125), rng.uniform(-0.35, 0.05)
    canvas.fill(oval(-size * 0.7, 0, size * 1.1, size * 0.35), SHADOW.fade(0.22))
    canvas.stroke(line((0, 0), (0, size)), WOOD(-0.5), 0.028)
    if rng.random() < (y - 12) / 7:
        fir = [(-1, 0.4), (-0.4, 1.4), (-0.7, 1.4), (0, 3), (0.7, 1.4), (0.4, 1.4), (1, 0.4)]
        canvas.solid(polygon([(x * size, up * size) for x, up in fir]), WEED, light, 0.016)
    elif rng.random() < 0.3:
        canvas.solid(blade((0, size * 0.1), (0, size * 3.2), size * 0.95), WEED, light, 0.016)
    else:
        canvas.solid(blob(lump(rng, 0, size * 1.4, size * 1.25, size * 1.1)), GRASS, light - 0.1, 0.02)


def _palm(canvas: Canvas, rng: Random) -> None:
    top = (rng.uniform(-0.07, 0.07), rng.uniform(0.24, 0.34))
    canvas.fill(oval(-0.1, 0, 0.15, 0.035), SHADOW.fade(0.2))
    canvas.stroke(outline(f"M 0 0 Q {-top[0] / 2} 0.15 {top[0]} {top[1]}"), WOOD(-0.1), 0.032)
    for x, y in ((-0.17, -0.08), (0.17, -0.08), (-0.17, 0.04), (0.17, 0.04), (-0.06, 0.13), (0.08, 0.12)):
        canvas.fill(blade(top, (top[0] + x, top[1] + y), 0.045, x * 0.17), WEED(x * 1.6 + y))


def _dune(canvas: Canvas, rng: Random) -> None:
    w, h = rng.uniform(0.35, 0.7), rng.uniform(0.13, 0.22)
    lee = outline(f"M {-w} 0 Q {-w / 2} {h * 0.3} 0 {h} Q {-w * 0.2} {h * 0.3} {w * 0.25} {-h * 0.4} Z")
    face = outline(
        f"M 0 {h} Q {w * 0.5} {h * 0.8} {w * 1.3} 0 L {w * 0.25} {-h * 0.4} Q {-w * 0.2} {h * 0.3} 0 {h}"
    )
    canvas.fill(lee, linear((0, h), (-w * 0.25, -h * 0.5), SANDSTONE(-0.1, 0.85), SANDSTONE(0.2, 0)))
    canvas.fill(face, linear((0, h), (w * 0.15, -h * 0.4), SAND(0.9), SAND(0.6, 0)))


def _hill(canvas: Canvas, rng: Random) -> None:
    w, h = rng.uniform(0.22, 0.36), rng.uniform(0.2, 0.3)
    mound = outline(f"M {-w} 0 C {-w / 2} {h} {w / 2} {h} {w} 0 Q 0 -0.06 {-w} 0 Z")
    canvas.fill(mound, linear((-w, 0), (w * 0.6, h * 0.6), ROCK(-0.4, 0.4), GRASS(0.2, 0.7), GRASS(0.85)))


def stamps(rng: Random, clear: Callable[[float, float], bool]) -> list[Stamp]:
    """All that stands on the land, from the back to the front, leaving room where `clear` says so."""
    peaks: list[Stamp] = []
    for rock, height, places in RANGES:
        for x, y in _along(places, height * 0.62):
            for rise, share in (
                (height * 0.16, rng.uniform(0.8, 1.1)),
                (-height * 0.3, rng.uniform(0.5, 0.7)),
            ):
                foot = x + rng.uniform(-0.3, 0.3) * height, y + rise + rng.uniform(-0.06, 0.06)
                if inland(*foot, height * share * 0.55) and clear(*foot):
                    peaks.append((*foot, partial(_mountain, rng=rng, rock=rock, height=height * share)))
    found = list(peaks)

    def plant(x: float, y: float, margin: float, paint: Callable[[Canvas], None]) -> None:
        if clear(x, y) and inland(x, y, margin) and all(math.dist((x, y), one[:2]) > 0.36 for one in peaks):
            found.append((x, y, paint))

    for _ in range(1000):
        x, y = _anywhere(rng)
        grove = [(x + rng.gauss(0, 0.2), y + rng.gauss(0, 0.11)) for _ in range(rng.randint(2, 7))]
        if not _african(x, y) and rng.random() < 0.22:
            plant(x, y, 0.3, partial(_hill, rng=rng))
        elif not _african(x, y) or y > 8.4:
            for place in grove:
                plant(*place, 0.13, partial(_tree, rng=rng, y=y))
        elif not inland(x, y + 0.3, 0.6) or rng.random() < 0.06:
            for place in grove[:3]:
                plant(*place, 0.15, partial(_palm, rng=rng))
        elif rng.random() < 0.65:
            plant(x, y, 0.75, partial(_dune, rng=rng))
    return sorted(found, key=lambda stamp: -stamp[1])
