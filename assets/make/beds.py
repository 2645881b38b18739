"""The beds of the templates' waters, as greyscale images in which lighter is higher.

python -m tidewright.assets.make.beds
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]
Course = list[tuple[float, float, float, float]]
"""A channel's x, y, half width and depth, in metres, at places along it."""
Bar = tuple[float, float, float, float, float]
"""A bank's x, y, half length, half width, and the height of its top over the water, in metres."""

TEMPLATES = Path(__file__).resolve().parents[2] / "app" / "templates"
# The x, y, radius (m) and height (m) of each mound in the bay.
MOUNDS = (
    (1.0, 21.5, 7.5, 2.2), (9.0, 24.0, 5.5, 1.7), (-1.5, 14.0, 4.0, 1.3), (39.0, 0.5, 6.0, 2.3),
    (32.5, -1.5, 4.0, 1.3), (22.5, 12.0, 3.3, 2.0), (24.8, 13.2, 2.2, 0.9),
)  # fmt: skip


def _grey(heights: Field, black: float, white: float) -> Image.Image:
    shades = (heights.clip(black, white) - black) * (255 / (white - black))
    return Image.fromarray(np.rint(shades).astype(np.uint8))


def bay() -> Image.Image:
    """40 x 22.5 m. Black is 0 m and white is 3 m."""
    y, x = np.meshgrid(np.linspace(22.5, 0, 180), np.linspace(0, 40, 320), indexing="ij")
    x, y = x + 0.45 * np.sin(y * 0.9 + x * 0.3), y + 0.45 * np.sin(x * 0.8 - y * 0.2)
    heights = 0.12 + 0.1 * np.sin(x * 0.35) * np.sin(y * 0.45)
    for middle_x, middle_y, radius, height in MOUNDS:
        heights += height * np.exp(-((x - middle_x) ** 2 + (y - middle_y) ** 2) / radius**2)
    return _grey(heights, 0, 3)


def _carved(course: Course, x: Field, y: Field) -> Field:
    """The ground's height across one channel: a rounded trough, a strip of beach, and then meadow."""
    knots = np.array(course, float)
    along = np.linspace(0, len(course) - 1, 16 * len(course))
    window = np.hanning(17) / np.hanning(17).sum()
    straight = (np.pad(np.interp(along, np.arange(len(course)), values), 8, "edge") for values in knots.T)
    heights = np.full(x.shape, np.inf)
    for at_x, at_y, half, depth in zip(*(np.convolve(one, window, "valid") for one in straight), strict=True):
        out = np.hypot(x - at_x, y - at_y)
        trough, bank = depth * ((out / half) ** 3 - 1), 1.6 * np.tanh((out - half) / 2.8)
        heights = np.minimum(heights, np.where(out < half, trough, bank))
    return heights


def river(length: int, courses: list[Course], bars: list[Bar]) -> Image.Image:
    """`length` x 40 m. Black is 2.5 m under the water, and white as far over it."""
    y, x = np.meshgrid(np.arange(39.875, 0, -0.25), np.arange(0.125, length, 0.25), indexing="ij")
    x, y = x + 0.4 * np.sin(y * 0.7 + x * 0.23), y + 0.35 * np.sin(x * 0.55 - y * 0.2)
    heights = np.min([_carved(course, x, y) for course in courses], axis=0)
    for at_x, at_y, long, wide, top in bars:
        share = np.exp(-((((x - at_x) / long) ** 2 + ((y - at_y) / wide) ** 2) ** 2))
        heights += share * np.maximum(top - heights, 0)
    return _grey(heights + 0.08 * np.sin(x * 0.4 + y * 0.3) * np.sin(y * 0.5 - x * 0.13), -2.5, 2.5)


# fmt: off
RIVERS: dict[str, tuple[int, list[Course], list[Bar]]] = {
    "landing": (
        48,
        [[(-8, 22, 6, 1.8), (8, 20, 6, 1.8), (22, 13, 6.5, 2), (36, 15, 8, 2.2), (56, 20, 7, 2)]],
        [],
    ),
    "rapids": (
        200,
        [
            [(-8, 20, 7, 2), (20, 20, 7, 2), (38, 27, 7, 2), (56, 24, 6.5, 1.9), (68, 14, 6, 1.8),
             (86, 10, 5, 1.7), (104, 12, 5, 1.7), (118, 21, 7, 2), (134, 27, 6, 1.7), (150, 19, 6, 1.6),
             (164, 14, 7, 2), (182, 19, 9, 2.3), (208, 20, 8, 2.3)],
            [(56, 24, 5, 1.6), (72, 29, 4.2, 1.5), (88, 31, 4, 1.5), (104, 28, 4.2, 1.5), (118, 21, 5, 1.6)],
            [(42, 26, 3, 1.5), (42, 16, 2.6, 1.4), (38, 10, 3.5, 1.5)],
        ],
        [],
    ),
    "shoals": (
        200,
        [
            [(-8, 20, 7, 2), (20, 20, 7, 2), (36, 27, 5.5, 2.2), (54, 31, 4.5, 2.2), (70, 24, 4.5, 2.2),
             (82, 11, 4.5, 2.2), (100, 8, 4.5, 2.2), (114, 16, 4.5, 2.2), (124, 29, 4.5, 2.2),
             (142, 32, 4.5, 2.2), (158, 24, 5, 2.2), (176, 19, 8, 2.3), (208, 20, 8, 2.3)],
            [(22, 20, 7, 0.9), (44, 19, 13, 0.85), (70, 20, 14, 0.85), (100, 20, 14, 0.85),
             (130, 20, 14, 0.85), (156, 19, 13, 0.85), (176, 19, 8, 0.9)],
        ],
        [(50, 22, 9, 2.6, 0.9), (62, 10, 8, 2.6, 0.25), (84, 29, 6, 2.5, 0.25), (98, 17.5, 8, 2.6, 1.0),
         (108, 31, 6, 2.2, 0.2), (126, 10, 6, 2.5, 0.25), (141, 22.5, 8, 2.6, 0.9), (155, 11, 5, 2, 0.2)],
    ),
    "gates": (
        200,
        [
            [(-8, 20, 7, 2), (22, 20, 7, 2), (38, 22, 7, 2), (50, 28, 4.5, 2), (64, 28, 4.5, 2),
             (78, 28, 4.5, 2), (92, 21, 7, 2), (108, 21, 7, 2), (122, 28, 4.5, 2), (136, 28, 4.5, 2),
             (150, 28, 4.5, 2), (164, 21, 7, 2), (182, 20, 9, 2.3), (208, 20, 8, 2.3)],
            [(22, 20, 7, 2), (38, 18, 7, 2), (50, 12, 4.5, 2), (64, 12, 4.5, 2), (78, 12, 4.5, 2),
             (92, 19, 7, 2), (108, 19, 7, 2), (122, 12, 4.5, 2), (136, 12, 4.5, 2), (150, 12, 4.5, 2),
             (164, 19, 7, 2), (182, 20, 7, 2)],
        ],
        [],
    ),
    "estuary": (
        200,
        [
            [(-8, 20, 6.5, 2), (20, 20, 6.5, 2), (38, 14, 7, 2), (56, 17, 9, 2), (76, 24, 10, 2),
             (98, 21, 12, 2.1), (122, 19, 13, 2.1), (150, 20, 14, 2.2), (180, 20, 14, 2.3),
             (208, 20, 15, 2.3)],
            [(56, 20, 3, 1.6), (51, 28, 2.8, 1.6), (45, 32, 3.5, 1.6)],
        ],
        [(82, 23, 6, 2.6, 0.9), (114, 29, 4.5, 15, -0.1), (136, 21, 5, 2.6, 0.7), (158, 11, 4.5, 15, -0.1)],
    ),
}
# fmt: on

BEDS: dict[str, Callable[[], Image.Image]] = {
    "bay/bed.png": bay,
    **{f"river/levels/{name}.png": partial(river, *plan) for name, plan in RIVERS.items()},
}

if __name__ == "__main__":
    for name, draw in BEDS.items():
        draw().save(TEMPLATES / name, optimize=True)
