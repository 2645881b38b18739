"""Puts each entity between its last two ticks, and composes it with its parents."""

import math
from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, Matrix, Record, kernel

Z_LIMIT = 2**15
LAYER_STEP = 2**48
"""How far apart two layers begin in the order."""


class Link(Record):
    """A `Node2D`'s place in the tree."""

    row: int
    parent: int
    """Its row, or -1."""
    layer: int
    holder: int
    """Which `CanvasLayer` holds it, counted from 1. The world is 0."""
    painted: bool


class Placed(Record):
    """In the units of its layer."""

    x: float
    y: float
    rotation: float
    scale_x: float
    scale_y: float
    on_screen: bool
    visible: bool
    painted: bool
    z_index: int
    red: float
    green: float
    blue: float
    alpha: float


class Columns(NamedTuple):
    entities: Array[int]
    has_transform: Array[bool]
    has_appearance: Array[bool]
    position: Matrix[float]
    rotation: Array[float]
    scale: Matrix[float]
    has_last: Array[bool]
    last_position: Matrix[float]
    last_rotation: Array[float]
    visible: Array[bool]
    modulate: Matrix[float]
    z_index: Array[int]


@kernel
def place_rows(
    columns: Columns,
    links: Array[Link],
    holder_visible: Array[bool],
    behind: float,
    placed: Array[Placed],
    order: Array[int],
) -> None:
    """Sorting by `order` gives layer, then z_index, then tree order, with node-less entities last."""
    for row in range(len(placed)):
        own = placed[row]
        own.x, own.y, own.rotation = columns.position[row, 0], columns.position[row, 1], columns.rotation[row]
        # Cosmetic things move with the frames, so they are already where they should be.
        if behind != 0 and columns.has_last[row] and columns.entities[row] > 0:
            own.x += (columns.last_position[row, 0] - own.x) * behind
            own.y += (columns.last_position[row, 1] - own.y) * behind
            turn = columns.last_rotation[row] - own.rotation
            own.rotation += ((turn + math.pi) % math.tau - math.pi) * behind
        own.scale_x, own.scale_y = columns.scale[row, 0], columns.scale[row, 1]
        own.on_screen = own.painted = False
        own.visible, own.z_index = columns.has_transform[row], columns.z_index[row]
        own.red = own.green = own.blue = own.alpha = 1.0
        if columns.has_appearance[row]:
            own.visible &= columns.visible[row]
            own.red, own.green = columns.modulate[row, 0], columns.modulate[row, 1]
            own.blue, own.alpha = columns.modulate[row, 2], columns.modulate[row, 3]
        order[row] = len(placed) + row

    for index in range(len(links)):
        link = links[index]
        own = placed[link.row]
        own.on_screen, own.painted = link.holder > 0, link.painted
        own.visible &= holder_visible[link.holder]
        order[link.row] = link.layer * LAYER_STEP + index
        if link.parent < 0:
            continue
        parent = placed[link.parent]
        x, y = own.x * parent.scale_x, own.y * parent.scale_y
        if parent.rotation != 0:
            sin, cos = math.sin(parent.rotation), math.cos(parent.rotation)
            x, y = x * cos - y * sin, x * sin + y * cos
        own.x, own.y = parent.x + x, parent.y + y
        mirrored = parent.scale_x * parent.scale_y < 0
        own.rotation = parent.rotation + (-own.rotation if mirrored else own.rotation)
        own.scale_x *= parent.scale_x
        own.scale_y *= parent.scale_y
        own.red *= parent.red
        own.green *= parent.green
        own.blue *= parent.blue
        own.alpha *= parent.alpha
        own.visible &= parent.visible
        own.z_index += parent.z_index

    for row in range(len(placed)):
        order[row] += (min(max(placed[row].z_index, -Z_LIMIT), Z_LIMIT - 1) + Z_LIMIT) << 32
