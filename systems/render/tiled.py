"""Reads a layer of a Tiled map, with the parser that Arcade uses."""

from __future__ import annotations

import functools
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.color import Color
from tidewright.ecs.world.errors import InvalidValueError, suggestion

FLIP_H, FLIP_V, TRANSPOSE, NUMBER = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
MAX_BYTES = 32 << 20
MAX_CELLS = 4096 * 4096
MAX_TILES = 1 << 16
Cell = tuple[int, int]


class Tile(NamedTuple):
    image: Path
    rect: tuple[int, int, int, int]
    """Pixels from the image's top left."""
    offset: tuple[float, float]
    properties: dict[str, Any]
    frames: tuple[tuple[int, int], ...]
    """An animation, as tile numbers and milliseconds."""

    def shown_at(self, time: float) -> int:
        """The tile that its animation shows after `time` seconds, or 0 if it has none."""
        left = time * 1000 % (sum(duration for _, duration in self.frames) or 1)
        for number, duration in self.frames:
            if (left := left - duration) < 0:
                return number
        return 0


@dataclass(frozen=True)
class TiledLayer:
    cells: NDArray[np.uint32]
    """Tile numbers with their flip bits, as (rows, columns) from the lower left."""
    corner: Cell
    tiles: dict[int, Tile]
    tile_pixels: tuple[int, int]
    offset: tuple[float, float]
    tint: Color

    @functools.cached_property
    def reach(self) -> int:
        """How many cells beyond its own a tile may cover."""
        sides = (max(tile.rect[2:]) + max(map(abs, tile.offset)) for tile in self.tiles.values())
        return math.ceil(max(sides, default=0) / min(self.tile_pixels))


def read_layer(path: Path, name: str) -> TiledLayer:
    """The tile layer called `name`, or with no name the first."""
    stat = path.stat()
    if stat.st_size > MAX_BYTES:
        raise InvalidValueError(f"{path} is larger than {MAX_BYTES >> 20} MB, the most for a map.")
    if not stat.st_size:
        raise InvalidValueError(f"{path} is empty.")
    tiled, tiles = _parse(path, (stat.st_mtime_ns, stat.st_size))
    layers = list(_tile_layers(tiled.layers, (0.0, 0.0), Color()))
    name, names = _composed(name), [_composed(layer.name) for layer, _, _ in layers]
    if not layers or (name and name not in names):
        which = f" {name!r}" if name else ""
        raise InvalidValueError(f"{path} has no tile layer{which}.{suggestion(name, names)}")
    layer, offset, tint = layers[names.index(name) if name else 0]
    cells, corner = _cells(layer, tiled.map_size.height, f"{path}, layer {layer.name!r}")
    used = set(np.unique(cells & NUMBER).tolist()) - {0}
    if unknown := used - tiles.keys():
        raise InvalidValueError(f"{path}, layer {layer.name!r}: no tileset has the tile {min(unknown)}.")
    for image in {tiles[number].image for number in used}:
        if not image.is_file():
            raise InvalidValueError(f"{path} needs the image {image}, which is missing.")
    return TiledLayer(cells, corner, tiles, tuple(tiled.tile_size), offset, tint)


def _composed(name: object) -> str:
    """An accent may be written as part of its letter or after it."""
    return unicodedata.normalize("NFC", str(name or ""))


@functools.lru_cache(maxsize=8)
def _parse(path: Path, version: object) -> tuple[Any, dict[int, Tile]]:
    from pytiled_parser.parser import parse_map

    try:
        tiled = parse_map(path, encoding="utf-8-sig")
    except FileNotFoundError as error:
        raise InvalidValueError(f"{path} needs the file {error.filename}, which is missing.") from None
    except Exception as error:  # the parser passes on whatever its own code trips over
        cause = error.__context__ or error
        reason = f"{cause} is missing" if isinstance(cause, KeyError) else str(cause)
        if isinstance(cause, IndexError | TypeError):
            reason = f"it or a tileset is empty, or has a value of the wrong type: {cause}"
        raise InvalidValueError(f"{path} is not a Tiled map that can be read ({reason}).") from None
    if tiled.orientation != "orthogonal":
        raise InvalidValueError(f"{path} is {tiled.orientation}; only orthogonal maps are supported.")
    if not all(isinstance(side, int) and side > 0 for side in (*tiled.tile_size, *tiled.map_size)):
        raise InvalidValueError(
            f"{path}: the sizes of the map and of its tiles must be whole numbers above 0."
        )
    tiles: dict[int, Tile] = {}
    for first, tileset in tiled.tilesets.items():
        tiles.update(_tiles(path, first, tileset))
    if unknown := {number for tile in tiles.values() for number, _ in tile.frames} - tiles.keys():
        raise InvalidValueError(f"{path}: an animation shows the tile {min(unknown)}, which no tileset has.")
    return tiled, tiles


def _tiles(path: Path, first: int, tileset: Any) -> Iterator[tuple[int, Tile]]:
    if tileset.tile_count > MAX_TILES or (tileset.image and tileset.columns < 1):
        raise InvalidValueError(
            f"{path}: the tileset {tileset.name!r} needs columns, and at most {MAX_TILES} tiles."
        )
    described, (right, down) = tileset.tiles or {}, tileset.tile_offset or (0, 0)
    width, height, sheet = tileset.tile_width, tileset.tile_height, path.parent / (tileset.image or "")
    for index in range(tileset.tile_count) if tileset.image else described:
        own = described.get(index)
        if tileset.image:
            row, column = divmod(index, tileset.columns)
            x, y = column * (width + tileset.spacing), row * (height + tileset.spacing)
            image, rect = sheet, (tileset.margin + x, tileset.margin + y, width, height)
        elif own and own.image:
            image, rect = path.parent / own.image, (own.x, own.y, own.width, own.height)
        else:
            continue
        properties = {name: _plain(value) for name, value in ((own and own.properties) or {}).items()}
        frames = tuple((first + frame.tile_id, frame.duration) for frame in (own and own.animation) or ())
        yield first + index, Tile(image, rect, (right, -down), properties, frames)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return Color(*(channel / 255 for channel in value))
    return value.as_posix() if isinstance(value, Path) else value


def _tile_layers(
    layers: list[Any], offset: tuple[float, float], tint: Color
) -> Iterator[tuple[Any, tuple[float, float], Color]]:
    """Each tile layer, with the offset and tint that it and its groups add up to."""
    from pytiled_parser import LayerGroup, TileLayer

    for layer in layers:
        own_offset = (offset[0] + layer.offset.x, offset[1] - layer.offset.y)
        own = _plain(layer.tint_color) if layer.tint_color else Color()
        own_tint = Color(tint.r * own.r, tint.g * own.g, tint.b * own.b, tint.a * own.a * layer.opacity)
        if isinstance(layer, TileLayer):
            yield layer, own_offset, own_tint
        elif isinstance(layer, LayerGroup):
            yield from _tile_layers(layer.layers or [], own_offset, own_tint)


def _cells(layer: Any, map_height: int, where: str) -> tuple[NDArray[np.uint32], Cell]:
    parts = [(*chunk.coordinates, *chunk.size, chunk.data) for chunk in layer.chunks or ()]
    if not parts and layer.data:
        parts = [(0, 0, *layer.size, layer.data)]
    if not parts:
        return np.zeros((0, 0), np.uint32), (0, 0)
    left, top = min(part[0] for part in parts), min(part[1] for part in parts)
    right, bottom = max(part[0] + part[2] for part in parts), max(part[1] + part[3] for part in parts)
    check_size(right - left, bottom - top, where)
    cells = np.zeros((bottom - top, right - left), np.uint32)
    for x, y, width, height, data in parts:
        if (count := sum(map(len, data))) != width * height:
            raise InvalidValueError(
                f"{where}: {width}x{height} cells need {width * height} tiles, not {count}."
            )
        try:
            cells[y - top : y - top + height, x - left : x - left + width] = np.array(data, np.uint32)
        except (OverflowError, TypeError, ValueError) as error:
            raise InvalidValueError(f"{where}: a cell does not hold a tile number ({error}).") from None
    return cells[::-1].copy(), (left, map_height - bottom)


def check_size(columns: int, rows: int, where: object) -> None:
    if not 0 <= columns * rows <= MAX_CELLS or rows < 0:
        raise InvalidValueError(f"{where} would span {columns}x{rows} cells; the most is {MAX_CELLS:,}.")


def forget_maps() -> None:
    """Read maps afresh: a tile set may have changed without its map."""
    _parse.cache_clear()
