"""The outline of falling water, for drawing."""

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.transform import Floats
from tidewright.systems.water.node import RIM_WIDTH
from tidewright.systems.water.spill import AGE, DURATION, OUTLET, VOLUME, VX, VY, X, Y

SPRAY = 0.15
"""Metres of room for drops, beyond twice a stream's half-width."""


def ribbons(parcels: Floats) -> NDArray[np.float32]:
    """One triangle strip through them all. A vertex is the `place` and `parcel` of fall.vert.glsl."""
    parcels = parcels[parcels[:, OUTLET].argsort(kind="stable")]
    gap = parcels[:-1, AGE] - parcels[1:, AGE] > 1.5 * parcels[1:, DURATION]
    streams = np.split(parcels, np.flatnonzero(gap | (np.diff(parcels[:, OUTLET]) != 0)) + 1)
    return np.concatenate([_ribbon(stream) for stream in streams], dtype=np.float32)


def _ribbon(stream: Floats) -> Floats:
    tail = stream[-1].copy()
    if tail[AGE]:
        tail[[X, Y]] -= tail[[VX, VY]] * tail[DURATION]
    elif tail[VX]:  # it is still pouring across a rim, from a surface half as high again
        tail[X] -= np.sign(tail[VX]) * RIM_WIDTH
        tail[Y] += tail[VOLUME] / tail[DURATION] / abs(tail[VX]) / 4
        tail[VOLUME] *= 1.5
    stream = np.vstack((stream, tail))
    velocity, age, rate = stream[:, [VX, VY]], stream[:, AGE], stream[:, VOLUME] / stream[:, DURATION]
    speed = np.linalg.norm(velocity, axis=1)
    # It thins as it speeds up, but takes in air.
    half_width = np.maximum(rate / speed, np.sqrt(rate) * np.minimum(0.3 + 0.5 * age, 0.7)) / 2
    across = (2 * half_width + SPRAY * np.minimum(2 * age, 1.0))[:, None] * (-1, 1)
    normal = velocity[:, ::-1] * (-1, 1) / speed[:, None]
    vertices = np.empty((len(stream), 2, 5))
    vertices[..., :2] = stream[:, None, [X, Y]] + across[..., None] * normal[:, None]
    vertices[..., 2], vertices[..., 3], vertices[..., 4] = across, half_width[:, None], age[:, None]
    # Each end twice, so that the triangles between ribbons have no area.
    return np.pad(vertices.reshape(-1, 5), ((1, 1), (0, 0)), mode="edge")
