"""The items of many lines, and of a line of text."""

import math

from tidewright.ecs.world.kernels import Matrix, kernel
from tidewright.systems.render.item import (
    BOX,
    FIRST_BOTTOM,
    FIRST_TOP,
    HALF_X,
    HALF_Y,
    KIND,
    RADIUS,
    ROTATION,
    Single,
    X,
    Y,
)


@kernel
def line_items(
    starts: Matrix[float], ends: Matrix[float], colors: Matrix[float], width: float, items: Matrix[Single]
) -> None:
    """`items` holds zeros. One colour may serve them all."""
    for line in range(len(items)):
        across, up = ends[line, 0] - starts[line, 0], ends[line, 1] - starts[line, 1]
        items[line, X], items[line, Y] = starts[line, 0] + across / 2, starts[line, 1] + up / 2
        items[line, HALF_X], items[line, HALF_Y] = (
            (math.sqrt(across * across + up * up) + width) / 2,
            width / 2,
        )
        items[line, ROTATION], items[line, KIND], items[line, RADIUS] = math.atan2(up, across), BOX, width
        for channel in range(4):
            shade = colors[min(line, len(colors) - 1), channel]
            items[line, FIRST_TOP + channel] = items[line, FIRST_BOTTOM + channel] = shade


@kernel
def place_glyphs(
    items: Matrix[Single],
    x: float,
    y: float,
    spacing: float,
    scale: float,
    red: float,
    green: float,
    blue: float,
    alpha: float,
) -> None:
    """From pixels along a baseline into a node's units."""
    for glyph in range(len(items)):
        items[glyph, X], items[glyph, Y] = x + items[glyph, X] * spacing, y + items[glyph, Y] * scale
        items[glyph, HALF_X] *= scale
        items[glyph, HALF_Y] *= scale
        for first in range(FIRST_TOP, FIRST_BOTTOM + 1, 4):
            items[glyph, first], items[glyph, first + 1] = red, green
            items[glyph, first + 2], items[glyph, first + 3] = blue, alpha
