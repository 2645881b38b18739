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
from tidewright.ecs.world.tables import Rows, as_rows
from tidewright.ecs.world.transform import Floats, Pose, handedness
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.render import canvas as item
from tidewright.systems.render.camera import SCREEN
from tidewright.systems.render.canvas import Items
from tidewright.systems.render.gl.atlas import Atlas
from tidewright.systems.render.gl.sprite_items import sprite_items
from tidewright.systems.render.placement import Placement, pick
from tidewright.systems.render.plugin import Display
from tidewright.systems.render.shapes import IN_BULK
from tidewright.systems.render.sprites import Sprite

MAX_REPEATS = 4096
Numbers = NDArray[np.intp]


@dataclass(frozen=True)
class DrawInfo:
    """What a `BulkNode` is told of the frame."""

    pixels_per_unit: float
    time: float
    atlas: Atlas
    placement: Placement
    entity: int
    view: Pose

    def seen(self) -> Floats | None:
        """The screen's corners in the node's own units; None if the node repeats, and so is all needed."""
        row, pose = self.placement.row_of[self.entity], self.placement.pose(self.entity)
        if any(any(layer.repeat_size) and row in rows for layer, rows in self.placement.layout.parallax):
            return None
        view = Pose() if self.placement.on_screen[row] else self.view
        return np.array([pose.to_inner(view.to_outer(SCREEN * (x, y))) for x in (0, 1) for y in (0, 1)])


def frame_items(
    tree: Tree,
    placement: Placement,
    atlas: Atlas,
    pixels_per_unit: Floats,
    drawn: tuple[Items, Numbers],
    to_pixels: tuple[Pose, Pose],
    time: float,
) -> tuple[Items, NDArray[np.int64]]:
    """Every sprite, shape and tile, with what scripts have `drawn`; and each item's key in `placement.order`.

    `to_pixels` is for the world and for the screen.
    """
    view = tree.world.resource(Display).view
    placement.scroll(view, time)
    # A script's `_draw` may have added rows since they were placed.
    shown = (tree.world.store.tables.column(Sprite.texture)[: len(placement.visible)] > 0) & placement.visible
    shown[[placement.row_of[entity_of(node)] for node in placement.layout.painted]] = False
    rows = as_rows(shown)
    items = sprite_items(tree, rows, atlas, pick(pixels_per_unit, rows), pick(placement.on_screen, rows))
    others = []
    node: Any
    for node in tree.index.callbacks[IN_BULK]:
        row = placement.row_of[entity_of(node)]
        if row < len(shown) and placement.visible[row] and pixels_per_unit[row] > 0:
            info = DrawInfo(float(pixels_per_unit[row]), time, atlas, placement, entity_of(node), view)
            others.append((own := node._items(info), np.full(len(own), row)))
    if others or len(drawn[0]):
        parts = [(items, np.flatnonzero(shown)), *others, drawn]
        items, rows = np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
    order = pick(placement.order, rows)
    if (order[1:] < order[:-1]).any():
        sequence = np.argsort(order, kind="stable")
        items, order = items.take(sequence, axis=0), order.take(sequence)
        rows = sequence + rows.start if isinstance(rows, slice) else rows.take(sequence)
    _place(items, rows, placement, *to_pixels)
    for layer, members in placement.layout.parallax:
        if any(layer.repeat_size):
            repeated = np.isin(order, placement.order.take(members))
            outer = to_pixels[int(placement.on_screen[members[0]])]
            pose = outer.compose(placement.pose(entity_of(layer)))
            items, order = _repeat(items, order, repeated, layer, pose, to_pixels[1].scale * SCREEN)
    return items, order


def _place(items: Items, rows: Rows, placement: Placement, world: Pose, screen: Pose) -> None:
    """Carry items from their own units into pixels, in place. Points are complex numbers here."""
    scale, rotation = pick(placement.scale, rows), pick(placement.rotation, rows)
    center = pick(placement.position, rows).view(np.complex128)[:, 0]
    centers = items.view(np.complex64)[:, 0]
    if len(moved := np.flatnonzero(centers != 0)):
        offset = items[moved, item.X] * scale[moved, 0] + 1j * (items[moved, item.Y] * scale[moved, 1])
        center = center.copy()
        center[moved] += offset * np.exp(1j * rotation[moved]) if rotation.any() else offset
    if (items[:, item.ROTATION] != 0).any():
        rotation = rotation + items[:, item.ROTATION] * handedness(scale)
    zoom: Any = world.scale.x
    turn: Any = world.rotation
    placed = center * complex(*Vector2.from_angle(turn) * zoom) + complex(*world.position)
    if (on_screen := pick(placement.on_screen, rows)).any():
        placed = np.where(on_screen, center * screen.scale.x, placed)
        zoom, turn = np.where(on_screen, screen.scale.x, zoom), ~on_screen * turn
    wide, tall = scale[:, 0] * zoom, scale[:, 1] * zoom
    centers[:] = placed
    items[:, item.HALF_X] *= wide.astype(np.float32)
    items[:, item.HALF_Y] *= tall.astype(np.float32)
    items[:, item.ROTATION] = rotation + turn
    kinds = items[:, item.KIND].copy()
    if len(shapes := np.flatnonzero((kinds == item.BOX) | (kinds == item.ARC))):
        least = np.minimum(np.abs(wide[shapes]), np.abs(tall[shapes]))
        items[shapes, item.RADIUS : item.SOFTNESS + 1] *= least[:, None]
    if ((modulate := pick(placement.modulate, rows)) != 1).any():
        for channel, factors in enumerate(modulate.astype(np.float32).T):
            items[:, item.TOP.start + channel] *= factors
            items[:, item.BOTTOM.start + channel] *= factors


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
