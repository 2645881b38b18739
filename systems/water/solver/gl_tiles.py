"""Lists the tiles that each pass of a step works on, in a texture. shaders/water/kernel.glsl reads it."""

import numpy as np

from tidewright.systems.water.solver.gl_block import list_texture
from tidewright.systems.water.solver.gl_kernels import LIST_WIDTH, TileList
from tidewright.systems.water.solver.gl_layers import GlLayers
from tidewright.systems.water.solver.grid import F32, GHOSTS, Grid
from tidewright.systems.water.solver.pyramid import Level
from tidewright.systems.water.solver.strips import CLOSING, TILE, Modes, coarser_modes, is_upright


def _entries(modes: Modes, offset: int = 0) -> F32:
    rows, columns = np.nonzero(modes)
    entries = np.zeros((len(rows), 4), np.float32)
    entries[:, 0], entries[:, 1] = columns * TILE + offset, rows * TILE + offset
    entries[:, 2] = modes[rows, columns] == CLOSING
    return entries


def level_modes(grid: Grid, levels: tuple[Level, ...], modes: Modes) -> list[Modes]:
    """As each level lies in its texture."""
    found = coarser_modes(grid, levels, modes) if levels else []
    return [one.T if is_upright(grid, index) else one for index, one in enumerate(found)]


def list_tiles(layers: GlLayers, grid: Grid, modes: Modes, levels: list[Modes]) -> list[TileList]:
    """For the layers, and then for each level. Call within `borrowed`."""
    cells = _entries(np.pad(modes, 1, "edge"), GHOSTS - TILE)  # a ring of tiles has the ghosts
    lists = [cells[(cells[:, 0] < grid.width) & (cells[:, 1] < grid.height)], *map(_entries, levels)]
    *firsts, total = np.cumsum([0, *map(len, lists)]).tolist()
    texels = np.zeros(((total // LIST_WIDTH + 1) * LIST_WIDTH, 4), np.float32)
    np.concatenate(lists, out=texels[:total])
    texture = list_texture(layers, "tiles", len(texels))
    texture.write(texels, viewport=(0, 0, LIST_WIDTH, len(texels) // LIST_WIDTH))
    return [TileList(texture, first, len(one)) for first, one in zip(firsts, lists, strict=True)]
