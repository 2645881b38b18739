"""A grid of tiles from a Tiled map."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import check_writable
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render import item, tiled
from tidewright.systems.render.item import ITEM_SIZE, Items
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.shapes import BulkNode
from tidewright.systems.render.sprites import TextureFilter, is_nearest
from tidewright.systems.render.tiled import FLIP_H, FLIP_V, NUMBER, TRANSPOSE, Cell, TiledLayer
from tidewright.systems.storage.files import Files

if TYPE_CHECKING:
    from tidewright.systems.render.gl.bulk import DrawInfo

OVERLAP = 1 / 64
"""Pixels by which tiles overlap, so that rounding opens no cracks between them."""


class TileMapLayer(BulkNode):
    """One tile layer of an orthogonal Tiled map. Cell (0, 0) is its lower left, at the node; y is up.

    Tiles go by Tiled's global numbers, from 1; 0 is empty. Only the cells that were changed are saved.
    """

    map_file: str = ""
    """A .tmx, .tmj or .json file."""
    layer: str = ""
    """The layer's name. By default, the first."""
    tile_size: Metres[Point] = Vector2()
    """In metres. (0, 0) means the map's own size at 64 pixels a metre."""
    texture_filter: TextureFilter = "linear"

    _edits: dict[Cell, int] = {}
    _source: TiledLayer | None = transient(None)
    _source_name: tuple[str, str] | None = transient(None)
    _grid: NDArray[np.uint32] = transient(np.zeros((0, 0), np.uint32))
    _corner: Cell = transient((0, 0))

    def get_cell(self, coords: Cell) -> int:
        """The number of the tile in a cell, or 0."""
        return self._bits(coords) & NUMBER

    def set_cell(
        self, coords: Cell, tile: int, *, flip_h: bool = False, flip_v: bool = False, transpose: bool = False
    ) -> None:
        """Put a tile in any cell, even beyond the map. As in Tiled, `transpose` is done before the flips."""
        check_writable(self)
        source, cell = self._loaded(), _whole(coords)
        if tile != 0 and tile not in source.tiles:
            raise InvalidValueError(f"No tileset of {self.map_file} has a tile {tile!r}.")
        flips = FLIP_H * bool(flip_h) | FLIP_V * bool(flip_v) | TRANSPOSE * bool(transpose)
        bits = int(tile) | flips if tile else 0
        self._put(cell, bits)
        self._edits[cell] = bits
        if bits == _at(source.cells, source.corner, cell):
            del self._edits[cell]

    def erase_cell(self, coords: Cell) -> None:
        self.set_cell(coords, 0)

    def is_cell_flipped_h(self, coords: Cell) -> bool:
        return bool(self._bits(coords) & FLIP_H)

    def is_cell_flipped_v(self, coords: Cell) -> bool:
        return bool(self._bits(coords) & FLIP_V)

    def is_cell_transposed(self, coords: Cell) -> bool:
        return bool(self._bits(coords) & TRANSPOSE)

    def get_cell_tile_data(self, coords: Cell) -> dict[str, Any]:
        """The custom properties that Tiled gives a cell's tile. An empty cell has none."""
        tile = self.get_cell(coords)
        return dict(self._loaded().tiles[tile].properties) if tile else {}

    def get_used_cells(self, tile: int | None = None) -> list[Cell]:
        """The cells that hold any tile, or that one, row by row from the lower left."""
        self._loaded()
        numbers = self._grid & NUMBER
        rows, columns = np.nonzero(numbers if tile is None else (numbers == tile) & (numbers > 0))
        return list(zip((columns + self._corner[0]).tolist(), (rows + self._corner[1]).tolist(), strict=True))

    def get_used_rect(self) -> tuple[int, int, int, int]:
        """The lower-left cell, width and height of the smallest rectangle that holds every tile."""
        self._loaded()
        columns, rows = (np.flatnonzero(self._grid.any(axis=axis)).tolist() for axis in (0, 1))
        if not rows:
            return 0, 0, 0, 0
        x, y = self._corner
        return x + columns[0], y + rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1

    def map_to_local(self, coords: Cell) -> Vector2:
        """The middle of a cell, in metres from the node."""
        return self._origin() + self._cell_size() * (coords[0] + 0.5, coords[1] + 0.5)

    def local_to_map(self, position: Point) -> Cell:
        """The cell at a point in metres from the node. For a point of the world, use `to_local` first."""
        (x, y), size = position - self._origin(), self._cell_size()
        return math.floor(x / size.x), math.floor(y / size.y)

    def _attached(self) -> None:
        super()._attached()
        self._source_name = None  # a restore may have changed the edits
        if self.map_file:
            self._loaded()

    def _loaded(self) -> TiledLayer:
        if self._source is None or self._source_name != (self.map_file, self.layer):
            if not self.map_file:
                raise InvalidValueError(f"{self!r} needs a map_file, which also gives it its tiles.")
            source = tiled.read_layer(self.get_tree().world.resource(Files).find(self.map_file), self.layer)
            if unknown := {bits & NUMBER for bits in self._edits.values()} - source.tiles.keys() - {0}:
                raise InvalidValueError(f"{self!r} was given the tile {min(unknown)}, which its map lacks.")
            self._source, self._source_name = source, (self.map_file, self.layer)
            self._grid, self._corner = source.cells.copy(), source.corner
            for cell, bits in self._edits.items():
                self._put(cell, bits)
        return self._source

    def _bits(self, coords: Cell) -> int:
        self._loaded()
        return _at(self._grid, self._corner, _whole(coords))

    def _put(self, cell: Cell, bits: int) -> None:
        (left, bottom), (rows, columns) = self._corner, self._grid.shape
        x, y = cell[0] - left, cell[1] - bottom
        if not (0 <= x < columns and 0 <= y < rows):
            if not bits:
                return
            across, up = (max(-x, 0), max(x + 1 - columns, 0)), (max(-y, 0), max(y + 1 - rows, 0))
            tiled.check_size(columns + sum(across), rows + sum(up), self)
            self._grid, self._corner = np.pad(self._grid, (up, across)), (left - across[0], bottom - up[0])
        self._grid[max(y, 0), max(x, 0)] = bits

    def _cell_size(self) -> Vector2:
        size = Vector2(*self.tile_size) or Vector2(*self._loaded().tile_pixels) / PIXELS_PER_METRE
        if not all(0 < side < math.inf for side in size):
            raise InvalidValueError(f"tile_size of {self!r} must be above 0 m, not {self.tile_size!r}.")
        return size

    def _pixel_size(self) -> Vector2:
        width, height = self._loaded().tile_pixels
        return self._cell_size() * (1 / width, 1 / height)

    def _origin(self) -> Vector2:
        return self._pixel_size() * self._loaded().offset

    def _items(self, info: DrawInfo) -> Items:
        if not self.map_file:
            return np.zeros((0, ITEM_SIZE), np.float32)
        size, corner = self._cell_size(), self._origin() + self._cell_size() * self._corner
        first, last = np.zeros(2, int), np.array(self._grid.shape[::-1])
        if (seen := info.seen()) is not None:
            reach = self._loaded().reach
            first = np.clip(np.floor((seen.min(axis=0) - corner) / size) - reach, 0, last).astype(int)
            last = np.clip(np.ceil((seen.max(axis=0) - corner) / size) + reach, 0, last).astype(int)
        # From the top down, so that a tall tile covers those behind it.
        window = self._grid[first[1] : last[1], first[0] : last[0]][::-1]
        rows, columns = np.nonzero(window)
        kinds, which = np.unique(window[rows, columns], return_inverse=True)
        templates = np.array([self._template(bits, info) for bits in kinds.tolist()], np.float32)
        items = templates.reshape(-1, ITEM_SIZE).take(which, axis=0)
        items[:, item.X] += corner.x + (first[0] + columns) * size.x
        items[:, item.Y] += corner.y + (last[1] - 1 - rows) * size.y
        return items

    def _template(self, bits: int, info: DrawInfo) -> tuple[float, ...]:
        """The item of a tile whose cell has its lower left at the origin."""
        source, pixel, nearest = self._loaded(), self._pixel_size(), is_nearest(self.texture_filter)
        tile = source.tiles[source.tiles[bits & NUMBER].shown_at(info.time) or bits & NUMBER]
        width, height = tile.rect[2:]
        half = pixel * ((height, width) if bits & TRANSPOSE else (width, height)) / 2
        center = half + pixel * tile.offset
        half += Vector2(OVERLAP, OVERLAP) / info.pixels_per_unit
        half *= (-1.0 if bits & FLIP_H else 1.0, -1.0 if bits & FLIP_V else 1.0)
        # Transposing is a mirror image and a quarter turn.
        box = (-half.y, half.x, math.pi / 2) if bits & TRANSPOSE else (*half, 0.0)
        pixels_wide = math.inf if nearest else width * pixel.x * info.pixels_per_unit
        region = info.atlas.cell(tile.image, tile.rect, pixels_wide)
        return (*center, *box, item.IMAGE, 0.0, float(nearest), *region, *source.tint, *source.tint)


def _whole(coords: Cell) -> Cell:
    try:
        x, y = map(operator.index, coords)
    except (TypeError, ValueError):
        raise InvalidValueError(f"A cell is two integers, not {coords!r}; see local_to_map.") from None
    return x, y


def _at(grid: NDArray[np.uint32], corner: Cell, cell: Cell) -> int:
    x, y = cell[0] - corner[0], cell[1] - corner[1]
    return int(grid[y, x]) if 0 <= y < grid.shape[0] and 0 <= x < grid.shape[1] else 0
