"""The levels of the filter that makes waves disperse. shaders/water/pyramid.glsl explains it."""

import itertools
from typing import NamedTuple

from tidewright.systems.water.solver.grid import Grid

CELL_REACH, REACHES = 0.894, (0.603, 2.136, 4.554, 9.3)
"""In cells: from faces to their cells, and then for each octave. Further octaves double.

They are a fit to tanh(kh) / kh, less the grid's own error, for waves of six cells or more.
"""
VARIANCES = (0.25, 0.35), (0.4, 0.4)
"""Of a node's three shares, for the slopes along a line and across it: in the first octave, and in the rest.

The first two differ so that waves run as fast along the axes as between them. A level traps what it sees of
waves two nodes long, which then show as a lattice; at 0.4 it sees next to nothing.
"""
WHOLE = 1.3
"""A level passes whole once its reach is this many times the depth."""
MOST_OCTAVES = 14  # the last spans any grid
SHALLOWNESS = {
    "PER_GRAVITY": 0.102,
    "SHALLOWEST": 2.5,  # enough for every level to pass whole
    "ROUGHEST": 10.0,  # more, so that the water beside a bore or a jump does too
    "SPIN_ONSET": 0.1,
    "SPIN_GAIN": 2.0,
    "BORE_ONSET": 0.012,
    "BORE_GAIN": 100.0,
    "FROUDE_ONSET": 0.16,
    "FROUDE_GAIN": 16.0,
}
"""The constants of shaders/water/slopes.glsl."""


class Level(NamedTuple):
    """Each halves the width of the one before, and is stored on its side unless there is one row."""

    width: int
    height: int
    ratio: float  # of its nodes to those that they are made from
    along: float  # variances
    across: float
    reach: float
    begins_octave: bool = False  # which the next one ends


def octaves_for(depth_in_cells: float) -> int:
    """How many are held back in water this deep. More would change nothing, and only cost time."""
    octaves = 1
    while _reach(octaves) < WHOLE * depth_in_cells and octaves < MOST_OCTAVES:
        octaves += 1
    return octaves


def _reach(octave: int) -> float:
    return REACHES[min(octave, 3)] * (1 << max(octave - 3, 0))


def levels_of(grid: Grid, octaves: int) -> tuple[Level, ...]:
    width, height = grid.columns, grid.rows
    levels, spacings = [Level(width, height, 1.0, 0.0, 0.0, CELL_REACH)], [1.0, 1.0]
    for octave, axis in itertools.product(range(octaves), range(grid.dimensions)):
        halved = (width + 1) // 2
        ratio, reach = halved / width, _reach(octave) * spacings[axis]
        along, across = VARIANCES[octave > 0]
        if width > 1:  # an odd count is spread evenly, so its nodes lie closer than the octave's
            spacings[axis] /= 2 * ratio
        if width == 3:  # and two nodes lose less of three than an octave
            reach *= 0.91
        width, height = (height, halved) if grid.dimensions == 2 else (halved, 1)
        levels.append(
            Level(
                width,
                height,
                ratio,
                along,
                across if grid.dimensions == 2 else along,
                reach,
                axis < grid.dimensions - 1,
            )
        )
    return tuple(levels)
