"""Turns the `Sprite` table into items. Sprites that show the same part of the same image share a `Look`."""

from typing import NamedTuple

import numpy as np

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, kernel
from tidewright.systems.render.item import (
    ADDITIVE,
    FIRST_TOP,
    HALF_X,
    HALF_Y,
    IMAGE,
    ITEM_SIZE,
    KIND,
    ROTATION,
    SOURCE,
    Single,
    X,
    Y,
)
from tidewright.systems.render.kernels.placing import Placed

PIXELS_PER_METRE = 64
FINEST = 2**16
"""Pixels. An image that is drawn this wide is never shrunk."""
CROWD = 16
"""Each large image takes a draw, so more small sprites of one than this get a copy in the atlas."""
KEY_SIZE = 8
"""A look's texture, hframes, vframes, frame and region."""
SOURCE_SIZE = 5
"""A look's sources are two of these: its own, and its crowd's."""


class Look(Record):
    width: float
    """Of the part that is shown, in the image's pixels; 0 until the look has been measured."""
    height: float
    widest: float
    """How many pixels wide its widest sprite is drawn in this frame."""
    small: int
    """How many of its sprites are small on screen."""
    widest_small: float
    pixels: int
    """The widths that its sources must suit. With no crowd, the second is 0."""
    crowd_pixels: int


class Looks(NamedTuple):
    slots: Array[int]
    """A hash table of numbers of looks, which start at 1."""
    keys: Matrix[int]
    looks: Array[Look]
    sources: Matrix[Single]


class Sprites(NamedTuple):
    texture: Array[np.int32]
    hframes: Array[int]
    vframes: Array[int]
    frame: Array[int]
    region_rect: Matrix[float]
    size: Matrix[float]
    offset: Matrix[float]
    flip_h: Array[bool]
    flip_v: Array[bool]
    additive: Array[bool]
    nearest: Array[bool]


@kernel
def find_looks(
    sprites: Sprites, placed: Array[Placed], table: Looks, count: int, rows: Array[int], which: Array[int]
) -> tuple[int, int]:
    """List the rows that show a sprite, and their looks. Returns how many, and the new `count` of looks."""
    shown, keys, mask = 0, table.keys, len(table.slots) - 1
    for row in range(len(placed)):
        if sprites.texture[row] == 0 or placed[row].painted or not placed[row].visible:
            continue
        keys[count, 0], keys[count, 1] = int(sprites.texture[row]), sprites.hframes[row]
        keys[count, 2], keys[count, 3] = sprites.vframes[row], sprites.frame[row]
        for side in range(4):
            keys[count, 4 + side] = round(sprites.region_rect[row, side])
        slot = 0
        for field in range(KEY_SIZE):
            slot = (slot * 8191 + keys[count, field]) & mask
        while table.slots[slot] and not _same(keys, table.slots[slot], count):
            slot = (slot + 1) & mask
        if not table.slots[slot]:
            table.slots[slot] = count
            count += 1
        rows[shown], which[shown] = row, table.slots[slot]
        shown += 1
    return shown, count


@inlined
def _same(keys: Matrix[int], one: int, other: int) -> bool:
    differences = 0
    for field in range(KEY_SIZE):
        differences |= keys[one, field] ^ keys[other, field]
    return differences == 0


@kernel
def size_sprites(
    sprites: Sprites,
    placed: Array[Placed],
    looks: Array[Look],
    rows: Array[int],
    which: Array[int],
    world_zoom: float,
    screen_zoom: float,
    large_side: float,
    items: Matrix[Single],
    stale: Array[int],
) -> int:
    """Fill in all but the sources. Returns how many looks are `stale`, as their size has changed."""
    for number in range(len(looks)):
        looks[number].widest, looks[number].small, looks[number].widest_small = 0.0, 0, 0.0
    for index in range(len(items)):
        row, look = rows[index], looks[which[index]]
        width, height, own = sprites.size[row, 0], sprites.size[row, 1], placed[row]
        if width == 0:
            per_unit = 1 if own.on_screen else PIXELS_PER_METRE
            width, height = look.width / per_unit, look.height / per_unit
        zoom = abs(own.scale_x) * (screen_zoom if own.on_screen else world_zoom)
        pixels = abs(width) * zoom
        pixels = max(pixels, 1.0) if pixels < FINEST and not sprites.nearest[row] else FINEST
        look.widest = max(look.widest, pixels)
        small = max(abs(width), abs(height)) * zoom < large_side
        if small:
            look.small, look.widest_small = look.small + 1, max(look.widest_small, pixels)
        items[index, X], items[index, Y] = sprites.offset[row, 0], sprites.offset[row, 1]
        items[index, HALF_X] = width * (-0.5 if sprites.flip_h[row] else 0.5)
        items[index, HALF_Y] = height * (-0.5 if sprites.flip_v[row] else 0.5)
        items[index, ROTATION], items[index, KIND] = 0, IMAGE
        items[index, ADDITIVE], items[index, SOURCE] = sprites.additive[row], small
        for channel in range(FIRST_TOP, ITEM_SIZE):
            items[index, channel] = 1
    count = 0
    for number in range(len(looks)):
        look = looks[number]
        pixels, crowd_pixels = np.ceil(look.widest), np.ceil(look.widest_small) * (look.small > CROWD)
        if pixels and (pixels != look.pixels or crowd_pixels != look.crowd_pixels):
            look.pixels, look.crowd_pixels, stale[count] = pixels, crowd_pixels, number
            count += 1
    return count


@kernel
def give_sources(
    sources: Matrix[Single],
    nearest: Array[bool],
    rows: Array[int],
    which: Array[int],
    items: Matrix[Single],
) -> None:
    """Until now, an item's `SOURCE` has said whether it is small."""
    for index in range(len(items)):
        first = SOURCE_SIZE if items[index, SOURCE] else 0
        for field in range(SOURCE_SIZE):
            items[index, SOURCE + field] = sources[which[index], first + field]
        items[index, SOURCE] += nearest[rows[index]]
