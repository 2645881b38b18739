"""Where a hull's probes lie, and what else follows from how it is built.

A probe array is flat, with each hull's eight values side by side: numpy combines arrays of one shape three
times as fast as it broadcasts.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tidewright.ecs.world.arrays import some
from tidewright.ecs.world.tables import View
from tidewright.ecs.world.transform import Floats
from tidewright.systems.physics.body import G
from tidewright.systems.physics.hull import Drag, Hull, Planing, WaveDrift

PROBE_COLUMNS, PROBE_ROWS = 4, 2
PROBES = PROBE_COLUMNS * PROBE_ROWS
# The centres of eight equal parts of a box of size 1.
PROBE_X = np.tile((np.arange(PROBE_COLUMNS) + 0.5) / PROBE_COLUMNS - 0.5, PROBE_ROWS)
PROBE_Y = np.repeat((np.arange(PROBE_ROWS) + 0.5) / PROBE_ROWS - 0.5, PROBE_COLUMNS)
# From above, and in a side view, where only the lower row planes.
_PLANING_SHARES = np.ones(PROBES) / PROBES, (np.arange(PROBES) < PROBE_COLUMNS) / PROBE_COLUMNS
_MEASURES = (Hull.size, Hull.offset, Hull.thickness)
_RATES = (Drag.along, Drag.across, Drag.quadratic, WaveDrift.gain, Planing.slope, Planing.trim)
_CACHED_PROBES = 2000  # with more, several arrays end to end would not fit in the cache


def per_probe(values: Floats) -> Floats:
    """Each hull's value at each of its probes."""
    return values.repeat(PROBES)


def per_hull(*arrays: Floats) -> Floats:
    """The sums over each hull's probes, as (arrays, hulls). They add in pairs, so a mirror image cancels."""
    if len(arrays[0]) > _CACHED_PROBES:
        pairs = np.concatenate([values[::2] + values[1::2] for values in arrays])
    else:
        joined = np.concatenate(arrays)
        pairs = joined[::2] + joined[1::2]
    fours = pairs[::2] + pairs[1::2]
    return (fours[::2] + fours[1::2]).reshape(len(arrays), -1)


def gyration_squared(hulls: View) -> Floats:
    size, offset = hulls[Hull.size], hulls[Hull.offset]
    squares: Floats = size * size / 12 + offset * offset
    return squares[:, 0] + squares[:, 1]


class HullLayout:
    """What follows from the columns that rarely change. It is a function of their values alone."""

    def __init__(self, side_view: bool, density: float) -> None:
        self.side_view, self.density = side_view, density
        self._measures: list[bytes] = []
        self._rates: list[bytes] = []

    def update(self, hulls: View, check: Callable[[View], None]) -> None:
        """Work out again whatever has changed. `check` may refuse new measures."""
        if (measures := hulls.fingerprint(_MEASURES)) != self._measures:
            check(hulls)
            self._measure(hulls)
            self._measures = measures
        if (rates := hulls.fingerprint(_RATES)) != self._rates:
            self._rate(hulls)
            self._rates = rates

    def _measure(self, hulls: View) -> None:
        size, offset, side_view = hulls[Hull.size], hulls[Hull.offset], self.side_view
        length, width, thickness = size[:, 0], size[:, 1], hulls[Hull.thickness]
        # For each hull.
        self.gyration_squared = gyration_squared(hulls)
        self.part_length, self.part_width = length / PROBE_COLUMNS, width / PROBE_ROWS
        self.footprint = length * (thickness if side_view else width)
        self.stiffness = self.density * G * self.footprint
        """Newtons of upthrust for each metre of draft."""
        # For each probe.
        self.along = (size[:, :1] * PROBE_X + offset[:, :1]).ravel()
        self.across = (size[:, 1:] * PROBE_Y + offset[:, 1:]).ravel()
        self.thickness = per_probe(thickness)
        self.displacement = per_probe(self.density * (length * width * thickness) / PROBES)
        """The kilograms of fluid that a part displaces when it is under."""
        self.planing_area = (self.footprint[:, None] * _PLANING_SHARES[side_view]).ravel()

    def _rate(self, hulls: View) -> None:
        rates = [per_probe(hulls[field]) for field in _RATES]
        self.drag_along, self.drag_across, self.drag_quadratic = rates[:3]
        self.drift_gain, self.lift_slope, self.trim = rates[3:]
        self.drifts, self.planes = some(self.drift_gain), some(self.lift_slope)
        self.drag_grows = some(self.drag_quadratic)
        self.keeled = some(self.drag_along != self.drag_across)
