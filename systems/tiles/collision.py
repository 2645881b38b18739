"""Turns a square of tiles into a few convex parts: boxes that touch become one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics import shapes
from tidewright.systems.physics.collider import ALL_LAYERS, Placed, encode, geometry_from
from tidewright.systems.physics.geometry import Geometry, Part, rectangle
from tidewright.systems.physics.meshes import mesh_of
from tidewright.systems.tiles.documents import flag, number, reading, whole
from tidewright.systems.tiles.outlines import shape_through, tile_box, tile_outlines
from tidewright.systems.tiles.properties import Properties
from tidewright.systems.tiles.tiled import NUMBER, MapFile

CHUNK = 64
"""Cells along the side of the square that one body covers."""
SNAP = 1e-3
"""Cells. A box drawn by hand this near to its cell's edge is taken to reach it."""


class Surface(NamedTuple):
    """The settings of a body, by their names there."""

    one_way_collision: bool
    collision_layer: int
    friction: float
    bounce: float
    parts_water: bool

    @property
    def up(self) -> Point:
        """As a `Part` has it."""
        return 0.0, float(self.one_way_collision)

    def given(self, properties: Properties) -> Surface:
        """With those that were set in Tiled."""
        layer = whole(properties, "collision_layer", self.collision_layer)
        return Surface(
            is_one_way(properties, self.one_way_collision),
            int(shapes.number("its collision_layer", layer, 0, ALL_LAYERS)),
            shapes.number("its friction", number(properties, "friction", self.friction), 0, 100),
            shapes.number("its bounce", number(properties, "bounce", self.bounce), 0, 1),
            flag(properties, "parts_water", self.parts_water),
        )


def is_one_way(properties: Properties, default: bool = False) -> bool:
    return flag(properties, "one_way_collision", flag(properties, "one_way", default))


class Band(NamedTuple):
    """A box as wide as its cell, by shares of the cell's height."""

    bottom: float
    top: float


class Block(Part):
    """An upright box. Knowing so halves the time that physics takes to learn a large map."""

    __slots__ = ()

    def circles(self) -> tuple[Vector2, float, float]:  # type: ignore[override]
        (left, bottom), _, (right, top), _ = self.points
        half = Vector2((right - left) / 2, (top - bottom) / 2)
        return Vector2(left + half.x, bottom + half.y), min(half), half.length()


@dataclass
class Mesher:
    """For one layer. `solid` makes every tile with no shapes of its own fill its cell."""

    file: MapFile
    cell: Vector2
    surface: Surface
    solid: bool
    _kinds: dict[int, list[tuple[Surface, Band | Part]]] = field(default_factory=dict, compare=False)

    def pieces(self, bits: int) -> list[tuple[Surface, Band | Part]]:
        """Those of a tile whose cell has its lower left at the origin."""
        if bits not in self._kinds:
            with reading(f"{self.file.path}, tile {bits & NUMBER}"):
                self._kinds[bits] = self._read(bits) if bits & NUMBER else []
        return self._kinds[bits]

    def _read(self, bits: int) -> list[tuple[Surface, Band | Part]]:
        tile, pixels = self.file.tiles[bits & NUMBER], self.file.tile_pixels
        surface = self.surface.given(tile.properties)
        box = (Vector2(x / pixels.x, y / pixels.y) for x, y in tile_box(tile, bits, pixels))
        outlines = list(tile_outlines(tile, bits, *box))
        if not flag(tile.properties, "solid", self.solid or bool(outlines) or is_one_way(tile.properties)):
            return []
        pieces: list[tuple[Surface, Band | Part]] = [] if outlines else [(surface, Band(0.0, 1.0))]
        for thing, corners in outlines:
            own = surface.given(thing.properties)
            corners = [
                Vector2(*(round(v) if abs(v - round(v)) < SNAP else v for v in one)) for one in corners
            ]
            xs, ys = ({float(one[axis]) for one in corners} for axis in (0, 1))
            if xs == {0, 1} and len(ys) == 2 and len(set(corners)) == 4 and thing.shape != "polyline":
                pieces.append((own, Band(min(ys), max(ys))))
            else:
                shape = shape_through(thing, [one * self.cell for one in corners])
                pieces += [(own, part) for part in geometry_from(encode([Placed(shape)])).parts]
        return pieces

    def meshes(self, cells: NDArray[np.uint32]) -> dict[Surface, Geometry]:
        """Of a chunk, round its middle, in an order that depends only on its cells."""
        parts: dict[Surface, list[Part]] = defaultdict(list)
        bands: dict[tuple[Surface, Band], list[int]] = defaultdict(list)
        wide, tall = self.cell
        for bits in np.unique(cells).tolist():
            for surface, piece in self.pieces(bits):
                if isinstance(piece, Band):
                    bands[surface, piece].append(bits)
                    continue
                for row, column in (np.argwhere(cells == bits) - CHUNK // 2).tolist():
                    points = tuple((x + column * wide, y + row * tall) for x, y in piece.points)
                    parts[surface].append(Part(points, up=surface.up))
        for (surface, band), kinds in bands.items():
            stacks = band == (0, 1) and not surface.one_way_collision
            for left, low, right, high in _boxes(np.isin(cells, kinds), stacks):
                bottom, top = (low + band.bottom) * tall, (high + band.top) * tall
                box = rectangle(left * wide, bottom, right * wide, top)
                parts[surface].append(Block(box.points, up=surface.up))
        return {surface: mesh_of(some) for surface, some in sorted(parts.items())}


def _boxes(filled: NDArray[np.bool_], stacks: bool) -> list[list[int]]:
    """Each row's runs, joined to like ones beneath: left, first row, right and last row, from the middle."""
    edges: Any = np.argwhere(np.diff(filled, axis=1, prepend=False, append=False)) - CHUNK // 2
    boxes: list[list[int]] = []
    latest: dict[tuple[int, int], list[int]] = {}
    for row, left, _, right in edges.reshape(-1, 4).tolist():
        if stacks and (box := latest.get((left, right))) and box[3] == row - 1:
            box[3] = row
        else:
            boxes.append([left, row, right, row])
            latest[left, right] = boxes[-1]
    return boxes
