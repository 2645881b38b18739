"""Crops canvas drawing to a rectangle on the CPU, so that scrolled controls stay in the frame's one batch."""

from __future__ import annotations

from contextlib import AbstractContextManager

import numpy as np

from tidewright.ecs.world.rect import Rect2
from tidewright.systems.render import item
from tidewright.systems.render.canvas import Canvas, rewriting
from tidewright.systems.render.item import Items


def clipped(canvas: Canvas, area: Rect2) -> AbstractContextManager[None]:
    return rewriting(canvas, lambda items: _crop(items, area))


def _crop(items: Items, area: Rect2) -> Items:
    """Upright images, glyphs and boxes are cut. Anything else is kept or dropped by its centre."""
    center, half, kind = items[:, :2].copy(), np.abs(items[:, 2:4]), items[:, item.KIND]
    triangles = kind == item.TRIANGLE
    center[triangles] = items[triangles, item.RADIUS : item.RADIUS + 6].reshape(-1, 3, 2).mean(axis=1)
    upright = (kind <= item.BOX) & (items[:, item.ROTATION] == 0) & (items[:, 2:4] > 0).all(axis=1)
    half[~upright] = 1e-3
    low, high = np.maximum(center - half, area.position), np.minimum(center + half, area.end)
    shown = (high > low).all(axis=1)
    cut = upright & shown
    textured = cut & (kind <= item.GLYPH)
    region, corner, size = items[textured, item.REGION], (center - half)[textured], 2 * half[textured]
    start, span = region[:, :2], region[:, 2:] - region[:, :2]
    corners = [start + span * (edge[textured] - corner) / size for edge in (low, high)]
    items[textured, item.REGION] = np.hstack(corners)
    items[cut, :2], items[cut, 2:4] = (low + high)[cut] / 2, (high - low)[cut] / 2
    items[~shown, 2:4] = items[~shown, item.TOP] = items[~shown, item.BOTTOM] = 0
    return items
