"""Carries items into pixels, drops those that cannot be seen, and cuts the rest into draws."""

import math

from tidewright.ecs.world.kernels import Array, Matrix, Record, inlined, kernel
from tidewright.systems.render.item import (
    ADDITIVE,
    ARC,
    BOX,
    FIRST_BOTTOM,
    FIRST_CORNER,
    FIRST_TOP,
    GLYPH,
    HALF_X,
    HALF_Y,
    IMAGE,
    ITEM_SIZE,
    KIND,
    RADIUS,
    ROTATION,
    SOFTNESS,
    SOURCE,
    TRIANGLE,
    Single,
    X,
    Y,
)
from tidewright.systems.render.kernels.placing import Placed

WORTH_A_DRAW = 24_000
"""Pixels. Software GL pays for both sides of a branch, but a change of shader costs as much as these do."""
IMAGES, SHAPES, TINTED, SEE_THROUGH = 1, 2, 4, 8


class Draw(Record):
    start: int
    end: int
    source: int
    needs: int
    """Any of `IMAGES`, `SHAPES`, `TINTED` and `SEE_THROUGH`."""
    large: bool


@kernel
def place_items(
    own: Matrix[Single],
    rows: Array[int],
    sequence: Array[int],
    placed: Array[Placed],
    world_x: float,
    world_y: float,
    world_rotation: float,
    screen_x: float,
    screen_y: float,
    world_zoom: float,
    screen_zoom: float,
    items: Matrix[Single],
) -> None:
    """Copy each of `own`, in `sequence`, from the units of its row into pixels."""
    world_sin, world_cos = math.sin(world_rotation) * world_zoom, math.cos(world_rotation) * world_zoom
    angle, sin, cos = 0.0, 0.0, 1.0
    for index in range(len(items)):
        for field in range(ITEM_SIZE):
            items[index, field] = own[sequence[index], field]
        node = placed[rows[sequence[index]]]
        x, y = float(items[index, X]) * node.scale_x, float(items[index, Y]) * node.scale_y
        if node.rotation != angle and (x != 0 or y != 0):
            angle, sin, cos = node.rotation, math.sin(node.rotation), math.cos(node.rotation)
        x, y = node.x + x * cos - y * sin, node.y + x * sin + y * cos
        turn = items[index, ROTATION]
        rotation = node.rotation + (-turn if node.scale_x * node.scale_y < 0 else turn)
        if node.on_screen:
            x, y, zoom = screen_x + x * screen_zoom, screen_y + y * screen_zoom, screen_zoom
        else:
            x, y = world_x + x * world_cos - y * world_sin, world_y + x * world_sin + y * world_cos
            rotation, zoom = rotation + world_rotation, world_zoom
        items[index, X], items[index, Y], items[index, ROTATION] = x, y, rotation
        items[index, HALF_X] *= node.scale_x * zoom
        items[index, HALF_Y] *= node.scale_y * zoom
        if items[index, KIND] == BOX or items[index, KIND] == ARC:
            for field in range(RADIUS, SOFTNESS + 1):
                items[index, field] *= min(abs(node.scale_x), abs(node.scale_y)) * zoom
        for first in range(FIRST_TOP, FIRST_BOTTOM + 1, 4):
            items[index, first] *= node.red
            items[index, first + 1] *= node.green
            items[index, first + 2] *= node.blue
            items[index, first + 3] *= node.alpha


@kernel
def keep_seen(items: Matrix[Single], order: Array[int], width: float, height: float) -> int:
    """Move to the front those that may colour a pixel, with their `order`. Returns how many."""
    kept = 0
    for index in range(len(items)):
        across, up = abs(float(items[index, HALF_X])), abs(float(items[index, HALF_Y]))
        if items[index, KIND] == TRIANGLE:
            furthest = 0.0
            for field in range(FIRST_CORNER, FIRST_TOP):
                furthest = max(furthest, abs(float(items[index, field])))
            across, up = across * furthest, up * furthest
        elif items[index, KIND] != IMAGE:
            margin = 1.0 + abs(items[index, SOFTNESS])
            across, up = across + margin, up + margin
        if items[index, ROTATION] != 0:
            across = up = math.sqrt(across * across + up * up)
        x, y = abs(items[index, X] - width / 2), abs(items[index, Y] - height / 2)
        within = x < width / 2 + across and y < height / 2 + up
        if within and (items[index, FIRST_TOP + 3] != 0 or items[index, FIRST_BOTTOM + 3] != 0):
            for field in range(ITEM_SIZE):
                items[kept, field] = items[index, field]
            order[kept] = order[index]
            kept += 1
    return kept


@kernel
def plan_draws(items: Matrix[Single], start: int, end: int, draws: Array[Draw]) -> int:
    """A large stretch of images or of shapes has its own draw, as has each large image. Returns how many."""
    count = 0
    while start < end:
        source, is_shape = _source(items, start), items[start, KIND] > GLYPH
        stop, area, needs = start, 0.0, SHAPES if is_shape else IMAGES
        while stop < end and _source(items, stop) == source and (items[stop, KIND] > GLYPH) == is_shape:
            area += _area(items, stop)
            if items[stop, FIRST_TOP + 3] != 1 or items[stop, ADDITIVE] != 0:
                needs |= TINTED | SEE_THROUGH
            for channel in range(FIRST_TOP, ITEM_SIZE):
                if items[stop, channel] != 1:
                    needs |= TINTED
            stop += 1
            if source > 1:
                break
        last, large = draws[max(count - 1, 0)], area >= WORTH_A_DRAW or source > 1
        if count and last.source == source and not (large or last.large):
            last.end, last.needs = stop, last.needs | needs
        else:
            draw = draws[count]
            draw.start, draw.end, draw.source, draw.needs, draw.large = start, stop, source, needs, large
            count += 1
        start = stop
    return count


@inlined
def _source(items: Matrix[Single], index: int) -> int:
    return int(items[index, SOURCE]) if items[index, KIND] == IMAGE else 0


@inlined
def _area(items: Matrix[Single], index: int) -> float:
    box = abs(float(items[index, HALF_X]) * float(items[index, HALF_Y]))
    if items[index, KIND] != TRIANGLE:
        return 4 * box
    x, y = items[index, FIRST_CORNER], items[index, FIRST_CORNER + 1]
    one = (items[index, FIRST_CORNER + 2] - x) * (items[index, FIRST_CORNER + 5] - y)
    other = (items[index, FIRST_CORNER + 4] - x) * (items[index, FIRST_CORNER + 3] - y)
    return box * abs(float(one - other)) / 2
