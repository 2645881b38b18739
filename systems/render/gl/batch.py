"""Turns sprites and canvas calls into instances, and draws them in bulk."""

from __future__ import annotations

import numpy as np
from arcade import gl
from numpy.typing import NDArray

from tidewright.ecs.component import NAMES
from tidewright.ecs.transform import Floats, Pose, rotated
from tidewright.ecs.tree import Tree
from tidewright.ecs.vector import Vector2
from tidewright.systems.render import canvas as item
from tidewright.systems.render.canvas import ITEM_SIZE, Items
from tidewright.systems.render.gl.atlas import Atlas
from tidewright.systems.render.gl.frame import Toolkit
from tidewright.systems.render.placement import Placement, handedness
from tidewright.systems.render.sprites import PIXELS_PER_METRE, Sprite

Rows = NDArray[np.intp]


def sprite_items(
    tree: Tree, placement: Placement, atlas: Atlas, pixels_per_unit: Floats, skipped: list[int]
) -> tuple[Items, Rows]:
    """An item for each visible sprite, in its own units, and the row of each."""
    whole = tree.world._tables.column
    shown = (whole(Sprite.texture) > 0) & placement.visible
    shown[skipped] = False
    rows = np.flatnonzero(shown)
    textures, size = whole(Sprite.texture).take(rows), whole(Sprite.size).take(rows, axis=0)
    used = np.flatnonzero(np.bincount(textures)).tolist()
    natural = np.zeros((len(NAMES.texts), 2))
    for number in used:
        natural[number] = atlas.size_of(NAMES.texts[number])
    unsized = np.flatnonzero(size[:, 0] == 0)
    per_unit = np.where(placement.on_screen.take(rows.take(unsized)), 1.0, PIXELS_PER_METRE)
    size[unsized] = natural.take(textures.take(unsized), axis=0) / per_unit[:, None]
    widest = np.zeros(len(natural))
    np.maximum.at(widest, textures, np.abs(size[:, 0]) * pixels_per_unit.take(rows))
    templates = np.zeros((len(natural), ITEM_SIZE), np.float32)
    templates[:, item.TOP] = templates[:, item.BOTTOM] = 1.0
    for number in used:
        templates[number, item.REGION] = atlas.image(NAMES.texts[number], float(widest[number]))
    items = templates.take(textures, axis=0)
    items[:, :2] = whole(Sprite.offset).take(rows, axis=0)
    items[:, 2:4] = size / 2
    items[:, item.ADDITIVE] = whole(Sprite.additive).take(rows)
    return items, rows


def place_items(items: Items, rows: Rows, placement: Placement, world: Pose, screen: Pose) -> None:
    """Carry items from their own units into pixels, in place."""
    scale, rotation = placement.scale.take(rows, axis=0), placement.rotation.take(rows)
    center = placement.position.take(rows, axis=0) + rotated(items[:, :2] * scale, rotation)
    rotation = rotation + items[:, item.ROTATION] * handedness(scale)
    in_world = ~placement.on_screen.take(rows)
    zoom = np.where(in_world, world.scale.x, screen.scale.x)[:, None]
    center *= zoom
    scale *= zoom
    if world.rotation:
        center = rotated(center, in_world * world.rotation)
        rotation += in_world * world.rotation
    items[:, :2] = center + in_world[:, None] * world.position
    items[:, 2:4] *= scale
    items[:, item.ROTATION] = rotation
    shapes = np.flatnonzero((items[:, item.KIND] == item.BOX) | (items[:, item.KIND] == item.ARC))
    items[shapes, item.RADIUS : item.SOFTNESS + 1] *= np.abs(scale[shapes]).min(axis=1, keepdims=True)
    modulate = placement.modulate.take(rows, axis=0).astype(np.float32)
    items[:, item.TOP] *= modulate
    items[:, item.BOTTOM] *= modulate


class Batch:
    def __init__(self, kit: Toolkit) -> None:
        self._kit, context = kit, kit.context
        self._buffer = context.buffer(reserve=4 * ITEM_SIZE, usage="stream")
        names = ["box", "form", "extra", "top_color", "bottom_color"]
        instances = gl.BufferDescription(self._buffer, "4f 4f 4f 4f 4f", names, instanced=True)
        self._geometry = context.geometry([kit.corners, instances], mode=context.TRIANGLE_STRIP)

    def draw(self, items: Items, viewport: Vector2) -> None:
        if not len(items):
            return
        # Software GL pays for both sides of a branch, so plain images get a shader of their own.
        shapes = items[:, item.KIND] > item.GLYPH
        first_shape = int(shapes.argmax()) if shapes.any() else len(items)
        self._kit.atlas.texture.use(0)
        for part, shader in ((items[:first_shape], "image"), (items[first_shape:], "shape")):
            if len(part):
                program = self._kit.program("render/quad.vert.glsl", f"render/{shader}.frag.glsl")
                program["viewport"] = viewport
                self._buffer.orphan(size=part.nbytes)
                self._buffer.write(part.data.cast("B"))
                self._geometry.render(program, vertices=4, instances=len(part))
