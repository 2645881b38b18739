"""The shapes of attacks, and whose bases they overlap at each whole degree."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import tidewright as tw
from tidewright.scenes.playtime.rules.grid import SIZE, Tile, minus

BASE_RADIUS = 0.36
MUZZLE = 0.4
"""Where a shape starts, unless it says otherwise."""
_SCALE = 100_000
_QUARTER = [round(_SCALE * tw.sin(math.radians(degrees))) for degrees in range(91)]
_HALF = _QUARTER + _QUARTER[-2:0:-1]
# One quarter turn of whole numbers, mirrored, so that a hit is the same from every side and on every machine.
_SINES = np.array(_HALF + [-value for value in _HALF])
_COSINES = np.roll(_SINES, -90)
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Attack:
    """Lengths are in tiles from the attacker's centre, along its aim."""

    name: str
    shape: str
    near: float = MUZZLE
    far: float = 0.0
    width: float = 0.0
    spread: int = 0
    distance: float = 0.0
    radius: float = 0.0

    @property
    def reach(self) -> float:
        return max(self.far, self.distance + self.radius)


def _gaps(attack: Attack, along: Floats, across: Floats) -> Floats:
    """How far points lie outside a shape that is aimed along +x. `across` is never negative."""

    def beyond(length: Floats) -> Floats:
        return np.maximum(np.maximum(attack.near - length, length - attack.far), 0.0)

    def length(x: Floats, y: Floats) -> Floats:
        return np.sqrt(x * x + y * y)

    if attack.shape == "disc":
        return length(along - attack.distance, across) - attack.radius
    if attack.shape == "box":
        return length(beyond(along), np.maximum(across - attack.width / 2, 0.0))
    cos, sin = _COSINES[attack.spread // 2] / _SCALE, _SINES[attack.spread // 2] / _SCALE
    past_edge = across * cos - along * sin
    to_edge = length(beyond(along * cos + across * sin), past_edge)
    return np.where(past_edge <= 0, beyond(length(along, across)), to_edge)


@functools.cache
def coverage(attack: Attack) -> dict[Tile, int]:
    """For each offset that can be hit, a number whose bit `aim` is set if that aim hits it."""
    offsets = [(x, y) for x in range(1 - SIZE, SIZE) for y in range(1 - SIZE, SIZE) if x or y]
    x, y = np.array(offsets).T[:, :, None]
    along, across = (x * _COSINES + y * _SINES) / _SCALE, np.abs(y * _COSINES - x * _SINES) / _SCALE
    rows = np.packbits(_gaps(attack, along, across) < BASE_RADIUS, axis=1, bitorder="little")
    masks = (int.from_bytes(row.tobytes(), "little") for row in rows)
    return {offset: mask for offset, mask in zip(offsets, masks, strict=True) if mask}


def hits(attack: Attack, origin: Tile, aim: int, tile: Tile) -> bool:
    """`aim` is in degrees, anticlockwise from +x."""
    return bool(coverage(attack).get(minus(tile, origin), 0) >> aim & 1)
