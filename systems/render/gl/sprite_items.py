"""Turns the `Sprite` table into items, and remembers between frames where in the atlas each look lies."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.world.component import NAMES
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.tables import Tables
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render.gl.atlas import Atlas, PixelRect, Source
from tidewright.systems.render.item import ITEM_SIZE, Items
from tidewright.systems.render.kernels import sprites as kernels
from tidewright.systems.render.kernels.sprites import FINEST, PIXELS_PER_METRE, Look, Looks, Sprites
from tidewright.systems.render.sprites import Sprite

FEWEST_LOOKS = 1024
_FIELDS = [getattr(Sprite, name) for name in Sprites._fields]


class SpriteItems:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._forget(0)

    def _forget(self, rows: int) -> None:
        room = max(FEWEST_LOOKS, 2 << rows.bit_length())
        keys, sources = np.zeros((room, kernels.KEY_SIZE), np.int64), np.zeros((room, 10), np.float32)
        self._table: Any = Looks(np.zeros(2 * room, np.int64), keys, Look.zeros(room), sources)
        self._stale = np.empty(room, np.int64)
        self._parts: list[tuple[str, PixelRect | None, bool]] = [("", None, False)]
        """Each look's image, the part of it that is shown, and whether that is a cell of a sheet."""
        self._edition: int | None = self.atlas.edition

    def gather(
        self, tables: Tables, placed: Any, world_zoom: float, screen_zoom: float
    ) -> tuple[Items, NDArray[np.int64]]:
        """An item for each sprite that is shown, in its own units, and its row."""
        if self._edition != self.atlas.edition or len(self._parts) + len(placed) >= len(self._stale):
            self._forget(len(placed))
        tables.table(Sprite)
        sprites, table = Sprites._make(map(tables.arrays.__getitem__, _FIELDS)), self._table
        rows, which = np.empty(len(placed), np.int64), np.empty(len(placed), np.int64)
        self._edition = None  # an error would leave some looks unfinished
        shown, count = kernels.find_looks(sprites, placed, table, len(self._parts), rows, which)
        for number in range(len(self._parts), count):
            self._measure(number)
        items = np.empty((shown, ITEM_SIZE), np.float32)
        zooms = world_zoom, screen_zoom, self.atlas.large_side
        looks = table.looks[:count]
        for index in range(
            kernels.size_sprites(sprites, placed, looks, rows, which, *zooms, items, self._stale)
        ):
            self._find_sources(self._stale.item(index))
        kernels.give_sources(table.sources, sprites.nearest, rows, which, items)
        self._edition = self.atlas.edition
        return items, rows[:shown]

    def _measure(self, number: int) -> None:
        texture, across, down, frame, *region = self._table.keys[number].tolist()
        name, look = NAMES.texts[texture], self._table.looks[number]
        part = shown_part(self.atlas, name, across, down, frame, region)
        look["width"], look["height"] = part[2:] if part else self.atlas.size_of(name)
        self._parts.append((name, part, across * down > 1))

    def _find_sources(self, number: int) -> None:
        (name, part, in_sheet), (pixels, crowd_pixels) = (
            self._parts[number],
            self._table.looks.item(number)[-2:],
        )
        own = _source(self.atlas, name, part, pixels, not in_sheet)
        crowd = _source(self.atlas, name, part, crowd_pixels, False) if crowd_pixels and own[0] else own
        self._table.sources[number] = own + crowd


def lone_sprite(
    atlas: Atlas, sprite: Sprite, pixels_per_unit: float, on_screen: bool, may_be_large: bool
) -> tuple[Vector2, Source]:
    """The size and the source of a sprite that is drawn by itself."""
    name, across, down, size = sprite.texture, sprite.hframes, sprite.vframes, sprite.size
    part = shown_part(atlas, name, across, down, sprite.frame, [round(side) for side in sprite.region_rect])
    if not size.x:
        size = Vector2(*(part[2:] if part else atlas.size_of(name))) / (1 if on_screen else PIXELS_PER_METRE)
    pixels = FINEST if sprite.nearest else abs(size.x) * pixels_per_unit
    return size, _source(atlas, name, part, pixels, may_be_large and across * down == 1)


def shown_part(
    atlas: Atlas, name: str, across: int, down: int, frame: int, region: list[int]
) -> PixelRect | None:
    """One cell of a sheet, or of a region of it. None is the whole image."""
    if across < 1 or down < 1 or not 0 <= frame < across * down:
        raise InvalidValueError(f"A sprite uses {name} as {across}x{down} cells, so it has no frame {frame}.")
    if across == down == 1 and not region[2]:
        return None
    x, y, width, height = region if region[2] else (0, 0, *atlas.size_of(name))
    width, height = width // across, height // down
    return x + frame % across * width, y + frame // across * height, width, height


def _source(atlas: Atlas, name: str, part: PixelRect | None, pixels: float, may_be_large: bool) -> Source:
    if may_be_large:
        return atlas.source(name, pixels, part)
    return 0.0, *atlas.cell(atlas.files.find(name), part, pixels)
