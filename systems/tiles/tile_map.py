"""A grid of tiles from a Tiled map."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import check_writable, is_simulated
from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.transform import Transform
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.kernels.bodies import DEFAULT_FRICTION
from tidewright.systems.physics.queries import KinematicCollision2D, RayHit
from tidewright.systems.render import item
from tidewright.systems.render.item import ITEM_SIZE, Items
from tidewright.systems.render.kernels.sprites import PIXELS_PER_METRE
from tidewright.systems.render.shapes import BulkNode
from tidewright.systems.render.sprites import TextureFilter, is_nearest
from tidewright.systems.storage.files import Files
from tidewright.systems.tiles import tiled
from tidewright.systems.tiles.bodies import TileMapBody
from tidewright.systems.tiles.collision import CHUNK, Mesher, Surface
from tidewright.systems.tiles.documents import flag, reading
from tidewright.systems.tiles.outlines import UP, tile_box
from tidewright.systems.tiles.properties import converted
from tidewright.systems.tiles.tiled import FLIP_H, FLIP_V, NUMBER, TRANSPOSE, Cell, Layer

if TYPE_CHECKING:
    from tidewright.systems.render.gl.bulk import DrawInfo

OVERLAP = 1 / 64
"""Pixels by which tiles overlap, so that rounding opens no cracks between them."""
INSIDE = 0.01
"""Cells by which `hit_to_map` looks beneath a surface."""
_SHAPING = {"map_file", "layer", "tile_size", "collision_enabled", "solid", *Surface._fields}


class TileMapLayer(BulkNode):
    """One tile layer of an orthogonal Tiled map. Cell (0, 0) is its lower left, at the node; y is up.

    Tiles go by Tiled's global numbers, from 1; 0 is empty. Only the cells that were changed are saved.
    """

    map_file: str = ""
    """A .tmx, .tmj or .json file."""
    layer: str = ""
    """The layer's name, or its path through groups. By default, the first."""
    tile_size: Metres[Point] = Vector2()
    """In metres. (0, 0) means the map's own size at 64 pixels a metre."""
    texture_filter: TextureFilter = "linear"
    collision_enabled: bool = False
    """Whether tiles collide: those with collision shapes, or with `solid` or `one_way` ticked in Tiled."""
    solid: bool = False
    """Whether every other tile then fills its cell too."""
    one_way_collision: bool = False
    """As on a body, like the next four. A property of the layer, a tile or a shape in Tiled comes first."""
    collision_layer: int = 1
    friction: float = DEFAULT_FRICTION
    bounce: float = 0.0
    parts_water: bool = True

    _edits: dict[Cell, int] = {}
    _in_map: bool = False  # a `TiledMap` gives its nodes what is otherwise taken from the file
    _source: Layer | None = transient(None)
    _source_name: tuple[str, str] | None = transient(None)
    _grid: NDArray[np.uint32] = transient(np.zeros((0, 0), np.uint32))
    _corner: Cell = transient((0, 0))
    _applied: dict[Cell, int] = transient({})  # the edits that the grid holds
    _mesher: Mesher | None = transient(None)
    _meshes: dict[Cell, dict[Surface, Geometry]] = transient({})

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name in _SHAPING and self._tree is not None:
            for body in self._fit_bodies():
                body.free()

    def get_cell(self, coords: Cell) -> int:
        """The number of the tile in a cell, or 0."""
        return self._bits(coords) & NUMBER

    def set_cell(
        self, coords: Cell, tile: int, *, flip_h: bool = False, flip_v: bool = False, transpose: bool = False
    ) -> None:
        """Put a tile in any cell, even beyond the map. As in Tiled, `transpose` is done before the flips."""
        check_writable(self)
        source, cell = self._loaded(), _whole(coords)
        if tile != 0 and tile not in source.file.tiles:
            raise InvalidValueError(f"No tileset of {self.map_file} has a tile {tile!r}.")
        flips = FLIP_H * bool(flip_h) | FLIP_V * bool(flip_v) | TRANSPOSE * bool(transpose)
        bits = int(tile) | flips if tile else 0
        if bits == self._bits(cell):
            return
        gained = {surface for surface, _ in self._mesher.pieces(bits)} if self._mesher else set()
        lost = {surface for surface, _ in self._mesher.pieces(self._bits(cell))} if self._mesher else set()
        self._put(cell, bits)
        self._edits[cell] = self._applied[cell] = bits
        if bits == _at(*source.grid, cell):
            del self._edits[cell], self._applied[cell]
        for surface in sorted(gained | lost):
            self._fit_body(_chunk_of(cell), surface)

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
        properties = self._loaded().file.tiles[tile].properties if tile else {}
        return dict(converted(properties, lambda file: file.written, int))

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

    def hit_to_map(self, hit: RayHit | KinematicCollision2D) -> Cell:
        """The cell that a ray, a cast or a character has met."""
        point = self.to_local(hit.position)
        inward = point.direction_to(self.to_local(hit.position - hit.normal))
        return self.local_to_map(point + inward * self._cell_size() * INSIDE)

    def _attached(self) -> None:
        super()._attached()
        self._source_name = None  # a restore may have changed the edits
        if self.map_file:
            self._loaded()
        self._fit_bodies()

    def _loaded(self, files: Files | None = None) -> Layer:
        if self._source is None or self._source_name != (self.map_file, self.layer):
            if not self.map_file:
                raise InvalidValueError(f"{self!r} needs a map_file, which also gives it its tiles.")
            file = tiled.read_map((files or self.get_tree().world.resource(Files)).find(self.map_file))
            source = file.tile_layer(self.layer)
            (cells, corner), _ = source.grid, source.additive  # either may be refused
            if unknown := {bits & NUMBER for bits in self._edits.values()} - file.tiles.keys() - {0}:
                raise InvalidValueError(f"{self!r} was given the tile {min(unknown)}, which its map lacks.")
            if source is not self._source:
                self._grid, self._corner, self._applied, self._meshes = cells.copy(), corner, {}, {}
            for cell, _ in self._applied.items() ^ self._edits.items():
                self._put(cell, self._edits.get(cell, _at(cells, corner, cell)))
            self._source, self._source_name = source, (self.map_file, self.layer)
            self._applied = dict(self._edits)
        return self._source

    def _check(self, files: Files) -> None:
        """Outside a tree, raise what entering one would."""
        self._loaded(files)
        if self.collision_enabled:
            mesher = self._new_mesher()
            for bits in np.unique(self._grid).tolist():
                mesher.pieces(bits)

    def _fit_bodies(self) -> list[TileMapBody]:
        """Give it a body for each surface in each chunk. Returns those that are left empty."""
        mesher = (
            self._new_mesher() if self.collision_enabled and self.map_file and is_simulated(self) else None
        )
        if mesher != self._mesher:
            self._mesher, self._meshes = mesher, {}
        wanted: set[TileMapBody] = set()
        if mesher:
            (left, bottom), (rows, columns) = self._corner, self._grid.shape
            for y in range(bottom // CHUNK, (bottom + rows - 1) // CHUNK + 1):
                for x in range(left // CHUNK, (left + columns - 1) // CHUNK + 1):
                    wanted |= {self._fit_body((x, y), one) for one in self._meshes_of((x, y))}
        spare = [one for one in self._ranked if isinstance(one, TileMapBody) and one not in wanted]
        for body in spare:
            body._take_shapes(None)
        return spare

    def _new_mesher(self) -> Mesher:
        source = self._loaded()
        surface, solid = Surface(*(getattr(self, name) for name in Surface._fields)), self.solid
        with reading(source.where):
            for one in () if self._in_map else source.lineage:
                surface, solid = surface.given(one.properties), flag(one.properties, "solid", solid)
        return Mesher(source.file, self._cell_size(), surface, solid)

    def _fit_body(self, chunk: Cell, surface: Surface) -> TileMapBody:
        """Its shapes wait until they are needed, so that many edits in a tick cost one meshing."""
        name = f"Tiles {chunk[0]},{chunk[1]} {' '.join(f'{value:.12g}' for value in surface)}"
        place = self._origin() + self._cell_size() * (Vector2(*chunk) + (0.5, 0.5)) * CHUNK
        body = self._by_name.get(name)
        if not isinstance(body, TileMapBody):
            body = self.add_child(TileMapBody(name, position=place, **surface._asdict()))
        body.get_component(Transform).position = place
        body._take_shapes(lambda: self._meshes_of(chunk).get(surface))
        return body

    def _meshes_of(self, chunk: Cell) -> dict[Surface, Geometry]:
        if chunk not in self._meshes and self._mesher:
            x, y = chunk[0] * CHUNK - self._corner[0], chunk[1] * CHUNK - self._corner[1]
            window = self._grid[max(y, 0) : max(y + CHUNK, 0), max(x, 0) : max(x + CHUNK, 0)]
            cells = np.zeros((CHUNK, CHUNK), np.uint32)
            cells[max(-y, 0) :, max(-x, 0) :][: len(window), : window.shape[1]] = window
            self._meshes[chunk] = self._mesher.meshes(cells)
        return self._meshes.get(chunk, {})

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
        self._meshes.pop(_chunk_of(cell), None)

    def _cell_size(self) -> Vector2:
        size = Vector2(*self.tile_size) or self._loaded().file.tile_pixels / PIXELS_PER_METRE
        if not all(0 < side < math.inf for side in size):
            raise InvalidValueError(f"tile_size of {self!r} must be above 0 m, not {self.tile_size!r}.")
        return size

    def _pixel_size(self) -> Vector2:
        width, height = self._loaded().file.tile_pixels
        return self._cell_size() * (1 / width, 1 / height)

    def _origin(self) -> Vector2:
        layers = () if self._in_map else self._loaded().lineage
        return self._pixel_size() * sum((one.offset * UP for one in layers), Vector2())

    def _items(self, info: DrawInfo) -> Items:
        if not (self.map_file and (self._in_map or all(one.visible for one in self._loaded().lineage))):
            return np.zeros((0, ITEM_SIZE), np.float32)
        file = self._loaded().file
        size, corner = self._cell_size(), self._origin() + self._cell_size() * self._corner
        first, last = np.zeros(2, int), np.array(self._grid.shape[::-1])
        if (seen := info.seen()) is not None:
            reach = file.reach
            first = np.clip(np.floor((seen.min(axis=0) - corner) / size) - reach, 0, last).astype(int)
            last = np.clip(np.ceil((seen.max(axis=0) - corner) / size) + reach, 0, last).astype(int)
        # By default from the top down, so that a tall tile covers those behind it.
        across, up = -1 if file.order.startswith("left") else 1, 1 if file.order.endswith("up") else -1
        window = self._grid[first[1] : last[1], first[0] : last[0]][::up, ::across]
        rows, columns = np.nonzero(window)
        kinds, which = np.unique(window[rows, columns], return_inverse=True)
        templates = np.array(list(self._templates(kinds.tolist(), info)), np.float32)
        items = templates.reshape(-1, ITEM_SIZE).take(which, axis=0)
        items[:, item.X] += corner.x + np.arange(first[0], last[0])[::across][columns] * size.x
        items[:, item.Y] += corner.y + np.arange(first[1], last[1])[::up][rows] * size.y
        return items

    def _templates(self, kinds: list[int], info: DrawInfo) -> Iterator[tuple[float, ...]]:
        """The item of each kind of tile, in a cell that has its lower left at the origin."""
        source, pixel, nearest = self._loaded(), self._pixel_size(), is_nearest(self.texture_filter)
        tiles, tint, overlap = source.file.tiles, Color(), OVERLAP / info.pixels_per_unit
        for layer in () if self._in_map else source.lineage:
            tint = Color(*map(operator.mul, tint, layer.tint))
        manner = item.IMAGE, source.additive, float(nearest)
        for bits in kinds:
            tile = tiles[tiles[bits & NUMBER].shown_at(info.time) or bits & NUMBER]
            corner, size = tile_box(tile, bits, source.file.tile_pixels)
            half_x, half_y = pixel.x * size.x / 2, pixel.y * size.y / 2
            center = half_x + pixel.x * corner.x, half_y + pixel.y * corner.y
            half_x = (half_x + overlap) * (-1.0 if bits & FLIP_H else 1.0)
            half_y = (half_y + overlap) * (-1.0 if bits & FLIP_V else 1.0)
            # Transposing is a mirror image and a quarter turn.
            box = (-half_y, half_x, math.pi / 2) if bits & TRANSPOSE else (half_x, half_y, 0.0)
            width = size.y if bits & TRANSPOSE else size.x
            pixels_wide = math.inf if nearest else width * pixel.x * info.pixels_per_unit
            yield *center, *box, *manner, *info.atlas.cell(tile.image, tile.rect, pixels_wide), *tint, *tint


def _whole(coords: Cell) -> Cell:
    try:
        x, y = map(operator.index, coords)
    except (TypeError, ValueError):
        raise InvalidValueError(f"A cell is two integers, not {coords!r}; see local_to_map.") from None
    return x, y


def _chunk_of(cell: Cell) -> Cell:
    return cell[0] // CHUNK, cell[1] // CHUNK


def _at(grid: NDArray[np.uint32], corner: Cell, cell: Cell) -> int:
    x, y = cell[0] - corner[0], cell[1] - corner[1]
    return int(grid[y, x]) if 0 <= y < grid.shape[0] and 0 <= x < grid.shape[1] else 0
