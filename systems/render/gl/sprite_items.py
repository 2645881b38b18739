"""Turns the `Sprite` table into instances, a column at a time."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.component import NAMES, Column
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.tables import Rows
from tidewright.ecs.world.transform import Floats
from tidewright.systems.render import canvas as item
from tidewright.systems.render.canvas import ITEM_SIZE, Items
from tidewright.systems.render.gl.atlas import Atlas
from tidewright.systems.render.gl.large_image import FEW_LARGE_IMAGES
from tidewright.systems.render.placement import pick
from tidewright.systems.render.sprites import PIXELS_PER_METRE, Sprite

_SOURCE = slice(item.SOURCE, item.REGION.stop)


def sprite_items(
    tree: Tree,
    rows: Rows,
    atlas: Atlas,
    pixels_per_unit: Floats,
    on_screen: NDArray[np.bool_],
    allow_large: bool = True,
) -> Items:
    """An item for the sprite in each of `rows`, in its own units. The two arrays have an entry for each."""

    def get(field: Column[Any, Any]) -> NDArray[Any]:
        return pick(tree.world.store.tables.column(field), rows)

    textures = get(Sprite.texture)
    if not len(textures):
        return np.zeros((0, ITEM_SIZE), np.float32)
    across, down = get(Sprite.hframes), get(Sprite.vframes)
    frame, region = get(Sprite.frame), get(Sprite.region_rect)
    # A look is a texture and the part of it that is shown. The first are the whole textures.
    used = np.flatnonzero(np.bincount(textures))
    numbering = np.zeros(used[-1] + 1, np.intp)
    numbering[used] = np.arange(len(used))
    which = numbering.take(textures)
    looks = np.array([(number, 0, 0, *atlas.size_of(NAMES.texts[number])) for number in used.tolist()])
    cut = np.flatnonzero((across != 1) | (down != 1) | (frame != 0) | (region[:, 2] != 0))
    in_sheet = np.zeros(len(looks), bool)
    if len(cut):
        parts = _cells(looks[which[cut]], across[cut], down[cut], frame[cut], region.take(cut, axis=0))
        distinct, among = _distinct(parts)
        which[cut] = len(looks) + among
        looks = np.concatenate((looks, distinct))
        in_sheet = np.bincount(which, across * down > 1, len(looks)) > 0

    width, height = get(Sprite.size).T
    if not width.all():
        per_unit = np.where(on_screen, 1.0, PIXELS_PER_METRE)
        height = np.where(width == 0, looks[:, 4].take(which) / per_unit, height)
        width = np.where(width == 0, looks[:, 3].take(which) / per_unit, width)
    nearest, pixels = get(Sprite.nearest), np.abs(width) * pixels_per_unit
    pixels[nearest] = math.inf
    widest = np.full(len(looks), -1.0)
    np.fmax.at(widest, which, pixels)
    templates = np.zeros((len(looks), ITEM_SIZE), np.float32)
    templates[:, item.TOP] = templates[:, item.BOTTOM] = 1.0

    def source(index: int, wide: float, may_be_large: bool) -> tuple[float, ...]:
        number, *rect = looks[index].tolist()
        name, part = NAMES.texts[number], tuple(rect) if index >= len(used) else None
        if may_be_large:
            return atlas.source(name, wide, part)
        return 0.0, *atlas.cell(atlas.files.find(name), part, wide)

    for index in np.flatnonzero(widest >= 0).tolist():
        templates[index, _SOURCE] = source(index, float(widest[index]), allow_large and not in_sheet[index])
    items = templates.take(which, axis=0)
    large = np.flatnonzero(items[:, item.SOURCE]) if templates[:, item.SOURCE].any() else np.zeros(0, np.intp)
    if len(large) > FEW_LARGE_IMAGES:
        # Each large image takes a draw, so a crowd of small sprites gets a copy in the atlas.
        sides = np.maximum(np.abs(width[large]), np.abs(height[large])) * pixels_per_unit[large]
        small = large[sides < atlas.large_side]
        for index in np.flatnonzero(np.bincount(which[small]) > FEW_LARGE_IMAGES).tolist():
            crowd = small[which[small] == index]
            items[crowd, _SOURCE] = source(index, float(pixels[crowd].max()), False)
    for place, side, field in ((item.HALF_X, width, Sprite.flip_h), (item.HALF_Y, height, Sprite.flip_v)):
        items[:, place] = side * (0.5 - flip) if (flip := get(field)).any() else side * 0.5
    if (offset := get(Sprite.offset)).any():
        items[:, item.X], items[:, item.Y] = offset.T
    for place, flags in ((item.ADDITIVE, get(Sprite.additive)), (item.SOURCE, nearest)):
        if flags.any():
            items[:, place] += flags
    return items


def _cells(
    whole: NDArray[np.int64], across: NDArray[Any], down: NDArray[Any], frame: NDArray[Any], region: Floats
) -> NDArray[np.int64]:
    """The looks of sprites that show one cell of a sheet, or of a region of it."""
    if len(wrong := np.flatnonzero((across < 1) | (down < 1) | (frame < 0) | (frame >= across * down))):
        first = wrong[0]
        sheet = f"{NAMES.texts[whole[first, 0]]} as {across[first]}x{down[first]} cells"
        raise InvalidValueError(f"A sprite uses {sheet}, so it has no frame {frame[first]}.")
    x, y, width, height = np.where(region[:, 2:3] != 0, region.round().astype(np.int64), whole[:, 1:]).T
    width, height = width // across, height // down
    return np.stack((whole[:, 0], x + frame % across * width, y + frame // across * height, width, height), 1)


def _distinct(looks: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """As np.unique along axis 0, which is twenty times slower."""
    order = np.lexsort(looks.T)
    ordered = looks.take(order, axis=0)
    starts = np.concatenate(([True], (ordered[1:] != ordered[:-1]).any(axis=1)))
    among = np.empty(len(looks), np.intp)
    among[order] = starts.cumsum() - 1
    return ordered[starts], among
