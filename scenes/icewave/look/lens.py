"""The tilted camera. The look is drawn in the screen's 1280x720 units, and these sums lead there."""

from __future__ import annotations

import functools
import math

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


def scale_at(y: float, height: float) -> float:
    """Screen units a metre."""
    towards = (height - FOCUS[2]) * _COS - (y - FOCUS[1]) * _SIN
    return PIXELS_PER_METRE / max(1 - towards / DISTANCE, 0.2)


def on_screen(x: float, y: float, height: float | None = None) -> tw.Vector2:
    """Where a point of the river is seen: at a height, or on the resting surface."""
    height = _resting_surface(y) if height is None else height
    up, scale = (y - FOCUS[1]) * _COS + (height - FOCUS[2]) * _SIN, scale_at(y, height)
    return tw.Vector2(FOCUS_AT[0] + (x - FOCUS[0]) * scale, FOCUS_AT[1] + up * scale)


def to_world(point: tw.Point) -> tw.Vector2:
    """From the screen to the flat world of particles, the pointer and a lesson's `point_at`."""
    return CORNER + tw.Vector2(*point) * UNIT


def from_world(point: tw.Point) -> tw.Vector2:
    return (point - CORNER) / UNIT
