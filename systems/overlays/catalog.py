"""The overlays, and the quantity that each shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.systems.liquid.patch import LiquidPatch
from tidewright.systems.overlays import colormaps
from tidewright.systems.physics.body import G
from tidewright.systems.water.patch import Patch

Grid = NDArray[np.floating[Any]]
SHOWN_DEPTH = 0.005
"""Metres. Shallower cells count as dry, where speeds and Froude numbers mean little."""


@dataclass(frozen=True)
class Field:
    title: str
    unit: str
    read: Callable[[Patch], Grid] | None
    colors: NDArray[np.float32]
    least_range: float
    """The legend never spans less, so that calm water does not show its noise."""
    signed: bool = False
    fixed: bool = False
    on_land: bool = False
    read_liquid: Callable[[LiquidPatch], Grid] | None = None
    """As `read` does for a `Water2D`. A fluid with no such quantity is left as it is."""


def _speed(patch: Patch | LiquidPatch) -> Grid:
    velocity = patch.velocity
    return np.asarray(np.hypot(velocity[..., 0], velocity[..., 1]))


def _vorticity(patch: Patch) -> Grid:
    velocity = patch.velocity
    if min(patch.depth.shape) < 2:
        return np.zeros(velocity.shape[:2])
    curl: Grid = np.gradient(velocity[..., 1], axis=1) - np.gradient(velocity[..., 0], axis=0)
    return curl / patch.window.spacing


def _froude(patch: Patch) -> Grid:
    return np.asarray(_speed(patch) / np.sqrt(G * np.maximum(patch.depth, SHOWN_DEPTH)))


def _height(patch: Patch) -> Grid:
    return patch.surface - patch.level


def _bed(patch: Patch) -> Grid:
    return patch.bed - patch.level


FIELDS = {
    "height": Field("Height above rest", "m", _height, colormaps.DIVERGING, 0.1, signed=True),
    "velocity": Field("Velocity", "m/s", _speed, colormaps.SEQUENTIAL, 0.5, read_liquid=_speed),
    "depth": Field("Depth", "m", lambda patch: patch.depth, colormaps.SEQUENTIAL[::-1], 0.1),
    "vorticity": Field(
        "Vorticity",
        "1/s",
        _vorticity,
        colormaps.DIVERGING,
        0.5,
        signed=True,
        read_liquid=attrgetter("vorticity"),
    ),
    "pressure": Field(
        "Pressure", "kPa", None, colormaps.SEQUENTIAL, 1.0, read_liquid=lambda patch: patch.pressure / 1000
    ),
    "froude": Field("Froude number", "", _froude, colormaps.DIVERGING, 2.0, fixed=True),
    "foam": Field(
        "Foam cover",
        "",
        attrgetter("foam"),
        colormaps.SEQUENTIAL,
        1.0,
        fixed=True,
        read_liquid=attrgetter("foam"),
    ),
    "bed": Field("Bed above rest level", "m", _bed, colormaps.DIVERGING, 0.5, signed=True, on_land=True),
}

OVERLAY_NAMES = (
    "height", "velocity", "forces", "depth", "pressure", "vorticity", "froude", "foam", "bed", "particles",
    "colliders", "paths", "timings",
)  # fmt: skip
OF_WATER = {name for name, field in FIELDS.items() if field.read_liquid is None}
OF_LIQUID = {name for name, field in FIELDS.items() if field.read is None} | {"particles"}
"""The overlays that show nothing else."""
