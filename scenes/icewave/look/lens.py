"""The tilted cameras. The look is drawn in the screen's 1280x720 units, and these sums lead there."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave import river

# The scenery in assets/make/icewave is painted through the same lens.
TILT, DISTANCE, FOCUS, PIXELS_PER_METRE, FOCUS_AT = 0.8, 13.0, (6.0, 7.4, 0.7), 74.0, (640.0, 218.0)
BRIDGE_Y, BANK_HEIGHT = 14.6, 2.1
CENTRE, VIEW_HEIGHT = tw.Vector2(6.0, 9.0), 14.0
"""Of the flat `Camera2D`, in which the mouse moves."""
UNIT = VIEW_HEIGHT / 720
CORNER = CENTRE - tw.Vector2(640, 360) * UNIT
_resting_surface = functools.lru_cache(maxsize=16)(river.resting_surface)
_COS, _SIN = math.cos(TILT), math.sin(TILT)


class Lens(NamedTuple):
    """Both show the same scenery, and keep +x to the right."""

    away: int
    """1 if upstream is away from the viewer, and -1 if it is towards them."""
    focus_y: float
    height_scale: float

    def scale_at(self, y: float, height: float) -> float:
        """Screen units a metre."""
        towards = self._above(height) * _COS - (y - self.focus_y) * self.away * _SIN
        return PIXELS_PER_METRE / max(1 - towards / DISTANCE, 0.2)

    def on_screen(self, x: float, y: float, height: float | None = None) -> tw.Vector2:
        """Where a point of the river is seen: at a height, or on the resting surface."""
        height = _resting_surface(y) if height is None else height
        up, scale = (
            (y - self.focus_y) * self.away * _COS + self._above(height) * _SIN,
            self.scale_at(y, height),
        )
        return tw.Vector2(FOCUS_AT[0] + (x - FOCUS[0]) * scale, FOCUS_AT[1] + up * scale)

    def _above(self, height: float) -> float:
        return (height - FOCUS[2]) * self.height_scale


BEHIND = Lens(1, FOCUS[1], 1.0)
"""From downstream. The scenery is laid out in it, and so is the board game, whose first row is upstream."""
FACING = Lens(-1, 8.0, 1.3)
"""From upstream, where the face stands up before the viewer."""


def to_world(point: tw.Point) -> tw.Vector2:
    """From the screen to the flat world of particles, the pointer and a lesson's `point_at`."""
    return CORNER + tw.Vector2(*point) * UNIT


def from_world(point: tw.Point) -> tw.Vector2:
    return (point - CORNER) / UNIT
