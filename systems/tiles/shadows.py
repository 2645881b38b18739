"""Lets a `LightOccluder2D` take the shape of a layer of tiles. Only the cells near the lights are read."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.transform import Floats
from tidewright.systems.render.lights import edges_of
from tidewright.systems.render.protocols import Bounds
from tidewright.systems.tiles.collision import Band
from tidewright.systems.tiles.tile_map import TileMapLayer


@edges_of.register
def _of_tiles(layer: TileMapLayer, near: Bounds) -> Floats:
    """Of the shapes that collide or, in a layer that does not, of every cell with a tile."""
    if not layer.map_file:
        return np.zeros((0, 2, 2))
    margin, size = layer._loaded().file.reach + 1, np.array(layer._cell_size())
    corner, end = layer._origin() + layer._cell_size() * layer._corner, layer._grid.shape[::-1]
    low, high = (np.reshape(near, (2, 2)) - corner) // size
    (left, bottom), (right, top) = np.clip((low - margin, high + margin + 1), 0, end).astype(int)
    cells = layer._grid[bottom:top, left:right]
    whole, found = [], []
    for bits in np.unique(cells[cells > 0]).tolist():
        for _, piece in layer._mesher.pieces(bits) if layer._mesher else [(None, Band(0, 1))]:
            if piece == (0, 1):
                whole.append(bits)
                continue
            if isinstance(piece, Band):
                ring = np.array([(0, piece.bottom), (1, piece.bottom), (1, piece.top), (0, piece.top)])
            else:
                ring = np.array(piece.points) / size
            edges = np.stack((ring, np.roll(ring, -1, axis=0)), axis=1)
            found.append((np.argwhere(bits == cells.T)[:, None, None] + edges).reshape(-1, 2, 2))
    filled = np.isin(cells, whole)
    found += [_level_edges(filled), _level_edges(filled.T)[:, ::-1, ::-1]]
    return np.asarray((np.concatenate(found) + (left, bottom)) * size + corner)


def _level_edges(filled: NDArray[np.bool_]) -> NDArray[Any]:
    """The runs of floor and of ceiling, in cells, each with the filled side on its left."""
    steps, found = np.diff(np.pad(filled, 1).astype(np.int8), axis=0), []
    for way in (1, -1):
        ends = np.argwhere(np.diff(steps == way, axis=1))[:, ::-1].reshape(-1, 2, 2)
        found.append(ends[:, ::way])
    return np.concatenate(found)
