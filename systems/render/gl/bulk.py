"""Gathers all that one frame draws in bulk, in pixels and in order."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidewright.ecs.scene.internal import entity_of
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.transform import Floats, Pose
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import item
from tidewright.systems.render.canvas import Canvas
from tidewright.systems.render.gl.atlas import Atlas
from tidewright.systems.render.gl.sprite_items import SpriteItems
from tidewright.systems.render.item import ITEM_BYTES, ITEM_SIZE, Items
from tidewright.systems.render.kernels.batching import keep_seen, place_items
from tidewright.systems.render.placement import Placement
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.shapes import IN_BULK

MAX_REPEATS = 4096


@dataclass(frozen=True)
class DrawInfo:
    """What a `BulkNode` is told of the frame."""

    pixels_per_unit: float
    time: float
    atlas: Atlas
    placement: Placement
    entity: int
    display: Display

    def seen(self) -> Floats | None:
        """The screen's corners in the node's own units; None if the node repeats, and so is all needed."""
        row, pose = self.placement.row_of[self.entity], self.placement.pose(self.entity)
        if any(any(layer.repeat_size) and row in rows for layer, rows in self.placement.layout.parallax):
            return None
        view = Pose() if self.placement.on_screen(row) else self.display.view
        return np.array([pose.to_inner(view.to_outer(corner)) for corner in self.display.corners()])


def frame_items(
    tree: Tree, placement: Placement, sprites: SpriteItems, to_pixels: tuple[Pose, Pose], time: float
) -> tuple[Items, NDArray[np.int64]]:
    """Every sprite, shape, tile and script's drawing that may be seen, and its key in `placement.order`.

    `to_pixels` is for the world and for the screen.
    """
    (world, screen), placed = to_pixels, placement.placed
    zooms, size = (world.scale.x, screen.scale.x), screen.scale * tree.world.resource(Display).drawn.size
    drawn, drawn_rows = drawn_by_nodes(tree, placement, sprites.atlas, zooms, time)
    own, rows = sprites.gather(tree.world.store.tables, placed, *zooms)
    if len(drawn):
        own, rows = np.concatenate((own, drawn)), np.concatenate((rows, drawn_rows))
    order = placement.order.take(rows)
    sequence = order.argsort(kind="stable")
    items, order = np.empty_like(own), order.take(sequence)
    place_items(own, rows, sequence, placed, *world.position, world.rotation, *screen.position, *zooms, items)
    for layer, members in placement.layout.parallax:
        if any(layer.repeat_size):
            repeated = np.isin(order, placement.order.take(members))
            pose = to_pixels[placement.on_screen(members[0])].compose(placement.pose(entity_of(layer)))
            items, order = _repeat(items, order, repeated, layer, pose, size)
    seen = keep_seen(items, order, *size)
    return items[:seen], order[:seen]


def drawn_by_nodes(
    tree: Tree, placement: Placement, atlas: Atlas, zooms: tuple[float, float], time: float
) -> tuple[Items, NDArray[np.int64]]:
    """The items of the engine's shapes and then of every `_draw`, in their own units, and their rows."""
    canvas, display, placed = Canvas(atlas, tree.text_scale), tree.world.resource(Display), placement.placed
    placement.scroll(display.view, time)
    rows, counts, drawn = [], [], canvas._items
    visible, scales, on_screen = placed["visible"], placed["scale_x"], placed["on_screen"]
    node: Any
    for callback in (IN_BULK, "_draw"):
        for node in tree.index.callbacks[callback]:
            row = placement.row_of.get(entity := entity_of(node), len(placed))
            if row >= len(placed):  # another's `_draw` has added or freed it
                continue
            if not (visible.item(row) and (scale := abs(scales.item(row)) * zooms[on_screen.item(row)]) > 0):
                continue
            canvas.pixels_per_unit, before = scale, len(drawn)
            if callback == IN_BULK:
                drawn += node._items(DrawInfo(scale, time, atlas, placement, entity, display)).tobytes()
            else:
                node._draw(canvas)
            rows.append(row)
            counts.append((len(drawn) - before) // ITEM_BYTES)
    return np.frombuffer(bytes(drawn), np.float32).reshape(-1, ITEM_SIZE), np.array(rows, np.int64).repeat(
        counts
    )


def _repeat(
    items: Items, order: NDArray[np.int64], repeated: NDArray[np.bool_], layer: Any, pose: Pose, size: Vector2
) -> tuple[Items, NDArray[np.int64]]:
    """Replace each repeated item by those of its copies that reach the screen."""
    if not repeated.any():
        return items, order
    own, unturn = items[repeated], complex(*Vector2.from_angle(-pose.rotation))
    reach = np.hypot(own[:, item.HALF_X], own[:, item.HALF_Y])
    reach *= np.where(own[:, item.KIND] == item.TRIANGLE, np.abs(own[:, 6:12]).max(axis=1), 1.0)
    # Along the layer's own axes, each item has a range of copies.
    centers = (own[:, item.X].astype(float) + 1j * own[:, item.Y]) * unturn
    corners = np.array([0, size.x, 1j * size.y, complex(*size)]) * unturn
    steps = [abs(step) for step in pose.scale * Vector2(*layer.repeat_size)]
    first, count = np.zeros((2, len(items)), np.intp), np.ones((2, len(items)), np.intp)
    for axis, part in enumerate((np.real, np.imag)):
        if step := steps[axis]:
            at, ends = part(centers), part(corners)
            first[axis, repeated] = low = np.ceil((ends.min() - reach - at) / step)
            high = np.floor((ends.max() + reach - at) / step)
            count[axis, repeated] = np.clip(high - low + 1, 0, MAX_REPEATS + 1)
    copies = count[0] * count[1]
    if copies.max() > MAX_REPEATS or not all(map(math.isfinite, steps)):
        raise InvalidValueError(f"{layer!r} would repeat over {MAX_REPEATS} times; enlarge its repeat_size.")
    source = np.repeat(np.arange(len(items)), copies)
    up, across = np.divmod(np.arange(len(source)) - (copies.cumsum() - copies)[source], count[0, source])
    shift = ((first[0, source] + across) * steps[0] + 1j * (first[1, source] + up) * steps[1]) / unturn
    items = items.take(source, axis=0)
    items[:, item.X] += shift.real
    items[:, item.Y] += shift.imag
    return items, order.take(source)
