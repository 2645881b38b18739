"""Where a tile's picture lies, and the collision shapes of tiles and objects, in metres with y up."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from tidewright.ecs.world.vector import Vector2
from tidewright.systems.physics.shapes import (
    ChainShape2D,
    ConcavePolygonShape2D,
    ConvexPolygonShape2D,
    Shape2D,
)
from tidewright.systems.tiles.tiled import FLIP_H, FLIP_V, TRANSPOSE, MapObject, Tile

ROUND_CORNERS = 24
UP = Vector2(1.0, -1.0)
"""Turns Tiled's axes into the engine's."""


def turned(point: Vector2, degrees: float) -> Vector2:
    """Quarter turns are exact, so that the shapes of neighbours stay flush."""
    if degrees % 90:
        return point.rotated(math.radians(degrees))
    x, y = point
    return Vector2(*((x, y), (-y, x), (-x, -y), (y, -x))[int(degrees // 90) % 4])


def corners_of(thing: MapObject) -> list[Vector2]:
    """In pixels from its position, before its rotation. A point has none."""
    size = thing.size
    if thing.points or not (size.x and size.y):
        return list(thing.points) or ([Vector2(), size] if size else [])
    if thing.shape not in ("ellipse", "capsule"):
        return [size * corner for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
    radii = size / 2 if thing.shape == "ellipse" else Vector2(min(size), min(size)) / 2
    quarter = ROUND_CORNERS // 4
    arc = [Vector2.from_angle(math.pi / 2 * step / quarter) for step in range(1, quarter)]
    corners = [
        size / 2 + (size / 2 - radii) * turned(Vector2(1, 1), degrees) + radii * turned(way, degrees)
        for degrees in (0, 90, 180, 270)
        for way in (Vector2(1, 0), *arc, Vector2(0, 1))
    ]
    return list(dict.fromkeys(corners))


def shape_through(thing: MapObject, corners: list[Vector2]) -> Shape2D:
    if thing.shape == "polyline" or len(corners) == 2:
        return ChainShape2D(tuple(corners))
    return (ConcavePolygonShape2D if thing.shape == "polygon" else ConvexPolygonShape2D)(tuple(corners))


def tile_box(tile: Tile, bits: int, cell: Vector2) -> tuple[Vector2, Vector2]:
    """A tile's lower left from its cell's, and its size, in pixels with y up."""
    own = Vector2(*tile.rect[2:])
    size = tile.fitted(cell) if tile.fills_cell else own
    corner = tile.offset * UP * (size.x / own.x, size.y / own.y)
    corner += (cell - size) / 2 if tile.fills_cell else (0, 0)
    return corner, Vector2(size.y, size.x) if bits & TRANSPOSE else size


def tile_outlines(
    tile: Tile, bits: int, corner: Vector2, size: Vector2
) -> Iterator[tuple[MapObject, list[Vector2]]]:
    """Each of a tile's collision shapes, when it is flipped and fills a box."""
    place = _placing(tile, bits, corner, size)
    for thing in tile.shapes:
        if corners := corners_of(thing):
            yield thing, [place(thing.position + turned(one, thing.rotation)) for one in corners]


def _placing(tile: Tile, bits: int, corner: Vector2, size: Vector2) -> Callable[[Vector2], Vector2]:
    def place(pixel: Vector2) -> Vector2:
        x, y = pixel.x / tile.rect[2], pixel.y / tile.rect[3]
        x, y = (y, x) if bits & TRANSPOSE else (x, y)
        return corner + size * (1 - x if bits & FLIP_H else x, y if bits & FLIP_V else 1 - y)

    return place
