"""The small textures through which lists go to the GPU, and results come back."""

from __future__ import annotations

import weakref

import moderngl
import numpy as np

from tidewright.systems.water.solver.gl_kernels import LIST_WIDTH
from tidewright.systems.water.solver.gl_layers import GlLayers, read_rectangle
from tidewright.systems.water.solver.grid import F32
from tidewright.systems.water.solver.passes import Later

FEWEST_ROWS = 16
HEADROOM = 4
"""The block holds this many of the greatest result so far, so that all of a tick's results fit."""


def list_texture(layers: GlLayers, name: str, texels: int) -> moderngl.Texture:
    """With room for so many. Growing loses what it held. Call within `borrowed`."""
    if not layers.has(name) or texels > layers.texture(name).height * LIST_WIDTH:
        layers.write(name, None)
        # Always a power of two, or llvmpipe would compile each shader again.
        layers.texture(name, 4, (LIST_WIDTH, max(1 << (texels // LIST_WIDTH).bit_length(), FEWEST_ROWS)))
    return layers.texture(name)


def send(layers: GlLayers, *lists: F32, into: str = "table") -> list[int]:
    """Fill a list's texture with rows of four. Returns where each list starts. Call within `borrowed`."""
    starts = [0]
    for rows in lists:
        starts.append(starts[-1] + len(rows))
    width, height = min(starts[-1], LIST_WIDTH), -(-starts[-1] // LIST_WIDTH)
    texels = np.empty((width * height, 4), np.float32)
    np.concatenate(lists, out=texels[: starts[-1]])
    list_texture(layers, into, len(texels)).write(texels, viewport=(0, 0, width, height))
    return starts[:-1]


def read_list(layers: GlLayers, name: str, texels: int) -> F32:
    """It waits for the GPU."""
    size = min(texels, LIST_WIDTH), -(-texels // LIST_WIDTH)
    return read_rectangle(layers.texture(name), 0, 0, *size).reshape(-1, 4)[:texels]


class Block:
    """Where passes leave their results, until one is wanted and all are read."""

    def __init__(self, layers: GlLayers) -> None:
        self._layers, self._used, self._room = layers, 0, 0
        self._waiting: list[tuple[weakref.ref[Later], int, int]] = []  # with their first and end texels

    def reserve(self, texels: int) -> tuple[int, Later]:
        """The first texel of a new result. Call within `borrowed`."""
        if self._used + texels > self._room or HEADROOM * texels > self._room:
            self._fetch()
            self._room = list_texture(self._layers, "block", HEADROOM * texels).height * LIST_WIDTH
        first, later = self._used, Later(None, self._fetch)
        self._used += texels
        self._waiting.append((weakref.ref(later), first, self._used))
        return first, later

    def _fetch(self) -> None:
        wanted = [(later, first, end) for one, first, end in self._waiting if (later := one())]
        if wanted:
            values = read_list(self._layers, "block", self._used)
            for later, first, end in wanted:
                later.values = values[first:end]
        self._used, self._waiting = 0, []
